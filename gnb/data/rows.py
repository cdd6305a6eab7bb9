"""Drop the rows that are not data: repeated headers, titles, workings, summaries and footnotes."""

import re
from itertools import filterfalse, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gnb.data.cells import (
    NUMERIC_NA_VALUES,
    PADDING,
    has_only_numeric_characters,
    mask_values,
    normalize_name,
    trim_cells,
)
from gnb.data.column_names import SUBTOTAL_PATTERN
from gnb.data.numbers import cast_floats, is_value
from gnb.data.raw_table import ExpectedColumns, RawTable, Row, build_string_columns, quote_row
from gnb.data.readers.dialect import WHITESPACE
from gnb.data.row_profile import RowProfile
from gnb.errors import DataError
from gnb.i18n import Message, PluralMessage

_MAX_FOOTER_ROWS = 8
_MAX_WORKINGS_ROWS = 100


def drop_non_data_rows(
    table: RawTable, top_rows: list[Row], expected: ExpectedColumns | None
) -> None:
    """Drop rows below the header in place. `top_rows` are the titles and header rows.

    With `expected`, the file is to be classified, and every row that may be data is kept.
    """
    is_strict = expected is not None
    if len(table.columns) > 1 and len(table):
        _drop_repeated_top_rows(table, top_rows)
        _drop_workings(table)
    empty_rows = find_matching_rows(table, [""] * len(table.columns))
    if is_strict:
        empty_rows = empty_rows[empty_rows == np.arange(len(table) - len(empty_rows), len(table))]
    if len(empty_rows):
        table.messages.append(
            PluralMessage(
                "empty_rows_skipped",
                "Skipped {count:,} empty row.",
                "Skipped {count:,} empty rows.",
                len(empty_rows),
            )
        )
        table.drop_rows(empty_rows)
    if len(table) > 1 and (len(table.columns) > 1 or not is_strict):
        _drop_footer(table, is_strict)
        _drop_interior_notes(table, is_strict)
    if table.field_counts is not None and len(table):
        _normalize_row_lengths(table, table.field_counts, expected)


def find_matching_rows(table: RawTable, row: Row) -> np.ndarray:
    """Return the indices of the rows that equal `row`, ignoring case and padding."""
    indices = _find_equal_cells(table.columns[0], row[0]) if len(table) else np.arange(0)
    for column, expected in zip(table.columns[1:], row[1:], strict=True):
        if not len(indices):
            break
        indices = indices[_find_equal_cells(column.take(indices), expected)]
    return indices


def _find_equal_cells(cells: pa.ChunkedArray, expected: str) -> np.ndarray:
    if any(map(str.isalpha, expected)) and has_only_numeric_characters(cells):
        return np.arange(0)
    cells = trim_cells(cells)
    if expected:
        is_equal = pc.equal(pc.ascii_lower(cells), pc.ascii_lower(expected)).fill_null(False)
        return np.flatnonzero(is_equal)
    return np.flatnonzero(cells.is_null()) if cells.null_count else np.arange(0)


def _drop_reported(table: RawTable, indices: np.ndarray | range, message: PluralMessage) -> None:
    """Drop the rows at `indices`, and add the first of them to `message` as `row`."""
    if len(indices):
        message.parameters["row"] = quote_row(table.get_rows(int(indices[0]), 1)[0])
        table.messages.append(message)
        table.drop_rows(indices)


def _drop_repeated_top_rows(table: RawTable, top_rows: list[Row]) -> None:
    """Drop the titles and headers that printed reports and concatenated exports repeat."""
    # Under a header such as 0,1,2 an equal row may be data.
    rows = {tuple(row) for row in top_rows if not all(map(is_value, filter(None, row)))}
    matches = [find_matching_rows(table, list(row)) for row in rows]
    indices = np.unique(np.concatenate([np.arange(0), *matches]))
    message = PluralMessage(
        "repeated_header_skipped",
        "Skipped {count:,} repeat of the header or title: {row}.",
        "Skipped {count:,} repeats of the header or title, starting with {row}.",
        len(indices),
    )
    _drop_reported(table, indices, message)


def _drop_workings(table: RawTable) -> None:
    """Drop everything below an empty row, if it does not fit the columns above."""
    start = max(0, len(table) - _MAX_WORKINGS_ROWS - table.sample_size)
    has_empty_row = len(find_matching_rows(table, [""] * len(table.columns)))
    rows = table.get_rows(start, len(table)) if has_empty_row else []
    for index in range(max(1, len(rows) - _MAX_WORKINGS_ROWS), len(rows)):
        if any(rows[index - 1]) or not any(rows[index]):
            continue
        above, below = list(filter(any, rows[:index])), list(filter(any, rows[index:]))
        if len(above) >= 4 and RowProfile(above).is_other_table(below):
            _drop_rows_below(table, range(start + index, len(table)))
            return


def _drop_rows_below(table: RawTable, indices: range) -> None:
    message = PluralMessage(
        "rows_below_skipped",
        "Skipped {count:,} row below the table: {row}.",
        "Skipped {count:,} rows below the table, starting with {row}.",
        len(indices),
    )
    _drop_reported(table, indices, message)


def _drop_footer(table: RawTable, is_strict: bool) -> None:
    rows = table.get_rows(len(table) - table.sample_size, table.sample_size)
    offset, end = len(table) - len(rows), len(rows)
    first = max(1, len(rows) - _MAX_FOOTER_ROWS)
    # Each footer row is compared with the rows above the whole footer, so the longest goes first.
    for start in range(first, len(rows)):
        profile = RowProfile(rows[:start], offset + start)
        if all(
            not any(row) or profile.is_summary(row) or profile.is_note(row, is_strict)
            for row in rows[start:]
        ):
            end = start
            break
    _drop_rows_below(table, range(offset + end, len(table)))
    # Where there are subtotals there is a grand total, which shows their column.
    for row in rows[end:]:
        for index, cell in enumerate(row):
            if re.match(SUBTOTAL_PATTERN, cell) or cell.lower().startswith("gesamt"):
                _drop_subtotals(table, row, index)


def _drop_subtotals(table: RawTable, total_row: Row, label_index: int) -> None:
    matches = pc.match_substring_regex(table.columns[label_index], SUBTOTAL_PATTERN)
    is_subtotal = matches.fill_null(False).to_numpy().copy()
    for column, cell in zip(table.columns, total_row, strict=True):
        if not cell:
            is_subtotal &= trim_cells(column).is_null().to_numpy()
    if is_subtotal.mean() < 0.5:
        message = PluralMessage(
            "subtotals_skipped",
            "Skipped {count:,} row of subtotals: {row}.",
            "Skipped {count:,} rows of subtotals, starting with {row}.",
            int(is_subtotal.sum()),
        )
        _drop_reported(table, np.flatnonzero(is_subtotal), message)


def _drop_interior_notes(table: RawTable, is_strict: bool) -> None:
    """Drop titles, comments and rows of units that stand amid the data."""
    if len(table.columns) == 1:
        return
    profile = RowProfile(table.get_rows(0, table.sample_size))
    # Only a row with a single cell, or with a word in a numeric column, is a candidate.
    is_candidate = table.columns[0].is_valid().to_numpy() & table.columns[1].is_null().to_numpy()
    for column in table.columns[2:]:
        if is_candidate.any():
            is_candidate &= column.is_null().to_numpy()
    numeric_columns = (table.columns[index] for index in profile.numeric_columns[:3])
    for column in filterfalse(has_only_numeric_characters, numeric_columns):
        # Digits sort before letters, which spares most cells the pattern.
        column = trim_cells(column)
        may_be_word = pc.or_(pc.greater(column, ":"), pc.less(column, "-")).fill_null(False)
        words = mask_values(column.filter(may_be_word), NUMERIC_NA_VALUES)[0]
        is_word = pc.match_substring_regex(words, r"^\D*$|^\W*\pL{2}.*\pL").fill_null(False)
        is_candidate[np.flatnonzero(may_be_word)[is_word.to_numpy()]] = True
    if table.field_counts is not None and np.ptp(table.field_counts):
        is_comment = pc.match_substring_regex(table.columns[0], r"^(# |//)")
        is_candidate |= is_comment.fill_null(False).to_numpy()
    is_candidate[0] = False  # The header step has judged the first row.
    candidates = np.flatnonzero(is_candidate)
    if not 0 < len(candidates) <= max(2, len(table) / 4):
        return
    cells = zip(*(column.take(candidates).to_pylist() for column in table.columns), strict=True)
    rows = [[(cell or "").strip(PADDING) for cell in row] for row in cells]
    others = [row for i, row in enumerate(profile.rows) if not is_candidate[i]]
    profile = RowProfile(others or profile.rows)
    indices = candidates[[profile.is_note(x, is_strict) or profile.is_unit_row(x) for x in rows]]
    message = PluralMessage(
        "interior_rows_skipped",
        "Skipped {count:,} title, comment or row of units amid the data: {row}.",
        "Skipped {count:,} titles, comments or rows of units amid the data, starting with {row}.",
        len(indices),
    )
    _drop_reported(table, indices, message)


def _normalize_row_lengths(
    table: RawTable, counts: np.ndarray, expected: ExpectedColumns | None
) -> None:
    """Reconcile the rows' field counts with the header, and cut the table to its width."""
    names = table.names
    usual_count = int(np.bincount(counts).argmax() if np.ptp(counts) else counts[0])
    if names and names[0] == "#" and len(names) > counts.max():
        names = names[1:]  # NumPy writes the header as a comment.
    text_names = expected.text_names if expected else ()
    text_indices = [i for i, name in enumerate(names or []) if normalize_name(name) in text_names]
    is_header_short = names is not None and bool((counts == len(names) + 1).all())
    if names and is_header_short and not text_indices and not _has_split_thousands(table):
        names = ["", *names] if _has_row_names(table, usual_count) else [*names, ""]
    width = len(names) if names else usual_count
    if names and table.separator == WHITESPACE and width > counts.max():
        raise DataError(
            Message(
                "header_too_long",
                "The header has {name_count} words, but the rows have {field_count} cells. "
                "Put names that hold a space in quotation marks, or save the table as CSV.",
                name_count=width,
                field_count=usual_count,
            )
        )
    if len(text_indices) == 1 and counts.max() > width:
        _join_text_fields(table, counts, text_indices[0], width)
    else:
        long_rows = _find_long_rows(table, width)
        if expected is None:
            table.drop_rows(long_rows)
            counts = np.delete(counts, long_rows)
        elif len(long_rows):
            is_long = np.isin(range(len(table)), long_rows)
            _join_text_fields(table, np.where(is_long, counts, 0), width - 1, width)
            table.unusable_rows = long_rows
    table.names = None
    table.keep_columns(range(width))
    table.names = names
    named_count = max((i + 1 for i, name in enumerate(names or []) if name), default=width)
    if len(short := np.flatnonzero(counts < named_count)):
        table.messages.append(
            PluralMessage(
                "short_rows",
                "Row {row_number:,} has too few cells: {row}. Those at the end are missing.",
                "{count:,} rows have too few cells, starting with row {row_number:,}: {row}. "
                "Those at the end are missing.",
                len(short),
                row_number=short[0] + 1,
                row=quote_row(table.get_rows(int(short[0]), 1)[0]),
            )
        )


def _has_row_names(table: RawTable, width: int) -> bool:
    """Return whether the first column has R's row names, above which R writes no header cell."""
    first = table.columns[0]
    is_distinct = pc.count_distinct(first).as_py() == len(table)
    has_fractions = pc.any(pc.match_substring_regex(first, r"^-?\d*[.,]\d+$")).as_py()
    if not is_distinct or has_fractions or table.columns[width - 1].null_count == len(table):
        return False
    # A few numbers are distinct by chance. Row names are in order, or were quoted by R.
    numbers = cast_floats(first) if len(table) < 30 and table.separator != WHITESPACE else None
    return numbers is None or bool((np.diff(numbers) > 0).all())


def _has_split_thousands(table: RawTable) -> bool:
    """Return whether an unquoted number such as 45,000 became two fields in every row."""
    return any(
        "000" in right
        and all(
            re.fullmatch(r"\D?\d{1,3},\d{3}", f"{a},{b}") for a, b in zip(left, right, strict=True)
        )
        for left, right in pairwise(zip(*table.get_rows(0, 30), strict=True))
    )


def _join_text_fields(table: RawTable, counts: np.ndarray, index: int, width: int) -> None:
    """Give each row's surplus fields back to the unquoted text in column `index`."""
    rows = zip(*(column.to_pylist() for column in table.columns), strict=True)
    joined = []
    for row, surplus in zip(rows, np.maximum(counts - width, 0), strict=True):
        end = index + surplus + 1
        text = (table.separator or "").join(cell or "" for cell in row[index:end])
        joined.append([*row[:index], text, *row[end : width + surplus]])
    table.columns[:width] = build_string_columns(joined)


def _find_long_rows(table: RawTable, width: int) -> np.ndarray:
    """Return and report the rows with cells beyond `width`. Many of them raise DataError."""
    is_long = np.zeros(len(table), bool)
    for column in table.columns[width:]:
        is_long |= trim_cells(column).is_valid().to_numpy()
    if not len(indices := np.flatnonzero(is_long)):
        return indices
    if len(indices) > max(1, len(table) // 10) or len(indices) == len(table):
        raise DataError(
            Message(
                "too_many_fields",
                "Rows such as {row} have more cells than the table's {column_count} columns. "
                "A cell that holds the separator, such as a number with a comma, must be in "
                "quotation marks.",
                row=quote_row(table.get_rows(int(indices[0]), 1)[0]),
                column_count=width,
            )
        )
    message = PluralMessage(
        "long_rows",
        "{count:,} row has too many cells, so its values were not used: {row}. "
        "A cell that holds the separator must be in quotation marks.",
        "{count:,} rows have too many cells, so their values were not used, starting with {row}. "
        "A cell that holds the separator must be in quotation marks.",
        len(indices),
        row=quote_row(table.get_rows(int(indices[0]), 1)[0]),
    )
    table.messages.append(message)
    return indices
