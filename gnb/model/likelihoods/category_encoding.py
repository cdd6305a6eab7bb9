"""Categorical features as integer codes, and their counts per class."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isinf

import numpy as np
import pandas as pd

from gnb.errors import InputError
from gnb.model.aliases import FeatureNames, Indexer, Matrix
from gnb.model.likelihoods.vocabulary import Vocabulary
from gnb.model.parallel import take_rows
from gnb.model.targets import reindex_classes
from gnb.model.validation import make_infinity_message, split_columns, validate_real

# Integers below this are used as their own codes.
_MAX_IDENTITY_CODE = 256
# Up to this many rows, a dict encodes objects faster than pandas, which has a cost per column.
_MAX_DICT_ROWS = 32

# (feature index, category). The category None is the missing value, and is never counted.
type CategoryEntry = tuple[int, Hashable]


@dataclass(frozen=True, eq=False)
class EncodedCategories:
    """Value (i, j) is the entry `codes[i, j] + offsets[j]` of `vocabulary`.

    After alignment, `fitted_indices` maps each entry to a row of the fitted tables.
    """

    codes: np.ndarray
    offsets: np.ndarray
    vocabulary: Vocabulary[CategoryEntry]
    fitted_indices: np.ndarray | None = None

    @property
    def size(self) -> int:
        return self.codes.size

    def __getitem__(self, rows: Indexer) -> EncodedCategories:
        codes = take_rows(self.codes, rows)
        return EncodedCategories(codes, self.offsets, self.vocabulary, self.fitted_indices)

    def compute_entry_indices(self) -> np.ndarray:
        """Return each value's index in `vocabulary`, as a new array."""
        return self.codes + self.offsets


@dataclass(frozen=True, eq=False)
class CategoryCounts:
    """Counts of shape (n_classes, n_entries). An entry without any count is unseen."""

    vocabulary: Vocabulary[CategoryEntry]
    sums: np.ndarray

    def merge_statistics(self, other: CategoryCounts) -> CategoryCounts:
        if other.vocabulary is self.vocabulary:
            return CategoryCounts(self.vocabulary, self.sums + other.sums)
        vocabulary, indices = self.vocabulary.merge_entries(other.vocabulary)
        sums = np.pad(self.sums, [(0, 0), (0, len(vocabulary) - len(self.vocabulary))])
        sums[:, indices] += other.sums
        return CategoryCounts(vocabulary, sums)

    def reindex_classes(self, indices: np.ndarray, n_classes: int) -> CategoryCounts:
        return CategoryCounts(self.vocabulary, reindex_classes(self.sums, indices, n_classes))

    @cached_property
    def seen_indices(self) -> np.ndarray:
        return np.flatnonzero(self.sums.any(axis=0))


def encode_categories(X: Matrix, names: FeatureNames) -> EncodedCategories:
    """Encode each column of `X` by its own distinct values."""
    if isinstance(X, np.ndarray) and X.dtype.kind == "O" and len(X) <= _MAX_DICT_ROWS:
        return _encode_objects(X, names)
    categories: list[Sequence[Hashable]] = []
    if (codes := _get_identity_codes(X)) is not None:
        categories, first_offset = [range(int(codes.max()) + 1)] * codes.shape[1], 0
    else:
        # pandas gives missing values the code -1, which this offset maps to None.
        codes, first_offset = np.empty(X.shape, dtype=np.int32, order="F"), 1
        for index, column in enumerate(split_columns(X)):
            codes[:, index], values = _factorize_column(column, names[index])
            categories.append([None, *values])
    offsets = np.cumsum([first_offset, *map(len, categories[:-1])])
    entries = ((index, value) for index, values in enumerate(categories) for value in values)
    return EncodedCategories(codes, offsets, Vocabulary(entries))


def _encode_objects(X: np.ndarray, names: FeatureNames) -> EncodedCategories:
    codes = np.empty(X.shape, dtype=np.int32, order="F")
    code_by_entry: dict[CategoryEntry, int] = {}
    for index, values in enumerate(np.where(pd.isna(X), np.array(None), X).T.tolist()):
        _validate_finite_categories(values, names[index])
        try:
            codes[:, index] = [
                code_by_entry.setdefault((index, value), len(code_by_entry)) for value in values
            ]
        except TypeError as error:
            raise _make_unhashable_error(names[index], error) from None
    return EncodedCategories(codes, np.zeros(X.shape[1], np.intp), Vocabulary(code_by_entry))


def _get_identity_codes(X: Matrix) -> np.ndarray | None:
    """Return `X` as integers if it holds only small non-negative whole numbers."""
    if not isinstance(X, np.ndarray) or X.dtype.kind not in "iuf" or not X.size:
        return None
    if X.dtype.kind == "f":
        with np.errstate(invalid="ignore"):
            codes = X.astype(np.uint8)
        return codes if (codes == X).all() else None
    if X.dtype == np.uint64 or X.view(f"u{X.itemsize}").max() >= _MAX_IDENTITY_CODE:
        return None
    return X if X.itemsize > 1 or X.min() >= 0 else None


def _factorize_column(column: pd.Series, name: Hashable) -> tuple[np.ndarray, list[Hashable]]:
    # With more categories than rows, listing only those that occur is faster.
    if isinstance(column.dtype, pd.CategoricalDtype) and len(column.dtype.categories) < len(column):
        return column.array.codes, column.dtype.categories.tolist()
    validate_real(column, name)
    try:
        codes, values = pd.factorize(column)
    except TypeError as error:
        raise _make_unhashable_error(name, error) from None
    categories = values.tolist()
    if column.dtype.kind == "f" or column.dtype == object:
        _validate_finite_categories(categories, name)
    return codes, categories


def _validate_finite_categories(values: Iterable[object], name: Hashable) -> None:
    if any(isinstance(value, float) and isinf(value) for value in values):
        raise InputError(make_infinity_message(name))


def _make_unhashable_error(name: Hashable, cause: TypeError) -> TypeError:
    # scikit-learn's estimator checks require this type and wording.
    return TypeError(f"Each argument must be a string or a number, but in {name!r}: {cause}.")
