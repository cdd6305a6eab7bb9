"""Delimited text. Every row of every file is parsed by `pyarrow.csv` into strings."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from statistics import mode

import numpy as np
import pyarrow as pa
import regex
lazy from pyarrow import csv

from gnb.data import limits
from gnb.data.cells import has_character
from gnb.data.numbers import is_value
from gnb.data.raw_table import Bytes, RawTable, ReadOptions
from gnb.data.readers.dialect import (
    ALIGNED,
    NO_SEPARATOR,
    WHITESPACE,
    Dialect,
    detect_dialect,
    infer_unspaced_field_count,
    is_delimited,
    split_unspaced,
)
from gnb.data.readers.quotes import normalize_quotes
from gnb.errors import DataError
from gnb.formatting import quote_text
from gnb.i18n import Message

_SAMPLE_LINE_COUNT = 120
_SAMPLE_BYTES = 8_000
_BLOCK_BYTES = 2**22
_SEPARATOR_DIRECTIVE = re.compile(rb'"?sep=([,;|\t:^~ ])"?[,;]*(?:\r\n?|\n)', re.IGNORECASE)
_OUTSIDE_QUOTES = rb'"(?:[^"\\\r\n]|\\.)*+"(*SKIP)(*FAIL)|'
_TEXT_FORMULA = re.compile(rb'(?<![^,;\t\r\n])=(?="[^"\r\n]*"(?![^,;\t\r\n]))')
_BRACKETED_ROW = re.compile(rb"(?m)^[ \t]*[\[(]([^\[\]()\r\n]*)[\])],?[ \t]*(?=\r?$)")
_ONE_COLUMN_CSV = re.compile(rb'(?:(?:"(?:[^"]++|"")*+"|[^"\r\n]*+)(?:[\r\n]++|\Z))*+')


def parse_delimited(text: Bytes, options: ReadOptions) -> RawTable:
    """Parse UTF-8 `text`. Rows with another field count than the usual one are kept, padded."""
    separator = options.separator
    if directive := _SEPARATOR_DIRECTIVE.match(text):
        text, separator = text[directive.end() :], separator or directive[1].decode()
    text, messages = _remove_wrappers(text)
    lines = _sample_lines(text)
    if not lines:
        return RawTable([])
    # Of very long lines, the starts suffice for the dialect.
    line_count = max(8, _SAMPLE_BYTES * len(lines) // sum(map(len, lines)))
    sample = [line[: _SAMPLE_BYTES // 2] for line in lines[:line_count]]
    detected = detect_dialect(sample, separator, options.expected)
    text, dialect = _normalize_separators(text, detected)
    text, dialect = normalize_quotes(text, dialect, messages)
    table = _parse_rows(text, dialect, messages, skip_empty_lines=options.expected is not None)
    table.separator = None if detected.separator == NO_SEPARATOR else detected.separator
    return table


def split_embedded_rows(table: RawTable, options: ReadOptions) -> RawTable:
    """Split a single column whose cells are CSV lines, as Excel saves a foreign CSV file."""
    is_text_only = options.expected is not None and options.expected.is_text_only
    if len(table.columns) != 1 or table.names is not None or is_text_only:
        return table
    cells = [cell for [cell] in table.get_rows(0, 50) if cell]
    if len(cells) < 3 or any(map(is_value, cells)) or not is_delimited(cells):
        return table
    text = "\n".join(cell or "" for cell in table.columns[0].to_pylist())
    inner = parse_delimited(text.encode(), options)
    message = Message("embedded_rows", "Each row was one cell, and was split into columns.")
    messages = [*table.messages, message, *inner.messages]
    return replace(
        inner, encoding=table.encoding, sheet=table.sheet, sheets=table.sheets, messages=messages
    )


def _sample_lines(text: Bytes) -> list[str]:
    lines = (match[0].decode() for match in re.finditer(rb"[^\r\n]+", text))
    return list(islice(filter(str.strip, lines), _SAMPLE_LINE_COUNT))


def _remove_wrappers(text: Bytes) -> tuple[Bytes, list[Message]]:
    """Undo what spreadsheets and programs put around each row or cell."""
    lines = [line.encode() for line in _sample_lines(text)[:50]]
    messages = []
    if len(lines) < 3:
        return text, []
    if (
        b"," in lines[0]
        and sum(line.endswith(b";") for line in lines) > 0.8 * len(lines)
        and sum(b";" in line.rstrip(b";") for line in lines) < 0.2 * len(lines)
    ):
        text = re.sub(rb"(?<!;);++(?![^\r\n])", b"", text)
        messages.append(
            Message("trailing_semicolons", "The semicolons at the ends of the lines were dropped.")
        )
    if sum(bool(_TEXT_FORMULA.search(line)) for line in lines) > len(lines) / 2:
        text = _TEXT_FORMULA.sub(b"", text)
        messages.append(Message("text_formulas", 'Cells written as ="12" were read as 12.'))
    if all(_BRACKETED_ROW.fullmatch(line) for line in lines[1:-1]):
        text = _BRACKETED_ROW.sub(rb"\1", text)
        messages.append(Message("bracketed_rows", "The brackets around the rows were dropped."))
    return text, messages


def _normalize_separators(text: Bytes, dialect: Dialect) -> tuple[Bytes, Dialect]:
    """Rewrite `text` so that its separator is one byte, which Arrow requires."""
    separator = dialect.separator.encode()
    if dialect.separator == NO_SEPARATOR:
        # In lines of plain text, a quote character is part of the text.
        return text, dialect if _ONE_COLUMN_CSV.fullmatch(text) else replace(dialect, quote=None)
    if dialect.separator == WHITESPACE and text.find(b'"') < 0:
        return b"\n".join(b" ".join(line.split()) for line in bytes(text).splitlines()), dialect
    if dialect.separator in (WHITESPACE, ALIGNED):
        text = b"\n".join(line.strip() for line in bytes(text).splitlines())
        pattern = rb"[ \t]+" if dialect.separator == WHITESPACE else rb" {2,}"
    elif len(separator) > 1:
        pattern = regex.escape(separator)
    else:
        return text, dialect
    text = regex.sub(_OUTSIDE_QUOTES + pattern, NO_SEPARATOR.encode(), text)
    return text, replace(dialect, separator=NO_SEPARATOR)


def _parse_rows(
    text: Bytes, dialect: Dialect, messages: list[Message], *, skip_empty_lines: bool
) -> RawTable:
    """Parse the rows of the usual field count, then those of each other count, and merge them."""
    lines = _sample_lines(text)
    unspaced_count = infer_unspaced_field_count(lines, dialect.separator)
    field_count = unspaced_count or mode(_count_fields(line, dialect) for line in lines)
    # In a single column, an empty line is a row with a missing value.
    skip_empty_lines = skip_empty_lines and field_count > 1
    regular, irregular_rows = _read_csv(text, dialect, field_count, skip_empty_lines)
    row_count = len(regular) + len(irregular_rows)
    field_counts = np.full(row_count, field_count, np.int32)
    lines_by_count = defaultdict(list)
    repairs: dict[str, Message] = {}
    for row in irregular_rows:
        line, count = row.text, row.actual_columns
        if repair := _repair_line(row, dialect, has_punctuation=unspaced_count is not None):
            line, count = repair[0], field_count
            repairs.setdefault(repair[1].code, repair[1])
        field_counts[row.number - 1] = count
        lines_by_count[count].append(line)
    messages += repairs.values()
    limits.validate_shape(row_count, int(field_counts.max(initial=0)))
    if irregular_rows:
        # After an empty first line, Arrow takes no row's start for a byte-order mark.
        parts = [
            _read_csv("\n".join(["", *lines, ""]).encode(), dialect, count)[0].slice(1)
            for count, lines in sorted(lines_by_count.items())
        ]
        sort_keys = np.zeros(row_count, int)
        indices = [row.number - 1 for row in irregular_rows]
        sort_keys[indices] = field_counts[indices]
        merged = pa.concat_tables([regular, *parts], promote_options="default")
        regular = merged.take(np.argsort(np.argsort(sort_keys, kind="stable")))
    # Two stray quote characters on different lines look like one well-formed cell.
    if dialect.is_multiline and any(has_character(x, "\n") for x in regular.columns):
        messages.append(Message("multiline_cells", "Some quoted cells span several lines."))
    return RawTable(regular.columns, field_counts=field_counts, messages=messages)


def _count_fields(line: str, dialect: Dialect) -> int:
    unquoted = line.split(dialect.quote)[::2] if dialect.quote else [line]
    return 1 + sum(part.count(dialect.separator) for part in unquoted)


def _repair_line(
    row: csv.InvalidRow, dialect: Dialect, *, has_punctuation: bool
) -> tuple[str, Message] | None:
    """Return the line with the expected field count that `row` stands for, if there is one."""
    if dialect.quote != '"':
        return None
    if row.actual_columns == 1 and re.fullmatch(r'"(?:[^"\r\n]|"")*"', row.text):
        line = row.text[1:-1].replace('""', '"')
        if line.count('"') % 2 == 0 and _count_fields(line, dialect) == row.expected_columns:
            return line, Message(
                "quoted_rows",
                "Rows that were wholly in quotation marks were split into cells, as in {line}.",
                line=quote_text(line),
            )
    cells = split_unspaced(row.text, dialect.separator) if has_punctuation else []
    if len(cells) == row.expected_columns and not any(cell[:1] == '"' for cell in cells):
        line = dialect.separator.join('"{}"'.format(cell.replace('"', '""')) for cell in cells)
        return line, Message(
            "separator_as_punctuation",
            "A separator before a space was kept as punctuation, as in {line}.",
            line=quote_text(row.text),
        )
    return None


def _read_csv(
    text: Bytes, dialect: Dialect, field_count: int, skip_empty_lines: bool = False
) -> tuple[pa.Table, list[csv.InvalidRow]]:
    """Return the rows that have `field_count` fields as strings, and the others unparsed."""
    limits.validate_shape(0, field_count)
    names = [str(index) for index in range(field_count)]
    has_quotes = dialect.quote is not None and text.find(dialect.quote.encode()) >= 0
    irregular_rows = []

    def collect_row(row: csv.InvalidRow) -> str:
        irregular_rows.append(row)
        return "skip"

    def read_rows(use_threads: bool) -> pa.Table:
        return csv.read_csv(
            pa.BufferReader(text),
            csv.ReadOptions(column_names=names, use_threads=use_threads, block_size=_BLOCK_BYTES),
            csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=has_quotes and dialect.quote,
                escape_char=dialect.escape or False,
                newlines_in_values=dialect.is_multiline,
                ignore_empty_lines=skip_empty_lines,
                invalid_row_handler=None if use_threads else collect_row,
            ),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )

    # The threaded reader stops at an irregular row, whose number only the serial one reports.
    with suppress(pa.ArrowInvalid):
        return read_rows(use_threads=True), []
    try:
        table = read_rows(use_threads=False)
    except pa.ArrowInvalid as error:
        raise DataError(
            Message(
                "invalid_csv",
                "The text cannot be split into rows: a row may be longer than {limit:.0f} MB. "
                "Check the separator and the quotation marks.",
                limit=_BLOCK_BYTES / 1e6,
            )
        ) from error
    return table, irregular_rows
