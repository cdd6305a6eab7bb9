"""Write tables as CSV and xlsx files that preserve every cell and run no formula."""

import codecs
import io
import math
import re
from collections.abc import Callable, Iterator
from datetime import date, datetime
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
lazy import xlsxwriter
lazy from xlsxwriter.format import Format
lazy from xlsxwriter.worksheet import Worksheet

from gnb.errors import DataError
from gnb.i18n import Message

# Writing a workbook takes Python time per cell, so the app offers larger tables as CSV only.
MAX_WORKBOOK_CELLS = 1_000_000
# Excel's limits. The cell length is in UTF-16 code units.
MAX_CELL_LENGTH = 32_767
_MAX_SHEET_ROWS = 1_048_576
_MAX_SHEET_COLUMNS = 16_384
_MAX_SIGNIFICANT_DIGITS = 15
_MIN_YEAR = 1900
# In characters. Excel displays a number that does not fit as ####.
_COLUMN_WIDTH = 20

# A formula needs a leading operator and an operand, so "-" and "+/-" are not formulas.
_FORMULA_PATTERN = r'(?s)^[\s\pZ]*[=+\-@＝＋－＠].*[\pL\pN"]'
# A signed number, with separators or a unit, or a phone number. It has no name and no call.
_SIGNED_LITERAL_PATTERN = (
    r"^\s*[+\-＋－]\p{Sc}?[\p{Nd}\pZ.,'()/:\-]*\p{Nd}([eE][+\-]?\d+)?"
    r"([.,)\-]+|\pZ?[%‰°\p{Sc}]?(\pL+(/\pL+)?[²³]?)?)\s*$"
)
_DECIMAL_PATTERN = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
# The spelling of str(int) and repr(float), without an exponent or a negative zero.
_CANONICAL_NUMBER_PATTERN = re.compile(r"(?!-0(\.0)?$)-?(0|[1-9][0-9]*)(\.(0|[0-9]*[1-9]))?")


def write_csv(table: pd.DataFrame) -> bytes:
    """Serialize `table` as CSV, in UTF-8 with the byte order mark that Excel needs.

    Strings are written unchanged, except that a possible formula gets a leading apostrophe.

    Parameters
    ----------
    table : pandas.DataFrame of shape (row_count, column_count)
        The index is not written. A missing value becomes an empty field.

    Examples
    --------
    >>> write_csv(pd.DataFrame({"code": ["00731", "-12%", "=1+1"]})).decode("utf-8-sig").split()
    ['code', '00731', '-12%', "'=1+1"]
    """
    header = ",".join(_format_csv_fields(_get_header(table)).to_pylist())
    fields = [_format_csv_fields(column) for _, column in table.items()]
    if len(fields) == 1:  # Readers skip a blank line, which would drop the row.
        fields = [pc.if_else(pc.equal(fields[0], ""), '""', fields[0])]
    start = codecs.BOM_UTF8 + f"{header}\r\n".encode()
    if not fields:
        return start
    lines = _join_strings(*fields[:-1], _join_strings(fields[-1], "\r\n"), separator=",")
    return b"".join([start, *_iter_string_bytes(lines)])


def _iter_string_bytes(strings: pa.Array | pa.ChunkedArray) -> Iterator[memoryview]:
    """Yield the concatenated UTF-8 of large strings without nulls, without copying it."""
    for chunk in strings.chunks if isinstance(strings, pa.ChunkedArray) else [strings]:
        _validity, offsets, data = chunk.buffers()
        if len(chunk) and data is not None:
            bounds = np.frombuffer(offsets, np.int64)[chunk.offset :]
            yield memoryview(data)[bounds[0] : bounds[len(chunk)]]


def _get_header(table: pd.DataFrame) -> pd.Series:
    return pd.Series([str(name) for name in table.columns], dtype="str")


def _convert_to_strings(column: pd.Series) -> pa.Array:
    values = pa.array(column if column.dtype.kind in "iuf" else column.astype("str"))
    return values.cast(pa.large_string()).fill_null("")


def _join_strings(*parts: pa.Array | str, separator: str = "") -> pa.Array:
    return pc.binary_join_element_wise(
        *(
            pa.scalar(part, pa.large_string()) if isinstance(part, str) else part
            for part in (*parts, separator)
        )
    )


def _format_csv_fields(column: pd.Series) -> pa.Array:
    fields = _convert_to_strings(column)
    if column.dtype.kind in "biufmM":
        return fields
    # Digits, points and minus signs make neither a formula nor a need for quotes.
    others = b"".join(bytes(x).translate(None, b"0123456789.-") for x in _iter_string_bytes(fields))
    if not others:
        return fields
    is_formula = pc.match_substring_regex(fields, _FORMULA_PATTERN)
    if pc.any(is_formula).as_py():
        is_literal = pc.match_substring_regex(fields, _SIGNED_LITERAL_PATTERN)
        fields = pc.if_else(pc.and_not(is_formula, is_literal), _join_strings("'", fields), fields)
    if any(byte in others for byte in b'",\r\n'):
        needs_quotes = pc.match_substring_regex(fields, r'[",\r\n]')
        quoted = _join_strings('"', pc.replace_substring(fields, '"', '""'), '"')
        fields = pc.if_else(needs_quotes, quoted, fields)
    return fields


def count_truncated_cells(table: pd.DataFrame) -> int:
    """Count the cells and column names that `write_workbook` cuts to `MAX_CELL_LENGTH`.

    Examples
    --------
    >>> count_truncated_cells(pd.DataFrame({"text": ["short", "x" * 34_000]}))
    1
    """
    count = 0
    for column in (_get_header(table), *(column for _, column in table.items())):
        if column.dtype.kind not in "biufmM":
            texts = _convert_to_strings(column)
            # A string has at least as many UTF-8 bytes as UTF-16 code units.
            long_texts = texts.filter(pc.greater(pc.binary_length(texts), MAX_CELL_LENGTH))
            count += sum(
                len(text.encode("utf-16-le")) // 2 > MAX_CELL_LENGTH
                for text in long_texts.to_pylist()
            )
    return count


def write_workbook(table: pd.DataFrame) -> bytes:
    """Serialize `table` as an xlsx workbook in which every string displays as written.

    A column's numeric strings are stored as numbers if all of them are spelled canonically, as
    ``5.1`` is and ``00731`` is not. A string over `MAX_CELL_LENGTH` is truncated.

    Parameters
    ----------
    table : pandas.DataFrame of shape (row_count, column_count)
        The index is not written. A missing value becomes an empty cell.

    Raises
    ------
    DataError
        If `table` has more rows or columns than a worksheet.

    Examples
    --------
    >>> content = write_workbook(pd.DataFrame({"code": ["00731"], "length": ["5.1"]}))
    >>> pd.read_excel(io.BytesIO(content), engine="openpyxl", dtype=object).iloc[0].tolist()
    ['00731', 5.1]
    """
    _validate_sheet_size(table)
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        header_format = workbook.add_format({"bold": True})
        get_format = cache(lambda code: workbook.add_format({"num_format": code}))
        for column_index, (name, column) in enumerate(table.items()):
            sheet.write_string(0, column_index, str(name), header_format)
            sheet.set_column(column_index, column_index, _COLUMN_WIDTH)
            _write_column(sheet, column_index, column, get_format)
        sheet.freeze_panes(1, 0)
    return buffer.getvalue()


def _validate_sheet_size(table: pd.DataFrame) -> None:
    row_count, column_count = table.shape
    if row_count >= _MAX_SHEET_ROWS or column_count > _MAX_SHEET_COLUMNS:
        raise DataError(
            Message(
                "too_large_for_workbook",
                "A worksheet holds {max_rows:,} rows and {max_columns:,} columns, but the table "
                "has {row_count:,} and {column_count:,}. Use CSV.",
                max_rows=_MAX_SHEET_ROWS - 1,
                max_columns=_MAX_SHEET_COLUMNS,
                row_count=row_count,
                column_count=column_count,
            )
        )


def _write_column(
    sheet: Worksheet, column_index: int, column: pd.Series, get_format: Callable[[str], Format]
) -> None:
    """Write cell by cell: `Worksheet.write_column` stops at the first truncated string."""
    values = column.astype(object).where(column.notna(), None).tolist()
    numeric_strings = _find_numeric_strings(values)
    for row_index, value in enumerate(values, start=1):
        match value:
            case None | "":
                pass
            case str() if value in numeric_strings:
                # The General format would round the number, or switch to an exponent.
                decimal_count = len(value.partition(".")[2])
                number_format = get_format(f"{0:.{decimal_count}f}")
                sheet.write_number(row_index, column_index, float(value), number_format)
            case bool():
                sheet.write_boolean(row_index, column_index, value)
            case int() if abs(value) < 10**_MAX_SIGNIFICANT_DIGITS:
                sheet.write_number(row_index, column_index, value, get_format("0"))
            case float() if math.isfinite(value):
                sheet.write_number(row_index, column_index, value)
            case date() if value.year >= _MIN_YEAR and not getattr(value, "tzinfo", None):
                code = "yyyy-mm-dd hh:mm:ss" if isinstance(value, datetime) else "yyyy-mm-dd"
                sheet.write_datetime(row_index, column_index, value, get_format(code))
            case _:
                sheet.write_string(row_index, column_index, str(value))


def _find_numeric_strings(values: list[object]) -> set[str]:
    """Return the strings to store as numbers: all decimals or none, since SUM skips text cells."""
    strings = {value for value in values if isinstance(value, str)}
    decimals = set(filter(_DECIMAL_PATTERN.fullmatch, strings))
    return decimals if all(map(_is_canonical_number, decimals)) else set()


def _is_canonical_number(text: str) -> bool:
    return (
        _CANONICAL_NUMBER_PATTERN.fullmatch(text) is not None
        and len(text) < _COLUMN_WIDTH
        and len(text.replace(".", "").lstrip("-0")) <= _MAX_SIGNIFICANT_DIGITS
    )
