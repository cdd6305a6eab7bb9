"""The decision map, on which a dragged point is classified."""

from collections.abc import Callable
from pathlib import Path
from uuid import uuid4

import pandas as pd
import streamlit as st

from gnb.experiment import Experiment
from gnb.feature_types import FeatureType
from gnb.formatting import format_list, format_value, join_sentences
from gnb.i18n import _, bind_language, translate_name
from gnb.inspection.decision_boundary import MAX_POINTS, DecisionBoundary, compute_decision_boundary
from gnb.inspection.local import LocalExplanation
from gnb.inspection.rows import Row
from gnb.live.messages import Frame, Value, read_number
from gnb.live.text import parse_markdown
from gnb.markdown import format_class, format_name
from gnb.plot.decision_boundary import build_boundary_figure
from gnb.plot.distributions import format_axis_title
from gnb.plot.theme import ClassSelection
from gnb.ui.components.feedback import render_headline
from gnb.ui.components.inputs import bind_option, select_classes, select_name
from gnb.ui.components.live import LiveChannel, render_live_view
from gnb.ui.components.predictions import (
    describe_overruling,
    format_class_probability,
    render_prediction_warnings,
)
from gnb.ui.navigation import open_in_classify
from gnb.ui.options import shared
from gnb.ui.options.features import MAP_POINT, MAP_X, MAP_Y, OTHER_FEATURES, OtherFeatures
from gnb.ui.options.shared import CurrentRow
from gnb.ui.results import filter_features, get_current_row, get_ranking
from gnb.ui.state import get_state

_MAX_COORDINATE = 1e150


def render_decision_boundary(experiment: Experiment) -> None:
    ranked = get_ranking(experiment)["feature"].tolist()
    features = filter_features(experiment, ranked, FeatureType.NUMBER, FeatureType.CATEGORY)
    if len(features) < 2:
        render_headline(_("A map needs two features that are numbers or categories."))
        return
    state = get_state()
    chart_area, controls = st.columns([3, 1], gap="medium")
    with controls:
        x = select_name(_("Across"), MAP_X, features)
        y = select_name(_("Up"), MAP_Y, [name for name in features if name != x])
        is_fixed = len(experiment.features) > 2 and _select_other_features() is OtherFeatures.FIXED
        classes = select_classes(experiment)
    fixed_values = get_current_row().values if is_fixed else {}
    boundary = compute_decision_boundary(
        experiment.model,
        experiment.train_sample.X,
        (x, y),
        fixed_values,
        state.get_option(shared.STANDARDIZE),
    )

    def explain_point(point: Row) -> LocalExplanation:
        return LocalExplanation(experiment.model, {**fixed_values, **point})

    stored = state.get_option(MAP_POINT)
    values: Row = {name: stored.values.get(name) if stored else None for name in (x, y)}
    point = None if None in values.values() else values
    with chart_area:
        _render_map(experiment, boundary, classes, point, explain_point)
    if point:
        with controls:
            if st.button(_("Open in Classify")):
                open_in_classify(explain_point(point).row)
            render_prediction_warnings(explain_point(point))


def _render_map(
    experiment: Experiment,
    boundary: DecisionBoundary,
    classes: ClassSelection,
    committed_point: Row | None,
    explain_point: Callable[[Row], LocalExplanation],
) -> None:
    state, grids = get_state(), (boundary.x, boundary.y)
    coordinates = boundary.locate_point(committed_point) if committed_point else None
    committed_coordinates = list(coordinates) if coordinates else None
    spec = build_boundary_figure(
        boundary, _project_rows(experiment, boundary), classes, coordinates
    )
    figure_id, caption = uuid4().hex, parse_markdown(_describe_map(experiment, boundary))
    axis_titles = [format_axis_title(grid.axis) for grid in grids]

    def read_point(value: Value) -> Row | None:
        match value.get("point"):
            case point if point == committed_coordinates:
                return committed_point
            case [x, y]:
                named = dict(zip(axis_titles, (x, y), strict=True))
                return {
                    grid.axis.feature: grid.inverse_transform(
                        read_number(named, title, -_MAX_COORDINATE, _MAX_COORDINATE)
                    )
                    for grid, title in zip(grids, axis_titles, strict=True)
                }
        return None

    def compute_frame(value: Value) -> Frame:
        point = read_point(value)
        headline = (
            _describe_point(explain_point(point), point) if point else _describe_axes(boundary)
        )
        return {
            "headline": parse_markdown(headline),
            "caption": caption,
            "valueTexts": list(map(format_value, (point or {}).values())),
            "figureId": figure_id,
            "figure": None if value.get("drawnFigureId") == figure_id else spec,
        }

    def commit_point(changes: Value) -> None:
        if point := read_point(changes):
            state.set_option(MAP_POINT, CurrentRow(point))

    sliders = [
        {"label": translate_name(title)}
        | dict(zip(("min", "max", "step"), grid.compute_input_range(), strict=True))
        for grid, title in zip(grids, axis_titles, strict=True)
    ]
    # Other axes make another channel, and so a new view without the previous zoom.
    name = state.make_key(f"map/{axis_titles}")
    channel = LiveChannel(name, {"point": committed_coordinates, "sliders": sliders}, commit_point)
    props = {"name": _("Decision map"), "zoomIn": _("Zoom in")}
    module = Path(__file__).with_name("decision_map.js")
    render_live_view(module, "map", channel, compute_frame, props)


def _select_other_features() -> OtherFeatures:
    st.radio(
        _("Other features"),
        list(OtherFeatures),
        format_func=bind_language(_),
        help=_(
            "Left out gives the model of these two features alone. The "
            "current row is that of Classify."
        ),
        **bind_option(OTHER_FEATURES),
    )
    return get_state().get_option(OTHER_FEATURES)


def _project_rows(experiment: Experiment, boundary: DecisionBoundary) -> pd.DataFrame:
    train, pair = experiment.train_sample, [boundary.x.axis.feature, boundary.y.axis.feature]
    if experiment.is_trained_on_all_rows:
        return boundary.project_samples(train.X, train.y.codes)
    X_test = experiment.all_rows.X[pair].iloc[experiment.split.test]
    test_points = boundary.project_samples(X_test, experiment.y_test, experiment.y_pred)
    return pd.concat([boundary.project_samples(train.X, train.y.codes), test_points])


def _describe_map(experiment: Experiment, boundary: DecisionBoundary) -> str:
    sentences = [
        _(
            "Click or tap to classify a point, then drag it. The deeper "
            "the shade, the surer the model. "
            "Hollow marks are training rows, solid ones test rows, and "
            "rings the full model's errors."
        )
    ]
    if experiment.model.decision_rule_ is not None:
        sentences.append(_("A rule, not the highest probability, draws the boundary."))
    if boundary.x.normal_parameters and boundary.y.normal_parameters:
        sentences.append(_("Ellipses span two standard deviations."))
    if max(map(len, experiment.split)) > MAX_POINTS:
        sentences.append(_("At most {count} rows of each kind are drawn.", count=MAX_POINTS))
    return join_sentences(sentences)


def _describe_axes(boundary: DecisionBoundary) -> str:
    return _(
        "The shade is the predicted class at each **{x}** and **{y}**.",
        x=format_name(boundary.x.axis.feature),
        y=format_name(boundary.y.axis.feature),
    )


def _describe_point(explanation: LocalExplanation, point: Row) -> str:
    values = [
        f"{format_name(name)} = {format_name(format_value(value))}" for name, value in point.items()
    ]
    predicted = explanation.predicted_class
    sentence = _(
        "**{name}** ({probability}) at {values}.",
        name=format_class(explanation.model.classes_[predicted]),
        probability=format_class_probability(explanation, predicted),
        values=format_list(values),
    )
    return join_sentences([sentence, describe_overruling(explanation)])
