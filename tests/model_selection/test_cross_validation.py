import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneOut,
    ShuffleSplit,
    StratifiedKFold,
    cross_val_predict,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import gnb
from gnb.errors import InputError, SplitError
from gnb.model_selection import CrossValidator, iter_refits, make_folds
from tests.support.memory import measure_peak_bytes
from tests.support.samples import (
    make_count_dataset,
    make_estimator_cases,
    make_mixed_dataset,
    make_text_dataset,
)

CASES = make_estimator_cases()


@pytest.mark.parametrize(("model", "X", "y"), CASES.values(), ids=CASES)
@pytest.mark.parametrize("scheme", ["stratified", "grouped", "loo"])
def test_merged_folds_equal_refits(model, X, y, scheme):
    X, y = X[:45], y[:45]
    groups = np.arange(45) // 5 if scheme == "grouped" else None
    cv, reference_cv = {
        "stratified": (5, StratifiedKFold(5)),
        "grouped": (GroupKFold(3), GroupKFold(3)),
        "loo": ("loo", LeaveOneOut()),
    }[scheme]
    expected = cross_val_predict(
        clone(model), X, y, cv=reference_cv, groups=groups, method="predict_proba"
    )
    assert_allclose(gnb.out_of_fold_proba(model, X, y, cv, groups), expected, atol=1e-9)


@pytest.mark.filterwarnings("ignore:Number of classes")
@pytest.mark.parametrize("settings", [{}, {"ddof": 1, "var_smoothing": 0.01}, {"priors": "equal"}])
def test_leave_one_out_with_outliers_constants_and_singleton_classes(settings):
    X, y = load_breast_cancer(return_X_y=True)
    X, y = X[:60, :6] + 1e6, y[:60].copy()
    X[:, 0], X[y == 1, 2] = 7, 4
    X[3, 0], X[5, 1], X[7:9, 3] = 8, 1e13, np.nan
    y[10], y[11:13] = 2, 3
    model = gnb.GaussianNaiveBayes(**settings)
    expected = cross_val_predict(model, X, y, cv=LeaveOneOut(), method="predict_proba")
    assert_allclose(gnb.out_of_fold_proba(model, X, y, "loo"), expected, atol=1e-6)


@pytest.mark.parametrize("settings", [{}, {"ddof": 1}, {"priors": [0.9, 0.1]}])
def test_leave_one_out_with_missing_values_and_outlier(settings):
    X, y = load_breast_cancer(return_X_y=True)
    X, y = X[:80, :8].copy(), y[:80]
    X[::7, 2], X[4, 5] = np.nan, 1e3
    model = gnb.GaussianNaiveBayes(**settings)
    expected = cross_val_predict(model, X, y, cv=LeaveOneOut(), method="predict_proba")
    assert_allclose(gnb.out_of_fold_proba(model, X, y, "loo"), expected, atol=1e-9)


def test_tuned_model_is_retuned_in_each_fold():
    X, y = make_mixed_dataset(80)
    actual = gnb.out_of_fold_proba(gnb.tune(X, y), X, y, KFold(2))
    assert_allclose(actual[:40], gnb.tune(X[40:], y[40:]).predict_proba(X[:40]))


@pytest.mark.parametrize(
    ("cv", "error_type"),
    [(1, InputError), (500, SplitError), (ShuffleSplit(random_state=0), InputError)],
)
def test_invalid_cv_raises(cv, error_type):
    with pytest.raises(error_type):
        gnb.out_of_fold_proba(gnb.NaiveBayes(), *make_mixed_dataset(), cv)


def test_accepts_text_pipeline_and_list_of_splits():
    texts, y = ["free prize", "see you", "win a prize", "see me"] * 3, [1, 0] * 6
    model = make_pipeline(CountVectorizer(), gnb.MultinomialNaiveBayes())
    splits = list(KFold(3).split(texts))
    expected = cross_val_predict(model, texts, y, cv=splits, method="predict_proba")
    assert_allclose(gnb.out_of_fold_proba(model, texts, y, splits), expected)


@pytest.mark.parametrize("cv", [KFold(4), LeaveOneOut()])
def test_folds_that_decide_an_inferred_likelihood_equal_refits(cv):
    X, y = make_count_dataset(40)
    X[:, :3] = X[:, :3] > 0
    X[5, 0], X[21:23, 1], X[8:, 2] = 2, [3, 4], np.nan
    X[:8, 2] = [2, 5, 5, 2, 2, 2, 5, 5]
    expected = cross_val_predict(gnb.NaiveBayes(), X, y, cv=cv, method="predict_proba")
    assert_allclose(gnb.out_of_fold_proba(gnb.NaiveBayes(), X, y, cv), expected, atol=1e-9)


def test_splits_with_partial_training_sets_are_refitted():
    X, y = make_count_dataset()
    splits = [(train[:30], test) for train, test in KFold(3).split(X)]
    model = gnb.GaussianNaiveBayes()
    expected = cross_val_predict(model, X, y, cv=splits, method="predict_proba")
    assert_allclose(gnb.out_of_fold_proba(model, X, y, splits), expected)


@pytest.mark.parametrize("model", [gnb.NaiveBayes(), gnb.TunedNaiveBayes()], ids=repr)
def test_polars_input_equals_pandas(model):
    X, y = make_mixed_dataset(60)
    actual = gnb.out_of_fold_proba(model, pl.from_pandas(X), pl.Series(y), 2, pl.Series(range(60)))
    assert_allclose(actual, gnb.out_of_fold_proba(model, X, y, 2, np.arange(60)))


def test_merged_and_refitted_validators_agree():
    X, y = load_breast_cancer(return_X_y=True)
    folds, (train, test) = make_folds(y, 3, seed=0), gnb.split_rows(y)
    merged = CrossValidator(gnb.GaussianNaiveBayes(), X, y)
    refitted = CrossValidator(GaussianNB(var_smoothing=0), X, y)
    assert merged.score_split(train, test, train) == refitted.score_split(train, test, train)
    results = []
    for validator in (merged, refitted):
        reported = []
        results.append(validator.predict_log_proba(folds, reported.append))
        assert reported == [1 / 3, 2 / 3, 1]
    assert_allclose(*results, atol=1e-8)
    assert merged.max_leave_one_out_folds > refitted.max_leave_one_out_folds
    assert merged.estimated_cost < refitted.estimated_cost


@pytest.mark.parametrize(
    ("model", "parameter"),
    [
        (gnb.MultinomialNaiveBayes(), "alpha"),
        (gnb.GaussianNaiveBayes(), "var_smoothing"),
        (GaussianNB(), "var_smoothing"),
    ],
)
def test_smoothing_predictions_equal_refits(model, parameter):
    X, y = make_count_dataset()
    values, actual = [0.01, 3.0], np.zeros((2, len(y), 3))
    predictions = CrossValidator(model, X, y).iter_smoothing_predictions(
        make_folds(y, 3), parameter, values
    )
    for test, index, log_proba in predictions:
        actual[index, test] = log_proba
    for value, log_proba in zip(values, actual, strict=True):
        smoothed = clone(model).set_params(**{parameter: value})
        expected = cross_val_predict(smoothed, X, y, cv=3, method="predict_log_proba")
        assert_allclose(log_proba, expected, atol=1e-9)


@pytest.mark.parametrize("estimator", [gnb.NaiveBayes, gnb.TunedNaiveBayes])
@pytest.mark.parametrize("priors", [[0.5, 0.3, 0.2], {0: 0.4, 1: 0.3, 2: 0.2, 9: 0.1}])
def test_class_absent_from_training_has_zero_probability(estimator, priors):
    X, y = make_count_dataset()
    model = estimator("gaussian", priors=priors).fit(X, y)
    before = model.predict_proba(X)
    folds = [np.flatnonzero(y == 1), np.flatnonzero(y != 1)]
    log_proba = CrossValidator(model, X, y).predict_log_proba(folds)
    assert np.isneginf(log_proba[np.arange(len(y)), y]).all()
    assert_allclose(np.exp(log_proba).sum(axis=1), 1)
    assert (model.predict_proba(X) == before).all()


@pytest.mark.parametrize("in_pipeline", [False, True])
def test_refits_pass_training_groups_to_tuning(in_pipeline):
    X, y = make_mixed_dataset()
    groups = pd.Series(
        pd.Categorical(np.arange(120) // 4, ordered=True), index=np.arange(120)[::-1]
    )
    model = gnb.TunedNaiveBayes()
    model = make_pipeline(FunctionTransformer(), model) if in_pipeline else model
    (refit,) = iter_refits(model, X, y, [(np.arange(80), np.arange(80, 120))], groups)
    expected = gnb.tune(X[:80], y[:80], groups=groups.iloc[:80])
    assert_allclose(refit.model.predict_proba(X), expected.predict_proba(X))
    assert refit.fit_seconds > 0


def test_text_memory_does_not_grow_with_classes_times_vocabulary():
    X, y = make_text_dataset(4_000, 200)
    n_tokens = len(gnb.NaiveBayes().fit(X, y).get_distribution("text").vocabulary)
    peak = measure_peak_bytes(lambda: gnb.out_of_fold_proba(gnb.NaiveBayes(), X, y))
    assert peak < 2 * 200 * n_tokens * 8
