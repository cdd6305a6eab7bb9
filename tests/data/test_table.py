import pytest


def test_suggestions_can_be_overruled(read_with_columns):
    table = read_with_columns(legs=[2, 4, 6], tame=[0, 1])
    data = table.to_dataset("color", {"legs": "category", "mass": "ignore", "tame": "number"})
    assert data.feature_types == {
        "length": "number",
        "kind": "category",
        "legs": "category",
        "tame": "number",
    }
    assert (data.class_names, data.likelihoods) == (["blue", "green", "red"], {"tame": "gaussian"})
    assert list(data.features["legs"].cat.categories) == ["2", "4", "6"]


def test_rows_keep_their_numbers_when_some_lack_a_class(read_with_columns, reference_frame):
    data = read_with_columns(kind=["cat", "", "dog"]).to_dataset()
    assert list(data.features.index[:4]) == [1, 3, 4, 6]
    assert data.features["mass"][3] == reference_frame["mass"][2]


def test_group_column_is_no_feature(read_with_columns, get_codes):
    data = read_with_columns(owner=["Ann", "Bob", ""]).to_dataset("kind", group="owner")
    assert "owner" not in data.features
    assert list(data.groups[:6]) == ["Ann", "Bob", "(row 3)", "Ann", "Bob", "(row 6)"]
    assert (data.split_rule, data.split_column) == ("groups", "owner")
    assert get_codes(data) == ["missing_groups"]


@pytest.mark.parametrize(
    ("choices", "code"),
    [
        ({"target": "age"}, "unknown_column"),
        ({"roles": {"mass": "weight"}}, "unknown_role"),
        ({"roles": {"color": "number"}}, "no_numbers"),
        ({"roles": dict.fromkeys(["length", "mass", "color"], "ignore")}, "no_features"),
        ({"group": "kind"}, "split_column_is_target"),
        ({"group": "zoo"}, "single_group"),
        ({"time": "color"}, "invalid_time_column"),
        ({"group": "color", "time": "mass"}, "group_and_time"),
    ],
)
def test_invalid_choices_raise(read_with_columns, get_error_code, choices, code):
    assert get_error_code(read_with_columns(zoo=["Berlin"]).to_dataset, **choices) == code
