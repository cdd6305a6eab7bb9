"""The options of the Playground page."""

from gnb.playground.drawing import Drawing
from gnb.playground.points import MAX_CLASSES, find_numeric_features
from gnb.playground.scenes import SCENES
from gnb.playground.settings import MAX_SMOOTHING, Classifier, PlaygroundSettings, Position
from gnb.ui.options.types import (
    Option,
    format_number,
    make_name_option,
    make_number_option,
    match_choice,
    parse_number,
)
from gnb.ui.pages import Page

_MAX_AMOUNT = 1_000
_MIN_PRIOR_WEIGHT = 1e-300


def _parse_fractions(text: str, count: int, low: float = 0) -> tuple[float, ...]:
    values = tuple(parse_number(part, float, low, 1) for part in text.split("_"))
    if len(values) != count:
        raise ValueError(f"{text!r} must have {count} numbers, got {len(values)}.")
    return values


def _format_fractions(values: tuple[float, ...] | None) -> str:
    return "_".join(map(format_number, values or ()))


def _parse_position(text: str) -> Position:
    x, y = _parse_fractions(text, 2)
    return x, y


# No scene is the default: an address without one continues with the tab's drawing.
SCENE = Option[str | None](
    "scene", None, lambda text: match_choice(text, SCENES), page=Page.PLAYGROUND
)
AMOUNT = Option[float | None](
    "amount",
    None,
    lambda text: parse_number(text, float, 0, _MAX_AMOUNT),
    lambda value: format_number(value or 0.0),
    Page.PLAYGROUND,
)
PRIOR_WEIGHTS = Option[tuple[float, ...] | None](
    "class_priors",
    None,
    lambda text: _parse_fractions(text, MAX_CLASSES, _MIN_PRIOR_WEIGHT),
    _format_fractions,
    Page.PLAYGROUND,
)
SMOOTHING = make_number_option("smoothing", 0.0, 0, MAX_SMOOTHING, Page.PLAYGROUND)
COMPARISON = Option[Classifier | None](
    "beside", None, lambda text: match_choice(text, Classifier), page=Page.PLAYGROUND
)
PROBE = Option[Position](
    "probe", PlaygroundSettings.probe, _parse_position, _format_fractions, Page.PLAYGROUND
)
DRAWING = Option("drawing", Drawing(), Drawing.from_text, Drawing.to_text, Page.PLAYGROUND)
X_FEATURE = make_name_option("x_feature", find_numeric_features, Page.PLAYGROUND)
Y_FEATURE = make_name_option("y_feature", find_numeric_features, Page.PLAYGROUND)
