"""From a source to a `RawTable`: read, detect the format, decompress, decode and parse.

The content decides the format, since extensions are often wrong. Nothing is written to disk.
"""

import bz2
import codecs
import gzip
import io
import lzma
import mmap
import os
import re
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import filterfalse, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
lazy import chardet

from gnb.data import limits
from gnb.data.raw_table import Bytes, RawTable, ReadOptions
from gnb.data.readers.arff import ARFF_SIGNATURE, parse_arff
from gnb.data.readers.delimited import parse_delimited, split_embedded_rows
from gnb.data.readers.json_records import JSON_SIGNATURE, parse_json
from gnb.data.readers.parquet import parse_parquet
from gnb.data.readers.workbook import parse_workbook
from gnb.errors import DataError
from gnb.formatting import QuotedList, quote_text
from gnb.i18n import Message

type FileSource = str | os.PathLike[str] | bytes | BinaryIO

_UNICODE_ENCODINGS = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WINDOWS_ENCODINGS = (
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("gb18030", "big5hkscs", "cp932", "cp949"),
)
ENCODINGS = (*_UNICODE_ENCODINGS, *_WINDOWS_ENCODINGS, "cp1257", "cp1258", "mac-roman")
_HEAD_BYTES = 8_192
_MAX_EVIDENCE_LINES = 2_000
_UTF8_ALIASES = ("ascii", "utf-8-sig")
_DECOMPRESSORS: dict[str, Callable[[BinaryIO], io.BufferedIOBase]] = {
    "application/gzip": lambda file: gzip.GzipFile(fileobj=file),
    "application/x-bzip2": bz2.BZ2File,
    "application/x-xz": lzma.LZMAFile,
}
_UNSUPPORTED_TEXT_SIGNATURES = {
    "HTML/XML": re.compile(rb"\s*<(\?xml|!doctype|html|table)", re.IGNORECASE),
    "LIBSVM": re.compile(rb"(?:[+-]?[\d.]+(?: \d+:[\d.e+-]+){2,} ?\r?\n){2}"),
}
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "content.xml"}
# zipfile raises ValueError or NotImplementedError for some corrupt directories.
_ARCHIVE_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(OSError, EOFError, RuntimeError, ValueError),
)


@dataclass
class _Content:
    """Bytes with their detected format. `encoding` is None unless they are text."""

    data: Bytes
    mime_type: str
    encoding: str | None
    messages: list[Message] = field(default_factory=list)

    @property
    def is_zip(self) -> bool:
        return self.mime_type.endswith(("/zip", ".sheet", ".spreadsheet"))

    @property
    def is_workbook(self) -> bool:
        """Whether decompressed content is a workbook: any other zip archive was unpacked."""
        return self.is_zip or self.mime_type == "application/x-ole-storage"


def get_source_name(source: FileSource) -> str:
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return Path(path).name if isinstance(path, str | os.PathLike) else "table"


def parse_source(source: FileSource, options: ReadOptions) -> RawTable:
    """Return the cells of `source`, from the parser of its format."""
    content = _load_content(source, options)
    if content.is_workbook:
        table = parse_workbook(bytes(content.data), options.sheet)
    elif content.mime_type == "application/vnd.apache.parquet":
        table = parse_parquet(bytes(content.data))
    else:
        table = _parse_text(content, options)
    table.messages[:0] = content.messages
    return split_embedded_rows(table, options)


def _parse_text(content: _Content, options: ReadOptions) -> RawTable:
    text, encoding = _decode_text(content, options.encoding)
    for format_name, signature in _UNSUPPORTED_TEXT_SIGNATURES.items():
        if signature.match(text):
            raise _build_format_error(format_name)
    if JSON_SIGNATURE.match(text):
        table = parse_json(str(text, "utf-8"))
    elif ARFF_SIGNATURE.match(text):
        table = parse_arff(str(text, "utf-8"))
    else:
        table = parse_delimited(text, options)
    table.encoding = encoding
    if not encoding.startswith("utf"):
        message = Message(
            "legacy_encoding",
            "The text was read as {encoding}. If letters look wrong, choose another encoding.",
            encoding=encoding,
        )
        table.messages.insert(0, message)
    return table


def _load_content(source: FileSource, options: ReadOptions) -> _Content:
    """Return the decompressed bytes of `source`, with their format and encoding."""
    content = _detect_format(_read_bytes(source), options)
    try:
        if content.mime_type in _DECOMPRESSORS:
            stream = _DECOMPRESSORS[content.mime_type](io.BytesIO(content.data))
            content = _detect_format(stream.read(limits.MAX_BYTES + 1), options)
        elif member := _find_archive_member(content):
            data = zipfile.ZipFile(io.BytesIO(content.data)).read(member)
            content = _detect_format(data, options)
            content.messages.append(
                Message(
                    "archive_member",
                    "The file {member} was read from the zip archive.",
                    member=quote_text(member),
                )
            )
        if _find_archive_member(content):
            raise DataError(
                Message("nested_archive", "The archive holds another archive. Unpack it first.")
            )
    except DataError:
        raise
    except _ARCHIVE_ERRORS as error:
        raise DataError(
            Message(
                "corrupt_file", "The workbook or archive is damaged or cut short. Save it again."
            )
        ) from error
    return content


def _decode_text(content: _Content, encoding: str | None) -> tuple[Bytes, str]:
    """Return the text as UTF-8 without a byte-order mark, and the encoding that it had."""
    encoding = encoding or content.encoding
    if encoding is None:
        raise _build_format_error(content.mime_type)
    try:
        encoding = codecs.lookup(encoding).name
        encoding = "utf-8" if encoding in _UTF8_ALIASES else encoding
        is_ready = encoding == "utf-8" and _is_valid_utf8(content.data)
        text = content.data if is_ready else str(content.data, encoding).encode()
        return text[3:] if text[:3] == codecs.BOM_UTF8 else text, encoding
    except UnicodeDecodeError as error:
        context = error.object[max(0, error.start - 20) : error.end + 20]
        raise DataError(
            Message(
                "wrong_encoding",
                "The text is not valid {encoding} near {context}. "
                "Choose another encoding, or save it as UTF-8.",
                encoding=encoding,
                context=quote_text(context.decode(encoding, "replace")),
            )
        ) from error
    except (LookupError, ValueError) as error:
        raise DataError(
            Message(
                "unknown_encoding",
                "There is no encoding {encoding}. Choose from {encodings}.",
                encoding=quote_text(encoding),
                encodings=QuotedList(ENCODINGS, len(ENCODINGS)),
            )
        ) from error


def _is_valid_utf8(data: Bytes) -> bool:
    """Validate without the two copies that decoding and encoding would make."""
    buffers = [None, pa.py_buffer(np.array([0, len(data)], np.int64)), pa.py_buffer(data)]
    try:
        pa.Array.from_buffers(pa.large_string(), 1, buffers).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _build_format_error(format_name: str) -> DataError:
    return DataError(
        Message(
            "unsupported_format",
            "The file's format, {format_name}, cannot be read. Save the table as CSV or xlsx.",
            format_name=format_name,
        )
    )


def _read_bytes(source: FileSource) -> Bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    try:
        if isinstance(source, str | os.PathLike):
            limits.validate_byte_count(Path(source).stat().st_size)
            with Path(source).open("rb") as file:
                # A map saves a copy. Pipes, empty files and some network drives have none.
                with suppress(OSError, ValueError):
                    return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                return file.read(limits.MAX_BYTES + 1)
        if hasattr(source, "seekable") and not isinstance(source, io.TextIOBase):
            # An upload is read again whenever an option changes.
            if source.seekable():
                source.seek(0)
            return source.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise DataError(
            Message(
                "unreadable_file",
                "The file {name} could not be opened: {cause}.",
                name=quote_text(get_source_name(source)),
                cause=error.strerror or error,
            )
        ) from error
    raise DataError(
        Message(
            "invalid_source",
            'source must be a path, bytes or a file opened with mode "rb", got {type_name}.',
            type_name=type(source).__name__,
        )
    )


def _detect_format(data: Bytes, options: ReadOptions) -> _Content:
    limits.validate_byte_count(len(data))
    trained = options.expected and options.expected.encoding
    code_pages = [trained] if trained and trained in _WINDOWS_ENCODINGS else _WINDOWS_ENCODINGS
    result = chardet.detect(
        _select_evidence(data),
        include_encodings=[*_UTF8_ALIASES, *_UNICODE_ENCODINGS, *code_pages],
        no_match_encoding=code_pages[0],
        compat_names=False,
        prefer_superset=False,
    )
    mime_type = result["mime_type"] or "application/octet-stream"
    return _Content(data, mime_type, result["encoding"])


def _select_evidence(data: Bytes) -> bytes:
    """Return the distinct words of `data`: numbers and repetitions would mislead chardet."""
    if np.frombuffer(data, np.uint8).max(initial=0) < 128:
        return data[:_HEAD_BYTES]
    if b"\0" in data[:_HEAD_BYTES]:
        return bytes(data)  # UTF-16 or a binary format.
    file = io.BufferedReader(pa.BufferReader(data))
    lines = [file.readline(), *islice(filterfalse(bytes.isascii, file), _MAX_EVIDENCE_LINES)]
    cells = dict.fromkeys(re.split(rb"[,;\t\r\n]", b"".join(lines)))
    return b" ".join(cell for cell in cells if re.search(rb"[A-Za-z]{2}|[\x80-\xff]", cell))


def _find_archive_member(content: _Content) -> str | None:
    """Return the name of the one file in a zip archive, or None for any other content."""
    if not content.is_zip:
        return None
    members = zipfile.ZipFile(io.BytesIO(content.data)).infolist()
    limits.validate_byte_count(sum(member.file_size for member in members))
    names = [member.filename for member in members if not member.is_dir()]
    if _WORKBOOK_MEMBERS.intersection(names) or "encrypted-package" in names:
        return None
    if any(member.flag_bits & 1 for member in members):
        raise DataError(
            Message("password_protected", "The zip archive has a password. Unpack it first.")
        )
    names = [name for name in names if not name.startswith("__MACOSX")]
    if len(names) != 1:
        raise DataError(
            Message(
                "ambiguous_archive",
                "The zip archive holds {file_count:,} files: {names}. "
                "Unpack it, and use the one that has the table.",
                file_count=len(names),
                names=QuotedList(names),
            )
        )
    return names[0]
