"""Conversion between a lesson's cells, which are text, and the values that a model takes."""

import math
from collections.abc import Iterable

import numpy as np
import pandas as pd

from gnb.data import DataError, Role
from gnb.data.cells import NUMERIC_NA_VALUES, STRICT_NA_VALUES
from gnb.data.columns import ColumnValues
from gnb.data.numbers import parse_number
from gnb.formatting import quote_text
from gnb.i18n import Message

QUESTION_MARK = "?"
QUESTION_MARKS = (QUESTION_MARK, "？")


def format_cell(value: object) -> str:
    """Return `value` as the text of a cell: exact, with 1.0 as "1" and a missing value as ""."""
    if pd.isna(value):
        return ""
    return repr(float(value) + 0.0).removesuffix(".0") if isinstance(value, float) else str(value)


def parse_cell(cell: str, role: Role, column: str) -> float | str | None:
    """Return the value of `cell`, or None if it is missing. An invalid number raises DataError."""
    if not cell or cell in (NUMERIC_NA_VALUES if role is Role.NUMBER else STRICT_NA_VALUES):
        return None
    if role is not Role.NUMBER:
        return cell
    if (number := parse_number(cell)) is None or not math.isfinite(number.value):
        raise DataError(
            Message(
                "invalid_lesson_number",
                "{cell} in the column {column} is not a number. "
                "Correct it, or make the column a category under Columns.",
                cell=quote_text(cell),
                column=quote_text(column),
            )
        )
    return number.value


def convert_column(column: pd.Series, role: Role) -> ColumnValues:
    """Return `column` as floats, categories or texts, according to `role`."""
    if role is Role.NUMBER and column.dtype.kind in "fi":
        return np.asarray(column, dtype=np.float64)
    codes, distinct = pd.factorize(column)
    # The last entry is that of the code -1, a missing value.
    values = [*(parse_cell(format_cell(x), role, str(column.name)) for x in distinct), None]
    if role is Role.NUMBER:
        return np.array(values, dtype=np.float64)[codes]
    texts = pd.array(values, dtype="str")
    return (texts if role is Role.TEXT else pd.Categorical(texts))[codes]


def match_spelling(cell: str, spellings: Iterable[str]) -> str:
    """Return the one of `spellings` that differs from `cell` only in case, or else `cell`."""
    matches = {spelling for spelling in spellings if spelling.casefold() == cell.casefold()}
    return matches.pop() if len(matches) == 1 else cell
