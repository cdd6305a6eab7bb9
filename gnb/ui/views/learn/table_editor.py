"""The grid in which the lesson's table is edited."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, replace

import pandas as pd
import streamlit as st
from streamlit.typing import DataEditorState

from gnb.data import Role
from gnb.i18n import _, bind_language, translate_name
from gnb.lesson.cells import format_cell
from gnb.lesson.edits import TableEdits
from gnb.lesson.table import EditedTable
from gnb.ui.components.tables import MAX_LISTED_COLUMNS
from gnb.ui.options.types import Option
from gnb.ui.state import AppState, read_widget
from gnb.ui.views.learn.table_source import TableSource

_MAX_ROWS = 300
_MAX_VISIBLE_ROWS = 19
# A wider table scrolls sideways, so its class column comes first.
_MAX_UNSCROLLED_COLUMNS = 4
_ROW_HEIGHT = 22
_HEADER_HEIGHT = 36


@dataclass(frozen=True, eq=False)
class _Snapshot:
    """A grid's input. It reports all changes since then, and a new input would reset its cursor.

    `latest_edits` are the table's edits after the last change in this grid.
    """

    key: str
    source_key: str
    table: EditedTable
    frame: pd.DataFrame
    latest_edits: TableEdits


_SNAPSHOT = Option[_Snapshot | None]("lesson-snapshot", None, lambda _text: None)


def render_table_editor(state: AppState, source: TableSource) -> None:
    table, snapshot = source.table, state.get_option(_SNAPSHOT)
    if (
        snapshot is None
        or (snapshot.source_key, snapshot.latest_edits) != (source.key, table.edits)
        or snapshot.table.default_question != table.default_question
        # A grid forgets its changes when it leaves the screen.
        or read_widget(snapshot.key, None) is None
    ):
        snapshot = _take_snapshot(source)
        state.set_option(_SNAPSHOT, snapshot)

    def save_changes() -> None:
        changes: DataEditorState | None = read_widget(snapshot.key, None)
        if changes is not None:
            edits = apply_grid_changes(snapshot.table, snapshot.frame.index.tolist(), changes)
            state.set_option(_SNAPSHOT, replace(snapshot, latest_edits=edits))
            source.save_edits(edits)

    row_count = min(len(table.rows) + 1, _MAX_VISIBLE_ROWS)
    st.data_editor(
        snapshot.frame.reset_index(drop=True),
        key=snapshot.key,
        on_change=bind_language(save_changes),
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        row_height=_ROW_HEIGHT,
        height=_HEADER_HEIGHT + _ROW_HEIGHT * row_count,
        alt=_("The training rows and the row to classify"),
        column_config={
            name: st.column_config.TextColumn(
                translate_name(table.columns[index := int(name)]),
                alignment="right" if table.get_role(index) is Role.NUMBER else "left",
            )
            for name in snapshot.frame
        },
    )
    if snapshot.frame.shape != (len(snapshot.table.rows), len(table.columns)):
        st.caption(
            _(
                "Showing {rows:,} of {row_count:,} rows and {columns:,} of {column_count:,} "
                "columns. All of them are used.",
                rows=len(snapshot.frame),
                row_count=len(table.rows),
                columns=snapshot.frame.shape[1],
                column_count=len(table.columns),
            )
        )


def _take_snapshot(source: TableSource) -> _Snapshot:
    table = source.table
    rows = table.rows[:_MAX_ROWS].tolist()
    # The question and the added rows are last, and stay in reach in a long table.
    rows += [x for x in table.rows[_MAX_ROWS:][-_MAX_ROWS:].tolist() if x >= len(table.base.frame)]
    indices = sorted({*range(min(len(table.columns), MAX_LISTED_COLUMNS)), table.target_index})
    if len(indices) > _MAX_UNSCROLLED_COLUMNS:
        indices.sort(key=lambda index: index != table.target_index)
    frame = pd.DataFrame(table.get_cells(rows, indices), rows, list(map(str, indices)), dtype="str")
    return _Snapshot(f"lesson-grid-{uuid.uuid4().hex}", source.key, table, frame, table.edits)


def apply_grid_changes(table: EditedTable, rows: list[int], changes: DataEditorState) -> TableEdits:
    """Return `table.edits` with `changes`, whose row positions refer to `rows`."""
    changed: dict[int, Mapping[str, object]] = {
        rows[position]: cells for position, cells in changes["edited_rows"].items()
    }
    for row, added in enumerate(changes["added_rows"], table.next_row):
        changed[row] = added or {"0": ""}
    cells = {
        (row, int(column)): format_cell(cell)
        for row, row_cells in changed.items()
        for column, cell in row_cells.items()
    }
    deleted = [rows[position] for position in changes["deleted_rows"]]
    return table.edits.set_cells(cells).delete_rows(deleted)
