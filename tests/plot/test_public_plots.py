import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm
from sklearn.datasets import load_iris

import gnb
from gnb.errors import InputError
from tests.support.documentation import run_documented_example
from tests.support.samples import make_estimator_cases, take_rows

X, Y = load_iris(return_X_y=True, as_frame=True)
MODEL = gnb.GaussianNaiveBayes().fit(X, Y)
CASES = make_estimator_cases()


def test_import_loads_neither_plotly_nor_streamlit():
    code = "import sys, gnb; print({'plotly', 'streamlit'} & {*sys.modules}, gnb.plot.__name__)"
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert output == "set() gnb.plot\n"


def test_documented_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = run_documented_example("plots.md", "Example")
    assert f"{MODEL.predict_proba(X[70:71])[0, 2]:.1%}"[:-1] in example["nomogram"].data[-1].text[0]
    assert (tmp_path / "nomogram.html").exists()


def test_curves_are_fitted_normal_densities():
    figure = gnb.plot.plot_distributions(MODEL, features=[2])
    for trace, mean, variance in zip(
        figure.data, MODEL.theta_[:, 2], MODEL.var_[:, 2], strict=True
    ):
        assert_allclose(trace.y, norm.pdf(trace.x, mean, variance**0.5), rtol=1e-4)


def test_histograms_integrate_to_one():
    figure = gnb.plot.plot_distributions(MODEL, X, Y, standardize=True)
    areas = [np.diff(t.x) @ t.y[:-1] for t in figure.data if t.line.shape == "hv"]
    assert_allclose(areas, np.ones(12), rtol=1e-5)


@pytest.mark.parametrize("name", CASES)
def test_waterfall_ends_at_log_odds_for_every_likelihood(name):
    model, data, y = CASES[name]
    row = take_rows(data, [3])
    *terms, total = gnb.plot.plot_explanation(model.fit(data, y), row).data
    second, first = np.sort(model.predict_log_proba(row)[0])[-2:]
    assert total.x[0] == pytest.approx(first - second)
    assert sum(sum(trace.x) for trace in terms) == pytest.approx(first - second)
    legend = [t.name for t in gnb.plot.plot_distributions(model, data, y).data if t.showlegend]
    assert legend == list(map(str, model.classes_))


def test_boundary_regions_follow_two_feature_model():
    features = ["petal width (cm)", "sepal width (cm)"]
    regions = gnb.plot.plot_decision_boundary(MODEL, X, Y, features=features).data[0]
    points = [(x, y) for y in regions.y[::20] for x in regions.x[::20]]
    expected = gnb.GaussianNaiveBayes().fit(X[features], Y).predict(points)
    shades = regions.z[::20, ::20].ravel()
    assert shades[expected == 0].max() < shades[expected == 1].min()
    assert shades[expected == 1].max() < shades[expected == 2].min()


def test_confusion_matrix_includes_classes_that_are_only_predicted():
    figure = gnb.plot.plot_confusion_matrix([10, 10, 2], [10, 1, 2])
    assert figure.layout.xaxis.ticktext == ("1", "2", "10")
    assert figure.data[0].text == (["0", "0", "0"], ["0", "1", "0"], ["1", "0", "1"])


def test_user_text_is_escaped():
    frame = pd.DataFrame({"<b>%{x}</b>": [1.0, 2, 5, 6], "b": [1.0, 3, 2, 5]})
    y = ["<a href='x'>"] * 2 + ["$b$"] * 2
    model = gnb.GaussianNaiveBayes().fit(frame, y)
    for figure in (
        gnb.plot.plot_distributions(model, frame, y),
        gnb.plot.plot_explanation(model, frame[:1]),
        gnb.plot.plot_decision_boundary(model, frame, y),
        gnb.plot.plot_confusion_matrix(y, y),
    ):
        text = str(figure.to_dict())
        assert "&lt;a href" in text and not any(raw in text for raw in ("<a ", "<b>", "$b$"))


def test_figures_carry_real_colors():
    theme = gnb.plot.Theme("#eeeeee", "#111111")
    figure = gnb.plot.plot_confusion_matrix(Y, Y, theme=theme)
    assert figure.layout.template.layout.paper_bgcolor == "#111111"
    assert "#00003" not in gnb.plot.plot_confusion_matrix(Y, Y).to_json()


@pytest.mark.parametrize(
    ("function", "arguments", "parameter"),
    [
        ("plot_explanation", (MODEL, X), "x"),
        ("plot_distributions", (MODEL, X), "y"),
        ("plot_distributions", (MODEL, X, Y[:5]), "y"),
        ("plot_distributions", (MODEL, X, Y + 1), "label"),
        ("plot_decision_boundary", (MODEL, X, Y, [0, 0]), "features"),
        ("plot_validation_curve", (MODEL, X, Y, "alpha"), "parameter"),
    ],
)
def test_invalid_argument_is_named(function, arguments, parameter):
    with pytest.raises(InputError, match=rf"\b{parameter}\b"):
        getattr(gnb.plot, function)(*arguments)
