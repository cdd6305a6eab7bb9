import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from scipy.stats import norm
from sklearn.datasets import load_digits, load_iris

import gnb
from gnb.errors import InputError
from gnb.inspection.nomogram import compute_nomogram, select_class_pair
from gnb.inspection.nomogram_axes import AxisKind, ClassPair
from gnb.plot.arguments import explain_row
from gnb.plot.nomogram_axes import compute_lane_offsets
from tests.support.samples import make_estimator_cases, make_mixed_dataset, take_rows

CASES = make_estimator_cases() | {
    "tuned": (gnb.TunedNaiveBayes(), *make_mixed_dataset()),
    "digits": (gnb.GaussianNaiveBayes(var_smoothing=0.01), *load_digits(return_X_y=True)),
}
IRIS = gnb.GaussianNaiveBayes().fit(*load_iris(return_X_y=True))


def add_markers(nomogram, reading):
    others = reading.other_feature_points + reading.other_class_points
    return nomogram.prior_points + reading.axis_points.sum() + others


@pytest.mark.parametrize("features", [None, [1]])
@pytest.mark.parametrize("name", CASES)
def test_markers_add_up_to_predicted_probability(name, features):
    model, X, y = CASES[name]
    model.fit(X, y)
    for classes in (ClassPair(0, 1), ClassPair(len(model.classes_) - 1, 0)):
        nomogram = compute_nomogram(model, classes, features)
        for row in (take_rows(X, [index]) for index in range(8)):
            reading = nomogram.read_row(explain_row(model, row))
            expected = model.predict_proba(row)[0, classes.target]
            assert add_markers(nomogram, reading) == pytest.approx(reading.total_points, abs=1e-8)
            assert reading.probability == pytest.approx(expected, rel=1e-8)
    assert len(gnb.plot.plot_nomogram(model).layout.yaxis.ticktext) > 1


@pytest.mark.parametrize("name", CASES)
def test_each_tick_has_the_points_of_its_value(name):
    model, X, y = CASES[name]
    nomogram = compute_nomogram(model.fit(X, y), ClassPair(1, 0))
    for axis in nomogram.axes:
        distribution = model.get_distribution(axis.feature)
        evidence = distribution.compute_evidence([axis.values[index] for index in axis.labels])
        expected, actual = evidence[:, 1] - evidence[:, 0], axis.points[list(axis.labels)]
        if axis.kind is AxisKind.TOKENS and distribution.scores_absent_tokens:
            expected, actual = np.diff(expected), np.diff(actual)
        assert len(actual) > 0
        assert_allclose(actual, expected, atol=1e-9)


def test_term_with_unequal_variances_is_folded():
    model = gnb.GaussianNaiveBayes().fit([[-1], [1], [-3], [3]], list("aabb"))
    (axis,) = compute_nomogram(model, ClassPair(0, 1)).axes
    assert not axis.is_monotonic
    assert_allclose(axis.points, norm.logpdf(axis.values) - norm.logpdf(axis.values, scale=3))
    left, right = compute_lane_offsets(axis, [-2.0, 2.0])
    assert left < 0 < right


def test_scale_without_row_is_conditional_on_the_two_classes():
    row = [[6.0, 2.9, 4.8, 1.7]]
    nomogram = compute_nomogram(IRIS, select_class_pair(IRIS))
    points = [np.interp(v, a.values, a.points) for v, a in zip(row[0], nomogram.axes, strict=True)]
    proba = IRIS.predict_proba(row)[0]
    assert expit(nomogram.prior_points + sum(points)) == pytest.approx(
        proba[2] / proba[1:].sum(), abs=1e-3
    )
    conditional, unconditional = (
        gnb.plot.plot_nomogram(IRIS, x, target_class=2).layout.xaxis2.title.text
        for x in (None, row)
    )
    assert "1" in conditional and "1" not in unconditional


def test_strongest_features_are_drawn():
    rng = np.random.default_rng(0)
    y = np.arange(200) % 2
    X = rng.normal(size=(200, 40))
    X[:, 30:38] += 2 * y[:, None]
    nomogram = compute_nomogram(gnb.GaussianNaiveBayes().fit(X, y), ClassPair(1, 0))
    assert [axis.feature for axis in nomogram.axes] == list(range(30, 38))
    assert nomogram.n_other_features == 32


def test_zero_count_gives_infinite_points():
    model = gnb.CategoricalNaiveBayes(alpha=0).fit([["x"], ["x"], ["x"], ["y"]], list("aabb"))
    reading = compute_nomogram(model, ClassPair(0, 1)).read_row(explain_row(model, [["y"]]))
    assert (reading.axis_points[0], reading.probability) == (-np.inf, 0)
    assert "∞" in gnb.plot.plot_nomogram(model, [["y"]]).data[3].text[0]


def test_constant_feature_extreme_value_and_markup_are_drawn():
    X = pd.DataFrame({"<b>": [1.0] * 4, "size": [1e9, 1e9 + 1, 1e9 + 3, 1e9 + 7]})
    model = gnb.GaussianNaiveBayes().fit(X, ["<a href='x'>"] * 2 + ["b"] * 2)
    figure = gnb.plot.plot_nomogram(model, X[:1].assign(size=1e30))
    assert figure.data[2].marker.symbol[1] == "triangle-right"
    assert figure.layout.yaxis.ticktext[0].startswith("&lt;b&gt;") and "<a " not in str(figure)


@pytest.mark.parametrize(
    "arguments", [{"target_class": 7}, {"target_class": 1, "reference_class": 1}, {"features": [9]}]
)
def test_invalid_argument_is_rejected(arguments):
    with pytest.raises(InputError):
        gnb.plot.plot_nomogram(IRIS, **arguments)
