"""Features that are either on or off."""

from typing import override

import numpy as np

from gnb.errors import InputError
from gnb.i18n import N_, Message
from gnb.model.aliases import Matrix, NumericMatrix
from gnb.model.distributions import BinaryDistribution
from gnb.model.likelihoods.base import (
    FittedNumericLikelihood,
    Likelihood,
    OutlierScores,
    SerializedStatistics,
    StatisticsReader,
)
from gnb.model.likelihoods.counts import (
    Counts,
    compute_log_prob,
    get_stored_values,
    has_log_zero,
    iter_count_slices,
    multiply_weights,
    replace_stored_values,
    restore_infinities,
    sum_by_class,
    to_dense_floats,
)
from gnb.model.parallel import take_rows
from gnb.model.targets import EncodedTargets
from gnb.model.validation import to_numeric, validate_finite, validate_values


class Bernoulli(Likelihood[NumericMatrix, Counts]):
    """Its counts have shape (n_classes, 2, n_features): values that are on, and not missing."""

    name = "bernoulli"
    display_name = N_("Bernoulli")
    shares_tuned_weight = True

    @classmethod
    @override
    def validate_column(cls, values: np.ndarray, feature: str) -> None:
        if not ((values > 0).any() and (values <= 0).any()):
            raise InputError(
                Message(
                    "constant_binary_feature",
                    "Column {feature!r} is always on (above 0) or always off.",
                    feature=feature,
                )
            )

    @override
    def encode_features(self, X: Matrix) -> NumericMatrix:
        numbers = to_numeric(X, self.feature_names)
        if not isinstance(numbers, np.ndarray):
            if (threshold := self.hyperparameters.binarize or 0) < 0:
                raise InputError(f"binarize must be >= 0 for sparse input, got {threshold}.")
            if not numbers.has_canonical_format:
                numbers = numbers.copy()
                numbers.sum_duplicates()
        return numbers

    def binarize_features(self, X: NumericMatrix) -> tuple[NumericMatrix, NumericMatrix | None]:
        """Return float indicators of the values that are on, and of those missing, if any."""
        values, is_missing = get_stored_values(X), None
        if values.dtype.kind == "f" and not np.isfinite(values).all():
            validate_finite(X, self.feature_names)
            is_missing = replace_stored_values(X, np.isnan(values).astype(np.float64))
        self.validate_binary(X)
        is_on = values > (self.hyperparameters.binarize or 0)
        return replace_stored_values(X, is_on.astype(np.float64)), is_missing

    def validate_binary(self, X: NumericMatrix) -> None:
        """Raise if `binarize` is None and `X` holds a value other than 0, 1 and NaN."""
        if self.hyperparameters.binarize is None:
            validate_values(
                X,
                lambda values: (values != 0) & (values != 1) & ~np.isnan(values),
                self.feature_names,
                "Column {!r} holds values other than 0 and 1. Set binarize to a threshold.".format,
            )

    @override
    def compute_statistics(self, X: NumericMatrix, targets: EncodedTargets) -> Counts:
        on_count, missing_count = np.zeros((2, targets.n_classes, X.shape[1]))
        for rows in iter_count_slices(X):
            is_on, is_missing = self.binarize_features(take_rows(X, rows))
            on_count += sum_by_class(is_on, targets[rows])
            if is_missing is not None:
                missing_count += sum_by_class(is_missing, targets[rows])
        total_count = np.maximum(targets.count_classes()[:, None] - missing_count, on_count)
        return Counts(np.stack([on_count, total_count], axis=1))

    @override
    def estimate_parameters(self, statistics: Counts) -> FittedBernoulli:
        return FittedBernoulli(self, statistics)

    @override
    def deserialize_statistics(self, reader: StatisticsReader, n_classes: int) -> Counts:
        return Counts(reader.read_array("sums", (n_classes, 2, len(self.feature_indices))))


def compute_binary_log_probs(
    on_count: np.ndarray, total_count: np.ndarray, alpha: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the smoothed log probabilities of on and of off."""
    return (
        compute_log_prob(on_count, total_count, alpha, 2),
        compute_log_prob(total_count - on_count, total_count, alpha, 2),
    )


class FittedBernoulli(FittedNumericLikelihood):
    """`log_prob` (on) and `log_neg_prob` (off) have shape (n_classes, n_features)."""

    likelihood: Bernoulli

    def __init__(self, likelihood: Bernoulli, statistics: Counts) -> None:
        super().__init__(likelihood, len(statistics.sums))
        self._statistics = statistics
        self.on_count, self._total_count = statistics.sums[:, 0], statistics.sums[:, 1]
        self.log_prob, self.log_neg_prob = compute_binary_log_probs(
            self.on_count, self._total_count, likelihood.hyperparameters.alpha
        )
        self._threshold = likelihood.hyperparameters.binarize or 0.0
        self._off_terms = (self.log_neg_prob * self.weights).T
        self._intercept = self._off_terms.sum(axis=0)[:, None]
        self._log_odds = (self.log_prob - self.log_neg_prob).T
        self._coefficients = np.multiply(self._log_odds, self.weights[:, None], order="C")

    @override
    def compute_terms(self, X: NumericMatrix, features: slice) -> np.ndarray:
        values = to_dense_floats(X)[:, :, None]
        is_on = to_dense_floats(self._threshold < X)[:, :, None]
        terms = np.where(is_on, self.log_prob.T[features], self.log_neg_prob.T[features])
        return np.where(np.isnan(values), 0.0, terms)

    @override
    def compute_feature_log_likelihood(self, X: NumericMatrix) -> np.ndarray:
        self.likelihood.validate_binary(X)
        return super().compute_feature_log_likelihood(X)

    @override
    def compute_log_likelihood(self, X: NumericMatrix) -> np.ndarray:
        sums = np.empty((self.n_classes, X.shape[0]))
        for rows in iter_count_slices(X):
            is_on, is_missing = self.likelihood.binarize_features(take_rows(X, rows))
            np.add(multiply_weights(self._coefficients, is_on), self._intercept, out=sums[:, rows])
            if is_missing is not None:
                sums[:, rows] -= multiply_weights(self._off_terms, is_missing)
        return sums

    @override
    def find_zero_probabilities(self, column: np.ndarray, index: int) -> np.ndarray:
        return has_log_zero(self.compute_column_log_likelihood(column, index))

    @override
    def compute_outlier_scores(self, X: NumericMatrix) -> OutlierScores:
        is_on, is_missing = self.likelihood.binarize_features(X)
        off_scores = 2 * np.maximum(self._log_odds, 0.0)
        scores = off_scores.sum(axis=0)[:, None] - 2 * multiply_weights(self._log_odds, is_on)
        n_terms = np.full(X.shape[0], X.shape[1])
        if is_missing is None:
            return OutlierScores(scores, n_terms)
        scores -= multiply_weights(off_scores, is_missing)
        return OutlierScores(scores, n_terms - is_missing.sum(axis=1))

    @override
    def compute_feature_outlier_scores(self, X: NumericMatrix) -> np.ndarray:
        terms = self.compute_feature_log_likelihood(X)
        return 2 * (np.maximum(self.log_prob, self.log_neg_prob).T - terms) * (terms != 0)

    @override
    def get_distribution(self, index: int) -> BinaryDistribution:
        on_count = self.on_count[:, index]
        log_prob = np.column_stack([self.log_neg_prob[:, index], self.log_prob[:, index]])
        return BinaryDistribution(
            self,
            index,
            threshold=self._threshold,
            counts=np.column_stack([self._total_count[:, index] - on_count, on_count]),
            log_prob=restore_infinities(log_prob),
        )

    @override
    def serialize_statistics(self) -> SerializedStatistics:
        return {"sums": self._statistics.sums}
