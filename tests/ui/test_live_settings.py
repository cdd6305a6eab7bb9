import pytest

from gnb.experiment import run_experiment
from gnb.ui.views.overview import live_results
from tests.support.app import (
    commit_live_value,
    get_confusion_matrix,
    get_link,
    get_live_frame,
    get_live_view,
    open_page,
    request_live_result,
    start_app,
)
from tests.support.experiments import make_experiment


def read_matrix(result):
    return [list(map(int, row)) for row in result["frame"]["figure"]["data"][0]["text"]]


@pytest.mark.parametrize(
    ("changes", "settings"),
    [
        ({"test": 61}, {"test_share": 0.61}),
        ({"var_smoothing": 10.0}, {"var_smoothing": 10.0}),
        ({"prior3": 0.98}, {"priors": (0.01, 0.01, 0.98)}),
        ({"prior1": 0.1, "prior2": 0.9}, {"priors": (0.1, 0.9, 0)}),
    ],
)
def test_drag_release_and_link_agree_with_library(changes, settings):
    app, expected = start_app(), make_experiment("Iris", **settings)
    assert expected.confusion.tolist() != get_confusion_matrix(app)
    assert read_matrix(request_live_result(app, "matrix", changes)) == expected.confusion.tolist()
    dragged = {key: request_live_result(app, key, changes)["frame"] for key in ("scores", "curves")}
    assert dragged["scores"]["isDraft"] and get_link(app) == {}

    commit_live_value(app, "test-share", changes)
    assert get_live_frame(app, "curves") == dragged["curves"]
    assert get_live_frame(app, "scores") == dragged["scores"] | {"isDraft": False}
    link = get_link(open_page(app, "features"))
    assert get_confusion_matrix(start_app(**link)) == expected.confusion.tolist()


def test_dragged_model_is_trained_once(monkeypatch):
    app, calls = start_app(), []

    def record_call(dataset, settings):
        calls.append(settings)
        return run_experiment(dataset, settings)

    monkeypatch.setattr(live_results, "run_experiment", record_call)
    monkeypatch.setattr("gnb.ui.results.run_experiment", record_call)
    for key in ("scores", "matrix", "curves"):
        request_live_result(app, key, {"test": 50})
    commit_live_value(app, "test-share", {"test": 50})
    assert [settings.split.test_share for settings in calls] == [0.5]


def test_prior_sliders_show_the_priors_of_the_model():
    expected = make_experiment("Wine", stratify=False).model.class_prior_
    app = start_app(data="Wine", stratify="false")
    assert [each["value"] for each in get_live_frame(app, "priors").values()] == list(expected)
    frame = request_live_result(app, "priors", {"prior1": 0.5})["frame"]
    assert [each["value"] for each in frame.values()] == pytest.approx(
        [0.5, *(0.5 * expected[1:] / expected[1:].sum())], abs=1e-4
    )


@pytest.mark.parametrize(
    "changes", [{"test": 100}, {"test": "x"}, {"alpha": -1}, {"prior1": 2}, {"cell": [3, 0]}]
)
def test_invalid_value_is_rejected(changes):
    app = start_app()
    assert "error" in request_live_result(app, "matrix", changes)
    assert get_link(commit_live_value(app, "matrix", changes)) == {}


def test_impossible_split_during_drag_is_an_error():
    assert "error" in request_live_result(start_app(data="Fifteen flowers"), "scores", {"test": 5})


def test_dragged_split_after_selection_is_not_presented_as_held_out():
    app = start_app(off="sepal width (cm)")
    assert commit_live_value(app, "test-share", {"test": 60}).main.warning


def test_selected_cell_lists_its_rows():
    app = commit_live_value(start_app(), "matrix", {"cell": [2, 1]})
    assert get_link(app) == {"cell": ["virginica", "versicolor"]}
    assert len(app.dataframe[0].value) == 3


def test_map_point_is_classified_without_resending_the_map():
    app = start_app("features", view="Decision map")
    changes = {"point": [1.5, 4.5], "drawnFigureId": get_live_frame(app, "map")["figureId"]}
    frame = request_live_result(app, "map", changes)["frame"]
    proba = make_experiment("Iris").model.predict_proba([[None, None, 4.5, 1.5]])
    assert f"{proba.max():.1%}" in str(frame["headline"]) and frame["figure"] is None
    assert get_link(commit_live_value(app, "map", {"point": [1.5, 4.5]}))["point"] == ",,4.5,1.5"
    assert "error" in request_live_result(app, "map", {"point": ["x", None]})


def test_large_type_is_in_the_link_and_reaches_charts():
    normal, large = start_app(), start_app(large="true")
    sizes = [get_live_view(app, "curves")["chartSettings"]["fontSize"] for app in (normal, large)]
    assert sizes[0] < 18 <= sizes[1] and get_link(large) == {"large": "true"}
