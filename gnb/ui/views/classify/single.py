"""One row's class and probabilities, which follow every edit."""

from functools import partial
from pathlib import Path

import streamlit as st

from gnb.experiment import Experiment
from gnb.formatting import format_probability, join_sentences
from gnb.i18n import N_, _
from gnb.inspection.local import LocalExplanation, Omission
from gnb.live.messages import Frame
from gnb.live.text import parse_markdown
from gnb.markdown import format_class, format_name, format_names
from gnb.ui.components.feedback import render_action
from gnb.ui.components.inputs import render_tabs
from gnb.ui.components.live import PANEL_MODULE
from gnb.ui.components.predictions import (
    describe_outliers,
    describe_prediction,
    describe_zero_counts,
)
from gnb.ui.options import shared
from gnb.ui.options.classify import EXPLANATION_TAB, ExplanationTab
from gnb.ui.options.shared import CurrentRow
from gnb.ui.results import get_current_row, get_experiment
from gnb.ui.settings import set_split_option
from gnb.ui.state import get_state
from gnb.ui.views.classify import explanations
from gnb.ui.views.classify.form import render_form
from gnb.ui.views.classify.live_row import LiveRow, build_class_style
from gnb.ui.views.classify.row_context import RowContext

_PROBABILITIES_MODULE = Path(__file__).with_name("static") / "probabilities.js"
_MAX_PROBABILITY_BARS = 4
_OMISSION_TEMPLATES = {
    Omission.MISSING: N_("Left out because missing: {features}."),
    Omission.UNSEEN_CATEGORY: N_("Left out because training never saw the value: {features}."),
    Omission.NO_KNOWN_TOKEN: N_("Left out because training saw none of its words: {features}."),
}


def render_single_prediction() -> None:
    render_row_view(RowContext.from_experiment(get_experiment()), get_current_row())


def render_row_view(context: RowContext, current_row: CurrentRow) -> None:
    """Show the form and its answer. Edits are stored in the option `shared.ROW`."""
    row = LiveRow(get_state(), context, current_row)
    row.render_view(PANEL_MODULE, "row-headline", partial(_build_headline_frame, context))
    form_area, result_area = st.columns([1, 1.3], gap="medium")
    with form_area:
        render_form(row)
        if context.experiment.has_rows:
            _render_training_scope(context.experiment)
    with result_area, st.container(gap="xsmall"):
        names = context.class_names
        props = {
            "classes": [
                {"label": parse_markdown(format_class(name)), **build_class_style(index)}
                for index, name in enumerate(names)
            ],
            "allText": _("All {count} classes", count=len(names)),
        }
        row.render_view(
            _PROBABILITIES_MODULE, "row-probabilities", partial(_build_summary_frame, row), props
        )
        views = {
            ExplanationTab.EVIDENCE: explanations.render_evidence,
            ExplanationTab.CURVES: explanations.render_curves,
            ExplanationTab.WHAT_IF: explanations.render_what_if,
        }
        render_tabs(EXPLANATION_TAB, {tab: partial(view, row) for tab, view in views.items()})


def _render_training_scope(experiment: Experiment) -> None:
    """A calculation by hand uses every row, so say when this answer does not."""
    state, uses_all_rows = get_state(), experiment.is_trained_on_all_rows
    counts = {"count": len(experiment.split.train), "total": len(experiment.dataset)}
    if uses_all_rows:
        sentence, label = _("Trained on all {total:,} rows.", **counts), _("Hold out test rows")
    else:
        sentence, label = (
            _("Trained on {count:,} of {total:,} rows.", **counts),
            _("Train on all rows"),
        )
    percent = shared.TEST_PERCENT.default if uses_all_rows else 0
    on_click = partial(set_split_option, state, shared.TEST_PERCENT, percent)
    render_action(f":small[{sentence}]", label, "training-scope", on_click)


def _build_headline_frame(context: RowContext, explanation: LocalExplanation) -> Frame:
    sentence = describe_prediction(explanation, context.class_names, context.row_noun)
    return {"headline": parse_markdown(sentence)}


def _build_summary_frame(row: LiveRow, explanation: LocalExplanation) -> Frame:
    proba = explanation.proba.tolist()
    is_within_limit = len(proba) <= _MAX_PROBABILITY_BARS
    ranking = explanation.ranked_classes
    warnings = describe_outliers(explanation), describe_zero_counts(explanation)
    return {
        "proba": proba,
        "texts": [
            format_probability(each, explanation.is_exact(i)) for i, each in enumerate(proba)
        ],
        "barClasses": list(range(len(proba)))
        if is_within_limit
        else ranking[: _MAX_PROBABILITY_BARS - 1],
        "listedClasses": [] if is_within_limit else ranking,
        "warnings": [parse_markdown(warning) for warning in warnings if warning],
        "remarks": parse_markdown(join_sentences(_list_remarks(row, explanation))),
    }


def _list_remarks(row: LiveRow, explanation: LocalExplanation) -> list[str]:
    remarks, experiment, index = [], row.context.experiment, row.row.row_index
    if index is not None and explanation.row == row.row.values:
        dataset = experiment.dataset
        known = {
            "number": dataset.features.index[index],
            "name": format_name(dataset.labels[index]),
        }
        if index in experiment.split.test:
            remarks.append(_("This is test row {number}, of class **{name}**.", **known))
        else:
            remarks.append(_("This is training row {number}, of class **{name}**.", **known))
    return remarks + [
        _(_OMISSION_TEMPLATES[cause], features=format_names(features))
        for cause, features in explanation.find_omitted_features().items()
    ]
