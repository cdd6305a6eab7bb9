"""The live view: the canvas, its tools and the controls beside it."""

from copy import copy
from functools import partial
from pathlib import Path

from gnb.formatting import translate_names
from gnb.i18n import N_, _
from gnb.live.messages import Frame, Value, read_number
from gnb.live.text import parse_markdown
from gnb.playground.drawing import Drawing
from gnb.playground.editor import Editor
from gnb.playground.points import MAX_CLASSES, MAX_DATASET_POINTS, MAX_POINTS, Points
from gnb.playground.settings import MAX_SMOOTHING, MIN_PRIOR
from gnb.playground.strokes import ERASER_RADIUS, Tool
from gnb.plot.playground import CLASSIFIER_LABELS, build_playground_figure
from gnb.plot.theme import make_marker_style
from gnb.ui.components.live import LiveChannel, render_live_view
from gnb.ui.playground_state import PlaygroundState
from gnb.ui.views.playground import sentences
from gnb.ui.views.playground.events import apply_event_log, build_snapshot

_TOOL_LABELS = {
    Tool.PAINT: N_("Paint"),
    Tool.DRAG: N_("Drag"),
    Tool.ERASE: N_("Erase"),
    Tool.PROBE: N_("Probe"),
}
# Play shows point n for this many milliseconds divided by n, since early points matter most.
_PLAY_MILLISECONDS = 2_400
_MAX_PLAY_DELAY_MILLISECONDS = 500


def render_canvas(playground: PlaygroundState) -> None:
    channel = LiveChannel(
        "playground", {"log": None, "visibleCount": None}, partial(apply_event_log, playground)
    )
    module, handler = Path(__file__).with_name("view.js"), partial(_compute_frame, playground)
    render_live_view(module, "playground", channel, handler, _build_props())


def _build_props() -> Frame:
    """Return nothing that depends on the scene: a change would rebuild the view."""
    return {
        "name": _("Playground"),
        "markers": [make_marker_style(index) for index in range(MAX_CLASSES)],
        "tools": {tool: _(label) for tool, label in _TOOL_LABELS.items()},
        "classifiers": {"": _("No other classifier")}
        | {name: _(label) for name, label in CLASSIFIER_LABELS.items()},
        "eraserRadius": ERASER_RADIUS,
        "minPrior": MIN_PRIOR,
        "maxSmoothing": MAX_SMOOTHING,
        "labels": {
            "canvas": _("Canvas"),
            "keys": _(
                "Arrow keys move the cursor, Enter applies the tool, and Shift with an arrow "
                "key drags. 1 to 5 choose a class, and Ctrl+Z undoes."
            ),
            "tools": _("Tool"),
            "classes": _("Class to paint"),
            "class": _("Class"),
            "undo": _("Undo"),
            "redo": _("Redo"),
            "reset": _("Reset"),
            "play": _("Play"),
            "stop": _("Stop"),
            "priors": _("Priors"),
            "resetPriors": _("From the points"),
            "smoothing": _("Variance smoothing"),
            "comparison": _("Compare with"),
        },
    }


def _compute_frame(playground: PlaygroundState, value: Value) -> Frame:
    n_visible = None
    if value.get("visibleCount") is not None:
        n_visible = int(read_number(value, "visibleCount", 1, MAX_POINTS + MAX_DATASET_POINTS))
    with playground.lock:
        apply_event_log(playground, value)
        editor, event_counts = copy(playground.editor), dict(playground.event_counts)
    frame = editor.compute_frame(n_visible)
    points = frame.points if n_visible is None else editor.get_points()
    comparison = sentences.describe_comparison(frame, editor.settings.comparison)
    return {
        "eventCounts": event_counts,
        "snapshot": build_snapshot(editor),
        "headline": parse_markdown(sentences.describe_accuracy(frame)),
        "details": parse_markdown(sentences.describe_details(frame)),
        "figure": build_playground_figure(frame),
        "probe": sentences.build_probe_table(frame),
        "probePosition": editor.settings.probe,
        "classNames": translate_names(editor.origin.class_names),
        "pointCount": len(points.y),
        "canUndo": bool(editor.history.undo_stack),
        "canRedo": bool(editor.history.redo_stack),
        "canReset": editor.history.drawing != Drawing(),
        "play": n_visible and _describe_play_step(n_visible, len(points.y)),
        "comparison": {"value": editor.settings.comparison or "", "note": comparison},
        **_describe_controls(editor, points, frame.points),
    }


def _describe_play_step(n_visible: int, n_samples: int) -> Frame:
    return {
        "count": n_visible,
        "nextCount": n_visible + 1 if n_visible < n_samples else None,
        "delay": min(_PLAY_MILLISECONDS / n_visible, _MAX_PLAY_DELAY_MILLISECONDS),
    }


def _describe_controls(editor: Editor, points: Points, fitted_points: Points) -> Frame:
    """During Play, `fitted_points` are only the first of `points`."""
    scene, settings = editor.scene, editor.settings
    amount, priors = scene.get_amount(settings), settings.compute_priors(fitted_points.class_count)
    slider, remedy = scene.slider, scene.remedy
    return {
        "amount": slider
        and {
            "label": _(slider.label),
            "range": {"min": slider.low, "max": slider.high, "step": slider.step},
            "value": amount,
            "text": f"{amount:g}",
        },
        "remedy": remedy
        and {
            "sentence": _(remedy.sentence),
            "action": _(remedy.action),
            "isApplied": remedy.apply(settings) == settings,
        },
        "priors": [
            {"label": _("Prior of {name}", name=name), "value": prior, "text": f"{prior:.3f}"}
            if 0 < count < len(points.y)
            else None
            for name, prior, count in zip(
                translate_names(editor.origin.class_names),
                priors.tolist(),
                points.class_count,
                strict=True,
            )
        ],
        "hasOwnPriors": settings.prior_weights is not None,
        "smoothing": {"value": settings.var_smoothing, "text": f"{settings.var_smoothing:g}"},
    }
