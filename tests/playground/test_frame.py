"""The numbers of a frame, against scikit-learn and SciPy."""

import base64
import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import norm
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from gnb import NaiveBayes, read_table
from gnb.data import Dataset, load_builtin
from gnb.errors import SettingsError
from gnb.playground.editor import Editor
from gnb.playground.frame import compute_frame
from gnb.playground.points import Origin, Points, build_dataset_origin, find_numeric_features
from gnb.playground.settings import Classifier, PlaygroundSettings
from gnb.playground.table import write_point_table
from gnb.plot.playground import build_playground_figure
from gnb.plot.theme import Theme, get_class_color, to_rgba

IRIS = build_dataset_origin(load_builtin("Iris"), ("sepal length (cm)", "sepal width (cm)"))
PRIORS = (0.2, 0.7, 0.1)


def compute_iris_frame(**settings):
    return compute_frame(IRIS, IRIS.points, PlaygroundSettings(**settings))


def cross_validate_oracle(model, points):
    predicted = cross_val_predict(model, points.X, points.y, cv=PredefinedSplit(points.folds))
    return np.mean(predicted == points.y)


@pytest.mark.parametrize("priors", [None, PRIORS])
def test_scores_and_boundary_match_scikit_learn(priors):
    fit = compute_iris_frame(prior_weights=priors and (*priors, 0.5, 0.5)).fit
    X, y, _ = IRIS.points
    oracle = GaussianNB(priors=priors, var_smoothing=0).fit(X, y)
    assert_array_equal(fit.is_error, oracle.predict(X) != y)
    assert fit.held_out.accuracy == pytest.approx(cross_validate_oracle(oracle, IRIS.points))
    vertices = fit.boundary[~np.isnan(fit.boundary[:, 0])]
    second, first = np.sort(oracle.predict_proba(vertices))[:, -2:].T
    assert len(vertices) > 100 and (first - second).max() < 0.03


def test_probe_and_curves_are_the_smoothed_normal_densities():
    frame = compute_iris_frame(probe=(0.3, 0.6), var_smoothing=0.5)
    X, y, _ = IRIS.points
    mean = np.array([X[y == k].mean(axis=0) for k in range(3)])
    std = np.sqrt([X[y == k].var(axis=0) + 0.5 * X.var(axis=0) for k in range(3)])
    likelihood, probe = norm.pdf(frame.probe_values, mean, std), frame.fit.probe
    product = likelihood.prod(axis=1) / 3
    assert_allclose(np.exp(probe.log_likelihood), likelihood.T)
    assert_allclose(np.exp(probe.log_product), product)
    assert_allclose(probe.posterior, product / product.sum())
    for axis, (values, density) in enumerate(frame.fit.curves):
        assert_allclose(density, norm.pdf(values, mean[:, [axis]], std[:, [axis]]))


@pytest.mark.parametrize(
    ("classifier", "oracle"),
    [
        (Classifier.KERNEL, NaiveBayes("kernel")),
        (Classifier.QDA, QuadraticDiscriminantAnalysis()),
        (Classifier.LOGISTIC_REGRESSION, LogisticRegression(tol=1e-8)),
        (Classifier.NEAREST_NEIGHBORS, KNeighborsClassifier()),
    ],
)
def test_comparison_is_scored_on_held_out_points(classifier, oracle):
    frame = Editor("correlated", PlaygroundSettings(0.7, comparison=classifier)).compute_frame()
    expected = cross_validate_oracle(make_pipeline(StandardScaler(), oracle), frame.points)
    assert frame.comparison.held_out.accuracy == pytest.approx(expected)
    assert len(frame.comparison.boundary) > 20


@pytest.mark.parametrize("classifier", Classifier)
def test_comparison_accepts_identical_points_and_declines_too_few(classifier):
    settings = PlaygroundSettings(comparison=classifier)
    points = Points.from_labels(
        np.repeat([[2.0, 5.0], [9.0, 5.0]], 5, axis=0), np.repeat([1, 4], 5)
    )
    assert compute_frame(Origin(points), points, settings).comparison.held_out.accuracy == 1
    assert (
        compute_frame(Origin(points), points.take_points(np.arange(7)), settings).comparison is None
    )


def test_copies_equal_the_exported_columns():
    frame = Editor("duplicated-feature").compute_frame()
    table = write_point_table(frame.origin, frame.points, frame.n_copies)
    exported = pd.read_csv(io.BytesIO(table.content))
    assert len(table.features) == 9
    oracle = GaussianNB(var_smoothing=0).fit(exported[table.features].to_numpy(), exported["class"])
    x, y = frame.probe_values
    assert_allclose(frame.fit.probe.posterior, oracle.predict_proba([[x, y, *[x] * 7]])[0])


def test_large_dataset_is_reduced_and_says_so():
    rng = np.random.default_rng(0)
    features = pd.DataFrame({"flat": 1.0, "a": rng.random(4_000), "b": rng.random(4_000)})
    features.loc[:9, "a"] = np.nan
    labels = pd.Categorical(rng.choice(list("ABCxyz"), 4_000, p=[0.01] + [0.198] * 5))
    dataset = Dataset("table", features, labels)
    origin = build_dataset_origin(dataset, ("a", "b"))
    assert find_numeric_features(dataset) == ["a", "b", "flat"]
    assert origin.class_names == tuple("BCxyz") and len(origin.points.y) == 1_000
    expected_codes = ["largest_classes", "incomplete_rows", "subsampled"]
    assert [note.code for note in origin.notes] == expected_codes
    with pytest.raises(SettingsError):
        build_dataset_origin(Dataset("table", features.assign(a=np.nan), labels), ("a", "b"))


def test_related_rows_are_held_out_together_here_and_in_the_exported_table():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(60), 5)
    features = pd.DataFrame(rng.random((60, 2))[groups], columns=["fold", "b"])
    dataset = Dataset("table", features, pd.Categorical(groups % 2), groups=groups)
    origin = build_dataset_origin(dataset, ("fold", "b"))
    settings = PlaygroundSettings(comparison=Classifier.NEAREST_NEIGHBORS)
    assert compute_frame(origin, origin.points, settings).comparison.held_out.accuracy < 0.7
    table = write_point_table(origin, origin.points)
    exported = read_table(table.content, name="a.csv").to_dataset(table.target, group=table.group)
    assert pd.Series(np.asarray(exported.groups)).groupby(groups).nunique().max() == 1


def test_figure_is_valid_and_shades_each_region_in_its_class_color():
    frame = compute_iris_frame(comparison=Classifier.QDA)
    figure = build_playground_figure(frame).to_figure(Theme())
    regions, *lines = figure.data
    curves = [(trace.xaxis, trace.yaxis) for trace in lines if trace.fill]
    assert curves == [(None, "y2"), ("x2", None)] * 3
    z = np.frombuffer(base64.b64decode(regions.z["bdata"]), np.uint8).reshape(
        frame.fit.confidence.shape
    )
    for class_index, value in [(0, z[-1, 0]), (1, z[0, z.shape[1] * 3 // 8])]:
        stops = [color for offset, color in regions.colorscale if offset <= value / regions.zmax]
        assert stops[-1].startswith(to_rgba(get_class_color(class_index), 0).removesuffix("0.00)"))
    names = [trace.name for trace in lines if trace.showlegend]
    assert names[:3] == ["setosa", "versicolor", "virginica"] and len(names) == 6
