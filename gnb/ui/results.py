"""The results that several pages read, each computed once per experiment."""

from collections.abc import Callable, Hashable
from dataclasses import replace

import pandas as pd
import streamlit as st

from gnb.data import Dataset
from gnb.experiment import Experiment, Settings, run_experiment
from gnb.feature_types import FeatureType
from gnb.i18n import _
from gnb.inspection.importance import rank_features, rank_features_by_distance
from gnb.inspection.rows import find_readable_text, get_row
from gnb.model import DecisionGoal
from gnb.ui.options import shared
from gnb.ui.options.shared import CurrentRow
from gnb.ui.state import get_state

FEATURES_PER_PAGE = 4


def get_experiment() -> Experiment:
    """Return the experiment of the sidebar's data and settings, which every page shows."""
    state = get_state()
    return state.source.saved_model or get_experiment_with_goal(state.settings.decision_goal)


def get_experiment_with_goal(goal: DecisionGoal | None) -> Experiment:
    """Return that experiment under another decision rule, without training it again."""
    state = get_state()
    settings = replace(state.settings, decision_goal=None)
    experiment = get_or_run_experiment(state.source, "experiment", settings)
    if goal is None:
        return experiment

    def choose_rule() -> Experiment:
        with st.spinner(_("Choosing the rule"), show_time=True):
            return experiment.with_decision_goal(goal)

    return get_or_compute(experiment, "rule", choose_rule, goal)


def get_related_experiment(experiment: Experiment, name: str, settings: Settings) -> Experiment:
    """Return an experiment on the same data with other `settings`."""
    return (
        experiment
        if settings == experiment.settings
        else get_or_run_experiment(experiment, name, settings)
    )


def get_or_run_experiment(owner: object, name: str, settings: Settings) -> Experiment:
    state = get_state()

    def train_model() -> Experiment:
        with st.spinner(_("Tuning") if settings.is_tuned else _("Training"), show_time=True):
            return run_experiment(state.dataset, settings)

    return state.cache.get_or_compute(owner, name, train_model, settings)


def get_or_compute[T](
    experiment: Experiment, name: Hashable, compute: Callable[[], T], inputs: object = None
) -> T:
    return get_state().cache.get_or_compute(experiment, name, compute, inputs)


def get_ranking(experiment: Experiment) -> pd.DataFrame:
    def compute_ranking() -> pd.DataFrame:
        if not experiment.has_rows:
            return pd.DataFrame(
                {"feature": rank_features_by_distance(experiment.model)}, dtype=object
            )
        with st.spinner(_("Ranking the features")):
            return rank_features(experiment.model, *experiment.train)

    return get_or_compute(experiment, "ranking", compute_ranking)


def get_top_features(experiment: Experiment, max_count: int) -> list[str]:
    """Return all features in the table's order if they fit, or else the best, best first."""
    if len(experiment.features) <= max_count:
        return experiment.features
    return list(get_ranking(experiment)["feature"].iloc[:max_count])


def get_ordered_features(experiment: Experiment) -> list[str]:
    """Return all features: in the table's order if they fit on one page, or else best first."""
    if len(experiment.features) <= FEATURES_PER_PAGE:
        return experiment.features
    return list(get_ranking(experiment)["feature"])


def filter_features(experiment: Experiment, features: list[str], *types: FeatureType) -> list[str]:
    return [name for name in features if experiment.dataset.feature_types[name] in types]


def get_current_row() -> CurrentRow:
    """Return the row in Classify, which at first is the middle row, or one with a readable text."""
    state = get_state()
    if state.source.saved_model:
        return state.get_option(shared.ROW) or CurrentRow(get_row(state.dataset.features, 0))
    return state.get_option(shared.ROW) or state.cache.get_or_compute(
        state.dataset, "first_row", lambda: _select_first_row(state.dataset)
    )


def _select_first_row(dataset: Dataset) -> CurrentRow:
    index = len(dataset) // 2
    if texts := [name for name, each in dataset.feature_types.items() if each is FeatureType.TEXT]:
        index = find_readable_text(dataset.features[texts[0]], dataset.labels.codes)
    return CurrentRow(get_row(dataset.features, index), index)
