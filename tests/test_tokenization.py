import pandas as pd
import pytest

from gnb.tokenization import is_free_text, remove_token, tokenize_text


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don't WIN $5!", ["don", "t", "win", "$", "5"]),
        ("Straße ＷＩＮ ©2024", ["strasse", "win", "2024"]),
        ("好西瓜 ok", ["ok", "好", "西", "瓜", "好西", "西瓜"]),
        ("❤️ ☹️ ❤ 😀", ["❤", "☹", "❤", "😀"]),
        ("❤️love✔️", ["❤", "love", "✔"]),
        ("İyi iyi İYİ", ["iyi"] * 3),
    ],
)
def test_tokenize_text(text, tokens):
    assert tokenize_text(text) == tokens


@pytest.mark.parametrize("text", ["Win a window, win", "İyi ❤️ değil ☹️", "好西瓜 ok £5"])
def test_remove_token_removes_every_occurrence(text):
    for token in tokenize_text(text):
        assert token not in tokenize_text(remove_token(text, token))


def test_remove_token_keeps_longer_words():
    assert tokenize_text(remove_token("Win a window, win", "win")) == ["a", "window"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["see you at six", "call me when you land", None], True),
        (["这个西瓜非常好吃", "今天的天气不太好"], True),
        (["New York", "Los Angeles"] * 5, False),
        ([None], False),
    ],
)
def test_is_free_text(cells, expected):
    assert is_free_text(pd.Series(cells)) is expected
