import json

import pytest


@pytest.mark.parametrize(
    "options",
    [
        {"orient": "records"},
        {"orient": "records", "indent": 2},
        {"orient": "records", "lines": True},
        *({"orient": orient} for orient in ("columns", "index", "split")),
        {"orient": "table", "index": False},
    ],
)
def test_pandas_layouts(read_content, reference_frame, assert_matches_reference, options):
    assert_matches_reference(read_content(reference_frame.to_json(**options)))


def test_code_fence(read_content, reference_frame, assert_matches_reference):
    assert_matches_reference(read_content(["```json", reference_frame.to_json(), "```"]))


def test_lists(read_content, reference_frame, reference_rows, assert_matches_reference):
    assert_matches_reference(read_content(json.dumps(reference_frame.to_dict("list"))))
    assert_matches_reference(read_content(json.dumps(reference_rows)))


def test_nested_objects_absent_keys_and_nulls(read_content):
    records = [
        {"size": {"mass": 1.234}, "tame": True, "class": "a"},
        {"class": "b", "size": {"mass": None}, "tame": False},
        {"size": {"mass": 2.125}, "class": "b"},
    ]
    frame = read_content(json.dumps({"count": 3, "rows": records})).frame
    assert frame["size.mass"].fillna(0).to_list() == [1.234, 0, 2.125]
    assert frame["tame"].isna().to_list() == [False, False, True]


def test_invalid_json_raises(read_content, get_error_code):
    assert get_error_code(read_content, '[{"a": 1}, {"a": ') == "invalid_json"
