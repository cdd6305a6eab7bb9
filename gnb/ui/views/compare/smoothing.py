"""Whether other smoothing would do better."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from gnb.evaluation.metrics import Metric
from gnb.evaluation.validation_curve import (
    SMOOTHING_VALUES,
    compute_validation_curve,
    recommend_smoothing,
)
from gnb.experiment import Experiment, find_smoothing_parameters
from gnb.formatting import format_percentage, join_sentences
from gnb.i18n import _, bind_language
from gnb.markdown import escape_markdown
from gnb.plot.comparison import build_validation_curve_figure
from gnb.ui.components.charts import render_chart
from gnb.ui.components.feedback import render_headline, show_progress
from gnb.ui.components.inputs import bind_option, select_segment
from gnb.ui.components.setting_sliders import SMOOTHING_LABELS
from gnb.ui.options import shared
from gnb.ui.options.compare import SMOOTHING_GOAL, SMOOTHING_PARAMETER, SmoothingGoal
from gnb.ui.options.shared import ModelMode
from gnb.ui.results import get_or_compute, get_related_experiment
from gnb.ui.state import get_state

_METRICS = {SmoothingGoal.ACCURACY: Metric.ACCURACY, SmoothingGoal.LOG_LOSS: Metric.LOG_LOSS}


def render_smoothing(experiment: Experiment) -> None:
    state, settings, result_area = get_state(), experiment.settings, st.container()
    textbook = get_related_experiment(experiment, "textbook", replace(settings, is_tuned=False))
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        parameter = _select_parameter(experiment)
        metric = _METRICS[select_segment(_("Best by"), SMOOTHING_GOAL, list(SmoothingGoal))]
    option, label = shared.SMOOTHING[parameter], _(SMOOTHING_LABELS[parameter])
    current, sample = state.get_option(option), textbook.draw_training_sample()
    with result_area, show_progress(_("Trying each value")) as progress:
        curve = get_or_compute(
            textbook,
            ("validation_curve", parameter),
            lambda: compute_validation_curve(
                sample, parameter, SMOOTHING_VALUES[parameter], current, progress
            ),
        )
    recommended = recommend_smoothing(curve, current, metric)

    def apply_value() -> None:
        state.set_option(option, recommended)
        state.set_option(shared.MODEL, ModelMode.TEXTBOOK)

    if recommended != current:
        controls.button(
            _("Apply {value:g}", value=recommended), on_click=apply_value, type="primary"
        )
    caption = _(
        "The dotted line is the current value. Five folds of {count:,} training rows, so the test "
        "rows do not affect the choice. A value that lowers the accuracy is never recommended.",
        count=len(sample.indices),
    )
    if settings.is_tuned:
        remark = _("Tuned sets its own smoothing; this is the Textbook model.")
        caption = join_sentences([caption, remark])
    with result_area:
        render_headline(_describe_recommendation(curve, label, current, recommended))
        render_chart(
            build_validation_curve_figure(curve, label, current, recommended),
            _("Validation curve"),
            caption,
        )


def _select_parameter(experiment: Experiment) -> str:
    settings = experiment.settings
    parameters = find_smoothing_parameters(
        experiment.dataset, settings.variant, settings.excluded_features
    )
    if len(parameters) == 1:
        return parameters[0]
    return st.selectbox(
        _("Setting"),
        parameters,
        format_func=bind_language(lambda name: _(SMOOTHING_LABELS[name])),
        width=230,
        **bind_option(SMOOTHING_PARAMETER),
    )


def _describe_recommendation(
    curve: pd.DataFrame, label: str, current: float, recommended: float
) -> str:
    if recommended == current:
        return _(
            "{setting} can stay at **{value:g}**: no other value is better by more than noise.",
            setting=label,
            value=current,
        )
    before, after = curve.loc[current], curve.loc[recommended]
    return _(
        "{setting} of **{value:g}** takes the accuracy from {old_accuracy} to {new_accuracy}, and "
        "the log loss from {old_loss:.3f} to {new_loss:.3f}.",
        setting=label,
        value=recommended,
        old_accuracy=escape_markdown(format_percentage(before["accuracy"])),
        new_accuracy=escape_markdown(format_percentage(after["accuracy"])),
        old_loss=before["log_loss"],
        new_loss=after["log_loss"],
    )
