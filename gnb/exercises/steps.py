"""The values that a student works out, each with its formula and its typical mistakes."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from gnb.exercises.exercise import Exercise
from gnb.i18n import N_, _
from gnb.inspection.worked_example import Factor, WorkedExample
from gnb.lesson.working import format_condition, format_factor_label


class Quantity(Enum):
    PRIOR = auto()
    MEAN = auto()
    VARIANCE = auto()
    STD = auto()
    LIKELIHOOD = auto()
    PRODUCT = auto()
    POSTERIOR = auto()


class Mistake(StrEnum):
    """Each value is the message id of its explanation."""

    OTHER_DIVISOR = N_("This comes from the other divisor. Check whether the task says n or n − 1.")
    VARIANCE_AS_STD = N_("The variance was taken for the standard deviation. Take its square root.")
    STD_AS_VARIANCE = N_("The standard deviation was taken for the variance, which is its square.")
    UNDIVIDED_SUM = N_("This is the sum of the squared deviations. It still has to be divided.")
    FORGOTTEN_CONSTANT = N_("The exponential still has to be divided by σ√(2π).")
    FORGOTTEN_PRIOR = N_("The prior was left out of the product.")
    SMOOTHED_PRIOR = N_("The prior was smoothed. Here it is the class's plain share of the rows.")
    FORGOTTEN_SMOOTHING = N_("The counts were not smoothed. Add 1 to each count.")
    UNREQUESTED_SMOOTHING = N_("The counts were smoothed, but this task does not smooth them.")
    SMOOTHING_DENOMINATOR = N_("The denominator has to grow by the number of different values.")
    ALL_ROWS_DENOMINATOR = N_("This divides by the total of all classes. Use this class's alone.")
    IGNORED_REPEAT = N_("A word that occurs twice gives its factor twice.")
    NOT_NORMALIZED = N_("This is the product. Divide it by the sum of all classes' products.")
    OTHER_CLASS = N_("This is the value of another class.")
    COARSE_ROUNDING = N_("This is rounded too far. Give at least 3 significant digits.")
    CARRIED_ERROR = N_("This follows from an earlier value that is wrong. Correct that first.")


class StepKey(NamedTuple):
    """The same in every language. `factor_index` is None for a value of the whole class."""

    quantity: Quantity
    class_index: int
    factor_index: int | None = None


type Values = Mapping[StepKey, float]
type Formula = Callable[[Values], float]


@dataclass(frozen=True)
class Step:
    """`expected` is the library's. `formula` and `mistakes` compute a value from earlier ones."""

    key: StepKey
    label: str
    expected: float
    formula: Formula | None = None
    mistakes: Mapping[Mistake, Formula] = frozendict()


@dataclass(frozen=True)
class Solution:
    """`steps` are in the order of calculation. `model_indices` index `example`'s classes."""

    example: WorkedExample
    model_indices: list[int]
    steps: list[Step]

    @property
    def class_names(self) -> list[str]:
        return [self.example.class_names[index] for index in self.model_indices]

    @property
    def predicted_class(self) -> int:
        return self.model_indices.index(self.example.explanation.predicted_class)

    def group_steps(self) -> list[list[Step]]:
        """Return one list per quantity, with a step for each class."""
        n_classes = len(self.model_indices)
        return [self.steps[i : i + n_classes] for i in range(0, len(self.steps), n_classes)]


def solve_exercise(exercise: Exercise) -> Solution:
    """Return the steps of `exercise`, labeled in the active language.

    Examples
    --------
    >>> from gnb.exercises.generation import ExerciseSpec, generate_exercise
    >>> priors = solve_exercise(generate_exercise(ExerciseSpec())).group_steps()[0]
    >>> sorted(step.expected for step in priors)
    [0.4, 0.6]
    """
    example, (_header, *rows, question) = exercise.build_worked_example(), exercise.build_rows()
    # The model sorts classes and tokens, which would order them differently in each language.
    indices = [example.class_names.index(name) for name in dict.fromkeys(row[-1] for row in rows)]
    text = question[0].casefold().split()
    factors = sorted(
        example.factors,
        key=lambda x: text.index(str(x.value)) if x.value in text and x.is_token else 0,
    )
    by_class = [
        _ClassSteps(example, factors, class_index, model_index).build_steps()
        for class_index, model_index in enumerate(indices)
    ]
    steps = [step for group in zip(*by_class, strict=True) for step in group]
    return Solution(example, indices, steps)


def _compute_density(value: float, mean: float, std: float) -> float:
    return math.exp(-(((value - mean) / std) ** 2) / 2) / (std * math.sqrt(2 * math.pi))


@dataclass(frozen=True)
class _ClassSteps:
    example: WorkedExample
    factors: list[Factor]
    class_index: int
    model_index: int

    def _make_key(self, quantity: Quantity, factor_index: int | None = None) -> StepKey:
        return StepKey(quantity, self.class_index, factor_index)

    def build_steps(self) -> list[Step]:
        steps = [self._build_prior()]
        for index, factor in enumerate(self.factors):
            is_count = factor.value_index is not None
            steps += [self._build_count(index)] if is_count else self._build_gaussian(index)
        return [*steps, self._build_product(), self._build_posterior()]

    def _build_prior(self) -> Step:
        model = self.example.explanation.model
        smoothed = float(((counts := model.class_count_ + 1) / counts.sum())[self.model_index])
        return Step(
            self._make_key(Quantity.PRIOR),
            _("Prior"),
            float(model.class_prior_[self.model_index]),
            mistakes={Mistake.SMOOTHED_PRIOR: lambda _: smoothed},
        )

    def _build_gaussian(self, index: int) -> list[Step]:
        factor = self.factors[index]
        feature, value = factor.feature, float(factor.value or 0)
        distribution = self.example.gaussians[feature]
        statistics = self.example.get_gaussian_statistics(distribution, self.model_index)
        squares, other_divisor = (
            statistics.sum_squared_deviations,
            statistics.n_samples - 1 + distribution.ddof,
        )
        mean, variance, std, density = (
            self._make_key(quantity, index)
            for quantity in (Quantity.MEAN, Quantity.VARIANCE, Quantity.STD, Quantity.LIKELIHOOD)
        )
        return [
            Step(mean, _("Mean of {feature}", feature=feature), statistics.mean),
            Step(
                variance,
                _("Variance of {feature}", feature=feature),
                statistics.variance,
                lambda x: (
                    statistics.variance
                    + statistics.n_samples * (x[mean] - statistics.mean) ** 2 / statistics.divisor
                ),
                {
                    Mistake.OTHER_DIVISOR: lambda _: squares / other_divisor,
                    Mistake.UNDIVIDED_SUM: lambda _: squares,
                    Mistake.STD_AS_VARIANCE: lambda _: statistics.std,
                },
            ),
            Step(
                std,
                _("Standard deviation of {feature}", feature=feature),
                statistics.std,
                lambda x: math.sqrt(x[variance]),
                {Mistake.VARIANCE_AS_STD: lambda x: x[variance]},
            ),
            Step(
                density,
                _("Density at {condition}", condition=format_condition(feature, factor.value)),
                math.exp(factor.log_prob[self.model_index]),
                lambda x: _compute_density(value, x[mean], x[std]),
                {
                    Mistake.FORGOTTEN_CONSTANT: lambda x: math.exp(
                        -(((value - x[mean]) / x[std]) ** 2) / 2
                    )
                },
            ),
        ]

    def _build_count(self, index: int) -> Step:
        factor = self.factors[index]
        table = self.example.count_tables[factor.feature]
        count = float(table.counts[self.model_index, factor.value_index])
        total, n_values = float(table.totals[self.model_index]), len(table.values)
        alpha, overall = table.alpha, float(table.totals.sum())
        mistakes: dict[Mistake, Formula] = {}
        if alpha:
            mistakes[Mistake.FORGOTTEN_SMOOTHING] = lambda _: count / total
            mistakes[Mistake.SMOOTHING_DENOMINATOR] = lambda _: (count + 1) / (total + 1)
        else:
            mistakes[Mistake.UNREQUESTED_SMOOTHING] = lambda _: (count + 1) / (total + n_values)
        mistakes[Mistake.ALL_ROWS_DENOMINATOR] = lambda _: (
            (count + alpha) / (overall + alpha * n_values)
        )
        return Step(
            self._make_key(Quantity.LIKELIHOOD, index),
            _("Conditional probability of {condition}", condition=format_factor_label(factor)),
            math.exp(factor.log_prob[self.model_index]),
            mistakes=mistakes,
        )

    def _build_product(self) -> Step:
        prior = self._make_key(Quantity.PRIOR)
        exponents = {
            self._make_key(Quantity.LIKELIHOOD, index): factor.exponent
            for index, factor in enumerate(self.factors)
        }

        def multiply_likelihoods(values: Values) -> float:
            return math.prod(values[key] ** exponent for key, exponent in exponents.items())

        return Step(
            self._make_key(Quantity.PRODUCT),
            _("Product"),
            math.exp(self.example.joint_log_proba[self.model_index]),
            lambda x: x[prior] * multiply_likelihoods(x),
            {
                Mistake.FORGOTTEN_PRIOR: multiply_likelihoods,
                Mistake.IGNORED_REPEAT: lambda x: (
                    x[prior] * math.prod(map(x.__getitem__, exponents))
                ),
            },
        )

    def _build_posterior(self) -> Step:
        products = [StepKey(Quantity.PRODUCT, i) for i in range(len(self.example.class_names))]
        product = products[self.class_index]
        return Step(
            self._make_key(Quantity.POSTERIOR),
            _("Posterior"),
            float(self.example.explanation.proba[self.model_index]),
            lambda x: x[product] / sum(x[key] for key in products),
            {Mistake.NOT_NORMALIZED: lambda x: x[product]},
        )
