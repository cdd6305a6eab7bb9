"""Several models on the same folds."""

import time
import warnings
from collections.abc import Hashable, Mapping
from enum import Enum, auto

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.base import BaseEstimator

from gnb.evaluation.metrics import SampleScores
from gnb.evaluation.sample import EvaluationSample
from gnb.model_selection import ProgressCallback, align_log_proba, ignore_progress, iter_refits

N_FOLDS = 5
_MAX_SAMPLES = 3_000
_MAX_ELEMENTS = 1_500_000


class ComparisonOutcome(Enum):
    REFERENCE = auto()
    BETTER = auto()
    WORSE = auto()
    NOT_SIGNIFICANT = auto()
    FAILED = auto()


def get_comparison_sample_size(n_features: int) -> int:
    return min(_MAX_SAMPLES, _MAX_ELEMENTS // n_features)


def compare_models(
    sample: EvaluationSample,
    models: Mapping[Hashable, BaseEstimator],
    progress: ProgressCallback = ignore_progress,
) -> pd.DataFrame:
    """Test each of `models` against the first, and return one row per model, best first.

    The columns are model (its key), outcome, accuracy, accuracy_std, log_loss, fit_seconds,
    predict_seconds and error. A model that raises has an error and no scores.
    """
    splits = [(sample.get_train_indices(test), test) for test in sample.make_folds(N_FOLDS)]
    records: list[dict[str, object]] = []
    for key, model in models.items():
        try:
            with warnings.catch_warnings(action="ignore"):
                scores = _score_folds(model, sample, splits)
        except Exception as error:  # Third-party estimators raise any type for unsuitable data.
            if not records:
                raise
            cause = (str(error).strip() or type(error).__name__).splitlines()[0]
            records.append({"model": key, "outcome": ComparisonOutcome.FAILED, "error": cause})
            continue
        accuracies = scores["accuracy"].to_numpy()
        if not records:
            reference, outcome = accuracies, ComparisonOutcome.REFERENCE
        else:
            outcome = _test_differences(accuracies - reference)
        record = {"model": key, "outcome": outcome, "error": "", **scores.mean().to_dict()}
        records.append(record | {"accuracy_std": accuracies.std(ddof=1)})
        progress(len(records) / len(models))
    return pd.DataFrame(records).sort_values("accuracy", ascending=False, kind="stable")


def _score_folds(
    model: BaseEstimator, sample: EvaluationSample, splits: list[tuple[np.ndarray, np.ndarray]]
) -> pd.DataFrame:
    classes, y = np.asarray(sample.y.categories), np.asarray(sample.y)
    records = []
    for refit in iter_refits(model, sample.X, y, splits, sample.groups):
        X_test = sample.X.iloc[refit.test]
        start = time.perf_counter()
        y_pred = refit.model.predict(X_test)
        predict_seconds = time.perf_counter() - start
        log_loss = np.nan
        if hasattr(refit.model, "predict_proba"):
            log_proba = align_log_proba(refit.model, X_test, classes)
            scores = SampleScores.from_log_proba(sample.y_encoded[refit.test], log_proba)
            log_loss = scores.log_loss.mean()
        accuracy = np.mean(y_pred == y[refit.test])
        records.append((accuracy, log_loss, refit.fit_seconds, predict_seconds))
    return pd.DataFrame(records, columns=["accuracy", "log_loss", "fit_seconds", "predict_seconds"])


def _test_differences(differences: np.ndarray) -> ComparisonOutcome:
    """Apply Nadeau and Bengio's corrected t-test at 5%, which allows for shared training rows."""
    n_folds = len(differences)
    standard_error = np.sqrt((1 / n_folds + 1 / (n_folds - 1)) * differences.var(ddof=1))
    if abs(differences.mean()) <= stats.t.ppf(0.975, n_folds - 1) * standard_error + 1e-12:
        return ComparisonOutcome.NOT_SIGNIFICANT
    return ComparisonOutcome.BETTER if differences.mean() > 0 else ComparisonOutcome.WORSE
