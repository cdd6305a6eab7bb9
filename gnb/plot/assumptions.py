"""Q-Q plots, and dependence within classes."""

import numpy as np

from gnb.i18n import _, translate_name
from gnb.inspection.dependence import Dependence
from gnb.inspection.normality import compute_quantile_pairs
from gnb.plot.layout import (
    FigureSpec,
    make_axis,
    make_category_axis,
    make_figure,
    make_reference_line,
    make_scatter,
)
from gnb.plot.theme import (
    ACCENT_COLOR,
    ERROR_COLOR,
    NEUTRAL_COLOR,
    ClassSelection,
    Spec,
    escape_plotly_text,
    make_marker_style,
    to_rgba,
)

MAX_DRAWN_FEATURES = 16


def build_qq_figure(
    values: np.ndarray, y_encoded: np.ndarray, classes: ClassSelection
) -> FigureSpec:
    traces = [make_reference_line([-2.8, 2.8], [-2.8, 2.8])]
    for index in classes.indices:
        class_values = values[(y_encoded == index) & ~np.isnan(values)]
        if len(class_values):
            theoretical, observed = compute_quantile_pairs(class_values)
            traces.append(
                make_scatter(
                    theoretical,
                    observed,
                    "markers",
                    marker=make_marker_style(index, 6),
                    hovertemplate="%{x:.2f}, %{y:.2f}",
                    **classes.make_legend_entry(index),
                )
            )
    x_axis, y_axis = make_axis(_("normal quantile (z)")), make_axis(_("observed quantile (z)"))
    return make_figure(traces, 280, xaxis=x_axis, yaxis=y_axis)


def build_dependence_figure(dependence: Dependence) -> FigureSpec:
    """Draw the correlations of the `MAX_DRAWN_FEATURES` most dependent features."""
    indices = dependence.select_most_dependent(MAX_DRAWN_FEATURES)
    features = [translate_name(dependence.features[index]) for index in indices]
    matrix = dependence.correlation[np.ix_(indices, indices)].astype(np.float32)
    np.fill_diagonal(matrix, np.nan)
    names = [escape_plotly_text(feature, 30) for feature in features]
    heatmap: Spec = {
        "type": "heatmap",
        "z": matrix,
        "zmin": -1,
        "zmax": 1,
        "colorscale": [[0, ERROR_COLOR], [0.5, to_rgba(NEUTRAL_COLOR, 0.05)], [1, ACCENT_COLOR]],
        "colorbar": {"thickness": 10, "outlinewidth": 0},
        "text": [[f"{first}<br>{second}" for second in names] for first in names],
        "hovertemplate": "%{text}<br>%{z:.2f}<extra></extra>",
        "hoverongaps": False,
        "xgap": 1,
        "ygap": 1,
    }
    return make_figure(
        [heatmap],
        340,
        xaxis=make_category_axis("", features),
        yaxis=make_category_axis("", features, 18, True),
    )
