"""The fitted numbers."""

import numpy as np
import pandas as pd
import streamlit as st

from gnb.experiment import Experiment
from gnb.formatting import format_value
from gnb.i18n import _, ngettext
from gnb.inspection.distributions import rank_discriminative_tokens
from gnb.inspection.parameters import (
    build_continuous_table,
    build_discrete_table,
    build_hyperparameter_table,
)
from gnb.markdown import format_name
from gnb.model import LIKELIHOODS, TextDistribution
from gnb.ui.components.feedback import render_headline
from gnb.ui.components.inputs import select_page
from gnb.ui.components.tables import render_table
from gnb.ui.options import shared
from gnb.ui.state import get_state

_MAX_TABLE_ROWS = 2_000
_MAX_CATEGORIES = 50
_TOKENS_PER_CLASS = 15


def render_parameters(experiment: Experiment) -> None:
    model, names = experiment.model, np.array(experiment.class_names)
    render_headline(
        ngettext(
            "The model is {classes} priors, and a distribution per class for {count:,} feature.",
            "The model is {classes} priors, and a distribution per class "
            "for each of {count:,} features.",
            len(experiment.features),
            classes=len(names),
        )
    )
    priors_area, tables_area = st.columns([1, 3], gap="medium")
    with priors_area:
        render_table(pd.DataFrame({_("Class"): names, _("Prior"): model.class_prior_}), "%.4g")
    with tables_area:
        page_size = max(1, _MAX_TABLE_ROWS // len(names) // 10)
        features = experiment.features[
            select_page(len(experiment.features), page_size, "parameters")
        ]
        standardize = get_state().get_option(shared.STANDARDIZE)
        _render_continuous_table(build_continuous_table(model, features, standardize), names)
        _render_discrete_table(build_discrete_table(model, features, _MAX_CATEGORIES), names)
        for distribution in map(model.get_distribution, features):
            if isinstance(distribution, TextDistribution):
                _render_tokens(distribution, model.class_count_, names)
        if experiment.settings.is_tuned:
            _render_hyperparameters(build_hyperparameter_table(model))


def _render_continuous_table(table: pd.DataFrame, names: np.ndarray) -> None:
    if table.empty:
        return
    columns = {
        _("Feature"): table["feature"],
        _("Class"): names[table["class_index"]],
        _("Mean"): table["mean"],
        _("Standard deviation"): table["sample_std"],
    }
    has_model_std = table["model_std"].notna()
    if not np.allclose(
        table["model_std"][has_model_std], table["sample_std"][has_model_std], atol=0
    ):
        columns[_("After smoothing")] = table["model_std"]
    notes = np.select(
        [table["is_constant"], table["uses_pooled_variance"]],
        [_("constant: no evidence"), _("no spread: pooled variance")],
        "",
    )
    render_table(pd.DataFrame(columns | ({_("Note"): notes} if any(notes) else {})))


def _render_discrete_table(table: pd.DataFrame, names: np.ndarray) -> None:
    if table.empty:
        return
    columns = {
        _("Feature"): table["feature"],
        _("Value"): table["value"].map(format_value),
        _("Class"): names[table["class_index"]],
        _("Count"): table["count"],
        _("Smoothed probability"): table["probability"],
    }
    render_table(pd.DataFrame(columns))
    if table["n_values"].max() > _MAX_CATEGORIES:
        st.caption(_("A feature's {count} commonest categories are listed.", count=_MAX_CATEGORIES))


def _render_tokens(
    distribution: TextDistribution, class_count: np.ndarray, names: np.ndarray
) -> None:
    tokens = rank_discriminative_tokens(distribution, class_count, _TOKENS_PER_CLASS)
    st.markdown(
        _("**The most distinctive words** in {feature}", feature=format_name(distribution.feature))
    )
    columns = {
        _("Class"): names[tokens["class_index"].astype(int)],
        _("Word"): tokens["token"],
        _("Share of the class's texts"): tokens["class_frequency"],
        _("Share of other texts"): tokens["other_frequency"],
    }
    render_table(pd.DataFrame(columns), "%.4f", verbatim_columns=[_("Word")])


def _render_hyperparameters(table: pd.DataFrame) -> None:
    st.markdown(_("**What tuning chose**"))
    columns = {
        _("Feature"): table["feature"],
        _("Likelihood"): [_(LIKELIHOODS[name].display_name) for name in table["likelihood"]],
        _("Smoothing"): table["smoothing"],
        _("Evidence is multiplied by"): table["weight"],
    }
    render_table(pd.DataFrame(columns), "%.4g")
