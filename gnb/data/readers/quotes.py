"""Quote characters in delimited text: verify that they are strict CSV, or else make them so."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from gnb.data.raw_table import Bytes
from gnb.data.readers.dialect import Dialect
from gnb.formatting import quote_text
from gnb.i18n import Message

_BLOCK_BYTES = 2**21


class _BlockScan(NamedTuple):
    is_strict: bool
    is_multiline: bool
    ends_in_quotes: bool


def normalize_quotes(
    text: Bytes, dialect: Dialect, messages: list[Message]
) -> tuple[Bytes, Dialect]:
    """Remove spaces before a quoted field, and escape a quote character that opens no field.

    Arrow would let the latter swallow all rows up to the next quote character.
    """
    if dialect.quote is None or text.find(dialect.quote.encode()) < 0:
        return text, dialect
    is_strict, is_multiline = _scan_quotes(text, dialect.quote, dialect.separator)
    if is_strict and not dialect.escape:
        return text, replace(dialect, is_multiline=is_multiline)
    quote, boundaries = dialect.quote.encode(), f"{dialect.separator}\r\n".encode()
    q, b = dialect.quote, re.escape(boundaries.decode())
    content = rf"[^{q}\\]++|{q}{q}|\\[\s\S]" if dialect.escape else f"[^{q}]++|{q}{q}"
    quoted = f"{q}(?:{content})*+{q}(?= *+(?![^{b}]))"
    regular_text = re.compile(f"(?:[^{q}]++|(?<![^{b}]){quoted}|(?<=[^ {b}]){q})*+".encode())
    field = re.compile(f"({quoted})|{q}(?:[^{q}\r\n]*+{q})?[^{b}]*+".encode())
    parts, literal_fields, position = [], [], 0
    while (run := regular_text.match(text, position)) and (match := field.match(text, run.end())):
        before = run[0].rstrip(b" ")
        start = position + len(before)
        if match[1] and (start == 0 or text[start - 1] in boundaries):
            parts += [before, match[1]]
            position = match.end()
        elif start < match.start():
            parts += [run[0], quote]
            position = match.start() + 1
        else:
            literal_fields.append(match[0])
            parts += [before, quote, match[0].replace(quote, quote * 2), quote]
            position = match.end()
    if literal_fields:
        messages.append(
            Message(
                "unbalanced_quotes",
                "Quotation marks that do not enclose a cell were kept as text, as in {cell}.",
                cell=quote_text(literal_fields[0].decode()),
            )
        )
    return b"".join([*parts, text[position:]]), replace(dialect, is_multiline=True)


def _scan_quotes(text: Bytes, quote: str, separator: str) -> tuple[bool, bool]:
    """Return whether every `quote` is strict CSV, and whether a quoted field may span lines."""
    data = np.frombuffer(text, np.uint8)
    is_neighbor = np.isin(np.arange(256), list(f"{quote}{separator}\r\n".encode()))

    def scan_block(bounds: tuple[int, int], starts_in_quotes: bool = False) -> _BlockScan:
        block = data[slice(*bounds)]
        indices = np.flatnonzero((block == ord(quote)) | (block <= ord("\r")))
        characters = block[indices]
        is_quote = characters == ord(quote)
        is_inside = np.logical_xor.accumulate(is_quote) ^ starts_in_quotes
        # The bytes before opening quotes and after closing ones. Clipping passes the text's ends.
        neighbors = data.take((indices + (bounds[0] + 1) - 2 * is_inside)[is_quote], mode="clip")
        return _BlockScan(
            bool(is_neighbor[neighbors].all()),
            bool((is_inside & ~is_quote & (characters != ord("\t"))).any()),
            starts_in_quotes != bool(np.count_nonzero(is_quote) % 2),
        )

    # Blocks start at a line, and so outside quotes unless a field spans lines.
    end = text.rfind(quote.encode()) + 1
    offsets = range(_BLOCK_BYTES, end, _BLOCK_BYTES)
    starts = [max(x, text.find(b"\n", x, min(end, x + _BLOCK_BYTES))) for x in offsets]
    blocks = list(pairwise([0, *starts, end]))
    in_quotes = is_multiline = False
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        for bounds, scan in zip(blocks, pool.map(scan_block, blocks), strict=True):
            is_strict, has_line_break, in_quotes = scan_block(bounds, True) if in_quotes else scan
            if not is_strict:
                return False, True
            is_multiline |= has_line_break
    return not in_quotes, is_multiline
