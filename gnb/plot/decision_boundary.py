"""The decision map: shaded regions, class ellipses and rows."""

import numpy as np
import pandas as pd

from gnb.formatting import format_probability, format_value
from gnb.i18n import _
from gnb.inspection.decision_boundary import DecisionBoundary, GridAxis
from gnb.plot.distributions import format_axis_title
from gnb.plot.layout import (
    FigureSpec,
    downcast_floats,
    make_axis,
    make_category_axis,
    make_figure,
    make_hover_targets,
    make_scatter,
)
from gnb.plot.regions import RegionShading
from gnb.plot.theme import (
    ERROR_COLOR,
    PALETTE,
    ClassSelection,
    Spec,
    escape_plotly_text,
    make_line_style,
    make_marker_style,
)

_SHADING = RegionShading(len(PALETTE), n_shades=25, opacities=(0.06, 0.36))
_N_HOVER_TARGETS = 74


def build_boundary_figure(
    boundary: DecisionBoundary,
    points: pd.DataFrame,
    classes: ClassSelection,
    selected_point: tuple[float, float] | None = None,
) -> FigureSpec:
    """Draw `boundary` under `points`, which come from its `project_samples`."""
    traces = [
        _make_regions(boundary),
        *_make_ellipses(boundary, classes),
        *_make_points(points, classes),
    ]
    if selected_point:
        outline = {"color": "black", "width": 1.5}
        marker = {"symbol": "star", "size": 18, "color": "white", "line": outline}
        x, y = selected_point
        point = make_scatter([x], [y], "markers", marker=marker, uid="selected", showlegend=False)
        traces.append(point)
    traces = [trace | {"hoverinfo": "skip"} for trace in traces]
    traces.append(_make_targets(boundary, classes))
    x_axis, y_axis = _make_grid_axis(boundary.x), _make_grid_axis(boundary.y)
    return make_figure(traces, 420, xaxis=x_axis, yaxis=y_axis, hoverdistance=-1)


def _make_grid_axis(grid: GridAxis) -> Spec:
    title = format_axis_title(grid.axis)
    if grid.is_discrete:
        return make_category_axis(title, [format_value(value) for value in grid.values])
    return make_axis(title, range=grid.coordinates[[0, -1]].tolist(), showgrid=False)


def _make_regions(boundary: DecisionBoundary) -> Spec:
    grid = {
        "x": downcast_floats(boundary.x.coordinates),
        "y": downcast_floats(boundary.y.coordinates),
    }
    return _SHADING.make_heatmap(boundary.predicted_class, boundary.confidence) | grid


def _make_ellipses(boundary: DecisionBoundary, classes: ClassSelection) -> list[Spec]:
    if not (boundary.x.normal_parameters and boundary.y.normal_parameters):
        return []
    (x_mean, x_std), (y_mean, y_std) = boundary.x.normal_parameters, boundary.y.normal_parameters
    angles = np.linspace(0, 2 * np.pi, 61)
    return [
        make_scatter(
            x_mean[index] + 2 * x_std[index] * np.cos(angles),
            y_mean[index] + 2 * y_std[index] * np.sin(angles),
            line=make_line_style(index, 1.6),
            **classes.make_legend_entry(index, is_listed=False),
        )
        for index in classes.indices
    ]


def _make_points(points: pd.DataFrame, classes: ClassSelection) -> list[Spec]:
    points = points[points["class_index"].isin(classes.indices)]
    size, has_test = 7 if len(points) < 400 else 5, bool(points["is_test"].any())
    traces = [
        make_scatter(
            rows["x"],
            rows["y"],
            "markers",
            marker=make_marker_style(index, size + is_test, is_open=has_test and not is_test),
            **classes.make_legend_entry(index, is_test or len(rows) == len(class_rows)),
        )
        for index, class_rows in points.groupby("class_index")
        for is_test, rows in class_rows.groupby("is_test")
    ]
    errors = points[points["is_error"]]
    ring = {"symbol": "circle-open", "size": size + 9, "color": ERROR_COLOR, "line": {"width": 2}}
    return [
        *traces,
        make_scatter(errors["x"], errors["y"], "markers", marker=ring, name=_("error")),
    ]


def _make_targets(boundary: DecisionBoundary, classes: ClassSelection) -> Spec:
    indices = (
        np.unique(np.linspace(0, size - 1, _N_HOVER_TARGETS).round().astype(int))
        for size in boundary.confidence.shape
    )
    rows, columns = (each.ravel() for each in np.meshgrid(*indices))
    names = [classes.format_label(index) for index in range(len(classes.names))]
    labels = [
        f"{names[index]} {escape_plotly_text(format_probability(confidence))}"
        for index, confidence in zip(
            boundary.predicted_class[rows, columns], boundary.confidence[rows, columns], strict=True
        )
    ]
    return make_hover_targets(boundary.x.coordinates[columns], boundary.y.coordinates[rows], labels)
