"""Why one row got its class, and what would change it."""

from collections.abc import Sequence

import numpy as np

from gnb.feature_types import FeatureType
from gnb.formatting import format_odds, format_probability, format_value
from gnb.i18n import _, translate_name
from gnb.inspection.counterfactuals import IceCurve
from gnb.inspection.local import Contribution, LocalExplanation, Term
from gnb.inspection.rows import FeatureValue
from gnb.plot.layout import (
    FigureSpec,
    downcast_floats,
    format_signed_number,
    make_axis,
    make_category_axis,
    make_figure,
    make_scatter,
    make_vertical_line,
)
from gnb.plot.theme import (
    ERROR_COLOR,
    NEUTRAL_COLOR,
    ClassSelection,
    Spec,
    escape_plotly_text,
    make_bar_style,
    make_line_style,
)

_MAX_CONTRIBUTIONS = 9
_MAX_LABELED_CROSSINGS = 8


def format_contribution_label(contribution: Contribution) -> str:
    match contribution.term:
        case Term.PRIOR:
            return _("Prior")
        case Term.TOKEN:
            return f"“{contribution.value}”"
        case Term.ABSENT_TOKENS:
            return _("{feature}: absent words", feature=translate_name(contribution.feature))
    return f"{translate_name(contribution.feature)} = {format_value(contribution.value)}"


def build_waterfall_figure(
    explanation: LocalExplanation, reference_class: int, class_names: Sequence[str]
) -> FigureSpec:
    """Draw the log odds of the predicted class against `reference_class`, term by term."""
    contributions = explanation.compute_contributions(reference_class)
    labels = [format_contribution_label(each) for each in contributions[: _MAX_CONTRIBUTIONS + 1]]
    values = [each.log_odds for each in contributions]
    if len(values) > _MAX_CONTRIBUTIONS + 1:
        n_others = len(values) - _MAX_CONTRIBUTIONS
        labels[_MAX_CONTRIBUTIONS:] = [_("the other {count:,}", count=n_others)]
        values[_MAX_CONTRIBUTIONS:] = [sum(values[_MAX_CONTRIBUTIONS:])]
    labels.append(_("Total"))
    log_odds = np.array([*values, explanation.compute_log_odds(reference_class)])
    # An infinite term is drawn longer than all finite ones together, and labeled as infinite.
    infinite_length = 1.5 * np.abs(log_odds[np.isfinite(log_odds)]).sum() + 1
    lengths = np.nan_to_num(log_odds, posinf=infinite_length, neginf=-infinite_length)
    ends = lengths[:-1].cumsum()
    starts = np.append(ends - lengths[:-1], 0)
    if np.isposinf(log_odds[-1]):
        lengths[-1] = max(ends[-1], infinite_length)
    is_total = np.arange(len(lengths)) == len(values)
    groups = [
        (~is_total & (lengths >= 0), explanation.predicted_class),
        (~is_total & (lengths < 0), reference_class),
        (is_total, None),
    ]
    traces = [
        _make_waterfall_bars(np.flatnonzero(mask), starts, lengths, log_odds)
        | _make_waterfall_style(class_index, class_names)
        for mask, class_index in groups
        if mask.any()
    ]
    low, high = min(ends.min(), 0), max(ends.max(), lengths[-1], 0)
    title, shapes = _("log odds (0 is a tie)"), [make_vertical_line(0, width=1)]
    if threshold := explanation.get_threshold(reference_class):
        low, high = min(low, threshold), max(high, threshold)
        title = _("log odds (dashed: the rule's threshold)")
        shapes.append(make_vertical_line(threshold, dash="dash", color=ERROR_COLOR))
    padding = 0.2 * (high - low) or 1
    limits = [low - padding, high + padding]
    return make_figure(
        traces,
        min(330, 90 + 30 * len(labels)),
        barmode="overlay",
        showlegend=True,
        xaxis=make_axis(title, range=limits, showgrid=True, fixedrange=True),
        yaxis=make_category_axis("", labels, 30, True, fixedrange=True),
        shapes=shapes,
    )


def _make_waterfall_bars(
    indices: np.ndarray, starts: np.ndarray, lengths: np.ndarray, log_odds: np.ndarray
) -> Spec:
    return {
        "type": "bar",
        "orientation": "h",
        "y": indices.tolist(),
        "x": lengths[indices].tolist(),
        "base": starts[indices].tolist(),
        "width": 0.66,
        "text": [format_signed_number(value) for value in log_odds[indices]],
        "textposition": "outside",
        "cliponaxis": False,
        "hovertext": [
            "" if np.isnan(value) else _("odds of {odds}", odds=format_odds(value))
            for value in log_odds[indices]
        ],
        "hoverinfo": "text",
    }


def _make_waterfall_style(class_index: int | None, class_names: Sequence[str]) -> Spec:
    if class_index is None:
        return {"marker": {"color": NEUTRAL_COLOR}, "showlegend": False}
    name = _("for {name}", name=escape_plotly_text(translate_name(class_names[class_index]), 24))
    return {"marker": make_bar_style(class_index), "name": name, "showlegend": True}


def build_ice_figure(curve: IceCurve, classes: ClassSelection) -> FigureSpec:
    """Draw each class's probability over the values of one feature."""
    is_numeric = curve.feature_type is FeatureType.NUMBER
    traces: list[Spec] = []
    for index in classes.indices:
        proba = curve.proba[:, index]
        if is_numeric:
            trace = make_scatter(np.array(curve.values), proba, line=make_line_style(index))
        else:
            trace = {"type": "bar", "y": downcast_floats(proba), "marker": make_bar_style(index)}
        trace["hovertext"] = [escape_plotly_text(format_probability(each)) for each in proba]
        trace["hovertemplate"] = "%{x:.5~g}: %{hovertext}" if is_numeric else "%{hovertext}"
        traces.append(trace | classes.make_legend_entry(index))
    marks = [
        (crossing.value, f"{round(crossing.value, 9):.4g}", "dot", 0.22)
        for crossing in curve.crossings[:_MAX_LABELED_CROSSINGS]
    ]
    if is_numeric:
        x_axis, current = make_axis(curve.feature), curve.current
    else:
        labels = [_format_ice_label(curve, value) for value in curve.values]
        x_axis = make_category_axis(curve.feature, labels, 22)
        current = curve.values.index(curve.current) if curve.current in curve.values else None
    if current is not None:
        marks.append((float(current), _("now"), "solid", 0.8))
    return make_figure(
        traces,
        240,
        barmode="stack",
        showlegend=True,
        xaxis=x_axis,
        yaxis=make_axis(_("probability"), range=[-0.03, 1.03], tickformat=".0%"),
        shapes=[make_vertical_line(x, dash=dash) for x, _text, dash, _y in marks],
        annotations=[
            {"x": x, "y": y, "text": text, "showarrow": False} for x, text, _dash, y in marks
        ],
    )


def _format_ice_label(curve: IceCurve, value: FeatureValue) -> str:
    if curve.feature_type is not FeatureType.TEXT:
        return format_value(value)
    return _("as it is") if value is None else _("without “{word}”", word=value)
