"""Charts of held-out results."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gnb.evaluation.calibration import Calibration
from gnb.evaluation.curves import RankingCurves
from gnb.evaluation.resampling import RepeatedSplits
from gnb.formatting import format_percentage, format_probability
from gnb.i18n import _, ngettext
from gnb.plot.layout import (
    PERCENT_FORMAT,
    FigureSpec,
    SubplotGrid,
    make_axis,
    make_error_bars,
    make_figure,
    make_reference_line,
    make_scatter,
    make_vertical_line,
)
from gnb.plot.theme import (
    ACCENT_COLOR,
    NEUTRAL_COLOR,
    ClassSelection,
    Spec,
    escape_plotly_text,
    make_line_style,
    to_rgba,
)

_HEIGHT = 300
_MAX_EXACT_BARS = 25


def build_calibration_figure(calibration: Calibration) -> FigureSpec:
    bins = calibration.bins
    labels = [
        ngettext(
            "predicted {confidence}, correct in {accuracy} of {count:,} row",
            "predicted {confidence}, correct in {accuracy} of {count:,} rows",
            row.n_samples,
            confidence=escape_plotly_text(format_probability(row.mean_confidence)),
            accuracy=escape_plotly_text(format_percentage(row.accuracy)),
        )
        for row in bins.itertuples()
    ]
    low = min(bins["mean_confidence"].min() - 0.05, 0.5)
    observed = make_scatter(
        bins["mean_confidence"],
        bins["accuracy"],
        "lines+markers",
        name=_("this model"),
        line={"color": ACCENT_COLOR},
        marker={"size": (7 + 13 * np.sqrt(bins["n_samples"] / bins["n_samples"].max())).tolist()},
        error_y=make_error_bars(bins["accuracy"] - bins["low"], bins["high"] - bins["accuracy"]),
        text=labels,
        hoverinfo="text",
        cliponaxis=False,
    )
    x_title = _("probability of the predicted class")
    return make_figure(
        [make_reference_line([low, 1], [low, 1], _("perfectly calibrated")), observed],
        _HEIGHT,
        xaxis=make_axis(x_title, range=[low, 1.02], tickformat=PERCENT_FORMAT),
        yaxis=make_axis(_("accuracy"), range=[-0.02, 1.05], tickformat=PERCENT_FORMAT),
    )


def build_repeated_splits_figure(splits: RepeatedSplits) -> FigureSpec:
    values, counts = np.unique(splits.accuracies, return_counts=True)
    if len(values) > _MAX_EXACT_BARS:
        counts, edges = np.histogram(splits.accuracies, 20)
        values = (edges[1:] + edges[:-1]) / 2
    bars: Spec = {
        "type": "bar",
        "x": values.tolist(),
        "y": counts.tolist(),
        "width": 0.85 * (np.diff(values).min() if len(values) > 1 else 0.002),
        "marker": {"color": to_rgba(ACCENT_COLOR, 0.7)},
        "hovertext": [
            ngettext(
                "{count} seed: {accuracy}",
                "{count} seeds: {accuracy}",
                count,
                accuracy=escape_plotly_text(format_percentage(value)),
            )
            for value, count in zip(values, counts.tolist(), strict=True)
        ],
        "hoverinfo": "text",
    }
    position = {"x": splits.current_accuracy, "y": 1, "yref": "paper", "yanchor": "bottom"}
    return make_figure(
        [bars],
        _HEIGHT,
        {"t": 24},
        xaxis=make_axis(_("test accuracy"), tickformat=PERCENT_FORMAT),
        yaxis=make_axis(_("seeds")),
        shapes=[make_vertical_line(splits.current_accuracy)],
        annotations=[{**position, "showarrow": False, "text": _("this split")}],
    )


def build_learning_curve_figure(curve: pd.DataFrame) -> FigureSpec:
    def make_curve(column: str, **properties: object) -> Spec:
        hover = _("{x} rows: {y}", x="%{x:,}", y="%{y:.2%}")
        return make_scatter(
            curve["n_samples"], curve[column], "lines+markers", hovertemplate=hover, **properties
        )

    std = curve["test_std"]
    errors = make_error_bars(std, np.minimum(std, 1 - curve["test_accuracy"]))
    test_line, train_line = {"color": ACCENT_COLOR}, {"color": NEUTRAL_COLOR, "dash": "dash"}
    traces = [
        make_curve("test_accuracy", name=_("held-out rows"), line=test_line, error_y=errors),
        make_curve("train_accuracy", name=_("training rows"), line=train_line),
    ]
    ticks = curve["n_samples"].tolist()
    return make_figure(
        traces,
        _HEIGHT,
        xaxis=make_axis(_("training rows"), type="log", tickvals=ticks, tickformat=","),
        yaxis=make_axis(_("accuracy"), tickformat=PERCENT_FORMAT),
    )


def build_ranking_figure(curves: Sequence[RankingCurves], classes: ClassSelection) -> FigureSpec:
    """Draw the ROC curves beside the precision-recall curves."""

    def make_curve(points: np.ndarray, class_index: int, is_listed: bool) -> Spec:
        return make_scatter(
            points[0],
            points[1],
            line=make_line_style(class_index),
            hovertemplate="%{x:.3f}, %{y:.3f}",
            **classes.make_legend_entry(class_index, is_listed),
        )

    def make_unit_axis(title: str) -> Spec:
        return make_axis(title, range=[-0.02, 1.02])

    grid = SubplotGrid(2, 220)
    roc = [make_curve(each.roc, each.class_index, True) for each in curves]
    grid.add_cell(
        [make_reference_line([0, 1], [0, 1]), *roc],
        make_unit_axis(_("false positive rate")),
        make_unit_axis(_("true positive rate")),
    )
    grid.add_cell(
        [make_curve(each.precision_recall, each.class_index, False) for each in curves],
        make_unit_axis(_("recall")),
        make_unit_axis(_("precision")),
    )
    return grid.make_grid_figure()
