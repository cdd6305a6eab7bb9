import math
import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gnb
from gnb.data import Role
from gnb.exercises.exercise import ExerciseKind, ExerciseSize, ExerciseSpec
from gnb.exercises.generation import generate_exercise
from gnb.exercises.marking import Mark, Outcome, mark_answers, parse_answer
from gnb.exercises.sheets import build_sheet_html, build_solution_html
from gnb.exercises.steps import Mistake, Quantity, StepKey, solve_exercise
from gnb.i18n import list_languages, use_language
from tests.support.homework import use_han_words

SPECS = st.builds(
    ExerciseSpec,
    st.sampled_from(ExerciseKind),
    st.sampled_from(ExerciseSize),
    st.integers(0, 2**32 - 1),
    st.integers(0, 1),
    st.booleans(),
)
PROPERTY_SETTINGS = settings(deadline=None, max_examples=60, derandomize=True)


def solve_by_hand(exercise, mistake=None):
    """Return each step's value from the printed table, in fractions as far as they go."""
    _, *rows, question = exercise.build_rows()
    ddof = exercise.spec.ddof ^ (mistake is Mistake.OTHER_DIVISOR)
    alpha = exercise.spec.uses_smoothing and mistake is not Mistake.FORGOTTEN_SMOOTHING
    values, classes = {}, list(dict.fromkeys(row[-1] for row in rows))
    for class_index, label in enumerate(classes):
        own, index = [row for row in rows if row[-1] == label], 0
        prior = values[StepKey(Quantity.PRIOR, class_index)] = Fraction(len(own), len(rows))
        joint = 1 if mistake is Mistake.FORGOTTEN_PRIOR else prior
        for column, role in enumerate(exercise.template.roles):
            cells = [word for row in own for word in row[column].split()]
            for value, exponent in Counter(question[column].split()).items():
                if role is Role.NUMBER:
                    mean = sum(map(Fraction, cells)) / len(cells)
                    variance = sum((Fraction(x) - mean) ** 2 for x in cells) / (len(cells) - ddof)
                    std = variance if mistake is Mistake.VARIANCE_AS_STD else math.sqrt(variance)
                    z_score = (Fraction(value) - mean) / std
                    likelihood = math.exp(-(z_score**2) / 2) / (std * math.sqrt(2 * math.pi))
                    moments = {Quantity.MEAN: mean, Quantity.VARIANCE: variance, Quantity.STD: std}
                    values |= {StepKey(name, class_index, index): x for name, x in moments.items()}
                else:
                    n_values = len({word for row in rows for word in row[column].split()})
                    likelihood = Fraction(cells.count(value) + alpha, len(cells) + alpha * n_values)
                values[StepKey(Quantity.LIKELIHOOD, class_index, index)] = likelihood
                joint *= likelihood ** (1 if mistake is Mistake.IGNORED_REPEAT else exponent)
                index += 1
        values[StepKey(Quantity.PRODUCT, class_index)] = joint
    products = [values[StepKey(Quantity.PRODUCT, index)] for index in range(len(classes))]
    for class_index, joint in enumerate(products):
        values[StepKey(Quantity.POSTERIOR, class_index)] = joint / sum(products)
    return values


def format_answers(values, digits=4):
    return {key: f"{float(value):.{digits}g}" for key, value in values.items()}


def get_expected_values(solution):
    return {step.key: step.expected for step in solution.steps}


@PROPERTY_SETTINGS
@given(SPECS)
def test_solution_matches_exact_fractions_and_library(spec):
    exercise = generate_exercise(spec)
    solution, exact = solve_exercise(exercise), solve_by_hand(exercise)
    assert get_expected_values(solution) == pytest.approx(exact, rel=1e-12, abs=0)
    for key, value in exact.items():
        if key.quantity in (Quantity.MEAN, Quantity.VARIANCE, Quantity.STD):
            assert value == int(value) and 1 < value < 100

    header, *rows = exercise.build_rows()
    roles = dict(zip(header, exercise.template.roles, strict=False))
    table = pd.DataFrame(rows, columns=header)
    X = table[list(roles)].astype({x: float for x, role in roles.items() if role is Role.NUMBER})
    names = {Role.NUMBER: "gaussian", Role.CATEGORY: "categorical", Role.TEXT: "text"}
    likelihoods = {name: names[role] for name, role in roles.items()}
    model = gnb.NaiveBayes(likelihoods, float(spec.uses_smoothing), ddof=spec.ddof)
    model.fit(X[:-1], table[header[-1]][:-1])
    proba = dict(zip(model.classes_, model.predict_proba(X[-1:])[0], strict=True))
    for index, name in enumerate(solution.class_names):
        assert proba[name] == pytest.approx(exact[StepKey(Quantity.POSTERIOR, index)], rel=1e-12)
    assert model.predict(X[-1:])[0] == solution.class_names[solution.predicted_class]


@PROPERTY_SETTINGS
@given(SPECS)
def test_fractions_and_three_digits_are_correct(spec):
    exercise = generate_exercise(spec)
    solution, exact = solve_exercise(exercise), solve_by_hand(exercise)
    for answers in (format_answers(exact, 3), {key: str(value) for key, value in exact.items()}):
        assert mark_answers(solution, answers) == dict.fromkeys(exact, Mark(Outcome.CORRECT))


@pytest.mark.parametrize(
    ("kind", "mistake", "quantity"),
    [
        (ExerciseKind.GAUSSIAN, Mistake.OTHER_DIVISOR, Quantity.VARIANCE),
        (ExerciseKind.MIXED, Mistake.OTHER_DIVISOR, Quantity.LIKELIHOOD),
        (ExerciseKind.GAUSSIAN, Mistake.VARIANCE_AS_STD, Quantity.STD),
        (ExerciseKind.GAUSSIAN, Mistake.VARIANCE_AS_STD, Quantity.LIKELIHOOD),
        *((kind, Mistake.FORGOTTEN_PRIOR, Quantity.PRODUCT) for kind in ExerciseKind),
        (ExerciseKind.TEXT, Mistake.IGNORED_REPEAT, Quantity.PRODUCT),
    ],
)
def test_mistake_is_recognized_from_one_entry(kind, mistake, quantity):
    for seed, ddof in product(range(4), range(2)):
        exercise = generate_exercise(ExerciseSpec(kind, seed=seed, ddof=ddof))
        answers = format_answers(solve_by_hand(exercise, mistake))
        key = next(key for key in answers if key.quantity is quantity)
        marks = mark_answers(solve_exercise(exercise), {key: answers[key]})
        assert marks == {key: Mark(Outcome.WRONG, mistake)}, (seed, ddof)


def test_forgotten_smoothing_is_traced_to_posterior():
    exercise = generate_exercise(ExerciseSpec(ExerciseKind.CATEGORICAL))
    answers = format_answers(solve_by_hand(exercise, Mistake.FORGOTTEN_SMOOTHING))
    marks = mark_answers(solve_exercise(exercise), answers)
    assert marks[StepKey(Quantity.PRIOR, 0)] == Mark(Outcome.CORRECT)
    assert {mark.mistake for mark in marks.values()} == {None, Mistake.FORGOTTEN_SMOOTHING}
    assert marks[StepKey(Quantity.POSTERIOR, 0)].outcome is Outcome.WRONG


def test_unrecognized_error_is_carried_forward():
    solution = solve_exercise(generate_exercise(ExerciseSpec()))
    exact = get_expected_values(solution)
    prior, joint = StepKey(Quantity.PRIOR, 0), StepKey(Quantity.PRODUCT, 0)
    answers = format_answers({prior: 0.123, joint: exact[joint] / exact[prior] * 0.123})
    assert mark_answers(solution, answers) == {
        prior: Mark(Outcome.WRONG),
        joint: Mark(Outcome.WRONG, Mistake.CARRIED_ERROR),
    }


@pytest.mark.parametrize("text", ["0", "-1", "1e300", "1e-300"])
def test_extreme_entries_are_wrong(text):
    solution = solve_exercise(generate_exercise(ExerciseSpec(ExerciseKind.MIXED)))
    marks = mark_answers(solution, dict.fromkeys(get_expected_values(solution), text))
    assert {mark.outcome for mark in marks.values()} == {Outcome.WRONG}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("（２＋１）／８", 0.375),
        ("6.858×10⁻⁵", 6.858e-5),
        (" = 1.2E-4 ", 1.2e-4),
        ("−2", -2),
        *((text, None) for text in ["abc", "1/", "nan", "1e999", "1.2.3", "9" * 99]),
    ],
)
def test_parse_answer(text, expected):
    assert parse_answer(text) == expected


@pytest.mark.parametrize("kind", ExerciseKind)
def test_exercise_is_equal_in_another_script(kind):
    spec = ExerciseSpec(kind, ExerciseSize.LARGE)
    exercise = generate_exercise(spec)
    expected = get_expected_values(solve_exercise(exercise))
    with use_han_words():
        assert generate_exercise.__wrapped__(spec) == exercise
        assert not "".join(exercise.build_rows()[0]).isascii()
        assert get_expected_values(solve_exercise(exercise)) == pytest.approx(expected)


@pytest.mark.parametrize("language", list_languages())
def test_translation_keeps_every_solution(language):
    """A translated word must stay one token, and distinct from the others."""
    for kind, seed in product(ExerciseKind, range(5)):
        exercise = generate_exercise(ExerciseSpec(kind, ExerciseSize.LARGE, seed))
        expected = solve_by_hand(exercise)
        with use_language(language):
            assert get_expected_values(solve_exercise(exercise)) == pytest.approx(expected)
            assert f'lang="{language}"' in build_sheet_html(exercise)


def test_seed_keeps_its_exercise():
    """Links that teachers have handed out depend on these draws."""
    questions = [generate_exercise(ExerciseSpec(kind)).template.rows[-1] for kind in ExerciseKind]
    assert questions == [
        ("44", "26", "?"),
        ("white", "hairy", "?"),
        ("34", "smooth", "?"),
        ("prize today today", "?"),
    ]
    assert len({str(generate_exercise(ExerciseSpec(seed=seed)).template) for seed in range(9)}) == 9


@pytest.mark.parametrize("kind", ExerciseKind)
def test_only_solution_file_has_results(kind):
    exercise = generate_exercise(ExerciseSpec(kind))
    sheet, solution = build_sheet_html(exercise), build_solution_html(exercise)
    cells = [cell for row in exercise.build_rows()[1:] for cell in row]
    assert re.findall("<td>([^<\n]+)</td>", sheet) == cells
    for key, value in solve_by_hand(exercise).items():
        if key.quantity in (Quantity.LIKELIHOOD, Quantity.POSTERIOR):
            assert f"{float(value):.4g}" in solution
            assert f"{float(value):.4g}" not in sheet.partition("<body>")[2]


def test_sheet_escapes_text():
    exercise = replace(generate_exercise(ExerciseSpec()), story="<b>bold</b>")
    assert "&lt;b&gt;bold" in build_sheet_html(exercise)
