"""The role of each column of an upload."""

import pandas as pd
import streamlit as st

from gnb.data import Role, SplitRule, Table
from gnb.i18n import N_, _
from gnb.ui.components.dataset_options import select_target
from gnb.ui.components.tables import get_table_height
from gnb.ui.source import DatasetOptions, Upload
from gnb.ui.state import control_widget, get_state, read_widget

_ROLE_LABELS = {
    Role.NUMBER: N_("number"),
    Role.CATEGORY: N_("category"),
    Role.TEXT: N_("text"),
    Role.IGNORE: N_("ignore"),
}


def render_columns(upload: Upload) -> None:
    assert upload.table is not None
    controls, roles_area = st.columns([1, 3.2], gap="medium")
    with controls:
        select_target(upload, _("Class column"))
        group = _select_split_column(
            upload,
            SplitRule.GROUPS,
            _("Group column"),
            _("Keeps one subject's rows on one side of a split."),
        )
        time = _select_split_column(
            upload,
            SplitRule.TIME,
            _("Time column"),
            _("Tests on the latest rows, and trains on the earlier ones."),
        )
    reserved = {upload.dataset_options.get("target", upload.table.target), group, time}
    with roles_area:
        _render_roles(
            upload, upload.table, [name for name in upload.table.roles if name not in reserved]
        )


def _get_split_column(upload: Upload, rule: SplitRule) -> str | None:
    if upload.source:
        dataset = upload.source.dataset
        return dataset.split_column if dataset.split_rule is rule else None
    choices = upload.dataset_options
    return (choices.get("time") if rule is SplitRule.TIME else choices.get("group")) or None


def _select_split_column(upload: Upload, rule: SplitRule, label: str, help_text: str) -> str | None:
    assert upload.table is not None

    def set_column(column: str | None) -> None:
        choices = upload.dataset_options.copy()
        choices.pop("group", None)
        choices.pop("time", None)
        if column is not None and rule is SplitRule.TIME:
            choices["time"] = column
        else:
            choices["group"] = column or False
        get_state().store_upload(upload.build_dataset(choices))

    arguments = control_widget(
        f"{rule}/{upload.file.token}", _get_split_column(upload, rule), set_column
    )
    columns = list(upload.table.roles)
    return st.selectbox(label, columns, None, help=help_text, placeholder=_("None"), **arguments)


def _render_roles(upload: Upload, table: Table, columns: list[str]) -> None:
    overrides = upload.dataset_options.get("roles", {})
    roles = [Role(overrides.get(name, table.roles[name])) for name in columns]
    first_rows = table.frame.head(3).astype("str").fillna(_("missing"))
    editable = pd.DataFrame(
        {
            "column": columns,
            "role": [_(_ROLE_LABELS[role]) for role in roles],
            "reason": [
                str(table.ignore_reasons.get(name, "")) if role is Role.IGNORE else ""
                for name, role in zip(columns, roles, strict=True)
            ],
            "values": [", ".join(values)[:22] for values in first_rows[columns].to_numpy().T],
        }
    )
    by_label = {_(label): role for role, label in _ROLE_LABELS.items()}
    key = upload.make_editor_key("roles")

    def set_roles() -> None:
        edits = read_widget(key, dict[str, dict[int, dict[str, str]]]())["edited_rows"]
        chosen = overrides | {
            columns[int(index)]: by_label[edit["role"]].value
            for index, edit in edits.items()
            if edit.get("role")
        }
        changed: DatasetOptions = {
            "roles": {n: role for n, role in chosen.items() if role != table.roles[n]}
        }
        get_state().store_upload(upload.build_dataset(upload.dataset_options | changed))

    st.data_editor(
        editable,
        hide_index=True,
        key=key,
        on_change=set_roles,
        height=get_table_height(len(columns)),
        disabled=["column", "reason", "values"],
        column_config={
            "column": _("Column"),
            "role": st.column_config.SelectboxColumn(
                _("Role"), options=list(by_label), required=True, width=85
            ),
            "reason": st.column_config.Column(_("Why it is left out"), width=215),
            "values": _("First cells"),
        },
    )
    st.caption(_("Double-click a role to change it."))
