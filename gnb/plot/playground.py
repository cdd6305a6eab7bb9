"""The Playground's canvas: regions, boundaries and points, with class curves along two margins."""

import base64

import numpy as np

from gnb.i18n import N_, _, translate_name
from gnb.playground.frame import Fit, PlaygroundFrame
from gnb.playground.points import MAX_CLASSES, Plane
from gnb.playground.settings import Classifier
from gnb.plot.layout import FigureSpec, make_axis, make_figure, make_scatter
from gnb.plot.regions import RegionShading
from gnb.plot.theme import (
    ERROR_COLOR,
    NEUTRAL_COLOR,
    Spec,
    escape_plotly_text,
    get_class_color,
    make_line_style,
    make_marker_style,
    to_rgba,
)

MARGIN: Spec = {"l": 52, "r": 4, "t": 4, "b": 46}
# The fractions of the plot's width and height that the plane takes. The curves have the rest.
PLANE_DOMAIN = (0.9, 0.84)
COMPARISON_COLOR = ERROR_COLOR
_GAP = 0.008
_HEIGHT = 460
_SHADING = RegionShading(MAX_CLASSES, n_shades=32, opacities=(0.04, 0.275))
CLASSIFIER_LABELS = {
    Classifier.KERNEL: N_("Kernel likelihood"),
    Classifier.QDA: N_("QDA"),
    Classifier.LOGISTIC_REGRESSION: N_("Logistic regression"),
    Classifier.NEAREST_NEIGHBORS: N_("Nearest neighbours"),
}


def build_playground_figure(frame: PlaygroundFrame) -> FigureSpec:
    """Draw `frame`. The density axes are "y2" above the plane and "x2" to its right."""
    plane, fit = frame.origin.plane, frame.fit
    traces = _make_points(frame)
    if fit:
        boundary = {"color": NEUTRAL_COLOR, "width": 2.5}
        traces = [
            _make_regions(fit, plane),
            *traces,
            *_make_curves(fit),
            make_scatter(*fit.boundary.T, line=boundary, name=_("Gaussian naive Bayes")),
        ]
    if frame.comparison:
        line = {"color": COMPARISON_COLOR, "width": 2.5, "dash": "7px,4px"}
        name = _(CLASSIFIER_LABELS[frame.comparison.classifier])
        traces.append(make_scatter(*frame.comparison.boundary.T, line=line, name=name))
    peaks = _find_density_limits(frame)
    return make_figure(
        [_finish_trace(trace) for trace in (*traces, *_make_probe(frame, peaks))],
        _HEIGHT,
        MARGIN,
        xaxis=_make_feature_axis(plane, 0),
        yaxis=_make_feature_axis(plane, 1),
        xaxis2=_make_density_axis(peaks[1], PLANE_DOMAIN[0], "y"),
        yaxis2=_make_density_axis(peaks[0], PLANE_DOMAIN[1], "x"),
        showlegend=False,
        hovermode=False,
    )


def _finish_trace(trace: Spec) -> Spec:
    """List a named trace in the legend, which only an exported image shows, and pack its arrays."""
    arrays = {key: _encode_array(x) for key, x in trace.items() if isinstance(x, np.ndarray)}
    return trace | arrays | ({"showlegend": "name" in trace} if "z" not in trace else {})


def _encode_array(array: np.ndarray) -> Spec:
    """Use Plotly's binary arrays: writing the numbers as JSON would take as long as the refit."""
    return {
        "dtype": f"{array.dtype.kind}{array.itemsize}",
        "bdata": base64.b64encode(array.tobytes()).decode(),
        "shape": ",".join(map(str, array.shape)),
    }


def _make_feature_axis(plane: Plane, axis: int) -> Spec:
    return make_axis(
        plane.features[axis],
        range=[plane.low[axis], plane.high[axis]],
        domain=[0, PLANE_DOMAIN[axis]],
        automargin=False,
        fixedrange=True,
        showgrid=False,
        showline=True,
        mirror=True,
        linecolor=NEUTRAL_COLOR,
        nticks=6,
    )


def _make_density_axis(limit: float, start: float, anchor: str) -> Spec:
    position: Spec = {"domain": [start + _GAP, 1], "anchor": anchor}
    return {"visible": False, "range": [0, limit], "fixedrange": True, **position}


def _find_density_limits(frame: PlaygroundFrame) -> list[float]:
    """Return the upper limits for both features. The minimum lets a curve be seen to flatten."""
    peaks = [density.max() for _values, density in frame.fit.curves] if frame.fit else [0, 0]
    return (1.1 * np.maximum(peaks, 3 / frame.origin.plane.extent)).tolist()


def _make_regions(fit: Fit, plane: Plane) -> Spec:
    dx, dy = (plane.extent / np.subtract(fit.confidence.shape[::-1], 1)).tolist()
    # "fast" interpolates the colors. Interpolated values would belong to other classes.
    grid: Spec = {"x0": plane.low[0], "dx": dx, "y0": plane.low[1], "dy": dy, "zsmooth": "fast"}
    return _SHADING.make_heatmap(fit.predicted_class, fit.confidence) | grid


def _make_points(frame: PlaygroundFrame) -> list[Spec]:
    X, y, _folds = frame.points
    return [
        make_scatter(
            X[y == index, 0],
            X[y == index, 1],
            "markers",
            marker=make_marker_style(index, 8 if len(y) < 500 else 6),
            name=escape_plotly_text(translate_name(frame.origin.class_names[index])),
        )
        for index in np.flatnonzero(frame.points.class_count).tolist()
    ]


def _make_curves(fit: Fit) -> list[Spec]:
    (x_values, x_density), (y_values, y_density) = fit.curves
    traces = []
    for row, index in enumerate(fit.classes.tolist()):
        style = {"line": make_line_style(index), "fillcolor": to_rgba(get_class_color(index), 0.12)}
        traces += [
            make_scatter(x_values[row], x_density[row], yaxis="y2", fill="tozeroy", **style),
            make_scatter(y_density[row], y_values[row], xaxis="x2", fill="tozerox", **style),
        ]
    return traces


def _make_probe(frame: PlaygroundFrame, peaks: list[float]) -> list[Spec]:
    """Return the probe, and a line from it to each margin, where it marks the likelihoods."""
    (x, y), (right, top) = frame.probe_values, frame.origin.plane.high
    star = {"symbol": "star", "size": [0, 18, 0], "color": "white", "opacity": 1}
    traces = [
        make_scatter(
            [x, x, right],
            [top, y, y],
            "lines+markers",
            line={"color": NEUTRAL_COLOR, "dash": "3px,3px", "width": 1},
            marker=star | {"line": {"color": "black", "width": 1.5}},
            name=_("Probe"),
        )
    ]
    if fit := frame.fit:
        x_density, y_density = np.minimum(np.exp(fit.probe.log_likelihood).T, peaks).T
        marker = {"color": [get_class_color(index) for index in fit.classes], "size": 7}
        style = {"marker": marker, "cliponaxis": False}
        traces += [
            make_scatter(np.full_like(x_density, x), x_density, "markers", yaxis="y2", **style),
            make_scatter(y_density, np.full_like(y_density, y), "markers", xaxis="x2", **style),
        ]
    return traces
