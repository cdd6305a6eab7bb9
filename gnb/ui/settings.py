"""The experiment's settings, from a visitor's options."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, NamedTuple

from gnb.errors import SettingsError
from gnb.experiment import Settings, SplitSettings, Variant, find_unsuited_features
from gnb.ui.decision_goal import build_decision_goal
from gnb.ui.options import shared
from gnb.ui.options.evaluate import USE_RULE
from gnb.ui.options.shared import ModelMode, PriorRule
from gnb.ui.options.types import AnyOption
from gnb.ui.state import AppState


def get_split_settings(state: AppState) -> SplitSettings:
    return SplitSettings(
        state.get_option(shared.TEST_PERCENT) / 100,
        state.get_option(shared.SEED),
        state.get_option(shared.STRATIFY),
        state.get_option(shared.USE_GROUPS),
    )


def get_excluded_features(state: AppState) -> tuple[str, ...]:
    """An upload's list may name columns that have since been given another role."""
    features = state.dataset.feature_types
    return tuple(name for name in state.get_option(shared.EXCLUDED_FEATURES) if name in features)


def set_split_option[T](state: AppState, option: AnyOption[T], value: T) -> None:
    """Change the split, and record under which split the features were chosen."""
    splits = state.get_option(shared.SELECTION_SPLITS) or (get_split_settings(state),)
    state.set_option(option, value)
    if get_excluded_features(state):
        _set_selection_splits(state, splits)


def set_excluded_features(state: AppState, features: Iterable[str]) -> None:
    """Change the features. The current split's training rows now count as having chosen them."""
    state.set_option(shared.EXCLUDED_FEATURES, tuple(dict.fromkeys(features)))
    earlier = state.get_option(shared.SELECTION_SPLITS) if get_excluded_features(state) else ()
    _set_selection_splits(state, (*earlier, get_split_settings(state)))


def _set_selection_splits(state: AppState, splits: tuple[SplitSettings, ...]) -> None:
    distinct = tuple(dict.fromkeys(splits))
    state.set_option(
        shared.SELECTION_SPLITS, () if distinct == (get_split_settings(state),) else distinct
    )


def get_prior_weights(state: AppState) -> list[float]:
    n_classes = len(state.dataset.class_names)
    weights = map(state.get_option, shared.PRIOR_WEIGHTS[:n_classes])
    return [float(f"{1 / n_classes:.3g}") if weight is None else weight for weight in weights]


def _get_priors(state: AppState) -> tuple[float, ...] | Literal["equal"] | None:
    rule = state.get_option(shared.PRIOR_RULE)
    if rule is PriorRule.TYPED and any(weights := get_prior_weights(state)):
        return tuple(weight / sum(weights) for weight in weights)
    return "equal" if rule is PriorRule.EQUAL else None


class VariantCheck(NamedTuple):
    unsuited_features: list[str]
    error: SettingsError | None


def check_variant(state: AppState) -> VariantCheck:
    variant, excluded = state.get_option(shared.VARIANT), get_excluded_features(state)

    def run_check() -> VariantCheck:
        features = [name for name in state.dataset.feature_types if name not in excluded]
        try:
            unsuited = find_unsuited_features(state.dataset, features, variant) if features else []
        except SettingsError as error:
            return VariantCheck([], error.with_traceback(None))
        return VariantCheck(unsuited, None)

    return state.cache.get_or_compute(state.source, "variant", run_check, (variant, excluded))


def build_settings(state: AppState) -> Settings:
    """Return the settings to train with. A variant that suits no feature becomes automatic."""
    settings = Settings(
        get_split_settings(state),
        Variant.AUTOMATIC if check_variant(state).error else state.get_option(shared.VARIANT),
        priors=_get_priors(state),
        var_smoothing=state.get_option(shared.SMOOTHING["var_smoothing"]),
        alpha=state.get_option(shared.SMOOTHING["alpha"]),
        excluded_features=get_excluded_features(state),
        selection_splits=state.get_option(shared.SELECTION_SPLITS),
        decision_goal=build_decision_goal(state) if state.get_option(USE_RULE) else None,
    )
    return replace(settings, is_tuned=state.get_option(shared.MODEL) is ModelMode.TUNED)
