"""A kernel density per class and feature, tabulated so that prediction needs no training sample.

Each density is mixed with a background that has the weight of one sample. The background is
uniform over the class's range, and decays at one rate for all classes. So in a gap, and beyond the
data, the nearest class wins by bounded odds.
"""

from dataclasses import replace
from typing import override

import numpy as np

from gnb.i18n import N_
from gnb.model.aliases import Matrix
from gnb.model.distributions import ContinuousDistribution
from gnb.model.likelihoods.base import (
    FittedNumericLikelihood,
    Hyperparameters,
    Likelihood,
    OutlierScores,
    SerializedStatistics,
    StatisticsReader,
)
from gnb.model.likelihoods.gaussian import FittedGaussian
from gnb.model.likelihoods.kernel_grid import (
    GRID_POINTS,
    KernelGrid,
    KernelSamples,
    tabulate_densities,
)
from gnb.model.likelihoods.moments import compute_moments
from gnb.model.parallel import iter_row_slices
from gnb.model.targets import EncodedTargets
from gnb.model.validation import to_numeric, validate_dense, validate_finite

_CHUNK_ELEMENTS = 1 << 14


class Kernel(Likelihood[np.ndarray, KernelSamples | KernelGrid]):
    """Its statistics are the samples after fitting, and only the grid after loading."""

    name = "kernel"
    display_name = N_("Kernel density")
    smoothing_parameter = "var_smoothing"
    tuning_candidates = (
        Hyperparameters(var_smoothing=0.001, bandwidth=0.5),
        Hyperparameters(var_smoothing=0.01, bandwidth=1.2),
    )
    relative_cost = 30
    parameter_count = GRID_POINTS

    @override
    def encode_features(self, X: Matrix) -> np.ndarray:
        validate_dense(X)
        return to_numeric(X, self.feature_names)

    @override
    def compute_statistics(self, X: np.ndarray, targets: EncodedTargets) -> KernelSamples:
        moments = compute_moments(X, targets, self.feature_names)
        # Copies, because the caller may modify its arrays before the densities are tabulated.
        if targets.sample_weight is not None:
            targets = replace(targets, sample_weight=targets.sample_weight.copy())
        return KernelSamples(moments, ((X.copy(order="K"), targets),))

    @override
    def add_outlier_statistics(
        self, statistics: KernelSamples | KernelGrid, X: np.ndarray, targets: EncodedTargets
    ) -> KernelSamples | KernelGrid:
        moments = statistics.moments.record_range(X, targets.sample_weight)
        return replace(statistics, moments=moments)

    @override
    def estimate_parameters(self, statistics: KernelSamples | KernelGrid) -> FittedKernel:
        gaussian = FittedGaussian(self, statistics.moments, Hyperparameters())
        if isinstance(statistics, KernelSamples):
            statistics = tabulate_densities(statistics, gaussian.parameters, self.hyperparameters)
        return FittedKernel(self, statistics, gaussian)

    @override
    def deserialize_statistics(self, reader: StatisticsReader, n_classes: int) -> KernelGrid:
        return KernelGrid.deserialize_arrays(reader, (n_classes, len(self.feature_indices)))


class FittedKernel(FittedNumericLikelihood):
    """Interpolated log densities. Outlier scores are those of the unsmoothed Gaussian."""

    def __init__(self, likelihood: Kernel, grid: KernelGrid, gaussian: FittedGaussian) -> None:
        super().__init__(likelihood, gaussian.n_classes)
        self._grid = grid
        self._gaussian = gaussian
        parameters = gaussian.parameters
        self._is_informative = parameters.is_informative[0]
        self._tail_scale = np.sqrt(parameters.overall_variance + ~parameters.is_informative)[0]
        self._lower, self._upper = grid.lower.min(axis=0), grid.upper.max(axis=0)
        proportion = 1 / (grid.moments.count + 1)
        self._background_density = proportion / (grid.upper - grid.lower + 2 * self._tail_scale)
        self._density_per_mass = (1 - proportion) / (grid.step * grid.scale)
        self._mass = grid.mass.ravel()
        self._slope = np.diff(self._mass, append=0.0)
        self._grid_offsets = GRID_POINTS * np.arange(proportion.size).reshape(proportion.shape)

    def _compute_logpdf(self, X: np.ndarray, features: slice) -> np.ndarray:
        """Return (n_classes, n_features, n_samples), so that inner loops run along the samples."""
        grid, index = self._grid, (slice(None), features, None)
        tail_scale = self._tail_scale[features, None]
        x = np.array(X.T, dtype=np.float64, order="C")
        has_term = ~np.isnan(x) & self._is_informative[features, None]
        x = np.where(has_term, x, self._lower[features, None])
        clipped = x.clip(self._lower[features, None], self._upper[features, None])
        with np.errstate(over="ignore"):
            tail_distance = (np.abs(x - clipped) / tail_scale).clip(max=1e100)
            z = ((x - grid.center[index]) / grid.scale[index]).clip(-1e100, 1e100)
        coordinate = (np.arcsinh(z) - grid.start[index]) / grid.step[index]
        coordinate.clip(0, GRID_POINTS - 1, out=coordinate)
        left = coordinate.astype(np.intp)
        coordinate -= left
        left += self._grid_offsets[index]
        density = self._mass.take(left) + coordinate * self._slope.take(left)
        density *= self._density_per_mass[index] / np.sqrt(1 + z * z)
        gap = np.abs(clipped - clipped.clip(grid.lower[index], grid.upper[index])) / tail_scale
        # Beyond all classes, the tail is a shared power law with the area of the exponential.
        decay = np.exp(-np.minimum(gap, 200))
        background = self._background_density[index] * decay / (1 + tail_distance) ** 2
        return np.log(density + background + np.finfo(float).tiny) * has_term

    @override
    def compute_terms(self, X: np.ndarray, features: slice) -> np.ndarray:
        return self._compute_logpdf(X, features).T

    @override
    def align_features(self, X: np.ndarray) -> np.ndarray:
        validate_finite(X, self.likelihood.feature_names)
        return X

    @override
    def compute_log_likelihood(self, X: np.ndarray) -> np.ndarray:
        sums = np.zeros((self.n_classes, len(X)))
        for rows in iter_row_slices(len(X), self.n_classes, _CHUNK_ELEMENTS):
            for features in iter_row_slices(X.shape[1], sums[:, rows].size, _CHUNK_ELEMENTS):
                terms = self._compute_logpdf(X[rows, features], features)
                sums[:, rows] += self.weights[features] @ terms
        return sums

    @override
    def compute_outlier_scores(self, X: np.ndarray) -> OutlierScores:
        return self._gaussian.compute_outlier_scores(X)

    @override
    def compute_feature_outlier_scores(self, X: np.ndarray) -> np.ndarray:
        return self._gaussian.compute_feature_outlier_scores(X)

    @override
    def get_distribution(self, index: int) -> ContinuousDistribution:
        grid, column = self._grid, (slice(None), index, None)
        warped = grid.start[column] + grid.step[column] * np.arange(0, GRID_POINTS, 2)
        # A class without values has no grid of its own, so it spans the overall mean.
        default = np.linspace(-2, 2, warped.shape[1])
        warped = np.where(grid.moments.count[column] > 0, warped, default)
        points = grid.center[column] + grid.scale[column] * np.sinh(warped)
        moments_view = self._gaussian.get_distribution(index)
        return replace(moments_view, _fitted=self, is_normal=False, grid=points)

    @override
    def serialize_statistics(self) -> SerializedStatistics:
        return self._gaussian.serialize_statistics() | self._grid.serialize_arrays()
