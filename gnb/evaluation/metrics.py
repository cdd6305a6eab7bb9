"""Scores of predictions, equal to scikit-learn's without its per-call input validation."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import stdtrit

_Z_95 = 1.959964
_LOG_EPSILON = float(np.log(np.finfo(float).eps))


class Metric(StrEnum):
    ACCURACY = "accuracy"
    BALANCED_ACCURACY = "balanced_accuracy"
    MACRO_F1 = "macro_f1"
    LOG_LOSS = "log_loss"
    BRIER_SCORE = "brier_score"


def compute_confusion_matrix(y_true: np.ndarray, y_pred: np.ndarray, n_classes: int) -> np.ndarray:
    """Count class indices into (n_classes, n_classes), with the true class along the rows."""
    flat_indices = y_true.astype(np.intp) * n_classes + y_pred
    return np.bincount(flat_indices, minlength=n_classes**2).reshape(n_classes, n_classes)


def compute_design_effect(is_correct: np.ndarray, clusters: np.ndarray) -> float:
    """Return how many clustered rows carry the information of one independent row, at least 1.

    This is Korn and Graubard's adjustment: the cluster-robust variance of the accuracy over the
    binomial one, with Student's t for the number of `clusters`, which are integer codes.
    """
    sizes, n_correct = np.bincount(clusters), np.bincount(clusters, is_correct)
    n_clusters, n_samples, accuracy = np.count_nonzero(sizes), len(clusters), is_correct.mean()
    # The value for clusters that are each wholly right or wholly wrong.
    max_effect = float((sizes**2).sum() / n_samples)
    if n_clusters < 2 or accuracy in (0, 1):
        return max_effect
    variance = ((n_correct - accuracy * sizes) ** 2).sum() * n_clusters / (n_clusters - 1)
    effect = variance / (n_samples * accuracy * (1 - accuracy))
    return float(np.clip(effect * (stdtrit(n_clusters - 1, 0.975) / _Z_95) ** 2, 1, max_effect))


def compute_wilson_interval(
    n_correct: float, n_samples: float, design_effect: float = 1.0
) -> tuple[float, float]:
    """Return the 95% Wilson score interval of the proportion n_correct / n_samples."""
    n_correct, n_samples = n_correct / design_effect, n_samples / design_effect
    denominator = n_samples + _Z_95**2
    center = (n_correct + _Z_95**2 / 2) / denominator
    variance = n_correct * (n_samples - n_correct) / n_samples + _Z_95**2 / 4
    half_width = _Z_95 * np.sqrt(variance) / denominator
    return max(0.0, center - half_width), min(1.0, center + half_width)


@dataclass(frozen=True)
class AccuracySummary:
    """`most_common_error` is (true class, predicted class), or None without errors."""

    n_correct: int
    n_samples: int
    interval: tuple[float, float]
    baseline_class: int
    baseline_accuracy: float
    most_common_error: tuple[int, int] | None
    design_effect: float

    @property
    def accuracy(self) -> float:
        return self.n_correct / self.n_samples


def summarize_accuracy(
    confusion: np.ndarray, train_class_count: np.ndarray, design_effect: float = 1.0
) -> AccuracySummary:
    """Summarize a confusion matrix. The baseline predicts the largest training class."""
    n_correct, n_samples = int(confusion.trace()), int(confusion.sum())
    errors = confusion - np.diag(confusion.diagonal())
    baseline_class = int(train_class_count.argmax())
    return AccuracySummary(
        n_correct,
        n_samples,
        compute_wilson_interval(n_correct, n_samples, design_effect),
        baseline_class,
        float(confusion[baseline_class].sum() / n_samples),
        divmod(int(errors.argmax()), len(errors)) if errors.any() else None,
        design_effect,
    )


def _compute_class_scores(confusion: np.ndarray) -> np.ndarray:
    """Return precision, recall and F1 as (3, n_classes), with 0 where one is undefined."""
    support, n_predicted = confusion.sum(axis=1), confusion.sum(axis=0)
    denominators = np.maximum([n_predicted, support, (n_predicted + support) / 2], 0.5)
    return confusion.diagonal() / denominators


def compute_classification_report(confusion: np.ndarray) -> pd.DataFrame:
    """Return precision, recall, f1 and support per class index, then "macro" and "weighted"."""
    scores, support = _compute_class_scores(confusion).T, confusion.sum(axis=1)
    is_present = support + confusion.sum(axis=0) > 0
    averages = [scores[is_present].mean(axis=0), support @ scores / support.sum()]
    report = pd.DataFrame(
        np.vstack([scores, *averages]),
        index=[*range(len(confusion)), "macro", "weighted"],
        columns=["precision", "recall", "f1"],
    )
    return report.assign(support=[*support, support.sum(), support.sum()])


def compute_brier_scores(y_true: np.ndarray, proba: np.ndarray) -> np.ndarray:
    """Return the squared error of `proba`, (n_samples, ..., n_classes), summed over classes."""
    return (proba**2).sum(axis=-1) - 2 * proba[np.arange(len(y_true)), ..., y_true] + 1


class SampleScores(NamedTuple):
    """Arrays of (n_samples,) from which every `Metric` of any subset follows."""

    y_true: np.ndarray
    y_pred: np.ndarray
    log_loss: np.ndarray
    brier_score: np.ndarray

    @classmethod
    def from_log_proba(cls, y_true: np.ndarray, log_proba: np.ndarray) -> Self:
        """Follow scikit-learn, which clips the log loss and halves a binary Brier score."""
        log_loss = -np.maximum(log_proba[np.arange(len(y_true)), y_true], _LOG_EPSILON)
        brier_score = compute_brier_scores(y_true, np.exp(log_proba))
        divisor = 2 if log_proba.shape[1] == 2 else 1
        return cls(y_true, log_proba.argmax(axis=1), log_loss, brier_score / divisor)

    def compute_metrics(self, indices: np.ndarray) -> dict[Metric, float]:
        y_true, y_pred = self.y_true[indices], self.y_pred[indices]
        n_classes = int(max(y_true.max(), y_pred.max())) + 1
        confusion = compute_confusion_matrix(y_true, y_pred, n_classes)
        _, recall, f1 = _compute_class_scores(confusion)
        has_support = confusion.any(axis=1)
        return {
            Metric.ACCURACY: confusion.trace() / len(y_true),
            Metric.BALANCED_ACCURACY: recall[has_support].mean(),
            Metric.MACRO_F1: f1[has_support | confusion.any(axis=0)].mean(),
            Metric.LOG_LOSS: self.log_loss[indices].mean(),
            Metric.BRIER_SCORE: self.brier_score[indices].mean(),
        }
