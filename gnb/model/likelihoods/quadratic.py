"""Sums of `constant - curvature * (x - mean)**2` over features, as matrix products."""

import numpy as np

from gnb.model.aliases import FeatureNames
from gnb.model.likelihoods.moments import fill_missing_with_zero, subtract_row
from gnb.model.parallel import iter_row_slices
from gnb.model.validation import validate_finite

# Expanding the square cancels terms of size curvature * mean**2. While they are below this value
# divided by sqrt(n_features), the absolute error of the sum is about 1e-10.
_MAX_CANCELED_TERM = 5e4
# With no more classes than this, one dot product per class is faster than a matrix product.
_MAX_DOT_PRODUCT_CLASSES = 3


class QuadraticSum:
    """All three arrays have shape (n_classes, n_features). A missing value adds nothing."""

    def __init__(
        self, mean: np.ndarray, curvature: np.ndarray, constant: np.ndarray, names: FeatureNames
    ) -> None:
        self._names = names
        limit = _MAX_CANCELED_TERM / np.sqrt(mean.shape[1])
        self._center = None
        offset = mean
        with np.errstate(over="ignore"):
            if (curvature * mean**2).max() > limit / 16:
                center_weights = curvature / (curvature.max(axis=0) + np.finfo(float).tiny) + 1e-300
                self._center = (center_weights * mean).sum(axis=0) / center_weights.sum(axis=0)
                offset = mean - self._center
            is_ill_conditioned = curvature * offset**2 > limit
        expanded = np.where(is_ill_conditioned, 0.0, curvature)
        self._quadratic = -expanded
        self._linear = 2 * expanded * offset
        self._constant = constant - expanded * offset * offset
        self._constant_sum = self._constant.sum(axis=1, keepdims=True)
        # Terms that are too narrow for their distance from the center are not expanded.
        self._direct_terms = [
            (class_index, features, mean[class_index, features], curvature[class_index, features])
            for class_index in is_ill_conditioned.any(axis=1).nonzero()[0]
            for features in [is_ill_conditioned[class_index].nonzero()[0]]
        ]

    def __call__(self, X: np.ndarray) -> np.ndarray:
        """Return sums (n_classes, n_samples). They are not finite if a square overflows."""
        n_classes = len(self._linear)
        sums = np.empty((n_classes, len(X)))
        has_missing = False
        min_rows = 512 if X.strides[0] < X.strides[1] else 4 * n_classes
        with np.errstate(over="ignore", invalid="ignore"):
            for rows in iter_row_slices(len(X), X.shape[1], min_rows=min_rows):
                out = sums[:, rows]
                if not has_missing:
                    self._write_expansion(X[rows], out, has_missing=False)
                    has_missing = not np.isfinite(out[0].sum())
                if has_missing:
                    self._write_expansion(X[rows], out, has_missing=True)
                    if not np.isfinite(out[0].sum()):
                        validate_finite(X[rows], self._names)
                for class_index, features, mean, curvature in self._direct_terms:
                    deviations = X[rows][:, features] - mean
                    if has_missing:
                        fill_missing_with_zero(deviations)
                    out[class_index] -= np.square(deviations, out=deviations) @ curvature
        return sums

    def _write_expansion(self, X: np.ndarray, out: np.ndarray, has_missing: bool) -> None:
        is_copy = has_missing or self._center is not None or X.dtype != np.float64
        if self._center is None:
            values = X.astype(np.float64, copy=is_copy)
        else:
            values = subtract_row(X, self._center, np.empty_like(X, dtype=np.float64))
        constant = self._constant_sum
        if has_missing:
            constant = _multiply_transposed(self._constant, fill_missing_with_zero(values))
        sums = _multiply_transposed(self._linear, values)
        squares = np.square(values, out=values if is_copy else None)
        sums += _multiply_transposed(self._quadratic, squares)
        np.add(sums, constant, out=out)


def _multiply_transposed(coefficients: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Return `coefficients @ X.T`."""
    if len(coefficients) > _MAX_DOT_PRODUCT_CLASSES or X.shape[1] < 16:
        return coefficients @ X.T
    product = np.empty((len(coefficients), len(X)))
    for row, out in zip(coefficients, product, strict=True):
        np.dot(X, row, out=out)
    return product
