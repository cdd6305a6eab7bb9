"""An exercise's sheet and its worked solution, as separate HTML files for printing."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from gnb.exercises.exercise import Exercise
from gnb.exercises.steps import Solution, solve_exercise
from gnb.i18n import _, get_language
from gnb.lesson import derivations, working
from gnb.lesson.working import WorkingRow


class _Section(NamedTuple):
    """A table with a column per class. Each cell of `rows` is a list of lines."""

    heading: str
    rows: Sequence[tuple[str, list[list[str]]]]


@cache
def _get_environment() -> Environment:
    loader = PackageLoader("gnb.exercises")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined)


def build_sheet_html(exercise: Exercise) -> str:
    """Return the task with an empty box for each step, in the active language.

    Examples
    --------
    >>> from gnb.exercises.generation import ExerciseSpec, generate_exercise
    >>> build_sheet_html(generate_exercise(ExerciseSpec())).startswith("<!doctype html>")
    True
    """
    solution = solve_exercise(exercise)
    rows = [(group[0].label, [[""] for _step in group]) for group in solution.group_steps()]
    return _fill_template(
        exercise,
        solution,
        title=exercise.format_title(),
        name_line=_("Name:"),
        sections=[_Section(_("Your working"), rows)],
        conclusion=_("Predicted class:"),
    )


def build_solution_html(exercise: Exercise) -> str:
    """Return the task with all of its arithmetic, in the active language.

    Examples
    --------
    >>> from gnb.exercises.generation import ExerciseSpec, generate_exercise
    >>> "4/10 = 0.4" in build_solution_html(generate_exercise(ExerciseSpec()))
    True
    """
    solution = solve_exercise(exercise)
    predicted_index = solution.model_indices[solution.predicted_class]
    return _fill_template(
        exercise,
        solution,
        title=_("Solution: {title}", title=exercise.format_title()),
        name_line=None,
        sections=_list_solution_sections(solution),
        conclusion=_(
            "The predicted class is {name}, with a posterior probability of {probability}.",
            name=solution.example.class_names[predicted_index],
            probability=working.format_posterior(solution.example, predicted_index),
        ),
    )


def _fill_template(exercise: Exercise, solution: Solution, **content: object) -> str:
    header, *rows = exercise.build_rows()
    return (
        _get_environment()
        .get_template("sheet.html")
        .render(
            language=get_language(),
            instructions=exercise.list_instructions(),
            header=header,
            rows=rows,
            classes=solution.class_names,
            **content,
        )
    )


def _list_solution_sections(solution: Solution) -> list[_Section]:
    example = solution.example

    def format_lines(label: str, derive: Callable[[int], list[str]]) -> tuple[str, list[list[str]]]:
        return label, list(map(derive, solution.model_indices))

    def format_row(row: WorkingRow) -> tuple[str, list[list[str]]]:
        return format_lines(row.label, lambda index: [row.format_cell(index)])

    sections = [_Section(_("Priors"), [format_row(working.build_prior_row(example))])]
    for heading, derive in (
        (_("Means and standard deviations"), derivations.derive_parameters),
        (_("Densities"), derivations.derive_density),
    ):
        rows = [format_lines(str(x), partial(derive, example, x)) for x in example.gaussians]
        sections.append(_Section(heading, rows))
    pairs = zip(example.factors, working.build_factor_rows(example), strict=True)
    counts = [format_row(row) for factor, row in pairs if factor.value_index is not None]
    results = [
        format_lines(_("Product"), partial(working.derive_product, example)),
        format_lines(_("Posterior"), partial(working.derive_normalization, example)),
    ]
    sections += [_Section(_("Conditional probabilities"), counts), _Section(_("Result"), results)]
    return [section for section in sections if section.rows]
