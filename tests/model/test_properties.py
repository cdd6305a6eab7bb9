"""Properties that hold for any data set."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy.special import softmax

from gnb import GaussianNaiveBayes, NaiveBayes


@st.composite
def draw_datasets(draw, values=None):
    """Quarters, so that offsets are exact. Ties, missing values and tiny classes are common."""
    values = st.integers(-40, 40).map(lambda n: n / 4) if values is None else values
    values = st.one_of(values, values, values, st.just(np.nan))
    n_samples, n_features = draw(st.integers(2, 20)), draw(st.integers(1, 4))
    X = draw(arrays(float, (n_samples, n_features), elements=values))
    y = draw(arrays(int, n_samples, elements=st.integers(0, 3)))
    return X, y, draw(arrays(float, (4, n_features), elements=values))


def fit_predict_proba(X, y, query):
    return GaussianNaiveBayes().fit(X, y).predict_proba(query)


@pytest.mark.parametrize("likelihood", ["gaussian", "kernel"])
@given(dataset=draw_datasets(st.floats(-1e100, 1e100)))
def test_probabilities_are_finite_and_sum_to_one(likelihood, dataset):
    X, y, query = dataset
    actual = NaiveBayes(likelihood).fit(X, y).predict_proba(query)
    assert np.isfinite(actual).all() and (actual >= 0).all()
    assert_allclose(actual.sum(axis=1), 1)


@given(draw_datasets(), st.lists(st.floats(1e-9, 1e9), min_size=4, max_size=4))
def test_predictions_are_scale_invariant(dataset, units):
    X, y, query = dataset
    units = units[: X.shape[1]]
    assert_allclose(
        fit_predict_proba(X * units, y, query * units), fit_predict_proba(X, y, query), atol=1e-8
    )


@given(draw_datasets(), st.integers(-(10**9), 10**9))
def test_predictions_are_shift_invariant(dataset, offset):
    X, y, query = dataset
    # A mean near 1e9 is itself only known to 1e-7.
    assert_allclose(
        fit_predict_proba(X + offset, y, query + offset), fit_predict_proba(X, y, query), atol=1e-4
    )


@given(draw_datasets(), st.randoms())
def test_predictions_are_invariant_to_sample_order(dataset, random):
    X, y, query = dataset
    order = random.sample(range(len(y)), len(y))
    assert_allclose(
        fit_predict_proba(X[order], y[order], query), fit_predict_proba(X, y, query), atol=1e-9
    )


@given(draw_datasets(), st.sets(st.integers(1, 19)))
def test_predictions_are_invariant_to_batching(dataset, boundaries):
    X, y, query = dataset
    model = GaussianNaiveBayes()
    for rows in np.split(
        np.arange(len(y)), sorted(boundary for boundary in boundaries if boundary < len(y))
    ):
        model.partial_fit(X[rows], y[rows])
    assert_allclose(model.predict_proba(query), fit_predict_proba(X, y, query), atol=1e-9)


@given(draw_datasets(), st.integers(0, 12))
def test_quadratic_expansion_matches_terms_for_distant_classes(dataset, power):
    X, y, _ = dataset
    X = X + y[:, None] // 2 * 10.0**power
    model = GaussianNaiveBayes().fit(X, y)
    explanation = model.explain(X)
    joint = explanation.log_prior + explanation.evidence.sum(axis=1)
    assert_allclose(model.predict_joint_log_proba(X), joint, rtol=1e-12, atol=1e-9)
    assert_allclose(model.predict_proba(X), softmax(joint, axis=1), atol=1e-9)
