"""Numbers, names and lists as plain text."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from itertools import islice

lazy import pandas as pd

from gnb.i18n import _, has_translated_names, translate_name

_FULL_WIDTH_STOPS = ("。", "！", "？")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def format_probability(value: float, is_exact: bool = False) -> str:
    """Return a percentage that is 100% or 0% only if `is_exact`, and never by rounding."""
    if is_exact:
        return f"{value:.0%}"
    if value >= 0.9995:
        return "> 99.9%"
    return "< 0.1%" if value < 0.0005 else f"{value:.1%}"


def format_percentage(value: float) -> str:
    """Return a proportion of rows as a percentage. Exactly 0 and 1 give 0.0% and 100.0%."""
    return f"{value:.1%}" if value in (0, 1) else format_probability(value)


def format_exp(log_value: float, digits: int = 7) -> str:
    """Return exp(`log_value`) to `digits` significant digits, also outside float64's range."""
    if math.isinf(log_value):
        return "0" if log_value < 0 else "∞"
    if -9 < log_value < digits * math.log(10) - 1:
        return f"{math.exp(log_value):.{digits}g}"
    if abs(log_value) > 1e9:
        return f"exp({log_value:.{digits}g})"
    exponent, fraction = divmod(log_value / math.log(10), 1)
    mantissa, carry = f"{10**fraction:.{digits - 1}e}".split("e")
    superscript = str(int(exponent) + int(carry)).translate(_SUPERSCRIPTS)
    return f"{float(mantissa):.{digits}g}×10{superscript}"


def format_odds(log_odds: float) -> str:
    """Return natural-log odds as "3 to 1". Infinite log odds give "1 to 0" or "0 to 1"."""
    magnitude = abs(log_odds)
    if math.isinf(magnitude):
        larger, smaller = "1", "0"
    elif 4 < magnitude < 13:
        larger, smaller = f"{math.exp(magnitude):,.0f}", "1"
    else:
        larger, smaller = format_exp(magnitude, 3 if magnitude <= 4 else 2), "1"
    first, second = (larger, smaller) if log_odds >= 0 else (smaller, larger)
    return _("{first} to {second}", first=first, second=second)


def format_relative_to(value: float, reference: float) -> str:
    """Return `value` with enough digits to show its distance from `reference`."""
    distance = abs(value - reference)
    shared_digits = math.log10(abs(value) / distance) if distance and value else 0
    return f"{value:.{min(15, max(4, int(shared_digits) + 3))}g}"


def format_value(value: object) -> str:
    """Return a feature value or category as text, with 1.0 as "1"."""
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def truncate_text(text: object, max_length: int) -> str:
    """Return `text` on one line of at most `max_length` characters."""
    line = " ".join(str(text).split())
    return line if len(line) <= max_length else f"{line[: max_length - 1]}…"


def quote_text(text: object, max_length: int = 50) -> str:
    """Return `text` truncated and in double quotes."""
    return _('"{text}"', text=truncate_text(str(text)[: 4 * max_length], max_length))


def quote_css_string(text: str) -> str:
    """Return `text` as a CSS string in which every character is escaped."""
    return '"' + "".join(f"\\{ord(character):06x}" for character in text) + '"'


def translate_names(names: Iterable[object]) -> list[str]:
    return list(map(translate_name, names))


def translate_table(table: pd.DataFrame, verbatim_columns: Collection[str] = ()) -> pd.DataFrame:
    """Return `table` with display names in its header and cells, except in `verbatim_columns`."""
    if not has_translated_names():
        return table
    table = table.copy()
    for index, (name, dtype) in enumerate(table.dtypes.items()):
        if dtype.kind == "O" and name not in verbatim_columns:
            cells = table.iloc[:, index].astype(object)
            table.isetitem(
                index, cells.map(lambda x: translate_name(x) if isinstance(x, str) else x)
            )
    return table.rename(columns=translate_name)


def join_sentences(sentences: Iterable[str]) -> str:
    """Join `sentences` with spaces, except after full-width punctuation, which includes its own.

    >>> join_sentences(["One.", "二。", "三。"])
    'One. 二。三。'
    """
    parts = [x if x.endswith(_FULL_WIDTH_STOPS) else f"{x} " for x in sentences if x]
    return "".join(parts).removesuffix(" ")


def join_items(items: Iterable[str]) -> str:
    """Return "a, b, c", with the list separator of the active language."""
    # Translators: the separator between the items of a list.
    return _(", ").join(items)


def format_list[T](
    items: Collection[T], max_items: int = 3, format_item: Callable[[T], str] = str
) -> str:
    """Return "a, b and c", or the first `max_items` items and "and 5 more"."""
    shown_count = max_items if len(items) > max_items + 1 else len(items)
    parts = [format_item(item) for item in islice(items, shown_count)]
    if shown_count < len(items):
        parts.append(_("{count:,} more", count=len(items) - shown_count))
    if len(parts) < 2:
        return "".join(parts)
    return _("{items} and {last}", items=join_items(parts[:-1]), last=parts[-1])


@dataclass(frozen=True)
class QuotedList:
    """A `Message` parameter that keeps its items and is formatted when it is shown."""

    items: Collection[object]
    max_items: int = 4

    def __str__(self) -> str:
        return format_list(self.items, self.max_items, quote_text)
