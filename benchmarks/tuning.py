"""`gnb.tune` beside scikit-learn's GaussianNB: python -m benchmarks.tuning

GNB_SHARED names the directory whose `data` holds the public files.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB

import gnb
from benchmarks.timing import measure_best_times
from gnb.data import Dataset, load_builtin

_BUILTIN_NAMES = ("Iris", "Wine", "Breast cancer", "Digits")
# The other files of numbers repeat Iris or Breast cancer.
_FILE_NAMES = (
    "glass.data",
    "ecoli.data",
    "pima-indians-diabetes.csv",
    "sonar.csv",
    "ionosphere.csv",
    "parkinsons.data",
    "winequality-red.csv",
    "Raisin_Dataset.xlsx",
)
_SEEDS = (0, 1, 2)


def iter_datasets() -> Iterator[Dataset]:
    yield from map(load_builtin, _BUILTIN_NAMES)
    for name in _FILE_NAMES:
        yield gnb.read_table(Path(os.environ["GNB_SHARED"]) / "data" / name).to_dataset()


def compute_scores(model: BaseEstimator, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the log loss and the error rate, as means over the seeds."""
    scores = []
    for seed in _SEEDS:
        folds = StratifiedKFold(5, shuffle=True, random_state=seed)
        proba = gnb.out_of_fold_proba(model, X, y, folds)
        scores.append([log_loss(y, proba), np.mean(proba.argmax(axis=1) != y)])
    return np.asarray(np.mean(scores, axis=0))


def compare_on_dataset(dataset: Dataset) -> np.ndarray:
    """Print one table row, and return the ratios of the tuned scores to the baseline's."""
    X, y = dataset.features.to_numpy(dtype=float), dataset.labels.codes
    tuned, baseline = (
        compute_scores(gnb.TunedNaiveBayes(), X, y),
        compute_scores(GaussianNB(), X, y),
    )
    (seconds,) = measure_best_times(lambda: gnb.tune(X, y), min_seconds=0)
    print(
        f"| {dataset.name} | {baseline[0]:.3f} | {tuned[0]:.3f} "
        f"| {baseline[1]:.1%} | {tuned[1]:.1%} | {seconds:.2f} s |"
    )
    return np.asarray(tuned / baseline)


def main() -> None:
    print("| Data | Log loss, GaussianNB | Tuned | Errors, GaussianNB | Tuned | Time to tune |")
    print("|---|--:|--:|--:|--:|--:|")
    loss, errors = map(geometric_mean, zip(*map(compare_on_dataset, iter_datasets()), strict=True))
    print(f"| **Geometric mean of the ratios** | | **{loss:.2f}x** | | **{errors:.2f}x** | |")


if __name__ == "__main__":
    main()
