"""The lesson's inputs: its table, the roles of its columns and the row to classify."""

from dataclasses import replace
from functools import partial

import streamlit as st

from gnb.data import DataError, Role
from gnb.i18n import N_, _, bind_language, translate_name
from gnb.lesson.cells import format_cell
from gnb.lesson.edits import TableEdits
from gnb.lesson.pasted import read_pasted_table
from gnb.markdown import escape_markdown, format_name
from gnb.ui.components.inputs import select_page
from gnb.ui.options.learn import LESSON_DATA, LessonData
from gnb.ui.options.types import Option
from gnb.ui.state import AppState, control_widget
from gnb.ui.views.learn.table_editor import render_table_editor
from gnb.ui.views.learn.table_source import TableSource, select_table, set_own_table

_COLUMNS_PER_PAGE = 12
_INPUTS_PER_PAGE = 8
_ROLE_LABELS = {
    Role.NUMBER: N_("Number"),
    Role.CATEGORY: N_("Category"),
    Role.TEXT: N_("Text"),
    Role.IGNORE: N_("Not used"),
}
_HEADER_LABELS = {None: N_("Detect"), True: N_("Column names"), False: N_("Data")}
_PASTE_ERROR = Option[DataError | None]("lesson-paste-error", None, lambda _text: None)


def render_table_panel(state: AppState, source: TableSource | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.selectbox(
            _("Table"),
            list(LessonData),
            format_func=bind_language(_),
            label_visibility="collapsed",
            **control_widget("lesson", state.get_option(LESSON_DATA), partial(select_table, state)),
        )
        if source is not None:
            with st.popover(_("Paste"), size="small"), st.container(width=420):
                _render_paste_form(state)
            with st.popover(_("Columns"), size="small"):
                _render_column_roles(source)
    if source is None:
        _render_paste_form(state)
        return
    with st.container(gap="xxsmall"):
        _render_question_inputs(source)
    render_table_editor(state, source)
    for message in source.table.base.messages:
        st.caption(escape_markdown(message))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(_("Edit any cell. A row whose class is “?” is the one to classify."))
        if source.table.edits != TableEdits():
            st.button(
                _("Reset"),
                on_click=bind_language(source.save_edits),
                args=(TableEdits(),),
                size="small",
            )


def _render_paste_form(state: AppState) -> None:
    lesson = state.tab.lesson

    def read_text() -> None:
        try:
            table = read_pasted_table(lesson.pasted_text, lesson.has_header)
        except DataError as error:
            state.set_option(_PASTE_ERROR, error.with_traceback(None))
        else:
            state.set_option(_PASTE_ERROR, None)
            set_own_table(state, table, TableEdits())

    st.text_area(
        _("Paste cells from a spreadsheet, or type one row on each line"),
        height=200,
        placeholder=_("height, colour, class\n1.5, red, a\n4.2, blue, b\n2, red, ?"),
        **control_widget(
            "lesson-paste", lesson.pasted_text, partial(setattr, lesson, "pasted_text")
        ),
    )
    headers = {_(label): has_header for has_header, label in _HEADER_LABELS.items()}
    st.segmented_control(
        _("First row"),
        list(headers),
        required=True,
        size="small",
        **control_widget(
            "lesson-header",
            _(_HEADER_LABELS[lesson.has_header]),
            lambda label: setattr(lesson, "has_header", headers[label]),
            always_send=True,
        ),
    )
    st.button(_("Use this table"), on_click=bind_language(read_text), type="primary")
    if error := state.get_option(_PASTE_ERROR):
        st.warning(escape_markdown(error))


def _render_column_roles(source: TableSource) -> None:
    table = source.table
    indices = [index for index in range(len(table.columns)) if index != table.target_index]

    def set_role(index: int, role: Role) -> None:
        source.update_edits(lambda edits: edits.set_role(index, role))

    def set_target(name: str) -> None:
        source.update_edits(partial(replace, target_index=table.columns.index(name)))

    for index in indices[select_page(len(indices), _COLUMNS_PER_PAGE, "lesson-roles")]:
        st.segmented_control(
            format_name(table.columns[index]),
            list(_ROLE_LABELS),
            required=True,
            format_func=bind_language(lambda role: _(_ROLE_LABELS[role])),
            size="small",
            **control_widget(
                f"lesson-role/{source.key}/{index}",
                table.get_role(index),
                partial(set_role, index),
                always_send=True,
            ),
        )
    target = table.columns[table.target_index]
    st.selectbox(
        _("Class column"),
        table.columns,
        format_func=bind_language(translate_name),
        **control_widget(f"lesson-target/{source.key}", target, set_target, always_send=True),
    )


def _render_question_inputs(source: TableSource) -> None:
    """Show an input for each cell of the row to classify."""
    table, indices = source.table, source.table.feature_indices
    if len(table.question_rows) > 1:
        labels = {
            _("Row {number:,}", number=int(table.rows.searchsorted(row)) + 1): row
            for row in table.question_rows
        }
        st.selectbox(
            _("Row to classify"),
            list(labels),
            **control_widget(
                f"lesson-question-row/{source.key}",
                list(labels)[table.question_rows.index(table.question_row or 0)],
                lambda label: source.update_edits(partial(replace, question_row=labels[label])),
            ),
        )
    else:
        st.markdown(f"**{_('Row to classify')}**")
    shown = (
        indices[select_page(len(indices), _INPUTS_PER_PAGE, "lesson-question")] if indices else []
    )
    has_categories = any(table.get_role(index) is Role.CATEGORY for index in shown)
    with st.grid(
        max(1, min(len(shown), 4)), min_column_width=115 if has_categories else 75, gap="xsmall"
    ):
        for index in shown:
            _render_question_input(source, index)


def _render_question_input(source: TableSource, index: int) -> None:
    table, role = source.table, source.table.get_role(index)
    label, cell = (
        escape_markdown(translate_name(table.columns[index]), 24),
        table.question_cells[index],
    )
    key, placeholder = f"lesson-question/{source.key}/{index}/{role}", _("missing")

    def save_value(value: object) -> None:
        source.update_edits(
            lambda edits: replace(table, edits=edits).edit_question(index, format_cell(value))
        )

    if role is Role.CATEGORY:
        categories = table.list_categories(index)
        st.selectbox(
            label,
            categories,
            None,
            accept_new_options=True,
            placeholder=placeholder,
            **control_widget(key, cell if cell in categories else None, save_value),
        )
    else:
        st.text_input(label, placeholder=placeholder, **control_widget(key, cell, save_value))
