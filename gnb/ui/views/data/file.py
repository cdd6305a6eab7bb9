"""How an uploaded file was read."""

import streamlit as st

from gnb.batch_prediction import ReadKeywords
from gnb.i18n import _
from gnb.markdown import escape_markdown, format_bullets, format_names
from gnb.ui.components.read_options import render_read_options
from gnb.ui.components.tables import MAX_LISTED_COLUMNS, render_table, truncate_cells
from gnb.ui.source import Upload
from gnb.ui.state import get_state

_MAX_PREVIEW_ROWS = 100


def render_file(upload: Upload) -> None:
    def read_again(values: ReadKeywords) -> None:
        with st.spinner(_("Reading the file"), show_time=True):
            get_state().store_upload(upload.read_file(values))

    table = upload.table
    render_read_options(upload.file.token, upload.read_options, table, upload.error, read_again)
    if notes := _collect_notes(upload):
        with st.container(border=True, height=190 if len(notes) > 5 else "content"):
            st.markdown(format_bullets(notes))
    if table:
        preview = table.frame.iloc[:_MAX_PREVIEW_ROWS, :MAX_LISTED_COLUMNS]
        render_table(truncate_cells(preview), "%.15g", 250 if len(preview) > 6 else "auto")
        st.caption(
            _(
                "{rows:,} of {total_rows:,} rows and {columns:,} of "
                "{total_columns:,} columns, as they were read.",
                rows=len(preview),
                total_rows=len(table.frame),
                columns=preview.shape[1],
                total_columns=table.frame.shape[1],
            )
        )


def _collect_notes(upload: Upload) -> list[str]:
    """Return the notes of the file, then those that follow from the visitor's choices."""
    notes = [
        *(upload.table.notes if upload.table else ()),
        *(upload.source.dataset.notes if upload.source else ()),
    ]
    notes = list(map(escape_markdown, dict.fromkeys(notes)))
    choices = upload.dataset_options
    if overruled := [*choices.get("roles", {}), *filter(None, [choices.get("target")])]:
        columns = format_names(overruled)
        notes.insert(
            0, _("Your choices for {columns} overrule what these notes suggest.", columns=columns)
        )
    return notes
