"""The features by how well each separates the classes, with switches."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from gnb.errors import GnbError
from gnb.experiment import Experiment
from gnb.formatting import format_percentage, join_sentences, translate_names
from gnb.i18n import _, bind_language
from gnb.inspection.importance import get_ranking_sample_size
from gnb.markdown import escape_markdown, format_names
from gnb.model import LIKELIHOODS
from gnb.ui.components.feedback import render_headline
from gnb.ui.components.tables import ButtonClick, get_table_height
from gnb.ui.results import get_ranking, get_related_experiment
from gnb.ui.settings import get_excluded_features, set_excluded_features
from gnb.ui.state import get_state, read_widget


def render_ranking(experiment: Experiment) -> None:
    excluded = experiment.settings.excluded_features
    try:
        settings = replace(experiment.settings, excluded_features=(), selection_splits=())
        complete = get_related_experiment(experiment, "all_features", settings)
    except GnbError:  # The variant may suit the data only because a feature is off.
        complete = experiment
    render_headline(_describe_effect(experiment, complete))
    # Rows keep their order, and the two buttons their own columns, so a double click acts once.
    ranking = get_ranking(complete)
    unranked = [name for name in excluded if name not in complete.features]
    ranking = pd.concat([ranking, pd.DataFrame({"feature": unranked})], ignore_index=True)
    _render_table(ranking, ranking["feature"].isin(excluded))
    caption = _(
        "Separation is 0 for a feature that is no better than guessing by class size, and 1 for a "
        "perfect one. It is measured on {count:,} training rows.",
        count=min(get_ranking_sample_size(complete.model), len(complete.split.train)),
    )
    if any(LIKELIHOODS[name].is_joint for name in set(complete.model.likelihoods_.values())):
        remark = _("Under this variant a count says something only beside the row's other counts.")
        caption = join_sentences([caption, remark])
    st.caption(caption)


def _describe_effect(experiment: Experiment, complete: Experiment) -> str:
    excluded = experiment.settings.excluded_features
    accuracy = escape_markdown(format_percentage(experiment.accuracy))
    if not excluded:
        return _(
            "With all features, the held-out accuracy is **{accuracy}**. "
            "Switch one off to see its effect.",
            accuracy=accuracy,
        )
    sentence = _(
        "Without {features}, the held-out accuracy is **{accuracy}**.",
        features=format_names(excluded, 2),
        accuracy=accuracy,
    )
    if complete is experiment:
        return sentence
    baseline = escape_markdown(format_percentage(complete.accuracy))
    return join_sentences([sentence, _("With all features it is {accuracy}.", accuracy=baseline)])


def _render_table(ranking: pd.DataFrame, is_excluded: pd.Series) -> None:
    def switch_feature(key: str, is_on: bool) -> None:
        click: ButtonClick | None = read_widget(key, None)
        if click is None:
            return
        state, name = get_state(), ranking["feature"].iloc[click.row]
        others = [each for each in get_excluded_features(state) if each != name]
        if is_on or len(others) + 1 < len(ranking):
            set_excluded_features(state, others if is_on else [*others, name])
        else:
            st.toast(_("One feature has to stay on."))

    table = ranking.assign(
        feature=translate_names(ranking["feature"]),
        off=is_excluded.map({False: _("Switch off")}),
        on=is_excluded.map({True: _("Switch on")}),
    )
    buttons = {
        column: st.column_config.ButtonColumn(
            "",
            width=100,
            pinned=True,
            key=f"switch-{column}",
            on_click=bind_language(switch_feature),
            args=(f"switch-{column}", column == "on"),
        )
        for column in ("off", "on")
    }
    st.dataframe(
        table[["feature", "off", "on", "brier_skill_score", "accuracy"]].astype(
            {"off": "str", "on": "str"}
        ),
        height=get_table_height(len(table)),
        hide_index=True,
        placeholder="",
        column_config={
            "feature": st.column_config.Column(_("Feature"), width=220, pinned=True),
            "brier_skill_score": st.column_config.ProgressColumn(
                _("Separation"), min_value=0.0, max_value=1.0, format="%.3f"
            ),
            "accuracy": st.column_config.NumberColumn(_("Accuracy alone"), format="%.3f"),
            **buttons,
        },
    )
