import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.exceptions import NotFittedError
from sklearn.metrics import log_loss
from sklearn.naive_bayes import GaussianNB

import gnb
from gnb.model_selection import search, search_folds
from tests.support.samples import make_mixed_dataset


@pytest.mark.parametrize("load", [load_breast_cancer, load_digits])
def test_tuning_reduces_test_log_loss(load):
    X, y = load(return_X_y=True)
    train, test = gnb.split_rows(y)
    tuned, plain = gnb.tune(X[train], y[train]), GaussianNB().fit(X[train], y[train])
    assert log_loss(y[test], tuned.predict_proba(X[test])) < 0.5 * log_loss(
        y[test], plain.predict_proba(X[test])
    )
    assert tuned.score(X[test], y[test]) >= plain.score(X[test], y[test])


def test_tuned_explanation_sums_to_joint_log_proba():
    X, y = make_mixed_dataset()
    model = gnb.tune(X, y)
    explanation = model.explain(X)
    assert isinstance(model, gnb.NaiveBayes)
    assert_allclose(
        explanation.log_prior + explanation.evidence.sum(axis=1),
        model.predict_joint_log_proba(X),
        atol=1e-9,
    )


def test_duplicated_features_do_not_increase_confidence():
    X, y = make_mixed_dataset(400)
    once = X[["size"]].to_numpy()
    copies = once.repeat(8, axis=1)
    assert_allclose(
        gnb.tune(copies, y).predict_proba(copies), gnb.tune(once, y).predict_proba(once), atol=0.05
    )


@pytest.mark.parametrize("labels", ["ab", "aab", "aabb", "aaaabc"])
def test_tuning_accepts_tiny_datasets(labels):
    X = np.arange(len(labels), dtype=float)[:, None]
    assert_allclose(gnb.tune(X, list(labels)).predict_proba(X).sum(axis=1), 1)


def test_distant_class_does_not_cause_oversmoothing():
    X, y = [[1], [2], [5], [6], [1e9], [2e9]], list("aabbcc")
    assert gnb.tune(X, y).predict(X).tolist() == y


def test_single_group_gives_default_model():
    X, y = [[1], [2], [5], [6]], list("aabb")
    expected = gnb.GaussianNaiveBayes().fit(X, y).predict_proba([[3]])
    assert (gnb.tune(X, y, groups=[1] * 4).predict_proba([[3]]) == expected).all()


@pytest.mark.parametrize("name", ["alpha", "var_smoothing", "bandwidth", "weights", "temperature"])
def test_tuned_model_exposes_chosen_parameter(name):
    X, y = make_mixed_dataset()
    model = gnb.tune(X, y)
    assert getattr(model, name) == getattr(model.recipe_, name)
    with pytest.raises(NotFittedError):
        getattr(clone(model), name)


def test_recipe_reproduces_tuned_model():
    X, y = make_mixed_dataset()
    model = gnb.tune(X, y, likelihoods={"wait": "gaussian"})
    assert model.likelihoods_["wait"] == "gaussian"
    assert (clone(model.recipe_).fit(X, y).predict_proba(X) == model.predict_proba(X)).all()
    assert model.get_distribution("note").smoothing == model.alpha["note"]
    assert model.get_distribution("size").weight == model.weights["size"] / model.temperature


def test_search_over_memory_limits_shares_weights_and_skips_kernel(monkeypatch):
    monkeypatch.setattr(search_folds, "_MAX_TERMS", 10_000)
    monkeypatch.setattr(search, "_MAX_ALTERNATIVE_PARAMETERS", 100)
    X, y = load_breast_cancer(return_X_y=True)
    train, test = gnb.split_rows(y)
    model = gnb.tune(X[train], y[train])
    assert 1 < len(set(model.weights.values())) <= 10
    assert set(model.likelihoods_.values()) == {"gaussian"}
    assert log_loss(y[test], model.predict_proba(X[test])) < 0.25


def test_drifting_features_score_near_chance_when_split_by_time():
    scores = []
    for seed in range(6):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(1_200, 12)).cumsum(axis=0)
        y = rng.permutation(np.arange(24) % 2).repeat(50)
        times = pd.Categorical(np.arange(1_200), ordered=True)
        model = gnb.TunedNaiveBayes()
        train, test = gnb.split_rows(y, groups=times)
        by_time = model.fit(X[train], y[train], groups=times[train]).score(X[test], y[test])
        folds_by_time = np.mean(gnb.out_of_fold_proba(model, X, y, 5, times).argmax(axis=1) == y)
        train, test = gnb.split_rows(y)
        scores.append(
            [by_time, folds_by_time, model.fit(X[train], y[train]).score(X[test], y[test])]
        )
    by_time, folds_by_time, shuffled = np.mean(scores, axis=0)
    assert max(by_time, folds_by_time) < 0.6 and shuffled > 0.75
