"""One style per class, the same in every chart, and the colors that depend on the page."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from gnb.i18n import translate_name

# A fragment of Plotly's JSON schema: a trace, an axis, a marker or a layout.
type Spec = dict[str, object]

# Okabe and Ito's color-blind-safe hues, and four more, all visible on light and dark.
PALETTE = (
    "#1f83c4", "#e69f00", "#009e73", "#cc79a7", "#d55e00",
    "#56b4e9", "#999933", "#aa4499", "#a9703f", "#7a6ff0",
)  # fmt: skip
NEUTRAL_COLOR, ACCENT_COLOR, ERROR_COLOR = "#858b98", "#6670d9", "#dc3c50"
MAX_CLASSES = len(PALETTE)
_ENTITIES = {ord(character): f"&#{ord(character)};" for character in "%$#"}
_DASHES = ("solid", "7px,3px", "2px,2px", "9px,2px,2px,2px", "13px,4px")
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "pentagon", "star")
_PATTERNS = ("", "/", ".", "\\", "x")


@dataclass(frozen=True)
class Theme:
    """The colors of the page around a figure.

    Parameters
    ----------
    text_color, background_color : str
        CSS colors.

    Examples
    --------
    >>> Theme(text_color="white", background_color="black").build_template()["layout"]["font"]
    {'color': 'white'}
    """

    text_color: str = "#31333f"
    background_color: str = "#ffffff"

    def build_template(self) -> dict[str, Spec]:
        """Return a Plotly template, so that no figure needs to name these colors itself."""
        text_defaults = [{"textfont": {"color": self.text_color}}]
        line_color = to_rgba(NEUTRAL_COLOR, 0.22)
        return {
            "data": {"heatmap": text_defaults, "scatter": text_defaults},
            "layout": {
                "font": {"color": self.text_color},
                "paper_bgcolor": self.background_color,
                "plot_bgcolor": self.background_color,
                "xaxis": {"gridcolor": line_color, "showgrid": False},
                "yaxis": {"gridcolor": line_color},
                "annotationdefaults": {"bgcolor": self.background_color},
            },
        }


def escape_plotly_text(text: object, max_length: int = 40) -> str:
    """Return `text` truncated, and safe from Plotly's HTML subset and its templates."""
    line = " ".join(str(text).split())
    if len(line) > max_length:
        # Similar names tend to differ at their ends, so the middle is dropped.
        tail_length = max_length // 3
        line = f"{line[: max_length - tail_length - 1]}…{line[-tail_length:]}"
    return html.escape(line, quote=False).translate(_ENTITIES)


def get_class_color(class_index: int) -> str:
    return PALETTE[class_index % len(PALETTE)]


def to_rgba(hex_color: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex_color[1:])
    return f"rgba({red},{green},{blue},{opacity:.2f})"


def _get_secondary_cue(cues: Sequence[str], class_index: int) -> str:
    """Return a cue that differs between classes of the same color."""
    return cues[(class_index + class_index // len(PALETTE)) % len(cues)]


def make_line_style(class_index: int, width: float = 2.2) -> Spec:
    dash = _get_secondary_cue(_DASHES, class_index)
    return {"color": get_class_color(class_index), "dash": dash, "width": width}


def make_marker_style(class_index: int, size: float = 9, is_open: bool = False) -> Spec:
    symbol = _get_secondary_cue(_SYMBOLS, class_index) + ("-open" if is_open else "")
    return {"color": get_class_color(class_index), "symbol": symbol, "size": size}


def make_bar_style(class_index: int) -> Spec:
    pattern = {
        "shape": _get_secondary_cue(_PATTERNS, class_index),
        "fillmode": "overlay",
        "size": 6,
        "fgcolor": "white",
        "solidity": 0.2,
    }
    return {"color": get_class_color(class_index), "pattern": pattern}


@dataclass(frozen=True)
class ClassSelection:
    """All class `names`, and the `indices` of the classes that a chart shows."""

    names: Sequence[str]
    indices: list[int]

    @classmethod
    def from_scores(
        cls, names: Sequence[str], scores: np.ndarray, max_count: int = MAX_CLASSES
    ) -> Self:
        """Select the classes with the highest `scores`, such as sizes or probabilities."""
        return cls(names, sorted(np.argsort(-scores, kind="stable")[:max_count].tolist()))

    @property
    def is_partial(self) -> bool:
        return len(self.indices) < len(self.names)

    def format_label(self, class_index: int) -> str:
        return escape_plotly_text(translate_name(self.names[class_index]), 24)

    def make_legend_entry(self, class_index: int, is_listed: bool = True) -> Spec:
        """Return the trace properties by which one legend click hides all traces of a class."""
        return {
            "name": self.format_label(class_index),
            "legendgroup": str(class_index),
            "showlegend": bool(is_listed),
        }
