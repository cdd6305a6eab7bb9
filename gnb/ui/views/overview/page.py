"""How good is the model?"""

import streamlit as st

from gnb.descriptions.nouns import format_row_noun
from gnb.experiment import Experiment
from gnb.export.results import build_report_table
from gnb.i18n import _, ngettext
from gnb.markdown import format_class
from gnb.ui.components.dataset_options import select_target
from gnb.ui.components.tables import render_dataset_rows
from gnb.ui.live_settings import read_cell
from gnb.ui.options.overview import MATRIX_CELL
from gnb.ui.results import get_ranking
from gnb.ui.state import get_state
from gnb.ui.views.overview.downloads import render_downloads
from gnb.ui.views.overview.live_results import (
    LiveExperiment,
    render_confusion_matrix,
    render_curves,
    render_scores,
)
from gnb.ui.views.overview.notes import render_notes, render_scikit_learn_comparison
from gnb.ui.views.saved_model import render_model_summary

_MAX_LISTED_ROWS = 200


def render_page() -> None:
    if saved := get_state().source.saved_model:
        render_model_summary(saved)
        return
    live = LiveExperiment.from_state(get_state())
    experiment = live.committed
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(key="overview-scores"):
            render_scores(live)
        _render_target_choice()
    # page_style.css dims the containers whose key starts with "committed-" during a drag.
    with st.container(gap="xsmall", key="committed-notes"):
        render_notes(experiment)
    cell = read_cell(live.channel.value, len(experiment.class_names))
    with st.grid(2, min_column_width=330):
        render_confusion_matrix(live)
        if cell:
            _render_cell_rows(experiment, cell)
        else:
            render_curves(live)
    with st.card(_("Classification report"), key="committed-report"):
        _render_report(experiment)
    render_downloads(experiment)
    render_scikit_learn_comparison(experiment)


def _render_target_choice() -> None:
    state = get_state()
    upload = state.tab.usable_upload
    if upload and upload.table and upload.table.is_target_guessed and not state.source.is_builtin:
        is_chosen = "target" in upload.dataset_options
        select_target(upload, _("Class column") if is_chosen else _("Class column (a guess)"), 190)


def _describe_cell(experiment: Experiment, cell: tuple[int, int], count: int) -> str:
    true, predicted = (format_class(experiment.class_names[index]) for index in cell)
    values = {
        "rows": format_row_noun(experiment.dataset, count),
        "true": true,
        "predicted": predicted,
    }
    if experiment.is_trained_on_all_rows:
        return ngettext(
            "When left out, {count:,} {rows} of **{true}** was classified as **{predicted}**.",
            "When left out, {count:,} {rows} of **{true}** were classified as **{predicted}**.",
            count,
            **values,
        )
    return ngettext(
        "{count:,} test {rows} of **{true}** was classified as **{predicted}**.",
        "{count:,} test {rows} of **{true}** were classified as **{predicted}**.",
        count,
        **values,
    )


def _render_cell_rows(experiment: Experiment, cell: tuple[int, int]) -> None:
    indices = experiment.find_test_rows(*cell)
    card = st.card(_("Rows in this cell"), key="committed-rows")
    card.header_extras.button(_("Close"), on_click=get_state().set_option, args=(MATRIX_CELL, None))
    with card:
        st.markdown(_describe_cell(experiment, cell, len(indices)))
        if len(indices):
            features = get_ranking(experiment)["feature"].tolist()
            listed = indices[:_MAX_LISTED_ROWS]
            height = 320 if len(indices) > 8 else None
            render_dataset_rows(experiment.dataset, listed, "cell", {}, features, height or "auto")
        if len(indices) > _MAX_LISTED_ROWS:
            st.caption(_("The first {count} are listed.", count=_MAX_LISTED_ROWS))


def _render_report(experiment: Experiment) -> None:
    definitions = {
        _("Precision"): _("Of the rows predicted as this class, the share that have it."),
        _("Recall"): _("Of the rows that have this class, the share that were found."),
        _("F1"): _("The harmonic mean of precision and recall."),
    }
    st.dataframe(
        build_report_table(experiment.confusion, experiment.class_names),
        hide_index=True,
        alt=_("Classification report"),
        column_config={
            name: st.column_config.NumberColumn(format="%.4f", help=definition)
            for name, definition in definitions.items()
        },
    )
