"""Sentences for a live view, which shows them through `textContent`."""

import re
from itertools import groupby
from typing import TypedDict

_TOKEN = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])|(?P<fence>`+) (?P<code>\S+) (?P=fence)"
    r"|(?P<bold>\*\*)|[^\\`*]+|.",
    re.DOTALL,
)


class Span(TypedDict):
    text: str
    isBold: bool


def parse_markdown(markdown: str) -> list[Span]:
    r"""Split a sentence at its `**` marks, and undo the escaping of `escape_markdown`.

    >>> [(span["text"], span["isBold"]) for span in parse_markdown(r"It is **\>50K**")]
    [('It is ', False), ('>50K', True)]
    """
    pieces, is_bold = [], False
    for match in _TOKEN.finditer(markdown):
        if match["bold"]:
            is_bold = not is_bold
        else:
            pieces.append((is_bold, match["escaped"] or match["code"] or match[0]))
    return [
        {"text": "".join(text for _is_bold, text in group), "isBold": is_group_bold}
        for is_group_bold, group in groupby(pieces, key=lambda piece: piece[0])
    ]
