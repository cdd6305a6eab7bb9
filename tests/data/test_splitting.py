import numpy as np
import pandas as pd
import pytest

from gnb.data import SplitRule, load_builtin

SEEDS = range(3)


def make_patients(name, template, patient_count=40, visit_count=25, seed=0):
    rng = np.random.default_rng(seed)
    patients = rng.permutation(np.arange(patient_count).repeat(visit_count))
    X = rng.normal(size=(patient_count, 5))[patients] + rng.normal(0, 0.3, (len(patients), 5))
    frame = pd.DataFrame(X.round(3)).add_prefix("x")
    frame.insert(0, name, [template.format(patient + 1) for patient in patients])
    return frame.assign(diagnosis=rng.choice(["ill", "well"], patient_count)[patients]), patients


def make_sensors(is_drifting=True, seed=0, n_samples=600):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_samples, 4))
    frame = pd.DataFrame((X.cumsum(axis=0) if is_drifting else X).round(3)).add_prefix("x")
    frame.insert(0, "timestamp", pd.date_range("2025-01-01", periods=n_samples, freq="7h"))
    return frame.assign(status=rng.choice(["ok", "fault"], n_samples // 20).repeat(20))


def assert_same_partition(actual, expected):
    np.testing.assert_array_equal(pd.factorize(actual)[0], pd.factorize(np.asarray(expected))[0])


@pytest.mark.parametrize(
    ("name", "template", "patient_count", "visit_count"),
    [
        ("patient_id", "{}", 40, 25),
        ("patient_id", "P{:03}", 12, 25),
        ("ID", "{}", 300, 2),
        ("subject", "{}", 15, 20),
        ("Tier", "K{}", 40, 25),
        ("Tier", "{}", 40, 25),
    ],
)
def test_entity_column_becomes_the_group(read_content, name, template, patient_count, visit_count):
    frame, patients = make_patients(name, template, patient_count, visit_count)
    table = read_content(frame)
    data, ungrouped = table.to_dataset(), table.to_dataset(group=False)
    assert (data.split_rule, data.split_column) == (SplitRule.GROUPS, name)
    assert_same_partition(data.groups, patients)
    assert (ungrouped.split_rule, ungrouped.groups) == (SplitRule.RANDOM, None)
    assert list(data.features) == list(ungrouped.features) == table.features == list(frame)[1:-1]


def test_entity_column_with_a_chosen_role_stays_a_feature(read_content):
    table = read_content(make_patients("patient_id", "{}")[0])
    data = table.to_dataset(roles={"patient_id": "category"})
    assert ("patient_id" in data.features, data.groups) == (True, None)


@pytest.mark.parametrize("noise", [0, 0.1])
def test_postal_code_is_a_feature_and_no_group(read_content, noise):
    rng = np.random.default_rng(0)
    areas = rng.integers(30, size=900)
    frame = pd.DataFrame({"zip_code": rng.integers(10_000, 99_999, 30)[areas]})
    frame = frame.assign(age=rng.normal(40, 9, 900), label=(areas % 2) ^ (rng.random(900) < noise))
    data = read_content(frame).to_dataset()
    assert (data.feature_types["zip_code"], data.groups) == ("category", None)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "date_format", [None, "%d/%m/%Y %H:%M", "%Y/%m/%d %I:%M:%S %p GMT+7", "%s"]
)
def test_drifting_rows_are_split_by_time(read_content, date_format, seed):
    frame = make_sensors(seed=seed).sample(frac=1, random_state=0)
    table = read_content(frame.to_csv(index=False, date_format=date_format))
    data = table.to_dataset()
    assert (data.split_rule, data.split_column) == (SplitRule.TIME, "timestamp")
    assert data.groups.ordered
    np.testing.assert_array_equal(data.groups.codes, frame.index)
    assert table.to_dataset(group=False).groups is None


@pytest.mark.parametrize("seed", SEEDS)
def test_independent_rows_are_split_by_time_only_on_request(read_content, seed):
    frame = make_sensors(is_drifting=False, seed=seed)
    days = frame["timestamp"].dt.date
    table = read_content(frame.assign(timestamp=days))
    assert table.to_dataset().split_rule is SplitRule.RANDOM
    assert_same_partition(table.to_dataset(time="timestamp").groups, days)


def test_classes_recorded_in_turn_are_not_split_by_time(read_content):
    frame = make_sensors().assign(status=np.repeat(["a", "b", "c"], 200))
    assert read_content(frame).to_dataset().split_rule is SplitRule.RANDOM


def test_copied_texts_share_a_group(read_content):
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in row) for row in rng.integers(900, size=(500, 8))]
    frame = pd.DataFrame({"text": texts, "label": rng.choice(["a", "b"], 500)})
    frame = pd.concat([frame, frame]).sample(frac=1, random_state=0).assign(id=range(1_000))
    data = read_content(frame).to_dataset()
    assert (data.split_rule, data.split_column) == (SplitRule.COPIES, None)
    assert_same_partition(data.groups, frame.index)


@pytest.mark.parametrize(("name", "proportion"), [("Iris", 1), ("Iris", 0.2), ("Wine", 0.02)])
def test_copied_measurements_share_a_group(read_content, name, proportion):
    source = load_builtin(name)
    frame = source.features.assign(label=source.labels)
    assert read_content(frame).to_dataset().groups is None
    frame = pd.concat([frame, frame.sample(frac=proportion, random_state=0)])
    groups = read_content(frame).to_dataset().groups
    assert_same_partition(groups, frame.groupby(list(source.features)).ngroup())


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("is_one_hot", [False, True])
@pytest.mark.parametrize(("n_features", "n_categories"), [(1, 5), (3, 3), (5, 4), (8, 3), (12, 2)])
def test_chance_coincidences_are_no_copies(
    read_content, n_features, n_categories, is_one_hot, seed
):
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=800)
    codes = (rng.normal(y[:, None], 1, (800, n_features)) + 0.5).round() % n_categories
    frame = "v" + pd.DataFrame(codes.astype(int)).add_prefix("x").astype(str)
    frame = (pd.get_dummies(frame, dtype=int) if is_one_hot else frame).assign(label=y)
    assert read_content(frame).to_dataset().split_rule is SplitRule.RANDOM


def test_copies_join_the_groups_that_they_span(read_content):
    frame = make_patients("patient_id", "{}")[0]
    copied = frame[frame["patient_id"] == "1"].assign(patient_id="99")
    frame = pd.concat([frame, copied])
    groups = read_content(frame).to_dataset().groups
    assert_same_partition(groups, frame["patient_id"].replace("99", "1"))
