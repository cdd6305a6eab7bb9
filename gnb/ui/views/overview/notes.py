"""What was done to the data and the model to reach the score."""

from functools import partial

import streamlit as st

from gnb.data import Dataset
from gnb.descriptions.decisions import describe_rule
from gnb.descriptions.scores import describe_interval, describe_scheme, describe_selection_bias
from gnb.descriptions.training import describe_split_rule, describe_tuning
from gnb.experiment import Experiment
from gnb.formatting import join_sentences
from gnb.i18n import _, ngettext
from gnb.inspection.parameters import find_pooled_variance_features
from gnb.markdown import escape_markdown, format_bullets, format_name, format_names
from gnb.model_selection import TunedNaiveBayes
from gnb.ui.components.feedback import render_action
from gnb.ui.navigation import render_page_link
from gnb.ui.options import shared
from gnb.ui.options.evaluate import USE_RULE
from gnb.ui.pages import Page
from gnb.ui.results import get_or_compute
from gnb.ui.settings import set_split_option
from gnb.ui.source import Upload
from gnb.ui.state import get_state


def render_notes(experiment: Experiment) -> None:
    state = get_state()
    if experiment.is_trained_on_all_rows:
        st.markdown(describe_scheme(experiment))
    if rule := experiment.model.decision_rule_:
        render_action(
            describe_rule(rule, len(experiment.class_names)),
            _("Stop using it"),
            "stop-rule",
            partial(state.set_option, USE_RULE, False),
        )
        interval = describe_interval(experiment.summary, experiment.class_names)
        st.caption(join_sentences([_("A rule may give up accuracy to reach its goal."), interval]))
    if warning := describe_selection_bias(experiment):
        st.warning(warning)
    _render_split_rule(experiment.dataset)
    if not state.source.is_builtin and (upload := state.tab.usable_upload):
        _render_missing_codes(upload)
        _render_upload_notes(experiment.dataset)
    if isinstance(experiment.model, TunedNaiveBayes):
        st.info(describe_tuning(experiment.model), icon=":material/tune:")


def _render_split_rule(dataset: Dataset) -> None:
    if dataset.groups is None:
        return
    state = get_state()
    uses_groups = state.get_option(shared.USE_GROUPS)
    sentence = describe_split_rule(dataset, uses_groups)
    sentence = sentence if uses_groups else f":orange[{sentence}]"
    toggle = partial(set_split_option, state, shared.USE_GROUPS, not uses_groups)
    render_action(
        sentence, _("Undo") if uses_groups else _("Keep them together"), "undo-split", toggle
    )


def _render_missing_codes(upload: Upload) -> None:
    assert upload.table is not None
    read_options = upload.read_options.copy()
    if codes := upload.table.missing_codes:
        read_options["missing_values"], label = [], _("Undo")
        sentence = _(
            "Read as missing: {codes} in {columns}.",
            codes=format_names(sorted({code for each in codes.values() for code in each})),
            columns=format_names(codes),
        )
    elif read_options.pop("missing_values", None) == []:
        sentence, label = _("Codes for missing values are read as numbers."), _("Read as missing")
    else:
        return
    render_action(
        sentence,
        label,
        "undo-codes",
        lambda: get_state().store_upload(upload.read_file(read_options)),
    )


def _render_upload_notes(dataset: Dataset) -> None:
    for message in dataset.messages:
        st.warning(escape_markdown(message))
    label = _(
        "Predicting **{target}** from {count:,} of the file's columns. "
        "See what was read, or change it",
        target=format_name(dataset.target),
        count=len(dataset.feature_types),
    )
    render_page_link(Page.DATA, label, ":material/table:")


def render_scikit_learn_comparison(experiment: Experiment) -> None:
    pooled = get_or_compute(
        experiment, "pooled", lambda: find_pooled_variance_features(experiment.model)
    )
    if pooled:
        st.caption(
            ngettext(
                "In {count:,} feature some class has no spread. It gets a share of the pooled "
                "variance, where scikit-learn's GaussianNB gives it almost none, so the scores "
                "differ on purpose.",
                "In {count:,} features some class has no spread. It gets a share of the pooled "
                "variance, where scikit-learn's GaussianNB gives it almost none, so the scores "
                "differ on purpose.",
                len(pooled),
            )
        )
    if experiment.all_rows.groups is None:
        split = _(
            "Below 100,000 rows, the split is that of `train_test_split` with the class names as "
            "labels. Its stratified draw depends on the order of the classes, so numeric labels "
            "in another order, such as those of `load_breast_cancer`, give another split."
        )
    else:
        split = _("The split keeps related rows together, which `train_test_split` does not.")
    smoothing = _(
        "Variance smoothing is a share of each feature's own variance, and 0 by default. "
        "`GaussianNB` adds 1e-9 of the largest feature's variance to all, so there the units "
        "change the answer."
    )
    with st.expander(_("Where this differs from scikit-learn")):
        st.markdown(format_bullets([split, smoothing]))
