import re
import runpy
from unittest.mock import patch

import pytest

from gnb.playground.drawing import Drawing
from gnb.playground.editor import Editor
from gnb.playground.scenes import SCENES
from gnb.ui.views.playground.links import open_scene
from tests.support.app import (
    click_button,
    commit_live_value,
    get_confusion_matrix,
    get_headline,
    get_link,
    get_live_frame,
    get_live_views,
    get_text,
    get_widget,
    open_page,
    request_live_result,
    run_app,
    set_widget,
    start_app,
    upload_file,
)

KEY = "playground"
SECRET_ROWS = b"".join(
    b"%d.5,%d,%s\n" % (n, n * 7 % 11, b">50K" if n < 12 else b"*x*") for n in range(30)
)
SECRET_FILE = ("secret.csv", b"salary,tenure,outcome\n" + SECRET_ROWS)


def make_stroke(*path, tool="paint", class_index=2):
    (x, y), *rest = path
    press = {"type": "press", "tool": tool, "classIndex": class_index, "width": 900, "height": 450}
    return [press | {"x": x, "y": y}, *({"type": "move", "x": x, "y": y} for x, y in rest)]


def make_changes(events, start=0, client="a", snapshot=None):
    return {"log": {"client": client, "start": start, "events": events, "snapshot": snapshot}}


def request_frame(app, events, **log):
    return request_live_result(app, KEY, make_changes(events, **log))["frame"]


def commit_events(app, events, **log):
    return get_live_frame(commit_live_value(app, KEY, make_changes(events, **log)), KEY)


def start_playground(file=None, **parameters):
    return open_page(start_app(file=file), "playground", **parameters)


@pytest.mark.parametrize("name", [name for name, scene in SCENES.items() if scene.slider])
def test_link_opens_the_scene_with_its_held_out_accuracy(name):
    app, frame = start_playground(scene=name), Editor(name).compute_frame()
    assert f"{frame.fit.held_out.accuracy:.1%}" in get_headline(app)
    assert f"{1 - frame.fit.is_error.mean():.1%}" in get_text(app)
    assert get_link(app) == {"scene": name}
    assert not list(app.sidebar.selectbox) and not get_live_views(app.sidebar)


def test_headline_names_a_class_that_the_accuracy_hides():
    assert re.search(r"\b1\b.*\b15\b", get_headline(start_playground(scene="rare-class")))


def test_overlapping_and_repeated_requests_apply_each_event_once():
    events = make_stroke((0.1, 0.1), (0.2, 0.9), (0.5, 0.2), (0.9, 0.9))
    expected = request_frame(start_playground(), events)
    app = start_playground()
    for start, end in [(0, 1), (0, 3), (0, 2), (1, 4), (1, 4)]:
        frame = request_frame(app, events[start:end], start=start)
    assert frame == expected == commit_events(app, events)
    assert frame["pointCount"] > 260


def test_new_session_recovers_the_drawing_from_the_browser():
    first, second = make_stroke((0, 0), (1, 1), (0, 1)), make_stroke((0.5, 0.5))
    frame = request_frame(start_playground(), first)
    log = {"start": len(first), "snapshot": frame["snapshot"]}
    assert request_frame(start_playground(), second, **log)["pointCount"] == frame["pointCount"] + 1
    assert request_frame(start_playground(scene="blank"), second, **log)["pointCount"] == 1


def test_link_reproduces_the_drawing_and_every_control():
    app = start_playground(scene="correlated")
    events = [
        *make_stroke((0.1, 0.9), (0.3, 0.9)),
        *make_stroke((0.4, 0.5), (0.6, 0.5), tool="erase"),
        *make_stroke((0.2, 0.2), (0.31, 0.62), tool="probe"),
        {"type": "amount", "value": 0.5},
        {"type": "prior", "classIndex": 1, "value": 0.7},
        {"type": "smoothing", "value": 0.25},
        {"type": "remedy"},
    ]
    expected = commit_events(app, events)
    assert len(get_link(app)) == 7
    actual = get_live_frame(start_playground(**get_link(app)), KEY)
    assert actual == expected | {"eventCounts": {}}
    assert [prior["value"] for prior in actual["priors"][:3]][1] == pytest.approx(0.7, abs=1e-3)


def test_large_drawing_stays_out_of_the_link_and_survives_a_page_switch():
    app = start_playground()
    count = commit_events(app, make_stroke(*[(0, 0), (1, 1)] * 4))["pointCount"]
    assert count > 900 and "drawing" not in get_link(app)
    open_page(app, "overview", seed=1)
    assert get_live_frame(open_page(app, "playground"), KEY)["pointCount"] == count


def test_invalid_link_parameters_are_named():
    app = start_playground(scene="xor", drawing="%%", probe="2_2", class_priors="0_0_0_0_0")
    assert all(name in app.info[0].value for name in ("drawing", "probe", "class_priors"))
    assert get_live_frame(app, KEY)["pointCount"] == 200


@pytest.mark.parametrize(
    "event",
    [
        None,
        {"type": "fly"},
        {"type": "move", "x": "1", "y": 0},
        {"type": "prior", "classIndex": 5, "value": 0.5},
        {"type": "comparison", "value": "forest"},
        *make_stroke((0, 0), tool="hammer"),
    ],
)
def test_invalid_event_is_rejected_and_blocks_no_later_one(event):
    app = start_playground()
    assert "error" in request_live_result(app, KEY, make_changes([event]))
    assert request_frame(app, [event, *make_stroke((0.5, 0.5))])["pointCount"] == 161


def test_open_scene_shows_the_unedited_scene():
    app = start_playground(scene="xor")
    commit_events(app, make_stroke(*[(0, 0), (1, 1)] * 4))
    with patch("gnb.ui.views.data.page.render_page", lambda: open_scene("xor")):
        open_page(app, "data")
    frame = get_live_frame(app, KEY)
    assert frame["pointCount"] == 200 and frame["canUndo"]
    assert get_link(app) == {"scene": "xor"}


def test_current_data_gives_the_points_of_any_two_features():
    app = start_playground(scene="data", data="Wine", y_feature="proline")
    set_widget(app, "selectbox", "Horizontal feature", "hue")
    frame = commit_events(app, make_stroke((0.5, 0.5)))
    titles = [frame["figure"]["layout"][axis]["title"]["text"] for axis in ("xaxis", "yaxis")]
    assert (titles, frame["pointCount"]) == (["hue", "proline"], 179)
    assert get_live_frame(start_playground(**get_link(app)), KEY)["figure"] == frame["figure"]


def test_data_without_two_numbers_gets_a_warning():
    file = ("a.csv", b"size,color,class\n" + b"1.5,red,a\n2.5,blue,b\n3.5,red,b\n" * 5)
    app = start_playground(file, scene="data")
    assert len(app.warning) == 1 and not get_live_views(app)


def test_nothing_from_an_upload_enters_the_link():
    app = start_playground(SECRET_FILE, scene="data")
    set_widget(app, "selectbox", "Horizontal feature", "tenure")
    prior = {"type": "prior", "classIndex": 0, "value": 0.3}
    frame = commit_events(app, [*make_stroke((0.1, 0.5), (0.9, 0.5), tool="erase"), prior])
    assert frame["pointCount"] < 30 and frame["classNames"][:2] == ["*x*", ">50K"]
    assert Drawing.from_text(frame["snapshot"]["drawing"]).removed
    assert get_link(app) == {"data": "Your file", "scene": "data"}


def test_use_as_dataset_reaches_other_pages_and_the_script(tmp_path, capsys):
    app = start_playground(scene="correlated")
    count = commit_events(app, make_stroke((0.1, 0.9), (0.3, 0.9)))["pointCount"]
    with patch("gnb.ui.views.overview.downloads.render_download") as render_download:
        click_button(app, "Use as data set")
    matrix = get_confusion_matrix(app)
    assert len(matrix) == 3 and sum(map(sum, matrix)) == pytest.approx(0.3 * count, abs=1)
    downloads = {call.args[1]: call.args[2] for call in render_download.call_args_list}
    (path := tmp_path / "reproduce.py").write_text(downloads["reproduce.py"](), encoding="utf-8")
    assert len(runpy.run_path(str(path))["data"]) == count
    printed = re.findall(r"\[([\d ]+)\]", capsys.readouterr().out)
    assert [list(map(int, row.split())) for row in printed] == matrix


def test_use_as_dataset_keeps_the_visitors_file():
    app = start_app(file=SECRET_FILE)
    expected = get_confusion_matrix(app)
    for _ in range(2):
        click_button(open_page(app, "playground"), "Use as data set")
        assert sum(map(sum, get_confusion_matrix(app))) == 48
    assert get_confusion_matrix(click_button(app, "secret.csv")) == expected


def test_failed_upload_survives_a_visit_to_the_playground():
    app = upload_file(start_app(), ("empty.csv", b""))
    assert not open_page(app, "playground").error
    assert "empty.csv" in open_page(app, "overview").error[0].value


def test_use_as_dataset_needs_two_classes():
    app = click_button(start_playground(scene="blank"), "Use as data set")
    assert len(app.toast) == 1
    assert get_widget(open_page(run_app(app), "overview"), "selectbox", "Data").value == "Iris"


def test_priors_during_play_are_those_of_the_visible_points():
    app = start_playground(scene="xor")
    frame = request_live_result(app, "playground", {"visibleCount": 5})["frame"]
    expected = [float(row["cells"][0]) for row in frame["probe"]["rows"]]
    assert [prior["value"] for prior in frame["priors"] if prior] == pytest.approx(expected)
    assert expected != [0.5, 0.5]
