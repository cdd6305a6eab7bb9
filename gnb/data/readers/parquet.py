"""Parquet, whose schema declares the names and types of the columns."""

import json
from contextlib import suppress

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
lazy from pyarrow import parquet

from gnb.data import limits
from gnb.data.cells import mask_values
from gnb.data.raw_table import Declaration, RawTable
from gnb.errors import DataError
from gnb.formatting import QuotedList
from gnb.i18n import Message


def parse_parquet(data: bytes) -> RawTable:
    try:
        return _convert_table(_read_within_limits(data))
    except DataError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:
        raise DataError(
            Message("corrupt_file", "The Parquet file is damaged or cut short. Export it again.")
        ) from error


def _read_within_limits(data: bytes) -> pa.Table:
    file = parquet.ParquetFile(pa.BufferReader(data))
    metadata = file.metadata
    limits.validate_shape(metadata.num_rows, metadata.num_columns)
    row_groups = map(metadata.row_group, range(metadata.num_row_groups))
    limits.validate_byte_count(sum(group.total_byte_size for group in row_groups))
    # The stated size counts a repeated string once, so the decoded size is checked as well.
    batches, byte_count = [], 0
    for batch in file.iter_batches(batch_size=8_192):
        batch.validate(full=True)
        batches.append(batch)
        byte_count += batch.get_total_buffer_size()
        limits.validate_byte_count(byte_count)
    return pa.Table.from_batches(batches, file.schema_arrow)


def _convert_table(source: pa.Table) -> RawTable:
    pandas_metadata = source.schema.pandas_metadata or {}
    index_names = pandas_metadata.get("index_columns", [])
    # Parquet restores only string dictionaries; pandas records its other categoricals.
    categorical_names = {
        column["field_name"]
        for column in pandas_metadata.get("columns", [])
        if column["pandas_type"] == "categorical"
    }
    source = source.flatten()
    columns: list[pa.ChunkedArray] = []
    stored, declarations = {}, {}
    names, unusable_names = [], []
    for field, column in zip(source.schema, source.columns, strict=True):
        column = _restore_pandas_type(field, column)
        try:
            cells, declaration = _convert_column(column)
        except pa.ArrowNotImplementedError, pa.ArrowInvalid:
            unusable_names.append(field.name)
            continue
        if field.name in categorical_names:
            cells, declaration = pc.cast(column, pa.string()), Declaration.CATEGORY
        if field.name in index_names and declaration is not Declaration.DATE:
            declaration = Declaration.INDEX
        if declaration is not None:
            declarations[len(columns)] = declaration
        stored[str(len(columns))] = column
        columns.append(cells)
        names.append(field.name)
    table = RawTable(columns, names, declarations=declarations)
    table.build_stored_values = lambda: pa.table(stored).to_pandas(integer_object_nulls=True)
    if unusable_names:
        message = Message(
            "nested_columns",
            "Lists and raw bytes cannot be used, so these columns were skipped: {columns}.",
            columns=QuotedList(unusable_names),
        )
        if not columns:
            raise DataError(message)
        table.messages.append(message)
    return table


def _restore_pandas_type(field: pa.Field, column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Convert a pandas period, which is stored as an ordinal, to the timestamp of its start."""
    metadata = field.metadata or {}
    if getattr(field.type, "extension_name", None) == "pandas.period":
        frequency, column = field.type.freq, pc.cast(column, pa.int64())
    elif metadata.get(b"ARROW:extension:name") == b"pandas.period":
        frequency = json.loads(metadata[b"ARROW:extension:metadata"])["freq"]
    else:
        return column
    ordinals = column.fill_null(pd.NaT.value).to_numpy()
    periods = pd.PeriodIndex.from_ordinals(ordinals, freq=frequency)
    return pa.chunked_array([pa.array(periods.to_timestamp())])


def _convert_column(column: pa.ChunkedArray) -> tuple[pa.ChunkedArray, Declaration | None]:
    types = pa.types
    if types.is_duration(column.type):
        return pa.chunked_array([column.to_pandas().dt.total_seconds()]), None
    if types.is_floating(column.type):
        return pc.cast(column, pa.float64()), None
    if types.is_integer(column.type):
        # Integers beyond float64's precision become strings, and so remain ids.
        with suppress(pa.ArrowInvalid):
            return pc.cast(column, pa.float64()), None
    strings = pc.cast(column, pa.string())
    if types.is_decimal(column.type):
        return pc.cast(strings, pa.float64()), None
    strings = mask_values(strings, [""])[0]
    if types.is_temporal(column.type):
        return strings, Declaration.DATE
    return strings, Declaration.CATEGORY if types.is_dictionary(column.type) else Declaration.STRING
