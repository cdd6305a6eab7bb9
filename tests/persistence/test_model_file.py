import json
import os
import random
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone

import gnb
from gnb.errors import InputError, ModelFileError
from gnb.persistence import deserialize_model, serialize_model
from tests.support.model_files import (
    FORMAT_1,
    FORMAT_1_PREDICTIONS,
    compute_documented_checksum,
    mutate_node,
    rewrite_whole_floats,
)
from tests.support.samples import make_count_dataset, make_estimator_cases, make_mixed_dataset

CASES = make_estimator_cases() | {"tuned": (gnb.TunedNaiveBayes(), *make_mixed_dataset())}
for_each_estimator = pytest.mark.parametrize(("model", "X", "y"), CASES.values(), ids=CASES)


def assert_matches_fixture_predictions(model):
    expected = FORMAT_1_PREDICTIONS[["no", "yes"]]
    assert_allclose(model.predict_proba(FORMAT_1_PREDICTIONS), expected, rtol=1e-9)


@for_each_estimator
def test_loaded_model_predicts_identically(model, X, y, tmp_path):
    model = clone(model).fit(X, y)
    gnb.save(model, tmp_path / "model.json")
    loaded = gnb.load(tmp_path / "model.json")
    assert (type(loaded), loaded.get_params()) == (type(model), model.get_params())
    assert (loaded.predict_proba(X) == model.predict_proba(X)).all()
    assert (loaded.is_unusual(X) == model.is_unusual(X)).all()
    assert serialize_model(loaded) == serialize_model(model)


@for_each_estimator
def test_loaded_model_supports_partial_fit_unless_it_has_a_kernel(model, X, y):
    model = clone(model).fit(X[:50], y[:50])
    loaded = deserialize_model(serialize_model(model))
    if "kernel" in model.likelihoods_.values():
        with pytest.raises(InputError, match="partial_fit"):
            loaded.partial_fit(X[50:], y[50:])
    else:
        expected = model.partial_fit(X[50:], y[50:]).predict_proba(X)
        assert_allclose(loaded.partial_fit(X[50:], y[50:]).predict_proba(X), expected, atol=1e-12)


@pytest.mark.parametrize(
    "pair", [(True, False), (3, 10**18 + 1), (0.5, 1.0), ("1", 1), ((1, 2), (3, 4))]
)
def test_labels_keep_their_type(pair):
    X, y = [[1], [2], [5], [6]], [pair[0], pair[0], pair[1], pair[1]]
    predicted = deserialize_model(serialize_model(gnb.GaussianNaiveBayes().fit(X, y))).predict(X)
    assert list(map(repr, predicted.tolist())) == list(map(repr, y))


def test_format_1_fixture_loads():
    model = deserialize_model(FORMAT_1)
    assert len(set(model.likelihoods_.values())) == 10
    assert_matches_fixture_predictions(model)
    assert model.find_outlier_features(FORMAT_1_PREDICTIONS[:1].assign(size=20))[0] == "size"


def test_saving_old_file_again_removes_training_samples():
    document = json.loads(serialize_model(deserialize_model(FORMAT_1)))
    assert document["version"] == 2
    assert document["sha256"] == compute_documented_checksum(document["model"])
    old_likelihoods = json.loads(FORMAT_1)["model"]["likelihoods"]
    for old, new in zip(old_likelihoods[:2], document["model"]["likelihoods"], strict=False):
        old, new = old["statistics"], new["statistics"]
        assert new["anchor"] == np.add(old["anchor"], old["shift"]).tolist() != old["anchor"]
        assert_allclose(new["shift"], 0, atol=1e-15)
    assert_matches_fixture_predictions(deserialize_model(json.dumps(document).encode()))


@pytest.mark.parametrize("likelihood", ["gaussian", "kernel"])
def test_file_holds_no_training_value(likelihood):
    X, y = np.random.default_rng(0).normal(50, 5, (43, 3)), np.repeat([0, 1, 2], [21, 19, 3])
    numbers = []
    content = serialize_model(gnb.NaiveBayes(likelihood).fit(X, y))
    json.loads(content, parse_float=lambda text: numbers.append(float(text)))
    assert np.abs(np.subtract.outer(X, numbers)).min() > 1e-6


@for_each_estimator
def test_order_of_entries_does_not_reveal_order_of_samples(model, X, y):
    def get_entries(model):
        likelihoods = json.loads(serialize_model(model))["model"]["likelihoods"]
        return [each["statistics"].get("entries") for each in likelihoods]

    model = clone(getattr(clone(model).fit(X, y), "recipe_", model))
    expected = get_entries(model.fit(X, y))
    assert get_entries(clone(model).fit(X[::-1], y[::-1])) == expected
    if hasattr(model, "likelihoods"):
        model.set_params(likelihoods=dict(model.likelihoods_))
    assert get_entries(clone(model).partial_fit(X[-1:], y[-1:]).partial_fit(X, y)) == expected


def run_jq(content):
    return subprocess.run(["jq", "-S", "."], input=content, capture_output=True, check=True).stdout


REFORMATTERS = [rewrite_whole_floats, *[run_jq] * bool(shutil.which("jq"))]
COUNTS, LABELS = make_count_dataset()
AMBIGUOUS_CASES = CASES | {
    "int parameters": (
        gnb.NaiveBayes("gaussian", 2, ddof=1.0, weights={0: 2, 1: 1.0}, priors=[1, 0, 0]),
        COUNTS * 1e17,
        LABELS.astype(float),
    ),
    "int and float categories": (
        gnb.CategoricalNaiveBayes(1),
        pd.DataFrame(COUNTS).astype({1: int, 4: int}),
        LABELS,
    ),
}


@pytest.mark.parametrize("reformat", REFORMATTERS)
@pytest.mark.parametrize("has_numeric_digest", [True, False])
@pytest.mark.parametrize(("model", "X", "y"), AMBIGUOUS_CASES.values(), ids=AMBIGUOUS_CASES)
def test_reformatted_file_loads(model, X, y, has_numeric_digest, reformat):
    model = clone(model).fit(X, y)
    document = json.loads(serialize_model(model))
    if not has_numeric_digest:
        del document["sha256_numeric"]
    loaded = deserialize_model(reformat(json.dumps(document).encode()))
    assert (loaded.predict_proba(X) == model.predict_proba(X)).all()
    assert loaded.classes_.dtype == model.classes_.dtype


@pytest.mark.parametrize("reformat", REFORMATTERS)
def test_reformatted_fixture_loads(reformat):
    assert_matches_fixture_predictions(deserialize_model(reformat(FORMAT_1)))


@pytest.mark.parametrize(
    ("mutate_bytes", "code"),
    [
        (lambda content: content[:-40], "invalid_json"),
        (lambda content: b"[" * 100_000, "invalid_json"),
        (lambda content: b"[1, 2]", "not_a_model_file"),
        (
            lambda content: re.sub(rb'"version": \d', b'"version": 0', content),
            "invalid_format_version",
        ),
        (
            lambda content: re.sub(rb'"version": \d', b'"version": 3', content),
            "newer_format_version",
        ),
        (lambda content: content.replace(b'"yes"', b'"yet"'), "checksum_mismatch"),
        (lambda content: content.replace(b'"sha256": "', b'"sha256": "0'), "checksum_mismatch"),
        (
            lambda content: rewrite_whole_floats(content.replace(b"19.0", b"18.0")),
            "checksum_mismatch",
        ),
    ],
)
@pytest.mark.parametrize("is_resaved", [False, True])
def test_damaged_file_raises(mutate_bytes, code, is_resaved):
    content = serialize_model(deserialize_model(FORMAT_1)) if is_resaved else FORMAT_1
    with pytest.raises(ModelFileError, check=lambda error: error.code == code):
        deserialize_model(mutate_bytes(content))


@pytest.mark.parametrize("error_type", [OSError, KeyboardInterrupt])
def test_failure_while_writing_keeps_old_file(tmp_path, monkeypatch, error_type):
    path, written_sizes = tmp_path / "model.json", []
    path.write_bytes(b"old content")

    def fail_to_sync(descriptor):
        written_sizes.append(os.fstat(descriptor).st_size)
        raise error_type

    monkeypatch.setattr(os, "fsync", fail_to_sync)
    model = deserialize_model(FORMAT_1)
    with pytest.raises(error_type):
        gnb.save(model, path)
    assert written_sizes == [len(serialize_model(model))]
    assert path.read_bytes() == b"old content" and list(tmp_path.iterdir()) == [path]


def test_save_replaces_file_and_keeps_its_permissions(tmp_path):
    path = tmp_path / "model.json"
    path.touch(mode=0o600)
    gnb.save(deserialize_model(FORMAT_1), path)
    assert path.stat().st_mode & 0o777 == 0o600 and list(tmp_path.iterdir()) == [path]
    assert_matches_fixture_predictions(gnb.load(path))


def test_save_error_names_the_given_path(tmp_path):
    path = tmp_path / "absent" / "model.json"
    with pytest.raises(FileNotFoundError, check=lambda error: error.filename == str(path)):
        gnb.save(deserialize_model(FORMAT_1), path)


def test_fuzzed_files_predict_or_raise_model_file_error(rounds):
    rng, rejected_count = random.Random(0), 0
    X = FORMAT_1_PREDICTIONS.drop(columns=["no", "yes"]).to_numpy(object)
    for _ in range(300 * rounds):
        document = json.loads(FORMAT_1)
        stored = document["model"]
        mutate_node(stored["likelihoods"] if rng.random() < 0.7 else stored, rng)
        # A valid checksum lets the mutation reach the reader.
        document["sha256"] = compute_documented_checksum(stored)
        try:
            model = deserialize_model(json.dumps(document).encode())
        except ModelFileError:
            rejected_count += 1
            continue
        assert_allclose(model.predict_proba(X).sum(axis=1), 1)
    assert rejected_count > 100 * rounds
