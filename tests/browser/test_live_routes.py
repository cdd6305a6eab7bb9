"""The guards of the live routes, on a real server and with a real page's token."""

import json
import socket
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from gnb.live.routes import MAX_MESSAGE_BYTES
from tests.support.browser import APP_COMMAND, create_page, open_url, start_server, wait_until


def read_token(page, url):
    with page.expect_websocket(lambda each: "/_live/" in each.url) as opened:
        open_url(page, f"{url}/classify")
    return opened.value.url.partition("token=")[2]


@pytest.fixture(scope="module")
def token(browser, url):
    with create_page(browser) as page:
        yield read_token(page, url)


def open_socket(url, token, host="127.0.0.1", origin="http://{host}:{port}"):
    """Connect to the test's own server. `host` only sets the Host header."""
    port = urlsplit(url).port
    return connect(
        f"ws://{host}:{port}/_live/socket?token={token}",
        sock=socket.create_connection(("127.0.0.1", port)),
        origin=origin and origin.format(host=host, port=port),
        open_timeout=60,
    )


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_own_origin_is_answered(url, token, host):
    with open_socket(url, token, host) as client:
        client.send(json.dumps({"views": ["row-headline/Iris"], "changes": {}}))
        while (reply := client.recv(60)) == "{}":
            pass
        assert "versicolor" in reply


@pytest.mark.parametrize(
    "arguments",
    [
        {"host": "other.invalid"},
        {"origin": "http://other.invalid:{port}"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"origin": None},
        {"token": "unknown"},
        {"token": ""},
    ],
    ids=str,
)
def test_handshake_is_rejected(url, token, arguments):
    with (
        pytest.raises(InvalidStatus) as refusal,
        open_socket(url, **({"token": token} | arguments)),
    ):
        pass
    assert refusal.value.response.status_code == 403


@pytest.mark.parametrize(
    ("message", "expected_code"),
    [
        (json.dumps({"views": [], "changes": {"x": "a" * MAX_MESSAGE_BYTES}}), 1009),
        ("[" * 100_000, 1007),
        ('{"views": 1, "changes": {}}', 1007),
        (b"{}", 1003),
    ],
    ids=["oversized", "nested", "malformed", "binary"],
)
def test_invalid_message_closes_the_socket(url, token, message, expected_code):
    with open_socket(url, token) as client, pytest.raises(ConnectionClosedError) as closure:
        client.send(message)
        client.recv(60)
    assert closure.value.rcvd.code == expected_code


def test_only_scripts_and_style_sheets_are_served(page, url):
    paths = {
        "gnb/live/static/live.css": 200,
        "plotly/plotly.min.js": 200,
        "gnb/live/routes.py": 404,
    }
    assert {path: page.request.head(f"{url}/_live/{path}").status for path in paths} == paths


def test_token_expires_with_its_closed_tab(page):
    def is_refused():
        try:
            with open_socket(server.url, token):
                return False
        except InvalidStatus:
            return True

    with start_server([*APP_COMMAND, "--server.disconnectedSessionTTL=2"]) as server:
        token = read_token(page, server.url)
        assert not is_refused()
        page.close()
        wait_until(is_refused, timeout_seconds=60)
