import json
import random

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gnb
from gnb.batch_prediction import classify_file
from gnb.errors import ModelFileError
from gnb.experiment import build_saved_model, open_saved_model
from gnb.model import DecisionGoal
from gnb.persistence import ScoringScheme, deserialize_model, serialize_model
from tests.support.experiments import make_experiment
from tests.support.files import make_loan_frame, to_csv_bytes
from tests.support.model_files import (
    FIXTURES,
    FORMAT_1,
    FORMAT_1_PREDICTIONS,
    compute_documented_checksum,
    mutate_node,
    rewrite_whole_floats,
)
from tests.support.samples import make_count_dataset

FORMAT_2 = (FIXTURES / "format-2.json").read_bytes()
ROWS = (FIXTURES / "format-2-rows.csv").read_bytes()
EXPECTED = pd.read_csv(FIXTURES / "format-2-predictions.csv")


@pytest.mark.parametrize("reformat", [bytes, rewrite_whole_floats])
def test_format_2_fixture_reads_and_decides_as_when_it_was_frozen(reformat):
    model = deserialize_model(reformat(FORMAT_2))
    prediction, metadata = classify_file(model, ROWS, "rows.csv"), gnb.get_metadata(model)
    assert_allclose(prediction.proba, EXPECTED[["defaulted", "repaid"]], rtol=1e-9)
    assert model.classes_[prediction.y_pred].tolist() == EXPECTED["predicted"].tolist()
    assert prediction.n_overruled > 0 and prediction.confusion.sum() == len(EXPECTED)
    assert (metadata.score.n_samples, metadata.score.scheme) == (90, ScoringScheme.TEST_ROWS)
    assert metadata.column_types == {"salary": "number", "age": "number", "home": "category"}
    assert json.loads(serialize_model(model))["model"] == json.loads(FORMAT_2)["model"]


def test_format_1_migrates_without_a_rule_or_score():
    document = json.loads(FORMAT_1)
    document["model"]["decision_rule"] = "an unknown key, which format 1 ignored"
    document["sha256"] = compute_documented_checksum(document["model"])
    migrated = deserialize_model(serialize_model(deserialize_model(json.dumps(document).encode())))
    assert (migrated.decision_rule_, gnb.get_metadata(migrated).score) == (None, None)
    expected = FORMAT_1_PREDICTIONS[["no", "yes"]].idxmax(axis=1)
    assert (migrated.predict(FORMAT_1_PREDICTIONS) == expected).all()


@pytest.mark.parametrize(
    "parameters", [{"recall": 0.95, "positive": 2}, {"class_costs": {0: 20, 1: 0.5}}]
)
@pytest.mark.parametrize("estimator", [gnb.MultinomialNaiveBayes(2), gnb.TunedNaiveBayes()])
def test_thresholded_model_round_trips(estimator, parameters):
    X, y = make_count_dataset()
    model = gnb.ThresholdedNaiveBayes(estimator, **parameters).fit(X, y)
    loaded = deserialize_model(serialize_model(model))
    assert (repr(loaded), loaded.decision_rule_) == (repr(model), model.decision_rule_)
    assert (loaded.predict(X) == model.predict(X)).all()
    assert (loaded.predict(X) != loaded.estimator_.predict(X)).any()


def test_saved_model_is_refitted_and_keeps_the_held_out_score():
    dataset = gnb.read_table(to_csv_bytes(make_loan_frame())).to_dataset()
    experiment = make_experiment(dataset, decision_goal=DecisionGoal(miss_cost=5))
    saved = deserialize_model(serialize_model(build_saved_model(experiment)))
    expected = gnb.ThresholdedNaiveBayes(miss_cost=5).fit(dataset.features, dataset.labels)
    assert_allclose(saved.predict_proba(dataset.features), expected.predict_proba(dataset.features))
    assert saved.decision_rule_ == expected.decision_rule_
    assert gnb.get_metadata(saved).score.accuracy == experiment.accuracy
    assert build_saved_model(experiment, refit=False).class_count_.sum() == 210
    assert gnb.get_metadata(saved.fit(dataset.features, dataset.labels)).score is None


def test_metadata_holds_no_training_value():
    frame = make_loan_frame().assign(income=lambda x: x["income"] + 0.0001234)
    dataset = gnb.read_table(to_csv_bytes(frame)).to_dataset()
    saved, numbers = build_saved_model(make_experiment(dataset)), []
    content = serialize_model(saved)
    json.loads(content, parse_float=lambda text: numbers.append(float(text)))
    assert np.abs(np.subtract.outer(frame["income"].to_numpy(), numbers)).min() > 1e-6
    assert b"70001" not in content
    low, high, is_integer = gnb.get_metadata(saved).input_ranges["income"]
    assert low < frame["income"].min() < frame["income"].max() < high and not is_integer


def test_fuzzed_rule_and_metadata_work_or_raise_model_file_error(rounds):
    rng, rejected_count = random.Random(0), 0
    for _ in range(150 * rounds):
        document = json.loads(FORMAT_2)
        stored = document["model"]
        mutate_node(stored[rng.choice(["metadata", "metadata", "decision_rule"])], rng)
        document["sha256"] = compute_documented_checksum(stored)
        try:
            model = deserialize_model(json.dumps(document).encode())
        except ModelFileError:
            rejected_count += 1
            continue
        X = open_saved_model(model, "model.json").dataset.features
        assert set(model.predict(X)) <= {"defaulted", "repaid"}
    assert rejected_count > 50 * rounds
