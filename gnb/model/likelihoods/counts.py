"""Sums per class and additive smoothing, for the likelihoods that count."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gnb.model.aliases import NumericMatrix
from gnb.model.parallel import iter_row_slices, take_rows
from gnb.model.targets import EncodedTargets, reindex_classes

# Replaces log(0) when alpha is 0: its exp() is 0, yet 0 times it is 0 and sums stay comparable.
LOG_ZERO = -1e4
_SPARSE_CHUNK_ELEMENTS = 1 << 19
# With more classes than this, a sparse class indicator multiplies faster than a dense one.
_MAX_DENSE_INDICATOR_CLASSES = 24


@dataclass(frozen=True, eq=False)
class Counts:
    """Statistics that merge by addition. The first axis of `sums` is the class."""

    sums: np.ndarray

    def merge_statistics(self, other: Counts) -> Counts:
        return Counts(self.sums + other.sums)

    def reindex_classes(self, indices: np.ndarray, n_classes: int) -> Counts:
        return Counts(reindex_classes(self.sums, indices, n_classes))


def compute_log_prob(
    counts: np.ndarray, totals: np.ndarray, alpha: float, n_outcomes: np.ndarray | int
) -> np.ndarray:
    """Return log((counts + alpha) / (totals + alpha * n_outcomes)), or its limit at alpha = 0."""
    if alpha > 0:
        return np.log(counts + alpha) - np.log(totals + alpha * np.maximum(n_outcomes, 1))
    counts = np.where(totals > 0, counts, 1.0)
    totals = np.where(totals > 0, totals, np.maximum(n_outcomes, 1))
    return np.log(counts, out=np.full(counts.shape, LOG_ZERO), where=counts > 0) - np.log(totals)


def has_log_zero(log_values: np.ndarray) -> np.ndarray:
    """Return where a log probability, or its negative, includes `LOG_ZERO`."""
    # The logarithm of a ratio of two floats is below 1,500 in magnitude.
    return np.abs(log_values) > -LOG_ZERO / 2


def find_excluded_classes(coefficients: np.ndarray) -> np.ndarray:
    """Return where an exact coefficient is -inf, or another on the last (class) axis is +inf."""
    signs = np.sign(coefficients) * has_log_zero(coefficients)
    return signs < signs.max(axis=-1, keepdims=True, initial=0)


def restore_infinities(log_values: np.ndarray) -> np.ndarray:
    """Replace the values that include `LOG_ZERO` with the infinity of their sign."""
    return np.where(has_log_zero(log_values), np.copysign(np.inf, log_values), log_values)


def sum_by_class(X: NumericMatrix, targets: EncodedTargets) -> np.ndarray:
    """Return the weighted column sums of each class, of shape (n_classes, n_features)."""
    n_samples, n_features = X.shape
    weights = targets.get_weights()
    if isinstance(X, np.ndarray):
        if targets.n_classes > _MAX_DENSE_INDICATOR_CLASSES and X.flags.c_contiguous:
            return np.asarray(build_class_indicator(targets) @ X)
        indicator = np.zeros((targets.n_classes, n_samples))
        indicator[targets.y_encoded, np.arange(n_samples)] = weights
        return np.asarray(indicator @ X)
    # Offsetting each sample's column indices by class * n_features makes this one product.
    sums = np.zeros(targets.n_classes * n_features)
    offsets = targets.y_encoded.astype(np.int32 if sums.size < 2**31 else np.int64) * n_features
    chunk_elements = max(_SPARSE_CHUNK_ELEMENTS, 4 * sums.size)
    for rows in iter_row_slices(n_samples, X.nnz // n_samples, chunk_elements):
        chunk = take_rows(X, rows)
        indices = offsets[rows].repeat(np.diff(chunk.indptr))
        indices += chunk.indices
        arrays = (chunk.data, indices, chunk.indptr.astype(indices.dtype, copy=False))
        sums += sparse.csc_array(arrays, (sums.size, chunk.shape[0])) @ weights[rows]
    return sums.reshape(targets.n_classes, n_features)


def build_class_indicator(targets: EncodedTargets) -> sparse.csc_array:
    """Return each sample's weight in the row of its class, of shape (n_classes, n_samples)."""
    n_samples = len(targets.y_encoded)
    arrays = (targets.get_weights(), targets.y_encoded, np.arange(n_samples + 1))
    return sparse.csc_array(arrays, (targets.n_classes, n_samples))


def iter_count_slices(X: NumericMatrix) -> Iterable[slice]:
    """Return row slices of a dense `X` that fit the cache. A sparse `X` is one slice."""
    n_samples, n_features = X.shape
    if not isinstance(X, np.ndarray):
        return [slice(0, n_samples)]
    return iter_row_slices(n_samples, n_features, min_rows=512 if X.flags.f_contiguous else 64)


def get_stored_values(X: NumericMatrix) -> np.ndarray:
    """Return a dense `X` itself, or the explicit elements of a sparse one."""
    return X if isinstance(X, np.ndarray) else X.data


def replace_stored_values(X: NumericMatrix, values: np.ndarray) -> NumericMatrix:
    """Return a matrix with the structure of `X`, and `values` as its stored values."""
    if isinstance(X, np.ndarray):
        return values
    result = sparse.csr_array(X.shape, dtype=values.dtype)
    result.data, result.indices, result.indptr = values, X.indices, X.indptr
    return result


def to_dense_floats(X: NumericMatrix) -> np.ndarray:
    """Return `X` as a float64 array."""
    return np.asarray(X if isinstance(X, np.ndarray) else X.toarray(), dtype=np.float64)


def multiply_weights(weights: np.ndarray, X: NumericMatrix) -> np.ndarray:
    """Return (`X` @ `weights`).T. `weights` has shape (n_features, n_classes)."""
    return np.asarray(weights.T @ X.T if isinstance(X, np.ndarray) else (X @ weights).T)
