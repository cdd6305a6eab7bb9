"""JSON records and JSON Lines, and the other layouts that pandas writes."""

import json
import re
from collections.abc import Iterator

from gnb.data import limits
from gnb.data.raw_table import RawTable, build_string_columns
from gnb.errors import DataError
from gnb.i18n import Message

type JsonValue = dict[str, JsonValue] | list[JsonValue] | str | bool | None

# Around the documents there may be commas, comments and a Markdown code fence.
_GAP = re.compile(r"(?:[\s,\x1a]|(?://|```).*+)*+")
JSON_SIGNATURE = re.compile(_GAP.pattern.encode() + rb'(\[\s*[\[{]|\{\s*"[^"\n]*"\s*:)')

# Numbers stay strings, so that each cell is kept as it was written.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)


def parse_json(text: str) -> RawTable:
    try:
        documents = list(_iter_documents(text))
        records = _find_records(documents[0]) if len(documents) == 1 else documents
        rows = [dict(_flatten_record(record)) for record in records]
        names = list(dict.fromkeys(name for row in rows for name in row))
        limits.validate_shape(len(rows), len(names))
        columns = build_string_columns([[row.get(name) for name in names] for row in rows])
    except (json.JSONDecodeError, RecursionError, UnicodeError) as error:
        raise DataError(
            Message(
                "invalid_json",
                "The JSON is not valid at line {line_number:,}. Correct it, or export it again.",
                line_number=getattr(error, "lineno", 1),
            )
        ) from error
    has_names = any(isinstance(record, dict) for record in records)
    return RawTable(columns, names if has_names else None, decimal=".")


def _iter_documents(text: str) -> Iterator[JsonValue]:
    position = 0
    while (gap := _GAP.match(text, position)) and gap.end() < len(text):
        document, position = _DECODER.raw_decode(text, gap.end())
        yield document


def _find_records(document: JsonValue) -> list[JsonValue]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    mappings = {key: value for key, value in document.items() if isinstance(value, dict)}
    if {"columns", "data"} <= lists.keys() and all(isinstance(x, list) for x in lists["data"]):
        names = list(map(str, lists["columns"]))
        return [dict(zip(names, x, strict=False)) for x in lists["data"] if isinstance(x, list)]
    if tables := [rows for rows in lists.values() if rows and isinstance(rows[0], dict | list)]:
        return max(tables, key=len)
    if len(lists) == len(document) and len(set(map(len, lists.values()))) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if len(mappings) < len(document):
        return [document]
    # An object of objects is keyed by row or by column. There are more rows, or they are numbered.
    inner_keys = list(dict.fromkeys(key for mapping in mappings.values() for key in mapping))
    if not all(map(str.isdigit, inner_keys)) and (
        len(mappings) > len(inner_keys) or all(map(str.isdigit, mappings))
    ):
        return list(mappings.values())
    return [{name: cells.get(key) for name, cells in mappings.items()} for key in inner_keys]


def _flatten_record(record: JsonValue, prefix: str = "") -> Iterator[tuple[str, str | None]]:
    """Yield (name, cell) pairs. A nested object gives dotted names, and a nested list its JSON."""
    if not isinstance(record, dict):
        cells = record if isinstance(record, list) else [record]
        record = {str(index): cell for index, cell in enumerate(cells)}
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten_record(value, f"{prefix}{key}.")
        elif value is None or isinstance(value, str):
            yield prefix + key, value
        else:
            yield prefix + key, json.dumps(value, ensure_ascii=False)
