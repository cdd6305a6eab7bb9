"""Checks and coercion of `X` and of numeric parameters."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from numbers import Real

import narwhals as nw
import numpy as np
import pandas as pd
import pyarrow as pa
from narwhals.dependencies import is_into_dataframe, is_into_lazyframe
from scipy import sparse

from gnb.errors import InputError
from gnb.formatting import QuotedList
from gnb.i18n import Message
from gnb.model.aliases import FeatureNames, Matrix, MatrixLike, NumericMatrix


def validate_number(name: str, value: object, minimum: float) -> None:
    """Raise unless the parameter `name` is a finite number of at least `minimum`."""
    if not (isinstance(value, (float, Real)) and minimum <= float(value) < np.inf):
        bound = f" >= {minimum:g}" if minimum > -np.inf else ""
        raise InputError(f"{name} must be a finite number{bound}, got {value!r}.")


def to_matrix(X: MatrixLike) -> Matrix:
    """Return `X` as a non-empty 2D array, DataFrame or CSR matrix, without a copy if it is one."""
    matrix = X if type(X) is np.ndarray or isinstance(X, pd.DataFrame) else _convert_matrix(X)
    if matrix.ndim != 2:
        raise InputError(
            f"X must be a 2D array, got shape {matrix.shape}. Reshape your data: "
            "X.reshape(-1, 1) for one feature, or call predict_single(x) for one sample."
        )
    if 0 in matrix.shape:
        axis_name = "feature(s)" if matrix.shape[0] else "sample(s)"
        raise InputError(
            f"X is empty: 0 {axis_name} (shape={matrix.shape}) while a minimum of 1 is required."
        )
    return matrix


def _convert_matrix(X: object) -> Matrix:
    if sparse.issparse(X):
        return X if isinstance(X, sparse.csr_array) else sparse.csr_array(X)
    if isinstance(X, np.ma.MaskedArray):
        missing = np.array(np.nan if X.dtype.kind in "iuf" else None)
        return np.where(np.ma.getmaskarray(X), missing, X.data)
    if isinstance(X, pa.RecordBatch):
        X = pa.table(X)
    if is_into_dataframe(X) or is_into_lazyframe(X):
        frame = nw.from_native(X)
        return (frame.collect() if isinstance(frame, nw.LazyFrame) else frame).to_pandas()
    try:
        array = np.asarray(X)
    except ValueError:
        raise InputError("The rows of X have different lengths.") from None
    # NumPy converts the numbers in a list to strings as soon as one element is a string.
    return np.array(X, dtype=object) if array.dtype.kind in "US" else array


def get_column_names(X: Matrix) -> tuple[Hashable, ...] | None:
    """Return the unique column names of a DataFrame, or None for an array."""
    if not isinstance(X, pd.DataFrame):
        return None
    _validate_unique(X.columns)
    return tuple(X.columns.tolist())


def _validate_unique(columns: pd.Index) -> None:
    if not columns.is_unique:
        raise InputError(f"X has duplicate column names: {columns[columns.duplicated()][0]!r}.")


def match_columns(
    X: Matrix, names: FeatureNames | None, n_features: int, estimator_name: str
) -> Matrix:
    """Return `X` in training column order: by name if both have names, otherwise by position."""
    if names is not None and isinstance(X, pd.DataFrame):
        if tuple(X.columns.tolist()) == names:
            return X
        missing = [name for name in names if name not in X.columns]
        if not missing:
            matched = X[list(names)]
            _validate_unique(matched.columns)
            return matched
        if not isinstance(X.columns, pd.RangeIndex):
            raise InputError(
                Message(
                    "missing_features",
                    "The table is missing columns that the model was trained on: {features}.",
                    features=QuotedList(missing),
                )
            )
    if X.shape[1] != n_features:
        raise InputError(
            f"X has {X.shape[1]} features, but {estimator_name} is expecting {n_features} "
            "features as input."
        )
    return X


def select_rows(X: Matrix, indices: np.ndarray) -> Matrix:
    """Return the rows of `X` at `indices`."""
    return X.iloc[indices] if isinstance(X, pd.DataFrame) else X[indices]


def select_columns(X: Matrix, indices: Sequence[int]) -> Matrix:
    """Return the columns of `X` at the sorted `indices`."""
    if len(indices) == X.shape[1]:
        return X
    return X.iloc[:, indices] if isinstance(X, pd.DataFrame) else X[:, indices]


def split_columns(X: Matrix) -> list[pd.Series]:
    """Return each column of a dense `X`."""
    if isinstance(X, pd.DataFrame):
        return [column for _, column in X.items()]
    validate_dense(X)
    return [pd.Series(column, dtype=column.dtype, copy=False) for column in X.T]


def validate_dense(X: Matrix) -> None:
    """Raise the TypeError that scikit-learn expects if `X` is sparse."""
    if sparse.issparse(X):
        raise TypeError(
            "Sparse input is not supported by this likelihood, which treats 0 like any other "
            "value. Pass X.toarray(), or use the multinomial, complement or Bernoulli model."
        )


def to_numeric(X: Matrix, names: FeatureNames) -> NumericMatrix:
    """Return numbers with NaN for missing values. Narrow dtypes are widened later, by chunk."""
    if isinstance(X, pd.DataFrame):
        if all(
            isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in set(X.dtypes.values)
        ):
            return X.to_numpy()
    elif X.dtype.kind in "iuf":
        return X
    elif X.dtype.kind == "b":
        return X.astype(np.uint8)
    elif X.dtype.kind == "O":
        # The conversion by column below handles pd.NA, and names an invalid column.
        with suppress(TypeError, ValueError):
            return X.astype(np.float64)
    numbers = np.empty(X.shape, order="F")
    for index, column in enumerate(split_columns(X)):
        numbers[:, index] = _convert_column(column, names[index])
    return numbers


def _convert_column(column: pd.Series, name: Hashable) -> np.ndarray:
    validate_real(column, name)
    if column.dtype.kind in "mM":
        raise InputError(f"Column {name!r} holds dates or durations. Convert them to numbers.")
    if column.dtype.kind not in "iufb":
        column = column.astype(object)
    try:
        return column.to_numpy(dtype=np.float64, na_value=np.nan)
    except TypeError as error:
        raise TypeError(f"Column {name!r} must hold numbers or missing values: {error}.") from None
    except ValueError as error:
        raise InputError(
            Message(
                "non_numeric_feature",
                "Column {feature!r} must hold numbers or missing values ({cause}).",
                feature=name,
                cause=str(error),
            )
        ) from None


def validate_real(column: pd.Series, name: Hashable) -> None:
    """Raise if `column` has a complex dtype."""
    if column.dtype.kind == "c":
        raise InputError(f"Complex data not supported, as in column {name!r}.")


def validate_finite(X: NumericMatrix, names: FeatureNames) -> None:
    """Raise if `X` contains infinity. NaN is a missing value, and is accepted."""
    validate_values(X, np.isinf, names, make_infinity_message)


def make_infinity_message(feature: Hashable) -> Message:
    """Return the error message for a feature that contains infinity."""
    return Message(
        "infinite_value",
        "Column {feature!r} contains infinity. Replace it with a number or a missing value.",
        feature=feature,
    )


def validate_values(
    X: NumericMatrix,
    is_invalid: Callable[[np.ndarray], np.ndarray],
    names: FeatureNames,
    make_message: Callable[[Hashable], Message | str],
) -> None:
    """Raise `make_message(name)` for the first column in which `is_invalid` finds a value."""
    if isinstance(X, np.ndarray):
        indices = is_invalid(X).any(axis=0).nonzero()[0]
    else:
        indices = X.indices[is_invalid(X.data)]
    if len(indices):
        raise InputError(make_message(names[indices.min()]))
