"""The inputs for a student's steps, each marked as it is entered."""

from collections.abc import Mapping
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gnb.exercises.exercise import Exercise, ExerciseSpec
from gnb.exercises.marking import Mark, Outcome, mark_answers
from gnb.exercises.steps import Solution, Step, StepKey, solve_exercise
from gnb.formatting import join_sentences
from gnb.i18n import _, get_language
from gnb.markdown import escape_markdown, format_name
from gnb.ui.components.feedback import render_headline
from gnb.ui.state import control_widget, get_state

_ICONS = {
    Outcome.CORRECT: ":material/check_circle:",
    Outcome.WRONG: ":material/cancel:",
    Outcome.UNREADABLE: ":material/help:",
}
_FORM_HEIGHT = 500


def render_answer_form(exercise: Exercise, headline_area: DeltaGenerator) -> None:
    lesson, spec, solution = get_state().tab.lesson, exercise.spec, solve_exercise(exercise)
    answers = lesson.answers.get(spec, {})
    marks = mark_answers(solution, answers)
    # The form scrolls by itself, so that the table stays in view.
    with st.container(height=_FORM_HEIGHT, gap="xsmall"):
        for group in solution.group_steps():
            with st.container(gap="xxsmall"):
                st.markdown(f"**{escape_markdown(group[0].label)}**")
                with st.grid(len(group), min_column_width=90, gap="xsmall"):
                    for step, name in zip(group, solution.class_names, strict=True):
                        with st.container(gap="xxsmall"):
                            _render_step_input(spec, step, name, marks.get(step.key))
        is_predicted = _select_prediction(spec, solution)
    with headline_area:
        render_headline(_describe_progress(exercise, solution, marks, is_predicted))


def _save_answer(spec: ExerciseSpec, key: StepKey, text: str) -> None:
    lesson = get_state().tab.lesson
    lesson.answers = {**lesson.answers, spec: {**lesson.answers.get(spec, {}), key: text}}


def _render_step_input(spec: ExerciseSpec, step: Step, class_name: str, mark: Mark | None) -> None:
    text = get_state().tab.lesson.answers.get(spec, {}).get(step.key, "")
    key = "-".join(map(str, ["answer", *spec, *step.key]))
    st.text_input(
        escape_markdown(_("{step} in {name}", step=step.label, name=class_name)),
        placeholder=class_name,
        label_visibility="collapsed",
        autocomplete="off",
        **control_widget(key, text, partial(_save_answer, spec, step.key)),
    )
    if mark is not None:
        color = "green" if mark.outcome is Outcome.CORRECT else "red"
        st.markdown(
            f":{color}[{_ICONS[mark.outcome]}] {escape_markdown(_describe_mark(class_name, mark))}"
        )


def _describe_mark(class_name: str, mark: Mark) -> str:
    if mark.outcome is Outcome.CORRECT:
        return _("{name}: right.", name=class_name)
    if mark.outcome is Outcome.UNREADABLE:
        return _("Write a number, such as 0.375, 3/8 or 1.2e-4.")
    verdict = _("{name}: wrong.", name=class_name)
    return join_sentences([verdict, _(mark.mistake)]) if mark.mistake else verdict


def _select_prediction(spec: ExerciseSpec, solution: Solution) -> bool:
    """Return whether the student has chosen the right class."""
    lesson, names = get_state().tab.lesson, solution.class_names

    def save_prediction(class_index: int | None) -> None:
        lesson.predictions = {**lesson.predictions, spec: class_index}

    chosen = lesson.predictions.get(spec)
    st.segmented_control(
        f"**{_('Predicted class')}**",
        range(len(names)),
        format_func=lambda index: format_name(names[index]),
        **control_widget(f"prediction/{spec}/{get_language()}", chosen, save_prediction),
    )
    if chosen == solution.predicted_class:
        st.success(_("Right: this class has the highest posterior."))
    elif chosen is not None:
        st.error(_("Wrong: choose the class with the highest posterior."))
    return chosen == solution.predicted_class


def _describe_progress(
    exercise: Exercise, solution: Solution, marks: Mapping[StepKey, Mark], is_predicted: bool
) -> str:
    count = is_predicted + sum(mark.outcome is Outcome.CORRECT for mark in marks.values())
    total = len(solution.steps) + 1
    if count == total:
        return _("**All {total} steps are right.**", total=total)
    for step in solution.steps:
        if step.key in marks and marks[step.key].outcome is not Outcome.CORRECT:
            return _(
                "{count} of {total} steps are right. Look again at **{step} in {name}**.",
                count=count,
                total=total,
                step=escape_markdown(step.label),
                name=format_name(solution.class_names[step.key.class_index]),
            )
    if count:
        return _("{count} of {total} steps are right so far.", count=count, total=total)
    return _(
        "{title}: enter each step to have it marked.",
        title=escape_markdown(exercise.format_title()),
    )
