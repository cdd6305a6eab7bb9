import datetime
import io
import zipfile

import pytest
import xlwt

from gnb.data import DataError


@pytest.mark.parametrize("engine", ["openpyxl", "odf", "xlsxwriter"])
def test_pandas_export(read_content, reference_frame, assert_matches_reference, engine):
    reference_frame.to_excel(file := io.BytesIO(), engine=engine)
    assert_matches_reference(read_content(file), "columns_ignored")


def test_xls(read_content, reference_rows, assert_matches_reference):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("pets")
    for row_index, row in enumerate(reference_rows):
        for column_index, cell in enumerate(row):
            sheet.write(row_index + 2, column_index + 1, cell)
    workbook.save(file := io.BytesIO())
    assert_matches_reference(read_content(file))


@pytest.mark.parametrize("other", [[["Pets of 2024"]], [], [[1] * 6_000]])
def test_other_sheet_is_skipped(
    read_content, make_xlsx, reference_rows, assert_matches_reference, other
):
    for sheets in (
        {"Other": other, "Data": reference_rows},
        {"Data": reference_rows, "Other": other},
    ):
        table = read_content(make_xlsx(**sheets))
        assert_matches_reference(table, "sheet_chosen")
        assert (table.sheet, table.sheets) == ("Data", list(sheets))


def test_sheet_is_chosen_by_name_or_index(read_content, make_xlsx, reference_rows):
    workbook = make_xlsx(All=reference_rows, Few=reference_rows[:11])
    assert [len(read_content(workbook, sheet=x).frame) for x in (None, "Few", 1)] == [30, 10, 10]


@pytest.mark.parametrize(
    ("rows", "sheet", "code"),
    [
        ([], "Other", "empty_sheet"),
        ([["x", "class"]], "Other", "no_rows"),
        ([[1] * 6_000], "Other", "too_many_columns"),
        ([], "Absent", "unknown_sheet"),
    ],
)
def test_unusable_sheet_lists_the_sheets(
    read_content, make_xlsx, reference_rows, rows, sheet, code
):
    with pytest.raises(DataError) as raised:
        read_content(make_xlsx(Data=reference_rows, Other=rows), sheet=sheet)
    assert raised.value.code == code
    assert raised.value.message.parameters["sheets"].items == ["Data", "Other"]


@pytest.mark.parametrize("last_names", [["color", "kind"], [None, None]])
def test_merged_title_and_header(
    read_content, make_xlsx, reference_rows, assert_matches_reference, last_names
):
    def merge_cells(sheet):
        for cells in ("A1:D1", "A2:B2", "C2:C3", "D2:D3"):
            sheet.merge_cells(cells)

    top = [["Pets of 2024"], ["Size", None, "color", "kind"], ["length", "mass", *last_names]]
    table = read_content(make_xlsx(merge_cells, Data=[*top, *reference_rows[1:]]))
    assert_matches_reference(table, "rows_above_skipped")


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_merged_labels_fill_their_rows(read_content, reference_frame, get_codes, engine):
    frame = reference_frame.sort_values(["kind", "color"])
    indexed = frame.set_index(["kind", "color", "mass"])
    indexed.to_excel(file := io.BytesIO(), engine=engine, startrow=2, startcol=1)
    table = read_content(file)
    assert table.frame[list(frame)].to_dict("list") == frame.to_dict("list")
    assert "merged_cells" in get_codes(table)


def test_error_cells_are_missing_and_dates_ignored(read_content, make_xlsx, reference_rows):
    reference_rows[1][0] = "#DIV/0!"
    days = ["seen", *(datetime.date(2024, 1, day + 1) for day in range(30))]
    rows = [[day, *row] for day, row in zip(days, reference_rows, strict=True)]
    table = read_content(make_xlsx(Data=rows))
    assert table.frame["length"].isna().to_list() == [True] + [False] * 29
    assert table.ignore_reasons["seen"].code == "date"


def test_durations_are_seconds(read_content, make_xlsx):
    hours = [0.5, 7, 26.25, 100]
    rows = [[datetime.timedelta(hours=x), "ab"[i % 2]] for i, x in enumerate(hours)]
    data = read_content(make_xlsx(Data=[["runtime", "class"], *rows])).to_dataset()
    assert data.features["runtime"].to_list() == [3_600 * x for x in hours]


def test_stored_number_is_not_ambiguous(read_content, make_xlsx):
    rows = [["x", "typed", "kind"], [1.234, "2,5", "a"], [2.345, "3,5", "b"]]
    assert read_content(make_xlsx(Data=rows)).frame.iloc[0].to_list() == [1.234, 2.5, "a"]


def test_csv_lines_in_one_column(read_content, make_xlsx, lines, assert_matches_reference):
    workbook = make_xlsx(Data=[[line] for line in lines])
    assert_matches_reference(read_content(workbook), "embedded_rows")


def test_truncated_workbook_raises(read_content, make_xlsx, reference_rows, get_error_code):
    assert get_error_code(read_content, make_xlsx(Data=reference_rows)[:-300]) == "corrupt_file"


def test_password_is_reported(read_content, get_error_code):
    compound_file = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(1_000)
    xlsx = compound_file + "EncryptedPackage".encode("utf-16-le")
    with zipfile.ZipFile(ods := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", bytes(range(256)))
        archive.writestr("META-INF/manifest.xml", "<manifest:encryption-data/>")
    assert {get_error_code(read_content, x) for x in (xlsx, ods)} == {"password_protected"}
