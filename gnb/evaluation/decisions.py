"""The errors and costs of decisions, and how they vary with a threshold."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gnb.evaluation.metrics import compute_confusion_matrix
from gnb.model import Criterion, DecisionRule, find_class_index
from gnb.model_selection import ThresholdSweep, compute_margins

_MAX_CURVE_POINTS = 400
# The curve leaves out this proportion of the margins at each end, which can be astronomical.
_TAIL_PROPORTION = 0.005


class HeldOutPredictions(NamedTuple):
    """Class indices (n_samples,), and log probabilities from fits that did not see the samples."""

    y_true: np.ndarray
    log_proba: np.ndarray

    def count_decisions(self, offsets: np.ndarray) -> np.ndarray:
        """Return the confusion matrix under a decision rule's `offsets`."""
        y_pred = (self.log_proba + offsets).argmax(axis=1)
        return compute_confusion_matrix(self.y_true, y_pred, len(offsets))

    def count_threshold_decisions(self, positive: int, threshold: float) -> np.ndarray:
        """Return the confusion matrix if class `positive` needs log odds above `threshold`."""
        is_positive = np.arange(self.log_proba.shape[1]) == positive
        return self.count_decisions(np.where(is_positive, -threshold, 0))


def compute_total_cost(confusion: np.ndarray, costs: np.ndarray | None) -> float:
    """Return the cost of all decisions. Both matrices have shape (n_classes, n_classes)."""
    return float((confusion * costs).sum())


class BinaryOutcome(NamedTuple):
    """One class against the rest."""

    n_hits: int
    n_misses: int
    n_false_alarms: int

    @classmethod
    def from_confusion(cls, confusion: np.ndarray, positive: int) -> BinaryOutcome:
        n_hits = int(confusion[positive, positive])
        n_true, n_flagged = int(confusion[positive].sum()), int(confusion[:, positive].sum())
        return cls(n_hits, n_true - n_hits, n_flagged - n_hits)

    @property
    def recall(self) -> float | None:
        return self.n_hits / total if (total := self.n_hits + self.n_misses) else None

    @property
    def precision(self) -> float | None:
        return self.n_hits / total if (total := self.n_hits + self.n_false_alarms) else None


@dataclass(frozen=True, eq=False)
class RuleEvaluation:
    """Confusion matrices of rows that did not choose `rule`: with it, and without any rule.

    `costs` is the cost matrix, or None if the goal has no costs.
    """

    rule: DecisionRule
    classes: np.ndarray
    confusion: np.ndarray
    default_confusion: np.ndarray
    costs: np.ndarray | None

    @property
    def positive(self) -> int | None:
        """The index of the class to find, or None with a cost per class."""
        if self.rule.goal.criterion is Criterion.CLASS_COSTS:
            return None
        return find_class_index(self.classes, self.rule.goal.positive)

    def compute_cost(self, confusion: np.ndarray) -> float:
        return compute_total_cost(confusion, self.costs)

    def build_constant_confusion(self) -> tuple[int, np.ndarray]:
        """Return the cheapest class to answer for every row, and that confusion matrix."""
        support = self.confusion.sum(axis=1)
        index = int((support[:, None] * self.costs).sum(axis=0).argmin())
        return index, np.outer(support, np.arange(len(support)) == index)


class ThresholdCurve(NamedTuple):
    """Arrays of (n_points,), by increasing log-odds threshold. `precision` may hold NaN."""

    thresholds: np.ndarray
    n_misses: np.ndarray
    n_false_alarms: np.ndarray
    recall: np.ndarray
    precision: np.ndarray
    n_samples: int


def compute_threshold_curve(
    predictions: HeldOutPredictions, positive: int, threshold: float = 0.0
) -> ThresholdCurve:
    """Count the errors at thresholds that span the margins, 0 and the given `threshold`."""
    margins, is_positive = (
        compute_margins(predictions.log_proba, positive),
        predictions.y_true == positive,
    )
    sweep = ThresholdSweep.from_margins(margins)
    tails = np.quantile(margins, [_TAIL_PROPORTION, 1 - _TAIL_PROPORTION])
    scaled = np.arcsinh([*tails, 0, threshold])
    grid = np.sinh(np.linspace(scaled.min() - 0.3, scaled.max() + 0.3, _MAX_CURVE_POINTS))
    thresholds = np.union1d(grid, [0, threshold])
    candidates = sweep.bounds[1:-1].searchsorted(thresholds, side="right")
    n_hits, n_false_alarms = (sweep.sum_flagged(x)[candidates] for x in (is_positive, ~is_positive))
    n_flagged, n_positives = n_hits + n_false_alarms, int(is_positive.sum())
    return ThresholdCurve(
        thresholds,
        n_positives - n_hits,
        n_false_alarms,
        n_hits / max(n_positives, 1),
        np.where(n_flagged > 0, n_hits / np.maximum(n_flagged, 1), np.nan),
        len(margins),
    )
