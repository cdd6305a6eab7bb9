"""How a file writes its numbers, and what a second file needs to be read in the same way."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import pyarrow as pa

from gnb.data.cells import has_character
from gnb.data.columns import Column
from gnb.data.numbers import NumberFormat, infer_decimal_separator, infer_money_separator
from gnb.data.raw_table import DecimalSeparator, RawTable


@dataclass(frozen=True)
class ReadingConventions:
    """How a training file was read. The fields are plain JSON values, and hold no data rows.

    Attributes
    ----------
    columns : dict of str to str
        Every column in order, with its content: "id", "integer", "decimal" or "string".
    target : str or None
        The class column, whose labels are `classes`.
    encoding, separator : str or None
        Those of a text file.
    decimals, units : dict of str to str
        Per column, the decimal mark and the unit of its numbers, where it has one.
    missing_codes : dict of str to list of str
        Per column, the numbers that were read as missing.
    missing_values : list of str or None
        The caller's replacement for detected codes.
    column_names, class_names : dict of str to str
        The new names of renamed columns and classes. All other fields use the file's own.

    Examples
    --------
    >>> from dataclasses import asdict
    >>> conventions = ReadingConventions(decimals={"income": ","})
    >>> ReadingConventions(**asdict(conventions)) == conventions
    True
    """

    columns: dict[str, str] = field(default_factory=dict)
    target: str | None = None
    classes: list[str] = field(default_factory=list)
    encoding: str | None = None
    separator: str | None = None
    decimals: dict[str, DecimalSeparator] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    missing_codes: dict[str, list[str]] = field(default_factory=dict)
    missing_values: list[str] | None = None
    column_names: dict[str, str] = field(default_factory=dict)
    class_names: dict[str, str] = field(default_factory=dict)


def assign_number_formats(
    columns: list[Column],
    table: RawTable,
    chosen: DecimalSeparator | None,
    trained: Mapping[str, NumberFormat],
) -> dict[str, DecimalSeparator]:
    """Set each column's `number_format`, and return the decimal marks that have evidence.

    The first that applies decides: the caller's choice, the column's own cells, the `trained`
    format of that column, a currency, the file's other columns, and the file's separator.
    """
    candidates = [x for x in columns if x.may_be_numeric and x.cells.type != pa.float64()]
    inferred = (
        {}
        if chosen
        else {x: infer_decimal_separator(x.cells, x.plain_values is not None) for x in candidates}
    )
    separator_counts = Counter(filter(None, inferred.values()))
    has_semicolons = table.separator == ";"
    shared = table.decimal or (separator_counts.most_common(1)[0][0] if separator_counts else None)
    if len(separator_counts) > 1 and has_semicolons:
        shared = ","
    decimals = {}
    for column in columns:
        if column.cells.type == pa.float64():
            continue
        known = trained.get(column.name)
        if decimal := chosen or inferred.get(column):
            is_certain = True
        elif (
            known
            and known.is_certain
            and (not separator_counts or known.decimal in separator_counts)
        ):
            decimal, is_certain = known.decimal, True
        elif column not in inferred or not has_character(column.cells, ".,"):
            decimal, is_certain = shared, True
        elif column.plain_values is None and (decimal := infer_money_separator(column.sample)):
            is_certain = decimal in (".", shared)
        elif shared:
            decimal, is_certain = shared, len(separator_counts) < 2
        else:
            decimal = "," if has_semicolons and has_character(column.cells, ",") else "."
            is_certain = table.separator == "," and column.plain_values is not None
        column.number_format = NumberFormat(decimal or ".", is_certain, known and known.unit)
        if decimal:
            decimals[column.name] = decimal
    return decimals
