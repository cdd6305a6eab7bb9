"""Drawing an exercise whose numbers are easy on a calculator.

Values, means and standard deviations are whole numbers. The classes differ in size and none wins
overwhelmingly, so that a forgotten prior changes the answer.
"""

import math
import random
from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from gnb.data import Role
from gnb.exercises.exercise import Exercise, ExerciseKind, ExerciseSize, ExerciseSpec
from gnb.i18n import N_
from gnb.lesson.builtin import (
    INBOX,
    MESSAGE_COLUMNS,
    NORMAL_WORDS,
    SPAM,
    SPAM_WORDS,
    TableTemplate,
)
from gnb.lesson.cells import QUESTION_MARK


class _Shape(NamedTuple):
    class_sizes: tuple[int, ...]
    n_features: int
    message_counts: tuple[int, ...]


class _DrawnColumn(NamedTuple):
    cells_by_class: list[list[str]]
    question: str


_SHAPES = {
    ExerciseSize.SMALL: _Shape((4, 6), 2, (2, 3)),
    ExerciseSize.MEDIUM: _Shape((5, 7), 3, (3, 5)),
    ExerciseSize.LARGE: _Shape((5, 7, 8), 4, (3, 4, 5)),
}
_PLANT_STORY = N_("A gardener has recorded these seedlings and the variety of each.")
_MESSAGE_STORY = N_("These messages have been sorted into folders. Each is a list of words.")
_VARIETY = N_("variety")
_VARIETIES = ("A", "B", "C")
# Each measurement with its typical value.
_MEASUREMENTS = {
    N_("height (cm)"): 30,
    N_("leaf length (mm)"): 50,
    N_("root length (cm)"): 20,
    N_("mass (g)"): 40,
}
_CATEGORIES = {
    N_("leaf shape"): (N_("round"), N_("oval"), N_("pointed")),
    N_("stem"): (N_("smooth"), N_("hairy")),
    N_("bud colour"): (N_("white"), N_("yellow"), N_("purple")),
    N_("scent"): (N_("faint"), N_("strong")),
}
_FOLDER_WORDS = {
    SPAM: SPAM_WORDS,
    INBOX: NORMAL_WORDS,
    N_("travel"): (N_("flight"), N_("hotel"), N_("ticket"), N_("luggage")),
}
# 1 is absent, since its variance and its standard deviation could not be told apart.
_STDS = (2, 3, 4)
_MAX_DEVIATION = 7
_MAX_Z_SCORE = 2
_MAX_POSTERIOR = 0.95
_MIN_POSTERIOR_LEAD = 0.1


@lru_cache(maxsize=64)
def generate_exercise(spec: ExerciseSpec) -> Exercise:
    """Return the exercise of `spec`, which is the same on every computer and in every language.

    Examples
    --------
    >>> exercise = generate_exercise(ExerciseSpec(ExerciseKind.MIXED, seed=7))
    >>> header, *rows = exercise.build_rows()
    >>> len(header), len(rows), rows[-1][-1]
    (3, 11, '?')
    """
    rng = random.Random(f"{spec.kind.name}/{spec.size.name}/{spec.seed}")
    draw = _draw_messages if spec.kind is ExerciseKind.TEXT else _draw_plants
    return next(filter(_has_clear_answer, (draw(spec, rng) for _ in count())))


def _has_clear_answer(exercise: Exercise) -> bool:
    example = exercise.build_worked_example()
    second, first = np.sort(example.explanation.proba)[-2:]
    # The margin keeps rounding errors from deciding a posterior that is exactly at a limit.
    return first < _MAX_POSTERIOR + 1e-9 and first - second > _MIN_POSTERIOR_LEAD - 1e-9


def _draw_plants(spec: ExerciseSpec, rng: random.Random) -> Exercise:
    sizes, n_features, _ = _SHAPES[spec.size]
    sizes = tuple(rng.sample(sizes, len(sizes)))
    n_numbers = {ExerciseKind.GAUSSIAN: n_features, ExerciseKind.MIXED: n_features // 2}.get(
        spec.kind, 0
    )
    numbers = rng.sample(list(_MEASUREMENTS), n_numbers)
    categories = rng.sample(list(_CATEGORIES), n_features - n_numbers)
    columns = [_draw_numbers(rng, sizes, _MEASUREMENTS[name], spec.ddof) for name in numbers]
    columns += [
        _draw_categories(rng, sizes, _CATEGORIES[name], spec.uses_smoothing) for name in categories
    ]
    template = TableTemplate(
        (*numbers, *categories, _VARIETY),
        [Role.NUMBER] * len(numbers) + [Role.CATEGORY] * len(categories),
        _assemble_rows(columns, _VARIETIES),
        [word for name in categories for word in _CATEGORIES[name]],
    )
    return Exercise(spec, _PLANT_STORY, template)


def _assemble_rows(columns: list[_DrawnColumn], classes: Sequence[str]) -> list[tuple[str, ...]]:
    blocks = zip(*(column.cells_by_class for column in columns), strict=True)
    rows = [
        (*cells, label)
        for block, label in zip(blocks, classes, strict=False)
        for cells in zip(*block, strict=True)
    ]
    return [*rows, (*(column.question for column in columns), QUESTION_MARK)]


def _draw_numbers(rng: random.Random, sizes: Sequence[int], center: int, ddof: int) -> _DrawnColumn:
    question, cells = center + rng.randint(-4, 4), []
    for size in sizes:
        deviations, std = _draw_deviations(rng, size, ddof)
        # At a z-score of 1 the density is insensitive to the variance, which would hide its errors.
        distances = [x for x in range(1, _MAX_Z_SCORE * std + 1) if not 0.7 < x / std < 1.3]
        mean = question + rng.choice((-1, 1)) * rng.choice(distances)
        cells.append([str(mean + deviation) for deviation in deviations])
    return _DrawnColumn(cells, str(question))


def _draw_deviations(rng: random.Random, size: int, ddof: int) -> tuple[list[int], int]:
    """Return `size` integers with mean 0, and their standard deviation, which is in `_STDS`."""
    while True:
        deviations = [rng.randint(-_MAX_DEVIATION, _MAX_DEVIATION) for _ in range(size - 1)]
        deviations.append(-sum(deviations))
        variance, remainder = divmod(sum(x * x for x in deviations), size - ddof)
        if not remainder and (std := math.isqrt(variance)) in _STDS and std**2 == variance:
            return deviations, std


def _draw_categories(
    rng: random.Random, sizes: Sequence[int], values: Sequence[str], allows_zero: bool
) -> _DrawnColumn:
    """Every one of `values` occurs, so that a student counts the same number of categories."""
    while True:
        cells = [rng.choices(values, [rng.randint(1, 4) for _ in values], k=n) for n in sizes]
        question = rng.choice(values)
        has_zero = any(question not in each for each in cells)
        if set().union(*cells) == set(values) and (allows_zero or not has_zero):
            return _DrawnColumn(cells, question)


def _draw_messages(spec: ExerciseSpec, rng: random.Random) -> Exercise:
    _, n_features, counts = _SHAPES[spec.size]
    folders = list(_FOLDER_WORDS)[: len(counts)]
    words_by_folder = [rng.sample(_FOLDER_WORDS[folder], min(n_features, 3)) for folder in folders]
    vocabulary = [word for words in words_by_folder for word in words]
    while True:
        messages = [
            [rng.sample(vocabulary + words, rng.randint(2, 4)) for _ in range(n_messages)]
            for words, n_messages in zip(
                words_by_folder, rng.sample(counts, len(counts)), strict=True
            )
        ]
        seen = [set().union(*texts) for texts in messages]
        allowed = set.union(*seen) if spec.uses_smoothing else set.intersection(*seen)
        if len(candidates := [word for word in vocabulary if word in allowed]) >= n_features:
            break
    question = rng.sample(candidates, n_features)
    question.append(rng.choice(question))
    column = _DrawnColumn([list(map(" ".join, texts)) for texts in messages], " ".join(question))
    rows = _assemble_rows([column], folders)
    template = TableTemplate(MESSAGE_COLUMNS, [Role.TEXT], rows, [*vocabulary, *folders])
    return Exercise(spec, _MESSAGE_STORY, template)
