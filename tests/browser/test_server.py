"""Options of the real server. The launcher binds 127.0.0.1 whatever `server.address` says."""

import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect

from tests.support.browser import open_url, start_server, upload_file, wait_until
from tests.support.fake_browser import create_fake_browser

CLASSROOM_HOST = "classroom.invalid"
CLASSROOM_FLAGS = ("--server.address=0.0.0.0", f"--server.allowedHosts={CLASSROOM_HOST}")


@pytest.fixture
def start_launcher(tmp_path):
    """Return a context manager that yields (server, log_path)."""

    @contextmanager
    def run_launcher(*flags, env=None, headless=True):
        command = [sys.executable, "-m", "tests.support.audited_launcher", *flags]
        (temporary_directory := tmp_path / "server-tmp").mkdir()
        # A proxy on 127.0.0.1 would hide an external request from the audit hook.
        env = {"TMPDIR": str(temporary_directory), "no_proxy": "*", **(env or {})}
        with (
            (log_path := tmp_path / "server.log").open("wb") as log_file,
            start_server(command, env=env, log_file=log_file, headless=headless) as server,
        ):
            assert is_websocket_accepted(server, "127.0.0.1")  # The lifespan has started.
            yield server, log_path

    return run_launcher


def is_websocket_accepted(server, host, origin_host=None):
    headers = {
        "Host": f"{host}:{server.port}",
        "Origin": f"http://{origin_host or host}:{server.port}",
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Key": "A" * 22 + "==",
        "Sec-WebSocket-Version": "13",
    }
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        connection.request("GET", "/_stcore/stream", headers=headers)
        return connection.getresponse().status == 101


def write_table(path, size_bytes):
    rows = "".join(f"{index % 7}.5,{'ab'[index % 2]}\n" for index in range(size_bytes // 6))
    path.write_bytes(f"x,label\n{rows}".encode()[:size_bytes])
    return path


@pytest.mark.parametrize("headless", [False, None])
def test_launcher_opens_a_browser(start_launcher, tmp_path, headless):
    executable, opened_urls = create_fake_browser(tmp_path)
    with start_launcher(env={"BROWSER": str(executable)}, headless=headless) as (server, _):
        wait_until(opened_urls.read_text)
    assert opened_urls.read_text().split() == [server.url]


def test_headless_launcher_only_prints_the_url(start_launcher, tmp_path):
    executable, opened_urls = create_fake_browser(tmp_path)
    with start_launcher(env={"BROWSER": str(executable)}) as (server, log_path):
        with pytest.raises(TimeoutError):
            wait_until(opened_urls.read_text, timeout_seconds=2)
        assert server.url in log_path.read_text()
        assert not is_websocket_accepted(server, CLASSROOM_HOST)


def test_classroom_command_admits_localhost_and_contacts_no_other_host(start_launcher):
    with start_launcher(*CLASSROOM_FLAGS) as (server, log_path):
        assert is_websocket_accepted(server, "localhost")
        assert is_websocket_accepted(server, CLASSROOM_HOST)
        assert not is_websocket_accepted(server, "other.invalid")
        # A foreign origin is the second occasion on which Streamlit looks up its address.
        assert not is_websocket_accepted(server, "localhost", origin_host="other.invalid")
    log = log_path.read_text()
    assert "audit: configured address 0.0.0.0" in log
    assert f"http://{CLASSROOM_HOST}:{server.port}" in log
    assert "audit: blocked" not in log


def test_classroom_command_without_hosts_names_the_missing_option(start_launcher):
    with start_launcher("--server.address=0.0.0.0") as (_, log_path):
        assert "--server.allowedHosts" in log_path.read_text()


def test_large_upload_creates_no_temporary_file(start_launcher, page, tmp_path):
    with start_launcher() as (server, log_path):
        open_url(page, server.url)
        log_length = len(log_path.read_text())
        with page.expect_response(lambda response: response.request.method == "PUT") as upload:
            upload_file(page, write_table(tmp_path / "large.csv", 3_000_000))
        assert upload.value.ok
        assert "audit: temporary file" not in log_path.read_text()[log_length:]


def test_upload_over_the_configured_limit_is_rejected_with_that_limit(
    start_launcher, page, tmp_path
):
    with start_launcher("--server.maxUploadSize=2") as (server, _):
        statuses = []
        page.on("response", lambda response: statuses.append(response.status))
        # Streamlit's frontend counts 10**6 bytes per MB, and its server 2**20.
        for size_bytes in (2 * 10**6 + 1, 2 * 2**20, 3 * 10**6):
            open_url(page, server.url)
            upload_file(page, write_table(tmp_path / "large.csv", size_bytes))
            expect(page.get_by_test_id("stSidebar")).to_contain_text("must be 2.0MB or smaller")
        assert 413 not in statuses
