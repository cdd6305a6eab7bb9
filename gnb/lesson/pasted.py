"""Reading a pasted or typed table: the steps of `read_table`, with every row and column kept."""

import re

import pandas as pd
import pyarrow as pa

from gnb.data import DataError, Role, column_names
from gnb.data.columns import Column
from gnb.data.conventions import assign_number_formats
from gnb.data.layout import assign_unique_names, extract_table
from gnb.data.raw_table import RawTable, ReadOptions
from gnb.data.readers import parse_source
from gnb.data.roles import infer_role, is_binary
from gnb.data.target import infer_target
from gnb.formatting import QuotedList
from gnb.i18n import Message
from gnb.lesson.cells import QUESTION_MARKS, format_cell
from gnb.lesson.table import LessonTable

MAX_PASTED_CHARACTERS = 200_000
# The rows that these notes report as dropped are kept here.
_DROPPED_ROW_CODES = re.compile(r"(?!rows_above|side_table|empty_columns)\w+_skipped|long_rows")
_MIN_LABELED_ROWS = 6


def read_pasted_table(text: str, header: bool | None = None) -> LessonTable:
    """Return the table in `text`, whose cells are separated by tabs, commas or spaces.

    Parameters
    ----------
    text : str
    header : bool, optional
        Whether the first row names the columns. By default, it is detected.

    Examples
    --------
    >>> table = read_pasted_table("size,class\\n1,a\\n2,a\\n999,b\\n3,?")
    >>> table.frame.shape, table.columns[table.target_index]
    ((4, 2), 'class')
    """
    if len(text) > MAX_PASTED_CHARACTERS:
        raise DataError(
            Message(
                "pasted_table_too_long",
                "A pasted table may have {limit:,} characters. Upload a longer one in the sidebar.",
                limit=MAX_PASTED_CHARACTERS,
            )
        )
    raw, columns = _read_all_rows(text, header)
    if len(columns) < 2:
        raise DataError(
            Message(
                "one_pasted_column",
                "Only one column was found. Separate the cells by tabs, commas or spaces.",
            )
        )
    assign_number_formats(columns, raw, None, {})
    for column in columns:
        column.infer_type()
    roles = {column.name: _choose_role(column, column is columns[0]) for column in columns}
    target = _choose_target(columns, roles)
    messages = [x for x in raw.messages if not _DROPPED_ROW_CODES.fullmatch(x.code)]
    if ids := [x.name for x in columns if roles[x.name] is Role.IGNORE and x is not target]:
        messages.append(
            Message(
                "lesson_ids_ignored",
                "Not used, since it only names the rows: {columns}. Change that under Columns.",
                columns=QuotedList(ids),
            )
        )
    frame = pd.DataFrame({x.name: _normalize_cells(x, x is target) for x in columns}, dtype="str")
    return LessonTable(frame, columns.index(target), list(roles.values()), messages)


def _read_all_rows(text: str, header: bool | None) -> tuple[RawTable, list[Column]]:
    options = ReadOptions(encoding="utf-8", header=header, missing_values=[])
    raw = parse_source(text.encode(errors="replace"), options)
    all_rows = raw.get_rows(0, len(raw))
    extract_table(raw, options)
    if long_rows := [message for message in raw.messages if message.code == "long_rows"]:
        raise DataError(long_rows[0])
    # In a short table a question or an extreme value can resemble a footnote or a total.
    rows = [row for row in all_rows[raw.row_indices[0] :] if any(row)]
    names = assign_unique_names(raw)
    if not raw.has_header:
        names = [f"x{number}" for number in range(1, len(names) + 1)]
    columns = []
    for name, index in zip(names, raw.column_indices, strict=True):
        cells = pa.chunked_array([[row[index] or None for row in rows]], pa.string())
        columns.append(Column(name, cells, missing_values=[]))
    return raw, columns


def _choose_role(column: Column, is_first: bool) -> Role:
    """Return the inferred role, except that only a column of row labels is ignored."""
    role = infer_role(column, is_first=is_first, has_header=True).role
    cells = [cell for cell in column.strings.to_pylist() if cell and cell not in QUESTION_MARKS]
    if len(set(cells)) == len(cells) and role is not Role.TEXT:
        is_named_id = column_names.is_bare_identifier_name(column.name)
        is_serial = column.numbers is None or column_names.is_serial_number_name(column.name)
        is_label = is_first and is_serial and len(cells) >= _MIN_LABELED_ROWS
        if is_named_id or is_label:
            return Role.IGNORE
    if column.numbers is None:
        return Role.TEXT if role is Role.TEXT else Role.CATEGORY
    is_flag = (
        len(set(cells)) < len(cells) and column.is_integer and is_binary(column.numbers.values)
    )
    return Role.CATEGORY if is_flag else Role.NUMBER


def _choose_target(columns: list[Column], roles: dict[str, Role]) -> Column:
    """Prefer the only column with a "?", then a column named like a class, then the last."""
    marked = [x for x in columns if not set(QUESTION_MARKS).isdisjoint(x.strings.to_pylist())]
    if len(marked) == 1 and (marked[0] is columns[0] or marked[0] is columns[-1]):
        return marked[0]
    inferred = infer_target(columns, roles, (), None)
    is_last_plausible = roles[columns[-1].name] is Role.CATEGORY
    if inferred.column is None or (inferred.is_guessed and is_last_plausible):
        return columns[-1]
    return inferred.column


def _normalize_cells(column: Column, is_target: bool) -> list[str]:
    """Return the cells with decimal points, and with one spelling for each category."""
    cells = [cell or "" for cell in column.strings.to_pylist()]
    if column.numbers is not None and not is_target:
        values = column.numbers.values.tolist()
    elif column.numbers is None:
        values = column.convert_categories()[0].tolist()
    else:
        return cells
    return [format_cell(value) or cell for value, cell in zip(values, cells, strict=True)]
