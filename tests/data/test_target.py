import numpy as np
import pandas as pd
import pytest

from gnb.data.target import detect_target_leakage

ROWS = [f"{'xy'[i % 2]},{'pqr'[i % 3]},{['yes', 'no'][i % 5 > 2]}" for i in range(12)]


@pytest.mark.parametrize(
    "name",
    [
        *["Class", "diagnosis", "Klasse", "类别", "Kelas", "Resultado", "Результат", "判定"],
        *["Loan_Status", "admission status", "TestResult", "检测结果", "Sonuç"],
    ],
)
@pytest.mark.parametrize("header", ["{},Atap,Lantai", "Atap,{},Lantai"])
def test_target_inference_prefers_name_over_position(read_content, name, header):
    rows = [f"{'xy'[i % 2]},{'pq'[i % 3 > 0]},{'uv'[i % 5 > 2]}" for i in range(12)]
    table = read_content([header.format(name), *rows])
    assert (table.target, table.is_target_guessed) == (name, False)


@pytest.mark.parametrize(
    "header",
    ["Type,Color,Stolen", "classes,hours,passed", "type,a,class", "Marital_Status,Car,Cheat"],
)
def test_weak_name_does_not_beat_a_binary_last_column(read_content, header):
    assert read_content([header, *ROWS]).target == header.split(",")[-1]


@pytest.mark.parametrize("order", [["length", "color", "pet"], ["pet", "length", "mass"]])
def test_last_or_first_column_is_a_guess(read_content, reference_frame, order):
    table = read_content(reference_frame.rename(columns={"kind": "pet"})[order])
    assert (table.target, table.is_target_guessed) == ("pet", True)


def test_continuous_last_column_is_reported(read_content, reference_frame, get_codes):
    table = read_content(reference_frame[["length", "color", "mass"]])
    assert (table.target, get_codes(table)) == ("color", ["target_guessed", "continuous_target"])


def test_measurements_alone_have_no_target(read_content, reference_frame, get_error_code):
    table = read_content(reference_frame[["length", "mass"]])
    assert (table.target, table.features) == (None, ["length", "mass"])
    assert get_error_code(table.to_dataset) == "continuous_target"


@pytest.mark.parametrize(
    ("cells", "classes", "row_count"),
    [
        (["Cat", "Cat", "cat ", "CAT.", "dog"], ["Cat", "dog"], 30),
        (["İyi", "iyi", "iyi", "kötü"], ["iyi", "kötü"], 30),
        (["1.0", "0", "1", "10", "2"], ["0", "1", "2", "10"], 30),
        (["None", "NA", "Mild"], ["Mild", "NA", "None"], 30),
        (["e\u0301te\u0301", "hiver"], ["hiver", "été"], 30),
        (["+", "-"], ["+", "-"], 30),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"], 30),
        (["0.5", "1.5"], ["0.5", "1.5"], 30),
        (["1 star", "2 stars", "5 stars"], ["1 star", "2 stars", "5 stars"], 30),
        (["cat", "dog", "?", "", "#N/A"], ["cat", "dog"], 12),
        (["NA", *["cat", "dog"] * 15], ["cat", "dog"], 29),
        ([*["cat", "dog"] * 14, "cat", "???"], ["cat", "dog"], 29),
    ],
)
def test_labels(read_with_columns, get_codes, cells, classes, row_count):
    table = read_with_columns(kind=cells)
    data = table.to_dataset()
    assert (data.target, data.class_names, len(data)) == ("kind", classes, row_count)
    assert ("unlabeled_rows" in get_codes(table)) == (row_count < 30)


def test_merged_spellings_and_singletons_are_reported(read_with_columns, get_codes):
    table = read_with_columns(kind=["Dog", "dgo", *["cat", "dog"] * 14])
    assert {"spellings_merged", "singleton_classes"} <= set(get_codes(table))
    assert "spellings_merged" in get_codes(read_with_columns(label=["1.1", "1.10", "1.2"]))


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        (["cat"], "single_class"),
        ([x / 7 for x in range(30)], "continuous_target"),
        ([f"pet {x}" for x in range(30)], "unique_target"),
        ([""], "empty_target"),
    ],
)
def test_unusable_target_raises(read_with_columns, get_error_code, cells, code):
    table = read_with_columns(label=cells)
    assert (table.target, get_error_code(table.to_dataset)) == (None, code)
    assert table.to_dataset("kind").class_names == ["cat", "dog"]


@pytest.mark.parametrize("n_samples", [60, 30_000])
def test_only_features_that_determine_the_target_leak(n_samples):
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=n_samples)
    features = {
        "noise": rng.normal(size=n_samples),
        "useful": rng.normal(2 * y),
        "unique": pd.Categorical(np.arange(n_samples)),
        "ordered": y + rng.random(n_samples),
        "renamed": pd.Categorical(2 * y + rng.integers(2, size=n_samples)),
    }
    assert detect_target_leakage(features, y) == ["ordered", "renamed"]


def test_rare_class_implies_no_leakage():
    y = (np.arange(5_000) % 1_000 == 7).astype(int)
    assert detect_target_leakage({"sex": pd.Categorical(np.arange(5_000) % 2)}, y) == []


def test_leakage_is_reported(read_content, reference_frame, get_codes):
    sounds = reference_frame["kind"].map({"cat": "meow", "dog": "woof"})
    table = read_content(reference_frame.assign(sound=sounds)[["sound", *reference_frame]])
    assert "target_leakage" in set(get_codes(table)) & set(get_codes(table.to_dataset()))
