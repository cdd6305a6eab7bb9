import datetime

import numpy as np
import pandas as pd
import pytest

from gnb.data import read_aligned_table

FEATURES = ["length", "mass", "color"]
MESSAGES = [
    "Hi, Ann",
    "ok",
    "Well; no, not now",
    '"Come at six, he said',
    "Total",
    'a 5" nail',
    "NA",
]


@pytest.fixture
def table(read_content, reference_frame):
    return read_content(reference_frame)


@pytest.fixture
def text_table(read_content):
    return read_content(["label,message", *(f"{'ab'[i % 2]},see you at {i}" for i in range(12))])


@pytest.fixture
def numbered_frame():
    """A row number, three measurements and an integer class, as in a file without a header."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(5, 1, (60, 3)).round(2), columns=[1, 2, 3])
    return pd.concat(
        [pd.Series(range(1, 61)), frame, pd.Series(rng.integers(3, size=60), name=4)], axis=1
    )


def test_columns_are_matched_by_name(align_content, table, get_codes):
    result = align_content(table, ["Color,owner,LENGTH", "RED,Ann,4.5", "pink,Bob,?"])
    assert (result.missing_columns, result.extra_columns) == (["mass"], ["owner"])
    assert list(result.features) == FEATURES
    assert result.features["color"].to_list() == ["red", "pink"]
    assert result.features.isna().sum().to_list() == [1, 2, 0]
    assert {"similar_names", "unseen_categories"} <= set(get_codes(result))


@pytest.mark.parametrize("header", [["length,mass,color"], []])
def test_single_row(align_content, table, header):
    features = align_content(table, [*header, "4.5,3000,red"]).features
    assert features.to_numpy().tolist() == [[4.5, 3000, "red"]]


@pytest.mark.parametrize("ending", ["", ",", ",cat,"])
def test_empty_column_keeps_its_position(align_content, table, ending):
    features = align_content(table, [f"4.5,,red{ending}", f"5.5,,blue{ending}"]).features
    assert features.fillna({"mass": 0}).to_numpy().tolist() == [[4.5, 0, "red"], [5.5, 0, "blue"]]


def test_cells_are_as_written(align_content, table):
    cells = ["A/5 21171", "12B", "NA", "+491705550100", "1.10", "1E5", "12%", " 007", "", "-999"]
    frame = pd.DataFrame({"ticket": cells, "length": cells[::-1], "color": ["RED ", "blue"] * 5})
    assert align_content(table, frame).cells.to_dict("list") == frame.to_dict("list")


def test_stored_values_are_kept(align_content, table, make_xlsx):
    rows = [
        ["seen", "code", "length", "tame"],
        *[[datetime.date(2024, 1, 2), "007", 1.234, True]] * 2,
    ]
    parquet = pd.DataFrame(rows[1:], columns=rows[0]).to_parquet()
    for content in (make_xlsx(Data=[["Title"], *rows]), parquet):
        result = align_content(table, content)
        assert [list(result.cells), *result.cells.to_numpy().tolist()] == rows
        assert result.features["length"].to_list() == [1.234] * 2


@pytest.mark.parametrize("row", ["17", "17,,,", "P17,,,", "SD,,,", ",,,", "17,1,2,red,more"])
@pytest.mark.parametrize("template", ["{}", "P{}"])
def test_every_row_is_kept(align_content, table, lines, row, template):
    rows = [f"{template.format(i)},{line.rpartition(',')[0]}" for i, line in enumerate(lines[1:])]
    body = [*rows[:9], row, *rows[9:], row if row.strip(",") else "18"]
    result = align_content(table, ["id,length,mass,color", *body])
    assert result.cells["id"].to_list() == [line.split(",")[0] for line in body]
    assert list(np.flatnonzero(result.features["mass"].isna())) == [9, 31]


@pytest.mark.parametrize("header", [[], ["message"], ["Text"]])
@pytest.mark.parametrize(
    "messages",
    [
        MESSAGES,
        MESSAGES[::-1],
        ["Hi, Ann", "No, sorry", "Yes, fine"],
        ["call me;now", "go on then,ok"],
        ["ok,thanks", "hi,Ann"],
        ["hello"],
    ],
)
def test_one_message_per_line(align_content, text_table, header, messages):
    result = align_content(text_table, [*header, *messages])
    assert result.cells.iloc[:, 0].to_list() == messages
    assert result.features["message"].fillna("NA").to_list() == messages


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda frame: frame[["message"]].to_csv(index=False),
        lambda frame: frame.to_csv(index=False),
        lambda frame: frame.to_csv(index=False, header=False),
        lambda frame: ["label,message", *(frame["label"] + "," + frame["message"])],
        lambda frame: list(frame["label"] + "\t" + frame["message"]),
    ],
)
def test_messages_in_a_table(align_content, text_table, rewrite):
    messages = ["Hi, Ann", "see you,then", "Well; no, not now", "call me"]
    frame = pd.DataFrame({"label": list("abab"), "message": messages})
    assert align_content(text_table, rewrite(frame)).features["message"].to_list() == messages


def test_training_decimal_decides_ambiguous_numbers(read_content, align_content):
    rows = [f"5{i}.000;{i},5;{'ab'[i % 2]}" for i in range(8)]
    table = read_content(["income;years;class", *rows])

    def read_income(row, **options):
        return align_content(table, ["income;years", row], **options).features["income"][0]

    assert read_income("55.000;3") == 55_000
    assert read_income("55.000;3", decimal=".") == read_income("55.000;3.5") == 55


def test_training_codes_and_units_apply(read_with_columns, align_content):
    table = read_with_columns(
        mass=["5 kg", "7 kg", "-999", "8 kg"], length=[1.5, 20, 99_999, 60_000]
    )
    rows = ["mass,length", "-999,99999", "5 lb,1", *(f"6 kg,{x}" for x in range(2, 9))]
    features = align_content(table, rows).features
    assert features["mass"].fillna(0).to_list()[:3] == [0, 0, 6]
    assert features["length"][0] == 99_999


def test_training_encoding_applies(read_content, reference_frame, align_content):
    text = reference_frame.assign(color=["żółty ciężki", "średnia łódź", "ż"] * 10).to_csv(
        index=False
    )
    result = align_content(read_content(text.encode("cp1250")), "mass,color\n1,ż".encode("cp1250"))
    assert result.features["color"].to_list() == ["ż"]


def test_model_types_overrule_the_file(get_codes):
    types = {"zip": "category", "size": "number", "flag": "number", "tame": "category"}
    content = b"zip,size,flag,tame\n1234,small,0,True\n99501,3,1,0.0\n99501,4,1,1"
    result = read_aligned_table(content, types, {"zip": ["01234", "99501"], "tame": ["0", "1"]})
    assert result.features.fillna({"size": 0}).to_numpy().tolist()[:2] == [
        ["01234", 0, 0, "1"],
        ["99501", 3, 1, "0"],
    ]
    assert "invalid_numbers" in get_codes(result)


@pytest.mark.parametrize("use_conventions", [True, False])
@pytest.mark.parametrize("kept", [[0, 1, 2, 3, 4], [0, 1, 2, 3], [1, 2, 3, 4], [1, 2, 3]])
@pytest.mark.parametrize("row_count", [1, 60])
def test_layout_without_header_is_matched_by_values(
    read_content, align_content, numbered_frame, kept, use_conventions, row_count
):
    table = read_content(numbered_frame.to_csv(index=False, header=False))
    frame = numbered_frame.head(row_count)
    content = frame[kept].to_csv(index=False, header=False)
    result = align_content(table, content, use_conventions=use_conventions)
    np.testing.assert_array_equal(result.features, frame[[1, 2, 3]])


def test_layout_without_a_chosen_target(read_content, reference_frame):
    frame = reference_frame.reset_index(names="id")
    table = read_content(frame)
    types = table.to_dataset("color").feature_types
    content = frame.drop(columns="color").to_csv(index=False, header=False).encode()
    result = read_aligned_table(content, types, {"kind": ["cat", "dog"]}, table.conventions)
    assert result.features.to_dict("list") == frame[list(types)].to_dict("list")


def test_ambiguous_layout_raises(read_content, align_content, numbered_frame, get_error_code):
    table = read_content(
        (numbered_frame * [1, 9, 9, 9, 1]).astype(int).to_csv(index=False, header=False)
    )
    assert get_error_code(align_content, table, ["7,40,50,1"]) == "column_mismatch"


def test_by_position_ignores_names(get_error_code):
    types = {"x0": "number", "x1": "number"}
    result = read_aligned_table(b"x1,b\n1,2\n3,4", types, {}, by_position=True)
    assert result.features.to_dict("list") == {"x0": [1, 3], "x1": [2, 4]}
    code = get_error_code(read_aligned_table, b"1,2,3", types, {}, by_position=True)
    assert code == "column_mismatch"


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        (["a,b", "1,2"], "no_matching_columns"),
        (["1.5,2", "3,4"], "column_mismatch"),
        (["red,1.5,2", "blue,3,4"], "column_mismatch"),
    ],
)
def test_unmatched_file_raises(align_content, table, get_error_code, rows, code):
    assert get_error_code(align_content, table, rows) == code
