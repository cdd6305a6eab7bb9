"""The whole model as a nomogram, whose markers are the current row and can be dragged."""

from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path

import streamlit as st

from gnb.feature_types import FeatureType
from gnb.formatting import format_value, join_sentences
from gnb.i18n import _, translate_name
from gnb.inspection.local import LocalExplanation
from gnb.inspection.nomogram import (
    Nomogram,
    compute_nomogram,
    select_class_pair,
    select_strongest_features,
)
from gnb.inspection.nomogram_axes import AxisKind, ClassPair, PointsAxis, tabulate_stops
from gnb.live.messages import Frame, Value, read_number
from gnb.live.text import parse_markdown
from gnb.markdown import format_class
from gnb.plot.nomogram import (
    DEFAULT_WIDTH,
    build_nomogram_figure,
    compute_point_limits,
)
from gnb.plot.nomogram_axes import compute_lane_offsets, format_points
from gnb.ui.components.charts import build_chart_frame
from gnb.ui.components.inputs import select_name, select_names
from gnb.ui.components.live import render_live_view
from gnb.ui.components.predictions import (
    describe_outliers,
    describe_overruling,
    format_class_probability,
)
from gnb.ui.options.classify import NOMOGRAM_FEATURES, NOMOGRAM_REFERENCE, NOMOGRAM_TARGET
from gnb.ui.options.shared import CurrentRow
from gnb.ui.results import get_current_row, get_experiment
from gnb.ui.state import get_state
from gnb.ui.views.classify.live_row import LiveRow
from gnb.ui.views.classify.row_context import RowContext

_MODULE = Path(__file__).with_name("static") / "nomogram.js"
_MAX_AXES = 20
# The chart's width in the row's channel, whose other keys are feature names.
_WIDTH_KEY = "\0width"


def render_current_nomogram() -> None:
    render_nomogram(RowContext.from_experiment(get_experiment()), get_current_row())


def render_nomogram(context: RowContext, current_row: CurrentRow) -> None:
    """Show the nomogram of `context.model`. Dragged values are stored in `shared.ROW`."""
    state, names = get_state(), context.class_names
    row = LiveRow(state, context, current_row)
    chart_area = st.container()
    with st.container(horizontal=True):
        classes = _select_classes(context, row.explain(row.channel.value))
        selected = select_names(
            _("Features"), NOMOGRAM_FEATURES, list(context.features), _("The strongest"), _MAX_AXES
        )
    nomogram = state.cache.get_or_compute(
        context.model,
        "nomogram",
        lambda: _compute_nomogram(context, classes, [context.features[name] for name in selected]),
        (classes, selected),
    )
    caption = _describe_scale(nomogram, context)

    def compute_frame(value: Value) -> Frame:
        explanation = row.explain(value)
        reading = nomogram.read_row(explanation)
        width = read_number(value, _WIDTH_KEY, 0, 1e5) if _WIDTH_KEY in value else DEFAULT_WIDTH
        headline = _(
            "The markers add up to **{points}** points, so the probability of **{name}** is "
            "**{probability}**.",
            points=format_points(reading.total_points),
            name=format_class(names[classes.target]),
            probability=format_class_probability(explanation, classes.target),
        )
        figure = build_nomogram_figure(nomogram, names, reading, width)
        return {
            **build_chart_frame(figure, describe_outliers(explanation) or caption),
            "headline": parse_markdown(
                join_sentences([headline, describe_overruling(explanation)])
            ),
            "axisPoints": reading.axis_points,
            "valueTexts": [_("missing") if v is None else format_value(v) for v in reading.values],
        }

    def commit_changes(changes: Value) -> None:
        # The default classes follow the row, and would turn the axes round after a drag.
        state.set_option(NOMOGRAM_TARGET, names[classes.target])
        state.set_option(NOMOGRAM_REFERENCE, names[classes.reference])
        assert row.channel.on_commit is not None
        row.channel.on_commit(changes)

    limits = compute_point_limits(nomogram)
    props = {
        "name": _("Nomogram"),
        "widthKey": _WIDTH_KEY,
        "lanes": [_build_lane(context, classes, axis, limits) for axis in nomogram.axes],
    }
    channel = replace(row.channel, name=state.make_key("nomogram"), on_commit=commit_changes)
    with chart_area:
        render_live_view(_MODULE, "nomogram", channel, compute_frame, props)


def _select_classes(context: RowContext, explanation: LocalExplanation) -> ClassPair:
    model, names = context.model, list(context.class_names)
    possible = [names[index] for index in sorted(explanation.ranked_classes)]
    default = names[select_class_pair(model, explanation).target]
    target = select_name(_("Probability of"), NOMOGRAM_TARGET, possible, default)
    possible.remove(target)
    reference = names[select_class_pair(model, explanation, names.index(target)).reference]
    if len(possible) > 1:
        reference = select_name(_("Points against"), NOMOGRAM_REFERENCE, possible, reference)
    return ClassPair(names.index(target), names.index(reference))


def _compute_nomogram(
    context: RowContext, classes: ClassPair, features: list[Hashable]
) -> Nomogram:
    features = features or select_strongest_features(context.model, classes)
    limits = {
        feature: (description.low, description.high)
        for feature in features
        if (description := context.get_description(feature)).feature_type is FeatureType.NUMBER
    }
    return compute_nomogram(context.model, classes, features, limits)


def _build_lane(
    context: RowContext, classes: ClassPair, axis: PointsAxis, limits: tuple[float, float]
) -> Frame:
    """Return the values to which a marker can be dragged, and their coordinates."""
    step = context.get_description(axis.feature).fine_step
    values, points = tabulate_stops(context.model, classes, axis, step)
    return {
        "feature": str(axis.feature),
        "label": translate_name(axis.feature),
        "values": values,
        "x": points.clip(*limits),
        "offsets": compute_lane_offsets(axis, values),
    }


def _describe_scale(nomogram: Nomogram, context: RowContext) -> str:
    target, reference = (format_class(context.class_names[index]) for index in nomogram.classes)
    sentences = [
        _(
            "Drag a round marker: to the right favours {target}, to the left {reference}.",
            target=target,
            reference=reference,
        )
    ]
    if nomogram.threshold_points is not None:
        sentences.append(
            _(
                "The rule answers {target} where the total exceeds {points} points.",
                target=target,
                points=format_points(nomogram.threshold_points),
            )
        )
    if not all(axis.is_monotonic for axis in nomogram.axes):
        sentences.append(_("An axis bends back where different values give the same points."))
    if any(axis.kind is AxisKind.TOKENS for axis in nomogram.axes):
        sentences.append(
            _("A text's marker is the sum of its words. A drag replaces the text with one word.")
        )
    if nomogram.n_other_classes:
        sentences.append(_("The last marker takes off what the other classes claim."))
    return join_sentences(sentences)
