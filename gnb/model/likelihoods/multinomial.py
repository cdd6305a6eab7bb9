"""Features that count the outcomes of one distribution: multinomial, and its complement form."""

from collections.abc import Hashable
from typing import override

import numpy as np
from scipy.special import xlogy

from gnb.errors import InputError
from gnb.i18n import N_, Message
from gnb.model.aliases import FeatureNames, Matrix, NumericMatrix
from gnb.model.distributions import CountDistribution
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
    find_excluded_classes,
    get_stored_values,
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

_INFINITY_BITS_BY_ITEMSIZE = {4: 0x7F800000, 8: 0x7FF0000000000000}
# The counts of one sample are not independent, so outlier scores cap their total at this.
_MAX_EFFECTIVE_COUNT = 10


class Multinomial(Likelihood[NumericMatrix, Counts]):
    """Its counts have shape (n_classes, n_features)."""

    name = "multinomial"
    display_name = N_("Multinomial")
    is_joint = True
    shares_tuned_weight = True

    @classmethod
    @override
    def validate_column(cls, values: np.ndarray, feature: str) -> None:
        if (values < 0).any():
            raise InputError(_make_negative_message(feature))

    @override
    def encode_features(self, X: Matrix) -> NumericMatrix:
        return to_numeric(X, self.feature_names)

    @override
    def compute_statistics(self, X: NumericMatrix, targets: EncodedTargets) -> Counts:
        sums = np.zeros((targets.n_classes, X.shape[1]))
        for rows in iter_count_slices(X):
            sums += sum_by_class(_to_counts(take_rows(X, rows), self.feature_names), targets[rows])
        return Counts(sums)

    @override
    def estimate_parameters(self, statistics: Counts) -> FittedMultinomial:
        log_prob = self._compute_feature_log_prob(statistics.sums)
        return FittedMultinomial(self, statistics.sums, log_prob, log_prob)

    def _compute_feature_log_prob(self, counts: np.ndarray) -> np.ndarray:
        totals = counts.sum(axis=1, keepdims=True)
        return compute_log_prob(counts, totals, self.hyperparameters.alpha, counts.shape[1])

    @override
    def deserialize_statistics(self, reader: StatisticsReader, n_classes: int) -> Counts:
        return Counts(reader.read_array("sums", (n_classes, len(self.feature_indices))))


class Complement(Multinomial):
    """Scores a class by the negative log likelihood in all others (Rennie et al., 2003)."""

    name = "complement"
    display_name = N_("Complement")
    uses_prior = False

    @override
    def estimate_parameters(self, statistics: Counts) -> FittedMultinomial:
        counts = statistics.sums
        coefficients = -self._compute_feature_log_prob(np.maximum(counts.sum(axis=0) - counts, 0.0))
        return FittedMultinomial(self, counts, self._compute_feature_log_prob(counts), coefficients)


def _make_negative_message(feature: Hashable) -> Message:
    # scikit-learn's estimator checks require the first four words.
    return Message(
        "negative_count",
        "Negative values in data: column {feature!r} has one, and counts cannot be negative.",
        feature=feature,
    )


def _to_counts(X: NumericMatrix, names: FeatureNames) -> NumericMatrix:
    """Return validated float64 counts, with 0 for missing values, which adds no term."""
    values = get_stored_values(X)
    if values.dtype.kind == "f" and values.itemsize in _INFINITY_BITS_BY_ITEMSIZE:
        # As unsigned integers, negative floats, NaN and infinity all exceed every valid count.
        maximum = values.view(f"u{values.itemsize}").max(initial=0)
        is_valid = maximum < _INFINITY_BITS_BY_ITEMSIZE[values.itemsize]
    else:
        is_valid = values.dtype.kind != "f" and values.min(initial=0) >= 0
    if not is_valid:
        validate_finite(X, names)
        validate_values(X, lambda values: values < 0, names, _make_negative_message)
        values = np.nan_to_num(values)
    return replace_stored_values(X, values.astype(np.float64, copy=False))


class FittedMultinomial(FittedNumericLikelihood):
    """All arrays have shape (n_classes, n_features). `coefficients` is the term of one count."""

    def __init__(
        self,
        likelihood: Multinomial,
        counts: np.ndarray,
        log_prob: np.ndarray,
        coefficients: np.ndarray,
    ) -> None:
        super().__init__(likelihood, len(counts))
        self.counts = counts
        self.coefficients = coefficients
        self._log_prob = log_prob
        self._names = likelihood.feature_names
        self._weighted_coefficients = np.multiply(coefficients.T, self.weights[:, None], order="C")

    @override
    def compute_terms(self, X: NumericMatrix, features: slice) -> np.ndarray:
        counts = to_dense_floats(_to_counts(X, self._names[features]))
        return counts[:, :, None] * self.coefficients.T[features]

    @override
    def compute_log_likelihood(self, X: NumericMatrix) -> np.ndarray:
        sums = np.empty((self.n_classes, X.shape[0]))
        for rows in iter_count_slices(X):
            counts = _to_counts(take_rows(X, rows), self._names)
            sums[:, rows] = multiply_weights(self._weighted_coefficients, counts)
        return sums

    @override
    def find_zero_probabilities(self, column: np.ndarray, index: int) -> np.ndarray:
        has_term = self.compute_column_log_likelihood(column, index).any(axis=1, keepdims=True)
        return has_term & find_excluded_classes(self.coefficients[:, index])

    @override
    def compute_outlier_scores(self, X: NumericMatrix) -> OutlierScores:
        counts = _to_counts(X, self._names)
        total = np.asarray(counts.sum(axis=1))
        entropy = -(np.exp(self._log_prob) * self._log_prob).sum(axis=1, keepdims=True)
        cross_entropy = -multiply_weights(self._log_prob.T, counts) / (total + (total == 0))
        # A uniform class has constant cross-entropy, so counts in one feature need their own test.
        values = get_stored_values(counts)
        sum_xlogx = np.asarray(replace_stored_values(counts, xlogy(values, values)).sum(axis=1))
        log_total = np.log(np.maximum(total, 1.0))
        sample_entropy = log_total - sum_xlogx / np.maximum(total, 1.0)
        entropy_deficit = np.minimum(entropy, log_total) - sample_entropy
        excess = np.maximum(cross_entropy - entropy, entropy_deficit).clip(min=0.0)
        scores = 2 * excess * np.minimum(total, _MAX_EFFECTIVE_COUNT)
        return OutlierScores(scores, (total > 0).astype(int))

    @override
    def compute_feature_outlier_scores(self, X: NumericMatrix) -> np.ndarray:
        counts = to_dense_floats(_to_counts(X, self._names))[:, :, None]
        proportions = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
        log_ratio = np.log(proportions + 1e-300) - self._log_prob.T
        return 2 * _MAX_EFFECTIVE_COUNT * proportions * log_ratio

    @override
    def get_distribution(self, index: int) -> CountDistribution:
        log_prob = restore_infinities(self._log_prob[:, index])
        return CountDistribution(self, index, counts=self.counts[:, index], log_prob=log_prob)

    @override
    def serialize_statistics(self) -> SerializedStatistics:
        return {"sums": self.counts}
