"""One column of a table: whether it has numbers, dates or words, and its values as any type."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gnb.data import column_names
from gnb.data.categories import EncodedCells, convert_categories, describe_na_values
from gnb.data.cells import (
    DEFAULT_NA_VALUES,
    NUMERIC_NA_VALUES,
    has_leading_zero,
    is_date,
    mask_values,
    sample_cells,
    trim_cells,
)
from gnb.data.numbers import NumberFormat, ParsedNumbers, cast_floats, parse_number, parse_numbers
from gnb.data.raw_table import Declaration
from gnb.feature_types import FeatureType
from gnb.formatting import QuotedList, format_value, quote_text
from gnb.i18n import Message, PluralMessage

type ColumnValues = np.ndarray | pd.api.extensions.ExtensionArray

# From here on, float64 and spreadsheets do not represent every integer.
_MAX_EXACT_INTEGER = 1e15
_CHUNK_SIZE = 2**16
_MAX_MESSAGES_PER_CODE = 6
_MISSING_CODES = np.array(
    [
        sign * (10**digits - step)
        for sign in (1, -1)
        for digits in range(2, 10)
        for step in ((1,) if digits == 2 and sign > 0 else (1, 0.1, 0.01, 0.75))
    ]
    + [sign * code for sign in (1, -1) for code in (777, 888, 997, 998, 7777, 8888, 9997, 9998)]
    + [-9, -1_000, -10_000, -32_768]
).round(2)


@dataclass(eq=False)
class Column:
    """`cells` are as written. `numbers` is set by `infer_type` if the column is numeric."""

    name: str
    cells: pa.ChunkedArray
    is_named: bool = True
    declaration: Declaration | None = None
    # The caller's replacement for detected missing-value codes.
    missing_values: Collection[str] | None = None
    number_format: NumberFormat = field(default_factory=NumberFormat)
    numbers: ParsedNumbers | None = None
    na_markers: list[str] = field(default_factory=list)
    missing_codes: list[str] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)

    @cached_property
    def plain_values(self) -> np.ndarray | None:
        """The cells as floats, if each is written as a program writes a number."""
        return cast_floats(self.cells)

    @cached_property
    def strings(self) -> pa.ChunkedArray:
        """The trimmed cells, null where they are empty or one of `missing_values`."""
        strings = trim_cells(pc.cast(self.cells, pa.string()))
        if self.missing_values and self.declaration is not Declaration.CATEGORY:
            strings, markers = mask_values(strings, self.missing_values)
            self.messages += describe_na_values([x for x in markers if not parse_number(x)])
        return strings

    @cached_property
    def sample(self) -> list[str]:
        cells = self.cells if pa.types.is_string(self.cells.type) else self.strings
        excluded = NUMERIC_NA_VALUES.union(self.missing_values or (), [""])
        return [cell for cell in sample_cells(cells, 100) if cell not in excluded]

    @cached_property
    def has_dates(self) -> bool:
        if self.declaration in (Declaration.DATE, Declaration.CATEGORY, Declaration.NUMBER):
            return self.declaration is Declaration.DATE
        if self.plain_values is not None:
            return False
        has_durations = any(re.match(r"(2[5-9]|[3-9]\d|\d{3,}):\d\d:", x) for x in self.sample)
        return not has_durations and sum(map(is_date, self.sample)) > 0.7 * len(self.sample)

    @cached_property
    def may_be_numeric(self) -> bool:
        if self.declaration is Declaration.CATEGORY or self.has_dates:
            return False
        if self.declaration is Declaration.NUMBER or self.plain_values is not None:
            return True
        return sum(parse_number(cell) is not None for cell in self.sample) >= 0.3 * len(self.sample)

    @cached_property
    def is_integer(self) -> bool:
        return self.numbers is not None and _are_integers(self.numbers.values)

    @cached_property
    def encoded(self) -> EncodedCells:
        """The distinct values as strings, with equal numbers spelled alike."""
        numbers = self.numbers
        if numbers is None or numbers.unit or numbers.invalid_mask is not None:
            return EncodedCells.from_cells(self.strings)
        codes, values = pd.factorize(numbers.values + 0.0)
        values = values.astype(np.int64) if self.is_integer else values
        return EncodedCells(pc.cast(pa.array(values), pa.string()), codes)

    def infer_type(self, allowed_codes: Collection[str] | None = None) -> None:
        """Set `numbers` if the column is numeric. `allowed_codes` limits the positive codes."""
        if not self.may_be_numeric:
            return
        numbers = self._parse_numbers()
        is_declared = self.declaration is Declaration.NUMBER or self.cells.type == pa.float64()
        if is_declared or (not self._has_codes(numbers) and self._is_mostly_numeric(numbers)):
            self.numbers = numbers
            self._mask_missing_codes(numbers, allowed_codes)

    def convert_values(self, feature_type: FeatureType) -> tuple[ColumnValues, list[Message]]:
        """Return the values as a model takes them, and column messages on the conversion."""
        if feature_type is FeatureType.CATEGORY:
            return self.convert_categories()
        if feature_type is FeatureType.TEXT:
            texts, markers = mask_values(self.strings, DEFAULT_NA_VALUES)
            return pd.array(texts, dtype="str"), describe_na_values(markers)
        numbers = self.numbers or self._parse_numbers()
        if numbers.invalid_mask is None:
            return numbers.values, numbers.messages
        index = int(numbers.invalid_mask.argmax())
        message = PluralMessage(
            "invalid_numbers",
            "In {columns}, {cell} in row {row_number:,} is not a usable number and became missing.",
            "In {columns}, {count:,} cells are not usable numbers and became missing, "
            "starting with {cell} in row {row_number:,}.",
            int(numbers.invalid_mask.sum()),
            cell=quote_text(self.strings[index].as_py()),
            row_number=index + 1,
        )
        return numbers.values, [*numbers.messages, message]

    def convert_categories(
        self, na_values: Collection[str] | None = None
    ) -> tuple[pd.Categorical, list[Message]]:
        """Return the values as categories. Those that the format declares stay as they are."""
        if self.declaration is Declaration.CATEGORY:
            return self.encoded.relabel_cells(self.encoded.dictionary.to_pylist()), []
        categories, messages = convert_categories(self.encoded, na_values)
        return categories, (self.numbers.messages if self.numbers else []) + messages

    def _parse_numbers(self) -> ParsedNumbers:
        if self.plain_values is not None and self.number_format[:2] == (".", True):
            return ParsedNumbers(self.plain_values)
        cells, markers = mask_values(self.strings, NUMERIC_NA_VALUES)
        numbers = parse_numbers(cells, self.number_format)
        if self.cells.type != pa.float64():  # There, NaN is a value and not a marker.
            self.na_markers = markers
            numbers.messages += describe_na_values(markers)
        return numbers

    def _has_codes(self, numbers: ParsedNumbers) -> bool:
        """Return whether the digits are ids or codes that a number would corrupt, such as 007."""
        is_id, values = column_names.is_identifier_name(self.name), numbers.values
        if self.declaration is Declaration.STRING and len(pd.unique(values[:10_000])) <= 20:
            return True
        if is_id and (numbers.invalid_mask is not None or numbers.unit):
            return True
        if not _are_integers(values):
            if column_names.is_bare_identifier_name(self.name):
                return True
            is_huge = (np.abs(values[:100_000]) >= _MAX_EXACT_INTEGER).any()
            return bool(is_huge and all(re.fullmatch(r"[+-]?\d+|\D*", x) for x in self.sample))
        cells = self.strings if self.plain_values is None else self.cells
        if (
            not has_leading_zero(cells)
            or not pc.any(pc.match_substring_regex(cells, r"^0\d+$")).as_py()
        ):
            return False
        cells = mask_values(cells, self.na_markers)[0].drop_null()
        is_fixed_width = pc.count_distinct(pc.utf8_length(cells)).as_py() == 1
        is_serial = is_id or column_names.is_serial_number_name(self.name)
        return bool(is_fixed_width or is_serial or pc.count_distinct(cells).as_py() == len(cells))

    def _is_mostly_numeric(self, numbers: ParsedNumbers) -> bool:
        """Return whether the cells that are not numbers are typing errors."""
        if numbers.invalid_mask is None:
            # "None" and "-" are categories, unless there are numbers around them.
            has_numbers = bool(np.isfinite(numbers.values).any())
            return has_numbers or DEFAULT_NA_VALUES.issuperset(self.na_markers)
        valid = numbers.values[~np.isnan(numbers.values)]
        invalid = self.strings.filter(numbers.invalid_mask)
        spelling_count = pc.count_distinct(invalid).as_py()
        proportion = len(valid) / (len(valid) + len(invalid))
        # As in 1, 2, 3, "4 or more".
        is_scale = _are_integers(valid) and len(np.unique(valid)) <= 10
        has_named_levels = is_scale and len(invalid) >= max(2 * spelling_count, 3, len(valid) / 50)
        is_plausible = spelling_count <= 3 or not _are_integers(valid)
        if not has_named_levels and proportion >= (0.5 if is_plausible else 0.9):
            return True
        if proportion >= 0.3:
            self.messages.append(
                Message(
                    "mixed_numbers_and_words",
                    "In {columns}, cells such as {cell} rule out reading it as numbers.",
                    cell=quote_text(invalid[0].as_py()),
                )
            )
        return False

    def _mask_missing_codes(self, numbers: ParsedNumbers, allowed: Collection[str] | None) -> None:
        codes = [x.value for text in self.missing_values or () if (x := parse_number(text))]
        if self.missing_values is None or allowed is not None:
            detected = detect_missing_codes(numbers.values)
            codes += [x for x in detected if allowed is None or x < 0 or format_value(x) in allowed]
        if not codes or not (is_code := np.isin(numbers.values, codes)).any():
            return
        self.missing_codes = [format_value(float(x)) for x in np.unique(numbers.values[is_code])]
        self.strings = pc.if_else(is_code, None, self.strings)
        numbers.values = np.where(is_code, np.nan, numbers.values)
        self.messages.append(
            Message(
                "missing_codes",
                "In {columns}, cells with the code {codes} were read as missing.",
                codes=QuotedList(self.missing_codes),
            )
        )


def detect_missing_codes(values: np.ndarray) -> list[float]:
    """Return the codes such as -999 and 9999 that lie far outside the other `values`."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if low not in _MISSING_CODES and high not in _MISSING_CODES:
        return []
    is_candidate = np.isin(values, [code for code in _MISSING_CODES if low <= code <= high])
    others = values[~is_candidate & (np.abs(values) < 1e100)]
    if len(others) < 5 or not (span := np.ptp(others)):
        return []
    # A long tail may reach a top-coded 99999.
    has_long_tail = others.max() - others.mean() > 5 * others.std()
    codes = []
    for code in np.unique(values[is_candidate]).tolist():
        if code < 0:
            gap = others.min() - code
            is_code = gap > (3 if code > -99 else 1) * span or (code <= -99 and others.min() >= 0)
        else:
            min_ratio = 10 if has_long_tail else 4 if code < 100 else 1.5
            is_frequent = np.count_nonzero(values == code) > len(others)
            is_distant = code - others.max() > min_ratio * span
            # Among prices, which mostly end in 9, a distant 9999 is another price.
            is_code = is_distant and not is_frequent and np.mean(np.floor(others) % 10 == 9) <= 0.5
        codes += [code] * bool(is_code)
    return codes


def merge_column_messages(pairs: Iterable[tuple[str, Message]]) -> list[Message]:
    """Fill the `columns` field of (column name, message) pairs. Equal messages are merged."""
    names: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    examples = {}
    for name, message in pairs:
        key = repr([getattr(message, "count", None), *map(str, message.parameters.values())])
        names[message.code][key].append(name)
        examples[message.code, key] = message
    merged = []
    for code, groups in names.items():
        for key in list(groups)[:_MAX_MESSAGES_PER_CODE]:
            merged.append(message := copy(examples[code, key]))
            message.parameters = {**message.parameters, "columns": QuotedList(groups[key])}
        if rest := [name for x in list(groups.values())[_MAX_MESSAGES_PER_CODE:] for name in x]:
            merged.append(
                Message(
                    "more_columns", "Similar notes apply to {columns}.", columns=QuotedList(rest)
                )
            )
    return merged


def _are_integers(values: np.ndarray) -> bool:
    # Comparisons with NaN are false, so missing values pass. The first 100 usually decide.
    return not any(
        (np.floor(part) < part).any() or (np.abs(part) >= _MAX_EXACT_INTEGER).any()
        for part in np.split(values, range(100, len(values), _CHUNK_SIZE))
    )
