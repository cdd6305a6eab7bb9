"""The worked example: its answer, then the working beside the table."""

from collections.abc import Collection
from functools import partial

import streamlit as st

from gnb.data import Role
from gnb.i18n import _
from gnb.inspection.worked_example import WorkedExample
from gnb.lesson.table import EditedTable
from gnb.lesson.training import Conventions, train_lesson_model
from gnb.lesson.working import format_product
from gnb.markdown import escape_markdown, format_class, format_names
from gnb.ui.components.feedback import render_headline, report_errors
from gnb.ui.components.inputs import bind_option, select_segment
from gnb.ui.components.predictions import format_class_probability
from gnb.ui.options import shared
from gnb.ui.options.learn import DIVISOR, SMOOTHS_PRIOR, Divisor
from gnb.ui.state import AppState, control_widget, get_state
from gnb.ui.views.learn.steps import render_step, select_step
from gnb.ui.views.learn.table_panel import render_table_panel
from gnb.ui.views.learn.table_source import get_table_source

_MAX_ALPHA = 1e6


def render_lesson() -> None:
    state = get_state()
    source, headline_area = get_table_source(state), st.container()
    if source is None:
        render_headline(_("Enter the table of your exercise. The class of its question is “?”."))
        render_table_panel(state, None)
        return
    table = source.table
    roles = set(map(table.get_role, table.feature_indices))
    step = select_step(roles)
    working_area, table_area = st.columns([1.15, 1], gap="medium")
    # The inputs come first, so that a table which cannot be used can still be corrected.
    with table_area:
        render_table_panel(state, source)
    with working_area, report_errors():
        conventions = _select_conventions(state, roles)
        example = _work_example(state, table, conventions)
        with headline_area:
            render_headline(_describe_result(example))
        render_step(step, source, example, conventions)


def _select_conventions(state: AppState, roles: Collection[Role]) -> Conventions:
    alpha = shared.SMOOTHING["alpha"]
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        if Role.NUMBER in roles:
            select_segment(_("Variance divisor"), DIVISOR, list(Divisor), has_label=False)
        if state.get_option(SMOOTHS_PRIOR) or any(role is not Role.NUMBER for role in roles):
            st.markdown("α", width="content")
            st.number_input(
                _("Count smoothing (alpha)"),
                0.0,
                _MAX_ALPHA,
                step=1.0,
                format="%.12g",
                label_visibility="collapsed",
                width=70,
                **control_widget(
                    "lesson-alpha", state.get_option(alpha), partial(state.set_option, alpha)
                ),
            )
        st.checkbox(_("Smooth the prior"), **bind_option(SMOOTHS_PRIOR))
    return Conventions(
        state.get_option(DIVISOR).ddof, state.get_option(alpha), state.get_option(SMOOTHS_PRIOR)
    )


def _work_example(state: AppState, table: EditedTable, conventions: Conventions) -> WorkedExample:
    model = state.cache.get_or_compute(
        table.base,
        "lesson-model",
        lambda: train_lesson_model(table.build_dataset(), conventions),
        (table.training_signature, conventions),
    )
    question = table.build_question()
    return state.cache.get_or_compute(
        model, "lesson-example", lambda: model.build_worked_example(question), question
    )


def _describe_result(example: WorkedExample) -> str:
    explanation, names = example.explanation, example.class_names
    if not example.has_posterior:
        return _("Here every product is 0, so **no class wins**.")
    winner, runner_up = explanation.ranked_classes[:2]
    probability = format_class_probability(explanation, winner)
    if len(tied := explanation.tied_classes) > 1:
        return _(
            "It is a tie between {classes}, at {probability} each.",
            classes=format_names([names[index] for index in tied], 4),
            probability=probability,
        )
    return _(
        "**{name}** wins ({probability}), with a product of {product} against {other} "
        "for **{rival}**.",
        name=format_class(names[winner]),
        probability=probability,
        product=escape_markdown(format_product(example, winner)),
        other=escape_markdown(format_product(example, runner_up)),
        rival=format_class(names[runner_up]),
    )
