"""Choosing a decision rule from held-out log probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from gnb.errors import InputError
from gnb.formatting import quote_text
from gnb.i18n import Message
from gnb.model import Criterion, DecisionGoal, DecisionRule, find_class_index
from gnb.model.decision_rule import MAX_LOG_ODDS

_MAX_SWEEPS = 5
# In choosing class offsets, the model's own probabilities count as this many samples per class.
_PRIOR_SAMPLES_PER_CLASS = 10
# Log odds that differ by less than this proportion differ only by rounding.
_TIE_TOLERANCE = 1e-9


def compute_margins(log_proba: np.ndarray, class_index: int) -> np.ndarray:
    """Return the log odds of one class against the most probable other one.

    Parameters
    ----------
    log_proba : ndarray of shape (n_samples, n_classes)
    class_index : int

    Examples
    --------
    >>> compute_margins(np.array([[-1.0, -3.0, -9.0]]), 1).tolist()
    [-2.0]
    """
    best_other = np.delete(log_proba, class_index, axis=1).max(axis=1, initial=-np.inf)
    return (log_proba[:, class_index] - best_other).clip(-MAX_LOG_ODDS, MAX_LOG_ODDS)


@dataclass(frozen=True, eq=False)
class ThresholdSweep:
    """Every distinct way to flag the samples whose margin exceeds a threshold.

    Candidate i stands for the thresholds between `bounds[i]` and `bounds[i + 1]`. It leaves the
    first `n_unflagged[i]` samples of `order` unflagged.

    Examples
    --------
    >>> sweep = ThresholdSweep.from_margins(np.array([2.0, -2.0]))
    >>> sweep.sum_flagged(np.array([1, 10])).tolist(), float(sweep.thresholds[1])
    ([11, 1, 0], 0.0)
    """

    order: np.ndarray
    n_unflagged: np.ndarray
    bounds: np.ndarray

    @classmethod
    def from_margins(cls, margins: np.ndarray) -> Self:
        order = margins.argsort()
        ascending = margins[order]
        is_step = np.diff(ascending) > _TIE_TOLERANCE * np.maximum(np.abs(ascending[1:]), 1)
        starts = np.append(0, np.flatnonzero(is_step) + 1)
        bounds = np.concatenate([[-np.inf], ascending[starts], [np.inf]])
        return cls(order, np.append(starts, len(margins)), bounds)

    @property
    def thresholds(self) -> np.ndarray:
        """The middle of each candidate, on a scale on which one huge margin does not dominate."""
        scaled = np.arcsinh(self.bounds[1:-1])
        padded = np.concatenate([[scaled[0] - 1], scaled, [scaled[-1] + 1]])
        return np.sinh((padded[:-1] + padded[1:]) / 2)

    def sum_flagged(self, values: np.ndarray) -> np.ndarray:
        """Return, per candidate, the sum of the flagged samples' `values`."""
        return np.append(values[self.order][::-1].cumsum()[::-1], 0)[self.n_unflagged]

    def find_candidate(self, threshold: float) -> int:
        return int(self.bounds[1:-1].searchsorted(threshold, side="right"))

    def select_cheapest(self, costs: np.ndarray, default: float) -> float:
        """Return `default` if it is among the cheapest thresholds, and else the nearest of them."""
        is_cheapest = costs <= costs.min() + _TIE_TOLERANCE * np.abs(costs).max()
        if is_cheapest[self.find_candidate(default)] and default not in self.bounds:
            return default
        cheapest = self.thresholds[is_cheapest]
        return float(cheapest[np.abs(cheapest - default).argmin()])


def resolve_goal(goal: DecisionGoal, classes: np.ndarray, class_count: np.ndarray) -> DecisionGoal:
    """Return `goal` with its labels spelled as in `classes`, and by default the rarest positive.

    Parameters
    ----------
    goal : DecisionGoal
    classes, class_count : ndarray of shape (n_classes,)

    Examples
    --------
    >>> resolve_goal(DecisionGoal(), np.array(["ham", "spam"]), np.array([9, 1])).positive
    'spam'
    """
    labels = pd.Index(classes, tupleize_cols=False).tolist()
    if goal.class_costs is not None:
        costs = {labels[find_class_index(classes, x)]: y for x, y in goal.class_costs.items()}
        return replace(goal, class_costs=costs)
    if goal.positive is not None:
        return replace(goal, positive=labels[find_class_index(classes, goal.positive)])
    # In a tie the last class is positive, as 1 and "yes" are.
    counts = np.where(class_count > 0, class_count, np.inf)
    return replace(goal, positive=labels[len(labels) - 1 - int(counts[::-1].argmin())])


def choose_rule(
    goal: DecisionGoal, classes: np.ndarray, y_encoded: np.ndarray, log_proba: np.ndarray
) -> DecisionRule:
    """Return the rule that meets `goal` best on these held-out predictions.

    Parameters
    ----------
    goal : DecisionGoal
    classes : ndarray of shape (n_classes,)
    y_encoded : ndarray of shape (n_samples,)
    log_proba : ndarray of shape (n_samples, n_classes)

    Examples
    --------
    >>> log_proba = np.log([[0.99, 0.01], [0.8, 0.2], [0.3, 0.7]])
    >>> rule = choose_rule(DecisionGoal("b", recall=1), np.array(["a", "b"]), np.array([0, 1, 1]),
    ...                    log_proba)
    >>> round(rule.log_odds_threshold, 1)
    -2.6
    """
    goal = resolve_goal(goal, classes, np.bincount(y_encoded, minlength=len(classes)))
    if goal.criterion is Criterion.CLASS_COSTS:
        offsets = _choose_offsets(goal.build_cost_matrix(classes), y_encoded, log_proba)
        labels = pd.Index(classes, tupleize_cols=False).tolist()
        return DecisionRule(goal, dict(zip(labels, offsets.tolist(), strict=True)))
    threshold, is_goal_met = goal.log_odds_threshold, True
    if threshold is None:
        positive = find_class_index(classes, goal.positive)
        is_positive = y_encoded == positive
        if not is_positive.any():
            raise InputError(
                Message(
                    "no_positive_rows",
                    "No training row has the class {name}, so no threshold can be chosen for it.",
                    name=quote_text(goal.positive),
                )
            )
        sweep = ThresholdSweep.from_margins(compute_margins(log_proba, positive))
        threshold, is_goal_met = _choose_threshold(goal, sweep, is_positive)
    return DecisionRule(goal, {goal.positive: 0.0 - threshold}, is_goal_met)


def _choose_threshold(
    goal: DecisionGoal, sweep: ThresholdSweep, is_positive: np.ndarray
) -> tuple[float, bool]:
    """Return (threshold, whether it meets `goal`)."""
    n_hits, n_false_alarms = sweep.sum_flagged(is_positive), sweep.sum_flagged(~is_positive)
    n_misses = is_positive.sum() - n_hits
    if goal.criterion is Criterion.COSTS:
        miss_cost, false_alarm_cost = goal.error_costs
        costs = miss_cost * n_misses + false_alarm_cost * n_false_alarms
        return sweep.select_cheapest(costs, float(np.log(false_alarm_cost / miss_cost))), True
    if goal.recall is not None:
        scores, target, errors = n_hits / is_positive.sum(), goal.recall, (n_misses, n_false_alarms)
    else:
        scores, target = n_hits / np.maximum(n_hits + n_false_alarms, 1), goal.precision or 1.0
        errors = n_false_alarms, n_misses
    feasible = np.flatnonzero(scores >= min(target, scores.max()) - _TIE_TOLERANCE)
    best = feasible[np.lexsort([each[feasible] for each in errors])[0]]
    return float(sweep.thresholds[best]), bool(scores[best] >= target - _TIE_TOLERANCE)


def _choose_offsets(costs: np.ndarray, y_encoded: np.ndarray, log_proba: np.ndarray) -> np.ndarray:
    """Minimize the cost by exact coordinate descent, from the offsets that suit calibration.

    A few samples would pull several offsets anywhere, so each sample's cost is shrunk toward its
    expectation under `log_proba`. That fades as the samples grow in number.
    """
    n_classes, scores = len(costs), log_proba.clip(min=-MAX_LOG_ODDS)
    if n_classes < 2:
        return np.zeros(n_classes)
    shrinkage = 1 / (1 + len(scores) / (_PRIOR_SAMPLES_PER_CLASS * n_classes))
    sample_costs = (1 - shrinkage) * costs[y_encoded] + shrinkage * np.exp(log_proba) @ costs
    rows, offsets = np.arange(len(scores)), np.log(costs.max(axis=1))
    scores = scores + offsets
    first, second = _find_top_two(scores)
    for _ in range(_MAX_SWEEPS):
        previous = offsets.copy()
        for index in range(n_classes):
            own = scores[:, index] - offsets[index]
            alternative = np.where(first == index, second, first)
            sweep = ThresholdSweep.from_margins(own - scores[rows, alternative])
            extra_costs = sample_costs[:, index] - sample_costs[rows, alternative]
            offsets[index] = -sweep.select_cheapest(sweep.sum_flagged(extra_costs), -offsets[index])
            scores[:, index] = own + offsets[index]
            # Ranking every row again would make a sweep quadratic in the number of classes.
            is_stale = (
                (first == index) | (scores[:, index] > scores[rows, second]) | (second == index)
            )
            first[is_stale], second[is_stale] = _find_top_two(scores[is_stale])
        if (offsets == previous).all():
            break
    return offsets - np.median(offsets)


def _find_top_two(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the column of each row's greatest score, and that of its second greatest."""
    first = scores.argmax(axis=1)
    others = np.where(np.arange(scores.shape[1]) == first[:, None], -np.inf, scores)
    return first, others.argmax(axis=1)


def cross_fit_decisions(
    goal: DecisionGoal,
    classes: np.ndarray,
    y_encoded: np.ndarray,
    log_proba: np.ndarray,
    folds: Sequence[np.ndarray],
) -> np.ndarray:
    """Decide each fold by the rule that the other folds choose, so that no row judges itself.

    Parameters
    ----------
    goal, classes, y_encoded, log_proba
        As in `choose_rule`.
    folds : sequence of ndarray
        A partition of the samples.

    Returns
    -------
    ndarray of shape (n_samples,)
        Class indices. Where the other folds lack the positive class, the most probable one.

    Examples
    --------
    >>> log_proba, y = np.log([[0.99, 0.01], [0.8, 0.2]] * 2), np.array([0, 1, 0, 1])
    >>> folds = [np.array([0, 1]), np.array([2, 3])]
    >>> cross_fit_decisions(DecisionGoal("b"), np.array(["a", "b"]), y, log_proba, folds).tolist()
    [0, 1, 0, 1]
    """
    goal = resolve_goal(goal, classes, np.bincount(y_encoded, minlength=len(classes)))
    y_pred = log_proba.argmax(axis=1)
    for fold in folds:
        others = np.delete(np.arange(len(y_encoded)), fold)
        try:
            rule = choose_rule(goal, classes, y_encoded[others], log_proba[others])
        except InputError as error:
            if error.code != "no_positive_rows":
                raise
        else:
            y_pred[fold] = (log_proba[fold] + rule.get_offsets(classes)).argmax(axis=1)
    return y_pred
