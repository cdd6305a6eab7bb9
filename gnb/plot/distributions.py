"""Each feature's curves or bars per class, with the training rows beneath."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import pandas as pd

from gnb.i18n import _, translate_name
from gnb.inspection.distributions import (
    Axis,
    DensityCurves,
    DistributionSummary,
    ProbabilityBars,
)
from gnb.plot.bars import (
    build_horizontal_bars,
    build_vertical_bars,
    compute_horizontal_height,
    has_long_labels,
)
from gnb.plot.layout import (
    FigureSpec,
    Subplot,
    SubplotGrid,
    make_axis,
    make_scatter,
    make_vertical_line,
)
from gnb.plot.theme import (
    ClassSelection,
    Spec,
    get_class_color,
    make_line_style,
    make_marker_style,
    to_rgba,
)

MAX_RUG_SAMPLES = 300
RUG_LANE_HEIGHT = 0.06
_N_BINS = 20
_MAX_FILLED_CLASSES = 5


class SampleStyle(Enum):
    HISTOGRAM = auto()
    RUG = auto()


class TrainingSample(NamedTuple):
    """The rows to draw beneath the curves."""

    X: pd.DataFrame
    y_encoded: np.ndarray
    style: SampleStyle


def build_distribution_figure(
    summaries: Sequence[DistributionSummary],
    classes: ClassSelection,
    subplot_height: int = 130,
    sample: TrainingSample | None = None,
) -> FigureSpec:
    bars = [summary for summary in summaries if isinstance(summary, ProbabilityBars)]
    heights = [compute_horizontal_height(each, classes) for each in bars if has_long_labels(each)]
    grid = SubplotGrid(len(summaries), max([subplot_height, *heights]))
    previous_title = None
    for index, summary in enumerate(summaries):
        if isinstance(summary, ProbabilityBars) and has_long_labels(summary):
            subplot = build_horizontal_bars(summary, classes, is_listed=not grid.traces)
        else:
            subplot = build_distribution_subplot(summary, classes, sample, not grid.traces)
        title = subplot.y_axis["title"]
        # An inner y title would collide with the subplot on its left.
        if index % grid.n_columns and (
            isinstance(summary, DensityCurves) or title == previous_title
        ):
            del subplot.y_axis["title"]
        previous_title = title
        suffix = grid.add_cell(subplot.traces, subplot.x_axis, subplot.y_axis)
        if subplot.highlighted_x is not None:
            grid.shapes.append(make_vertical_line(subplot.highlighted_x, suffix))
    return grid.make_grid_figure()


def format_axis_title(axis: Axis) -> str:
    if axis.is_standardized:
        return _("{feature}, z-score", feature=translate_name(axis.feature))
    return str(axis.feature)


def build_distribution_subplot(
    summary: DistributionSummary,
    classes: ClassSelection,
    sample: TrainingSample | None = None,
    is_listed: bool = True,
) -> Subplot:
    if isinstance(summary, ProbabilityBars):
        return build_vertical_bars(summary, classes, is_listed)
    is_filled = sample is None or sample.style is SampleStyle.RUG
    traces = [] if sample is None else make_sample_traces(summary, classes, sample)
    traces += make_curve_traces(summary, classes, is_listed, is_filled)
    traces += make_highlight_traces(summary, classes)
    x_axis = make_axis(format_axis_title(summary.axis), nticks=6)
    y_axis = make_axis(_("density"), rangemode="tozero", nticks=4)
    if sample is not None and sample.style is SampleStyle.RUG:
        y_axis |= make_nonnegative_ticks(summary.density[classes.indices].max())
    return Subplot(traces, x_axis, y_axis, summary.highlighted_x)


def make_nonnegative_ticks(peak: float) -> Spec:
    """Return ticks from 0 to `peak`, because a rug extends the density axis below 0."""
    power = 10.0 ** math.floor(math.log10(peak / 2))
    step = power * max(factor for factor in (1, 2, 5) if factor * power <= peak / 2 * (1 + 1e-9))
    return {"tickvals": np.arange(0, 1.08 * peak, step).tolist(), "tickformat": ".3~g"}


def make_curve_traces(
    curves: DensityCurves, classes: ClassSelection, is_listed: bool, is_filled: bool
) -> list[Spec]:
    fill = "tozeroy" if is_filled and len(classes.indices) <= _MAX_FILLED_CLASSES else "none"
    return [
        make_scatter(
            curves.x[index],
            curves.density[index],
            line=make_line_style(index),
            fill=fill,
            fillcolor=to_rgba(get_class_color(index), 0.1),
            hovertemplate=_("{x}: density {y}", x="%{x:.4~g}", y="%{y:.3~g}"),
            **classes.make_legend_entry(index, is_listed),
        )
        for index in classes.indices
    ]


def make_highlight_traces(curves: DensityCurves, classes: ClassSelection) -> list[Spec]:
    if curves.highlighted_x is None or curves.highlighted_density is None:
        return []
    return [
        make_scatter(
            [curves.highlighted_x],
            [curves.highlighted_density[index]],
            "markers",
            marker=make_marker_style(index, 10),
            cliponaxis=False,
            hovertemplate=_("{x}: density {y}", x="%{x:.4~g}", y="%{y:.4~g}"),
            **classes.make_legend_entry(index, is_listed=False),
        )
        for index in classes.indices
    ]


def make_sample_traces(
    curves: DensityCurves, classes: ClassSelection, sample: TrainingSample
) -> list[Spec]:
    values = sample.X[curves.axis.feature].to_numpy(dtype=np.float64, na_value=np.nan)
    is_present = ~np.isnan(values)
    values, y_encoded = values[is_present], sample.y_encoded[is_present]
    if not len(values):
        return []
    peak, edges = curves.density[classes.indices].max(), _compute_bin_edges(values)
    traces = []
    for lane, index in enumerate(classes.indices, 1):
        class_values = values[y_encoded == index]
        if not len(class_values):
            continue
        if sample.style is SampleStyle.RUG:
            trace = _make_rug(curves.axis, class_values, -RUG_LANE_HEIGHT * peak * lane, index)
        else:
            trace = _make_histogram(curves.axis, class_values, edges, index)
        traces.append(trace | {"hoverinfo": "skip"} | classes.make_legend_entry(index, False))
    return traces


def _make_rug(axis: Axis, values: np.ndarray, y: float, class_index: int) -> Spec:
    x = axis.transform_values(values[:: math.ceil(len(values) / MAX_RUG_SAMPLES)])
    line = {"color": get_class_color(class_index), "width": 1.5}
    marker = {"symbol": "line-ns", "size": 7, "line": line}
    return make_scatter(x, np.full(len(x), y), "markers", marker=marker)


def _make_histogram(axis: Axis, values: np.ndarray, edges: np.ndarray, class_index: int) -> Spec:
    x = axis.transform_values(edges)
    density = np.histogram(values, edges)[0] / len(values) / np.diff(x)
    return make_scatter(
        x,
        np.append(density, 0),
        line={"width": 0, "shape": "hv"},
        fill="tozeroy",
        fillcolor=to_rgba(get_class_color(class_index), 0.25),
    )


def _compute_bin_edges(values: np.ndarray) -> np.ndarray:
    """Return bins that span whole steps of rounded values; other widths would cause aliasing."""
    distinct = np.unique(values)
    step = np.diff(distinct).min() if len(distinct) > 1 else abs(distinct[0]) or 1.0
    extent = np.ptp(distinct) + step
    width = step * np.ceil(extent / _N_BINS / step) if extent < 1e9 * step else extent / _N_BINS
    return np.unique(distinct[0] - step / 2 + width * np.arange(np.ceil(extent / width) + 1))
