"""Reference results, and expected predictions for degenerate inputs."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.metrics import confusion_matrix, f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from gnb import (
    BernoulliNaiveBayes,
    CategoricalNaiveBayes,
    GaussianNaiveBayes,
    MultinomialNaiveBayes,
    NaiveBayes,
    split_rows,
)
from gnb.data import load_builtin
from gnb.errors import InputError
from tests.support.samples import FLOWER

AABB = list("aabb")


def fit_gaussian(rows, labels=AABB, **settings):
    return GaussianNaiveBayes(**settings).fit(np.array(rows).reshape(len(rows), -1), labels)


def predict_row_proba(model, *row):
    return model.predict_proba([row])[0]


@pytest.mark.parametrize("scaler", ["passthrough", StandardScaler()])
def test_iris_reference_scores(scaler):
    X, y = load_iris(return_X_y=True)
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=0.3, random_state=42, stratify=y
    )
    predicted = make_pipeline(scaler, GaussianNaiveBayes()).fit(X_train, y_train).predict(X_test)
    assert confusion_matrix(y_test, predicted).tolist() == [[15, 0, 0], [0, 14, 1], [0, 3, 12]]
    assert_allclose(f1_score(y_test, predicted, average=None), [1, 0.875, 0.8571], atol=5e-5)


def test_fifteen_flowers_reference_values():
    flowers = load_builtin("Fifteen flowers")
    model = GaussianNaiveBayes().fit(flowers.features, flowers.labels)
    assert_allclose(model.class_prior_, np.array([3, 4, 8]) / 15)
    assert_allclose(model.theta_[0], [5.1333, 3.5, 1.5667, 0.3333], atol=5e-5)
    assert_allclose(model.var_[0] ** 0.5, [0.1886, 0.0816, 0.1247, 0.1886], atol=5e-5)
    assert_allclose(
        model.predict_joint_log_proba([FLOWER])[0], [-536.752, -37.556, -1.416], atol=5e-4
    )
    assert model.predict_single(FLOWER) == "virginica"


@pytest.mark.parametrize("smoothing", [0, 1e-9, 0.1])
def test_var_smoothing_matches_standardized_gaussian_nb(smoothing):
    X, y = load_wine(return_X_y=True)
    oracle = make_pipeline(StandardScaler(), GaussianNB(var_smoothing=smoothing)).fit(X, y)
    model = GaussianNaiveBayes(var_smoothing=smoothing).fit(X, y)
    assert_allclose(model.predict_log_proba(X), oracle.predict_log_proba(X), atol=1e-8)


def test_zero_variance_class_uses_pooled_variance():
    assert_allclose(fit_gaussian([1, 2, 3, 10], list("aaab")).var_[:, 0], [2 / 3, (2 / 4) / 2])


def test_all_zero_variance_classes_use_overall_variance():
    assert_allclose(fit_gaussian([0, 0, 4, 4]).var_[:, 0], [4 / 3, 4 / 3])


def test_rounding_error_counts_as_zero_variance():
    assert_allclose(fit_gaussian([0.1 + 0.2, 0.3, 1, 2]).var_, fit_gaussian([0.3, 0.3, 1, 2]).var_)


def test_pooled_variance_accuracy_on_digits():
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    scores = cross_val_score(GaussianNaiveBayes(), *load_digits(return_X_y=True), cv=folds)
    assert scores.mean() == pytest.approx(0.888, abs=0.001)


@pytest.mark.parametrize("k", [1, 1e6, 1e-6])
def test_feature_scale_does_not_affect_probabilities(k):
    model = fit_gaussian([(1, k), (2, 3 * k), (5, k), (6, 3 * k)])
    assert model.predict_single([6, 2 * k]) == "b"
    assert_allclose(
        predict_row_proba(model, 6, 2 * k),
        predict_row_proba(fit_gaussian([1, 2, 5, 6]), 6),
        rtol=1e-9,
    )


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_constant_feature_gives_no_evidence(dtype):
    model = fit_gaussian(np.array([(1, 7), (2, 7), (5, 7), (6, 7)], dtype=dtype))
    query = np.array([[6, 1e5]], dtype=dtype)
    assert model.predict(query) == ["b"]
    assert model.predict_proba(query).sum() == pytest.approx(1, abs=1e-12)
    assert not model.explain(query).evidence[0, 1].any()


def test_partial_fit_with_single_samples():
    rows, model = [(1, 0), (2, 0), (5, 1), (6, 2)], GaussianNaiveBayes()
    for row, label in zip(rows, AABB, strict=True):
        model.partial_fit([row], [label])
    assert model.predict_single([5.5, 1.5]) == "b"
    assert_allclose(model.theta_, fit_gaussian(rows).theta_)
    assert_allclose(model.var_, fit_gaussian(rows).var_)


@pytest.mark.parametrize(
    ("rows", "labels", "query", "expected"),
    [
        ([1, 2, 3, 10], "aaab", [10.01], "b"),
        ([(1, 0), (2, 0), (8, 0), (9, 1)], "aabb", [1.5, 0.01], "a"),
        ([0, 0.2, 10, 12], "aabb", [20], "b"),
        ([0, 0.2, 10, 12], "aabb", [1e200], "b"),
    ],
)
@pytest.mark.parametrize("estimator", [GaussianNaiveBayes, NaiveBayes])
def test_predictions_on_degenerate_inputs(estimator, rows, labels, query, expected):
    model = estimator().fit(np.reshape(rows, (len(rows), -1)), list(labels))
    assert model.predict_single(query) == expected


@pytest.mark.parametrize("value", [3, 4])
def test_constant_features_give_priors(value):
    assert_allclose(predict_row_proba(fit_gaussian([3, 3, 3], list("abb")), value), [1 / 3, 2 / 3])


def test_distant_class_does_not_inflate_other_variances():
    assert predict_row_proba(fit_gaussian([1, 2, 5, 6, 1e9, 2e9], list("aabbcc")), 5.5)[1] > 0.999


@pytest.mark.parametrize("n_samples", [1, 100_000])
def test_large_offset_preserves_precision(n_samples):
    shifted = fit_gaussian(np.array([1, 2, 5, 6]) + 1e9).predict_proba(
        np.full((n_samples, 1), 1e9 + 3)
    )
    assert_allclose(shifted[-1], predict_row_proba(fit_gaussian([1, 2, 5, 6]), 3), rtol=1e-9)


def test_missing_values_are_marginalized():
    model = fit_gaussian([(1, 1), (2, 2), (5, 5), (6, 6)])
    assert_allclose(
        predict_row_proba(model, 6, np.nan), predict_row_proba(fit_gaussian([1, 2, 5, 6]), 6)
    )
    assert_allclose(predict_row_proba(model, None, np.nan), [0.5, 0.5])


def test_two_thousand_columns_do_not_underflow():
    model = fit_gaussian(np.repeat([[0], [2], [1], [3]], 2_000, axis=1))
    assert_allclose(predict_row_proba(model, *[1.5] * 2_000), [0.5, 0.5])


def test_columns_match_by_name():
    model = GaussianNaiveBayes().fit(pd.DataFrame({"h": [1, 2, 5, 6], "w": [6, 5, 2, 1]}), AABB)
    assert model.predict(pd.DataFrame({"w": [1], "h": [6]})) == ["b"]
    assert model.predict_single({"w": 1, "h": 6}) == "b"


def test_priors_are_validated():
    assert_allclose(
        fit_gaussian([1, 2, 3], list("abc"), priors=[0.7, 0.2, 0.1]).class_prior_, [0.7, 0.2, 0.1]
    )
    with pytest.raises(InputError, check=lambda error: error.code == "negative_prior"):
        fit_gaussian([1, 2, 5, 6], priors=[-1, 2])


@pytest.mark.parametrize(("ddof", "expected"), [(0, 0.982), (1, 0.881)])
def test_variance_divisor(ddof, expected):
    assert predict_row_proba(fit_gaussian([0, 2, 4, 6], ddof=ddof), 2)[0] == pytest.approx(
        expected, abs=5e-4
    )


def test_is_unusual_flags_wrong_units():
    X, y = load_iris(return_X_y=True)
    model, millimeters = GaussianNaiveBayes().fit(X, y), [[51, 35, 14, 2]]
    assert_allclose(
        model.predict_joint_log_proba(millimeters),
        GaussianNB(var_smoothing=0).fit(X, y).predict_joint_log_proba(millimeters),
    )
    assert model.is_unusual(
        [*millimeters, [5.1, 3.5, 1.4, 0.2], [51, None, None, None], [None] * 4]
    ).tolist() == [True, False, True, False]


@pytest.mark.parametrize("model", [CategoricalNaiveBayes(), NaiveBayes()])
@pytest.mark.parametrize("color", ["green", None])
def test_unseen_category_is_left_out_with_note(model, color):
    model.fit(pd.DataFrame({"color": ["red", "red", "blue", "blue"]}), AABB)
    query = pd.DataFrame({"color": [color]})
    assert_allclose(model.predict_proba(query), [[0.5, 0.5]])
    explanation = model.explain(query)
    assert explanation.left_out.all() and len(explanation.notes) == 1


def test_multinomial_without_smoothing():
    model = MultinomialNaiveBayes(alpha=0).fit([[2, 0], [0, 2]], ["a", "b"])
    assert predict_row_proba(model, 0, 1).tolist() == [0, 1]


def test_bernoulli_smoothing_counts_two_outcomes():
    model = BernoulliNaiveBayes(alpha=1).fit([[1], [0], [0]], list("abc"))
    assert np.exp(model.explain([[1]]).evidence[0, 0, 0]) == pytest.approx(2 / 3)


def test_digits_differs_from_gaussian_nb_as_documented():
    X, y = load_digits(return_X_y=True)
    train, test = split_rows(y)
    models = GaussianNaiveBayes().fit(X[train], y[train]), GaussianNB().fit(X[train], y[train])
    assert [(model.predict(X[test]) == y[test]).sum() for model in models] == [477, 444]
