"""Applying the browser's log of input events to the editor, each event exactly once.

A request carries every event that no frame has acknowledged. Requests can therefore be coalesced,
repeated or lost without any loss of input.
"""

import hashlib
from dataclasses import replace

from gnb.errors import InputError
from gnb.i18n import Message
from gnb.live.messages import Value, read_number
from gnb.playground.drawing import Drawing
from gnb.playground.editor import Editor
from gnb.playground.points import MAX_CLASSES
from gnb.playground.settings import MAX_SMOOTHING, MIN_PRIOR, Classifier, Position
from gnb.playground.strokes import Tool
from gnb.ui.playground_state import PlaygroundState

_MAX_CLIENTS = 16
_MAX_CLIENT_ID_LENGTH = 64
_MAX_CANVAS_PIXELS = 10_000


def build_snapshot(editor: Editor) -> Value:
    """Return the drawing in a form that the browser keeps, and sends back with its events."""
    origin = hashlib.sha256(repr(editor.origin_key).encode()).hexdigest()[:16]
    return {"origin": origin, "drawing": editor.history.drawing.to_text()}


def apply_event_log(playground: PlaygroundState, value: Value) -> None:
    """Apply the events of `value["log"]` that are new. Its `start` is the index of the first."""
    match value.get("log"):
        case None:
            return
        case {"client": str(client), "start": int(start), "events": list(events), **rest} if (
            start >= 0 and len(client) <= _MAX_CLIENT_ID_LENGTH
        ):
            snapshot = rest.get("snapshot")
        case _:
            raise _make_event_error()
    with playground.lock:
        counts = playground.event_counts
        n_applied = counts.pop(client, 0)
        # Counted first, so that an invalid event is refused once and blocks no later one.
        counts[client] = max(n_applied, start + len(events))
        if len(counts) > _MAX_CLIENTS:
            del counts[next(iter(counts))]
        if n_applied < start:
            # The earlier events went to a session that has expired since.
            _restore_snapshot(playground.editor, snapshot)
        for event in events[max(n_applied - start, 0) :]:
            _apply_event(playground.editor, event)


def _make_event_error() -> InputError:
    return InputError(Message("invalid_event", "This input was not understood, so it was ignored."))


def _restore_snapshot(editor: Editor, snapshot: object) -> None:
    match snapshot:
        case {"origin": origin, "drawing": str(text)} if origin == build_snapshot(editor)["origin"]:
            editor.replace_drawing(Drawing.from_text(text))


def _apply_event(editor: Editor, event: object) -> None:
    if not isinstance(event, dict):
        raise _make_event_error()
    settings = editor.settings
    match event.get("type"):
        case "press" if event.get("tool") in list(Tool):
            width, height = (
                read_number(event, k, 1, _MAX_CANVAS_PIXELS) for k in ("width", "height")
            )
            tool, position = Tool(str(event.get("tool"))), _read_position(event)
            editor.start_stroke(tool, _read_class_index(event), position, (width, height))
        case "move":
            editor.extend_stroke(_read_position(event))
        case "undo":
            editor.undo_edit()
        case "redo":
            editor.redo_edit()
        case "reset":
            editor.replace_drawing(Drawing())
        case "amount" if slider := editor.scene.slider:
            amount = read_number(event, "value", slider.low, slider.high)
            editor.settings = replace(settings, amount=amount)
        case "remedy" if remedy := editor.scene.remedy:
            editor.settings = remedy.apply(settings)
        case "amount" | "remedy":
            pass  # The scene has changed since the input.
        case "prior":
            prior = read_number(event, "value", MIN_PRIOR, 1 - MIN_PRIOR)
            editor.set_prior(_read_class_index(event), prior)
        case "reset-priors":
            editor.settings = replace(settings, prior_weights=None)
        case "smoothing":
            smoothing = read_number(event, "value", 0, MAX_SMOOTHING)
            editor.settings = replace(settings, var_smoothing=smoothing)
        case "comparison" if event.get("value") in ("", *Classifier):
            name = str(event.get("value"))
            editor.settings = replace(settings, comparison=Classifier(name) if name else None)
        case _:
            raise _make_event_error()


def _read_position(event: Value) -> Position:
    return read_number(event, "x", 0, 1), read_number(event, "y", 0, 1)


def _read_class_index(event: Value) -> int:
    return int(read_number(event, "classIndex", 0, MAX_CLASSES - 1))
