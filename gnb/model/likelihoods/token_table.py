"""A coefficient per token and class, in memory proportional to the non-zero counts."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from gnb.model.aliases import NumericMatrix
from gnb.model.likelihoods.counts import compute_log_prob, multiply_weights
from gnb.model.likelihoods.token_counts import MAX_DENSE_ELEMENTS


class NonzeroCounts(NamedTuple):
    """The non-zero elements of a matrix of `shape` (n_classes, n_tokens), in row-major order."""

    class_indices: np.ndarray
    token_indices: np.ndarray
    values: np.ndarray
    shape: tuple[int, int]

    @classmethod
    def from_matrix(cls, counts: NumericMatrix, columns: np.ndarray) -> NonzeroCounts:
        """Select the sorted `columns` of `counts`, which include every non-zero column."""
        if isinstance(counts, np.ndarray):
            counts = counts.take(columns, axis=1)
            flat_indices = np.flatnonzero(counts != 0)
            rows, indices = np.divmod(flat_indices, max(len(columns), 1))
            return cls(rows, indices, counts.take(flat_indices), counts.shape)
        elements = counts[:, columns].sorted_indices().tocoo()
        return cls(elements.row, elements.col, elements.data, elements.shape)

    def sum_per_class(self) -> np.ndarray:
        """Return the row sums."""
        return np.bincount(self.class_indices, self.values, self.shape[0]).astype(np.float64)

    def sum_per_token(self) -> np.ndarray:
        """Return the column sums."""
        return np.bincount(self.token_indices, self.values, self.shape[1]).astype(np.float64)

    def to_dense(self) -> np.ndarray:
        """Return the whole matrix."""
        dense = np.zeros(self.shape)
        dense[self.class_indices, self.token_indices] = self.values
        return dense


class TokenTable:
    """A matrix of shape (n_tokens, n_classes).

    It holds `values` where `counts` is non-zero, and `token_default + class_default` elsewhere.
    """

    def __init__(
        self,
        counts: NonzeroCounts,
        values: np.ndarray,
        class_default: np.ndarray,
        token_default: np.ndarray | None = None,
    ) -> None:
        n_classes, n_tokens = counts.shape
        self._class_default = class_default
        self._token_default = np.zeros(n_tokens) if token_default is None else token_default
        tokens, classes = counts.token_indices, counts.class_indices
        self._dense: np.ndarray | None = None
        if n_classes * n_tokens <= MAX_DENSE_ELEMENTS:
            self._dense = self._token_default[:, None] + class_default
            self._dense[tokens, classes] = values
        else:
            difference = values - (self._token_default[tokens] + class_default[classes])
            self._sparse = sparse.csr_array((difference, (tokens, classes)), (n_tokens, n_classes))

    @classmethod
    def from_multinomial(cls, counts: NonzeroCounts, alpha: float) -> TokenTable:
        """Return the smoothed log proportion of each token in each class."""
        totals, n_tokens = counts.sum_per_class(), counts.shape[1]
        values = compute_log_prob(counts.values, totals[counts.class_indices], alpha, n_tokens)
        return cls(counts, values, compute_log_prob(np.zeros_like(totals), totals, alpha, n_tokens))

    def take_tokens(self, indices: np.ndarray) -> np.ndarray:
        """Return the rows at `indices`, of shape (n_indices, n_classes)."""
        if self._dense is not None:
            return self._dense[indices]
        defaults = self._token_default[indices, None] + self._class_default
        return defaults + self._sparse[indices].toarray()

    def multiply_matrix(self, X: sparse.csr_array) -> np.ndarray:
        """Return (`X` @ table).T, of shape (n_classes, n_samples)."""
        if self._dense is not None:
            return multiply_weights(self._dense, X)
        defaults = X @ self._token_default + np.outer(self._class_default, X.sum(axis=1))
        return defaults + (X @ self._sparse).toarray().T
