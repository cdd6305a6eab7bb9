"""Invariants of every estimator and likelihood."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_info, threadpool_limits

import gnb
from gnb.errors import InputError
from tests.support.samples import make_estimator_cases, take_rows

CASES = make_estimator_cases()
for_each_estimator = pytest.mark.parametrize(("model", "X", "y"), CASES.values(), ids=CASES)


@for_each_estimator
def test_explanation_sums_to_joint_log_proba(model, X, y):
    model = clone(model).fit(X, y)
    explanation = model.explain(X)
    joint = explanation.log_prior + explanation.evidence.sum(axis=1)
    assert explanation.evidence.shape == (*X.shape, len(model.classes_))
    assert_allclose(joint, model.predict_joint_log_proba(X), rtol=0, atol=1e-9)
    assert_allclose(softmax(joint, axis=1), model.predict_proba(X), rtol=0, atol=1e-9)
    assert (model.classes_[joint.argmax(axis=1)] == model.predict(X)).all()


@for_each_estimator
def test_partial_fit_equals_fit(model, X, y):
    batched = clone(model)
    for rows in np.array_split(np.argsort(y, kind="stable"), 7):
        batched.partial_fit(take_rows(X, rows), y[rows])
    assert_allclose(batched.predict_proba(X), clone(model).fit(X, y).predict_proba(X), atol=1e-9)


@for_each_estimator
def test_sample_weight_equals_repeated_samples(model, X, y):
    weights = np.arange(len(y)) % 4
    rows = np.arange(len(y)).repeat(weights)
    weighted, repeated = (
        clone(model).fit(X, y, weights),
        clone(model).fit(take_rows(X, rows), y[rows]),
    )
    assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X), atol=1e-9)


@for_each_estimator
def test_all_missing_sample_gives_no_evidence(model, X, y):
    model = clone(model).fit(X, y)
    missing_row = np.full((1, X.shape[1]), None)
    assert not model.explain(missing_row).evidence.any()
    assert not model.is_unusual(missing_row)[0]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    "model",
    [
        gnb.GaussianNaiveBayes(),
        gnb.MultinomialNaiveBayes(),
        gnb.ComplementNaiveBayes(),
        gnb.BernoulliNaiveBayes(),
        gnb.CategoricalNaiveBayes(),
        gnb.NaiveBayes(),
        gnb.NaiveBayes("kernel"),
        gnb.TunedNaiveBayes(),
    ],
    ids=repr,
)
def test_passes_estimator_checks(model):
    results = check_estimator(model, on_fail=None)
    not_passed = {
        each["check_name"]: each["status"] for each in results if each["status"] != "passed"
    }
    # scikit-learn itself skips this one unless SCIPY_ARRAY_API is set.
    assert not_passed in ({}, {"check_array_api_input": "skipped"})
    assert len(results) > 50


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_thresholded_model_fails_only_the_documented_estimator_checks():
    results = check_estimator(gnb.ThresholdedNaiveBayes(), on_fail=None)
    failed = {each["check_name"] for each in results if each["status"] == "failed"}
    assert failed <= {"check_classifiers_train", "check_fit2d_1sample"} and len(results) > 50


def test_works_in_grid_search():
    pipeline = make_pipeline(StandardScaler(), gnb.GaussianNaiveBayes())
    search = GridSearchCV(
        pipeline, {"gaussiannaivebayes__var_smoothing": [0.0, 100.0]}, scoring="neg_log_loss"
    )
    search.fit(*load_iris(return_X_y=True))
    assert search.best_params_ == {"gaussiannaivebayes__var_smoothing": 0.0}


@pytest.mark.parametrize("likelihood", ["gaussian", "kernel", "multinomial", "categorical"])
def test_threading_preserves_results_and_blas_limit(likelihood):
    rng = np.random.default_rng(0)
    X, y = rng.poisson(3, (150_000, 20)).astype(float), rng.integers(5, size=150_000)
    before = threadpool_info()
    model = gnb.NaiveBayes(likelihood).fit(X, y)
    proba = model.predict_proba(X)
    assert threadpool_info() == before
    with threadpool_limits(1):
        single_threaded = gnb.NaiveBayes(likelihood).fit(X, y).predict_proba(X[::100])
    np.testing.assert_allclose(proba[::100], single_threaded, atol=1e-12)
    assert (model.predict(X) == proba.argmax(axis=1)).all()
    X[-1, 7] = np.inf
    with pytest.raises(InputError, check=lambda error: error.code == "infinite_value"):
        model.predict(X)


@for_each_estimator
@pytest.mark.parametrize("n_rows", [1, 40])
def test_object_array_equals_original_input(model, X, y, n_rows):
    model = clone(model).fit(X, y)
    frame = model.select_features(X[:n_rows])
    objects = np.where(frame.isna(), None, frame.to_numpy(object))
    assert frame.columns.tolist() == model.features_
    for query in (frame, objects, model.select_features(objects)):
        assert_allclose(model.predict_proba(query), model.predict_proba(X)[:n_rows], atol=1e-12)
        assert_allclose(model.explain(query).evidence, model.explain(X).evidence[:n_rows])
        assert (model.is_unusual(query) == model.is_unusual(X)[:n_rows]).all()


@for_each_estimator
def test_log_prior_is_zero_only_for_complement_estimator(model, X, y):
    model = clone(model).fit(X[:-1], y[:-1])
    uses_prior = not isinstance(model, gnb.ComplementNaiveBayes)
    assert_allclose(model.log_prior_, np.log(model.class_prior_) * uses_prior)
