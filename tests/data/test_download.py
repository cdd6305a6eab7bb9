"""Every address here is a loopback server's, and every archive is made up."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from gnb.data import DataError, builtin, download, load_builtin, needs_download

SMS, VOICE = "SMS spam", "Parkinson's voice"
MEMBERS = {
    SMS: b'ham\t"See you at six\nspam\tWin a "prize" now\nham\tNA\n',
    VOICE: b"name,pitch,status\nv_S01_1,120.5,1\nv_S01_2,121,1\nv_S02_1,200,0\n",
}


def make_zip(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return file.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.request_count += 1
        if self.server.is_stalled:
            self.server.released.wait()
            return
        archive = self.server.archives.get(self.path)
        self.send_response(404 if archive is None else 200)
        self.send_header("Content-Length", str(len(archive or b"")))
        self.end_headers()
        self.wfile.write(archive or b"")

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.archives, server.request_count = {}, 0
    server.is_stalled, server.released = False, threading.Event()
    remote_files = {}
    for name, remote in builtin.REMOTE_FILES.items():
        server.archives[f"/{remote.member}"] = make_zip(remote.member, MEMBERS[name])
        url = f"http://127.0.0.1:{server.server_port}/{remote.member}"
        digest = hashlib.sha256(MEMBERS[name]).hexdigest()
        remote_files[name] = download.RemoteFile(url, remote.member, digest)
    monkeypatch.setattr(builtin, "REMOTE_FILES", remote_files)
    monkeypatch.setenv(download.CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.released.set()
    server.shutdown()
    server.server_close()


def test_dataset_is_downloaded_once(server):
    assert needs_download(SMS)
    data = load_builtin(SMS)
    assert data.features["message"].to_list() == ['"See you at six', 'Win a "prize" now', "NA"]
    assert not needs_download(SMS)
    assert load_builtin(SMS).feature_types == {"message": "text"}
    assert server.request_count == 1


def test_recordings_are_grouped_by_subject():
    data = load_builtin(VOICE)
    assert list(data.groups) == ["v_S01", "v_S01", "v_S02"]
    assert list(data.labels) == ["Parkinson's", "Parkinson's", "healthy"]
    assert list(data.features) == ["pitch"]


def test_corrupt_cache_is_downloaded_again(server, tmp_path):
    load_builtin(SMS)
    (tmp_path / "cache" / "SMSSpamCollection").write_text("ham\tcut")
    assert needs_download(SMS)
    assert (len(load_builtin(SMS)), server.request_count) == (3, 2)


@pytest.mark.parametrize(
    ("archive", "code"),
    [
        (make_zip("SMSSpamCollection", b"ham\tother\n"), "download_corrupt"),
        (make_zip("readme", b"moved"), "download_corrupt"),
        (b"<html>Sign in to this network</html>", "download_corrupt"),
        (None, "download_refused"),
    ],
    ids=["other content", "other member", "no archive", "not found"],
)
def test_invalid_response_is_not_cached(server, tmp_path, get_error_code, archive, code):
    server.archives["/SMSSpamCollection"] = archive
    assert get_error_code(load_builtin, SMS) == code
    assert not list((tmp_path / "cache").glob("*"))


def test_stalled_server_times_out(server, monkeypatch, get_error_code):
    server.is_stalled = True
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.1)
    assert get_error_code(load_builtin, SMS) == "download_unreachable"


def test_offline_error_has_the_url(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(DataError, match=builtin.REMOTE_FILES[VOICE].url):
        load_builtin(VOICE)


def test_unwritable_cache_raises(tmp_path, get_error_code):
    (tmp_path / "cache").write_text("a file, not a directory")
    assert get_error_code(load_builtin, SMS) == "cache_not_writable"
