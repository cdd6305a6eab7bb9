"""Time and memory with many classes, features or categories: `python -m benchmarks.growth`.

Memory is the peak that Python and NumPy allocate during the call.
"""

import sys
import time

import numpy as np
import pandas as pd

import gnb
from benchmarks.timing import Workload, measure_best_times
from gnb.inspection.counterfactuals import find_counterfactuals
from gnb.inspection.local import LocalExplanation
from gnb.inspection.rows import get_row
from gnb.model_selection import compute_single_feature_evidence
from tests.support.memory import measure_peak_bytes
from tests.support.samples import make_text_dataset
from tests.support.synthetic import make_gaussian_classes

N_CLASSES = 200


def print_cost(name: str, workload: Workload) -> None:
    start_time = time.perf_counter()
    workload()
    seconds = time.perf_counter() - start_time
    print(f"{name:64} {seconds:6.1f} s {measure_peak_bytes(workload) / 1e6:7,.0f} MB", flush=True)


def benchmark_text_classes() -> None:
    """Cross-validate and rank texts in many classes."""

    def measure_size(n_samples: int) -> None:
        X, y = make_text_dataset(n_samples, N_CLASSES)
        model, indices = gnb.NaiveBayes().fit(X, y), np.arange(3_000)
        name = (
            f"{n_samples:,} texts ({X['text'].str.len().sum() / 1e6:.0f} MB), {N_CLASSES} classes"
        )
        print_cost(f"10-fold, {name}", lambda: gnb.out_of_fold_proba(model, X, y))
        print_cost(
            f"ranking, {name}", lambda: compute_single_feature_evidence(model, X, y, indices)
        )

    measure_size(20_000)
    measure_size(100_000)


def benchmark_wide_tuning() -> None:
    """Tune on many features in many classes."""
    X, y = make_gaussian_classes(1_400, 4_000, N_CLASSES)
    print_cost(f"tune, 1,400 x 4,000, {N_CLASSES} classes", lambda: gnb.tune(X, y))


def benchmark_many_categories() -> None:
    """Compare the time of `predict` with 20,000 categories to that with 200."""

    def make_workload(n_categories: int, n_rows: int) -> Workload:
        rng = np.random.default_rng(0)
        X = pd.DataFrame({"code": rng.permutation(100_000) % n_categories}).map("c{}".format)
        X = X.astype("category")
        model, query = gnb.NaiveBayes().fit(X, rng.integers(N_CLASSES, size=len(X))), X[:n_rows]
        return lambda: model.predict(query)

    for n_rows in (1, 1_000, 20_000, 100_000):
        few, many = measure_best_times(make_workload(200, n_rows), make_workload(20_000, n_rows))
        name = f"predict {n_rows:,} rows, 20,000 categories, {N_CLASSES} classes"
        print(f"{name:64} {many * 1e3:6.1f} ms, {many / few:.1f}x that of 200 categories")


def benchmark_what_if() -> None:
    """Compare the time to search 400 category columns for counterfactuals to that for 40."""

    def make_workload(n_features: int) -> Workload:
        rng = np.random.default_rng(0)
        X = pd.DataFrame(rng.choice(list("abcdef"), (2_000, n_features))).astype("category")
        model, row = gnb.NaiveBayes().fit(X, rng.integers(3, size=len(X))), get_row(X, 0)
        return lambda: find_counterfactuals(LocalExplanation(model, row), X, model.features_)

    few, many = measure_best_times(make_workload(40), make_workload(400))
    print(
        f"{'what if, 400 category columns':64} {many * 1e3:6.1f} ms, {many / few:.1f}x that of 40"
    )


SECTIONS = {
    "texts": benchmark_text_classes,
    "tuning": benchmark_wide_tuning,
    "what-if": benchmark_what_if,
    "categories": benchmark_many_categories,
}

if __name__ == "__main__":
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
