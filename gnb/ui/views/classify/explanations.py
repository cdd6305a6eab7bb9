"""Why one row got its class, and what would change it."""

from functools import partial
from pathlib import Path

import streamlit as st

from gnb.formatting import format_odds, format_relative_to, format_value, join_sentences
from gnb.i18n import N_, _, bind_language, translate_name
from gnb.inspection.counterfactuals import (
    Counterfactual,
    Edit,
    compute_ice_curve,
    find_counterfactuals,
)
from gnb.inspection.distributions import summarize_distribution
from gnb.inspection.local import LocalExplanation
from gnb.live.messages import Frame
from gnb.live.text import parse_markdown
from gnb.markdown import format_class, format_name, format_token
from gnb.plot.distributions import build_distribution_figure
from gnb.plot.explanation import build_ice_figure, build_waterfall_figure
from gnb.plot.theme import ClassSelection
from gnb.ui.components.inputs import select_name, select_page
from gnb.ui.components.live import PANEL_MODULE
from gnb.ui.options import shared
from gnb.ui.options.classify import REFERENCE_CLASS, VARIED_FEATURE
from gnb.ui.results import FEATURES_PER_PAGE
from gnb.ui.state import control_widget, get_state
from gnb.ui.views.classify.live_row import LiveRow

_EVIDENCE_MODULE = Path(__file__).with_name("static") / "evidence.js"
_MAX_CURVE_CLASSES = 4
_MAX_SEARCHED_FEATURES = 100
_MAX_COUNTERFACTUALS = 4
_EDIT_TEMPLATES = {
    Edit.RAISE_ABOVE: N_("{feature} above {value} gives **{name}**"),
    Edit.LOWER_BELOW: N_("{feature} below {value} gives **{name}**"),
    Edit.SET_NUMBER: N_("{feature} at {value} gives **{name}**"),
    Edit.SET_CATEGORY: N_("{feature} set to {value} gives **{name}**"),
    Edit.REMOVE_TOKEN: N_("{feature} without “{value}” gives **{name}**"),
}


def render_evidence(row: LiveRow) -> None:
    names = row.context.class_names

    def build_frame(explanation: LocalExplanation) -> Frame:
        if (reference := row.select_reference_class(explanation)) is None:
            caption = _("There is no other class to weigh the evidence against.")
            return {"caption": parse_markdown(caption)}
        caption = _(
            "The bars add up to the log odds of {predicted} against {reference}: "
            "odds of **{odds}**.",
            predicted=format_class(names[explanation.predicted_class]),
            reference=format_class(names[reference]),
            odds=format_odds(explanation.compute_log_odds(reference)),
        )
        figure = build_waterfall_figure(explanation, reference, names)
        return {"figure": figure, "caption": parse_markdown(caption)}

    row.render_view(_EVIDENCE_MODULE, "row-evidence", build_frame, {"name": _("Evidence")})
    if len(names) > 2:
        _render_reference_menu(list(names))


def _render_reference_menu(names: list[str]) -> None:
    state, option = get_state(), REFERENCE_CLASS
    current = state.get_option(option) if state.get_option(option) in names else None
    st.selectbox(
        _("Against"),
        names,
        None,
        format_func=bind_language(lambda name: _("Against {name}", name=translate_name(name))),
        placeholder=_("Against the runner-up"),
        label_visibility="collapsed",
        width=260,
        **control_widget(state.make_key(option.name), current, partial(state.set_option, option)),
    )


def render_curves(row: LiveRow) -> None:
    context = row.context
    chart_area, ordered = st.container(), context.get_ordered_names()
    names = ordered[select_page(len(ordered), FEATURES_PER_PAGE, "marked")]
    features = [context.features[name] for name in names]
    standardize = get_state().get_option(shared.STANDARDIZE)

    def build_frame(explanation: LocalExplanation) -> Frame:
        summaries = [
            summarize_distribution(context.model, each, standardize, explanation.row.get(each))
            for each in features
        ]
        classes = ClassSelection.from_scores(
            context.class_names, explanation.log_proba, _MAX_CURVE_CLASSES
        )
        caption = [
            _("The higher a class stands at this row's value, the more that feature speaks for it.")
        ]
        if any(summary.is_highlighted for summary in summaries):
            caption.append(_("The vertical line marks the value."))
        if classes.is_partial:
            caption.append(_("The most probable classes are shown."))
        figure = build_distribution_figure(summaries, classes, 110 if len(features) > 2 else 220)
        return {"figure": figure, "caption": parse_markdown(join_sentences(caption))}

    with chart_area:
        row.render_view(PANEL_MODULE, "row-curves", build_frame, {"name": _("Marked curves")})


def render_what_if(row: LiveRow) -> None:
    context = row.context
    X = context.training_rows
    searched = [context.features[name] for name in context.get_top_names(_MAX_SEARCHED_FEATURES)]

    def build_list_frame(explanation: LocalExplanation) -> Frame:
        found = find_counterfactuals(explanation, X, searched)[:_MAX_COUNTERFACTUALS]
        if found:
            title = f"**{_('The smallest changes that flip it')}**"
        else:
            title = _("No single change within the range of the training rows flips this answer.")
        items = [parse_markdown(_describe_counterfactual(each, explanation)) for each in found]
        return {"list": {"title": parse_markdown(title), "items": items}}

    row.render_view(PANEL_MODULE, "row-counterfactuals", build_list_frame)
    if len(searched) < len(context.features):
        st.caption(_("The best {count} features were searched.", count=len(searched)))
    feature = select_name(
        _("Feature to move"),
        VARIED_FEATURE,
        context.get_ordered_names(),
        context.get_top_names(1)[0],
        has_label=False,
    )

    def build_curve_frame(explanation: LocalExplanation) -> Frame:
        curve = compute_ice_curve(explanation, X, context.features[feature])
        classes = ClassSelection.from_scores(context.class_names, curve.proba.max(axis=0), 6)
        caption = [_("This feature moves and the others stay.")]
        if curve.crossings:
            caption.append(_("Dotted lines mark where the answer flips."))
        figure = build_ice_figure(curve, classes)
        return {"figure": figure, "caption": parse_markdown(join_sentences(caption))}

    row.render_view(PANEL_MODULE, "row-what-if", build_curve_frame, {"name": _("What if")})


def _describe_counterfactual(counterfactual: Counterfactual, explanation: LocalExplanation) -> str:
    feature, edit, value, new_class, distance = counterfactual
    current = explanation.row.get(feature)
    is_boundary = edit in (Edit.RAISE_ABOVE, Edit.LOWER_BELOW)
    text = (
        format_relative_to(float(value or 0), float(current or 0))
        if is_boundary
        else format_value(value)
    )
    change = _(
        _EDIT_TEMPLATES[edit],
        feature=format_name(feature),
        value=format_token(text),
        name=format_class(explanation.model.classes_[new_class]),
    )
    if not (is_boundary or edit is Edit.SET_NUMBER):
        return change
    return _(
        "{change} (now {current}; {distance:.2g} standard deviations away)",
        change=change,
        current=format_value(current),
        distance=distance,
    )
