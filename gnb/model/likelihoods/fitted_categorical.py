"""Log likelihoods and outlier scores of categories."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property
from numbers import Real
from typing import override

import numpy as np
from scipy import sparse

from gnb.model.distributions import DiscreteDistribution
from gnb.model.likelihoods.base import (
    MAX_STD_OUTSIDE_RANGE,
    RARE_EVENT_SCORE,
    FittedLikelihood,
    Likelihood,
    OutlierScores,
    SerializedStatistics,
)
from gnb.model.likelihoods.category_encoding import (
    CategoryCounts,
    CategoryEntry,
    EncodedCategories,
    encode_categories,
)
from gnb.model.likelihoods.counts import compute_log_prob, has_log_zero, restore_infinities
from gnb.model.likelihoods.vocabulary import Vocabulary
from gnb.model.parallel import iter_row_slices
from gnb.model.targets import argsort_labels, to_object_array

# A feature has high cardinality with more categories than this, or fewer values per category.
MAX_LOW_CARDINALITY = 20
_MIN_VALUES_PER_CATEGORY = 4
# Added to the number of singleton categories, so that an unseen category is never impossible.
_UNSEEN_PSEUDOCOUNT = 0.1
_ONE_HOT_CHUNK_ELEMENTS = 1 << 17


class FittedCategorical(FittedLikelihood[EncodedCategories]):
    """Tables have one row per seen entry, then a row of zeros for missing and unseen values."""

    def __init__(self, likelihood: Likelihood, statistics: CategoryCounts) -> None:
        super().__init__(likelihood, len(statistics.sums))
        self._statistics = statistics
        self._entries = statistics.vocabulary.take_entries(statistics.seen_indices).entries
        self._feature_of_entry = np.array([index for index, _ in self._entries], dtype=np.intp)
        self._counts = statistics.sums[:, statistics.seen_indices].T
        self._totals = np.zeros((len(self.weights), self.n_classes))
        np.add.at(self._totals, self._feature_of_entry, self._counts)
        self._n_categories = np.bincount(self._feature_of_entry, minlength=len(self.weights))
        log_prob = compute_log_prob(
            self._counts,
            self._totals[self._feature_of_entry],
            likelihood.hyperparameters.alpha,
            self._n_categories[self._feature_of_entry, None],
        )
        self.log_prob = _append_zero_row(log_prob)
        self._weighted_log_prob = self.log_prob
        if (self.weights != 1).any():
            weights = self.weights[self._feature_of_entry, None]
            self._weighted_log_prob = _append_zero_row(log_prob * weights)
        self._distributions: dict[int, DiscreteDistribution] = {}

    @cached_property
    def _entries_by_feature(self) -> list[np.ndarray]:
        order = self._feature_of_entry.argsort(kind="stable")
        return np.split(order, self._n_categories.cumsum()[:-1])

    def _get_categories(self, rows: np.ndarray) -> list[Hashable]:
        return [self._entries[row][1] for row in rows.tolist()]

    def sort_entries(self, index: int) -> np.ndarray:
        """Return the table rows of the feature at `index`, in the order of its categories."""
        rows = self._entries_by_feature[index]
        return rows[argsort_labels(to_object_array(self._get_categories(rows)))]

    def _find_rows(self, vocabulary: Vocabulary[CategoryEntry]) -> np.ndarray:
        statistics, unseen_row = self._statistics, len(self._entries)
        rows = statistics.vocabulary.find_subset_indices(vocabulary, statistics.seen_indices)
        # One reader gives 1 or True where another gives "1" or "TRUE".
        for entry_index in (rows == unseen_row).nonzero()[0]:
            index, value = vocabulary.entries[entry_index]
            if value is not None:
                key = index, not isinstance(value, str), _normalize_category(value)
                rows[entry_index] = self._row_by_text.get(key, unseen_row)
        return rows

    @cached_property
    def _row_by_text(self) -> dict[tuple[int, bool, str], int]:
        return {
            (index, isinstance(value, str), _normalize_category(value)): row
            for row, (index, value) in enumerate(self._entries)
        }

    @override
    def align_features(self, X: EncodedCategories) -> EncodedCategories:
        return replace(X, fitted_indices=self._find_rows(X.vocabulary))

    @override
    def compute_feature_log_likelihood(self, X: EncodedCategories) -> np.ndarray:
        return self.log_prob[_get_table_rows(X)]

    @override
    def compute_column_log_likelihood(self, column: np.ndarray, index: int) -> np.ndarray:
        X = encode_categories(column, [self.likelihood.feature_names[index]])
        rows = self._find_rows(Vocabulary((index, value) for _, value in X.vocabulary.entries))
        entry_indices = X.compute_entry_indices()[:, 0]
        return self.log_prob.take(rows.take(entry_indices), axis=0)

    @override
    def compute_log_likelihood(self, X: EncodedCategories) -> np.ndarray:
        return _sum_table_rows(self._weighted_log_prob, X)

    @override
    def find_zero_probabilities(self, column: np.ndarray, index: int) -> np.ndarray:
        return has_log_zero(self.compute_column_log_likelihood(column, index))

    @override
    def find_high_cardinality_features(self) -> list[int]:
        limit = np.minimum(MAX_LOW_CARDINALITY, self._totals.sum(axis=1) / _MIN_VALUES_PER_CATEGORY)
        return (self._n_categories > limit).nonzero()[0].tolist()

    @cached_property
    def _seen_scores(self) -> np.ndarray:
        """Twice the log ratio of the mode's probability to each category's."""
        log_prob, mode = self.log_prob[:-1], np.full(self._totals.shape, -np.inf)
        np.maximum.at(mode, self._feature_of_entry, log_prob)
        return _append_zero_row(2 * (mode[self._feature_of_entry] - log_prob))

    @cached_property
    def _unseen_scores(self) -> np.ndarray:
        """-2 log P(unseen category) per feature, by the Good-Turing estimate."""
        counts = self._counts.sum(axis=1)
        singletons = np.bincount(self._feature_of_entry, counts * (counts <= 1), len(self.weights))
        totals = self._totals.sum(axis=1)
        return 2 * np.log((totals + _UNSEEN_PSEUDOCOUNT) / (singletons + _UNSEEN_PSEUDOCOUNT))

    @cached_property
    def _numeric_bounds(self) -> dict[int, tuple[float, float]]:
        """The usual range of each feature whose categories are several numbers."""
        bounds: dict[int, tuple[float, float]] = {}
        for index, rows in enumerate(self._entries_by_feature):
            categories = self._get_categories(rows)
            if len(rows) > 1 and all(isinstance(value, Real) for value in categories):
                values = np.array(categories, dtype=np.float64).clip(-1e150, 1e150)
                variance = np.cov(values, aweights=self._counts[rows].sum(axis=1), ddof=0)
                margin = MAX_STD_OUTSIDE_RANGE * float(np.sqrt(variance))
                bounds[index] = values.min() - margin, values.max() + margin
        return bounds

    def _score_unseen_values(self, X: EncodedCategories) -> np.ndarray:
        """Return (n_samples, n_features) scores, which are 0 for seen and missing values."""
        entry_indices = X.compute_entry_indices()
        scores = np.zeros(len(X.vocabulary))
        for entry in np.unique(entry_indices[_get_table_rows(X) == len(self._entries)]):
            index, value = X.vocabulary.entries[entry]
            if value is not None:
                scores[entry] = self._unseen_scores[index]
            if isinstance(value, Real) and index in self._numeric_bounds:
                lower, upper = self._numeric_bounds[index]
                scores[entry] = scores[entry] if lower <= float(value) <= upper else np.inf
        return scores[entry_indices]

    @override
    def compute_outlier_scores(self, X: EncodedCategories) -> OutlierScores:
        n_seen = (_get_table_rows(X) < len(self._entries)).sum(axis=1)
        unseen_scores = self._score_unseen_values(X)
        # Several categories, all unseen, are an outlier unless each feature often has new ones.
        is_foreign = (n_seen == 0) & (np.count_nonzero(unseen_scores, axis=1) > 1)
        is_foreign &= unseen_scores.max(axis=1) > RARE_EVENT_SCORE
        unseen_sum = np.where(is_foreign, np.inf, unseen_scores.sum(axis=1))
        return OutlierScores(_sum_table_rows(self._seen_scores, X) + unseen_sum, n_seen)

    @override
    def compute_feature_outlier_scores(self, X: EncodedCategories) -> np.ndarray:
        return self._seen_scores[_get_table_rows(X)] + self._score_unseen_values(X)[:, :, None]

    @override
    def get_distribution(self, index: int) -> DiscreteDistribution:
        if index not in self._distributions:
            rows = self.sort_entries(index)
            self._distributions[index] = DiscreteDistribution(
                self,
                index,
                categories=self._get_categories(rows),
                counts=self._counts[rows].T,
                log_prob=restore_infinities(self.log_prob[rows].T),
            )
        return self._distributions[index]

    @override
    def serialize_statistics(self) -> SerializedStatistics:
        # In order of appearance, each feature's first category would spell out the first sample.
        rows = np.concatenate([self.sort_entries(index) for index in range(len(self.weights))])
        return {"entries": [self._entries[row] for row in rows], "sums": self._counts[rows].T}


def _normalize_category(value: Hashable) -> str:
    return str(value).lower().removesuffix(".0")


def _append_zero_row(table: np.ndarray) -> np.ndarray:
    result = np.zeros((len(table) + 1, table.shape[1]))
    result[:-1] = table
    return result


def _get_table_rows(X: EncodedCategories) -> np.ndarray:
    assert X.fitted_indices is not None, "X must be aligned"
    return X.fitted_indices[X.compute_entry_indices()]


def _sum_table_rows(table: np.ndarray, X: EncodedCategories) -> np.ndarray:
    """Sum each sample's rows of `table`, as a one-hot product of shape (n_classes, n_samples)."""
    n_samples, n_features = X.codes.shape
    # Reorder whichever is smaller: the table, or the indices into it.
    reorders_table = len(X.vocabulary) * table.shape[1] < X.size
    if reorders_table:
        table = table[X.fitted_indices]
    sums = np.empty((table.shape[1], n_samples))
    for rows in iter_row_slices(n_samples, n_features, _ONE_HOT_CHUNK_ELEMENTS):
        chunk = X[rows]
        indices = (
            chunk.compute_entry_indices() if reorders_table else _get_table_rows(chunk)
        ).ravel()
        arrays = (np.ones(len(indices)), indices, np.arange(0, len(indices) + 1, n_features))
        sums[:, rows] = (sparse.csr_array(arrays, (len(chunk.codes), len(table))) @ table).T
    return sums
