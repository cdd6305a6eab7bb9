"""Exercises: a teacher's choices and files, and a student's marked steps."""

from urllib.parse import urlencode

import pandas as pd
import streamlit as st

from gnb.exercises.exercise import Exercise, ExerciseKind, ExerciseSize, ExerciseSpec
from gnb.exercises.generation import generate_exercise
from gnb.exercises.sheets import build_sheet_html, build_solution_html
from gnb.formatting import join_sentences
from gnb.i18n import _, get_language, get_language_name, list_languages, use_language
from gnb.markdown import escape_markdown
from gnb.ui.components.downloads import render_download
from gnb.ui.components.inputs import bind_option, select_choice
from gnb.ui.options import learn, shared
from gnb.ui.options.learn import Divisor, LearnTab
from gnb.ui.state import AppState, get_state
from gnb.ui.views.learn.answer_form import render_answer_form


def render_exercises() -> None:
    state = get_state()
    exercise, headline_area = generate_exercise(_get_spec(state)), st.container()
    if not state.get_option(learn.IS_STUDENT):
        _render_teacher_controls(exercise)
    task_area, answer_area = st.columns([1, 1.3], gap="medium")
    with task_area:
        st.markdown(join_sentences(map(escape_markdown, exercise.list_instructions())))
        header, *rows = exercise.build_rows()
        st.dataframe(
            pd.DataFrame(rows, columns=header), hide_index=True, height="content", row_height=22
        )
        if state.get_option(learn.IS_STUDENT):
            _render_file(_("Sheet to print"), exercise, get_language(), is_solution=False)
    with answer_area:
        render_answer_form(exercise, headline_area)


def _get_spec(state: AppState) -> ExerciseSpec:
    """Return the chosen exercise. A convention that its kind does not use keeps its default."""
    spec = ExerciseSpec(
        state.get_option(learn.EXERCISE_KIND),
        state.get_option(learn.EXERCISE_SIZE),
        state.get_option(learn.EXERCISE_SEED),
    )
    if spec.kind.has_numbers:
        spec = spec._replace(ddof=state.get_option(learn.DIVISOR).ddof)
    if spec.kind.has_counts:
        spec = spec._replace(uses_smoothing=state.get_option(learn.EXERCISE_SMOOTHING))
    return spec


def build_student_link(spec: ExerciseSpec) -> str:
    """Return the address of the exercise alone. It spells out defaults, which may change."""
    parameters = {
        learn.LEARN_TAB.name: LearnTab.EXERCISES,
        learn.EXERCISE_KIND.name: spec.kind,
        learn.EXERCISE_SIZE.name: spec.size,
        learn.EXERCISE_SEED.name: spec.seed,
        learn.IS_STUDENT.name: "true",
    }
    if spec.ddof:
        parameters[learn.DIVISOR.name] = "by-n-1"
    if not spec.uses_smoothing:
        parameters[learn.EXERCISE_SMOOTHING.name] = "false"
    return f"{st.context.url or '/learn'}?{urlencode(parameters)}"


def _render_teacher_controls(exercise: Exercise) -> None:
    kind = exercise.spec.kind
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        select_choice(_("Kind"), learn.EXERCISE_KIND, list(ExerciseKind), width=135)
        select_choice(_("Size"), learn.EXERCISE_SIZE, list(ExerciseSize), width=115)
        st.number_input(
            _("Seed"), 0, shared.MAX_SEED, width=130, **bind_option(learn.EXERCISE_SEED)
        )
        if kind.has_numbers:
            select_choice(_("Variance divisor"), learn.DIVISOR, list(Divisor), width=120)
        if kind.has_counts:
            st.checkbox(_("Laplace smoothing"), **bind_option(learn.EXERCISE_SMOOTHING))
        with st.popover(_("Link and print"), type="primary"):
            st.markdown(_("The students' link shows the task and marks it, without the solution."))
            st.code(build_student_link(exercise.spec), language=None, wrap_lines=True)
            for language in list_languages():
                with st.container(horizontal=True):
                    name = get_language_name(language)
                    _render_file(_("Sheet ({language})", language=name), exercise, language, False)
                    _render_file(
                        _("Solution ({language})", language=name), exercise, language, True
                    )


def _render_file(label: str, exercise: Exercise, language: str, is_solution: bool) -> None:
    def build_html() -> str:
        with use_language(language):
            return (build_solution_html if is_solution else build_sheet_html)(exercise)

    kind, size, seed = exercise.spec[:3]
    stem = f"{'solution' if is_solution else 'exercise'}-{kind.name}-{size.name}-{seed}-{language}"
    render_download(label, f"{stem.lower()}.html", build_html)
