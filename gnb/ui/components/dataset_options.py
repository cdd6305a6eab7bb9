"""The controls that overrule which column of an upload is the class."""

import streamlit as st

from gnb.i18n import _
from gnb.ui.source import Upload
from gnb.ui.state import control_widget, get_state


def select_target(upload: Upload, label: str, width: int | None = None) -> None:
    assert upload.table is not None

    def set_target(target: str | None) -> None:
        if target is not None:
            options = upload.dataset_options | {"target": target}
            options.pop("class_names", None)
            get_state().store_upload(upload.build_dataset(options))

    target = upload.dataset_options.get("target", upload.table.target)
    st.selectbox(
        label,
        list(upload.table.roles),
        None,
        help=_("The column to predict."),
        placeholder=_("None"),
        width=width or "stretch",
        **control_widget(f"target/{upload.file.token}", target, set_target),
    )
