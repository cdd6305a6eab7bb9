"""Marking a student's entries, and recognizing how a wrong one came about."""

import math
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from gnb.exercises.steps import Mistake, Quantity, Solution, Step, StepKey, Values

MAX_ANSWER_LENGTH = 60
# Rounding to 3 significant digits changes a value by at most 0.5%. A product gathers several.
_TOLERANCE = 0.0051
_PRODUCT_TOLERANCE = 0.015
_EXACT_QUANTITIES = (Quantity.MEAN, Quantity.VARIANCE, Quantity.STD)
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_TERM = rf"-?{_NUMBER}|\({_NUMBER}(?:\+{_NUMBER})*\)"
_ANSWER = re.compile(rf"=?({_TERM})(?:/({_TERM}))?(%?)")
_POWER_OF_TEN = re.compile(r"[×x*·]10\^?\(?(-\d+)\)?")


class Outcome(Enum):
    CORRECT = auto()
    WRONG = auto()
    UNREADABLE = auto()


class Mark(NamedTuple):
    """`mistake` is None where the cause of a wrong value is not recognized."""

    outcome: Outcome
    mistake: Mistake | None = None


def parse_answer(text: str) -> float | None:
    """Return the value of a decimal, a percentage or a fraction, or None if `text` is none.

    Examples
    --------
    >>> [parse_answer(text) for text in ("3/8", "(2+1)/(4+2)", "0,25", "5×10^-3", "40%", "1/0")]
    [0.375, 0.5, 0.25, 0.005, 0.4, None]
    """
    text = "".join(unicodedata.normalize("NFKC", text).lower().split())
    text = _POWER_OF_TEN.sub(r"e\1", text.translate(str.maketrans("−,。÷", "-../")))
    if len(text) > MAX_ANSWER_LENGTH or (match := _ANSWER.fullmatch(text)) is None:
        return None
    numerator, denominator = (
        sum(map(float, re.findall(rf"-?{_NUMBER}", term or "1"))) for term in match.group(1, 2)
    )
    if not denominator:
        return None
    value = numerator / denominator / (100 if match[3] else 1)
    return value if math.isfinite(value) else None


def mark_answers(solution: Solution, answers: Mapping[StepKey, str]) -> dict[StepKey, Mark]:
    """Return a mark for each of `answers` that is not blank, in the order of the steps.

    Examples
    --------
    >>> from gnb.exercises.generation import ExerciseSpec, generate_exercise
    >>> from gnb.exercises.steps import solve_exercise
    >>> solution = solve_exercise(generate_exercise(ExerciseSpec()))
    >>> std = next(step for step in solution.steps if step.key.quantity is Quantity.STD)
    >>> mark_answers(solution, {std.key: str(std.expected**2)})[std.key].mistake.name
    'VARIANCE_AS_STD'
    """
    mistakes = dict.fromkeys(mistake for step in solution.steps for mistake in step.mistakes)
    mistaken_values = {mistake: _apply_mistake(solution, mistake) for mistake in mistakes}
    # The student's own values, with a blank filled in from the values before it.
    own_values: dict[StepKey, float] = {}
    marks: dict[StepKey, Mark] = {}
    for step in solution.steps:
        own_values[step.key] = derived = _evaluate_step(step, own_values)
        if not (text := answers.get(step.key, "").strip()):
            continue
        if (value := parse_answer(text)) is None:
            marks[step.key] = Mark(Outcome.UNREADABLE)
            continue
        has_error = any(mark.outcome is Outcome.WRONG for mark in marks.values())
        candidates = {mistake: values[step.key] for mistake, values in mistaken_values.items()}
        for mistake in step.mistakes:
            # The mistake may also be applied to values that were already wrong.
            other = _evaluate_step(step, own_values, mistake)
            if not _is_close(step, value, candidates[mistake]) and other != derived:
                candidates[mistake] = other
        if _is_correct(step, value, None if has_error else derived, candidates):
            marks[step.key] = Mark(Outcome.CORRECT)
        else:
            candidates[Mistake.CARRIED_ERROR] = derived
            marks[step.key] = Mark(Outcome.WRONG, _find_mistake(solution, step, value, candidates))
        own_values[step.key] = value
    return marks


def _evaluate_step(step: Step, values: Values, mistake: Mistake | None = None) -> float:
    formula = step.mistakes.get(mistake, step.formula) if mistake else step.formula
    # A student's value may be 0, negative or huge.
    with suppress(ArithmeticError, ValueError):
        return formula(values) if formula else step.expected
    return math.nan


def _apply_mistake(solution: Solution, mistake: Mistake) -> Values:
    """Return the values of a student who makes `mistake` throughout, and no other."""
    values: dict[StepKey, float] = {}
    for step in solution.steps:
        values[step.key] = _evaluate_step(step, values, mistake)
    return values


def _is_close(step: Step, value: float, reference: float) -> bool:
    is_product = step.key.quantity in (Quantity.PRODUCT, Quantity.POSTERIOR)
    return math.isclose(value, reference, rel_tol=_PRODUCT_TOLERANCE if is_product else _TOLERANCE)


def _is_correct(
    step: Step, value: float, derived: float | None, candidates: Mapping[Mistake, float]
) -> bool:
    """`derived` follows from the student's earlier values, if those are all correct."""
    if step.key.quantity in _EXACT_QUANTITIES:
        return math.isclose(value, step.expected, rel_tol=1e-6)
    if derived is not None and math.isclose(value, derived, rel_tol=_TOLERANCE):
        return True
    # Within the tolerance, a value that matches a mistake to four digits is still that mistake.
    is_mistake = not math.isclose(value, step.expected, rel_tol=_TOLERANCE) and any(
        math.isclose(value, other, rel_tol=_TOLERANCE / 10) for other in candidates.values()
    )
    return _is_close(step, value, step.expected) and not is_mistake


def _find_mistake(
    solution: Solution, step: Step, value: float, candidates: Mapping[Mistake, float]
) -> Mistake | None:
    matches = [
        mistake
        for mistake, other in candidates.items()
        if _is_close(step, value, other) and not math.isclose(other, step.expected)
    ]
    # A named mistake says more than a carried error, even if rounding puts the latter closer.
    if named := [mistake for mistake in matches if mistake is not Mistake.CARRIED_ERROR]:
        return min(named, key=lambda mistake: abs(candidates[mistake] - value))
    if any(value == float(f"{step.expected:.{digits}g}") for digits in (1, 2)):
        return Mistake.COARSE_ROUNDING
    if matches:
        return Mistake.CARRIED_ERROR
    group = next(group for group in solution.group_steps() if step in group)
    is_other_class = any(x is not step and _is_close(step, value, x.expected) for x in group)
    return Mistake.OTHER_CLASS if is_other_class else None
