"""A normal distribution per class and feature."""

from collections.abc import Iterator
from functools import cached_property
from typing import override

import numpy as np

from gnb.i18n import N_
from gnb.model.aliases import Matrix
from gnb.model.distributions import ContinuousDistribution
from gnb.model.likelihoods.base import (
    MAX_STD_OUTSIDE_RANGE,
    FittedNumericLikelihood,
    Hyperparameters,
    LeaveOneOutChunk,
    Likelihood,
    OutlierScores,
    StatisticsReader,
)
from gnb.model.likelihoods.gaussian_leave_one_out import iter_gaussian_leave_one_out
from gnb.model.likelihoods.moments import Moments, compute_moments
from gnb.model.likelihoods.normal import (
    MAX_Z_SCORE,
    compute_gaussian_logpdf,
    compute_sample_variance,
    compute_z_scores,
    estimate_gaussian_parameters,
)
from gnb.model.likelihoods.quadratic import QuadraticSum
from gnb.model.parallel import iter_row_slices
from gnb.model.targets import EncodedTargets
from gnb.model.validation import to_numeric, validate_dense

# Outlier scores add this proportion of the feature's typical variance to each class's, so that a
# nearly constant feature causes no false alarms.
_OUTLIER_VARIANCE_PROPORTION = 0.5
# Added to the outlier score of an out-of-range value, to rank it above all values in range.
_OUT_OF_RANGE_SCORE = 1e6
# Irrational, so that the range of two values, mean ± std, is not a whole number of steps.
_RANGE_STEP_IN_STD = 1 / np.e


class Gaussian(Likelihood[np.ndarray, Moments]):
    """A normal distribution, from the mean and the variance of each class."""

    name = "gaussian"
    display_name = N_("Gaussian")
    smoothing_parameter = "var_smoothing"
    tuning_candidates = tuple(Hyperparameters(var_smoothing=value) for value in (0.0, 0.01, 0.1))
    tuning_alternative = "kernel"
    has_closed_form_leave_one_out = True

    @override
    def encode_features(self, X: Matrix) -> np.ndarray:
        validate_dense(X)
        return to_numeric(X, self.feature_names)

    @override
    def compute_statistics(self, X: np.ndarray, targets: EncodedTargets) -> Moments:
        return compute_moments(X, targets, self.feature_names)

    @override
    def add_outlier_statistics(
        self, statistics: Moments, X: np.ndarray, targets: EncodedTargets
    ) -> Moments:
        return statistics.record_range(X, targets.sample_weight)

    @override
    def estimate_parameters(self, statistics: Moments) -> FittedGaussian:
        return FittedGaussian(self, statistics, self.hyperparameters)

    @override
    def deserialize_statistics(self, reader: StatisticsReader, n_classes: int) -> Moments:
        return Moments.deserialize_arrays(reader, (n_classes, len(self.feature_indices)))

    @override
    def iter_leave_one_out(
        self, X: np.ndarray, y_encoded: np.ndarray, statistics: Moments
    ) -> Iterator[LeaveOneOutChunk]:
        fitted = self.estimate_parameters(statistics)
        return iter_gaussian_leave_one_out(X, y_encoded, statistics, fitted)


class FittedGaussian(FittedNumericLikelihood):
    """Normal log densities. A constant feature adds no term."""

    def __init__(
        self, likelihood: Likelihood, moments: Moments, hyperparameters: Hyperparameters
    ) -> None:
        super().__init__(likelihood, len(moments.count))
        self.parameters = estimate_gaussian_parameters(
            moments.count, moments.mean, moments.sum_squared_deviations, hyperparameters
        )
        self._moments = moments
        self._is_informative = self.parameters.is_informative[0]
        self._variance = self.parameters.variance + ~self._is_informative

    @cached_property
    def _log_likelihood_sum(self) -> QuadraticSum:
        factor = 0.5 * self.weights * self._is_informative
        constant = -factor * np.log(2 * np.pi * self._variance)
        names = self.likelihood.feature_names
        return QuadraticSum(self.parameters.mean, factor / self._variance, constant, names)

    @override
    def compute_terms(self, X: np.ndarray, features: slice) -> np.ndarray:
        mean, variance = self.parameters.mean.T[features], self.parameters.variance.T[features]
        return compute_gaussian_logpdf(X[:, :, None], mean, variance)

    @override
    def compute_log_likelihood(self, X: np.ndarray) -> np.ndarray:
        return self._log_likelihood_sum(X)

    @override
    def compute_relative_log_likelihood(self, X: np.ndarray) -> np.ndarray:
        chunks = iter_row_slices(len(X), self._variance.size)
        return np.concatenate([self._compute_log_ratios(X[rows]) for rows in chunks]).T

    def _compute_log_ratios(self, X: np.ndarray) -> np.ndarray:
        """Sum the log ratios to each feature's most likely class, as (n_samples, n_classes).

        Far from the means, two squared z-scores agree in every digit, so their difference is
        factored as (a - b) * (a + b).
        """
        mean, inverse_std = self.parameters.mean.T, self._variance.T**-0.5
        clip_radius = MAX_Z_SCORE * 1e-50 / inverse_std.min(axis=1)
        values = np.clip(X, mean[:, 0] - clip_radius, mean[:, 0] + clip_radius)
        best_class = self.compute_terms(values, slice(None)).argmax(axis=2)
        for _ in range(2):  # Rounding can make the first choice of the best class wrong.
            best = np.arange(len(mean)), best_class, None
            deviation = values[:, :, None] - mean[best]
            with np.errstate(over="ignore", invalid="ignore"):
                difference = deviation * (inverse_std - inverse_std[best])
                difference -= (mean - mean[best]) * inverse_std
                terms = -0.5 * difference * (difference + 2 * deviation * inverse_std[best])
            terms = np.nan_to_num(terms + np.log(inverse_std / inverse_std[best]))
            best_class = terms.argmax(axis=2)
        return (self.weights * self._is_informative) @ terms.clip(-(MAX_Z_SCORE**2), MAX_Z_SCORE**2)

    @cached_property
    def _outlier_variance(self) -> np.ndarray:
        variance = self._variance
        typical = np.minimum(variance.mean(axis=0), 100 * np.quantile(variance, 0.5, axis=0))
        return variance + _OUTLIER_VARIANCE_PROPORTION * typical

    @cached_property
    def _negative_outlier_sum(self) -> QuadraticSum:
        curvature = self._is_informative / self._outlier_variance
        names = self.likelihood.feature_names
        return QuadraticSum(self.parameters.mean, curvature, np.zeros_like(curvature), names)

    @cached_property
    def _rounded_range(self) -> np.ndarray:
        """The range (2, n_features), rounded inward, since its ends are training values."""
        parameters, value_range = self.parameters, self._moments.value_range
        # Without a recorded range, the class means are the outermost points known to be in it.
        points = (
            parameters.mean if value_range is None else np.vstack([parameters.mean, value_range])
        )
        mean = parameters.overall_mean[0]
        step = _RANGE_STEP_IN_STD * np.sqrt(parameters.overall_variance[0] + ~self._is_informative)
        deviations = np.array([np.fmin.reduce(points), np.fmax.reduce(points)]) - mean
        # The tolerance keeps a range that was saved and loaded from losing another step.
        return mean + step * np.trunc(deviations / step + [[-0.01], [0.01]]) * self._is_informative

    @cached_property
    def _bounds(self) -> np.ndarray:
        margin = MAX_STD_OUTSIDE_RANGE * np.sqrt(self.parameters.overall_variance[0])
        return self._rounded_range + np.where(self._is_informative, margin, np.inf) * [[-1], [1]]

    def _is_out_of_range(self, X: np.ndarray) -> np.ndarray:
        lower, upper = self._bounds
        return (lower > X) | (upper < X)

    @override
    def compute_outlier_scores(self, X: np.ndarray) -> OutlierScores:
        scores = np.nan_to_num(-self._negative_outlier_sum(X), nan=np.inf, posinf=np.inf)
        scores[:, self._is_out_of_range(X).any(axis=1)] = np.inf
        return OutlierScores(scores, (~np.isnan(X) & self._is_informative).sum(axis=1))

    @override
    def compute_feature_outlier_scores(self, X: np.ndarray) -> np.ndarray:
        std = np.sqrt(self._outlier_variance.T)
        scores = np.nan_to_num(compute_z_scores(X[:, :, None], self.parameters.mean.T, std) ** 2)
        scores += _OUT_OF_RANGE_SCORE * self._is_out_of_range(X)[:, :, None]
        return scores * self._is_informative[:, None]

    @override
    def get_distribution(self, index: int) -> ContinuousDistribution:
        parameters, ddof = self.parameters, self.likelihood.hyperparameters.ddof
        count = self._moments.count[:, index]
        squares = self._moments.sum_squared_deviations[:, index]
        return ContinuousDistribution(
            self,
            index,
            is_normal=True,
            is_constant=not self._is_informative[index],
            mean=parameters.mean[:, index],
            std=np.sqrt(parameters.variance[:, index]),
            sample_count=count,
            sample_std=np.sqrt(compute_sample_variance(count, squares, ddof)),
            sum_squared_deviations=squares,
            uses_pooled_variance=parameters.uses_pooled_variance[:, index],
            ddof=ddof,
            overall_mean=float(parameters.overall_mean[0, index]),
            overall_std=float(np.sqrt(parameters.overall_variance[0, index])),
        )

    @override
    def serialize_statistics(self) -> dict[str, np.ndarray]:
        return self._moments.serialize_arrays() | {"range": self._rounded_range}
