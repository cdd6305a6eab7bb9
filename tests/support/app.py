"""Driving the app in Streamlit's AppTest, and reading what a page shows."""

import json
import re
from pathlib import Path
from unittest.mock import patch

from streamlit.testing.v1 import AppTest

from gnb.live.messages import encode_message
from gnb.live.sessions import find_session
from gnb.playground.scenes import SCENES
from gnb.ui.options.classify import ClassifyTab, ExplanationTab
from gnb.ui.options.compare import CompareTab
from gnb.ui.options.data import DataTab
from gnb.ui.options.evaluate import EvaluateTab
from gnb.ui.options.features import FeaturesTab
from gnb.ui.options.learn import LessonStep
from gnb.ui.options.overview import MatrixUnit

ENTRY_SCRIPT = Path(__file__).parents[1] / "entry.py"
# Per page, the URL parameters that select a view.
VIEWS = {
    "overview": {"matrix": list(MatrixUnit)},
    "classify": {"why": list(ExplanationTab), "classify": list(ClassifyTab)},
    "playground": {"scene": list(SCENES)},
    "features": {"view": list(FeaturesTab)},
    "evaluate": {"check": list(EvaluateTab)},
    "compare": {"compare": list(CompareTab)},
    "learn": {"step": list(LessonStep)},
    "data": {"show": list(DataTab)},
}


def start_app(page="overview", file=None, **parameters):
    app = AppTest.from_file(ENTRY_SCRIPT, default_timeout=120)
    app.query_params.update(_format_parameters(parameters))
    run_app(app)
    if file:
        upload_file(app, file)
    return app if page == "overview" else open_page(app, page)


def _format_parameters(parameters):
    return {name: v if isinstance(v, list) else str(v) for name, v in parameters.items()}


def run_app(app):
    app.run()
    assert not app.exception, "\n".join([app.exception[0].message, *app.exception[0].stack_trace])
    return app


def open_page(app, page, **parameters):
    """Click on `page`. With `parameters`, go to that address as the browser's history does."""
    current = dict(app.query_params)
    app.switch_page(f"../pages/{page}.py")
    if not parameters:
        return run_app(app)
    app.query_params = current | _format_parameters(parameters)
    with patch("gnb.ui.link.is_history_navigation", return_value=True):
        return run_app(app)


def get_link(app):
    """Return the address's parameters, with single values unwrapped."""
    return {
        name: value[0] if isinstance(value, list) and len(value) == 1 else value
        for name, value in app.query_params.items()
    }


def upload_file(app, file, key="file"):
    name, content = file
    app.file_uploader(key=key).set_value((name, content, "application/octet-stream"))
    return run_app(app)


def get_widget(app, widget_type, label):
    (widget,) = [each for each in app.get(widget_type) if each.label == label]
    return widget


def set_widget(app, widget_type, label, value):
    get_widget(app, widget_type, label).set_value(value)
    return run_app(app)


def click_button(app, label):
    next(button for button in app.button if label in button.label).click()
    return run_app(app)


def unescape_markdown(markdown):
    return re.sub(r"\\(.)|\*\*", r"\1", markdown)


def get_live_views(block):
    """Return, by key, what each live view was sent: "props", "value", "result" and so on."""
    views = {}
    for element in block.get("bidi_component"):
        if element.proto.component_name == "live_view":
            data = json.loads(json.loads(element.proto.json)["json"])
            views[data["key"]] = data | {"widget_id": element.proto.id}
    return views


def get_live_view(app, key):
    """Return the view `key`. The suffix that `make_key` adds may be left out."""
    (view,) = [v for name, v in get_live_views(app).items() if key in (name, name.split("/")[0])]
    return view


def get_live_frame(app, key):
    return get_live_view(app, key)["result"]["frame"]


def request_live_result(app, key, changes):
    """Return the "frame" or "error" that the view gets during a drag, before any commit."""
    view = get_live_view(app, key)
    results = find_session(view["server"]["token"]).compute_results([view["key"]], changes)
    return json.loads(encode_message(results[view["key"]]))


def commit_live_value(app, key, changes, revision=None):
    """Report `changes` as the browser does on release."""
    view, states = get_live_view(app, key), app._tree.get_widget_states()
    commit = {"revision": revision or view["committedRevision"] + 1, "changes": changes}
    states.widgets.add(id=view["widget_id"], json_value=json.dumps({"commit": commit}))
    with patch.object(app._tree, "get_widget_states", return_value=states):
        return run_app(app)


def _get_live_frames(block):
    views = get_live_views(block).values()
    return [(view["props"], (view["result"] or {}).get("frame", {})) for view in views]


def _find_sentences(value):
    """Yield the text of every result of `parse_markdown` inside `value`."""
    match value:
        case [{"isBold": _}, *_]:
            yield "".join(span["text"] for span in value)
        case list() | dict():
            for item in value.values() if isinstance(value, dict) else value:
                yield from _find_sentences(item)


def get_headline(app):
    headlines = [frame.get("headline") for _, frame in _get_live_frames(app.main)]
    live_headlines = list(_find_sentences(headlines))
    return live_headlines[-1] if live_headlines else unescape_markdown(app.main.subheader[-1].value)


def find_first_class(app, class_names):
    """Return the class that the headline names first, which is the predicted one."""
    headline = get_headline(app)
    return min((name for name in class_names if name in headline), key=headline.index)


def get_numbers(text):
    return re.findall(r"\d+(?:[.,]\d+)*", text)


def get_text(block):
    types = ("subheader", "markdown", "caption", "warning", "info", "error", "metric")
    text = unescape_markdown("\n".join(each.value for name in types for each in block.get(name)))
    results = [view["result"] or {} for view in get_live_views(block).values()]
    errors = [result["error"] for result in results if "error" in result]
    return "\n".join([text, *_find_sentences(results), *errors])


def get_metrics(app):
    live = [
        each["value"] for _, frame in _get_live_frames(app) for each in frame.get("metrics", ())
    ]
    return live + [unescape_markdown(each.value) for each in app.metric]


def get_charts(app):
    charts = {each.proto.alt: json.loads(each.proto.spec) for each in app.get("plotly_chart")}
    frames = _get_live_frames(app)
    return charts | {props["name"]: each["figure"] for props, each in frames if each.get("figure")}


def get_confusion_matrix(app, name="Confusion matrix"):
    rows = get_charts(app)[name]["data"][0]["text"]
    return [[int(cell.replace(",", "") or 0) for cell in row] for row in rows]
