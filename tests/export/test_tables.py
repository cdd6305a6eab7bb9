import codecs
import csv
import io
from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from gnb.errors import DataError
from gnb.export.tables import MAX_CELL_LENGTH, count_truncated_cells, write_csv, write_workbook

LITERALS = [
    *("A/5 21171", "NA", "12B", "1.10", "1E5", "12%", "00731", "好", "a=b", "\tindented", " 5"),
    *("+491705550100", "+1 (555) 010-0100", "-1.5e-3", "-3,5", "-12%", "-1,234.50", "-$5"),
    *("-3 °C", "-5 m/s", "-.5", "-0", "-", "--", "+/-", "=", "@", "'quoted"),
]
FORMULAS = [
    *("=1+1", "=5", "@x", "@SUM(A1)", "+A1", "-A1", "-1+1", "-2*SUM(A1)", "-1-SUM(A1)", '=""'),
    *(" =1+1", "\t=1+1", "\r=1+1", "=\n1+1", "＝1+1", "-1\n+A1", "-1-A1", "-1-name", "-(name"),
]


def read_csv_rows(table):
    return list(csv.reader(io.StringIO(write_csv(table).decode("utf-8-sig"), newline="")))


def read_workbook_rows(table):
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(write_workbook(table)))
    return workbook.get_sheet_by_index(0, load_merged_cells=False).to_python(skip_empty_area=False)


def read_cells(values):
    content = write_workbook(pd.DataFrame({"column": values}))
    return openpyxl.load_workbook(io.BytesIO(content)).active["A"][1:]


def test_csv_has_a_byte_order_mark_and_minimal_quoting():
    table = pd.DataFrame({"=name": ['a "b"', "c,d", None], "value": [-1.5, None, 0.1 + 0.2]})
    expected = '\'=name,value\r\n"a ""b""",-1.5\r\n"c,d",\r\n,0.30000000000000004\r\n'
    assert write_csv(table) == codecs.BOM_UTF8 + expected.encode()


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_csv_escapes_formulas_and_nothing_else(dtype):
    texts = [*LITERALS, "-5", *FORMULAS]
    _, *rows = read_csv_rows(pd.DataFrame({"text": pd.Series(texts, dtype=dtype)}))
    assert [text for (text,) in rows] == [*LITERALS, "-5", *(f"'{text}" for text in FORMULAS)]


@given(st.lists(st.tuples(*[st.text('a1 ,;"\r\n\t\0é😀')] * 2)))
def test_csv_round_trips_delimiters_and_control_characters(rows):
    assert read_csv_rows(pd.DataFrame(rows, columns=["a", "a"])) == [["a", "a"], *map(list, rows)]


def test_csv_keeps_the_empty_rows_of_a_single_column():
    assert read_csv_rows(pd.DataFrame({"a": ["x", None, ""]})) == [["a"], ["x"], [""], [""]]


def test_csv_formats_typed_columns():
    table = pd.DataFrame(
        {
            0: pd.array([-(2**60), None], dtype="Int64"),
            1: [True, False],
            2: pd.to_datetime(["2026-03-01", None]),
            3: [-1.5, "x"],
        }
    )
    assert read_csv_rows(pd.concat([table[:1], table[1:]])) == [
        ["0", "1", "2", "3"],
        [str(-(2**60)), "True", "2026-03-01", "-1.5"],
        ["", "False", "", "x"],
    ]


def test_workbook_stores_strings_verbatim():
    # xlsxwriter gives the last of these a meaning: array formula, link, rich text, escape.
    texts = [*LITERALS, *FORMULAS, "{=A1}", "http://a.invalid/" + "x" * 3_000, "<r>a</r>"]
    texts += ["_x0041_", "a\x01b", "0.30000000000000004", "1234567890123456"]
    assert read_workbook_rows(pd.DataFrame([texts], columns=texts)) == [texts, texts]


def test_workbook_stores_canonical_numbers_with_their_digits():
    cells = read_cells(["5.1", "-3", "5.0", "491705550100", "0.000000001", "NA"])
    assert [(cell.value, cell.number_format) for cell in cells] == [
        (5.1, "0.0"),
        (-3, "0"),
        (5, "0.0"),
        (491705550100, "0"),
        (1e-9, "0.000000000"),
        ("NA", "General"),
    ]


@pytest.mark.parametrize("texts", [["12345", "00731"], ["1.1", "1.10"], ["7", "1E5"]])
def test_workbook_does_not_mix_numbers_with_numeric_text(texts):
    assert [cell.value for cell in read_cells(texts)] == texts


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([-1.5, np.nan, np.inf], [-1.5, None, "inf"]),
        ([10**15 - 1, 10**15 + 1], [10**15 - 1, "1000000000000001"]),
        ([True, False], [True, False]),
        ([date(2026, 3, 1), date(1850, 3, 1)], [datetime(2026, 3, 1), "1850-03-01"]),
        (pd.to_datetime(["2026-03-01 12:30"]), [datetime(2026, 3, 1, 12, 30)]),
        (pd.to_datetime(["2026-03-01 12:30+07:00"]), ["2026-03-01 12:30:00+07:00"]),
        ([[1, 2], "x"], ["[1, 2]", "x"]),
    ],
)
def test_workbook_falls_back_to_text_where_excel_has_no_such_value(values, expected):
    assert [cell.value for cell in read_cells(values)] == expected


def test_long_text_truncates_only_its_own_cell():
    longest, too_long, emoji = "é" * MAX_CELL_LENGTH, "x" * 34_000, "😀" * 17_000
    table = pd.DataFrame({too_long: [too_long, longest, emoji, "last"], "number": [1, 2, 3, 4]})
    assert read_workbook_rows(table) == [
        [too_long[:MAX_CELL_LENGTH], "number"],
        [too_long[:MAX_CELL_LENGTH], 1],
        [longest, 2],
        [emoji[: MAX_CELL_LENGTH // 2], 3],
        ["last", 4],
    ]
    assert count_truncated_cells(table) == 3


@pytest.mark.parametrize("shape", [(1_048_576, 1), (1, 16_385)])
def test_table_larger_than_a_worksheet_is_rejected(shape):
    with pytest.raises(DataError) as error:
        write_workbook(pd.DataFrame(np.zeros(shape)))
    assert error.value.code == "too_large_for_workbook"
