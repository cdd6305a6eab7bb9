"""New names for an upload's columns and classes."""

from collections.abc import Callable, Mapping

import pandas as pd
import streamlit as st

from gnb.data import Dataset
from gnb.i18n import _
from gnb.ui.components.tables import get_table_height
from gnb.ui.options import evaluate, shared
from gnb.ui.source import DatasetOptions, Upload
from gnb.ui.state import AppState, get_state, read_widget

_MAX_NAME_LENGTH = 200


def render_names(upload: Upload, dataset: Dataset) -> None:
    """`dataset` is the last one that the file gave, which a refused name leaves in place."""
    conventions, state = dataset.conventions, get_state()
    assert conventions is not None and upload.table is not None
    first_rows = upload.table.frame.head(3).astype("str").fillna(_("missing"))
    in_use = {dataset.target, *dataset.feature_types}
    columns = [x for x in conventions.columns if conventions.column_names.get(x, x) in in_use]
    st.caption(
        _("Double-click to type a new name. A file to classify may use the old names or the new.")
    )
    columns_area, classes_area = st.columns([1.7, 1], gap="medium")
    with columns_area:
        _render_editor(
            upload,
            "columns",
            pd.DataFrame(
                {
                    _("Column"): columns,
                    _("First cells"): [", ".join(first_rows[x])[:30] for x in columns],
                }
            ),
            upload.dataset_options.get("column_names", {}),
            lambda names: _apply_names(state, upload, {"column_names": names}),
        )
    with classes_area:
        _render_editor(
            upload,
            "classes",
            pd.DataFrame({_("Class"): conventions.classes}),
            upload.dataset_options.get("class_names", {}),
            lambda names: _apply_names(state, upload, {"class_names": names}),
        )


def _render_editor(
    upload: Upload,
    name: str,
    table: pd.DataFrame,
    new_names: Mapping[str, str],
    on_change: Callable[[dict[str, str]], None],
) -> None:
    """Edit the new names of the first column of `table`."""
    originals = table.iloc[:, 0].tolist()
    key = upload.make_editor_key(f"names-{name}")

    def apply_edits() -> None:
        edits = read_widget(key, dict[str, dict[int, dict[str, str | None]]]())["edited_rows"]
        edited = {originals[int(index)]: edit.get("new") or "" for index, edit in edits.items()}
        on_change({old: new.strip() for old, new in {**new_names, **edited}.items() if new.strip()})

    editable = table.copy()
    editable.insert(1, "new", [new_names.get(original, "") for original in originals])
    st.data_editor(
        editable,
        hide_index=True,
        key=key,
        on_change=apply_edits,
        height=get_table_height(len(table)),
        disabled=list(table.columns),
        column_config={
            "new": st.column_config.TextColumn(_("New name"), max_chars=_MAX_NAME_LENGTH)
        },
    )


def _apply_names(state: AppState, upload: Upload, changes: DatasetOptions) -> None:
    """Apply `changes`, and carry over the choices that name a feature or class."""
    before, renamed = state.dataset, upload.build_dataset(upload.dataset_options | changes)
    uses_rule, row = state.get_option(evaluate.USE_RULE), state.get_option(shared.ROW)
    state.store_upload(renamed)
    if renamed.source is None or state.source.is_builtin:
        return
    after = renamed.source.dataset
    features = dict(zip(before.feature_types, after.feature_types, strict=True))
    classes = dict(zip(_list_classes(before), _list_classes(after), strict=True))
    excluded, costs = (
        state.get_option(shared.EXCLUDED_FEATURES),
        state.get_option(evaluate.CLASS_COSTS),
    )
    state.set_option(shared.EXCLUDED_FEATURES, tuple(features.get(name, name) for name in excluded))
    state.set_option(evaluate.CLASS_COSTS, tuple((classes.get(x, x), cost) for x, cost in costs))
    state.set_option(
        evaluate.POSITIVE_CLASS, classes.get(state.get_option(evaluate.POSITIVE_CLASS) or "")
    )
    state.set_option(evaluate.USE_RULE, uses_rule)
    if row:
        values = {features.get(str(name), name): value for name, value in row.values.items()}
        state.set_option(shared.ROW, row._replace(values=values))


def _list_classes(dataset: Dataset) -> list[str]:
    """Return the current class names, in the order of the file's own."""
    assert dataset.conventions is not None
    return [dataset.conventions.class_names.get(x, x) for x in dataset.conventions.classes]
