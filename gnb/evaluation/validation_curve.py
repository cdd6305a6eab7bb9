"""Cross-validated scores over the values of a smoothing parameter."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gnb.evaluation.metrics import Metric, SampleScores
from gnb.evaluation.sample import EvaluationSample
from gnb.model_selection import ProgressCallback, ignore_progress

SMOOTHING_VALUES = frozendict(
    var_smoothing=(0.0, 1e-9, 1e-6, 1e-4, 1e-3, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0),
    alpha=(0.0, 0.001, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0),
)
# The best of a dozen values is recommended only if its gain exceeds this many standard errors.
_MIN_GAIN_STANDARD_ERRORS = 2.0


def compute_validation_curve(
    sample: EvaluationSample,
    parameter: str,
    values: Sequence[float],
    current: float,
    progress: ProgressCallback = ignore_progress,
) -> pd.DataFrame:
    """Score `values` and `current` on the same five folds.

    The index holds the sorted values. The columns are accuracy and log_loss, and for each a
    `*_is_better` flag: whether the paired gain over `current` is significant.
    """
    values, folds = sorted({*values, current}), sample.make_folds(5)
    losses = np.empty((2, len(values), len(sample.X)))
    predictions = sample.validator.iter_smoothing_predictions(folds, parameter, values)
    for step, (test, value_index, log_proba) in enumerate(predictions, 1):
        scores = SampleScores.from_log_proba(
            sample.y_encoded[test], sample.expand_log_proba(log_proba)
        )
        losses[:, value_index, test] = scores.y_pred != scores.y_true, scores.log_loss
        progress(step / (len(folds) * len(values)))
    gains = losses[:, [values.index(current)]] - losses
    standard_error = gains.std(axis=2) / np.sqrt(gains.shape[2])
    is_better = gains.mean(axis=2) > _MIN_GAIN_STANDARD_ERRORS * standard_error + 1e-4
    error_rate, log_loss = losses.mean(axis=2)
    return pd.DataFrame(
        {
            "accuracy": 1 - error_rate,
            "log_loss": log_loss,
            "accuracy_is_better": is_better[0],
            "log_loss_is_better": is_better[1],
        },
        index=values,
    )


def recommend_smoothing(curve: pd.DataFrame, current: float, metric: Metric) -> float:
    """Return the value with the best significant gain in `metric`, or else `current`.

    Heavy smoothing lowers the log loss merely by flattening overconfident probabilities, so a
    value with a lower accuracy than `current` is never recommended.
    """
    keeps_accuracy = curve["accuracy"] >= curve["accuracy"][current]
    candidates = curve[curve[f"{metric}_is_better"] & keeps_accuracy]
    if candidates.empty:
        return current
    if metric is Metric.ACCURACY:
        return float(candidates["accuracy"].idxmax())
    return float(candidates["log_loss"].idxmin())
