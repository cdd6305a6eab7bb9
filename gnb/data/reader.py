"""The reading pipeline. No step calls an earlier one, and a file of any size takes the same path.

1. `readers` turns bytes of any format into a `RawTable` of uninterpreted cells.
2. `layout` extracts the table from it, with the rules in `header` and `rows`.
3. `conventions` decides the decimal marks, and `columns` finds the numbers and missing values.
4. `roles`, `target` and `splitting` suggest what each column is for.

`alignment` runs steps 1 to 3 on a file to classify.
"""

from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter

import numpy as np
import pandas as pd
import pyarrow as pa

from gnb.data.columns import Column, ColumnValues, merge_column_messages
from gnb.data.conventions import ReadingConventions, assign_number_formats
from gnb.data.layout import assign_unique_names, extract_table
from gnb.data.raw_table import DecimalSeparator, RawTable, ReadOptions
from gnb.data.readers import FileSource, get_source_name, parse_source
from gnb.data.readers.workbook import attach_sheets
from gnb.data.roles import ENTITY_IDS, InferredRole, Role, infer_role
from gnb.data.splitting import is_entity_column
from gnb.data.table import Table, describe_labels
from gnb.data.target import InferredTarget, convert_labels, infer_target
from gnb.errors import DataError
from gnb.feature_types import FeatureType
from gnb.formatting import format_value, quote_text
from gnb.i18n import Message

type _Converted = dict[str, tuple[ColumnValues, list[Message]]]

_IDENTIFIER_REASONS = ("identifier", "row_number", "saved_index")

# With fewer rows the work is Python's, and threads only contend for the interpreter.
_MIN_THREADED_ROWS = 20_000


def read_table(
    source: FileSource,
    *,
    name: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    decimal: DecimalSeparator | None = None,
    separator: str | None = None,
    missing_values: Collection[str | float] | None = None,
) -> Table:
    """Read delimited text, a workbook, Parquet, ARFF or JSON. Options left at None are detected.

    Parameters
    ----------
    source : path, bytes or binary file
        The file, which may be compressed.
    name : str, optional
        The table's name. By default, the file's.
    encoding : str, optional
        The encoding of a text file.
    sheet : str or int, optional
        The name or index of a workbook's sheet.
    header : bool, optional
        Whether the table has a header row.
    decimal : {".", ","}, optional
        The decimal mark of ambiguous numbers such as 1,234.
    separator : str, optional
        The separator of delimited text. A space stands for any run of whitespace.
    missing_values : list of str or float, optional
        Values to read as missing in place of detected codes such as -999. Markers such as NA
        apply regardless.

    Returns
    -------
    Table
        Whatever was skipped or changed is in its `notes`.

    Raises
    ------
    DataError
        If the file cannot be read. The message names the cause.

    Examples
    --------
    >>> table = read_table(b"mass;class\\n4,5;cat\\n3,75;cat\\n30;dog\\n")
    >>> table.target, table.frame["mass"].to_list()
    ('class', [4.5, 3.75, 30.0])
    """
    options = ReadOptions(encoding, sheet, header, decimal, separator, missing_values)
    raw, columns = read_columns(source, options)
    # This cached property casts the cells, which is most of the work for a numeric column.
    _map_columns(attrgetter("may_be_numeric"), columns, raw)
    decimals = assign_number_formats(columns, raw, decimal, {})

    def infer_column(column: Column) -> InferredRole:
        column.infer_type()
        return infer_role(column, is_first=column is columns[0], has_header=raw.has_header)

    inferred = _map_columns(infer_column, columns, raw)
    na_markers = frozenset().union(*(x.na_markers for x in columns if x.numbers))
    target = _choose_target(raw, columns, inferred, na_markers)
    others = [column for column in columns if column is not target.column]
    if all(inferred[column.name].role is Role.IGNORE for column in others):
        inferred |= {x.name: _apply_fallback(inferred[x.name]) for x in others}
    roles = {name: each.role for name, each in inferred.items()}
    reasons = {x.name: reason for x in others if (reason := inferred[x.name].reason)}

    used = [column for column in others if roles[column.name] is not Role.IGNORE]
    converted = _map_columns(lambda x: x.convert_values(FeatureType(roles[x.name])), used, raw)
    features = {name: values for name, (values, _) in converted.items()}
    classes, label_messages = [], []
    if target.column is not None:
        labels, _ = converted[target.column.name] = convert_labels(target.column, na_markers)
        classes = list(map(str, labels.categories))
        if entity := _find_entity_feature(raw, used, inferred, features, labels.codes):
            del features[entity]
            roles[entity], reasons[entity] = Role.IGNORE, ENTITY_IDS
        label_messages = describe_labels(target.column.name, labels, features)

    frame = _map_columns(lambda x: _get_display_values(x, roles[x.name], converted), columns, raw)
    column_messages = _list_column_messages(columns, reasons, converted)
    target_name = target.column.name if target.column else None
    conventions = ReadingConventions(
        columns={x.name: _describe_content(x, reasons.get(x.name)) for x in columns},
        target=target_name,
        classes=classes,
        encoding=raw.encoding,
        separator=raw.separator,
        decimals={x.name: decimals[x.name] for x in columns if x.numbers and x.name in decimals},
        units={x.name: x.numbers.unit for x in columns if x.numbers and x.numbers.unit},
        missing_codes={x.name: x.missing_codes for x in columns if x.missing_codes},
        missing_values=_format_missing_values(missing_values),
    )
    return Table(
        name=name or get_source_name(source),
        frame=pd.DataFrame(frame, copy=False),
        target=target_name,
        is_target_guessed=target.is_guessed,
        features=list(features),
        roles=roles,
        ignore_reasons=reasons,
        messages=[*raw.messages, *target.messages, *column_messages, *label_messages],
        missing_codes=conventions.missing_codes,
        conventions=conventions,
        encoding=raw.encoding,
        separator=raw.separator,
        sheet=raw.sheet,
        sheets=raw.sheets,
        has_header=raw.has_header,
        _columns={column.name: column for column in columns},
        _inferred_roles=inferred,
        _target_message=target.messages[-1],
        _na_markers=na_markers,
    )


def read_columns(source: FileSource, options: ReadOptions) -> tuple[RawTable, list[Column]]:
    """Run the steps that training and classifying share: load, parse and extract the table."""
    _validate_options(options)
    raw = parse_source(source, options)
    try:
        extract_table(raw, options)
    except DataError as error:
        attach_sheets(error, raw.sheets)
        raise
    missing_values = _format_missing_values(options.missing_values)
    parts = zip(
        assign_unique_names(raw), raw.columns, raw.names or [], raw.column_indices, strict=True
    )
    return raw, [
        Column(name, cells, bool(given_name), raw.declarations.get(index), missing_values)
        for name, cells, given_name, index in parts
    ]


def _map_columns[T](
    function: Callable[[Column], T], columns: list[Column], raw: RawTable
) -> dict[str, T]:
    """Apply `function` by column name. Columns are independent, so threads change no result."""
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        results = (pool.map if len(raw) >= _MIN_THREADED_ROWS else map)(function, columns)
        return {column.name: result for column, result in zip(columns, results, strict=True)}


def _validate_options(options: ReadOptions) -> None:
    if options.decimal not in (None, ".", ","):
        raise DataError(
            Message(
                "invalid_decimal",
                'decimal must be "." or ",", got {value}.',
                value=quote_text(options.decimal),
            )
        )
    if options.separator is not None and (
        not options.separator or not set(options.separator).isdisjoint('"\r\n\0')
    ):
        raise DataError(
            Message(
                "invalid_separator",
                "separator must be text without quotation marks or line breaks, got {value!r}.",
                value=options.separator,
            )
        )


def _format_missing_values(values: Collection[str | float] | None) -> list[str] | None:
    if isinstance(values, str | int | float):
        values = [values]
    return None if values is None else [format_value(value).strip() for value in values]


def _choose_target(
    raw: RawTable,
    columns: list[Column],
    inferred: dict[str, InferredRole],
    na_markers: frozenset[str],
) -> InferredTarget:
    roles = {name: each.role for name, each in inferred.items()}
    is_declared = raw.target_index in raw.column_indices
    declared = columns[raw.column_indices.index(raw.target_index or 0)] if is_declared else None
    return infer_target(columns, roles, na_markers, declared)


def _find_entity_feature(
    raw: RawTable,
    columns: list[Column],
    inferred: dict[str, InferredRole],
    features: dict[str, ColumnValues],
    y: np.ndarray,
) -> str | None:
    """Return the feature that identifies entities, if other features remain without it."""
    if len(features) < 2:
        return None
    is_entity = _map_columns(
        lambda x: is_entity_column(x, inferred[x.name], features, y), columns, raw
    )
    return next(filter(is_entity.get, is_entity), None)


def _describe_content(column: Column, ignore_reason: Message | None) -> str:
    """Return the entry of `column` in `ReadingConventions.columns`."""
    if column.numbers is None:
        return "string"
    if ignore_reason and ignore_reason.code in _IDENTIFIER_REASONS:
        return "id"
    return "integer" if column.is_integer else "decimal"


def _apply_fallback(inferred: InferredRole) -> InferredRole:
    return (
        inferred if inferred.fallback_role is Role.IGNORE else InferredRole(inferred.fallback_role)
    )


def _list_column_messages(
    columns: list[Column], ignore_reasons: dict[str, Message], converted: _Converted
) -> list[Message]:
    """Return the messages on ignored, parsed and converted columns, with equal ones merged."""
    pairs = [
        (name, Message("columns_ignored", "Left out: {columns} ({reason}).", reason=reason))
        for name, reason in ignore_reasons.items()
    ]
    pairs += [(x.name, message) for x in columns for message in x.messages]
    pairs += [(name, message) for name, (_, messages) in converted.items() for message in messages]
    return merge_column_messages(pairs)


def _get_display_values(column: Column, role: Role, converted: _Converted) -> ColumnValues:
    """Return the column of `Table.frame`. An id of 12 is an integer, so that it is not 12.0."""
    numbers = column.numbers
    if numbers is not None and (numbers.invalid_mask is None or role is Role.NUMBER):
        is_complete = column.is_integer and not np.isnan(numbers.values).any()
        return numbers.values.astype(np.int64) if is_complete else numbers.values
    if column.name in converted:
        return converted[column.name][0]
    return pd.array(column.strings, dtype="str")
