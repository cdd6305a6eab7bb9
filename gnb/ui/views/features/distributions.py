"""Each feature's fitted distributions, over the training rows."""

import streamlit as st

from gnb.experiment import Experiment
from gnb.formatting import format_percentage, join_sentences
from gnb.i18n import _
from gnb.inspection.distributions import DensityCurves, summarize_distribution
from gnb.markdown import escape_markdown, format_name
from gnb.plot.distributions import (
    MAX_RUG_SAMPLES,
    SampleStyle,
    TrainingSample,
    build_distribution_figure,
)
from gnb.ui.components.charts import render_chart
from gnb.ui.components.feedback import render_headline
from gnb.ui.components.inputs import select_classes, select_names, select_page, select_segment
from gnb.ui.options import shared
from gnb.ui.options.features import CURVE_FEATURES, SAMPLE_DISPLAY, SampleDisplay
from gnb.ui.results import FEATURES_PER_PAGE, get_ordered_features, get_ranking
from gnb.ui.state import get_state

_MIN_SKILL_SCORE = 0.01
_STYLES = {SampleDisplay.HISTOGRAM: SampleStyle.HISTOGRAM, SampleDisplay.RUG: SampleStyle.RUG}


def render_distributions(experiment: Experiment) -> None:
    render_headline(_describe_best_feature(experiment))
    chart_area, ordered = st.container(), get_ordered_features(experiment)
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        is_paged = len(ordered) > FEATURES_PER_PAGE
        placeholder = _("All features, best first") if is_paged else _("All features")
        selected = select_names(
            _("Features"), CURVE_FEATURES, ordered, placeholder, has_label=False
        )
        classes, features = select_classes(experiment), selected or ordered
        features = features[select_page(len(features), FEATURES_PER_PAGE, "curves")]
    standardize = get_state().get_option(shared.STANDARDIZE)
    summaries = [summarize_distribution(experiment.model, name, standardize) for name in features]
    caption, sample = (
        [_("The chart shows the distribution that the model fitted to each class.")],
        None,
    )
    if any(isinstance(summary, DensityCurves) for summary in summaries):
        display = SampleDisplay.NONE
        if experiment.has_rows:
            with controls:
                display = select_segment(
                    _("Training rows"), SAMPLE_DISPLAY, list(SampleDisplay), False
                )
        if display in _STYLES:
            rows = experiment.train_sample
            sample = TrainingSample(rows.X, rows.y.codes, _STYLES[display])
            caption.append(_describe_sample(experiment, sample.style))
        if standardize:
            caption.append(_("Standardising changes the axes and no prediction."))
    caption.append(_("Click a class in the legend to hide it."))
    with chart_area:
        spec = build_distribution_figure(
            summaries, classes, 150 if len(features) > 2 else 320, sample
        )
        render_chart(spec, _("Feature curves"), join_sentences(caption))


def _describe_best_feature(experiment: Experiment) -> str:
    if not experiment.has_rows:
        return _(
            "These are the saved model's distributions. The less they "
            "overlap, the more a feature tells."
        )
    best = get_ranking(experiment).iloc[0]
    if best["brier_skill_score"] < _MIN_SKILL_SCORE:
        return _("No feature separates the classes on its own.")
    return _(
        "**{feature}** separates the classes best: alone, it gets "
        "{accuracy} of the training rows right.",
        feature=format_name(best["feature"]),
        accuracy=escape_markdown(format_percentage(best["accuracy"])),
    )


def _describe_sample(experiment: Experiment, style: SampleStyle) -> str:
    if style is SampleStyle.RUG:
        return _("The rug shows up to {count} training rows per class.", count=MAX_RUG_SAMPLES)
    return _("The histograms show {count:,} training rows.", count=len(experiment.train_sample.y))
