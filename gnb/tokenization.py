"""Tokens of a text, and detection of free-text columns."""

import unicodedata
from itertools import pairwise

import pandas as pd
import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_UNSPACED_RUN = regex.compile(rf"[{_UNSPACED}]+")
_SPACED_TOKEN = regex.compile(
    r"\w+|\p{Sc}|\p{Emoji_Presentation}|(?![©®])\p{Extended_Pictographic}"
)
# Variation selectors count as word characters, and case folding leaves İ with a combining dot.
_IGNORED_MARKS = regex.compile("[\ufe0e\ufe0f]|(?<=i)\u0307")
_SAMPLE_SIZE = 2_000


def tokenize_text(text: str) -> list[str]:
    """Split `text` into lower-case words, currency signs and emoji.

    Parameters
    ----------
    text : str
        In a script without spaces, each character and each pair of characters is a token.

    Examples
    --------
    >>> tokenize_text("Win £5 NOW")
    ['win', '£', '5', 'now']
    """
    if text.isascii():
        return list(_SPACED_TOKEN.findall(text.lower()))
    text = _normalize_text(text)
    tokens: list[str] = _SPACED_TOKEN.findall(_UNSPACED_RUN.sub(" ", text))
    for run in _UNSPACED_RUN.findall(text):
        tokens += run
        tokens += map("".join, pairwise(run))
    return tokens


def remove_token(text: str, token: str) -> str:
    """Return `text` in lower case, with each occurrence of `token` replaced by a space.

    Parameters
    ----------
    text : str
    token : str
        One of the results of `tokenize_text`.

    Examples
    --------
    >>> remove_token("Win a window", "win")
    '  a window'
    """
    pattern = regex.escape(token)
    if regex.match(r"\w", token) and not _UNSPACED_RUN.match(token):
        word_character = rf"[^\W{_UNSPACED}]"
        pattern = rf"(?<!{word_character}){pattern}(?!{word_character})"
    return str(regex.sub(pattern, " ", _normalize_text(text)))


def is_free_text(column: pd.Series) -> bool:
    """Return whether the cells of `column` are sentences, and not the names of categories.

    Parameters
    ----------
    column : Series of shape (n_samples,)

    Examples
    --------
    >>> is_free_text(pd.Series(["see you at six", "call me when you land"]))
    True
    """
    cells = column.iloc[:: max(1, len(column) // _SAMPLE_SIZE)].dropna().astype(str).tolist()
    if not cells:
        return False
    mean_word_count = sum(map(_estimate_word_count, cells)) / len(cells)
    distinct_count = len(set(cells))
    is_varied = distinct_count > len(cells) / 2 or distinct_count > 200
    if is_varied and 1.8 <= mean_word_count < 2.5:
        # Phrases this short are text only if they share their tokens.
        return len({token for cell in cells for token in tokenize_text(cell)}) < distinct_count / 2
    return mean_word_count >= (2.5 if is_varied else 4.5)


def _normalize_text(text: str) -> str:
    return str(_IGNORED_MARKS.sub("", unicodedata.normalize("NFKC", text).casefold()))


def _estimate_word_count(text: str) -> float:
    unspaced_length = sum(map(len, _UNSPACED_RUN.findall(text)))
    return float(len(_UNSPACED_RUN.sub(" ", text).split()) + unspaced_length / 1.6)
