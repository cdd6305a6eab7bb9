"""Cost, recall and precision against a log-odds threshold."""

import numpy as np

from gnb.evaluation.decisions import ThresholdCurve
from gnb.i18n import _
from gnb.plot.layout import (
    PERCENT_FORMAT,
    FigureSpec,
    downcast_floats,
    make_axis,
    make_figure,
    make_scatter,
    make_vertical_line,
)
from gnb.plot.theme import ACCENT_COLOR, ERROR_COLOR, NEUTRAL_COLOR, Spec

_MAX_TICKS_PER_SIDE = 4
# The cost axis ends at this multiple of the cheaper trivial rule, so that the minimum is visible.
_MAX_RELATIVE_COST = 2.5


def build_threshold_figure(
    curve: ThresholdCurve,
    threshold: float,
    error_costs: tuple[float, float] | None,
    height: int = 280,
) -> FigureSpec:
    """Draw the cost, or without `error_costs` recall and precision, on an arcsinh axis."""
    x = np.arcsinh(curve.thresholds)

    def make_curve(y: np.ndarray, y_format: str, **properties: object) -> Spec:
        hover = _("log odds {x}: {y}", x="%{customdata:.3~g}", y=f"%{{y:{y_format}}}")
        thresholds = downcast_floats(curve.thresholds)
        return make_scatter(x, y, customdata=thresholds, hovertemplate=hover, **properties)

    solid, dashed = {"color": ACCENT_COLOR}, {"color": NEUTRAL_COLOR, "dash": "dash"}
    if error_costs is None:
        traces = [
            make_curve(curve.recall, ".1%", name=_("recall"), line=solid, showlegend=True),
            make_curve(curve.precision, ".1%", name=_("precision"), line=dashed, showlegend=True),
        ]
        y_axis = make_axis(_("share of rows"), range=[-0.02, 1.02], tickformat=PERCENT_FORMAT)
    else:
        costs = error_costs[0] * curve.n_misses + error_costs[1] * curve.n_false_alarms
        traces = [make_curve(costs, ",.6~g", name=_("cost"), line=solid, showlegend=False)]
        default_cost = np.interp(0, x, costs)
        top = min(costs.max(), max(_MAX_RELATIVE_COST * min(costs[0], costs[-1]), default_cost))
        y_axis = make_axis(_("total cost"), range=[0, 1.05 * float(top) or 1])
    ticks = _select_ticks(curve.thresholds[0], curve.thresholds[-1])
    x_axis = make_axis(
        _("threshold (log odds)"),
        range=[float(x[0]), float(x[-1])],
        tickvals=np.arcsinh(ticks).tolist(),
        ticktext=[f"{tick:g}".replace("-", "−") for tick in ticks],
    )
    shapes = [
        make_vertical_line(0, width=1, dash="dot"),
        make_vertical_line(float(np.arcsinh(threshold)), color=ERROR_COLOR),
    ]
    return make_figure(traces, height, xaxis=x_axis, yaxis=y_axis, shapes=shapes)


def _select_ticks(low: float, high: float) -> list[float]:
    largest = max(-low, high)
    magnitudes = np.outer(10.0 ** np.arange(14), [1, 3] if largest < 100 else [1]).ravel()
    magnitudes = magnitudes[magnitudes <= largest]
    magnitudes = magnitudes[::-1][:: len(magnitudes) // (_MAX_TICKS_PER_SIDE + 1) + 1]
    return [tick for tick in sorted([*-magnitudes, 0.0, *magnitudes]) if low <= tick <= high]
