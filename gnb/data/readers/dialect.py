"""The separator and quote character of delimited text."""

import re
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

lazy import clevercsv

from gnb.data.cells import is_date, normalize_label
from gnb.data.raw_table import ExpectedColumns

WHITESPACE = " "
# Columns that are aligned with two or more spaces, so that a cell may contain single ones.
ALIGNED = "  "
# The separator of a one-column file: a control character that no text contains.
NO_SEPARATOR = "\x1f"

_SEPARATORS = (",", ";", "\t", "|", "，", "；")
# These also occur within cells, so they are candidates only if every line has the same count.
_RARE_SEPARATORS = (":", "~", "^", "\x01")
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"\\]|\\.|"")*+"(?![^\s,;|])')
_SPACE_BEFORE_QUOTE = re.compile(r"""(?<=[,;\t|]) +(?=["'])""")
_COMMA_NUMBER = re.compile(r"[+-]?\d+,\d+(?:[eE][+-]?\d+)?")
_LONG_WORD = re.compile(r"([\w./-]{30})[\w./-]+")
# clevercsv changes a process-wide field size limit while it runs.
_DETECTOR_LOCK = threading.Lock()


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str | None = '"'
    escape: str | None = None
    # Whether a quoted field may contain a line break, which makes Arrow's parser slower.
    is_multiline: bool = False


def detect_dialect(
    lines: list[str], separator: str | None, expected: ExpectedColumns | None
) -> Dialect:
    """Return the dialect of the first non-empty `lines`. A given `separator` is kept."""
    lines = [line for line in lines if not line.startswith("#")] or lines
    # The shape rules must not see the separators within quoted cells.
    masked = _QUOTED.sub('""', "\n".join(lines)).split("\n")
    if separator is None and expected is not None:
        separator = _find_header_separator(lines, expected)
    candidates = (separator,) if separator else _list_candidates(masked)
    dialect = _run_detector(lines, candidates)
    if separator:
        return Dialect(separator, dialect.quote, dialect.escape)
    if (
        expected
        and expected.is_text_only
        and not _has_key_field(masked, dialect.separator, expected)
    ):
        return Dialect(NO_SEPARATOR)
    if _is_aligned(masked):
        return Dialect(ALIGNED)
    if _is_whitespace_separated(masked, dialect.separator):
        return Dialect(WHITESPACE, '"', "\\" if any('\\"' in line for line in lines) else None)
    return Dialect(NO_SEPARATOR) if _is_one_column(masked, dialect.separator) else dialect


def split_unspaced(line: str, separator: str) -> list[str]:
    """Split `line`, taking a separator before a space for punctuation."""
    return re.split(f"{re.escape(separator)}(?! )", line)


def infer_unspaced_field_count(lines: list[str], separator: str) -> int | None:
    """Return the field count of a file of unquoted sentences, if `split_unspaced` evens it."""
    if separator not in ",;" or not any(f"{separator} " in line for line in lines):
        return None
    count, proportion = _find_mode([len(split_unspaced(line, separator)) for line in lines])
    has_plain_line = any(line.count(separator) + 1 == count for line in lines)
    return count if count > 1 and proportion >= 0.9 and has_plain_line else None


def is_delimited(lines: list[str]) -> bool:
    """Return whether some separator splits all `lines` into the same number of fields."""
    masked = [_QUOTED.sub('""', line) for line in lines]
    return any(
        len({line.count(separator) for line in masked}) == 1
        and len(split_unspaced(masked[0], separator)) > 1
        for separator in _SEPARATORS
    )


def _list_candidates(lines: list[str]) -> tuple[str, ...]:
    if len(lines) < 3 or is_date(lines[0]) or any(map(lines[0].__contains__, _SEPARATORS)):
        return _SEPARATORS
    rare = tuple(
        separator
        for separator in _RARE_SEPARATORS
        if lines[0].count(separator) > 1 and len({line.count(separator) for line in lines}) == 1
    )
    return rare or _SEPARATORS


def _run_detector(lines: list[str], candidates: tuple[str, ...]) -> Dialect:
    # The detector's URL pattern takes seconds on a long word.
    sample = _LONG_WORD.sub(r"\1", _SPACE_BEFORE_QUOTE.sub("", "\n".join(lines))).replace("\0", "")
    result = None
    with _DETECTOR_LOCK, suppress(clevercsv.Error):
        result = clevercsv.Detector().detect(sample, delimiters=[x[0] for x in candidates])
    if result is None or result.delimiter not in candidates:
        # A tie, as in a file of one or two lines.
        separator = max(candidates, key=sample.count)
        return Dialect(separator if separator in sample else NO_SEPARATOR)
    if result.quotechar in ('"', "'"):
        has_escapes = result.escapechar == "\\" and f"\\{result.quotechar}" in sample
        return Dialect(result.delimiter, result.quotechar, "\\" if has_escapes else None)
    # Only tab-separated files commonly contain quote characters without using them to quote.
    return Dialect(result.delimiter, None if result.delimiter == "\t" and '"' in sample else '"')


def _find_header_separator(lines: list[str], expected: ExpectedColumns) -> str | None:
    """Return the separator with which the first line names the most expected columns."""
    counts = {
        separator: expected.count_names(lines[0].split(separator))
        for separator in _SEPARATORS
        if separator in lines[0] and not (expected.is_text_only and f"{separator} " in lines[0])
    }
    if any(counts.values()):
        return max(counts, key=counts.__getitem__)
    return NO_SEPARATOR if expected.is_text_only and expected.count_names(lines[:1]) else None


def _has_key_field(lines: list[str], separator: str, expected: ExpectedColumns) -> bool:
    """Return whether `lines` start or end with an id or a label, and are not just sentences."""
    rows = [line.split(separator) for line in lines[len(lines) // 10 :]]
    if sum(len(row) > 1 for row in rows) < 0.95 * len(rows):
        return False
    for keys in ([row[index].strip() for row in rows] for index in (0, -1)):
        are_ids = all(re.fullmatch(r"\S*\d", key) for key in keys)
        are_labels = expected.categories.issuperset(map(normalize_label, keys))
        are_repeated = len(set(keys)) <= len(keys) / 2 and " " not in "".join(keys)
        if separator == "\t" or are_ids or are_labels or are_repeated:
            return True
    return False


def _is_aligned(lines: list[str]) -> bool:
    if len(lines) < 3 or any(mark in line for line in lines[:2] for mark in ",;\t|"):
        return False
    gap_counts = {len(re.findall(r"(?<=\S) {2,}(?=\S)", line)) for line in lines[:-1]}
    word_counts = {len(line.split()) for line in lines[:-1]}
    return len(gap_counts) == 1 and gap_counts != {0} and len(word_counts) > 1


def _is_whitespace_separated(lines: list[str], separator: str) -> bool:
    body = lines[len(lines) // 4 :]
    rows = [line.split() for line in body]
    field_count, proportion = _find_mode([len(row) for row in rows])
    if field_count < 2 or proportion < 0.9:
        return False
    if separator == "\t":
        # Columns that are aligned with a varying number of tabs.
        return proportion == 1 and _find_mode([line.count("\t") for line in body])[1] < 1
    if separator == "," and any("," in line for line in body):
        return all(_COMMA_NUMBER.fullmatch(cell) for row in rows for cell in row if "," in cell)
    if any(separator in line for line in body):
        return False
    if all('""' in row for row in rows):
        return True
    # Sentences of equal length under a one-word header are one column.
    has_numbers = all(any(cell[-1].isdigit() for cell in row) for row in rows)
    name_count = len(lines[0].split())
    has_header = len(lines) > 2 and name_count > 1 and field_count - name_count in (0, 1)
    return has_header or (has_numbers and field_count > 2)


def _is_one_column(lines: list[str], separator: str) -> bool:
    """Return whether `separator` is only punctuation, under a header that lacks it."""
    if separator in lines[0]:
        return False
    if separator == "," and all(_COMMA_NUMBER.fullmatch(x) or "," not in x for x in lines):
        return True
    body = lines[len(lines) // 2 :]
    counts = [line.count(separator) for line in body]
    punctuation_count = sum(line.count(f"{separator} ") for line in body)
    mode, proportion = _find_mode(counts)
    return (mode == 0 and not any(counts[:-2])) or (
        punctuation_count > sum(counts) / 2 and proportion < 0.8
    )


def _find_mode(counts: list[int]) -> tuple[int, float]:
    mode, frequency = Counter(counts).most_common(1)[0]
    return mode, frequency / len(counts)
