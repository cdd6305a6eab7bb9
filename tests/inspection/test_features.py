import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gnb
from gnb.experiment import Variant
from gnb.inspection.decision_boundary import compute_decision_boundary
from gnb.inspection.dependence import POOLED, compute_dependence
from gnb.inspection.importance import rank_features
from gnb.inspection.normality import Shape, classify_distribution_shape
from gnb.inspection.rows import get_row
from tests.support.experiments import make_experiment


def test_boundary_marginalizes_or_fixes_other_features():
    experiment = make_experiment("Iris")
    pair, (X, y, _) = tuple(experiment.features[:2]), experiment.train
    marginal = compute_decision_boundary(experiment.model, X, pair, {})
    points = [(a, b) for b in marginal.y.coordinates for a in marginal.x.coordinates]
    expected = gnb.GaussianNaiveBayes().fit(X.iloc[:, :2], y).predict_proba(points).max(axis=1)
    assert_allclose(marginal.confidence.ravel(), expected)

    row = get_row(X, 60)
    fixed = compute_decision_boundary(experiment.model, X, pair, row, standardize=True)
    proba = experiment.model.predict_proba([(*point, *list(row.values())[2:]) for point in points])
    assert (fixed.predicted_class.ravel() == proba.argmax(axis=1)).all()


def test_petals_rank_above_sepals():
    experiment = make_experiment("Iris")
    features = rank_features(experiment.model, *experiment.train)["feature"]
    assert features.str.split().str[0].tolist() == ["petal", "petal", "sepal", "sepal"]


@pytest.mark.parametrize("variant", [Variant.GAUSSIAN, Variant.MULTINOMIAL, Variant.COMPLEMENT])
def test_accuracy_alone_matches_single_feature_model(variant):
    experiment = make_experiment("Wine", variant=variant)
    X, y, _ = experiment.train
    for feature, accuracy in rank_features(experiment.model, X, y)[["feature", "accuracy"]].values:
        alone = gnb.NaiveBayes(experiment.model.likelihoods_[feature]).fit(X[[feature]], y)
        assert accuracy == pytest.approx(alone.score(X[[feature]], y))


@pytest.mark.parametrize("n_samples", [200, 100_000])
def test_shapes_depend_on_effect_size(n_samples):
    rng = np.random.default_rng(0)
    normal = rng.normal(size=n_samples)
    samples = {
        Shape.NORMAL: normal + 0.02 * normal**2,
        Shape.SKEWED: rng.exponential(size=n_samples),
        Shape.BIMODAL: normal + rng.choice([-3, 3], n_samples),
        Shape.FEW_DISTINCT_VALUES: rng.integers(3, size=n_samples).astype(float),
    }
    assert [classify_distribution_shape(values) for values in samples.values()] == list(samples)


def test_correlation_is_measured_within_classes():
    y = np.arange(2_000) % 2
    X = np.random.default_rng(0).normal(size=(2_000, 3)) + 10 * y[:, None]
    X[:, 2] = 0.3 * X[:, 2] - X[:, 0]
    pairs = compute_dependence(pd.DataFrame(X), y).pairs
    assert pairs.iloc[0].tolist() == [0, 2, pytest.approx(-0.958, abs=0.01), POOLED, False]
    assert pairs["correlation"].iloc[1:].abs().max() < 0.1


def make_dependent_pair(kind, rng):
    first, second = rng.choice([-1.0, 1.0], (2, 600))
    noise, y = 0.4 * rng.normal(size=(2, 600)), np.arange(600) % 3
    match kind:
        case "xor":
            return first + noise[0], second + noise[1], (first == second) * 1
        case "categorical xor":
            return first.astype(str), second.astype(str), (first == second) * 1
        case "one class":
            return noise[0], np.where(y == 0, noise[0] + 0.2 * noise[1], noise[1]), y
        case "parabola":
            return noise[0], noise[0] ** 2 + 0.1 * noise[1], y
    angle = rng.uniform(0, 2 * np.pi, 600)
    return (y + 1) * np.cos(angle), (y + 1) * np.sin(angle), y


@pytest.mark.parametrize("kind", ["xor", "categorical xor", "one class", "parabola", "rings"])
def test_dependence_hidden_from_pooled_correlation_is_found(kind):
    rng = np.random.default_rng(0)
    a, b, y = make_dependent_pair(kind, rng)
    dependence = compute_dependence(pd.DataFrame({"a": a, "b": b, "c": rng.normal(size=600)}), y)
    first, second, correlation, *_ = dependence.pairs.iloc[0]
    assert dependence.is_violated
    assert (first, second) == ("a", "b") and abs(correlation) > 0.8


@pytest.mark.parametrize("n_samples", [40, 100, 1_000])
def test_independent_features_rarely_violate(n_samples):
    violations = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame(rng.normal(size=(n_samples, 5))).assign(
            c=rng.choice(list("abcd"), n_samples)
        )
        violations += compute_dependence(X, np.arange(n_samples) % 2).is_violated
    assert violations <= 1
