"""Numbers as people write them, such as 1.234,5 or $1,200 or 20岁, by the cell and the column."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gnb.data.cells import has_character, is_date, normalize_characters
from gnb.data.raw_table import DecimalSeparator
from gnb.formatting import format_value, quote_text
from gnb.i18n import Message

_CURRENCY = (
    r"(?:US|R|A|C|HK|NZ|MX|NT|S)?\$|[€£¥₹₽₩₺₪₫฿₴₦₱]|R[sp]\.?|RM|kr\.?|zł|Kč|Ft|lei|Fr\.|руб\.?|грн"
    r"|[元円원đ]|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|IDR|AUD|CAD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RUB|TRY|BRL"
    r"|MXN|ZAR|KRW|VND"
)
# A known unit makes a single cell a number. Any other unit must be shared by its column.
KNOWN_UNIT = re.compile(
    rf"{_CURRENCY}|[%‰]|°[CF]?|[kcmμn]?m[23]?|[kmμ]?g|[mM]?[lL]|lbs?|oz|ft|in|km/h|mph|m/s"
    r"|m?s|sec|min|h|hrs?|hours?|days?|months?|years?|yrs?|[kMG]?Hz|dB|k?Wh?|kcal|mmHg|bpm"
    r"|[mμ]?(?:g|mol)/[dm]?[lL]|[hkM]Pa|psi|bar|ppm|rpm|cc|b?hp|mpg|miles?|sq ?ft|mAh|[KMGT]B"
)
_EXPONENTS = {"k": 3, "K": 3, "M": 6, "千": 3, "万": 4, "萬": 4, "만": 4, "亿": 8, "億": 8, "억": 8}
_UNIT_WORD = r"[^\s\d.,:;/+\-()<>=?!#*'\"~_]{1,12}[23]?"
_UNKNOWN_PREFIX = r"%|[৳₡₲₵₸₭₮₼₾៛؋]|S/\.?|R|(?![a-z][A-Z])[^\W\d_]{2,3}\.?"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[+-]?) ?(?P<prefix>{_CURRENCY}|{_UNKNOWN_PREFIX})? ?"
    r"(?P<late_sign>-?)(?P<digits>[.,]?\d(?:[\d.,' ]*[\d.,])?)"
    r"(?:(?P<exponent>[eE][+-]?\d{1,4})|(?P<scale>[kKM]\b| ?[千万萬만亿億억](?![克米瓦卡])))?"
    rf" ?(?P<suffix>{KNOWN_UNIT.pattern}|(?!(?:st|nd|rd|th)$){_UNIT_WORD}(?:[/ ]{_UNIT_WORD})?\.?)?"
    r"(?P<last_sign>-?)(?(open)\))"
)
_DIGITS = {
    decimal: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})"
        rf"(?:[{decimal}]\d*)?"
    )
    for decimal, group in ((".", ","), (",", "."))
}
_TO_PYTHON = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
# Excel's accounting format puts the currency before the brackets, and writes 0 as a dash.
_ACCOUNTING = re.compile(rf"({_CURRENCY}) *(?:(-)|\((.*)\))")
_DASH_FOR_CENTS = re.compile(r"(?<=\d[.,])-{1,2}(?!\d)|(?<=\d)/-$")
_DURATION = re.compile(r"(\d{1,6}):([0-5]\d):([0-5]\d(?:\.\d+)?)")
_INFINITY = re.compile(r"[+-]?(?:inf|infinity|∞)", re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_PLURAL_ENDING = re.compile(r"(?<=[a-z]{2})s$")
_AMBIGUOUS_PATTERN = r"^\D*[1-9]\d{0,2}[.,]\d{3}\D*$"
_DECIMAL_SAMPLE_SIZE = 5


class ParsedNumber(NamedTuple):
    value: float
    unit: str = ""
    is_prefixed: bool = False
    # The decimal separator that this spelling implies, if any.
    decimal: DecimalSeparator | None = None
    # Whether the other decimal separator would give another value, as for 1,234.
    is_ambiguous: bool = False
    is_grouped: bool = False
    is_scaled: bool = False


class NumberFormat(NamedTuple):
    """How to read one column. `unit` is None unless the training file has fixed it."""

    decimal: DecimalSeparator = "."
    is_certain: bool = True
    unit: str | None = None


@dataclass
class ParsedNumbers:
    values: np.ndarray
    # True where a cell is neither a finite number nor missing. Its value is NaN.
    invalid_mask: np.ndarray | None = None
    unit: str = ""
    messages: list[Message] = field(default_factory=list)


def parse_number(text: str, decimal: DecimalSeparator = ".") -> ParsedNumber | None:
    """Return the number in `text`, or None. `decimal` decides only ambiguous spellings."""
    if len(text) > 400:
        return None
    # Spreadsheets put an apostrophe before a number that is stored as text.
    text = normalize_characters(text).removeprefix("'")
    if accounting := _ACCOUNTING.fullmatch(text):
        currency, dash, negative = accounting.groups()
        text = f"{currency}0" if dash else f"({currency}{negative})"
    text = _DASH_FOR_CENTS.sub(lambda dash: "" if "/" in dash[0] else "00", text)
    match = _NUMBER.fullmatch(" ".join(text.split()))
    if match is None:
        if duration := _DURATION.fullmatch(text):
            hours, minutes, seconds = map(float, duration.groups())
            return ParsedNumber(3_600 * hours + 60 * minutes + seconds)
        return ParsedNumber(math.inf) if _INFINITY.fullmatch(text) else None
    digits = match["digits"]
    order: tuple[DecimalSeparator, ...] = (".", ",") if decimal == "." else (",", ".")
    valid = [separator for separator in order if _DIGITS[separator].fullmatch(digits)]
    if not valid:
        return None
    if match["exponent"] and len(valid) == 2:
        valid = [separator for separator in valid if separator in digits] or valid
    bare = digits.translate(_TO_PYTHON[valid[0]])
    scale = (match["scale"] or "").strip()
    value = float(bare + (match["exponent"] or f"e{_EXPONENTS.get(scale, 0)}"))
    is_negative = match["open"] or "-" in match.group("sign", "late_sign", "last_sign")
    return ParsedNumber(
        -value if is_negative else value,
        unit=" ".join(
            filter(None, [match["prefix"], _PLURAL_ENDING.sub("", match["suffix"] or "")])
        ),
        is_prefixed=bool(match["prefix"]),
        decimal=valid[0] if len(valid) == 1 else None,
        is_ambiguous=len(valid) == 2 and ("," in digits or "." in digits),
        is_grouped=len(bare) < len(digits),
        is_scaled=bool(scale),
    )


def is_value(text: str) -> bool:
    """Return whether `text` alone is a number or a date, and so neither a name nor a label."""
    if _PLAIN_NUMBER.fullmatch(text) or is_date(text):
        return True
    number = parse_number(text)
    return number is not None and (not number.unit or bool(KNOWN_UNIT.fullmatch(number.unit)))


def cast_floats(cells: pa.ChunkedArray) -> np.ndarray | None:
    """Return the values if every cell is null or a finite number as programs write it."""
    try:
        pc.cast(cells.slice(0, 64), pa.float64())  # A failing cast is slow, so fail on a few.
        values = pc.cast(cells, pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    return values if np.isfinite(values).sum() + cells.null_count == len(cells) else None


def infer_decimal_separator(cells: pa.ChunkedArray, is_plain: bool) -> DecimalSeparator | None:
    """Return the separator that the first unambiguous cells imply, wherever they are.

    `is_plain` states that `cast_floats` accepts `cells`, so that only a point is possible.
    """
    head = filter(None, cells.slice(0, 40).to_pylist() if is_plain else ())
    if any("." in text and not re.match(_AMBIGUOUS_PATTERN, text) for text in head):
        return "."
    separators = _list_decimal_separators(cells.slice(0, _DECIMAL_SAMPLE_SIZE))
    if not separators and has_character(cells, ".,．，"):
        marked = cells.filter(pc.match_substring_regex(cells, r"[.,．，]"))
        unambiguous = marked.filter(pc.invert(pc.match_substring_regex(marked, _AMBIGUOUS_PATTERN)))
        separators = _list_decimal_separators(unambiguous.slice(0, 50 * _DECIMAL_SAMPLE_SIZE))
    return Counter(separators).most_common(1)[0][0] if separators else None


def _list_decimal_separators(cells: pa.ChunkedArray) -> list[DecimalSeparator]:
    numbers = (parse_number(text) for text in cells.to_pylist() if text and not text.isdigit())
    return [number.decimal for number in numbers if number and number.decimal]


def infer_money_separator(sample: list[str]) -> DecimalSeparator | None:
    """Return the decimal separator that amounts such as Rp 15.000 imply: money has no mills."""
    amounts = {text: x for text in sample if (x := parse_number(text)) and x.is_ambiguous}
    if not amounts or not all(number.unit for number in amounts.values()):
        return None
    number = next(iter(amounts.values()))
    is_currency = number.unit != "%" and (
        number.is_prefixed or re.fullmatch(_CURRENCY, number.unit)
    )
    if not is_currency and KNOWN_UNIT.fullmatch(number.unit):
        return None
    if number.is_grouped:
        return "." if is_currency else None
    # Fuel prices and exchange rates in dollars do have three decimals, but seldom round ones.
    is_round = all(round(each.value * 1_000) % 50 == 0 for each in amounts.values())
    return "," if is_round or (is_currency and number.unit not in ("$", "£", "USD")) else None


def parse_numbers(cells: pa.ChunkedArray, number_format: NumberFormat) -> ParsedNumbers:
    """Parse trimmed `cells`, however few of them are numbers."""
    decimal, is_certain, _ = number_format
    has_commas = decimal == "," and has_character(cells, ",")
    comma_messages = [Message("decimal_commas", "In {columns}, commas were read as decimal marks.")]
    if is_certain and (decimal == "." or not has_character(cells, ".")):
        values = cast_floats(pc.replace_substring(cells, ",", ".") if has_commas else cells)
        if values is not None:
            return ParsedNumbers(values, messages=comma_messages if has_commas else [])

    encoded = pc.dictionary_encode(cells).combine_chunks()
    texts, codes = encoded.dictionary, encoded.indices.fill_null(-1).to_numpy()
    values = np.full(len(texts) + 1, np.nan)  # The last entry is the value of code -1.
    pattern = r"^-?\d+(\.\d+)?([eE][+-]?\d+)?$" if is_certain and decimal == "." else r"^-?\d+$"
    is_plain = pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)
    values[:-1][is_plain] = pc.cast(texts.filter(is_plain), pa.float64()).to_numpy()
    indices = np.flatnonzero(~is_plain)
    others = dict(zip(texts.take(indices).to_pylist(), indices, strict=True))
    parsed = {text: number for text in others if (number := parse_number(text, decimal))}
    unit = number_format.unit or _infer_unit(parsed, len(texts))
    parsed = {text: number for text, number in parsed.items() if number.unit in ("", unit)}
    values[[others[text] for text in parsed]] = [number.value for number in parsed.values()]
    values[np.isinf(values)] = np.nan

    messages = _describe_spellings(parsed, is_certain)
    if any("," in text and not number.is_grouped for text, number in parsed.items()):
        messages += comma_messages
    if unit_count := sum(bool(number.unit) for number in parsed.values()):
        is_mixed = unit == "%" and unit_count < np.isfinite(values).sum()
        messages.append(_describe_unit(unit, bool(is_mixed)))
    invalid_mask = np.isnan(values[codes]) & (codes >= 0)
    return ParsedNumbers(
        values[codes], invalid_mask if invalid_mask.any() else None, unit, messages
    )


def _infer_unit(parsed: dict[str, ParsedNumber], distinct_count: int) -> str:
    """Return the most frequent unit, or "". A column cannot mix 5 cm and 5 mm."""
    units = Counter(number.unit for number in parsed.values() if number.unit)
    unit, count = units.most_common(1)[0] if units else ("", 0)
    if not unit or KNOWN_UNIT.fullmatch(unit):
        return unit
    numbers = {text: number for text, number in parsed.items() if number.unit == unit}
    is_shared = count >= max(2, 0.9 * units.total(), distinct_count / 2)
    if not is_shared or any(re.search(r"(?<![\d.,' ])0\d| 0\d+$(?<! \d{3})", x) for x in numbers):
        return ""
    # The letters may be part of a code such as 7A, "Lot 7" or PT4711. The values decide.
    values = np.array([number.value for number in numbers.values()]).clip(-1e100, 1e100)
    if any(number.decimal or number.is_ambiguous for number in numbers.values()):
        return unit
    text, number = next(iter(numbers.items()))
    is_sequence = np.ptp(values) < 2 * len(values)
    if not number.is_prefixed:
        is_code = (is_sequence and unit.isupper()) or re.match(r"(?i)(or|and|to|plus)\b", unit)
        return "" if is_code else unit
    is_fixed_width = len(set(map(len, numbers))) == 1 and values.min() >= 1_000
    is_varied = " " in text and len(values) > 10 and not is_fixed_width
    return unit if not is_sequence and (is_varied or (values % 5 == 0).all()) else ""


def _describe_unit(unit: str, is_mixed_percentage: bool) -> Message:
    if is_mixed_percentage:
        return Message(
            "mixed_percentages",
            'In {columns}, "%" was dropped without rescaling. '
            "Some cells lack it, so check that they are percentages too.",
        )
    return Message(
        "unit_dropped", "In {columns}, {unit} was dropped without rescaling.", unit=quote_text(unit)
    )


def _describe_spellings(parsed: dict[str, ParsedNumber], is_certain: bool) -> list[Message]:
    messages = []
    if any(number.is_grouped for number in parsed.values()):
        messages.append(
            Message("thousands_separators", "In {columns}, thousands separators were dropped.")
        )
    if any(number.is_scaled for number in parsed.values()):
        messages.append(
            Message("scaled_numbers", 'In {columns}, "K", "M" or "万" was read as a multiplier.')
        )
    ambiguous = next((text for text, number in parsed.items() if number.is_ambiguous), None)
    if ambiguous and not is_certain:
        messages.append(
            Message(
                "ambiguous_number",
                "In {columns}, {cell} is ambiguous: its mark may be for decimals or thousands. "
                "It was read as {value}. If that is wrong, set the decimal mark.",
                cell=quote_text(ambiguous),
                value=format_value(parsed[ambiguous].value),
            )
        )
    return messages
