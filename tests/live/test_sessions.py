import gc
import json
from contextvars import ContextVar

import numpy as np
import pytest

from gnb.errors import InputError
from gnb.live.messages import cache_latest, encode_message, read_number
from gnb.live.sessions import LiveSession, find_session
from gnb.live.text import parse_markdown
from gnb.markdown import escape_markdown
from gnb.plot.layout import FigureSpec


def create_session(compute_frame, value=frozendict(x=1, y=2)):
    session = LiveSession()
    session.register_view("view", "channel", value, compute_frame)
    return session


def test_changes_override_each_sessions_own_value():
    sessions = [create_session(dict, {"x": 0, "y": index}) for index in range(30)]
    for index, session in enumerate(sessions):
        results = find_session(session.token).compute_results(["view", "unknown"], {"x": 5})
        assert results == {"view": {"frame": {"x": 5, "y": index}}}


def test_token_expires_with_its_session():
    token = create_session(dict).token
    gc.collect()
    assert find_session(token) is None


def test_handler_runs_in_the_context_of_its_registration():
    language = ContextVar("language", default="en")
    with language.set("zh"):
        session = create_session(lambda _: {"language": language.get()})
    assert session.compute_results(["view"], {})["view"]["frame"] == {"language": "zh"}


def test_bug_in_a_handler_is_logged_and_not_disclosed(caplog):
    result = create_session(lambda value: value["secret"]).compute_results(["view"], {})["view"]
    assert "secret" not in result["error"] and "secret" in caplog.text


@pytest.mark.parametrize("number", [None, "1", True, float("nan"), 11, [1]])
def test_read_number_rejects_invalid_values(number):
    with pytest.raises(InputError):
        read_number({"x": number}, "x", 0, 10)


def test_cache_latest_computes_once_per_value():
    calls = []
    compute = cache_latest(calls.append)
    for x in (1, 1, 2, 2, 1):
        compute({"x": x})
    assert calls == [{"x": 1}, {"x": 2}, {"x": 1}]


def test_figure_is_encoded_as_strict_json():
    figure = FigureSpec([{"x": np.array([1, np.nan]), "y": [np.inf, np.int64(2)]}], {})
    expected = {"data": [{"x": [1, None], "y": [None, 2]}], "layout": {}}
    assert json.loads(encode_message(figure)) == expected


@pytest.mark.parametrize(
    "name",
    [">50K", "**a** _b_ `c`", "![x](http://a/b.png)", "a\\*", "1. <b>$x$", "`` :smile:`", "好"],
)
def test_escaped_name_survives_parse_markdown(name):
    spans = parse_markdown(f"It is **{escape_markdown(name)}**.")
    assert [span["text"] for span in spans] == ["It is ", name, "."]
