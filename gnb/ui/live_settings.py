"""The channel of the settings that can be dragged: test share, priors and smoothing."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np

from gnb.errors import InputError
from gnb.i18n import Message
from gnb.live.messages import Value, cache_latest, read_number
from gnb.model import compute_class_prior, replace_priors
from gnb.ui.cache import ResultCache
from gnb.ui.components.live import LiveChannel
from gnb.ui.options import shared
from gnb.ui.options.overview import MATRIX_CELL
from gnb.ui.options.shared import PriorRule
from gnb.ui.settings import build_settings, get_split_settings, set_split_option
from gnb.ui.state import AppState


def build_settings_channel(state: AppState) -> LiveChannel:
    """A prior enters the value only when it is edited, under the name of its option.

    The value also has the selected cell of the confusion matrix, whose view is on this channel.
    """
    cell, names = state.get_option(MATRIX_CELL), state.dataset.class_names
    value = {
        shared.TEST_PERCENT.name: state.get_option(shared.TEST_PERCENT),
        **{option.name: state.get_option(option) for option in shared.SMOOTHING.values()},
        "cell": list(map(names.index, cell)) if cell and set(cell) <= set(names) else None,
    }
    return LiveChannel(state.make_key("settings"), value, partial(_apply_changes, state))


def read_cell(value: Value, n_classes: int) -> tuple[int, int] | None:
    """Return the indices of the true and the predicted class, if a cell is selected."""
    match value.get("cell"):
        case None:
            return None
        case [int(row), int(column)] if 0 <= row < n_classes and 0 <= column < n_classes:
            return row, column
    raise InputError(Message("invalid_cell", "The confusion matrix has no such cell."))


def compute_priors(state: AppState) -> np.ndarray:
    """Return the priors that the current settings give, without training."""
    dataset, priors = state.dataset, build_settings(state).priors
    classes, split = np.asarray(dataset.labels.categories), get_split_settings(state)
    class_count = np.ones(len(classes))
    if priors is None:
        count_classes = partial(split.count_training_classes, dataset)
        class_count = state.cache.get_or_compute(state.source, "class_counts", count_classes, split)
    return compute_class_prior(priors, classes, class_count)


def _apply_changes(state: AppState, changes: Value) -> None:
    test, names = shared.TEST_PERCENT, state.dataset.class_names
    if test.name in changes:
        limits = shared.MIN_TEST_PERCENT, shared.MAX_TEST_PERCENT
        if (percent := round(read_number(changes, test.name, *limits))) != state.get_option(test):
            set_split_option(state, test, percent)
    for option in shared.SMOOTHING.values():
        if option.name in changes:
            state.set_option(option, read_number(changes, option.name, 0, shared.MAX_SMOOTHING))
    edited_priors = {
        index: read_number(changes, option.name, 0, 1)
        for index, option in enumerate(shared.PRIOR_WEIGHTS[: len(names)])
        if option.name in changes
    }
    if edited_priors:
        priors = replace_priors(compute_priors(state), edited_priors)
        state.set_option(shared.PRIOR_RULE, PriorRule.TYPED)
        for prior_option, prior in zip(shared.PRIOR_WEIGHTS, priors, strict=False):
            state.set_option(prior_option, float(f"{prior:.4g}"))
    if "cell" in changes:
        cell = read_cell(changes, len(names))
        state.set_option(MATRIX_CELL, (names[cell[0]], names[cell[1]]) if cell else None)


def make_draft_reader(state: AppState) -> Callable[[Value], AppState]:
    """Return a function that gives the state which committing a value would lead to.

    It works on copies, so a handler can call it while the script changes `state`.
    """
    snapshot = replace(_copy_options(state), cache=ResultCache())

    def read_draft(value: Value) -> AppState:
        draft = _copy_options(snapshot)
        _apply_changes(draft, value)
        draft.settings = build_settings(draft)
        return draft

    return cache_latest(read_draft)


def _copy_options(state: AppState) -> AppState:
    return replace(
        state,
        tab=copy(state.tab),
        values=dict(state.values),
        builtin_values=dict(state.builtin_values),
    )
