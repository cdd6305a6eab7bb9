"""Users' text inside Markdown, where it must stay text."""

import re
from collections.abc import Collection, Iterable

from gnb.formatting import format_list, truncate_text
from gnb.i18n import _

_SYNTAX = re.compile(r"[\\`*\[\]<>#|~$&]|:(?=\S)|(?<![^\W_])_|_(?![^\W_])")
# Links, emoji codes and arrows are found after backslashes are removed, so they need a code span.
_AUTOMATIC = re.compile(r"://|www\.|\S@\S|:[\w+/-]+:|^(<->|->|<-|--|>=|<=|~=)$", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d{1,20}(\.\d{1,20})?")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")
_MAX_NAME_LENGTH = 60


def escape_markdown(text: object, max_length: int = 2_000) -> str:
    """Return `text` on one line, in a form that Markdown shows literally."""
    words = truncate_text(text, max_length).split(" ")
    return _BLOCK_START.sub(r"\1\\", " ".join(map(_escape_word, words)))


def _escape_word(word: str) -> str:
    if not _AUTOMATIC.search(word):
        return _SYNTAX.sub(r"\\\g<0>", word)
    fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
    # Streamlit rewrites icon codes even inside a code span, unless a word joiner separates them.
    word = word.replace(":material/", ":\u2060material/")
    return f"{fence} {word} {fence}"


def format_name(name: object) -> str:
    return escape_markdown(name, _MAX_NAME_LENGTH)


def format_names(names: Collection[object], max_items: int = 3) -> str:
    return format_list(names, max_items, format_name)


def format_class(name: object, max_length: int = _MAX_NAME_LENGTH) -> str:
    """Return a class name for a sentence, where a bare 1 would read as an amount."""
    if _NUMBER.fullmatch(str(name)):
        return _("class {number}", number=name)
    return escape_markdown(name, max_length)


def format_bullets(lines: Iterable[str]) -> str:
    """Return a list of `lines`, which are Markdown already."""
    return "\n".join(f"- {line}" for line in lines)
