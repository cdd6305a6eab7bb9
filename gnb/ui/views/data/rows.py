"""The data set as the model sees it."""

import numpy as np
import pandas as pd
import streamlit as st

from gnb.data import Dataset
from gnb.descriptions.training import describe_dataset
from gnb.feature_types import FeatureType
from gnb.formatting import join_sentences, translate_names
from gnb.i18n import _
from gnb.markdown import escape_markdown
from gnb.ui.components.feedback import render_headline
from gnb.ui.components.inputs import select_page
from gnb.ui.components.tables import MAX_LISTED_COLUMNS, render_dataset_rows

_MAX_PAGE_ROWS = 2_000
_MAX_PAGE_CELLS = 30_000
# A text is sent to the browser at the cost of about this many numbers.
_CELLS_PER_TEXT = 40


def render_summary(dataset: Dataset, is_builtin: bool) -> None:
    render_headline(describe_dataset(dataset, is_builtin))
    if dataset.description:
        st.markdown(escape_markdown(join_sentences([_(dataset.description), *dataset.notes])))
    if dataset.credit:
        st.caption(_("Credit: {credit}.", credit=escape_markdown(_(dataset.credit))))


def render_rows(dataset: Dataset) -> None:
    rows_area, classes_area = st.columns([2.6, 1])
    types = list(dataset.feature_types.values())[:MAX_LISTED_COLUMNS]
    row_cost = sum(_CELLS_PER_TEXT if each is FeatureType.TEXT else 1 for each in types)
    with rows_area:
        table_area = st.container()
        rows = select_page(len(dataset), min(_MAX_PAGE_ROWS, _MAX_PAGE_CELLS // row_cost), "rows")
        with table_area:
            labels = {dataset.target: list(map(str, dataset.labels[rows]))}
            render_dataset_rows(dataset, np.arange(rows.start, rows.stop), "data", labels)
    sizes = dataset.labels.value_counts().to_numpy()
    bars = st.column_config.ProgressColumn(format="%d", max_value=int(sizes.max()), width=110)
    classes_area.dataframe(
        pd.DataFrame({_("Class"): translate_names(dataset.class_names), _("Rows"): sizes}),
        hide_index=True,
        column_config={_("Rows"): bars},
    )
