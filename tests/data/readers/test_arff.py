import pytest

HEADER = """% A comment
@RELATION 'made up'
@attribute 'body mass' REAL
@attribute sea{'Red, north', NA}
@attribute legs\t{2,4}
@attribute class {no,yes} % what to predict
@DATA
"""


def make_arff(attribute, cells):
    rows = (f"{cell},{'ab'[index % 2]}" for index, cell in enumerate(cells))
    return ["@relation r", f"@attribute x {attribute}", "@attribute class {a,b}", "@data", *rows]


def test_quotes_comments_missing_values_weights_and_sparse_rows(read_content, get_codes):
    rows = ["1.5,'Red, north',2,no % first", "?, NA ,4,yes", "{0 2.5, 3 yes}", "1.234,NA,4,no,{2}"]
    table = read_content(HEADER + "\n".join([*rows, "1.0 NA 2 no {2}", "{3 yes}, {0.5}"]))
    assert table.frame.fillna({"body mass": -1}).to_dict("list") == {
        "body mass": [1.5, -1, 2.5, 1.234, 1, 0],
        "sea": ["Red, north", "NA", "Red, north", "NA", "NA", "Red, north"],
        "legs": ["2", "4", "2", "4", "2", "2"],
        "class": ["no", "yes", "yes", "no", "no", "yes"],
    }
    assert "weights_ignored" in get_codes(table)


@pytest.mark.parametrize("levels", ["hid,hId,hod,hOd", "none,1,2", "1.1,1.10", "NA,null,007"])
@pytest.mark.parametrize("target", ["class", "x"])
def test_declared_levels_are_kept(read_content, levels, target):
    cells = levels.split(",") * 6
    data = read_content(make_arff(f"{{{levels}}}", cells)).to_dataset(target)
    assert list(data.labels if target == "x" else data.features["x"]) == cells


@pytest.mark.parametrize(
    ("attribute", "cells", "role"),
    [
        ("numeric", [0, 1, 1], "number"),
        ("string", [1, 2, 3], "category"),
        ("date 'yyyy'", [2020, 2021, 2024], "ignore"),
    ],
)
def test_declared_types_decide_the_role(read_content, attribute, cells, role):
    assert read_content(make_arff(attribute, cells * 4)).roles["x"] == role


def test_strings_keep_escapes_and_percent_signs(read_content):
    table = read_content(make_arff("string", ["'it\\'s 5 % off'", "x"]))
    assert table.frame["x"][0] == "it's 5 % off"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (HEADER + "1,NA,2", "invalid_arff"),
        (HEADER + "{9 1}", "invalid_arff"),
        (HEADER, "no_rows"),
        (HEADER.replace("@DATA", ""), "invalid_arff"),
        (HEADER.replace("REAL", "relational"), "invalid_arff"),
    ],
)
def test_invalid_file_raises(read_content, get_error_code, text, code):
    assert get_error_code(read_content, text) == code


def test_error_has_the_line_number(read_content):
    with pytest.raises(ValueError) as raised:
        read_content(HEADER + "1,NA,2,no\n\n1,NA,2")
    assert raised.value.message.parameters["line_number"] == 10
