import datetime
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet


def make_parquet(**columns):
    parquet.write_table(pa.table({**columns, "class": list("abab")}), file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("name", [None, "score"])
def test_index_is_no_feature(read_content, reference_frame, assert_matches_reference, name):
    index = pd.Index(np.arange(30) * 7 % 31 / 2, name=name)
    table = read_content(reference_frame.astype({"color": "category"}).set_axis(index).to_parquet())
    assert_matches_reference(table)
    assert [reason.code for reason in table.ignore_reasons.values()] == ["saved_index"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (np.array([0.5, 1, 2, 3], np.float16), [0.5, 1, 2, 3]),
        ([Decimal("1.125"), Decimal("2.250"), None, Decimal(4)], [1.125, 2.25, np.nan, 4]),
        (pa.array([1, None, 3, 5], pa.uint8()), [1, np.nan, 3, 5]),
        ([1.234, np.inf, 5.0, 2.0], [1.234, np.nan, 5, 2]),
        ([1.234, np.nan, 5.0, 2.0], [1.234, np.nan, 5, 2]),
        ([{"inner": x} for x in (1.5, 2, 3, 4)], [1.5, 2, 3, 4]),
        ([datetime.timedelta(minutes=x) for x in (1, 2, 3, 5)], [60, 120, 180, 300]),
    ],
)
def test_numeric_types(read_content, cells, expected):
    features = read_content(make_parquet(x=cells)).to_dataset().features
    np.testing.assert_array_equal(features.iloc[:, 0], expected)


@pytest.mark.parametrize(
    "levels", [["hid", "hId", "NA"], ["1.1", "1.10", "none"], [10, 20, 35], [0.5, 1.5, 2.5]]
)
def test_categoricals_keep_their_levels(read_content, reference_frame, levels):
    frame = reference_frame.assign(color=pd.Categorical(levels * 10))
    features = read_content(frame.to_parquet()).to_dataset().features
    assert features["color"].to_list() == list(map(str, levels)) * 10


def test_intervals_are_categories(read_content, reference_frame):
    bins = pd.cut(reference_frame["length"], 3, labels=["short", "medium", "long"])
    features = read_content(reference_frame.assign(color=bins).to_parquet()).to_dataset().features
    assert features["color"].to_list() == bins.to_list()


def test_periods_are_dates(read_content, reference_frame):
    months = pd.period_range("2020-01", periods=10, freq="M").repeat(3)
    table = read_content(reference_frame.assign(month=months).to_parquet())
    assert table.ignore_reasons["month"].code == "date"
    assert table.frame["month"][3].startswith("2020-02")


def test_other_types(read_content, get_codes):
    days = [datetime.datetime(2024, 1, day) for day in (1, 2, 3, 4)]
    ids = [2**62 + number for number in range(4)]
    flags = [True, False, None, True]
    table = read_content(make_parquet(flag=flags, seen=days, id=ids, tags=[[1]] * 4))
    assert table.features == ["flag"]
    assert table.frame["id"].to_list() == list(map(str, ids))
    assert "nested_columns" in get_codes(table)


def test_truncated_file_raises(read_content, get_error_code):
    assert get_error_code(read_content, make_parquet(x=[1, 2, 3, 4])[:-20]) == "corrupt_file"
