"""The lesson, step by step."""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

import streamlit as st

from gnb.data import Role
from gnb.i18n import N_, _, bind_language, translate_name
from gnb.inspection.worked_example import WorkedExample
from gnb.lesson import derivations, working
from gnb.lesson.training import Conventions
from gnb.lesson.working import WorkingRow
from gnb.markdown import escape_markdown, format_class, format_names
from gnb.plot.theme import MAX_CLASSES, ClassSelection
from gnb.plot.worked_example import Layer, build_worked_example_figure
from gnb.ui.components.charts import render_chart
from gnb.ui.options import shared
from gnb.ui.options.learn import LESSON_STEP, LessonStep
from gnb.ui.state import control_widget, get_state
from gnb.ui.views.learn.statements import get_statement, get_step_name
from gnb.ui.views.learn.table_source import TableSource
from gnb.ui.views.learn.usage import render_usage
from gnb.ui.views.learn.working_table import render_derivations, render_working_table

# A longer product is no line of arithmetic. Its factors are all in the table.
_MAX_WRITTEN_FACTORS = 30
# Below about 1e-99, a calculator shows 0.
_MIN_CALCULATOR_LOG = -228


class _Step(NamedTuple):
    layer: Layer
    caption: str
    build_rows: Callable[[WorkedExample], list[WorkingRow]] | None


_STEPS = {
    LessonStep.BAYES_RULE: _Step(
        Layer.SAMPLES, N_("What each class showed in training."), working.build_answer_rows
    ),
    LessonStep.PRIORS: _Step(
        Layer.PRIORS,
        N_("New: the priors, which hold before anything is measured."),
        lambda example: [working.build_prior_row(example)],
    ),
    LessonStep.DISTRIBUTIONS: _Step(
        Layer.DISTRIBUTIONS,
        N_("New: what each class expects of this feature."),
        working.build_parameter_rows,
    ),
    LessonStep.LIKELIHOODS: _Step(
        Layer.LIKELIHOODS,
        N_("New: where each class stands at the value to classify."),
        working.build_factor_rows,
    ),
    LessonStep.PRODUCT: _Step(
        Layer.PRODUCT,
        N_("New: the products. One poor fit is enough to sink a class."),
        working.build_product_rows,
    ),
    LessonStep.LOG_SUM: _Step(
        Layer.LOG_SUM, N_("New: the sums of logs. The highest one wins."), working.build_log_rows
    ),
    LessonStep.POSTERIOR: _Step(
        Layer.POSTERIOR, N_("New: the posterior probabilities, which add up to 1."), None
    ),
}


def render_step(
    lesson_step: LessonStep, source: TableSource, example: WorkedExample, conventions: Conventions
) -> None:
    table = source.table
    if lesson_step is LessonStep.USAGE:
        render_usage()
        return
    step, working_area = _STEPS[lesson_step], st.container()
    feature_index = _select_feature(source, example)
    feature, ranked = table.columns[feature_index], example.explanation.ranked_classes
    classes = ClassSelection(example.class_names, sorted(ranked[:MAX_CLASSES]))
    if derive := _get_feature_derivation(lesson_step, example, feature):
        render_derivations(derive, classes)
    spec = build_worked_example_figure(example, feature, classes, step.layer)
    render_chart(spec, _("Lesson"), _(step.caption))
    with working_area:
        statement = get_statement(lesson_step, table.get_role(feature_index), conventions)
        st.markdown(f"{_(statement.sentence)}\n\n$\\displaystyle {statement.formula}$")
        if step.build_rows:
            render_working_table(step.build_rows(example), example.class_names, lesson_step.name)
        if derive := _get_class_derivation(lesson_step, example):
            render_derivations(derive, classes)
        if lesson_step is not LessonStep.PRIORS:
            _render_notes(example, conventions)


def select_step(roles: Collection[Role]) -> LessonStep:
    state = get_state()
    current, steps = state.get_option(LESSON_STEP), list(LessonStep)
    by_name = {get_step_name(step, roles): step for step in steps}
    index = steps.index(current)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.segmented_control(
            _("Step"),
            list(by_name),
            format_func=bind_language(translate_name),
            required=True,
            label_visibility="collapsed",
            size="small",
            width="stretch",
            **control_widget(
                LESSON_STEP.name,
                get_step_name(current, roles),
                lambda name: state.set_option(LESSON_STEP, by_name[name]),
            ),
        )
        for label, target in ((_("Back"), index - 1), (_("Next"), index + 1)):
            st.button(
                label,
                on_click=state.set_option,
                args=(LESSON_STEP, steps[target % len(steps)]),
                disabled=not 0 <= target < len(steps),
                type="primary" if target > index else "secondary",
                size="small",
            )
    return current


def _select_feature(source: TableSource, example: WorkedExample) -> int:
    """Return the column index of the feature to draw. At first, it is one that gives a factor."""
    state, table, option = get_state(), source.table, source.feature_option
    by_name = {table.columns[index]: index for index in table.feature_indices}
    names = {source.column_ids[index]: name for name, index in by_name.items()}
    default = str(example.factors[0].feature) if example.factors else next(iter(by_name))
    name = names.get(state.get_option(option) or "", default)
    if len(by_name) > 1:
        st.selectbox(
            _("Feature"),
            list(by_name),
            format_func=bind_language(translate_name),
            **control_widget(
                f"lesson-feature/{source.key}",
                name,
                lambda new: state.set_option(option, source.column_ids[by_name[new]]),
            ),
        )
    return by_name[name]


def _get_feature_derivation(
    step: LessonStep, example: WorkedExample, feature: str
) -> Callable[[int], list[str]] | None:
    derive = {
        LessonStep.DISTRIBUTIONS: derivations.derive_parameters,
        LessonStep.LIKELIHOODS: derivations.derive_density,
    }.get(step)
    return partial(derive, example, feature) if derive and feature in example.gaussians else None


def _get_class_derivation(
    step: LessonStep, example: WorkedExample
) -> Callable[[int], list[str]] | None:
    if step is LessonStep.PRODUCT and len(example.factors) <= _MAX_WRITTEN_FACTORS:
        return partial(working.derive_product, example)
    if step is not LessonStep.POSTERIOR:
        return None
    is_tiny = example.joint_log_proba.max() < _MIN_CALCULATOR_LOG
    return partial(
        derivations.derive_posterior if is_tiny else working.derive_normalization, example
    )


def _render_notes(example: WorkedExample, conventions: Conventions) -> None:
    if unused := example.find_unused_features():
        st.caption(
            _(
                "Left out, being missing, constant or never seen in training: {features}.",
                features=format_names(unused, 5),
            )
        )
    if outliers := example.explanation.find_outlier_features():
        st.caption(
            _(
                "These values resemble no class. Check the values and units of {features}.",
                features=format_names(outliers, 5),
            )
        )
    if (zero_count := example.find_zero_count()) is None:
        return
    factor, class_index = zero_count
    names = {
        "value": escape_markdown(working.format_factor_label(factor)),
        "name": format_class(example.class_names[class_index]),
    }
    alpha = float(not conventions.alpha)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(
            _("{value} has a **count of 0** in {name}, which smoothing cures.", **names)
            if conventions.alpha
            else _(
                "{value} has a **count of 0** in {name}, so its product is 0 whatever the other "
                "factors say.",
                **names,
            ),
            width="stretch",
        )
        st.button(
            _("Set α to {alpha:g}", alpha=alpha),
            on_click=get_state().set_option,
            args=(shared.SMOOTHING["alpha"], alpha),
            size="small",
        )
