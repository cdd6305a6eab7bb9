"""Read a file to classify, and align its columns with those that a model was trained on."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa

from gnb.data.categories import EncodedCells, match_categories
from gnb.data.cells import normalize_label, normalize_name
from gnb.data.columns import Column, ColumnValues, merge_column_messages
from gnb.data.conventions import ReadingConventions, assign_number_formats
from gnb.data.dataset import build_feature_frame
from gnb.data.matching import find_labels, match_by_either_name, match_by_position
from gnb.data.numbers import NumberFormat
from gnb.data.raw_table import DecimalSeparator, ExpectedColumns, RawTable, ReadOptions
from gnb.data.reader import read_columns
from gnb.data.readers import FileSource, get_source_name
from gnb.feature_types import FeatureType
from gnb.formatting import quote_text
from gnb.i18n import Message, PluralMessage


@dataclass(frozen=True, eq=False)
class AlignedTable:
    """The result of `read_aligned_table`.

    Attributes
    ----------
    cells : DataFrame
        The file's own columns, one row per data row. Text is as it was written, with "" for an
        empty cell; a workbook or Parquet file gives its stored values.
    features : DataFrame
        The model's columns, for the same rows. A category has its trained spelling, if it has one.
    label_column : str or None
        The file's column of true classes, if it has one. `labels` has its values, in their trained
        spelling.
    missing_columns, extra_columns : list of str
        The model's columns that the file lacks, and the file's columns that the model lacks.
    messages : list of Message
        Whatever was skipped or changed.
    encoding, separator, sheet, sheets, has_header
        How the file was read.

    Examples
    --------
    >>> aligned = read_aligned_table(b"id,mass\\n7,4.5\\n", {"mass": FeatureType.NUMBER}, {})
    >>> aligned.missing_columns, aligned.extra_columns
    ([], ['id'])
    """

    name: str
    cells: pd.DataFrame = field(repr=False)
    features: pd.DataFrame = field(repr=False)
    missing_columns: list[str]
    extra_columns: list[str]
    messages: list[Message]
    encoding: str | None
    separator: str | None
    sheet: str | None
    sheets: list[str]
    has_header: bool
    label_column: str | None = None
    labels: pd.Categorical | None = field(default=None, repr=False)


def read_aligned_table(
    source: FileSource,
    feature_types: Mapping[str, FeatureType],
    categories: Mapping[str, Sequence[str]],
    conventions: ReadingConventions | None = None,
    *,
    name: str | None = None,
    target: str | None = None,
    classes: Sequence[str] = (),
    by_position: bool = False,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    decimal: DecimalSeparator | None = None,
    separator: str | None = None,
    missing_values: Collection[str | float] | None = None,
) -> AlignedTable:
    """Read a file to classify. Columns are matched by name, or by position without a header.

    Parameters
    ----------
    source : path, bytes or binary file
        The file.
    feature_types : mapping of str to FeatureType
        The model's features, in order.
    categories : mapping of str to sequence of str
        The trained values of each category feature.
    conventions : ReadingConventions, optional
        Those of the training file. They decide what this file leaves ambiguous. A renamed column
        or class may have either of its names.
    target : str, optional
    classes : sequence of str, optional
        The class column and its labels, if there are no `conventions` to name them.
    by_position : bool, default False
        Ignore the file's column names, for a model that has none.
    name, encoding, sheet, header, decimal, separator, missing_values
        As in `read_table`. They overrule `conventions`.

    Returns
    -------
    AlignedTable

    Raises
    ------
    DataError
        If the file cannot be read, or its columns cannot be matched.

    Examples
    --------
    >>> aligned = read_aligned_table(b"id,Mass\\n007,4.50\\n", {"mass": FeatureType.NUMBER}, {})
    >>> aligned.cells.iloc[0].to_list(), aligned.features["mass"].to_list()
    (['007', '4.50'], [4.5])
    """
    trained = conventions or ReadingConventions(target=target, classes=list(classes))
    # Until the result is built, features have the names that the training file gave them.
    originals = {new: old for old, new in trained.column_names.items()}
    types = {originals.get(x, x): FeatureType(value) for x, value in feature_types.items()}
    known = {originals.get(x, x): list(map(str, values)) for x, values in categories.items()}
    new_names = dict(zip(types, feature_types, strict=True))
    texts = [feature for feature in types if types[feature] is FeatureType.TEXT]
    expected = ExpectedColumns(
        names=frozenset(map(normalize_name, [*types, *trained.columns, *originals])),
        text_names=frozenset(map(normalize_name, texts)),
        categories=frozenset(map(normalize_label, chain(trained.classes, *known.values()))),
        is_text_only=len(types) == len(texts) == 1,
        encoding=trained.encoding,
    )
    if missing_values is None:
        missing_values = trained.missing_values
    options = ReadOptions(encoding, sheet, header, decimal, separator, missing_values, expected)
    raw, columns = read_columns(source, options)
    if by_position or not raw.has_header or (expected.is_text_only and len(columns) == 1):
        sources = match_by_position(columns, types, known, trained, raw.messages, by_position)
    else:
        sources = match_by_either_name(columns, new_names, raw.messages)

    formats = {
        column.name: NumberFormat(
            trained.decimals.get(feature, "."),
            feature in trained.decimals,
            trained.units.get(feature),
        )
        for feature, column in sources.items()
    }
    numeric = [column for x, column in sources.items() if types[x] is not FeatureType.TEXT]
    assign_number_formats(numeric, raw, decimal, formats)
    absent = Column("", pa.chunked_array([pa.nulls(len(raw), pa.string())]))
    values, pairs = {}, []
    for feature, feature_type in types.items():
        column = sources.get(feature, absent)
        if feature_type is not FeatureType.TEXT and column is not absent:
            _infer_type(column, feature, conventions)
        new_name = new_names[feature]
        values[new_name], messages = _convert_feature(column, feature_type, known.get(feature))
        pairs += [(new_name, message) for message in (*column.messages, *messages)]
    features = build_feature_frame(values, pd.RangeIndex(len(raw)))
    if raw.unusable_rows is not None:
        features.iloc[raw.unusable_rows] = np.nan
    unused = [column for column in columns if column not in sources.values()]
    label_column, labels = find_labels(unused, trained, raw.has_header)
    return AlignedTable(
        name=name or get_source_name(source),
        cells=_build_cell_frame(raw, [column.name for column in columns]),
        features=features,
        missing_columns=[new_names[feature] for feature in types if feature not in sources],
        extra_columns=[column.name for column in unused],
        messages=raw.messages + merge_column_messages(pairs),
        encoding=raw.encoding,
        separator=raw.separator,
        sheet=raw.sheet,
        sheets=raw.sheets,
        has_header=raw.has_header,
        label_column=label_column,
        labels=labels,
    )


def _infer_type(column: Column, feature: str, conventions: ReadingConventions | None) -> None:
    if conventions is None or column.missing_values is not None:
        column.infer_type()
        return
    # A value such as 99999 that the training file kept must not become a code in a smaller file.
    column.missing_values = conventions.missing_codes.get(feature, [])
    column.infer_type({code for codes in conventions.missing_codes.values() for code in codes})


def _convert_feature(
    column: Column, feature_type: FeatureType, known: list[str] | None
) -> tuple[ColumnValues, list[Message]]:
    if feature_type is not FeatureType.CATEGORY or known is None:
        return column.convert_values(feature_type)
    cells = EncodedCells.from_cells(column.strings)
    values, messages = match_categories(cells, known, column.number_format.decimal)
    if len(unseen := values[values.notna() & ~values.isin(known)]):
        messages.append(
            PluralMessage(
                "unseen_categories",
                "In {columns}, {count:,} cell has a category that training never saw, {cell}. "
                "It counts as missing.",
                "In {columns}, {count:,} cells have categories that training never saw, such as "
                "{cell}. They count as missing.",
                len(unseen),
                cell=quote_text(unseen[0]),
            )
        )
    return values, messages


def _build_cell_frame(raw: RawTable, names: list[str]) -> pd.DataFrame:
    if raw.build_stored_values is not None:
        stored = raw.build_stored_values().iloc[raw.row_indices, raw.column_indices]
        return stored.set_axis(names, axis=1).reset_index(drop=True)
    strings = (pd.array(column.fill_null(""), dtype="str") for column in raw.columns)
    return pd.DataFrame(dict(zip(names, strings, strict=True)))
