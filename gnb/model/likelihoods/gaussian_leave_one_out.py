"""All leave-one-out Gaussian models at once, by downdating the moments of each sample's class."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gnb.model.likelihoods.base import FittedLikelihood, Hyperparameters, LeaveOneOutChunk
from gnb.model.likelihoods.moments import Moments
from gnb.model.likelihoods.normal import compute_gaussian_logpdf, estimate_gaussian_parameters
from gnb.model.parallel import iter_row_slices

# If a smaller proportion of the sum of squared deviations remains, the downdate is imprecise.
_MIN_REMAINING_PROPORTION = 1e-4
# A variance above this proportion of the feature's mean square is never replaced by a pooled one.
_MIN_RELATIVE_VARIANCE = 1e-16
_CHUNK_ELEMENTS = 15_000


class _DowndatedMoments(NamedTuple):
    """The moments (n_samples, n_features) of each sample's class without that sample."""

    sample_count: np.ndarray
    mean: np.ndarray
    sum_squared_deviations: np.ndarray
    is_precise: np.ndarray


def iter_gaussian_leave_one_out(
    X: np.ndarray, y_encoded: np.ndarray, moments: Moments, fitted: FittedLikelihood
) -> Iterator[LeaveOneOutChunk]:
    """Yield held-out log likelihoods of `X`, whose `moments` gave `fitted`."""
    hyperparameters, weights = fitted.likelihood.hyperparameters, fitted.weights
    is_independent = _has_independent_classes(moments, hyperparameters)
    row_size = X.shape[1] * (1 if is_independent else fitted.n_classes)
    for rows in iter_row_slices(len(X), row_size, _CHUNK_ELEMENTS):
        values, class_indices = X[rows].astype(np.float64), y_encoded[rows]
        own = _downdate_moments(moments, values, class_indices)
        own_class = class_indices, np.arange(len(values))
        if is_independent:
            scores = fitted.compute_log_likelihood(values)
            variance = own.sum_squared_deviations / (own.sample_count - hyperparameters.ddof)
            scores[own_class] = compute_gaussian_logpdf(values, own.mean, variance) @ weights
        else:
            stacked = np.stack([moments.count, moments.mean, moments.sum_squared_deviations])
            count, mean, squares = stacked[:, :, None].repeat(len(values), axis=2)
            count[own_class], mean[own_class], squares[own_class] = own[:3]
            parameters = estimate_gaussian_parameters(count, mean, squares, hyperparameters)
            scores = compute_gaussian_logpdf(values, parameters.mean, parameters.variance) @ weights
        yield LeaveOneOutChunk(rows, scores, own.is_precise)


def _has_independent_classes(moments: Moments, hyperparameters: Hyperparameters) -> bool:
    """Return whether removing a sample leaves the parameters of the other classes unchanged."""
    if hyperparameters.var_smoothing or moments.count.min() <= hyperparameters.ddof + 1:
        return False
    variance = moments.sum_squared_deviations / moments.count
    mean_square = (moments.mean**2 + variance).max(axis=0)
    return bool((variance > _MIN_RELATIVE_VARIANCE * mean_square + 1e-250).all())


def _downdate_moments(moments: Moments, X: np.ndarray, y_encoded: np.ndarray) -> _DowndatedMoments:
    is_present = ~np.isnan(X)
    origin, offset = moments.origin[y_encoded], moments.mean_offset[y_encoded]
    deviation = np.where(is_present, (X - origin) - offset, 0.0)
    count = moments.count[y_encoded] - is_present
    mean_change = deviation / np.maximum(count, 1.0)
    squares = moments.sum_squared_deviations[y_encoded]
    remaining = squares - deviation * (deviation + mean_change)
    is_precise = (remaining >= _MIN_REMAINING_PROPORTION * squares).all(axis=1)
    mean = origin + (offset - mean_change)
    return _DowndatedMoments(count, mean, np.maximum(remaining, 0.0), is_precise)
