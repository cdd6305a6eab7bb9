"""Infer the role of each column from its values and its name."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gnb.data import column_names
from gnb.data.cells import DEFAULT_NA_VALUES
from gnb.data.columns import Column
from gnb.data.raw_table import Declaration
from gnb.i18n import Message
from gnb.tokenization import is_free_text


class Role(StrEnum):
    """How a column is used: as a feature of some type, or not at all.

    Examples
    --------
    >>> Role("category") is Role.CATEGORY
    True
    """

    NUMBER = "number"
    CATEGORY = "category"
    TEXT = "text"
    IGNORE = "ignore"


class InferredRole(NamedTuple):
    role: Role
    reason: Message | None = None
    # The role to use if ignoring the column would leave no feature.
    fallback_role: Role = Role.IGNORE


_LOW_CARDINALITY = 20
_SHORT_TABLE_ROWS = 50
_CARDINALITY_SAMPLE_SIZE = 10_000
_SPREADSHEET_DAYS = (3_000, 73_000)
_UNIX_TIME_1980 = 3e8

_NUMBER, _CATEGORY = InferredRole(Role.NUMBER), InferredRole(Role.CATEGORY)
_EMPTY = InferredRole(Role.IGNORE, Message("empty", "no values"))
_CONSTANT = InferredRole(Role.IGNORE, Message("constant", "the value never changes"))
_IDS = InferredRole(Role.IGNORE, Message("identifier", "ids"))
_SAVED_INDEX = InferredRole(Role.IGNORE, Message("saved_index", "a saved row index"))
_ROW_NUMBERS = InferredRole(Role.IGNORE, Message("row_number", "row numbers"), Role.NUMBER)
_REMARKS = InferredRole(Role.IGNORE, Message("sparse_text", "remarks in few rows"), Role.TEXT)
_METADATA = InferredRole(Role.IGNORE, Message("metadata", "declared not to be a feature"))
_NAMES = InferredRole(
    Role.IGNORE, Message("high_cardinality", "names or codes that hardly repeat"), Role.TEXT
)
DATES = InferredRole(Role.IGNORE, Message("date", "dates or times"))
ENTITY_IDS = Message("entity", "ids that several rows share")


def infer_role(column: Column, *, is_first: bool, has_header: bool) -> InferredRole:
    if column.declaration is Declaration.INDEX or column_names.is_saved_index_name(column.name):
        return _SAVED_INDEX
    if column.declaration is Declaration.METADATA:
        return _METADATA._replace(
            fallback_role=Role.TEXT if column.numbers is None else Role.NUMBER
        )
    may_be_index = is_first and has_header and not column.is_named
    if column.numbers is None:
        return _infer_string_role(column, may_be_index)
    values = column.numbers.values
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if np.isnan(low):
        return _EMPTY
    if low == high and len(values) > 1 and column.numbers.invalid_mask is None:
        return _CONSTANT
    if low >= _SPREADSHEET_DAYS[0] and _has_numeric_dates(column, _drop_missing(values)):
        return DATES._replace(fallback_role=Role.NUMBER)
    is_declared = column.declaration is Declaration.NUMBER
    if len(values) > 2 and not is_declared and is_binary(values):
        return _CATEGORY
    if not column.is_integer or column.numbers.unit:
        return _NUMBER
    role = _infer_integer_role(column, _drop_missing(values), is_first, may_be_index)
    return _NUMBER if is_declared and role is _CATEGORY else role


def _drop_missing(values: np.ndarray) -> np.ndarray:
    return values[~is_missing] if (is_missing := np.isnan(values)).any() else values


def is_binary(values: np.ndarray) -> bool:
    """Return whether `values` has at most two distinct values besides NaN."""
    return not any(
        ((part > np.fmin.reduce(part)) & (part < np.fmax.reduce(part))).any()
        for part in (values[:100], values)
    )


def _has_numeric_dates(column: Column, values: np.ndarray) -> bool:
    """Return whether `values` are days such as 20240131, spreadsheet days or Unix times."""
    low, high = values.min(), values.max()
    if column.is_integer and low >= 1900_01_01 and high <= 2100_12_31:
        days = values[:1_000].astype(np.int64).astype(str)
        if pd.to_datetime(days, format="%Y%m%d", errors="coerce").notna().all():
            return True
    is_in_range = high <= _SPREADSHEET_DAYS[1] or low > _UNIX_TIME_1980
    return bool(is_in_range) and column_names.is_date_name(column.name)


def _infer_integer_role(
    column: Column, values: np.ndarray, is_first: bool, may_be_index: bool
) -> InferredRole:
    name, row_count, ordered = column.name, len(values), np.sort(values)
    distinct = ordered[np.r_[True, ordered[1:] > ordered[:-1]]]
    span, steps = distinct[-1] - distinct[0] + 1, np.diff(values)
    is_unique = len(distinct) >= 0.9 * row_count
    if column_names.is_identifier_name(name):
        return _IDS if len(distinct) > min(_LOW_CARDINALITY, row_count / 2) else _CATEGORY
    if may_be_index and len(distinct) > row_count / 2:
        return _SAVED_INDEX
    is_serial = column_names.is_serial_number_name(name)
    is_measurement = column_names.is_measurement_name(name) and not is_serial
    if not is_measurement and (role := _infer_code_role(name, distinct, row_count)):
        return role
    # A short table may be sorted by an age or a dose that rises in steps of one.
    is_short = column.is_named and not is_serial and row_count < _SHORT_TABLE_ROWS
    if is_short and (1 < distinct[0] < 100 or is_measurement):
        return _NUMBER
    is_hinted = is_serial or may_be_index or (is_first and not column.is_named)
    min_row_count = 4 if is_hinted else 10 if is_first else _LOW_CARDINALITY
    if row_count >= min_row_count and np.count_nonzero(steps == 1) >= 0.9 * len(steps):
        # Hours and days cycle through one range. Row numbers restart after blocks of any length.
        peaks = values[:-1][steps < 0]
        is_cyclic = len(peaks) > 0 and (span <= 60 or (len(peaks) > 1 and np.ptp(peaks) <= 1))
        if len(distinct) > row_count / 10 and (is_serial or may_be_index or not is_cyclic):
            return _ROW_NUMBERS
    if row_count >= _LOW_CARDINALITY and span == row_count == len(distinct):
        return _ROW_NUMBERS
    if not is_hinted or row_count < 10 or not is_unique:
        return _NUMBER
    is_rising, median = bool((steps > 0).all()), np.median(values)
    if is_serial:
        are_ids = is_rising or median >= 1_000 or span <= 3 * row_count
    else:
        are_ids = (is_rising and row_count >= _SHORT_TABLE_ROWS) or median >= 100_000
    return _IDS._replace(fallback_role=Role.NUMBER) if are_ids else _NUMBER


def _infer_code_role(name: str, distinct: np.ndarray, row_count: int) -> InferredRole | None:
    """Return the role of integers that label things, as postal codes and student numbers do."""
    repeat_ratio = row_count / len(distinct)
    if column_names.is_code_name(name) and repeat_ratio >= 2:
        return _CATEGORY
    digit_count = len(f"{distinct[0]:.0f}")
    is_fixed_width = distinct[0] > 0 and digit_count == len(f"{distinct[-1]:.0f}")
    # Amounts are rounded, or end in 9. The last digits of codes are arbitrary.
    last_digits = distinct % 10
    is_rounded = np.mean((last_digits % 5 == 0) | (last_digits == 9)) > 0.7
    if not is_fixed_width or is_rounded or len(distinct) < 5:
        return None
    mean_gap = np.ptp(distinct) / len(distinct)
    if repeat_ratio < 2:
        is_id = digit_count >= 9 or (digit_count >= 7 and mean_gap < distinct[0] / 10_000)
        return _IDS._replace(fallback_role=Role.NUMBER) if is_id else None
    # A measurement with five significant digits would not repeat across such wide gaps.
    is_sparse = mean_gap > 20 or column_names.is_entity_name(name)
    return _CATEGORY if digit_count >= 5 and repeat_ratio >= 4 and is_sparse else None


def _infer_string_role(column: Column, may_be_index: bool) -> InferredRole:
    if column.has_dates:
        return DATES
    filled_count, distinct_count = _count_strings(column)
    if filled_count == 0:
        return _EMPTY
    if distinct_count <= 5:
        distinct_count = len(column.convert_categories()[0].categories)
    if distinct_count == 1 < len(column.cells):
        return _CONSTANT
    if column.declaration is Declaration.CATEGORY:
        return _CATEGORY
    is_id = column_names.is_identifier_name(column.name)
    if is_id and distinct_count > min(_LOW_CARDINALITY, filled_count / 2):
        return _IDS
    if may_be_index and distinct_count == filled_count:
        return _SAVED_INDEX
    is_high_cardinality = (
        distinct_count > max(_LOW_CARDINALITY, filled_count / 2)
        or distinct_count == filled_count >= 8
    )
    if is_high_cardinality and column_names.is_personal_name(column.name):
        return _NAMES
    if is_free_text(pd.Series(column.sample, dtype="str")):
        return _REMARKS if filled_count < len(column.cells) / 4 else InferredRole(Role.TEXT)
    return _NAMES if is_high_cardinality else _CATEGORY


def _count_strings(column: Column) -> tuple[int, int]:
    """Return the number of cells that are not missing, and the number of distinct ones."""
    strings = column.strings
    # Hashing a million distinct strings is slow, and the first ones show that they are distinct.
    head_count = len(pc.unique(strings.slice(0, _CARDINALITY_SAMPLE_SIZE)))
    if head_count > 0.99 * _CARDINALITY_SAMPLE_SIZE:
        filled_count = len(strings) - strings.null_count
        return filled_count, filled_count * head_count // _CARDINALITY_SAMPLE_SIZE
    na_values = () if column.declaration is Declaration.CATEGORY else DEFAULT_NA_VALUES
    is_missing = pc.is_in(column.encoded.dictionary, pa.array(na_values, pa.string()))
    counts = column.encoded.counts[~is_missing.to_numpy(zero_copy_only=False)]
    return int(counts.sum()), len(counts)
