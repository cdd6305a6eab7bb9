"""Log likelihoods of texts, and the view of a text feature."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, override

import numpy as np
from scipy import sparse

from gnb.model.distributions import FeatureDistribution
from gnb.model.likelihoods.base import (
    FittedLikelihood,
    Likelihood,
    OutlierScores,
    SerializedStatistics,
)
from gnb.model.likelihoods.bernoulli import compute_binary_log_probs
from gnb.model.likelihoods.counts import (
    compute_log_prob,
    find_excluded_classes,
    has_log_zero,
    restore_infinities,
)
from gnb.model.likelihoods.moments import replace_zero_with_one
from gnb.model.likelihoods.token_counts import DocumentTermMatrix, TokenCounts
from gnb.model.likelihoods.token_table import NonzeroCounts, TokenTable
from gnb.model.likelihoods.vocabulary import Vocabulary
from gnb.model.targets import to_object_array

# A text with at least this many distinct tokens is an outlier if a smaller proportion is known.
_MIN_OUTLIER_TOKENS = 4
_MIN_KNOWN_PROPORTION = 0.2


class FittedText(FittedLikelihood[DocumentTermMatrix]):
    """The multinomial model. A text's term is its token amounts times `coefficients`."""

    scores_absent_tokens: ClassVar[bool] = False

    def __init__(self, likelihood: Likelihood, statistics: TokenCounts) -> None:
        super().__init__(likelihood, len(statistics.document_count))
        self._statistics = statistics
        self._alpha = likelihood.hyperparameters.alpha
        self.coefficients = self._estimate_coefficients()

    @cached_property
    def vocabulary(self) -> Vocabulary[str]:
        return self._statistics.vocabulary.take_entries(self._statistics.seen_indices)

    @cached_property
    def term_frequency(self) -> NonzeroCounts:
        statistics = self._statistics
        return NonzeroCounts.from_matrix(statistics.term_frequency, statistics.seen_indices)

    @cached_property
    def document_frequency(self) -> NonzeroCounts:
        statistics = self._statistics
        return NonzeroCounts.from_matrix(statistics.document_frequency, statistics.seen_indices)

    def estimate_log_prob(self) -> TokenTable:
        """Return the log probability of each token in each class."""
        return TokenTable.from_multinomial(self.term_frequency, self._alpha)

    def _estimate_coefficients(self) -> TokenTable:
        return self.estimate_log_prob()

    def _compute_amounts(self, frequencies: np.ndarray, token_indices: np.ndarray) -> np.ndarray:
        """Return the factors on the coefficients of the tokens that texts contain."""
        return frequencies

    @override
    def align_features(self, X: DocumentTermMatrix) -> DocumentTermMatrix:
        counts, seen = X.term_frequency, self._statistics.seen_indices
        indices = self._statistics.vocabulary.find_subset_indices(X.vocabulary, seen)
        indices = indices.astype(counts.indices.dtype)[counts.indices]
        is_known = indices < len(seen)
        indptr = counts.indptr - np.flatnonzero(~is_known).searchsorted(counts.indptr)
        amounts = self._compute_amounts(counts.data[is_known], indices[is_known])
        arrays = (amounts, indices[is_known], indptr.astype(indices.dtype))
        aligned = sparse.csr_array(arrays, shape=(counts.shape[0], len(seen)))
        return DocumentTermMatrix(aligned, X.n_distinct, X.vocabulary)

    def encode_column(self, column: np.ndarray) -> DocumentTermMatrix:
        """Encode and align raw texts of shape (n_texts, 1)."""
        return self.align_features(self.likelihood.encode_features(column))

    def _compute_unweighted_sum(self, X: DocumentTermMatrix) -> np.ndarray:
        return self.coefficients.multiply_matrix(X.term_frequency)

    @override
    def compute_log_likelihood(self, X: DocumentTermMatrix) -> np.ndarray:
        return self._compute_unweighted_sum(X) * self.weights[0]

    @override
    def compute_feature_log_likelihood(self, X: DocumentTermMatrix) -> np.ndarray:
        return self._compute_unweighted_sum(X).T[:, None, :]

    @override
    def compute_column_log_likelihood(self, column: np.ndarray, index: int) -> np.ndarray:
        return self._compute_unweighted_sum(self.encode_column(column)).T

    @override
    def find_zero_probabilities(self, column: np.ndarray, index: int) -> np.ndarray:
        X = self.encode_column(column)
        tokens = np.unique(X.term_frequency.indices)
        return self._count_zero_probabilities(X, tokens, self.coefficients.take_tokens(tokens)) > 0

    def _count_zero_probabilities(
        self, X: DocumentTermMatrix, tokens: np.ndarray, coefficients: np.ndarray
    ) -> np.ndarray:
        return X.term_frequency[:, tokens] @ find_excluded_classes(coefficients)

    @override
    def find_high_cardinality_features(self) -> list[int]:
        return [0]

    @override
    def compute_outlier_scores(self, X: DocumentTermMatrix) -> OutlierScores:
        is_foreign = np.diff(X.term_frequency.indptr) < _MIN_KNOWN_PROPORTION * X.n_distinct
        is_foreign &= X.n_distinct >= _MIN_OUTLIER_TOKENS
        scores = np.tile(np.where(is_foreign, np.inf, 0.0), (self.n_classes, 1))
        return OutlierScores(scores, np.zeros(len(is_foreign)))

    @override
    def compute_feature_outlier_scores(self, X: DocumentTermMatrix) -> np.ndarray:
        return self.compute_outlier_scores(X).scores.T[:, None, :]

    @cached_property
    def _distribution(self) -> TextDistribution:
        return TextDistribution(self, 0)

    @override
    def get_distribution(self, index: int) -> TextDistribution:
        return self._distribution

    @override
    def serialize_statistics(self) -> SerializedStatistics:
        # After `partial_fit`, the vocabulary's order would reveal the tokens of each batch.
        order = to_object_array(self.vocabulary.entries).argsort()
        sums = np.stack([self.term_frequency.to_dense(), self.document_frequency.to_dense()], 1)
        return {
            "entries": list(self.vocabulary.take_entries(order).entries),
            "sums": sums[:, :, order],
            "texts": self._statistics.document_count,
        }


class FittedTfIdf(FittedText):
    """The multinomial model of term frequencies times inverse document frequencies."""

    @cached_property
    def _idf(self) -> np.ndarray:
        n_documents = self._statistics.document_count.sum()
        return 1 + np.log((1 + n_documents) / (1 + self.document_frequency.sum_per_token()))

    @override
    def estimate_log_prob(self) -> TokenTable:
        counts = self.term_frequency
        amounts = self._compute_amounts(counts.values, counts.token_indices)
        return TokenTable.from_multinomial(counts._replace(values=amounts), self._alpha)

    @override
    def _compute_amounts(self, frequencies: np.ndarray, token_indices: np.ndarray) -> np.ndarray:
        return frequencies * self._idf[token_indices]


class FittedComplementText(FittedText):
    """A coefficient is the negative log probability of the token in all other classes."""

    @override
    def _estimate_coefficients(self) -> TokenTable:
        counts, alpha = self.term_frequency, self._alpha
        n_tokens = counts.shape[1]
        token_totals, class_totals = counts.sum_per_token(), counts.sum_per_class()
        other_totals = np.maximum(class_totals.sum() - class_totals, 0.0)
        other_counts = np.maximum(token_totals[counts.token_indices] - counts.values, 0.0)
        values = compute_log_prob(other_counts, other_totals[counts.class_indices], alpha, n_tokens)
        class_default = np.log(replace_zero_with_one(other_totals + alpha * n_tokens))
        token_default = -np.log(replace_zero_with_one(token_totals + alpha))
        return TokenTable(counts, -values, class_default, token_default)


class FittedBernoulliText(FittedText):
    """A coefficient is the log odds of presence. The intercept is the term with all absent."""

    scores_absent_tokens = True

    @cached_property
    def _log_probs(self) -> tuple[tuple[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]:
        """(present, absent) at the non-zero counts, and per class for a count of zero."""
        counts, totals = self.document_frequency, self._statistics.document_count
        nonzero_totals = np.maximum(counts.values, totals[counts.class_indices])
        return (
            compute_binary_log_probs(counts.values, nonzero_totals, self._alpha),
            compute_binary_log_probs(np.zeros_like(totals), totals, self._alpha),
        )

    @override
    def estimate_log_prob(self) -> TokenTable:
        (present, _), (default_present, _) = self._log_probs
        return TokenTable(self.document_frequency, present, default_present)

    @override
    def _estimate_coefficients(self) -> TokenTable:
        (present, absent), (default_present, default_absent) = self._log_probs
        counts = self.document_frequency
        excess = counts._replace(values=absent - default_absent[counts.class_indices])
        self._intercept = counts.shape[1] * default_absent + excess.sum_per_class()
        return TokenTable(counts, present - absent, default_present - default_absent)

    @override
    def _compute_amounts(self, frequencies: np.ndarray, token_indices: np.ndarray) -> np.ndarray:
        return np.ones(len(frequencies))

    @override
    def _compute_unweighted_sum(self, X: DocumentTermMatrix) -> np.ndarray:
        return (super()._compute_unweighted_sum(X) + self._intercept[:, None]) * (X.n_distinct > 0)

    @override
    def _count_zero_probabilities(
        self, X: DocumentTermMatrix, tokens: np.ndarray, coefficients: np.ndarray
    ) -> np.ndarray:
        # A token that every text of a class has is a zero while absent, and has log odds of +inf.
        (_, absent), _ = self._log_probs
        n_required = self.document_frequency._replace(values=has_log_zero(absent)).sum_per_class()
        change = X.term_frequency[:, tokens] @ (-np.sign(coefficients) * has_log_zero(coefficients))
        return (n_required + change) * (X.n_distinct > 0)[:, None]


@dataclass(frozen=True, eq=False)
class TextDistribution(FeatureDistribution):
    """A probability per class and token. The dense arrays are built on first access.

    Examples
    --------
    >>> from gnb import NaiveBayes
    >>> model = NaiveBayes("text").fit([["free prize"], ["see you"]], ["spam", "ham"])
    >>> distribution = model.get_distribution(0)
    >>> distribution.vocabulary
    ['free', 'prize', 'see', 'you']
    >>> distribution.count_tokens("A prize! A PRIZE!")
    {'prize': (1, 2.0)}
    """

    _fitted: FittedText

    @property
    def vocabulary(self) -> list[str]:
        """The tokens that occur in training."""
        return self._fitted.vocabulary.entries

    @property
    def scores_absent_tokens(self) -> bool:
        """Whether the tokens that a text lacks also give evidence."""
        return self._fitted.scores_absent_tokens

    @cached_property
    def token_counts(self) -> np.ndarray:
        """The summed term frequencies, of shape (n_classes, n_tokens)."""
        return self._fitted.term_frequency.to_dense()

    @cached_property
    def document_counts(self) -> np.ndarray:
        """The number of training texts with each token, of shape (n_classes, n_tokens)."""
        return self._fitted.document_frequency.to_dense()

    @cached_property
    def log_prob(self) -> np.ndarray:
        """Each class's own smoothed log probabilities (n_classes, n_tokens), with -inf for 0."""
        table = self._fitted.estimate_log_prob()
        return restore_infinities(table.take_tokens(np.arange(len(self.vocabulary)))).T

    def count_tokens(self, text: str | None) -> dict[str, tuple[int, float]]:
        """Return (index in `vocabulary`, amount) for each known token of `text`.

        The amount multiplies the token's coefficient: its count, its TF-IDF value, or 1.
        """
        row = self._fitted.encode_column(np.array([[text]], dtype=object)).term_frequency
        pairs = zip(row.indices.tolist(), row.data.tolist(), strict=True)
        return {self.vocabulary[index]: (index, amount) for index, amount in pairs}

    def compute_token_log_likelihood(self, text: str | None) -> dict[str, np.ndarray]:
        """Return the weighted evidence (n_classes,) of each known token of `text`.

        It is infinite where `alpha=0` gives a probability of 0. With `scores_absent_tokens`, it is
        relative to the token's absence.
        """
        tokens = self.count_tokens(text)
        indices = np.array([index for index, _ in tokens.values()], dtype=np.intp)
        factors = self.weight * np.array([amount for _, amount in tokens.values()])
        coefficients = self._fitted.coefficients.take_tokens(indices)
        terms = restore_infinities(coefficients * (self.weight > 0)) * factors[:, None]
        return dict(zip(tokens, terms, strict=True))
