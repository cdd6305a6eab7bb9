import gzip
import io

import pandas as pd
import pytest

from gnb.data import MAX_BYTES, MAX_CLASSES, MAX_COLUMNS, DataError, limits, read_table


def test_large_file_is_rejected_with_the_batch_recipe(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(DataError, match="partial_fit") as raised:
        read_table(tmp_path / "huge.csv")
    assert raised.value.code == "too_many_bytes"


def test_decompressed_size_counts(monkeypatch, make_xlsx, get_error_code):
    rows = [["x" * 500, "a"], ["y" * 500, "b"]] * 500
    frame = pd.DataFrame(rows, columns=["text", "kind"])
    files = [gzip.compress(frame.to_csv().encode()), frame.to_parquet(), make_xlsx(Data=rows)]
    monkeypatch.setattr(limits, "MAX_BYTES", 50_000)
    assert {get_error_code(read_table, file) for file in files} == {"too_many_bytes"}


def test_column_limit(read_content, get_error_code):
    def make_lines(width):
        return [",".join(f"x{i}" for i in range(width)), *(",".join(x * width) for x in "12")]

    assert read_content(make_lines(MAX_COLUMNS)).frame.shape == (2, MAX_COLUMNS)
    assert get_error_code(read_content, make_lines(MAX_COLUMNS + 1)) == "too_many_columns"


def test_cell_limit(
    read_content, reference_frame, reference_rows, make_xlsx, monkeypatch, get_error_code
):
    reference_frame.to_excel(ods := io.BytesIO(), engine="odf")
    files = [reference_frame, reference_frame.to_parquet(), reference_frame.to_json(), ods]
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    codes = {get_error_code(read_content, x) for x in [*files, make_xlsx(Data=reference_rows)]}
    assert codes == {"too_many_cells"}


def test_distant_cell_is_rejected_before_allocation(make_xlsx, reference_rows, get_error_code):
    workbook = make_xlsx(lambda sheet: sheet.cell(1_000_000, 4_000, "x"), Data=reference_rows)
    assert get_error_code(read_table, workbook) == "too_many_cells"


def test_class_limit(read_content, get_error_code):
    def read_classes(class_count):
        return read_content(["x,class", *(f"{i / 8},c{i % class_count}" for i in range(1_000))])

    assert len(read_classes(MAX_CLASSES).to_dataset().class_names) == MAX_CLASSES
    assert get_error_code(read_classes(MAX_CLASSES + 1).to_dataset) == "too_many_classes"
