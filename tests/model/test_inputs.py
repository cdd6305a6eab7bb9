import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.exceptions import NotFittedError
from sklearn.naive_bayes import GaussianNB

import gnb
from gnb import GaussianNaiveBayes, MultinomialNaiveBayes, NaiveBayes
from tests.support.memory import measure_peak_bytes
from tests.support.synthetic import make_gaussian_classes

X, Y = [[1.0, 2.0], [2.0, 1.0], [5.0, 6.0], [6.0, 5.0]], list("aabb")


@pytest.mark.parametrize(
    ("model", "rows", "labels", "cause"),
    [
        (GaussianNaiveBayes(), [1, 2, 3, 4], Y, "2D"),
        (GaussianNaiveBayes(), X, Y[:3], "4 rows, but y has 3"),
        (GaussianNaiveBayes(), np.empty((0, 2)), [], "empty"),
        (GaussianNaiveBayes(), [[1, 2], [3]], Y[:2], "different lengths"),
        (GaussianNaiveBayes(), [[1, np.inf], [2, 3]], Y[1:3], "Column 1 contains infinity"),
        (GaussianNaiveBayes(), [[1, "red"], [2, "blue"]], Y[1:3], "Column 1 must hold numbers"),
        (GaussianNaiveBayes(), X, ["a", None, "b", "b"], "blank label"),
        (GaussianNaiveBayes(priors=[0.5, 0.4]), X, Y, "sum to 1"),
        (GaussianNaiveBayes(priors=[0.5, 0.3, 0.2]), X, Y, "number of priors"),
        (GaussianNaiveBayes(var_smoothing=-1), X, Y, "var_smoothing"),
        (MultinomialNaiveBayes(), [[1, -2], [3, 4]], Y[1:3], "[Nn]egative"),
        (NaiveBayes({"age": "kernel"}), X, Y, "no column"),
        (NaiveBayes("poisson"), X, Y, "Unknown likelihood"),
    ],
)
def test_bad_training_input_names_the_cause(model, rows, labels, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(rows, labels)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ([[1, 2, 3]], "3 features"),
        ([[1, -np.inf]], "'w' contains infinity"),
        (pd.DataFrame({"h": [1], "x": [2]}), "missing columns.*'w'"),
    ],
)
def test_bad_queries_name_the_cause(query, cause):
    with pytest.raises(ValueError, match=cause):
        GaussianNaiveBayes().fit(pd.DataFrame(X, columns=["h", "w"]), Y).predict(query)


def test_an_unfitted_model_says_so():
    with pytest.raises(NotFittedError, match="Call fit"):
        GaussianNaiveBayes().predict(X)


def test_a_refused_batch_leaves_the_model_as_it_was():
    model = GaussianNaiveBayes().fit(X, Y)
    before = model.predict_proba(X)
    with pytest.raises(ValueError, match="infinity"):
        model.partial_fit([[1, 2], [np.inf, 1]], ["c", "a"])
    assert (model.predict_proba(X) == before).all()


@pytest.mark.parametrize(
    "pair", [(True, False), (-3, 10**12), (0.5, 1.5), ("1", 1), ((1, 2), (3, 4)), ("好", "坏")]
)
def test_labels_come_back_as_they_went_in(pair):
    labels = [pair[0], pair[0], pair[1], pair[1]]
    assert GaussianNaiveBayes().fit(X, labels).predict(X).tolist() == labels


def test_blanks_in_training_rows_are_skipped_cell_by_cell():
    model = GaussianNaiveBayes().fit([*X, [np.nan, 3.0]], [*Y, "a"])
    assert_allclose(model.theta_[0], [1.5, 2.0])
    assert_allclose(model.class_prior_, [0.6, 0.4])


@pytest.mark.parametrize("shape", [(300_000, 3, 2), (6_000, 300, 2), (20_000, 30, 40)])
@pytest.mark.parametrize("layout", [np.asarray, pd.DataFrame, np.float32])
def test_large_tables_equal_scikit_learn(shape, layout):
    rows, labels = make_gaussian_classes(*shape)
    rows = layout(rows)
    wide = np.asarray(rows, dtype=np.float64)
    expected = GaussianNB(var_smoothing=0).fit(wide, labels).predict_proba(wide[-3_000:])
    assert_allclose(
        GaussianNaiveBayes().fit(rows, labels).predict_proba(rows)[-3_000:], expected, atol=1e-9
    )


def test_prediction_needs_little_more_memory_than_its_result():
    rows, labels = make_gaussian_classes(100_000, 50, 10)
    model = GaussianNaiveBayes().fit(rows, labels)
    assert measure_peak_bytes(lambda: model.predict_proba(rows)) < 2 * 100_000 * 10 * 8


def test_priors_in_a_series_go_by_label_and_survive_saving(tmp_path):
    y = pd.Series(list("abbb"))
    model = gnb.GaussianNaiveBayes(y.value_counts(normalize=True)).fit([[1], [2], [3], [4]], y)
    gnb.save(model, tmp_path / "model.json")
    for each in (model, gnb.load(tmp_path / "model.json")):
        assert each.class_prior_.tolist() == [0.25, 0.75]


def test_one_text_is_a_row():
    model = gnb.NaiveBayes("text").fit([["free prize"], ["see you"]], ["spam", "ham"])
    assert model.predict_single("a prize") == "spam"


def test_all_counts_in_one_column_are_unusual():
    X = np.random.default_rng(0).poisson(50, (100, 5))
    model = gnb.MultinomialNaiveBayes().fit(X, np.arange(100) % 2)
    assert model.is_unusual([[500, 0, 0, 0, 0], X[0], [0] * 5]).tolist() == [True, False, False]
