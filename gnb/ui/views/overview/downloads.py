"""What an analyst takes away: the report, the model, the script and two tables."""

import streamlit as st

from gnb.experiment import Experiment, build_saved_model
from gnb.export.results import build_confusion_table, build_report_table
from gnb.export.script import format_file_loader, write_script
from gnb.export.tables import write_csv
from gnb.i18n import Message, _
from gnb.model import Criterion
from gnb.persistence import serialize_model
from gnb.ui.components.downloads import render_download
from gnb.ui.components.inputs import bind_option
from gnb.ui.options.overview import REFIT_MODEL, REPORT_ROWS
from gnb.ui.state import get_state
lazy from gnb.export.report import write_report


def render_downloads(experiment: Experiment) -> None:
    state = get_state()
    refit, include_rows = state.get_option(REFIT_MODEL), state.get_option(REPORT_ROWS)
    loader_code = report_loader_code = state.source.loader_code
    messages: list[Message] = []
    if not state.source.is_builtin and (upload := state.tab.usable_upload) and upload.table:
        messages = upload.table.list_messages(experiment.dataset)
        if not include_rows:
            # The script of a generated file holds that file.
            options = upload.read_options, upload.dataset_options
            report_loader_code = format_file_loader(upload.file.name, *options)
    matrix = experiment.confusion, experiment.class_names
    with st.container(horizontal=True):
        render_download(
            _("Report"),
            "report.html",
            lambda: write_report(
                experiment, report_loader_code, messages, include_rows=include_rows
            ),
        )
        render_download(
            _("Model"), "model.json", lambda: serialize_model(build_saved_model(experiment, refit))
        )
        render_download(
            _("Python script"), "reproduce.py", lambda: write_script(experiment, loader_code)
        )
        render_download(_("Scores"), "scores.csv", lambda: write_csv(build_report_table(*matrix)))
        render_download(
            _("Confusion matrix"),
            "confusion-matrix.csv",
            lambda: write_csv(build_confusion_table(*matrix)),
        )
    with st.container(horizontal=True):
        if not experiment.is_trained_on_all_rows:
            st.checkbox(
                _("Refit the saved model on all {count:,} rows", count=len(experiment.dataset)),
                help=_("It keeps the score above. Its tuning and its rule are chosen again."),
                **bind_option(REFIT_MODEL),
            )
        st.checkbox(_("List the misclassified rows in the report"), **bind_option(REPORT_ROWS))
    rule = experiment.model.decision_rule_
    is_refitted = refit and not experiment.is_trained_on_all_rows
    if is_refitted and rule and rule.goal.criterion is not Criterion.THRESHOLD:
        st.info(
            _(
                "The saved model is refitted on all rows and **its rule is chosen again**, so "
                "its threshold may differ from the one above. Untick the refit box to save "
                "exactly this model and rule."
            )
        )
