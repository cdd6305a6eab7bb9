"""Showing the working: a column per class, at any size."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from gnb.i18n import _, translate_name
from gnb.lesson.working import WorkingRow
from gnb.markdown import escape_markdown, format_name
from gnb.plot.theme import ClassSelection
from gnb.ui.components.inputs import select_page

# Above these, Markdown cells are slow and cramped, and a scrolling grid takes over.
_MAX_STATIC_ROWS = 40
_MAX_STATIC_CLASSES = 4
_CELLS_PER_PAGE = 5_000


def render_working_table(rows: Sequence[WorkingRow], class_names: Sequence[str], name: str) -> None:
    """Show every one of `rows`. `name` keys the page buttons of a long table."""
    if len(rows) > _MAX_STATIC_ROWS or len(class_names) > _MAX_STATIC_CLASSES:
        _render_grid(rows, class_names, name)
    elif rows:
        _render_static_table(rows, class_names)


def _render_static_table(rows: Sequence[WorkingRow], class_names: Sequence[str]) -> None:
    cells = []
    for row in rows:
        texts = map(escape_markdown, [row.label, *map(row.format_cell, range(len(class_names)))])
        cells.append([f"**{text}**" if row.is_result else text for text in texts])
    # Trailing spaces keep two classes apart whose truncated names are equal.
    header = [" ", *(format_name(name) + " " * index for index, name in enumerate(class_names))]
    st.table(pd.DataFrame(cells, columns=header), border="horizontal")


def _render_grid(rows: Sequence[WorkingRow], class_names: Sequence[str], name: str) -> None:
    results = [row for row in rows if row.is_result]
    others = [row for row in rows if not row.is_result]
    page = others[select_page(len(others), _CELLS_PER_PAGE // len(class_names), name)]
    # The results come first, where no scrolling hides them.
    indices = range(len(class_names))
    cells = [[row.label, *map(row.format_cell, indices)] for row in [*results, *page]]
    config = {
        str(index): st.column_config.TextColumn(translate_name(class_names[index]))
        for index in indices
    }
    st.dataframe(
        pd.DataFrame(cells, columns=["label", *config]),
        hide_index=True,
        row_height=26,
        alt=_("The working, with a column for each class"),
        column_config={"label": st.column_config.TextColumn("", pinned=True), **config},
    )


def render_derivations(derive: Callable[[int], list[str]], classes: ClassSelection) -> None:
    """Show the lines that `derive` gives for each of `classes`."""
    rows = {
        f"**{format_name(classes.names[index])}**{' ' * index}": "  \n".join(
            map(escape_markdown, derive(index))
        )
        for index in classes.indices
    }
    st.table(rows, border="horizontal", hide_header=True)
    if classes.is_partial:
        st.caption(
            _(
                "The {count} most probable of {total} classes. The sum covers them all.",
                count=len(classes.indices),
                total=len(classes.names),
            )
        )
