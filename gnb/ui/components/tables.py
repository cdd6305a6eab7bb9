"""Tables, and tables whose rows open in Classify."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal, Protocol

import numpy as np
import pandas as pd
import streamlit as st

from gnb.data import Dataset
from gnb.formatting import translate_table
from gnb.i18n import _
from gnb.inspection.rows import get_row
from gnb.ui.navigation import open_in_classify
from gnb.ui.state import read_widget

type Height = int | Literal["auto", "content"]

MAX_LISTED_COLUMNS = 64
_MAX_UNSCROLLED_ROWS = 16
_MAX_CELL_LENGTH = 300


class ButtonClick(Protocol):
    row: int


def get_table_height(row_count: int) -> Height:
    """Show a short table whole, since a scroll bar for two more rows is easily missed."""
    return "content" if row_count <= _MAX_UNSCROLLED_ROWS else "auto"


def render_table(
    table: pd.DataFrame,
    number_format: str = "%.6g",
    height: Height | None = None,
    verbatim_columns: Collection[str] = (),
) -> None:
    """Show `table` without its index, with `number_format` for floats."""
    config = st.column_config.NumberColumn(format=number_format)
    table = translate_table(table, verbatim_columns)
    st.dataframe(
        table,
        hide_index=True,
        placeholder="",
        height=height or get_table_height(len(table)),
        column_config=dict.fromkeys(table.select_dtypes("float"), config),
    )


def truncate_cells(table: pd.DataFrame) -> pd.DataFrame:
    """Return `table` with long texts cut and unused categories dropped, to keep a preview small."""
    table = table.copy(deep=False)
    for name in table.select_dtypes(exclude=["number", "bool"]).columns:
        text = table[name].astype("str")
        is_long = text.str.len() > _MAX_CELL_LENGTH
        table[name] = text.mask(is_long, text.str[: _MAX_CELL_LENGTH - 1] + "…")
    return table


def render_openable_table(
    table: pd.DataFrame, name: str, on_open: Callable[[int], None], height: Height = "auto"
) -> None:
    """Show a table with a button on each row. `on_open` gets the row's position."""
    key = f"open-{name}"
    config = {
        str(index): st.column_config.NumberColumn(
            label, format="%.6g" if dtype.kind == "f" else "%d"
        )
        if dtype.kind in "fi"
        else st.column_config.Column(label)
        for index, (label, dtype) in enumerate(table.dtypes.items())
    }
    # Numbered columns cannot clash, whatever the file calls its own.
    numbered = table.set_axis(list(config), axis=1)
    numbered.insert(0, "open", f":material/open_in_new: {_('Open')}")
    button = st.column_config.ButtonColumn("", width=70, type="tertiary", pinned=True, key=key)
    st.dataframe(
        numbered,
        hide_index=True,
        column_config={"open": button, **config},
        placeholder="",
        height=height,
    )
    click: ButtonClick | None = read_widget(key, None)
    if click:
        on_open(click.row)


def render_dataset_rows(
    dataset: Dataset,
    indices: np.ndarray,
    name: str,
    leading_columns: Mapping[str, Sequence[str]],
    features: Sequence[str] = (),
    height: Height = "auto",
) -> None:
    """Show the rows `indices` of `dataset`. Each opens in Classify."""
    shown = list(features or dataset.feature_types)[:MAX_LISTED_COLUMNS]
    cells = dataset.features[shown].iloc[indices]
    leading = pd.DataFrame({_("Row"): cells.index, **leading_columns}, index=cells.index)

    def open_row(position: int) -> None:
        index = int(indices[position])
        open_in_classify(get_row(dataset.features, index), index)

    render_openable_table(
        translate_table(pd.concat([leading, truncate_cells(cells)], axis=1), shown),
        name,
        open_row,
        height,
    )
    if (total := len(dataset.feature_types)) > MAX_LISTED_COLUMNS:
        st.caption(_("{count} of {total:,} features.", count=len(shown), total=total))
