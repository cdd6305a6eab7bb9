"""From the current data to the Playground's points, and back."""

import numpy as np
import streamlit as st

from gnb.data import BUILTIN_NAMES
from gnb.errors import SettingsError
from gnb.i18n import Message, _, bind_language, translate_name
from gnb.markdown import escape_markdown
from gnb.playground.editor import Editor
from gnb.playground.points import build_dataset_origin, find_numeric_features
from gnb.playground.table import write_point_table
from gnb.ui.components.inputs import select_name
from gnb.ui.link import build_link_parameters
from gnb.ui.options import shared
from gnb.ui.options.playground import X_FEATURE, Y_FEATURE
from gnb.ui.pages import Page
from gnb.ui.source import DatasetOptions, File, Upload
from gnb.ui.state import AppState, control_widget

_FILE_NAME = "playground.csv"
_MIN_CLASS_COUNT = 2


def select_dataset_origin(state: AppState, editor: Editor) -> None:
    """Show the menus of the data set and its two features, and start `editor` from them."""
    source = state.source
    st.selectbox(
        _("Data"),
        [*BUILTIN_NAMES, *([shared.UPLOAD_NAME] if state.tab.usable_upload else [])],
        format_func=bind_language(_),
        label_visibility="collapsed",
        **control_widget(
            "playground-data",
            source.token if source.is_builtin else shared.UPLOAD_NAME,
            state.select_data,
        ),
    )
    source.validate_rows()
    names = state.cache.get_or_compute(
        source, "numeric features", lambda: find_numeric_features(state.dataset)
    )
    if len(names) < 2:
        raise SettingsError(
            Message(
                "too_few_numeric_features",
                "The canvas needs two numeric features, and {name} has {count}.",
                name=translate_name(state.dataset.name),
                count=len(names),
            )
        )
    x = select_name(_("Horizontal feature"), X_FEATURE, names, has_label=False)
    others = [name for name in names if name != x]
    y = select_name(_("Vertical feature"), Y_FEATURE, others, has_label=False)
    if editor.dataset_key != (key := (source.token, x, y)):
        editor.set_dataset_origin(build_dataset_origin(state.dataset, (x, y)), key)


def use_as_dataset(state: AppState, editor: Editor) -> None:
    """Make the points the current data and open Overview, or say why they cannot be used."""
    points = editor.get_points()
    if np.count_nonzero(points.class_count >= _MIN_CLASS_COUNT) < 2:
        st.toast(_("Paint at least two points in each of two classes first."))
        return
    table = write_point_table(editor.origin, points, editor.scene.count_copies(editor.settings))
    options = DatasetOptions(
        target=table.target,
        roles=dict.fromkeys(table.features, "number"),
        group=table.group or False,
    )
    upload = Upload(File(_FILE_NAME, table.content, is_generated=True)).read_file(
        {"encoding": "utf-8", "header": True, "separator": ",", "decimal": "."}
    )
    upload = upload.build_dataset(options) if upload.table else upload
    if upload.error:
        st.toast(escape_markdown(upload.error))
        return
    # Streamlit writes these to the history entry of the page that it leaves.
    parameters = build_link_parameters(state, state.page)
    state.store_upload(upload)
    st.switch_page(state.pages[Page.OVERVIEW], query_params=parameters)
