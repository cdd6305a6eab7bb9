"""The controls that overrule how a file is read."""

from collections.abc import Callable, Mapping, Sequence
from typing import cast

import streamlit as st

from gnb.batch_prediction import ReadKeywords
from gnb.errors import GnbError
from gnb.formatting import QuotedList
from gnb.i18n import Message, _
from gnb.ui.state import control_widget
lazy from gnb.data import ENCODINGS, AlignedTable, Table


def _get_sheet_names(table: Table | AlignedTable | None, error: GnbError | None) -> Sequence[str]:
    """An unusable sheet's error names the others, so that one of them can be chosen."""
    if table is None and error and isinstance(error.message, Message):
        sheets = error.message.parameters.get("sheets")
        return list(map(str, sheets.items)) if isinstance(sheets, QuotedList) else []
    return table.sheets if table else []


def render_read_options(
    key: str,
    values: ReadKeywords,
    table: Table | AlignedTable | None,
    error: GnbError | None,
    on_change: Callable[[ReadKeywords], None],
) -> None:
    """Show `values` beside what was detected in `table`, which is None if reading failed."""

    def set_value(name: str, value: object) -> None:
        merged = {**values, name: value}
        on_change(cast(ReadKeywords, {k: v for k, v in merged.items() if v is not None}))

    def select_value(
        label: str, name: str, choices: Mapping[str, object], detected: object = None
    ) -> None:
        detected_label = next((text for text, v in choices.items() if v == detected), detected)
        is_known = detected is not None and name not in values
        automatic = _("Detected ({value})", value=detected_label) if is_known else _("Detected")
        by_label = {automatic: None, **choices}
        current = next((text for text, v in by_label.items() if v == values.get(name)), automatic)
        arguments = control_widget(
            f"{name}/{key}", current, lambda new: set_value(name, by_label[new])
        )
        st.selectbox(label, list(by_label), width=190, **arguments)

    sheets = _get_sheet_names(table, error)
    with st.container(horizontal=True):
        if len(sheets) > 1:
            select_value(
                _("Sheet"), "sheet", {name: name for name in sheets}, table and table.sheet
            )
        if not sheets and (table is None or table.encoding):
            encodings = {name: name for name in ENCODINGS}
            select_value(_("Encoding"), "encoding", encodings, table and table.encoding)
            separators = {
                _("Comma"): ",",
                _("Semicolon"): ";",
                _("Tab"): "\t",
                _("Bar"): "|",
                _("Space"): " ",
            }
            select_value(_("Separator"), "separator", separators, table and table.separator)
        headers = {_("Column names"): True, _("Data row"): False}
        select_value(_("First row"), "header", headers, table and table.has_header)
        select_value(_("Decimal mark"), "decimal", {_("Point (1.5)"): ".", _("Comma (1,5)"): ","})
        st.text_input(
            _("Codes for missing"),
            placeholder=_("None") if "missing_values" in values else _("Detected"),
            help=_("Values to read as missing, with spaces between them, such as -1 999."),
            width=190,
            **control_widget(
                f"missing_values/{key}",
                " ".join(values.get("missing_values", ())),
                lambda text: set_value("missing_values", text.split() or None),
            ),
        )
