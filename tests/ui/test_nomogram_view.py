import pytest

from gnb.data import BUILTIN_NAMES
from gnb.formatting import format_probability
from gnb.inspection.rows import build_feature_matrix
from tests.support.app import (
    commit_live_value,
    get_charts,
    get_headline,
    get_link,
    get_live_view,
    open_page,
    start_app,
)
from tests.support.experiments import make_experiment


@pytest.mark.parametrize("data", [name for name in BUILTIN_NAMES if name != "SMS spam"])
def test_dragged_markers_give_the_probability_of_the_model(data):
    app, model = start_app("classify", data=data, classify="Nomogram"), make_experiment(data).model
    view = get_live_view(app, "nomogram")
    lanes = view["props"]["lanes"]
    changes = {lane["feature"]: lane["values"][len(lane["values"]) // 3] for lane in lanes}
    commit_live_value(app, "nomogram", changes)
    proba = model.predict_proba(build_feature_matrix(model, view["value"] | changes))[0]
    target = list(map(str, model.classes_)).index(get_link(app)["for"])
    assert get_headline(app).endswith(f"{format_probability(proba[target])}.")
    assert get_live_view(app, "nomogram")["props"] == view["props"]
    open_page(app, "classify", classify="One row")
    assert f"{model.classes_[proba.argmax()]} (" in get_headline(app)


def test_text_marker_can_be_dragged_to_a_word():
    app = start_app("classify", data="SMS spam", classify="Nomogram", row="free prize")
    model = make_experiment("SMS spam").model
    proba = model.predict_proba([["free prize"]])[0]
    assert get_headline(app).endswith(f"{format_probability(proba.max())}.")
    [lane] = get_live_view(app, "nomogram")["props"]["lanes"]
    assert lane["x"] == sorted(lane["x"]) and lane["x"][0] < 0
    commit_live_value(app, "nomogram", {lane["feature"]: lane["values"][0]})
    dragged = model.predict_proba([lane["values"][:1]])[0, proba.argmax()]
    assert get_headline(app).endswith(f"{format_probability(dragged)}.")


def test_single_possible_class_is_reported():
    priors = {"priors": "Typed", "prior1": 1, "prior2": 0, "prior3": 0}
    app = start_app("classify", classify="Nomogram", **priors)
    assert app.main.warning and not get_charts(app)


@pytest.mark.parametrize(
    ("target", "log_odds", "expected"),
    [("malignant", -3, -3), ("benign", -3, 3), ("malignant", -30, -7.5)],
)
def test_total_axis_marks_the_threshold_of_the_rule(target, log_odds, expected):
    link = {"data": "Breast cancer", "classify": "Nomogram", "for": target, "decide": "Threshold"}
    app = start_app("classify", rule="true", threshold=f"log-odds:{log_odds}", **link)
    shapes = get_live_view(app, "nomogram")["result"]["frame"]["figure"]["layout"]["shapes"]
    assert [shape["x0"] for shape in shapes if shape["xref"] == "x2"] == [expected]
