"""Classifying every row of a file, with the current model or a saved one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gnb.batch_prediction import BatchPrediction, ReadKeywords, classify_file
from gnb.data import DataError
from gnb.descriptions import batch
from gnb.export.results import build_prediction_columns, build_report_table, build_scored_table
from gnb.export.tables import (
    MAX_CELL_LENGTH,
    MAX_WORKBOOK_CELLS,
    count_truncated_cells,
    write_csv,
    write_workbook,
)
from gnb.formatting import format_probability
from gnb.i18n import _, use_names
from gnb.inspection.rows import get_row
from gnb.markdown import escape_markdown, format_bullets, format_name, format_names
from gnb.model import MAX_REASONS, BaseNaiveBayes
from gnb.persistence import deserialize_model
from gnb.plot.confusion import build_confusion_figure
from gnb.ui.components.charts import render_chart
from gnb.ui.components.downloads import render_download
from gnb.ui.components.feedback import render_headline
from gnb.ui.components.read_options import render_read_options
from gnb.ui.components.tables import (
    MAX_LISTED_COLUMNS,
    render_openable_table,
    render_table,
    truncate_cells,
)
from gnb.ui.navigation import open_in_classify
from gnb.ui.results import get_experiment
from gnb.ui.source import File, Upload
from gnb.ui.state import AppState, control_widget, get_state, read_widget

_PREVIEW_PAGE_ROWS = 200
_MAX_PREVIEW_CLASSES = 10


def render_batch_prediction() -> None:
    # The file is matched to the model's own names, and its download holds them.
    with use_names(frozenset()):
        _render_batch()


def _render_batch() -> None:
    state, headline_area = get_state(), st.container()
    rows_area, model_area = st.columns(2)
    with rows_area:
        file = _select_file(state)
    with model_area:
        label = _("A saved model, in place of the current one")
        _render_persistent_uploader(
            label, "model-file", state.tab.model_file, partial(setattr, state.tab, "model_file")
        )
    model = _get_model(state)
    if file is None:
        with headline_area:
            render_headline(
                _("Add a file, and every row gets its class, probabilities and reasons.")
            )
        st.caption(
            _("Columns are matched by name: {columns}.", columns=format_names(model.features_, 8))
        )
        return
    try:
        prediction = _get_prediction(state, model, file)
    except DataError as error:
        st.error(escape_markdown(error))
        _render_read_options(state, file, None, error)
        return
    with headline_area:
        is_saved = bool(state.tab.model_file or state.source.saved_model)
        render_headline(batch.describe_predictions(prediction, is_saved))
    _render_column_notes(prediction)
    with st.expander(_("How the file was read")):
        _render_read_options(state, file, prediction, None)
    _render_downloads(state, prediction, file)
    _render_preview(state, prediction)
    _render_scores(prediction)


def _select_file(state: AppState) -> File | None:
    tab = state.tab

    def set_file(file: File | None) -> None:
        tab.batch_file, tab.batch_read_options, tab.batch_first_row = file, {}, 1

    def set_uses_upload(is_used: bool) -> None:
        tab.batch_uses_upload = is_used
        tab.batch_read_options = tab.usable_upload.read_options if tab.usable_upload else {}

    _render_persistent_uploader(_("Rows to classify"), "rows-file", tab.batch_file, set_file)
    if tab.batch_file or tab.usable_upload is None or tab.usable_upload.table is None:
        return tab.batch_file
    label = _("Use {name}", name=format_name(tab.usable_upload.file.name))
    st.toggle(label, **control_widget("use-upload", tab.batch_uses_upload, set_uses_upload))
    return tab.usable_upload.file if tab.batch_uses_upload else None


def _render_persistent_uploader(
    label: str, key: str, file: File | None, set_file: Callable[[File | None], None]
) -> None:
    """An uploader loses its file when its page is left, so the tab's state holds `file`."""

    def store_file() -> None:
        uploaded: UploadedFile | None = read_widget(key, None)
        set_file(File(uploaded.name, uploaded.getvalue()) if uploaded else None)

    if not st.file_uploader(label, key=key, on_change=store_file) and file:
        label = _("Remove {name}", name=format_name(file.name))
        st.button(label, on_click=set_file, args=(None,), key=f"remove-{key}")


def _get_model(state: AppState) -> BaseNaiveBayes:
    if file := state.tab.model_file:
        return state.cache.get_or_compute(file, "model", lambda: deserialize_model(file.content))
    return get_experiment().model


def _get_prediction(state: AppState, model: BaseNaiveBayes, file: File) -> BatchPrediction:
    read_options, dataset = state.tab.batch_read_options, state.dataset
    # A saved model carries its own conventions.
    is_saved = state.tab.model_file or state.source.saved_model
    training = (None, None) if is_saved else (dataset.conventions, dataset.target)

    def classify_rows() -> BatchPrediction:
        with st.spinner(_("Classifying"), show_time=True):
            return classify_file(model, file.content, file.name, *training, **read_options)

    return state.cache.get_or_compute(file, "prediction", classify_rows, (model, read_options))


def _render_read_options(
    state: AppState, file: File, prediction: BatchPrediction | None, error: DataError | None
) -> None:
    def set_options(values: ReadKeywords) -> None:
        state.tab.batch_read_options = values

    table = prediction.table if prediction else None
    render_read_options(
        f"batch/{file.token}", state.tab.batch_read_options, table, error, set_options
    )


def _render_column_notes(prediction: BatchPrediction) -> None:
    table = prediction.table
    if table.missing_columns:
        st.warning(batch.describe_missing_columns(table.missing_columns))
    if table.extra_columns:
        columns = format_names(table.extra_columns, 10)
        st.caption(
            _("Not used by the model, but kept in the download: {columns}.", columns=columns)
        )
    if table.messages:
        st.info(format_bullets(map(escape_markdown, table.messages)))


def _render_downloads(state: AppState, prediction: BatchPrediction, file: File) -> None:
    cells, n_reasons, stem = prediction.table.cells, state.tab.reason_count, Path(file.name).stem
    column_count = cells.shape[1] + len(prediction.classes) + 2 + n_reasons
    fits_workbook = len(cells) * column_count <= MAX_WORKBOOK_CELLS
    build_table = partial(build_scored_table, prediction, n_reasons)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if fits_workbook:
            render_download(
                _("Predictions for Excel"),
                f"{stem}-classified.xlsx",
                lambda: write_workbook(build_table()),
            )
        render_download(
            _("Predictions as CSV"), f"{stem}-classified.csv", lambda: write_csv(build_table())
        )
        st.number_input(
            _("Reasons per row"),
            0,
            MAX_REASONS,
            width=150,
            help=_(
                "The values that speak most for the class, with their log "
                "odds against the runner-up."
            ),
            **control_widget("reasons", n_reasons, partial(setattr, state.tab, "reason_count")),
        )
    if fits_workbook and (count := count_truncated_cells(cells)):
        st.warning(batch.describe_truncated_cells(count, MAX_CELL_LENGTH))


def _select_rows(state: AppState, row_count: int) -> slice:
    """A number, unlike page buttons, reaches any of a million rows at once."""
    start = min(state.tab.batch_first_row, row_count) - 1 if row_count > _PREVIEW_PAGE_ROWS else 0
    rows = slice(start, min(start + _PREVIEW_PAGE_ROWS, row_count))
    if row_count > _PREVIEW_PAGE_ROWS:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            set_row = partial(setattr, state.tab, "batch_first_row")
            arguments = control_widget(f"first-row/{row_count}", start + 1, set_row)
            st.number_input(
                _("Show from row"), 1, row_count, step=_PREVIEW_PAGE_ROWS, width=170, **arguments
            )
            st.caption(
                _(
                    "Rows {first:,} to {last:,} of {total:,}.",
                    first=start + 1,
                    last=rows.stop,
                    total=row_count,
                )
            )
    return rows


def _render_preview(state: AppState, prediction: BatchPrediction) -> None:
    table_area, n_classes = st.container(), len(prediction.classes)
    page = prediction.take_rows(_select_rows(state, len(prediction.y_pred)))
    results = build_prediction_columns(page, state.tab.reason_count)
    probabilities = results.iloc[:, 1 : 1 + min(n_classes, _MAX_PREVIEW_CLASSES)]
    parts = [
        page.table.cells.iloc[:, :1],  # Usually the id, which tells the rows apart.
        results.iloc[:, :1],
        probabilities.map(format_probability),
        results.iloc[:, 1 + n_classes :],
        page.table.cells.iloc[:, 1:MAX_LISTED_COLUMNS],
    ]

    def open_row(index: int) -> None:
        if model_file := state.tab.model_file:
            # One row explains the model of the sidebar, so the saved one moves there.
            upload = Upload(model_file).read_file({})
            state.store_upload(upload)
            state.source, state.tab.model_file = upload.source or state.source, None
        open_in_classify(get_row(page.X, index))

    with table_area:
        render_openable_table(truncate_cells(pd.concat(parts, axis=1)), "predictions", open_row)
    if page.table.cells.shape[1] > MAX_LISTED_COLUMNS or n_classes > _MAX_PREVIEW_CLASSES:
        st.caption(_("This is a preview. The download has every column."))


def _render_scores(prediction: BatchPrediction) -> None:
    if prediction.confusion is None:
        return
    names = list(map(str, prediction.classes))
    with st.card(_("Scores on this file")):
        st.markdown(batch.describe_file_score(prediction))
        with st.grid(2, min_column_width=330):
            with st.container():
                render_chart(
                    build_confusion_figure(prediction.confusion, names, height=260),
                    _("Confusion matrix of the file"),
                    _("Correct predictions lie on the diagonal."),
                )
            render_table(build_report_table(prediction.confusion, names), "%.4f")
