"""The split and model controls that all pages share."""

from functools import partial

import streamlit as st

from gnb.experiment import Settings, Variant, find_smoothing_parameters
from gnb.formatting import format_list
from gnb.i18n import _, bind_language, ngettext, translate_name
from gnb.markdown import escape_markdown, format_name, format_names
from gnb.ui.components.inputs import bind_option, select_choice, select_segment
from gnb.ui.components.setting_sliders import (
    render_prior_sliders,
    render_smoothing_sliders,
    render_test_share_slider,
)
from gnb.ui.options import shared
from gnb.ui.options.registry import OPTIONS
from gnb.ui.options.shared import ModelMode, PriorRule
from gnb.ui.options.types import Option
from gnb.ui.settings import (
    build_settings,
    check_variant,
    get_excluded_features,
    get_prior_weights,
    set_excluded_features,
    set_split_option,
)
from gnb.ui.state import AppState, WidgetArguments, control_widget

# With more classes, the sliders of the priors appear only once the priors are typed.
_MAX_VISIBLE_PRIORS = 3


def render_settings(state: AppState) -> Settings:
    settings = build_settings(state)
    if state.source.saved_model:
        st.caption(_("This model is saved, so its split and settings are fixed."))
        st.toggle(_("Large type"), **bind_option(shared.LARGE_TYPE))
        return settings
    render_test_share_slider(state)
    select_segment(
        _("Model"),
        shared.MODEL,
        list(ModelMode),
        width="stretch",
        help=_("Tuned chooses likelihoods, smoothing and weights from the training rows."),
    )
    with st.container(gap="xsmall"):
        _render_priors(state)
    if not settings.is_tuned:
        _render_smoothing(state, settings)
    st.toggle(_("Large type"), **bind_option(shared.LARGE_TYPE))
    with st.expander(_("More settings")):
        _render_more_settings(state)
    _render_changes(state, settings)
    if error := check_variant(state).error:
        st.warning(
            _(
                "{variant} does not suit this data, so Automatic is used. {cause}",
                variant=_(state.get_option(shared.VARIANT)),
                cause=escape_markdown(error),
            )
        )
    return settings


def _bind_split_option[T](state: AppState, option: Option[T]) -> WidgetArguments:
    return control_widget(
        option.name, state.get_option(option), partial(set_split_option, state, option)
    )


def _render_priors(state: AppState) -> None:
    is_typed = select_choice(_("Priors"), shared.PRIOR_RULE, list(PriorRule)) is PriorRule.TYPED
    n_classes = len(state.dataset.class_names)
    if is_typed or n_classes <= _MAX_VISIBLE_PRIORS:
        with st.container(height=170 if n_classes > 6 else "content"):
            render_prior_sliders(state)
    if is_typed:
        _render_prior_weights(state)


def _render_prior_weights(state: AppState) -> None:
    names, weights = state.dataset.class_names, get_prior_weights(state)
    area = st.expander(_("Type the priors"))
    with area.container(height=260 if len(names) > 4 else "content"):
        for name, weight, option in zip(names, weights, shared.PRIOR_WEIGHTS, strict=False):
            st.number_input(
                format_name(name),
                0.0,
                shared.MAX_PRIOR_WEIGHT,
                step=0.05,
                format="%.6g",
                **control_widget(
                    state.make_key(option.name), weight, partial(state.set_option, option)
                ),
            )
    if not any(weights):
        st.warning(_("The priors are all 0, so those of the data are used. Raise one."))
    elif abs(sum(weights) - 1) > 0.005:
        st.caption(
            _("These add up to {total:.4g}, so each is divided by that.", total=sum(weights))
        )


def _render_smoothing(state: AppState, settings: Settings) -> None:
    inputs = settings.variant, settings.excluded_features
    parameters = state.cache.get_or_compute(
        state.source, "smoothing", lambda: find_smoothing_parameters(state.dataset, *inputs), inputs
    )
    if parameters:
        render_smoothing_sliders(state, parameters)


def _render_more_settings(state: AppState) -> None:
    st.number_input(_("Seed"), 0, shared.MAX_SEED, **_bind_split_option(state, shared.SEED))
    st.toggle(_("Stratify"), **_bind_split_option(state, shared.STRATIFY))
    if select_choice(_("Variant"), shared.VARIANT, list(Variant)) is Variant.AUTOMATIC:
        st.caption(_("Gaussians for numbers, counts for categories and words."))
    elif unsuited := check_variant(state).unsuited_features:
        st.caption(
            _("It does not suit {features}, left on Automatic.", features=format_names(unsuited))
        )
    st.toggle(_("Standardise"), **bind_option(shared.STANDARDIZE))
    st.multiselect(
        _("Features switched off"),
        list(state.dataset.feature_types),
        format_func=bind_language(translate_name),
        placeholder=_("None"),
        select_all=False,
        **control_widget(
            state.make_key("off"),
            list(get_excluded_features(state)),
            partial(set_excluded_features, state),
        ),
    )


def _render_changes(state: AppState, settings: Settings) -> None:
    """Name the collapsed settings that differ from their defaults."""
    labels = {
        shared.SEED.name: _("seed"),
        shared.STRATIFY.name: _("stratify"),
        shared.VARIANT.name: _("variant"),
    }
    changed = [
        label
        for name, label in labels.items()
        if state.get_option(OPTIONS[name]) != OPTIONS[name].default
    ]
    if count := len(settings.excluded_features):
        changed.append(ngettext("{count:,} feature off", "{count:,} features off", count))
    if settings.decision_goal:
        changed.append(_("decision rule"))
    if changed:
        st.caption(_("Changed: {settings}.", settings=format_list(changed)))
