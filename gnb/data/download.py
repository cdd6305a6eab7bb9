"""Files that are downloaded on first use and then kept in a cache directory."""

import hashlib
import io
import os
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

lazy import pooch
lazy import requests

from gnb.errors import DataError
from gnb.i18n import Message

CACHE_VARIABLE = "GNB_DATA_DIR"
TIMEOUT_SECONDS = 15.0
_MAX_MEMBER_BYTES = 50_000_000


@dataclass(frozen=True)
class RemoteFile:
    """One member of a zip archive. `sha256` is the member's, so the archive may be repacked."""

    url: str
    member: str
    sha256: str

    def is_cached(self) -> bool:
        try:
            content = (get_cache_directory() / self.member).read_bytes()
        except OSError:
            return False
        return hashlib.sha256(content).hexdigest() == self.sha256

    def fetch_file(self) -> Path:
        """Return the path of the verified member, downloading it unless it is cached."""
        try:
            path = pooch.retrieve(
                self.url,
                f"sha256:{self.sha256}",
                self.member,
                get_cache_directory(),
                downloader=self._download_member,
            )
        except (OSError, zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
            message = _describe_failure(error)
            message.parameters |= {"url": self.url, "member": self.member}
            raise DataError(message) from error
        return Path(path)

    def _download_member(self, url: str, output_file: str, _pooch: object) -> None:
        archive = io.BytesIO()
        pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)(url, archive, None)
        with zipfile.ZipFile(archive) as opened, opened.open(self.member) as member:
            Path(output_file).write_bytes(member.read(_MAX_MEMBER_BYTES))


def get_cache_directory() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or pooch.os_cache("gnb-explorer")).expanduser()


def _describe_failure(error: Exception) -> Message:
    if isinstance(error, requests.HTTPError):
        return Message(
            "download_refused",
            "This data set could not be downloaded: the server answered with status {status}. "
            "Get it from {url} , unzip it, and upload the file {member} instead.",
            status=getattr(error.response, "status_code", "?"),
        )
    if isinstance(error, requests.RequestException):
        return Message(
            "download_unreachable",
            "This data set could not be downloaded: the server did not answer, so this computer "
            "may be offline. Get it from {url} , unzip it, and upload the file {member} instead.",
        )
    if isinstance(error, OSError):
        return Message(
            "cache_not_writable",
            "This data set could not be downloaded: the cache directory is not writable. "
            "Set {variable} to another one.",
            variable=CACHE_VARIABLE,
        )
    return Message(
        "download_corrupt",
        "This data set could not be downloaded: what arrived does not match its checksum. "
        "Get it from {url} , unzip it, and upload the file {member} instead.",
    )
