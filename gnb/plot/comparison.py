"""Other settings and other algorithms, side by side."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gnb.evaluation.comparison import ComparisonOutcome
from gnb.i18n import _
from gnb.plot.layout import (
    PERCENT_FORMAT,
    FigureSpec,
    SubplotGrid,
    make_axis,
    make_category_axis,
    make_error_bars,
    make_figure,
    make_scatter,
    make_vertical_line,
)
from gnb.plot.theme import ACCENT_COLOR, NEUTRAL_COLOR


def build_validation_curve_figure(
    curve: pd.DataFrame, parameter_label: str, current: float, recommended: float
) -> FigureSpec:
    values = curve.index.tolist()
    grid = SubplotGrid(2, 125, 62, n_columns=1)
    metrics = (("accuracy", _("accuracy"), PERCENT_FORMAT), ("log_loss", _("log loss"), ".3~g"))
    for is_last, (column, title, tick_format) in enumerate(metrics):
        line = make_scatter(
            np.arange(len(values)),
            curve[column],
            "lines+markers",
            line={"color": ACCENT_COLOR},
            showlegend=False,
        )
        star = make_scatter(
            [values.index(recommended)],
            [curve[column][recommended]],
            "markers",
            marker={"symbol": "star", "size": 16, "color": ACCENT_COLOR},
            name=_("recommended"),
            showlegend=not is_last,
        )
        suffix = grid.add_cell(
            [trace | {"hovertemplate": "%{y:.4f}<extra></extra>"} for trace in (line, star)],
            make_category_axis(parameter_label if is_last else "", [f"{v:g}" for v in values]),
            make_axis(title, tickformat=tick_format, nticks=5),
        )
        grid.shapes.append(make_vertical_line(values.index(current), suffix, dash="dot"))
    return grid.make_grid_figure()


def build_comparison_figure(results: pd.DataFrame, labels: Sequence[str]) -> FigureSpec:
    """Draw the rows of `compare_models` that have a score. `labels` names every row."""
    results = results.assign(label=labels).dropna(subset="accuracy")
    is_reference = (results["outcome"] == ComparisonOutcome.REFERENCE).to_numpy()
    accuracy, std = results["accuracy"], results["accuracy_std"]
    points = make_scatter(
        accuracy,
        np.arange(len(results)),
        "markers",
        marker={
            "size": 11,
            "color": np.where(is_reference, ACCENT_COLOR, NEUTRAL_COLOR).tolist(),
            "symbol": np.where(is_reference, "diamond", "circle").tolist(),
        },
        error_x=make_error_bars(std, np.minimum(std, 1 - accuracy)),
        hovertemplate="%{x:.2%}<extra></extra>",
    )
    return make_figure(
        [points],
        60 + 22 * len(results),
        xaxis=make_axis(_("cross-validated accuracy"), tickformat=PERCENT_FORMAT, showgrid=True),
        yaxis=make_category_axis("", results["label"].tolist(), 32, True),
        shapes=[make_vertical_line(float(accuracy[is_reference].iloc[0]), dash="dot", width=1)],
    )
