"""Parameters of normal distributions from moments, and their log density."""

from typing import NamedTuple

import numpy as np

from gnb.model.likelihoods.base import Hyperparameters
from gnb.model.likelihoods.moments import MAX_MAGNITUDE, replace_zero_with_one

# Squares of z-scores up to this can be summed without overflow.
MAX_Z_SCORE = 1e150
_RELATIVE_ROUNDING_ERROR = 4 * np.finfo(np.float64).eps
_MIN_VARIANCE = 1e-300


class GaussianParameters(NamedTuple):
    """Arrays with the class as first axis. In the last three, that axis has length 1."""

    mean: np.ndarray
    variance: np.ndarray
    uses_pooled_variance: np.ndarray
    overall_mean: np.ndarray
    overall_variance: np.ndarray
    is_informative: np.ndarray


def estimate_gaussian_parameters(
    count: np.ndarray,
    mean: np.ndarray,
    sum_squared_deviations: np.ndarray,
    hyperparameters: Hyperparameters,
) -> GaussianParameters:
    """Apply the variance rule to moments whose first axis is the class.

    A class without variance uses the pooled within-class variance divided by (count + 1). A
    constant feature is not informative, and gets variance 0.
    """
    ddof, has_values = hyperparameters.ddof, count > 0
    total_count = replace_zero_with_one(count.sum(axis=0, keepdims=True))
    origin = np.where(has_values, mean, -MAX_MAGNITUDE).max(axis=0, keepdims=True)
    offsets = (mean - origin) * has_values
    offset = (count * offsets).sum(axis=0, keepdims=True) / total_count
    overall_mean = np.where(origin > -MAX_MAGNITUDE, origin + offset, 0.0)
    total_squares = sum_squared_deviations + count * (offsets - offset) ** 2
    overall_variance = total_squares.sum(axis=0, keepdims=True) / total_count
    is_informative = overall_variance > _compute_rounding_variance(overall_mean**2)

    variance = compute_sample_variance(count, sum_squared_deviations, ddof)
    magnitude = _compute_squared_magnitude(mean, variance, has_values)
    uses_pooled = variance <= _compute_rounding_variance(magnitude)
    if uses_pooled.any():
        pooled = np.where(uses_pooled, 0.0, sum_squared_deviations).sum(axis=0, keepdims=True)
        pooled /= replace_zero_with_one(np.maximum(count - ddof, 0.0).sum(axis=0, keepdims=True))
        fallback = np.where(pooled > 0, pooled, overall_variance) / (count + 1)
        variance = np.where(has_values, np.where(uses_pooled, fallback, variance), overall_variance)
        mean = np.where(has_values, mean, overall_mean)
    smoothed = variance + hyperparameters.var_smoothing * overall_variance
    variance = np.maximum(smoothed, _MIN_VARIANCE) * is_informative
    return GaussianParameters(
        mean, variance, uses_pooled, overall_mean, overall_variance, is_informative
    )


def compute_sample_variance(
    count: np.ndarray, sum_squared_deviations: np.ndarray, ddof: float
) -> np.ndarray:
    """Return the variance with the divisor `count - ddof`, or `count` if that is not positive."""
    degrees_of_freedom = np.where(count > ddof, count - ddof, count)
    return sum_squared_deviations / replace_zero_with_one(degrees_of_freedom)


def _compute_squared_magnitude(
    mean: np.ndarray, variance: np.ndarray, has_values: np.ndarray
) -> np.ndarray:
    """Return the scale of rounding errors: a class's mean square, or the second smallest one.

    The latter detects 0.1 + 0.2 - 0.3 among zeros, and is not affected by a distant class.
    """
    mean_square = mean**2 + variance
    smallest = mean_square.min(axis=0, where=has_values, initial=np.inf)
    second = np.where(has_values & (mean_square > smallest), mean_square, np.inf).min(axis=0)
    return np.maximum(mean_square, np.where(second < np.inf, second, 0.0))


def _compute_rounding_variance(squared_magnitude: np.ndarray) -> np.ndarray:
    return _RELATIVE_ROUNDING_ERROR**2 * squared_magnitude + _MIN_VARIANCE


def compute_gaussian_logpdf(x: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """Return the log density, or 0 where `x` is NaN or `variance` is 0."""
    variance = np.where(variance > 0, variance, np.nan)
    terms = compute_z_scores(x, mean, np.sqrt(variance))
    np.square(terms, out=terms)
    terms += np.log(2 * np.pi * variance)
    terms *= -0.5
    terms[np.isnan(terms)] = 0.0
    return terms


def compute_z_scores(x: np.ndarray, mean: np.ndarray, std: np.ndarray) -> np.ndarray:
    """Return (x - mean) / std, clipped to `MAX_Z_SCORE`."""
    with np.errstate(over="ignore"):
        scores = (x - mean) / std
    return scores.clip(-MAX_Z_SCORE, MAX_Z_SCORE, out=scores)
