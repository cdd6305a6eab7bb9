import bz2
import gzip
import io
import json
import lzma
import os
import sys
import zipfile
from dataclasses import asdict

import pytest

from gnb.data import ReadingConventions, read_table


def make_zip(**members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", " ", "::"])
@pytest.mark.parametrize("cell", ["café", '"café"', '"café'])
def test_path_gives_the_same_table_as_bytes(tmp_path, encoding, separator, cell):
    rows = [["x", "drink", "class"], *([f"{i}.5", "thé", "ab"[i % 2]] for i in range(20))]
    rows[9][1] = cell
    content = "\n".join(map(separator.join, rows)).encode(encoding)
    (path := tmp_path / "drinks.csv").write_bytes(content)
    actual, expected = read_table(path), read_table(content)
    path.write_bytes(b"")  # The table must not refer to the file any more.
    assert actual.frame.equals(expected.frame) and actual.notes == expected.notes
    assert actual.to_dataset().features.shape == (20, 2)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/fd")
def test_pipe_is_read_and_empty_file_is_reported(tmp_path, get_error_code):
    read_descriptor, write_descriptor = os.pipe()
    with os.fdopen(write_descriptor, "wb") as pipe:
        pipe.write(b"x,class\n1.5,a\n2.5,b\n")
    with os.fdopen(read_descriptor, "rb"):
        assert read_table(f"/dev/fd/{read_descriptor}").frame["x"].to_list() == [1.5, 2.5]
    (path := tmp_path / "empty.csv").touch()
    assert get_error_code(read_table, path) == "empty_file"


def test_path_and_open_file(reference_frame, tmp_path, assert_matches_reference):
    reference_frame.to_csv(path := tmp_path / "pets.xlsx", index=False)
    with path.open("rb") as file:
        for source in (path, str(path), file, file):
            assert_matches_reference(table := read_table(source))
            assert table.name == "pets.xlsx"


def test_clean_file_has_only_the_target_message(read_content, reference_frame, get_codes):
    table = read_content(reference_frame)
    assert get_codes(table) == ["target_named"]
    assert table.notes == [str(table.messages[0])]


@pytest.mark.parametrize(
    "compress", [gzip.compress, bz2.compress, lzma.compress, lambda data: make_zip(pets=data)]
)
def test_compressed_files(read_content, reference_frame, assert_matches_reference, compress):
    assert_matches_reference(read_content(compress(reference_frame.to_csv(index=False).encode())))


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "empty_file"),
        (b" \n,,\n", "empty_file"),
        (b"length,mass,kind\n", "no_rows"),
        (b"%PDF-1.7 ...", "unsupported_format"),
        (b"<!DOCTYPE html><html>", "unsupported_format"),
        (b"1 1:0.5 2:3\n0 1:2 4:1\n", "unsupported_format"),
        (bytes(range(256)) * 4, "unsupported_format"),
        (gzip.compress(b"a,b\n1,2\n" * 9)[:-12], "corrupt_file"),
        (make_zip(train="a", test="b"), "ambiguous_archive"),
        (make_zip(inner=make_zip(deep="a")), "nested_archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_content_without_a_table_raises(get_error_code, content, code):
    assert get_error_code(read_table, content) == code


def test_invalid_arguments_raise(tmp_path, reference_frame, get_error_code):
    assert get_error_code(read_table, tmp_path / "absent.csv") == "unreadable_file"
    assert get_error_code(read_table, io.StringIO("a,b")) == "invalid_source"
    assert get_error_code(read_table, reference_frame) == "invalid_source"
    assert get_error_code(read_table, b"a,b", decimal=";") == "invalid_decimal"
    assert get_error_code(read_table, b"a,b", separator='"') == "invalid_separator"


def test_conventions_round_trip_through_json(read_with_columns):
    conventions = read_with_columns(mass=["1,5 kg", "2 kg", "-999", "3 kg"]).conventions
    assert ReadingConventions(**json.loads(json.dumps(asdict(conventions)))) == conventions
    assert (conventions.decimals["mass"], conventions.units) == (",", {"mass": "kg"})
    assert conventions.missing_codes == {"mass": ["-999"]}


def test_reading_opens_no_file_for_writing(reference_frame, reference_rows, make_xlsx, monkeypatch):
    text = reference_frame.to_csv(index=False).encode()
    uploads = [text, make_zip(x=text), reference_frame.to_parquet(), make_xlsx(x=reference_rows)]
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    written_paths, is_recording = [], True

    def record_write(event, arguments):
        if is_recording and event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            written_paths.append(arguments[0])

    sys.addaudithook(record_write)
    row_counts = [len(read_table(upload).frame) for upload in uploads]
    is_recording = False
    assert (row_counts, written_paths) == ([30] * 4, [])
