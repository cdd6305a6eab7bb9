"""Which table the lesson is worked on, and where its edits are kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from gnb.data import Role
from gnb.i18n import get_language
from gnb.lesson import builtin
from gnb.lesson.edits import TableEdits, format_edits
from gnb.lesson.table import EditedTable, LessonTable
from gnb.ui.options import shared
from gnb.ui.options.learn import (
    CURRENT_LESSON_EDITS,
    CURRENT_LESSON_FEATURE,
    LESSON_DATA,
    LESSON_EDITS,
    LESSON_FEATURE,
    LessonData,
)
from gnb.ui.options.types import AnyOption, Option
from gnb.ui.settings import get_excluded_features
from gnb.ui.source import ROWS_NEEDED
from gnb.ui.state import AppState

# Percent-encoded, longer edits could exceed the 8 kB that proxies allow for an address.
MAX_LINKED_EDIT_BYTES = 2_500
_TEMPLATES = {
    LessonData.FLOWERS: builtin.build_flower_template,
    LessonData.COMMUTES: builtin.build_commute_template,
    LessonData.MESSAGES: builtin.build_message_template,
}
# Options outside `gnb.ui.options` are not registered, so they never enter the link.
_OWN_FEATURE = Option[str | None]("lesson-own-feature", None, str)
_LAST_SOURCE_TOKEN = Option[str | None]("lesson-source-token", None, str)


@dataclass
class TableSource:
    """`key` tells tables apart in widget keys. `column_ids` are the same in every language."""

    key: str
    table: EditedTable
    save_edits: Callable[[TableEdits], None]
    column_ids: Sequence[str]
    feature_option: AnyOption[str | None]

    def update_edits(self, update: Callable[[TableEdits], TableEdits]) -> None:
        """Save the result of `update`. Several inputs can call this before one rerun."""
        self.table = replace(self.table, edits=update(self.table.edits))
        self.save_edits(self.table.edits)


def select_table(state: AppState, choice: LessonData) -> None:
    state.set_option(LESSON_DATA, choice)
    state.set_option(LESSON_EDITS, LESSON_EDITS.default)
    state.set_option(LESSON_FEATURE, None)


def set_own_table(state: AppState, table: LessonTable | None, edits: TableEdits) -> None:
    state.tab.lesson.own_table, state.tab.lesson.own_edits = table, edits
    select_table(state, LessonData.OWN)


def follow_sidebar_data(state: AppState) -> None:
    """Switch to the sidebar's data after an upload, or when that changes beside the lesson."""
    lesson, source, upload = state.tab.lesson, state.source, state.tab.usable_upload
    if source.saved_model:
        if state.get_option(LESSON_DATA) is LessonData.CURRENT:
            st.warning(str(ROWS_NEEDED))
            select_table(state, LESSON_DATA.default)
        return
    is_upload = upload is not None and upload.source is source
    if upload and is_upload and lesson.followed_upload != upload.file.token:
        lesson.followed_upload = upload.file.token
        select_table(state, LessonData.CURRENT)
    elif state.get_option(_LAST_SOURCE_TOKEN) not in (None, source.token):
        select_table(state, LessonData.CURRENT)
    state.set_option(_LAST_SOURCE_TOKEN, source.token)


def get_table_source(state: AppState) -> TableSource | None:
    """Return the chosen table, or None while the visitor's own is yet to be entered."""
    choice, lesson = state.get_option(LESSON_DATA), state.tab.lesson
    if choice is LessonData.CURRENT:
        return _get_current_source(state)
    if choice is not LessonData.OWN:
        return _get_template_source(state, choice)
    if (base := lesson.own_table) is None:
        return None
    table = EditedTable(base, lesson.own_edits)
    save_edits = partial(set_own_table, state, base)
    return TableSource(f"own/{id(base)}", table, save_edits, base.columns, _OWN_FEATURE)


def _get_template_source(state: AppState, choice: LessonData) -> TableSource:
    template, language = _TEMPLATES[choice](), get_language()
    base = template.build_table()

    def save_edits(edits: TableEdits) -> None:
        restored = edits.map_cells(template.restore_cell)
        if _fits_link(restored):
            state.set_option(LESSON_EDITS, restored)
        else:
            set_own_table(state, base, edits)

    table = EditedTable(base, state.get_option(LESSON_EDITS).map_cells(template.translate_cell))
    key = f"{choice.name}/{language}"
    return TableSource(key, table, save_edits, template.columns, LESSON_FEATURE)


def _get_current_source(state: AppState) -> TableSource:
    source, upload, excluded = state.source, state.tab.usable_upload, get_excluded_features(state)

    def build_table() -> LessonTable:
        file_table = None if source.is_builtin or upload is None else upload.table
        table = LessonTable.from_dataset(source.dataset, file_table.frame if file_table else None)
        pairs, ignored = zip(table.columns, table.roles, strict=True), set(excluded)
        return replace(table, roles=[Role.IGNORE if x in ignored else role for x, role in pairs])

    def save_edits(edits: TableEdits) -> None:
        if not source.is_builtin:
            state.tab.lesson.upload_edits = {source.token: edits}
        elif _fits_link(edits):
            state.set_option(CURRENT_LESSON_EDITS, edits)
        else:
            set_own_table(state, base, edits)

    base = state.cache.get_or_compute(source, "lesson-table", build_table, excluded)
    if source.is_builtin:
        edits = state.get_option(CURRENT_LESSON_EDITS)
    else:
        edits = state.tab.lesson.upload_edits.get(source.token, TableEdits())
    row = state.get_option(shared.ROW)
    table = EditedTable(base, edits, row.values if row else None)
    return TableSource(source.token, table, save_edits, base.columns, CURRENT_LESSON_FEATURE)


def _fits_link(edits: TableEdits) -> bool:
    return len(format_edits(edits).encode()) <= MAX_LINKED_EDIT_BYTES
