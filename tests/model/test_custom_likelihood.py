"""The likelihood that docs/development.md defines works throughout the library."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import poisson
from sklearn.model_selection import cross_val_predict

import gnb
from gnb.inspection.distributions import BarKind, summarize_distribution
from gnb.model import LIKELIHOODS
from gnb.model_selection import compute_single_feature_evidence
from tests.support.documentation import run_documented_example
from tests.support.samples import make_count_dataset

X, Y = make_count_dataset()
X[::11, 2] = np.nan


@pytest.fixture(autouse=True)
def register_poisson(monkeypatch):
    likelihood = run_documented_example("development.md", "Adding a likelihood")["Poisson"]
    monkeypatch.setitem(LIKELIHOODS, likelihood.name, likelihood)


def test_explanation_holds_poisson_log_probabilities():
    model = gnb.NaiveBayes({0: "poisson"}, alpha=0.5).fit(X, Y)
    expected = poisson.logpmf(X[:, [0]], (np.bincount(Y, X[:, 0]) + 0.5) / 30.5)
    explanation = model.explain(X)
    assert_allclose(explanation.evidence[:, 0], expected)
    assert_allclose(model.get_distribution(0).compute_evidence(X[:, 0]), expected)
    assert_allclose(compute_single_feature_evidence(model, X, Y, np.arange(90))[:, 0], expected)
    joint = explanation.log_prior + explanation.evidence.sum(axis=1)
    assert_allclose(model.predict_joint_log_proba(X), joint)


def test_merged_folds_equal_refits():
    model = gnb.NaiveBayes("poisson")
    expected = cross_val_predict(model, X, Y, cv=5, method="predict_proba")
    assert_allclose(gnb.out_of_fold_proba(model, X, Y, cv=5), expected)


def test_tuned_model_survives_round_trip(tmp_path):
    model = gnb.tune(X, Y, likelihoods="poisson")
    gnb.save(model, tmp_path / "model.json")
    loaded = gnb.load(tmp_path / "model.json")
    assert set(loaded.likelihoods_.values()) == {"poisson"}
    assert loaded.alpha.keys() == set(range(6))
    assert (loaded.predict_proba(X) == model.predict_proba(X)).all()
    assert loaded.score(X, Y) > 0.6 and not loaded.is_unusual(X).any()


def test_likelihood_without_a_view_is_not_drawn_as_constant():
    model = gnb.NaiveBayes("poisson").fit(X, Y)
    assert summarize_distribution(model, 0).kind is BarKind.UNAVAILABLE
