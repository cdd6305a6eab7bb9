import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gnb.data import load_builtin
from gnb.data.numbers import parse_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("1,234.5", 1234.5), ("1.234,5", 1234.5), ("1\u202f234,5\xa0€", 1234.5)],
        *[("CHF 1’234.50", 1234.5), ("12,34,567", 1_234_567), ("(1,200.50)", -1200.5)],
        *[("$(12.00)", -12), ("-$5", -5), ("$ -", 0), ("7.5-", -7.5), ("−3", -3), ("１２", 12)],
        *[("'42", 42), ("12.5 %", 12.5), ("1,5E-3", 0.0015), (".5 kg", 0.5), ("26:15:00", 94_500)],
        *[("135,-", 135), ("1.350,–", 1350), ("Fr. 12.--", 12), ("Rs 500/-", 500), ("-8,- €", -8)],
    ],
)
def test_parse_number(text, value):
    assert parse_number(text).value == value


@pytest.mark.parametrize(
    "text", ["", "-", "10-19", "1.2.3", "1/2", "3rd", "<5", "1_000", "(5", "1 2"]
)
def test_parse_number_rejects(text):
    assert parse_number(text) is None


@given(st.integers(-(10**12), 10**12))
def test_grouped_numbers_round_trip(cents):
    english = f"{cents / 100:,.2f}"
    german = english.translate(str.maketrans(",.", ".,"))
    assert parse_number(english, ",").value == parse_number(german, ".").value == cents / 100


@pytest.mark.parametrize(
    ("cells", "values", "code"),
    [
        (["$1,200.50", "($3.00)", "$4"], [1200.5, -3], "unit_dropped"),
        (["12%", "0.5", "3%"], [12, 0.5], "mixed_percentages"),
        (["120,50", "135,-", "99,90"], [120.5, 135, 99.9], "decimal_commas"),
        (["125K", "70k", "900", "1.5M"], [125_000, 70_000, 900, 1_500_000], "scaled_numbers"),
        (["8万", "12.5万", "9500"], [80_000, 125_000, 9_500], "scaled_numbers"),
        (["1 year", "2 years", "5 years"], [1, 2, 5], "unit_dropped"),
        (["20岁", "35岁", "41岁"], [20, 35, 41], "unit_dropped"),
        (["20 tahun", "35 tahun", "41"], [20, 35, 41], "unit_dropped"),
        (["3,5 кг", "4 кг", "10 кг"], [3.5, 4, 10], "unit_dropped"),
        (["RM 200", "RM 35", "RM 1,200"], [200, 35, 1_200], "unit_dropped"),
        ([f"Ksh {x * 37}" for x in range(1, 30)], [37, 74], "unit_dropped"),
        (["৳200", "৳350", "৳1,200"], [200, 350, 1_200], "unit_dropped"),
        (["20 years old", "35 years old", "41 years old"], [20, 35], "unit_dropped"),
        (["15 marks", "20 marks", "18 marks"], [15, 20], "unit_dropped"),
        (["15.000 TL", "25.500 TL", "7.500 TL"], [15_000, 25_500], "ambiguous_number"),
        (["Rp 15.000", "Rp 7.250", "Rp 900"], [15_000, 7_250, 900], "thousands_separators"),
        (["$3.459", "$2.999", "$4.129"], [3.459, 2.999], "unit_dropped"),
        (["1.250 kg", "2.500 kg", "3.125 kg"], [1.25, 2.5], "unit_dropped"),
        (["1.5", "?", "NA", "#N/A", "-", "2", "3"], [1.5, *[np.nan] * 4], "missing_markers"),
        (["inf", *np.arange(29) / 2], [np.nan, 0], "invalid_numbers"),
        (["about 4", *np.arange(29) / 2], [np.nan, 0], "invalid_numbers"),
        (["5 mm", *(f"{x / 2} cm" for x in range(29))], [np.nan, 0], "invalid_numbers"),
    ],
)
def test_numeric_columns(read_with_columns, get_codes, cells, values, code):
    table = read_with_columns(mass=cells)
    np.testing.assert_array_equal(table.to_dataset().features["mass"][: len(values)], values)
    assert code in get_codes(table)


@pytest.mark.parametrize(
    "cells",
    [
        ["01234", "99501"],
        ["12345678901234567", "12345678901234568"],
        ["1", "2", "3 or more"],
        ["Lot 1", "Lot 2", "Lot 3"],
        ["PT4711", "PT1203", "PT9917"],
        ["S01", "S02", "S15"],
        ["12A", "12B", "14C"],
        ["7A", "8A", "9A"],
        ["Room 101", "Room 205", "Room 310"],
        ["iOS 14.2", "iOS 15.1", "iOS 16.4"],
        ["1st", "2nd", "3rd"],
        ["E11.9", "E10.1", "E78.5"],
    ],
)
def test_codes_stay_as_written(read_with_columns, cells):
    assert read_with_columns(mass=cells).frame["mass"].to_list()[: len(cells)] == cells


def test_ambiguous_decimal_is_reported_and_can_be_set(read_content, get_codes):
    rows = ["mass;kind", "1,234;a", "2,500;b"]
    inferred, chosen = read_content(rows), read_content(rows, decimal=".")
    assert (inferred.frame["mass"][0], chosen.frame["mass"][0]) == (1.234, 1234)
    assert "ambiguous_number" in set(get_codes(inferred)) - set(get_codes(chosen))


def test_points_in_a_tab_separated_file_are_ambiguous(read_content, get_codes):
    rows = ["income\tclass", "45.000\ta", "52.500\ta", "900\tb", "8.000\tb"]
    assert "ambiguous_number" in get_codes(read_content(rows))
    assert read_content(rows, decimal=",").frame["income"].tolist() == [45_000, 52_500, 900, 8_000]


@pytest.mark.parametrize("row_count", [2, 20_000])
def test_any_cell_of_another_column_decides_the_decimal(read_content, row_count):
    table = read_content(["mass;length;kind", *["1.234;2;a"] * row_count, "2.500;3,25;b"])
    assert table.frame["mass"].to_list()[-2:] == [1234, 2500]


def test_file_with_both_decimals_reports_an_ambiguous_column(read_content, get_codes):
    rows = [f"4{i},3;8.{i}6821;{i}.5;3.{i}50;{'ab'[i % 2]}" for i in range(8)]
    table = read_content(["length;ratio;size;mass;class", *rows])
    assert table.frame.iloc[2].tolist() == [42.3, 8.26821, 2.5, 3250, "a"]
    assert "ambiguous_number" in get_codes(table)


@pytest.mark.parametrize("code", [-999, 9999, 999, -99, -9999.9, 99])
def test_missing_codes_are_detected(read_content, code):
    iris = load_builtin("Iris")
    is_code = np.zeros(600, bool)
    is_code[np.random.default_rng(0).choice(600, 16, replace=False)] = True
    is_code = is_code.reshape(150, 4)
    frame = iris.features.mask(is_code, code).assign(species=iris.labels)
    table = read_content(frame)
    np.testing.assert_array_equal(table.to_dataset().features, iris.features.mask(is_code))
    assert table.missing_codes == {name: [str(code)] for name in iris.features}
    assert not read_content(frame, missing_values=[]).frame.isna().any(axis=None)


@pytest.mark.parametrize(
    "cells",
    [
        [999, 850, 420, 77, 610, 305],
        [-999, -800, 420, 77, -610, 305],
        [999, 19, 29, 49, 99, 39, 59],
        [99, 45, 61, 72, 55, 68],
    ],
)
def test_plausible_values_are_no_codes(read_with_columns, cells):
    assert read_with_columns(mass=cells).frame["mass"].to_list()[: len(cells)] == cells


def test_missing_values_replace_the_detected_codes(read_content):
    rows = [
        "x,y,class",
        "0.0,-999,a",
        "NA,void,b",
        *(f"{i}.5,{i},{'ab'[i % 2]}" for i in range(1, 9)),
    ]
    table = read_content(rows, missing_values=[0, "void"])
    assert table.frame.head(2).fillna(7).to_numpy().tolist() == [[7, -999, "a"], [7, 7, "b"]]
    assert table.missing_codes == {"x": ["0"]}
