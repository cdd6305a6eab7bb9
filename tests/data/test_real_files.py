"""Public files as people download them. GNB_SHARED names the directory that holds `data`."""

import os
import re
from pathlib import Path

import pandas as pd
import pytest

from gnb.data import load_builtin, needs_download, read_table

# Rows, class column, classes, and the columns that are no features.
EXPECTED = {
    "iris.data": (150, "column 5", 3, []),
    "Iris.csv": (150, "Species", 3, ["Id"]),
    "glass.data": (214, "column 11", 6, ["column 1"]),
    "ecoli.data": (336, "column 9", 8, ["column 1"]),
    "pima-indians-diabetes.csv": (768, "column 9", 2, []),
    "sonar.csv": (208, "column 61", 2, []),
    "ionosphere.csv": (351, "column 35", 2, ["column 2"]),
    "parkinsons.data": (195, "status", 2, ["name"]),
    "winequality-red.csv": (1_599, "quality", 6, []),
    "breast_cancer_data.csv": (569, "diagnosis", 2, ["id"]),
    "Raisin_Dataset.xlsx": (900, "Class", 2, []),
    "titanic_train.csv": (891, "Survived", 2, ["PassengerId", "Name", "Ticket", "Cabin"]),
    "penguins_raw.csv": (
        344,
        "Species",
        3,
        ["Sample Number", "Region", "Stage", "Individual ID", "Date Egg", "Comments"],
    ),
    "adult_sample.data": (5_000, "column 15", 2, []),
    "mushrooms.csv": (8_124, "type", 2, ["veil_type"]),
    "vote.arff": (435, "Class", 2, []),
    "watermelon_gbk.csv": (17, "好瓜", 2, []),
    "SMSSpamCollection": (5_574, "column 1", 2, []),
}
FILES_WITH_COPIES = {"SMSSpamCollection", "winequality-red.csv"}


@pytest.fixture
def directory():
    if not os.environ.get("GNB_SHARED"):
        pytest.skip("Set GNB_SHARED to the directory whose data/ holds the real files.")
    return Path(os.environ["GNB_SHARED"], "data")


def test_every_listed_file_is_checked(directory):
    listing = (directory / "README.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `(.+?)` \| ([\d,]+) \| .*? \((\d+)\) \|", listing, re.MULTILINE)
    assert {name: (int(rows.replace(",", "")), int(n)) for name, rows, n in listed} == {
        name: (rows, classes) for name, (rows, _, classes, _) in EXPECTED.items()
    }


@pytest.mark.parametrize("name", EXPECTED)
def test_rows_target_features_and_split(directory, get_codes, name):
    rows, target, classes, ignored = EXPECTED[name]
    table = read_table(directory / name)
    data = table.to_dataset()
    assert (len(table.frame), len(data), table.target) == (rows, rows, target)
    assert len(data.class_names) == classes
    assert [x for x in table.frame if x not in (target, *table.features)] == ignored
    assert "target_leakage" not in get_codes(table)
    assert table.missing_codes == {}
    assert data.split_rule == ("copies" if name in FILES_WITH_COPIES else "random")


@pytest.mark.parametrize(("name", "column"), [("Iris.csv", "Id"), ("glass.data", "column 1")])
def test_id_as_feature_is_reported_as_leakage(directory, get_codes, name, column):
    data = read_table(directory / name).to_dataset(roles={column: "number"})
    assert "target_leakage" in get_codes(data)


@pytest.mark.parametrize("name", EXPECTED)
def test_training_file_aligns_with_itself(directory, align_content, name):
    table = read_table(directory / name)
    aligned = align_content(table, (directory / name).read_bytes())
    expected = table.to_dataset().features.reset_index(drop=True)
    pd.testing.assert_frame_equal(aligned.features, expected)


def test_cells_keep_their_meaning(directory):
    assert read_table(directory / "adult_sample.data").to_dataset().class_names == ["<=50K", ">50K"]
    mushrooms = read_table(directory / "mushrooms.csv").frame
    assert set(mushrooms["bruises"]) == {"t", "f"}
    assert mushrooms["stalk_root"].isna().sum() == 2_480
    assert read_table(directory / "titanic_train.csv").frame["Age"].isna().sum() == 177


@pytest.mark.parametrize(
    ("name", "rows", "groups"), [("Parkinson's voice", 195, 32), ("SMS spam", 5_574, 5_136)]
)
def test_real_files_are_valid_cached_downloads(directory, monkeypatch, name, rows, groups):
    monkeypatch.setenv("GNB_DATA_DIR", str(directory))
    # Asked first, so that a wrong digest fails here and starts no download.
    assert not needs_download(name)
    data = load_builtin(name)
    assert (len(data), len(data.class_names)) == (rows, 2)
    assert len(set(data.groups)) == groups
