"""Kernel density estimates, tabulated on a grid per class and feature.

A grid is uniform in asinh((x - center) / scale): fine where the class is dense, and coarse in
long tails.
"""

from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from gnb.errors import InputError
from gnb.model.likelihoods.base import Hyperparameters, StatisticsReader
from gnb.model.likelihoods.moments import Moments
from gnb.model.likelihoods.normal import GaussianParameters
from gnb.model.parallel import iter_row_slices
from gnb.model.targets import EncodedTargets

GRID_POINTS = 256
# The grid extends this many bandwidths beyond the outermost values.
_MARGIN_IN_BANDWIDTHS = 4.5
# The grid is nearly uniform within this many standard deviations of its center.
_LINEAR_RANGE_IN_STD = 3.0
_NORMAL_IQR = 1.349
# Order statistics are rounded to steps of this many standard deviations. It is irrational, so
# that the values of a small class, such as mean ± std, do not fall on a rounding boundary.
_ROUNDING_STEP_IN_STD = 1 / (2 * np.pi)
_CHUNK_ELEMENTS = 1 << 20
_TINY = float(np.finfo(float).tiny)
# Attribute name: (key in a model file, minimum value).
_SERIALIZED_ARRAYS = {
    "lower": ("low", -np.inf),
    "upper": ("high", -np.inf),
    "center": ("median", -np.inf),
    "start": ("start", -np.inf),
    "scale": ("scale", _TINY),
    "step": ("step", _TINY),
}


@dataclass(frozen=True, eq=False)
class KernelSamples:
    """The training values themselves, since a kernel estimate has no smaller statistic."""

    moments: Moments
    batches: tuple[tuple[np.ndarray, EncodedTargets], ...]

    def merge_statistics(self, other: KernelSamples) -> KernelSamples:
        return KernelSamples(
            self.moments.merge_statistics(other.moments), self.batches + other.batches
        )

    def reindex_classes(self, indices: np.ndarray, n_classes: int) -> KernelSamples:
        batches = tuple(
            (X, EncodedTargets(indices[targets.y_encoded], n_classes, targets.sample_weight))
            for X, targets in self.batches
        )
        return KernelSamples(self.moments.reindex_classes(indices, n_classes), batches)


@dataclass(frozen=True, eq=False)
class KernelGrid:
    """Arrays of shape (n_classes, n_features). `mass` has a last axis of `GRID_POINTS`."""

    moments: Moments
    lower: np.ndarray
    upper: np.ndarray
    center: np.ndarray
    scale: np.ndarray
    start: np.ndarray
    step: np.ndarray
    mass: np.ndarray

    def merge_statistics(self, *_: object) -> NoReturn:
        raise InputError(
            "A loaded model holds kernel densities but not their training samples, so it does not "
            "support partial_fit. Fit it again on all samples."
        )

    reindex_classes = merge_statistics

    def serialize_arrays(self) -> dict[str, np.ndarray]:
        """Return the arrays other than the moments, by their keys in a model file."""
        arrays = {key: getattr(self, name) for name, (key, _) in _SERIALIZED_ARRAYS.items()}
        return arrays | {"mass": self.mass}

    @classmethod
    def deserialize_arrays(cls, reader: StatisticsReader, shape: tuple[int, int]) -> KernelGrid:
        """Read the moments, and what `serialize_arrays` returned."""
        arrays = {
            name: reader.read_array(key, shape, minimum)
            for name, (key, minimum) in _SERIALIZED_ARRAYS.items()
        }
        mass = reader.read_array("mass", (*shape, GRID_POINTS))
        return cls(Moments.deserialize_arrays(reader, shape), **arrays, mass=mass)


def tabulate_densities(
    samples: KernelSamples, parameters: GaussianParameters, hyperparameters: Hyperparameters
) -> KernelGrid:
    """Bin the values of each class and feature, and convolve them with a Gaussian kernel."""
    X = np.concatenate([X for X, _ in samples.batches], dtype=np.float64)
    y_encoded = np.concatenate([targets.y_encoded for _, targets in samples.batches])
    sample_weight = np.concatenate([targets.get_weights() for _, targets in samples.batches])
    mean, std = parameters.mean, np.sqrt(parameters.variance + ~parameters.is_informative)
    lower, upper, center, scale = mean.copy(), mean.copy(), mean.copy(), std.copy()
    start, step, kernel_width = np.zeros_like(mean), np.ones_like(mean), np.ones_like(mean)
    mass = np.zeros((*mean.shape, GRID_POINTS))
    for class_index, rows in EncodedTargets(y_encoded, len(mean), sample_weight).group_by_class():
        for features in iter_row_slices(X.shape[1], len(rows), _CHUNK_ELEMENTS):
            index = class_index, features
            values = np.ascontiguousarray(X[rows, features].T)
            weights = sample_weight[rows] * ~np.isnan(values)
            quartiles = _compute_quartiles(values, weights, mean[index])
            robust_std = np.minimum(std[index], (quartiles[3] - quartiles[1]) / _NORMAL_IQR)
            robust_std = np.where(robust_std > 1e-9 * std[index], robust_std, std[index])
            lower[index], center[index], upper[index] = _round_order_statistics(
                quartiles[::2], mean[index], _ROUNDING_STEP_IN_STD * robust_std
            )
            # Silverman's rule of thumb, widened by var_smoothing as a Gaussian's variance is.
            count = np.maximum(samples.moments.count[index], 1.0)
            bandwidth = hyperparameters.bandwidth * 0.9 * robust_std * count**-0.2
            smoothing = hyperparameters.var_smoothing * parameters.overall_variance[0, features]
            bandwidth = np.sqrt(bandwidth**2 + smoothing)
            scale[index] = _LINEAR_RANGE_IN_STD * np.maximum(robust_std, 2 * bandwidth)
            kernel_width[index] = bandwidth / scale[index]
            first, last = np.arcsinh(([lower[index], upper[index]] - center[index]) / scale[index])
            margin = np.maximum(_MARGIN_IN_BANDWIDTHS * kernel_width[index], 0.02 * (last - first))
            start[index] = first - margin
            step[index] = (last + margin - start[index]) / (GRID_POINTS - 1)
            column = class_index, features, None
            warped = np.arcsinh(np.nan_to_num((values - center[column]) / scale[column]))
            mass[index] = _bin_linearly((warped - start[column]) / step[column], weights)
    for classes in iter_row_slices(len(mass), mass[0].size, _CHUNK_ELEMENTS):
        mass[classes] = _convolve_gaussian(mass[classes], kernel_width[classes] / step[classes])
    return KernelGrid(samples.moments, lower, upper, center, scale, start, step, mass)


def _compute_quartiles(values: np.ndarray, weights: np.ndarray, default: np.ndarray) -> np.ndarray:
    """Return the weighted minimum, quartiles and maximum of each row, as (5, n_rows)."""
    if weights.max() == weights.min(where=weights > 0, initial=np.inf):
        ordered = np.sort(values, axis=1)
        cumulative = (~np.isnan(ordered)).cumsum(axis=1)
    else:
        order = values.argsort(axis=1)
        ordered = np.take_along_axis(values, order, axis=1)
        cumulative = np.take_along_axis(weights, order, axis=1).cumsum(axis=1)
    # The tolerance keeps rounding in the cumulative sums from selecting a neighbor at a tie.
    levels = np.array([0, 0.25, 0.5, 0.75, 1])[:, None] * cumulative[:, -1] * (1 - 1e-12)
    indices = (cumulative >= levels[:, :, None]).argmax(axis=2)
    quartiles = ordered[np.arange(len(values)), indices]
    return np.where(np.isnan(quartiles), default, quartiles)


def _round_order_statistics(
    statistics: np.ndarray, mean: np.ndarray, step: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Round (minimum, median, maximum) to `step`, the extremes outward.

    They are training values, and the grid is saved in model files.
    """
    minimum, median, maximum = statistics
    # Steps from the mean are shift-invariant, but lose all digits if an outlier dominates it.
    origin = np.where(np.abs(median - mean) < 1e6 * step, mean, 0.0)
    lower, center, upper = origin + step * np.round((statistics - origin) / step)
    return np.minimum(lower - step / 2, minimum), center, np.maximum(upper + step / 2, maximum)


def _bin_linearly(coordinates: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Divide each weight between the two grid points around its coordinate."""
    left = coordinates.astype(np.intp).clip(0, GRID_POINTS - 2)
    right_weights = weights * (coordinates - left)
    bins = (left + GRID_POINTS * np.arange(len(left))[:, None]).ravel()
    n_bins = len(left) * GRID_POINTS
    mass = np.bincount(bins, (weights - right_weights).ravel(), n_bins)
    mass[1:] += np.bincount(bins, right_weights.ravel(), n_bins)[:-1]
    return mass.reshape(-1, GRID_POINTS)


def _convolve_gaussian(mass: np.ndarray, std: np.ndarray) -> np.ndarray:
    """Convolve with Gaussians of `std` grid steps, and normalize each curve to a sum of 1."""
    frequency = 2 * np.pi * np.fft.rfftfreq(GRID_POINTS)
    # The transform of the discrete Gaussian kernel, which is positive at any width.
    transfer = np.exp(np.maximum(std[..., None] ** 2 * (np.cos(frequency) - 1), -50))
    smoothed = np.fft.irfft(np.fft.rfft(mass) * transfer).clip(min=0)
    smoothed[..., [0, -1]] = 0.0
    return smoothed / (smoothed.sum(axis=-1, keepdims=True) + _TINY)
