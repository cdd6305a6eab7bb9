"""Rules for single cells: padding, missing-value markers, dates and equivalent spellings."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# A byte-order mark occurs mid-file where exports were concatenated.
PADDING = " \t\r\n\f\0\x1a\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"

_SPREADSHEET_ERRORS = (
    "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! "
    "#NV #WERT! #BEZUG! #ZAHL! #N/D #VALEUR! #¡VALOR! #¡DIV/0! #Н/Д"
)
# No class is called "?", one may be called "NA", and "None" is missing only among numbers.
STRICT_NA_VALUES = frozenset(
    {"\\N", "<NA>", "(?)", "¿?", *_SPREADSHEET_ERRORS.split()}
    | {mark * length for mark in "?？" for length in range(1, 13)}
    | {mark * length for mark in "_." for length in range(3, 13)}
)
DEFAULT_NA_VALUES = STRICT_NA_VALUES | {
    *("NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a.", "NaN", "nan", "NAN", "NaT"),
    *("NULL", "null", "Null", "(null)", "."),
}
NUMERIC_NA_VALUES = DEFAULT_NA_VALUES | {
    *("None", "none", "NONE", "Na", "Nan", "nil", "-", "--", "---", "–", "—", ".."),
    *("missing", "Missing", "MISSING", "unknown", "Unknown", "UNKNOWN"),
}

_WORD = r"[^\W\d_]{3,12}\.?"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|m[aä]r(?:ch)?|apr(?:il)?|ma[yi]|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)\.?"
)
_MONTH_STEM = (
    "jan|ene|gen|f[eé][bv]|m[aä]r|a[pbv]r|m[ae][yig]|ju[nli]|giu|lug|a[uo][gû]|ag[uo]|se[pt]"
    "|o[ckut]t|nov|d[eéi][czs]|янв|фев|мар|апр|ма[йя]|ию[нл]|авг|сен|окт|ноя|дек"
)
_DAY = r"(?:[0-2]?\d|3[01])(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?:19|20)\d\d"
_TIME = (
    r"(?:[^\W\d]{2} ?)?(?:[01]?\d|2[0-4]):\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.? ?m\.?)?"
    r"(?: ?[a-z]{1,5})?(?: ?[+-]\d\d?(?::?\d\d)?)?(?: \(.+\))?"
)
_CALENDAR_DATE = "|".join(
    [
        r"\d{4}[-/.] ?\d\d?[-/.] ?\d\d?\.?|\d\d?[-/.] ?\d\d?[-/.] ?(?:\d{4}|\d\d)",
        rf"{_YEAR}(?:-[01]\d|-?q[1-4]|-w\d\d)|\d{{4}}[年년] ?\d\d?[月월](?: ?\d\d?[日일])?",
        # Between a day and a year, any word is a month, whatever its language.
        rf"{_DAY}[ /-]?(?:de |of )?{_WORD},?[ /-]?(?:del? )?{_YEAR}(?: ?г\.?)?",
        rf"{_WORD}[ /-]{_DAY},?[ /-](?:{_TIME} )?{_YEAR}|{_YEAR}[ /-]{_WORD}[ /-]{_DAY}",
        rf"{_DAY}[ /-]?{_MONTH}(?:,?[ /-]?\d\d)?|{_MONTH}[ /-](?:{_DAY}(?:,? \d\d)?|\d\d)",
        rf"(?:{_MONTH_STEM})[^\W\d]{{0,7}}\.?,?[ /-](?:de )?{_YEAR}",
    ]
)
_DATE = re.compile(
    rf"(?:{_WORD},? )?(?:{_CALENDAR_DATE})(?:,?(?: [^\W\d]{{1,5}} | +|t){_TIME})?|{_TIME}",
    re.IGNORECASE,
)
_PLAIN_PUNCTUATION = str.maketrans("‘’“”–—−", "''\"\"---")
_TURKISH_I = str.maketrans("İı", "ii")
_ZERO_FRACTION = re.compile(r"^([+-]?\d+)\.0+$")
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+|#")
_AMBIGUOUS_FLOAT = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def trim_cells(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Strip the padding of string cells, and make the empty ones null."""
    # Most columns start and end with printable ASCII in every cell, and need no copy.
    if all(
        _is_printable(data)
        or (
            _is_printable(data.take(offsets[:-1] - offsets[0], mode="clip"))
            and _is_printable(data.take(offsets[1:] - (offsets[0] + 1), mode="clip"))
        )
        for offsets, data in _iter_buffers(cells)
    ):
        return cells
    return mask_values(pc.utf8_trim(cells, PADDING), [""])[0]


def has_character(cells: pa.ChunkedArray, characters: str) -> bool:
    """Return whether any cell contains one of `characters`, without a pass per cell."""
    encoded = [character.encode() for character in characters]
    # A chunk of higher ASCII bytes, such as digits, needs no search. As int8, others are negative.
    limit = max((each[0] for each in encoded if each.isascii()), default=-1)
    chunks = (data for _, data in _iter_buffers(cells) if data.view(np.int8).min() <= limit)
    return any(each in content for content in map(np.ndarray.tobytes, chunks) for each in encoded)


def has_only_numeric_characters(cells: pa.ChunkedArray) -> bool:
    """Return whether all characters are from "-" to "9": digits, points, dashes and slashes."""
    return all(x.min() >= ord("-") and x.max() <= ord("9") for _, x in _iter_buffers(cells))


def has_leading_zero(cells: pa.ChunkedArray) -> bool:
    """Return whether any cell of two or more bytes starts with 0."""
    return any(
        (
            (data.take(offsets[:-1] - offsets[0], mode="clip") == ord("0")) & (np.diff(offsets) > 1)
        ).any()
        for offsets, data in _iter_buffers(cells)
    )


def _is_printable(data: np.ndarray) -> bool:
    """Return whether all bytes are ASCII above the space. As int8, other bytes are negative."""
    return bool(data.view(np.int8).min() > ord(" "))


def _iter_buffers(cells: pa.ChunkedArray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the cell offsets and the UTF-8 bytes of each chunk that has any text."""
    for chunk in filter(len, cells.chunks):
        _, offset_buffer, data = chunk.buffers()
        offsets = np.frombuffer(offset_buffer, np.int32, len(chunk) + 1, 4 * chunk.offset)
        if offsets[-1] > offsets[0]:
            yield offsets, np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]]


def mask_values(
    cells: pa.ChunkedArray, values: Collection[str]
) -> tuple[pa.ChunkedArray, list[str]]:
    """Return `cells` with `values` made null, and those of `values` that occurred."""
    is_match = pc.is_in(cells, pa.array(values, pa.string()))
    if not pc.any(is_match).as_py():
        return cells, []
    return pc.if_else(is_match, None, cells), sorted(pc.unique(cells.filter(is_match)).to_pylist())


def sample_cells(cells: pa.ChunkedArray, size: int) -> list[str]:
    """Return about `size` trimmed non-null cells, in ten evenly spaced runs."""
    filled = cells.drop_null() if cells.null_count else cells
    starts = range(0, len(filled), max(size, len(filled)) // 10)
    runs = (filled.slice(start, size // 10).to_pylist() for start in starts)
    return [cell.strip(PADDING) for run in runs for cell in run]


def is_date(text: str) -> bool:
    return len(text) < 80 and _DATE.fullmatch(normalize_characters(text)) is not None


def format_stored_number(value: float) -> str:
    """Format a typed number. A fourth decimal keeps 1.234 from being read as a thousand."""
    text = repr(value).removesuffix(".0")
    return f"{text}0" if _AMBIGUOUS_FLOAT.fullmatch(text) else text


def normalize_characters(text: str) -> str:
    """Replace full-width letters, curly quotes and long dashes by their plain forms."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", text).translate(_PLAIN_PUNCTUATION)


def normalize_label(text: str) -> str:
    """Return the key that spellings of one label share: "Setosa" and "setosa.", or 1 and 1.0."""
    key = " ".join(normalize_characters(text).translate(_TURKISH_I).casefold().split())
    return _ZERO_FRACTION.sub(r"\1", key).removesuffix(".") or key


@lru_cache(maxsize=64)
def split_name(name: str) -> tuple[str, ...]:
    """Return the lower-case, unaccented words of a snake_case, camelCase or spaced name."""
    letters = unicodedata.normalize("NFKD", name)
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return tuple(word.lower() for word in _NAME_WORD.findall(unaccented))


def normalize_name(name: str) -> str:
    """Return a column name without case, accents and punctuation."""
    return "".join(split_name(name)) or name
