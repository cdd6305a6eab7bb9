"""The sidebar's data menu and uploader."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gnb.data import BUILTIN_NAMES, DataError, needs_download
from gnb.formatting import join_sentences
from gnb.i18n import _, bind_language
from gnb.markdown import escape_markdown, format_name
from gnb.ui.navigation import render_page_link
from gnb.ui.options import shared
from gnb.ui.pages import Page
from gnb.ui.source import File, Source, Upload, load_builtin_source
from gnb.ui.state import AppState, control_widget
from gnb.ui.tab_storage import is_restore_pending


def select_source(state: AppState, menu_area: DeltaGenerator, upload_area: DeltaGenerator) -> None:
    """Set `state.source`. Notices go to the current container."""
    _sync_upload(state, upload_area)
    menu_area.markdown(f"**{_('Naive Bayes explorer')}**")
    name = menu_area.selectbox(
        _("Data"),
        [*BUILTIN_NAMES, shared.UPLOAD_NAME],
        format_func=bind_language(_),
        **control_widget("data", state.get_option(shared.DATA), state.select_data),
    )
    state.source, error_message = _load_source(state, name)
    if error_message:
        st.info(error_message)
    if (upload := state.tab.latest_upload) and upload.error:
        _render_upload_error(state, upload)


def load_source_without_controls(state: AppState) -> None:
    """Set `state.source` on a page that shows neither the data menu nor the uploader."""
    # An uploader comes back empty after it was hidden, which must not count as a removal.
    state.uploader_file_id = None
    state.source, _error_message = _load_source(state, state.get_option(shared.DATA))


def _sync_upload(state: AppState, area: DeltaGenerator) -> None:
    """Follow the uploader. It is also empty between two files, so that discards no usable one."""
    uploaded = area.file_uploader(
        _("Or bring your own table"),
        key="file",
        help=_(
            "CSV or other delimited text, xlsx, xls, ods, JSON, Parquet or "
            "ARFF. A saved model opens here too."
        ),
    )
    file_id = uploaded.file_id if uploaded else None
    if file_id != state.uploader_file_id:
        if uploaded is None:
            state.tab.latest_upload = state.tab.usable_upload
        else:
            with st.spinner(_("Reading the file"), show_time=True):
                state.store_upload(Upload(File(uploaded.name, uploaded.getvalue())).read_file({}))
        state.uploader_file_id = file_id
    if suspended := state.tab.suspended_upload:
        area.button(
            _("Go back to {name}", name=escape_markdown(suspended.latest.file.name, 24)),
            on_click=state.resume_upload,
            type="tertiary",
            icon=":material/undo:",
        )
    elif uploaded is None and (upload := state.tab.latest_upload):
        area.button(
            _("Forget {name}", name=escape_markdown(upload.file.name, 24)),
            on_click=state.clear_upload,
            type="tertiary",
            icon=":material/delete:",
        )


def _load_source(state: AppState, name: str) -> tuple[Source, str | None]:
    """Return the chosen data, or else what was on screen before and a notice in Markdown."""
    upload = state.tab.usable_upload
    if name == shared.UPLOAD_NAME:
        if upload and upload.source:
            return upload.source, None
        if is_restore_pending():
            st.caption(_("Looking for this tab's file"))
            st.stop()
        error_message = _("Add a table under “Or bring your own table” in the sidebar.")
    else:
        # A failed download is tried again when it is chosen again, not on every run.
        if state.download_error is None:
            try:
                return _load_builtin(state, name), None
            except DataError as error:
                state.download_error = error
        error_message = escape_markdown(state.download_error)
    is_available = state.source.is_builtin or (upload and upload.source is state.source)
    source = state.source if is_available else load_builtin_source(BUILTIN_NAMES[0])
    return source, join_sentences([error_message, _describe_fallback(source)])


def _load_builtin(state: AppState, name: str) -> Source:
    if name == state.source.token or not needs_download(name):
        return load_builtin_source(name)
    with st.spinner(_("Downloading {name}", name=_(name)), show_time=True):
        return load_builtin_source(name)


def _describe_fallback(source: Source) -> str:
    name = source.dataset.name
    return _("Still showing {name}.", name=format_name(_(name) if source.is_builtin else name))


def _render_upload_error(state: AppState, upload: Upload) -> None:
    usable, cause = state.tab.usable_upload, escape_markdown(upload.error)
    if usable and usable.file is upload.file:
        st.error(_("**That change was not applied.** {cause}", cause=cause))
    else:
        name = format_name(upload.file.name)
        error_message = _("**{name} cannot be used yet.** {cause}", name=name, cause=cause)
        st.error(join_sentences([error_message, _describe_fallback(state.source)]))
    if state.page is not Page.DATA:
        render_page_link(Page.DATA, _("Change how it is read"), ":material/tune:")
