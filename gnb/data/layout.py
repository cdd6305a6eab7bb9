"""Extract the table from a sheet: drop what is beside and above it, and name its columns."""

import re
from collections import Counter
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gnb.data import limits
from gnb.data.cells import PADDING, sample_cells, trim_cells
from gnb.data.header import MAX_HEADER_ROW, locate_header, merge_header_rows
from gnb.data.numbers import is_value
from gnb.data.raw_table import Declaration, RawTable, ReadOptions, Row, quote_row
from gnb.data.rows import drop_non_data_rows, find_matching_rows
from gnb.errors import DataError
from gnb.formatting import QuotedList
from gnb.i18n import Message, PluralMessage

_EMPTY_FILE = Message("empty_file", "The file is empty. Save it with its rows.")
_ORANGE_TYPES = {
    **dict.fromkeys(["c", "continuous"], Declaration.NUMBER),
    **dict.fromkeys(["d", "discrete"], Declaration.CATEGORY),
    **dict.fromkeys(["s", "string", "text"], Declaration.STRING),
    **dict.fromkeys(["t", "time"], Declaration.DATE),
}
_ORANGE_FLAGS = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\S+=\S*)(?: +|$))*")
_ORANGE_NAME = re.compile(r"([cmi]?)([CDST]?)(?<=.)#(.+)")


def extract_table(table: RawTable, options: ReadOptions) -> None:
    """Reduce `table` to its data rows, and set `table.names`. A missing name is ""."""
    if table.names is None:
        empty_rows = find_matching_rows(table, [""] * len(table.columns))
        if len(empty_rows) == len(table):
            raise DataError(_EMPTY_FILE)
        table.drop_rows(empty_rows[empty_rows == np.arange(len(empty_rows))])
        _drop_side_tables(table, keep_annotations=options.expected is not None)
        _drop_preamble(table)
        top_rows = _consume_header(table, options)
        _fill_merged_cells(table)
        drop_non_data_rows(table, top_rows, options.expected)
    if not len(table):
        raise DataError(
            Message(
                "no_rows",
                "The file has a header, {header}, but no rows of data below it. "
                "Add rows or, if that line is data, say that there is no header.",
                header=quote_row(table.names or []),
            )
        )
    # Without a header, an empty column may be a feature whose position matters.
    _drop_empty_columns(table, keep_all=options.expected is not None and not table.has_header)


def assign_unique_names(table: RawTable) -> list[str]:
    """Return `table.names` with missing names numbered and repeated ones made distinct."""
    given = table.names or []
    defaults = [name or f"column {number}" for number, name in enumerate(given, 1)]
    taken, counts, names = set(defaults), Counter[str](), []
    for name in defaults:
        counts[name] += 1
        while counts[name] > 1 and f"{name} ({counts[name]})" in taken:
            counts[name] += 1
        names.append(name if counts[name] == 1 else f"{name} ({counts[name]})")
    if renamed := [name for name, old in zip(names, defaults, strict=True) if name != old]:
        table.messages.append(
            Message(
                "duplicate_names",
                "Columns that shared a name were renamed to {columns}.",
                columns=QuotedList(renamed),
            )
        )
    if table.has_header and not all(given):
        table.messages.append(
            Message(
                "unnamed_columns",
                "Where the header has no name, one was given: {columns}.",
                columns=QuotedList([x for x, old in zip(names, given, strict=True) if not old]),
            )
        )
    return names


def _drop_side_tables(table: RawTable, *, keep_annotations: bool) -> None:
    """Drop blocks of columns beyond an empty column, unless they span the main block's rows."""
    # A gap between blocks is empty in more than half of the used rows.
    null_counts = [column.null_count for column in table.columns]
    if len(null_counts) < 4 or 2 * max(null_counts[1:-1]) <= len(table) - min(null_counts):
        return
    is_filled = np.array([column.is_valid().to_numpy() for column in table.columns])
    # A second table further down may fill the gap, so a dominant run of rows decides alone.
    used_rows = np.flatnonzero(is_filled.any(axis=0))
    run = max(_split_runs(used_rows), key=len)
    rows = slice(run[0], run[-1] + 1) if len(run) > len(used_rows) / 2 else slice(None)
    blocks = _split_runs(np.flatnonzero(is_filled[:, rows].any(axis=1)))
    if len(blocks) == 1:
        return
    main = max(blocks, key=lambda block: is_filled[block].sum() * (1 + (block is blocks[0])))
    main_rows = is_filled[main].any(axis=0)
    [top] = table.get_rows(int(is_filled[main].sum(axis=0).argmax()), 1)
    has_header = not any(is_value(top[index]) for index in main)
    dropped: list[int] = []
    for block in blocks:
        block_rows = is_filled[block].any(axis=0)
        overlap = (block_rows & main_rows).sum()
        is_named = all(top[index] and not is_value(top[index]) for index in block)
        is_continuation = overlap >= 0.8 * (block_rows | main_rows).sum()
        is_continuation &= is_named or not has_header or len(main_rows) > MAX_HEADER_ROW
        # One named column within the table's rows is a sparse column of remarks.
        is_annotation = overlap == block_rows.sum() and (
            keep_annotations or (is_named and has_header and _has_only_words(table, block))
        )
        if block is not main and not is_continuation and not is_annotation:
            dropped += block.tolist()
    if dropped:
        [first_row] = table.get_rows(int(is_filled[dropped].any(axis=0).argmax()), 1)
        table.messages.append(
            Message(
                "side_table_skipped",
                "Cells beside the table were skipped, starting with {cells}.",
                cells=quote_row(first_row[index] for index in dropped),
            )
        )
        table.keep_columns(np.setdiff1d(range(len(table.columns)), dropped).tolist())
        table.drop_rows(range(int(np.delete(is_filled, dropped, 0).any(axis=0).argmax())))


def _has_only_words(table: RawTable, block: np.ndarray) -> bool:
    cells = sample_cells(table.columns[block[0]], 20)
    return len(block) == 1 and not any(re.fullmatch(r"[\d.,/% ]+|.*=.*", cell) for cell in cells)


def _split_runs(indices: np.ndarray) -> list[np.ndarray]:
    return np.split(indices, np.flatnonzero(np.diff(indices) > 1) + 1)


def _drop_preamble(table: RawTable) -> None:
    """Drop an instrument's settings, which may take more lines than the header search covers."""
    if table.field_counts is None or len(table) <= MAX_HEADER_ROW or len(table.columns) == 1:
        return
    counts = table.field_counts[:2_000]
    first_cells = table.columns[0].slice(0, len(counts))
    is_comment = pc.starts_with(first_cells, "#").fill_null(False).to_numpy()
    is_empty = np.isin(range(len(counts)), find_matching_rows(table, [""] * len(table.columns)))
    is_wide = (counts > np.median(counts[-10:]) / 2) & ~is_comment & ~is_empty
    # The last comment may be the header.
    if (line_count := int(is_wide.argmax()) - 1) >= MAX_HEADER_ROW // 2:
        _report_top_rows(table, table.get_rows(0, line_count))
        table.drop_rows(range(line_count))


def _report_top_rows(table: RawTable, rows: list[Row]) -> None:
    if rows := [row for row in rows if any(row)]:
        table.messages.append(
            PluralMessage(
                "rows_above_skipped",
                "Skipped {count:,} row above the table: {row}.",
                "Skipped {count:,} rows above the table, starting with {row}.",
                len(rows),
                row=quote_row(rows[0]),
            )
        )


def _consume_header(table: RawTable, options: ReadOptions) -> list[Row]:
    """Set `table.names`, drop all rows above the data and return them."""
    rows = table.get_rows(0, table.sample_size)
    if not any(map(any, rows)):
        raise DataError(_EMPTY_FILE)
    if options.header is not False and _is_orange_header(rows):
        index, end, names = 0, 3, rows[0]
        for column, (type_name, flags) in enumerate(zip(rows[1], rows[2], strict=True)):
            # A list of values in place of a type declares a category.
            declaration = _ORANGE_TYPES.get(type_name, Declaration.CATEGORY if type_name else None)
            _declare_orange_column(table, column, declaration, flags)
    else:
        location = locate_header(rows, options.header, options.expected)
        end = location.first_data_row
        if location.header_row is None:
            _report_top_rows(table, rows[:end])
            table.messages.append(
                Message("no_header", "There is no header row, so the columns are numbered.")
            )
            table.has_header = False
            table.drop_rows(range(end))
            return []
        index = location.header_row
        names = _strip_orange_prefixes(table, merge_header_rows(rows, index, end))
        if location.is_ambiguous:
            table.messages.append(
                Message(
                    "ambiguous_header",
                    "The first row, {row}, was taken as the header, though little sets it apart. "
                    "If it is data, say that there is no header.",
                    row=quote_row(names),
                )
            )
    _report_top_rows(table, rows[:index])
    if end > index + 1:
        table.messages.append(
            Message(
                "multirow_header",
                "The header has {row_count} rows, which are not data. Its second is {row}.",
                row_count=end - index,
                row=quote_row(rows[index + 1]),
            )
        )
    if table.field_counts is not None:
        named_count = max((i + 1 for i, name in enumerate(names) if name), default=0)
        names = names[: max(named_count, table.field_counts[index])]
    table.names = names
    table.drop_rows(range(end))
    return rows[:end]


def _is_orange_header(rows: list[Row]) -> bool:
    """Return whether rows 2 and 3 are the types and the flags of Orange's .tab format."""
    if len(rows) < 4 or not all(_ORANGE_FLAGS.fullmatch(cell) for cell in rows[2]):
        return False
    has_types = all(cell in _ORANGE_TYPES or " " in cell or not cell for cell in rows[1])
    has_keyword = {"class", "meta", "ignore", "continuous", "discrete"} & {*rows[1], *rows[2]}
    has_type_row = all(cell in _ORANGE_TYPES for cell in rows[1]) and not all(rows[2])
    return has_types and bool(has_keyword or has_type_row)


def _strip_orange_prefixes(table: RawTable, names: Row) -> Row:
    """Apply and remove the prefixes of Orange's one-line header, as in "cD#species"."""
    matches = [_ORANGE_NAME.fullmatch(name) for name in names]
    if not any(match and match[1] and match[2] for match in matches):
        return names
    for column, match in enumerate(matches):
        if match:
            _declare_orange_column(table, column, _ORANGE_TYPES.get(match[2].lower()), match[1])
    return [match[3] if match else name for match, name in zip(matches, names, strict=True)]


def _declare_orange_column(
    table: RawTable, column: int, declaration: Declaration | None, flags: str
) -> None:
    index = table.column_indices[column]
    initials = {flag[0] for flag in flags.split() if "=" not in flag}
    if "c" in initials and table.target_index is None:
        table.target_index = index
    elif initials:
        declaration = Declaration.METADATA
    if declaration is not None:
        table.declarations[index] = declaration


def _fill_merged_cells(table: RawTable) -> None:
    """Give each data row the value of a cell that is merged across several rows."""
    sources: dict[int, np.ndarray] = {}
    for column, first_row, last_row in table.merged_ranges:
        if last_row > first_row and column in table.column_indices and len(table):
            start, stop = np.searchsorted(table.row_indices, [first_row, last_row + 1])
            if first_row >= table.row_indices[0]:
                index = table.column_indices.index(column)
                sources.setdefault(index, np.arange(len(table)))[start:stop] = start
    for index, rows in sources.items():
        table.columns[index] = table.columns[index].take(rows)
    if sources:
        table.messages.append(Message("merged_cells", "Each row got the value of its merged cell."))


def _drop_empty_columns(table: RawTable, *, keep_all: bool) -> None:
    names = table.names or [""] * len(table.columns)
    table.names = names = [" ".join(normalize("NFC", x).strip(PADDING).split()) for x in names]
    kept = [
        i for i, name in enumerate(names) if name or keep_all or not _is_empty(table.columns[i])
    ]
    if not kept:
        raise DataError(_EMPTY_FILE)
    limits.validate_shape(len(table), len(kept), spare_columns=0)
    if len(kept) < len(names):
        table.messages.append(
            PluralMessage(
                "empty_columns_skipped",
                "Skipped {count:,} empty column without a name.",
                "Skipped {count:,} empty columns without a name.",
                len(names) - len(kept),
            )
        )
        table.keep_columns(kept)


def _is_empty(cells: pa.ChunkedArray) -> bool:
    if not pa.types.is_string(cells.type):
        return bool(cells.null_count == len(cells))
    return all(trim_cells(part).null_count == len(part) for part in (cells.slice(0, 10), cells))
