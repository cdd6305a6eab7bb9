"""The confusion matrix."""

from collections.abc import Sequence

import numpy as np

from gnb.formatting import format_percentage
from gnb.i18n import _
from gnb.plot.layout import FigureSpec, make_category_axis, make_figure, make_hover_targets
from gnb.plot.theme import (
    ACCENT_COLOR,
    ERROR_COLOR,
    NEUTRAL_COLOR,
    Spec,
    escape_plotly_text,
    to_rgba,
)

_MAX_LABELED_CLASSES = 12
_MAX_LARGE_TEXT_CLASSES = 5
_MAX_HOVER_TARGETS = 3_000
_COLOR_SCALE = [
    [0, to_rgba(ERROR_COLOR, 0.6)],
    [0.499, to_rgba(ERROR_COLOR, 0.12)],
    [0.5, to_rgba(NEUTRAL_COLOR, 0.07)],
    [0.501, to_rgba(ACCENT_COLOR, 0.12)],
    [1, to_rgba(ACCENT_COLOR, 0.6)],
]


def build_confusion_figure(
    counts: np.ndarray,
    class_names: Sequence[str],
    normalize: bool = False,
    selected_cell: tuple[int, int] | None = None,
    height: int = 300,
) -> FigureSpec:
    """Draw `counts`, with the true class along the rows. `normalize` divides by the row sums."""
    proportions = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    intensity = np.sqrt(proportions if normalize else counts / counts.max())
    signed_intensity = np.where(np.eye(len(counts), dtype=bool), intensity, -intensity)
    heatmap: Spec = {
        "type": "heatmap",
        "z": np.round(100 * signed_intensity).astype(np.int8),
        "zmin": -100,
        "zmax": 100,
        "colorscale": _COLOR_SCALE,
        "showscale": False,
        "hoverinfo": "skip",
    }
    if len(counts) <= _MAX_LABELED_CLASSES:
        heatmap |= _make_cell_labels(counts, proportions if normalize else None)
    shapes = []
    if selected_cell:
        y, x = selected_cell
        corners = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
        shapes.append({"type": "rect", **corners, "line": {"color": NEUTRAL_COLOR, "width": 3}})
    return make_figure(
        [heatmap, _make_cell_targets(counts, proportions, class_names)],
        height,
        xaxis=make_category_axis(_("Predicted class"), class_names, 14, fixedrange=True),
        yaxis=make_category_axis(_("True class"), class_names, 14, True, fixedrange=True),
        shapes=shapes,
        hoverdistance=-1,
    )


def _make_cell_labels(counts: np.ndarray, proportions: np.ndarray | None) -> Spec:
    is_large = len(counts) <= _MAX_LARGE_TEXT_CLASSES

    def format_cell(row: int, column: int) -> str:
        if not (is_large or counts[row, column]):
            return ""
        if proportions is None:
            return f"{counts[row, column]:,}"
        format_proportion = format_percentage if is_large else _format_whole_percentage
        return escape_plotly_text(format_proportion(proportions[row, column]))

    indices = range(len(counts))
    return {
        "xgap": 2,
        "ygap": 2,
        "text": [[format_cell(row, column) for column in indices] for row in indices],
        "texttemplate": "%{text}",
        "textfont": {"size": 17 if is_large else 12},
    }


def _format_whole_percentage(value: float) -> str:
    return ">99%" if 0.995 <= value < 1 else "<1%" if 0 < value <= 0.005 else f"{value:.0%}"


def _make_cell_targets(
    counts: np.ndarray, proportions: np.ndarray, class_names: Sequence[str]
) -> Spec:
    rows, columns = np.nonzero((counts > 0) | (len(counts) <= _MAX_LABELED_CLASSES))
    largest = np.sort(np.argsort(-counts[rows, columns], kind="stable")[:_MAX_HOVER_TARGETS])
    rows, columns = rows[largest], columns[largest]
    names = [escape_plotly_text(name, 24) for name in class_names]
    labels = [
        _(
            "true {true}, predicted {predicted}<br>{count:,} ({share} of the true class)",
            true=names[row],
            predicted=names[column],
            count=counts[row, column],
            share=escape_plotly_text(format_percentage(proportions[row, column])),
        )
        for row, column in zip(rows, columns, strict=True)
    ]
    return make_hover_targets(columns, rows, labels)
