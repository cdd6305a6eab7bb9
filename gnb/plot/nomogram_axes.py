"""The lines and ticks of a nomogram's feature axes."""

from collections.abc import Sequence

import numpy as np

from gnb.inspection.nomogram_axes import AxisKind, PointsAxis
from gnb.inspection.rows import FeatureValue
from gnb.plot.layout import format_signed_number, make_scatter
from gnb.plot.theme import NEUTRAL_COLOR, Spec, escape_plotly_text

# The height of a folded axis, in lanes. Its lowest value is at the top.
_FOLD_HEIGHT = 0.3
_CHARACTER_WIDTH = 7


def format_points(points: float) -> str:
    text = format_signed_number(points)
    return text.replace("-", "−", text.startswith("-"))


def compute_lane_offsets(axis: PointsAxis, values: Sequence[FeatureValue]) -> np.ndarray:
    """Return the distance of `values` below the center of the lane, which unfolds the axis."""
    if axis.is_monotonic:
        return np.zeros(len(values))
    limits = np.array([axis.values[0], axis.values[-1]], dtype=np.float64)
    offsets = np.interp(np.array(values, dtype=np.float64), limits, [-0.5, 0.5])
    return _FOLD_HEIGHT * np.nan_to_num(offsets)


def make_axis_traces(
    axes: Sequence[PointsAxis], limits: tuple[float, float], width: float
) -> list[Spec]:
    """Return one trace of all lines and one of all ticks, which draw faster than one per axis."""
    line_x: list[float] = []
    line_y: list[float] = []
    ticks: list[tuple[float, float, str, str, str]] = []
    for lane, axis in enumerate(axes):
        x, offsets = axis.points.clip(*limits), compute_lane_offsets(axis, axis.values)
        line_x += [*x, np.nan]
        line_y += [*(lane + offsets), np.nan]
        occupied: dict[str, list[tuple[float, float]]] = {"top": [], "bottom": []}
        for index, label in axis.labels.items():
            points, offset = axis.points[index], offsets[index]
            if axis.kind is AxisKind.NUMBERS and points != x[index] and np.isfinite(points):
                continue
            text = escape_plotly_text(label, 16) + (" (∞)" if np.isinf(points) else "")
            center = (x[index] - limits[0]) / (limits[1] - limits[0]) * width
            radius = _CHARACTER_WIDTH * min(len(label), 16) / 2 + 3
            sides = ["top", "bottom"] if axis.is_monotonic else ["bottom" if offset > 0 else "top"]
            free = [s for s in sides if all(abs(center - c) > radius + r for c, r in occupied[s])]
            if free:
                occupied[free[0]].append((center, radius))
            hover = f"{escape_plotly_text(label)}: {format_points(points)}"
            position = f"{(free or sides)[0]} center"
            ticks.append((x[index], lane + offset, text if free else "", position, hover))
    tick_x, tick_y, texts, positions, hovers = zip(*ticks, strict=True) if ticks else [()] * 5
    line = {"color": NEUTRAL_COLOR, "width": 2}
    return [
        make_scatter(line_x, line_y, line=line, hoverinfo="skip"),
        make_scatter(
            tick_x,
            tick_y,
            "markers+text",
            marker={"symbol": "line-ns", "size": 7, "line": line | {"width": 1.5}},
            text=list(texts),
            textposition=list(positions),
            hovertext=list(hovers),
            hoverinfo="text",
            cliponaxis=False,
        ),
    ]
