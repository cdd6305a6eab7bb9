"""The likelihood that `NaiveBayes` gives a feature by default."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import pandas as pd
from scipy import sparse

from gnb.model.aliases import Matrix, MatrixLike
from gnb.model.likelihoods.categorical import Categorical
from gnb.model.likelihoods.gaussian import Gaussian
from gnb.model.likelihoods.text import Text
from gnb.model.validation import select_columns, split_columns, to_matrix, to_numeric
from gnb.tokenization import is_free_text

_REAL_TYPES = ("integer", "floating", "mixed-integer-float", "decimal")
# In fewer values than this, a measurement often takes only two values by chance, so they must be
# 0 and 1 to count as categories.
_MIN_TWO_VALUED_COUNT = 8
# Nearly every continuous feature shows a third value within this many rows.
_SCREENING_ROWS = 64


def infer_likelihood_names(X: MatrixLike) -> tuple[str, ...]:
    """Return the likelihood that `NaiveBayes` gives each column of `X` by default.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)

    Returns
    -------
    tuple of length n_features
        "text" for free text, "gaussian" for numbers, and "categorical" for all else, including
        numbers with exactly two distinct values.

    Examples
    --------
    >>> infer_likelihood_names([[1.5, 0, "red"], [2.5, 1, "blue"], [4.0, 1, "red"]])
    ('gaussian', 'categorical', 'categorical')
    """
    matrix = to_matrix(X)
    if sparse.issparse(matrix):
        return (Gaussian.name,) * matrix.shape[1]
    numeric_indices = _find_numeric_columns(matrix)
    names = dict.fromkeys(numeric_indices, Gaussian.name)
    names |= dict.fromkeys(_find_two_valued_columns(matrix, numeric_indices), Categorical.name)
    return tuple(
        names.get(index) or _infer_non_numeric(_get_column(matrix, index))
        for index in range(matrix.shape[1])
    )


def _get_column(X: Matrix, index: int) -> pd.Series:
    return X.iloc[:, index] if isinstance(X, pd.DataFrame) else split_columns(X[:, [index]])[0]


def _find_numeric_columns(X: Matrix) -> list[int]:
    dtypes = [X.dtype] * X.shape[1] if isinstance(X, np.ndarray) else X.dtypes
    return [
        index
        for index, dtype in enumerate(dtypes)
        if dtype.kind in "iuf"
        or (dtype.kind == "O" and pd.api.types.infer_dtype(_get_column(X, index)) in _REAL_TYPES)
    ]


def _infer_non_numeric(column: pd.Series) -> str:
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind == "b":
        return Categorical.name
    if column.dtype.kind in "cmM":  # The Gaussian likelihood rejects these with the cause.
        return Gaussian.name
    return Text.name if is_free_text(column) else Categorical.name


def _screen_columns(X: Matrix, indices: list[int], rows: slice | np.ndarray) -> list[int]:
    """Return those of the numeric columns `indices` that have at most two values in `rows`."""
    if not indices:
        return []
    sample = X.iloc[rows] if isinstance(X, pd.DataFrame) else X[rows]
    values = to_numeric(select_columns(sample, indices), indices)
    return np.compress(~_has_third_value(values), indices).tolist()


def _find_two_valued_columns(X: Matrix, indices: list[int]) -> list[int]:
    indices = _screen_columns(X, indices, slice(_SCREENING_ROWS))
    if not indices:
        return []
    values = to_numeric(select_columns(X, indices), indices)
    minimum, maximum = np.fmin.reduce(values), np.fmax.reduce(values)
    has_enough_values = (~np.isnan(values)).sum(axis=0) >= _MIN_TWO_VALUED_COUNT
    is_indicator = (minimum == 0) & (maximum == 1)
    is_two_valued = (minimum < maximum) & ~_has_third_value(values)
    return np.compress(is_two_valued & (is_indicator | has_enough_values), indices).tolist()


def _has_third_value(values: np.ndarray) -> np.ndarray:
    return ((values > np.fmin.reduce(values)) & (values < np.fmax.reduce(values))).any(axis=0)


def find_decisive_folds(X: Matrix, folds: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Return the folds whose removal may change whether a numeric column is two-valued."""
    indices = _find_numeric_columns(X)
    # Every training set includes all even folds or all odd folds.
    halves = (np.concatenate(folds[start : 2 * _SCREENING_ROWS : 2]) for start in (0, 1))
    screened = (_screen_columns(X, indices, half[:_SCREENING_ROWS]) for half in halves)
    indices = sorted(set().union(*screened))
    if not indices:
        return []
    fold_of_row = np.repeat(np.arange(len(folds)), list(map(len, folds)))
    is_decisive = np.zeros(len(folds), dtype=bool)
    for values in to_numeric(select_columns(X, indices), indices)[np.concatenate(folds)].T:
        codes, distinct = pd.factorize(values)
        codes, value_folds = codes[codes >= 0], fold_of_row[codes >= 0]
        first_fold, last_fold = np.full(len(distinct), len(folds)), np.zeros(len(distinct), np.intp)
        np.minimum.at(first_fold, codes, value_folds)
        np.maximum.at(last_fold, codes, value_folds)
        n_lost = np.bincount(first_fold[first_fold == last_fold], minlength=len(folds))
        n_values = len(codes) - np.bincount(value_folds, minlength=len(folds))
        is_two_valued = len(distinct) - n_lost == 2
        is_decisive |= is_two_valued & ((n_lost > 0) | (n_values < _MIN_TWO_VALUED_COUNT))
    return list(compress(folds, is_decisive))
