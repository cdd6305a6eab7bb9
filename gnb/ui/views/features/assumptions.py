"""Whether the features are normal and independent within each class."""

import pandas as pd
import streamlit as st

from gnb.descriptions.assumptions import (
    SHAPE_LABELS,
    describe_independence,
    describe_shapes,
    describe_strongest_pair,
)
from gnb.experiment import Experiment
from gnb.experiment.run import Subset
from gnb.feature_types import FeatureType
from gnb.formatting import join_sentences
from gnb.i18n import _, translate_name
from gnb.inspection.dependence import (
    MAX_CHECKED_FEATURES,
    MAX_CHECKED_SAMPLES,
    POOLED,
    Dependence,
    compute_dependence,
)
from gnb.inspection.normality import classify_shapes
from gnb.markdown import format_bullets
from gnb.plot.assumptions import MAX_DRAWN_FEATURES, build_dependence_figure, build_qq_figure
from gnb.plot.theme import ClassSelection
from gnb.ui.components.charts import render_chart
from gnb.ui.components.feedback import render_headline
from gnb.ui.components.inputs import select_classes, select_name
from gnb.ui.components.tables import render_table
from gnb.ui.options.features import SHAPE_FEATURE
from gnb.ui.results import filter_features, get_or_compute, get_top_features


def render_assumptions(experiment: Experiment) -> None:
    candidates = get_top_features(experiment, MAX_CHECKED_FEATURES)
    features = filter_features(experiment, candidates, FeatureType.NUMBER, FeatureType.CATEGORY)
    numbers = filter_features(experiment, features, FeatureType.NUMBER)
    rows = experiment.train_sample.subsample_rows(MAX_CHECKED_SAMPLES)
    summary_area, findings, dependence = st.container(), [], None
    classes = select_classes(experiment) if numbers else None
    with st.grid(2, min_column_width=330):
        if len(features) > 1:
            with st.card(_("Are the features independent?")):
                dependence = get_or_compute(
                    experiment,
                    "dependence",
                    lambda: compute_dependence(rows.X[features], rows.y.codes),
                )
                _render_dependence(dependence, experiment.class_names)
            findings.append(describe_strongest_pair(dependence, experiment.class_names))
        if classes:
            shapes = get_or_compute(
                experiment,
                "shapes",
                lambda: classify_shapes(rows.X[numbers], rows.y.codes, classes.indices),
                classes.indices,
            )
            with st.card(_("Is each class normally distributed?")):
                _render_shapes(rows, shapes, classes)
            findings.append(describe_shapes(experiment, shapes))
    if has_text := len(features) < len(candidates):
        findings.append(_("The model treats words as independent, but they come in phrases."))
    with summary_area:
        render_headline(describe_independence(dependence, has_text))
        st.markdown(format_bullets(findings))
    if features:
        st.caption(
            _(
                "Judged by effect size, on {features:,} features of {rows:,} training rows.",
                features=len(features),
                rows=len(rows.y),
            )
        )


def _render_shapes(rows: Subset, shapes: pd.DataFrame, classes: ClassSelection) -> None:
    chart_area = st.container()
    feature = select_name(_("Feature"), SHAPE_FEATURE, shapes.index.tolist(), has_label=False)
    with chart_area:
        render_chart(
            build_qq_figure(rows.X[feature].to_numpy(), rows.y.codes, classes),
            _("Q-Q plot"),
            _("A normally distributed class lies along the dotted line."),
        )
    st.dataframe(
        shapes.map(lambda shape: _(SHAPE_LABELS[shape])).rename(columns=str, index=translate_name),
        column_config={
            str(i): st.column_config.Column(translate_name(classes.names[i]), width=85)
            for i in shapes.columns
        },
        height=200 if len(shapes) > 5 else "auto",
    )


def _render_dependence(dependence: Dependence, class_names: list[str]) -> None:
    caption = _("Correlation within classes (Cramér's V for categories). Pale is independent.")
    if len(dependence.features) > MAX_DRAWN_FEATURES:
        limit = _("The {count} most dependent features are drawn.", count=MAX_DRAWN_FEATURES)
        caption = join_sentences([caption, limit])
    render_chart(build_dependence_figure(dependence), _("Correlation within classes"), caption)
    pairs = dependence.pairs.head(4)
    scopes = [_("all") if index == POOLED else class_names[index] for index in pairs["class_index"]]
    columns = {
        _("Feature"): pairs["first"],
        _("With"): pairs["second"],
        _("Correlation"): pairs["correlation"],
        _("Class"): scopes,
    }
    render_table(pd.DataFrame(columns), "%.2f")
