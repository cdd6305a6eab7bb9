import pytest
from numpy.testing import assert_allclose

import gnb
from gnb.batch_prediction import classify_file
from gnb.errors import DataError
from gnb.experiment import build_saved_model
from tests.support.experiments import make_experiment
from tests.support.files import make_loan_frame, to_csv_bytes

TABLE = gnb.read_table(to_csv_bytes(make_loan_frame()))
NAMES = {
    "column_names": {"income": "salary", "outcome": "result"},
    "class_names": {"0": "repaid", "1": "defaulted"},
}
NEW_ROWS = make_loan_frame(40, seed=1)
PLAIN = classify_file(
    build_saved_model(make_experiment(TABLE.to_dataset())), to_csv_bytes(NEW_ROWS), ""
)


def test_renaming_changes_neither_the_split_nor_the_score():
    plain, renamed = (make_experiment(TABLE.to_dataset(**names)) for names in ({}, NAMES))
    assert (renamed.features, renamed.dataset.target) == (["salary", "age", "home"], "result")
    assert renamed.class_names == ["defaulted", "repaid"]
    assert (renamed.split.test == plain.split.test).all()
    assert (renamed.confusion == plain.confusion[::-1, ::-1]).all()


@pytest.mark.parametrize(
    "content",
    [
        to_csv_bytes(NEW_ROWS),
        to_csv_bytes(NEW_ROWS, header=False),
        to_csv_bytes(
            NEW_ROWS.replace({"outcome": {0: "Repaid", 1: "defaulted"}}).rename(
                columns=NAMES["column_names"]
            )
        ),
    ],
    ids=["original names", "no header", "new names"],
)
def test_file_to_classify_may_use_either_name(content):
    model = build_saved_model(make_experiment(TABLE.to_dataset(**NAMES)))
    prediction = classify_file(model, content, "rows.csv")
    assert_allclose(prediction.proba, PLAIN.proba[:, ::-1])
    assert (prediction.confusion == PLAIN.confusion[::-1, ::-1]).all()


def test_swapped_names_follow_the_original_header():
    dataset = TABLE.to_dataset(column_names={"income": "age", "age": "income"})
    model = build_saved_model(make_experiment(dataset))
    assert_allclose(classify_file(model, to_csv_bytes(NEW_ROWS), "").proba, PLAIN.proba)


@pytest.mark.parametrize(
    ("names", "code"),
    [
        ({"column_names": {"income": "age"}}, "duplicate_name"),
        ({"class_names": {"0": "x", "1": " x "}}, "duplicate_name"),
        ({"column_names": {"wage": "salary"}}, "unknown_name"),
    ],
)
def test_invalid_names_are_rejected(names, code):
    with pytest.raises(DataError, check=lambda error: error.code == code):
        TABLE.to_dataset(**names)


def test_only_the_class_column_counts_as_true_labels():
    unlabeled = NEW_ROWS.rename(columns={"outcome": "has_phone"})
    assert classify_file(PLAIN.model, to_csv_bytes(unlabeled), "").confusion is None
    partial = NEW_ROWS.assign(outcome=["", "7", *NEW_ROWS["outcome"][2:]])
    assert classify_file(PLAIN.model, to_csv_bytes(partial), "").confusion.sum() == 38
