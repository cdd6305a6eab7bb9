"""Figures as plain dictionaries, which build many times faster than Plotly's objects."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from gnb.i18n import translate_name
from gnb.plot.theme import NEUTRAL_COLOR, Spec, Theme, escape_plotly_text

PERCENT_FORMAT = ".1~%"
_AXIS_HEIGHT = 58
_LEGEND_HEIGHT = 30
_MAX_TICKS = 30


@dataclass(frozen=True)
class FigureSpec:
    """A figure without a theme."""

    data: list[Spec]
    layout: Spec

    def to_dict(self, theme: Theme) -> Spec:
        return {"data": self.data, "layout": self.layout | {"template": theme.build_template()}}

    def to_figure(self, theme: Theme, validate: bool = True) -> go.Figure:
        return go.Figure(self.to_dict(theme), _validate=validate)


def make_figure(
    traces: Sequence[Spec], height: int, margin: Spec | None = None, **layout: object
) -> FigureSpec:
    defaults = {
        "height": height,
        "margin": _estimate_margin(traces, layout.get("yaxis")) | (margin or {}),
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "tracegroupgap": 0},
        "hovermode": "closest",
        # A swipe over a chart should scroll the page. The toolbar has zoom.
        "dragmode": False,
    }
    return FigureSpec(list(traces), defaults | layout)


def _estimate_margin(traces: Sequence[Spec], y_axis: object) -> Spec:
    """Reserve room for the labels: where it falls short, Plotly draws the figure twice."""
    axis = y_axis if isinstance(y_axis, dict) else {}
    labels = [""] if axis.get("ticklabelposition") == "inside" else axis.get("ticktext", ())
    # Where labels are inside, a subplot below may still have numbers outside.
    label_length = max([3, *map(len, labels)])
    title_width = 32 if axis.get("title", {}).get("text") else 8
    has_legend = any(trace.get("showlegend") for trace in traces)
    return {"l": title_width + 12 + 6 * label_length, "r": 8, "t": 40 if has_legend else 8, "b": 60}


def downcast_floats(values: ArrayLike) -> np.ndarray:
    """Return float32, unless the values differ only in digits that it would lose."""
    array = np.asarray(values, dtype=np.float64)
    if len(finite := array[np.isfinite(array)]):
        low, high = float(finite.min()), float(finite.max())
        magnitude = max(-low, high)
        if not (1e-30 < magnitude < 1e30 and high - low > 1e-3 * magnitude):
            return array
    return array.astype(np.float32)


def make_scatter(x: ArrayLike, y: ArrayLike, mode: str = "lines", /, **properties: object) -> Spec:
    trace = {"type": "scatter", "mode": mode, "x": downcast_floats(x), "y": downcast_floats(y)}
    return trace | properties


def make_reference_line(x: ArrayLike, y: ArrayLike, name: str = "") -> Spec:
    line = {"color": NEUTRAL_COLOR, "dash": "dot", "width": 1.5}
    return make_scatter(x, y, line=line, hoverinfo="skip", name=name, showlegend=bool(name))


def make_hover_targets(x: ArrayLike, y: ArrayLike, labels: Sequence[str]) -> Spec:
    """Return invisible points to lay over a heatmap, with a hover label each."""
    return make_scatter(
        x,
        y,
        "markers",
        marker={"opacity": 0, "maxdisplayed": 1, "color": NEUTRAL_COLOR},
        text=labels,
        hoverinfo="text",
        showlegend=False,
    )


def make_error_bars(below: ArrayLike, above: ArrayLike) -> Spec:
    sizes = {"array": downcast_floats(above), "arrayminus": downcast_floats(below)}
    return {"type": "data", **sizes, "color": NEUTRAL_COLOR, "thickness": 1.2, "width": 3}


def make_axis(title: object, /, **properties: object) -> Spec:
    return {
        "title": {"text": escape_plotly_text(translate_name(title), 56), "standoff": 11},
        "automargin": True,
        "zeroline": False,
        "exponentformat": "power",
        **properties,
    }


def make_category_axis(
    title: object,
    labels: Sequence[object],
    max_length: int = 18,
    is_reversed: bool = False,
    /,
    **properties: object,
) -> Spec:
    """Label the coordinates 0, 1, 2, so that labels that look numeric or alike stay apart."""
    indices = list(range(0, len(labels), math.ceil(len(labels) / _MAX_TICKS) or 1))
    limits = [-0.5, len(labels) - 0.5]
    defaults = {
        "tickmode": "array",
        "tickvals": indices,
        "ticktext": [escape_plotly_text(labels[index], max_length) for index in indices],
        "showgrid": False,
        "range": limits[::-1] if is_reversed else limits,
    }
    return make_axis(title, **(defaults | properties))


def make_vertical_line(x: float, suffix: str = "", **line: object) -> Spec:
    """Return a shape across the full height of the axes with the id `suffix`."""
    position = {"xref": f"x{suffix}", "yref": f"y{suffix} domain", "x0": x, "x1": x}
    style = {"color": NEUTRAL_COLOR, "width": 2, **line}
    return {"type": "line", **position, "y0": 0, "y1": 1, "line": style}


class Subplot(NamedTuple):
    traces: list[Spec]
    x_axis: Spec
    y_axis: Spec
    highlighted_x: float | None = None


@dataclass
class Subplots:
    """Several pairs of axes in one figure, which a browser draws far faster than many figures."""

    traces: list[Spec] = field(default_factory=list)
    shapes: list[Spec] = field(default_factory=list)
    axes: Spec = field(default_factory=dict)

    def add_subplot(self, traces: Sequence[Spec], x_axis: Spec, y_axis: Spec) -> str:
        """Return the suffix by which shapes refer to the new axes."""
        suffix = str(len(self.axes) // 2 + 1) if self.axes else ""
        self.traces += [trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for trace in traces]
        self.axes[f"xaxis{suffix}"] = x_axis | {"anchor": f"y{suffix}"}
        self.axes[f"yaxis{suffix}"] = y_axis | {"anchor": f"x{suffix}"}
        return suffix

    def make_figure(self, height: int, margin: Spec | None = None) -> FigureSpec:
        return make_figure(
            self.traces, height, margin, shapes=self.shapes, showlegend=True, **self.axes
        )


class SubplotGrid(Subplots):
    """`count` subplots of equal size, filled row by row."""

    def __init__(
        self, count: int, subplot_height: int, axis_height: int = _AXIS_HEIGHT, n_columns: int = 2
    ) -> None:
        super().__init__()
        self.n_columns = min(count, n_columns)
        self._n_rows = math.ceil(count / self.n_columns)
        self._row_height, self._axis_height = subplot_height + axis_height, axis_height

    def add_cell(self, traces: Sequence[Spec], x_axis: Spec, y_axis: Spec) -> str:
        row, column = divmod(len(self.axes) // 2, self.n_columns)
        total = self._n_rows * self._row_height - self._axis_height
        top = total - row * self._row_height
        x_domain = [0, 1] if self.n_columns == 1 else [[0, 0.44], [0.56, 1]][column]
        y_domain = [(top - self._row_height + self._axis_height) / total, top / total]
        return self.add_subplot(
            traces, x_axis | {"domain": x_domain}, y_axis | {"domain": y_domain}
        )

    def make_grid_figure(self) -> FigureSpec:
        return self.make_figure(self._n_rows * self._row_height + _LEGEND_HEIGHT)


def format_signed_number(value: float) -> str:
    """Format a term of a sum of log odds. NaN arises where two infinite terms cancel."""
    if np.isnan(value):
        return "∞ − ∞"
    return f"{value:+z.2f}" if abs(value) < 1e4 else f"{value:+.3g}".replace("inf", "∞")
