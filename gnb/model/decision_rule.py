"""Rules that decide a class by something other than the highest probability."""

from collections.abc import Hashable
from dataclasses import dataclass, fields
from enum import Enum, auto
from numbers import Real

import numpy as np
import pandas as pd

from gnb.errors import InputError
from gnb.formatting import QuotedList, quote_text
from gnb.i18n import Message
from gnb.model.aliases import ByLabel

MIN_COST, MAX_COST = 1e-9, 1e12
# Log odds are clipped to this magnitude, so that a threshold between any two is finite.
MAX_LOG_ODDS = 1e12


class Criterion(Enum):
    COSTS = auto()
    RECALL = auto()
    PRECISION = auto()
    THRESHOLD = auto()
    CLASS_COSTS = auto()


_CRITERION_BY_FIELD = {
    "miss_cost": Criterion.COSTS,
    "false_alarm_cost": Criterion.COSTS,
    "recall": Criterion.RECALL,
    "precision": Criterion.PRECISION,
    "log_odds_threshold": Criterion.THRESHOLD,
    "class_costs": Criterion.CLASS_COSTS,
}


@dataclass(frozen=True)
class DecisionGoal:
    """What a decision rule should achieve. The fields are those of `ThresholdedNaiveBayes`.

    Examples
    --------
    >>> goal = DecisionGoal("spam", miss_cost=10)
    >>> goal.criterion.name, goal.error_costs
    ('COSTS', (10, 1.0))
    """

    positive: Hashable = None
    miss_cost: float | None = None
    false_alarm_cost: float | None = None
    recall: float | None = None
    precision: float | None = None
    log_odds_threshold: float | None = None
    class_costs: ByLabel[float] | None = None

    def __post_init__(self) -> None:
        given = self.get_arguments()
        names = [name for name in given if name in _CRITERION_BY_FIELD]
        if len({_CRITERION_BY_FIELD[name] for name in names}) > 1:
            raise InputError(f"A decision rule has one criterion, got {' and '.join(names)}.")
        if self.class_costs is not None:
            if self.positive is not None or not hasattr(self.class_costs, "items"):
                raise InputError("class_costs must be a mapping by class, without positive.")
            object.__setattr__(self, "class_costs", frozendict(self.class_costs.items()))
            for label, cost in self.class_costs.items():
                _validate_range(f"class_costs[{label!r}]", cost, MIN_COST, MAX_COST)
        for name in names:
            match _CRITERION_BY_FIELD[name]:
                case Criterion.COSTS:
                    _validate_range(name, given[name], MIN_COST, MAX_COST)
                case Criterion.RECALL | Criterion.PRECISION:
                    _validate_range(name, given[name], 1e-6, 1)
                case Criterion.THRESHOLD:
                    _validate_range(name, given[name], -2 * MAX_LOG_ODDS, 2 * MAX_LOG_ODDS)

    def get_arguments(self) -> dict[str, object]:
        """Return the fields that are set, by name."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        if self.class_costs is not None and hasattr(self.class_costs, "items"):
            values["class_costs"] = dict(self.class_costs.items())
        return {name: value for name, value in values.items() if value is not None}

    @property
    def criterion(self) -> Criterion:
        given = (each for name, each in _CRITERION_BY_FIELD.items() if name in self.get_arguments())
        return next(given, Criterion.COSTS)

    @property
    def has_costs(self) -> bool:
        return self.criterion in (Criterion.COSTS, Criterion.CLASS_COSTS)

    @property
    def error_costs(self) -> tuple[float, float]:
        """The costs of a miss and of a false alarm, each 1 by default."""
        return self.miss_cost or 1.0, self.false_alarm_cost or 1.0

    def build_cost_matrix(self, classes: np.ndarray) -> np.ndarray:
        """Return the cost per true class (rows) and predicted class. `positive` must be set."""
        costs = np.zeros((len(classes), len(classes)))
        if self.class_costs is None:
            positive = find_class_index(classes, self.positive)
            costs[positive], costs[:, positive] = self.error_costs
        else:
            costs += 1
            for label, cost in self.class_costs.items():
                costs[find_class_index(classes, label)] = cost
        np.fill_diagonal(costs, 0)
        return costs


def _validate_range(name: str, value: object, low: float, high: float) -> None:
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, got {value!r}.")


def find_class_index(classes: np.ndarray, label: Hashable) -> int:
    """Return the index of `label` in `classes`, or else of the class that is spelled like it."""
    labels = pd.Index(classes, tupleize_cols=False).tolist()
    if label in labels:
        return int(labels.index(label))
    if str(label) in (names := list(map(str, labels))):
        return names.index(str(label))
    raise InputError(
        Message(
            "unknown_class",
            "There is no class {name}. Choose from {classes}.",
            name=quote_text(label),
            classes=QuotedList(labels, 10),
        )
    )


@dataclass(frozen=True)
class DecisionRule:
    """Predicts the class whose log probability plus offset is greatest.

    Attributes
    ----------
    goal : DecisionGoal
        What the offsets were chosen for, with `positive` filled in.
    offsets : mapping from class to float
        A class that is not listed has the offset 0.
    is_goal_met : bool
        False if no threshold reached the goal's precision, so that the nearest was taken.

    Examples
    --------
    >>> rule = DecisionRule(DecisionGoal("spam"), {"spam": 2.0})
    >>> rule.log_odds_threshold, rule.get_offsets(np.array(["ham", "spam"])).tolist()
    (-2.0, [0.0, 2.0])
    """

    goal: DecisionGoal
    offsets: ByLabel[float]
    is_goal_met: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "offsets", frozendict(self.offsets))
        for label, offset in self.offsets.items():
            _validate_range(f"offsets[{label!r}]", offset, -np.finfo(float).max, 1e300)

    @property
    def log_odds_threshold(self) -> float | None:
        """The positive class is predicted where its log odds against each other one exceed this."""
        if self.goal.class_costs is not None:
            return None
        return 0.0 - self.offsets.get(self.goal.positive, 0.0)

    def get_offsets(self, classes: np.ndarray) -> np.ndarray:
        """Return the offset of each of `classes`, of shape (n_classes,)."""
        offsets = np.zeros(len(classes))
        for label, offset in self.offsets.items():
            offsets[find_class_index(classes, label)] = offset
        return offsets
