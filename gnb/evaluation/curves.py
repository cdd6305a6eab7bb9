"""ROC and precision-recall curves, and errors, from held-out log probabilities."""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp
from sklearn.metrics import auc, average_precision_score, precision_recall_curve, roc_curve

_MAX_CURVE_POINTS = 300


class RankingCurves(NamedTuple):
    """One class against the rest. `roc` and `precision_recall` are (x and y, n_points)."""

    class_index: int
    roc: np.ndarray
    precision_recall: np.ndarray
    roc_auc: float
    average_precision: float


def compute_log_odds(log_proba: np.ndarray, class_index: int) -> np.ndarray:
    """Return one class against the rest, which keeps its order where probabilities round to 1."""
    rest = logsumexp(np.delete(log_proba, class_index, axis=1), axis=1)
    return np.asarray(log_proba[:, class_index] - rest).clip(-1e300, 1e300)


def compute_ranking_curves(
    y_true: np.ndarray, log_proba: np.ndarray, class_indices: list[int]
) -> list[RankingCurves]:
    """Return the curves of those `class_indices` that have positive and negative samples."""
    curves = []
    for class_index in class_indices:
        is_positive = y_true == class_index
        if is_positive.all() or not is_positive.any():
            continue
        scores = compute_log_odds(log_proba, class_index)
        false_positive_rate, true_positive_rate, _ = roc_curve(is_positive, scores)
        precision, recall, _ = precision_recall_curve(is_positive, scores, drop_intermediate=True)
        curves.append(
            RankingCurves(
                class_index,
                _downsample_curve(false_positive_rate, true_positive_rate),
                _downsample_curve(recall, precision),
                float(auc(false_positive_rate, true_positive_rate)),
                float(average_precision_score(is_positive, scores)),
            )
        )
    return curves


def _downsample_curve(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    indices = np.unique(np.linspace(0, len(x) - 1, _MAX_CURVE_POINTS).round().astype(int))
    return np.array([x[indices], y[indices]])


class Misclassifications(NamedTuple):
    """Arrays of (n_errors,), the most confident error first."""

    indices: np.ndarray
    y_true: np.ndarray
    y_pred: np.ndarray
    confidence: np.ndarray


def rank_misclassifications(
    y_true: np.ndarray, log_proba: np.ndarray, y_pred: np.ndarray | None = None
) -> Misclassifications:
    """`y_pred` is by default the most probable class."""
    y_pred = log_proba.argmax(axis=1) if y_pred is None else y_pred
    indices = np.flatnonzero(y_pred != y_true)
    others = log_proba[indices]
    predicted = others[np.arange(len(indices)), y_pred[indices]]
    others[np.arange(len(indices)), y_pred[indices]] = -np.inf
    order = np.argsort(logsumexp(others, axis=1) - predicted, kind="stable")
    indices = indices[order]
    return Misclassifications(indices, y_true[indices], y_pred[indices], np.exp(predicted[order]))
