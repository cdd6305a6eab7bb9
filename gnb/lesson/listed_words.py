"""Chinese texts whose words are listed with spaces between them, as textbooks print them.

The model splits Chinese into characters and pairs. By hand, each listed word is one token, so it
is replaced by an ASCII placeholder that the tokenizer keeps whole.
"""

from collections.abc import Mapping

import pandas as pd
import regex

_WORD = regex.compile(r"\p{Han}+")
_SPACED_WORDS = regex.compile(r"\p{Han}\s+\p{Han}")
# Longer or more texts than this are not a list of words that someone typed.
_MAX_TEXTS = 1_000
_MAX_MEAN_WORD_LENGTH = 4


def assign_placeholders(texts: pd.Series) -> dict[str, str]:
    """Return a placeholder for each listed Chinese word. Running text gives none.

    Examples
    --------
    >>> list(assign_placeholders(pd.Series(["免费 中奖", "今天 开会"])))
    ['免费', '中奖', '今天', '开会']
    >>> assign_placeholders(pd.Series(["恭喜你中奖了", "今天开会"]))
    {}
    """
    cells = texts.dropna().tolist() if len(texts) <= _MAX_TEXTS else []
    words = [word for cell in cells for word in _WORD.findall(cell)]
    is_spaced = 2 * sum(bool(_SPACED_WORDS.search(cell)) for cell in cells) >= len(cells)
    if not is_spaced or sum(map(len, words)) > _MAX_MEAN_WORD_LENGTH * len(words):
        return {}
    return {word: f"word_{word.encode().hex()}" for word in words}


def replace_words(text: str, placeholders: Mapping[str, str]) -> str:
    """Return `text` with its known words replaced, longest first, also where it has no spaces."""
    pattern = regex.compile(r"\L<words>|(\p{Han})", words=list(placeholders))
    return str(pattern.sub(lambda match: f" {placeholders.get(match[0], '')} ", text))
