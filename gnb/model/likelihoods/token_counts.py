"""The document-term matrix, and token counts per class."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from gnb.model.aliases import Indexer, NumericMatrix
from gnb.model.likelihoods.counts import build_class_indicator, sum_by_class
from gnb.model.likelihoods.vocabulary import Vocabulary
from gnb.model.parallel import take_rows
from gnb.model.targets import EncodedTargets, reindex_classes

# A matrix of shape (n_classes, n_tokens) with more elements than this is stored as sparse.
MAX_DENSE_ELEMENTS = 1 << 20


@dataclass(frozen=True, eq=False)
class DocumentTermMatrix:
    """`term_frequency` is (n_samples, n_tokens). `n_distinct` also counts unseen tokens."""

    term_frequency: sparse.csr_array
    n_distinct: np.ndarray
    vocabulary: Vocabulary[str]

    @property
    def size(self) -> int:
        return int(self.term_frequency.nnz)

    def __getitem__(self, rows: Indexer) -> DocumentTermMatrix:
        term_frequency = take_rows(self.term_frequency, rows)
        return DocumentTermMatrix(term_frequency, self.n_distinct[rows], self.vocabulary)


@dataclass(frozen=True, eq=False)
class TokenCounts:
    """Two frequencies of shape (n_classes, n_tokens), and the non-empty texts per class."""

    vocabulary: Vocabulary[str]
    term_frequency: NumericMatrix
    document_frequency: NumericMatrix
    document_count: np.ndarray

    def merge_statistics(self, other: TokenCounts) -> TokenCounts:
        if other.vocabulary is not self.vocabulary:
            vocabulary, indices = self.vocabulary.merge_entries(other.vocabulary)
            own = self._reindex_tokens(np.arange(len(self.vocabulary)), vocabulary)
            return own.merge_statistics(other._reindex_tokens(indices, vocabulary))
        return TokenCounts(
            self.vocabulary,
            self.term_frequency + other.term_frequency,
            self.document_frequency + other.document_frequency,
            self.document_count + other.document_count,
        )

    def _reindex_tokens(self, indices: np.ndarray, vocabulary: Vocabulary[str]) -> TokenCounts:
        selection = _build_selection(indices, len(vocabulary))
        return TokenCounts(
            vocabulary,
            compact_counts(self.term_frequency @ selection),
            compact_counts(self.document_frequency @ selection),
            self.document_count,
        )

    def reindex_classes(self, indices: np.ndarray, n_classes: int) -> TokenCounts:
        selection = _build_selection(indices, n_classes).T
        return TokenCounts(
            self.vocabulary,
            compact_counts(selection @ self.term_frequency),
            compact_counts(selection @ self.document_frequency),
            reindex_classes(self.document_count, indices, n_classes),
        )

    @cached_property
    def seen_indices(self) -> np.ndarray:
        """The tokens that occur in training. The vocabulary may list others."""
        return np.flatnonzero(self.term_frequency.sum(axis=0) + self.document_frequency.sum(axis=0))


def _build_selection(indices: np.ndarray, n_columns: int) -> sparse.csr_array:
    arrays = (np.ones(len(indices)), indices, np.arange(len(indices) + 1))
    return sparse.csr_array(arrays, (len(indices), n_columns))


def compact_counts(counts: NumericMatrix) -> NumericMatrix:
    """Return `counts` as a dense array if it is small, and otherwise as a sparse one."""
    if np.prod(counts.shape) > MAX_DENSE_ELEMENTS:
        return sparse.csr_array(counts)
    return counts if isinstance(counts, np.ndarray) else counts.toarray()


def sum_tokens_by_class(X: sparse.csr_array, targets: EncodedTargets) -> NumericMatrix:
    """Return the weighted column sums of each class, without a large dense intermediate."""
    if targets.n_classes * X.shape[1] <= MAX_DENSE_ELEMENTS:
        return sum_by_class(X, targets)
    return build_class_indicator(targets).tocsr() @ X
