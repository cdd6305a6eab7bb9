"""The nomogram: one lane per term on a shared scale of points, above the probability scale."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from gnb.formatting import format_probability, format_value, truncate_text
from gnb.i18n import _, ngettext, translate_name
from gnb.inspection.nomogram import Nomogram, NomogramReading
from gnb.inspection.nomogram_axes import MAX_POINTS
from gnb.plot.layout import FigureSpec, make_axis, make_figure, make_scatter, make_vertical_line
from gnb.plot.nomogram_axes import compute_lane_offsets, format_points, make_axis_traces
from gnb.plot.theme import ERROR_COLOR, NEUTRAL_COLOR, Spec, escape_plotly_text, get_class_color

DEFAULT_WIDTH = 58
# Pixels at the default font size.
_EM = 13
_MARGIN = {"r": 22, "t": 52, "b": 56}
# In em. A narrower figure has its labels above the lanes, which leaves the width to the scale.
_MIN_SIDE_LABEL_WIDTH = 38
_MAX_TOTAL_POINTS = 7.5
# A live view changes such a trace in place, without drawing the figure again.
_MOVABLE: Spec = {"meta": "movable", "cliponaxis": False, "hoverinfo": "skip"}
_PROBABILITY_TICKS = (0.5, 0.001, 0.999, 0.1, 0.9, 0.01, 0.99, 0.25, 0.75)


class _LabelLayout(NamedTuple):
    """Sizes in pixels, and the y offsets of a lane's title and value from its center."""

    is_stacked: bool
    left_margin: int
    lane_height: int
    total_height: int
    title_offset: float
    value_offset: float


_SIDE_LABELS = _LabelLayout(False, 140, 48, 62, -0.17, 0.17)
_STACKED_LABELS = _LabelLayout(True, 16, 84, 90, -0.49, -0.49)


class Lane(NamedTuple):
    """One term of the sum. `points` is None where the term has no marker."""

    title: str
    points: float | None
    detail: str = ""
    offset: float = 0.0


def compute_point_limits(nomogram: Nomogram) -> tuple[float, float]:
    """Return the range of the shared scale. It depends on no row, so it is fixed in a drag."""
    points = np.concatenate([[-1, 1, nomogram.prior_points], *(a.points for a in nomogram.axes)])
    finite = points[np.isfinite(points)].clip(-MAX_POINTS, MAX_POINTS)
    margin = 0.06 * np.ptp(finite)
    return float(finite.min() - margin), float(finite.max() + margin)


def build_nomogram_figure(
    nomogram: Nomogram,
    class_names: Sequence[str],
    reading: NomogramReading | None = None,
    width: float = DEFAULT_WIDTH,
) -> FigureSpec:
    """Draw the axes, with the markers of `reading`. Labels are thinned to fit `width`, in em.

    The lane of the axis with index i is at y = i.
    """
    limits = compute_point_limits(nomogram)
    layout = _SIDE_LABELS if width >= _MIN_SIDE_LABEL_WIDTH else _STACKED_LABELS
    scale_width = max(width * _EM - layout.left_margin - _MARGIN["r"], 100)
    lanes = _list_lanes(nomogram, reading)
    target, reference = (translate_name(class_names[index]) for index in nomogram.classes)
    traces = [
        *make_axis_traces(nomogram.axes, limits, scale_width),
        _make_markers(nomogram, lanes, limits),
        _make_lane_labels(lanes, limits, layout),
        *_make_total_traces(nomogram, reading, scale_width, layout),
    ]
    height = layout.lane_height * len(lanes) + layout.total_height
    names = {"target": truncate_text(target, 13), "reference": truncate_text(reference, 13)}
    scale_title = _("Probability of {target}", **names)
    if reading is None and nomogram.n_other_classes:
        scale_title = _("Probability of {target}, if {target} or {reference}", **names)
    total = Lane(_("Total"), None if reading is None else reading.total_points)
    probabilities = _PROBABILITY_TICKS[: 3 if scale_width < 300 else 7 if scale_width < 700 else 9]
    shapes = [make_vertical_line(0, width=1, dash="dot")]
    if (threshold := nomogram.threshold_points) is not None:
        x = float(np.clip(threshold, -_MAX_TOTAL_POINTS, _MAX_TOTAL_POINTS))
        shapes.append(make_vertical_line(x, "2", dash="dash", color=ERROR_COLOR))
        traces.append(_make_threshold_label(threshold, x))
    return make_figure(
        traces,
        height + 108,
        _MARGIN | {"l": layout.left_margin},
        xaxis=make_axis(
            _("Points: log odds of {target} against {reference}", **names),
            range=limits,
            side="top",
            showgrid=True,
            fixedrange=True,
        ),
        yaxis=_make_lane_axis(lanes, [layout.total_height / height, 1], layout),
        xaxis2=make_axis(
            scale_title,
            anchor="y2",
            range=[-_MAX_TOTAL_POINTS, _MAX_TOTAL_POINTS],
            tickvals=logit(probabilities).tolist(),
            ticktext=[escape_plotly_text(f"{100 * each:g}%") for each in probabilities],
            ticks="outside",
            tickangle=0,
            showline=True,
            linecolor=NEUTRAL_COLOR,
            fixedrange=True,
        ),
        yaxis2=_make_lane_axis([total], [0, 0.8 * layout.total_height / height], layout)
        | {"anchor": "x2"},
        shapes=shapes,
        showlegend=False,
    )


def _make_threshold_label(threshold: float, x: float) -> Spec:
    """Label the line at `x`, which is `threshold` clipped to the scale of total points."""
    text = _("rule's threshold: {points}", points=format_points(threshold))
    if x != threshold:
        text = f"← {text}" if threshold < 0 else f"{text} →"
    return make_scatter(
        [x],
        [-0.5],
        "text",
        text=[escape_plotly_text(text)],
        textposition="top right" if x < 0 else "top left",
        cliponaxis=False,
        hoverinfo="skip",
        xaxis="x2",
        yaxis="y2",
    )


def _list_lanes(nomogram: Nomogram, reading: NomogramReading | None) -> list[Lane]:
    prior = Lane(_("Prior"), nomogram.prior_points)
    if reading is None:
        lanes = [Lane(translate_name(axis.feature), None) for axis in nomogram.axes]
        if count := nomogram.n_other_features:
            lanes.append(Lane(_format_other_features(count), 0.0, _("missing")))
        return [*lanes, prior]
    lanes = [
        Lane(
            translate_name(axis.feature),
            points,
            _("missing") if value is None else format_value(value),
            compute_lane_offsets(axis, [value])[0],
        )
        for axis, value, points in zip(
            nomogram.axes, reading.values, reading.axis_points.tolist(), strict=True
        )
    ]
    if count := nomogram.n_other_features:
        lanes.append(Lane(_format_other_features(count), reading.other_feature_points))
    lanes.append(prior)
    if count := nomogram.n_other_classes:
        title = ngettext("{count:,} other class", "{count:,} other classes", count)
        lanes.append(Lane(title, reading.other_class_points))
    return lanes


def _format_other_features(count: int) -> str:
    return ngettext("{count:,} other feature", "{count:,} other features", count)


def _make_lane_axis(lanes: Sequence[Lane], domain: list[float], layout: _LabelLayout) -> Spec:
    return make_axis(
        "",
        domain=domain,
        range=[len(lanes) - 0.5, min(-0.5, layout.title_offset - 0.2)],
        tickvals=[
            y + layout.title_offset * (layout.is_stacked or lane.points is not None)
            for y, lane in enumerate(lanes)
        ],
        ticktext=[escape_plotly_text(lane.title, 19) for lane in lanes],
        ticklabelposition="inside" if layout.is_stacked else "outside",
        automargin=not layout.is_stacked,
        ticklabelstandoff=0 if layout.is_stacked else 8,
        showgrid=False,
        fixedrange=True,
    )


def _make_lane_labels(
    lanes: Sequence[Lane], limits: tuple[float, float], layout: _LabelLayout
) -> Spec:
    """Write each lane's value and points below its title, or if stacked, at the end of its line."""
    x, max_length = (limits[1], 17) if layout.is_stacked else (limits[0], 11)
    texts = {
        index + layout.value_offset: (
            f"{escape_plotly_text(lane.detail, max_length)} → " if lane.detail else ""
        )
        + f"{format_points(lane.points)}\N{EN SPACE}"
        for index, lane in enumerate(lanes)
        if lane.points is not None
    }
    return _make_text_trace([x] * len(texts), list(texts), list(texts.values()), "middle left")


def _make_text_trace(x: list[float], y: list[float], texts: list[str], position: str) -> Spec:
    style = {"text": texts, "textposition": position, "textfont": {"weight": 600}}
    return make_scatter(x, y, "text", **style, **_MOVABLE)


def _make_markers(nomogram: Nomogram, lanes: Sequence[Lane], limits: tuple[float, float]) -> Spec:
    marked = {index: lane for index, lane in enumerate(lanes) if lane.points is not None}
    points = np.array([lane.points for lane in marked.values()], dtype=np.float64)
    y = [index + lane.offset for index, lane in marked.items()]
    symbols = ["circle" if index < len(nomogram.axes) else "diamond" for index in marked]
    return _make_marker_trace(nomogram, points, y, symbols, limits)


def _make_marker_trace(
    nomogram: Nomogram,
    points: np.ndarray,
    y: Sequence[float],
    symbols: Sequence[str],
    limits: tuple[float, float],
) -> Spec:
    """Color each marker by the class that it favors. One beyond `limits` is an arrowhead."""
    low, high = limits
    target, reference = map(get_class_color, nomogram.classes)
    marker = {
        "size": 14,
        "color": np.select(
            [points >= 0.005, points <= -0.005], [target, reference], NEUTRAL_COLOR
        ).tolist(),
        "symbol": np.select(
            [points < low, points > high], ["triangle-left", "triangle-right"], symbols
        ).tolist(),
    }
    x = np.nan_to_num(points.clip(low, high))
    return make_scatter(x, y, "markers", marker=marker, **_MOVABLE)


def _make_total_traces(
    nomogram: Nomogram, reading: NomogramReading | None, width: float, layout: _LabelLayout
) -> list[Spec]:
    """Return the scale of total points, which lies on the probability scale, and its marker."""
    limit = _MAX_TOTAL_POINTS
    x = np.arange(-6, 7, 2 if width > 300 else 3)
    traces = [
        make_scatter(
            x,
            np.full(len(x), 0.5),
            "markers+text",
            marker={"symbol": "line-ns", "size": 7, "line": {"color": NEUTRAL_COLOR, "width": 1.5}},
            text=[f"{each:+}".replace("-", "−") if each else "0" for each in x],
            textposition="top center",
            cliponaxis=False,
            hoverinfo="skip",
        )
    ]
    if reading is not None:
        total = np.array([reading.total_points])
        marker = _make_marker_trace(nomogram, total, [0.5], ["diamond"], (-limit, limit))
        text = format_probability(reading.probability, math.isinf(reading.total_points))
        label_x = total.clip(0.6 - limit, limit - 0.6).tolist()
        traces += [
            marker,
            _make_lane_labels([Lane("", reading.total_points)], (-limit, limit), layout),
            _make_text_trace(
                label_x,
                [-0.15 if layout.is_stacked else -0.25],
                [escape_plotly_text(text)],
                "middle center",
            ),
        ]
    return [trace | {"xaxis": "x2", "yaxis": "y2"} for trace in traces]
