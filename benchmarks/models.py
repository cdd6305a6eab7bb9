"""Our classifiers beside scikit-learn's. Run `python -m benchmarks.models [section ...]`."""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import naive_bayes
from sklearn.base import BaseEstimator
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline

import gnb
from benchmarks.tables import make_text_table
from benchmarks.timing import compare_timings, measure_best_times, print_speedup_summary
from gnb.model import LabelsLike, MatrixLike
from tests.support.memory import measure_peak_bytes
from tests.support.synthetic import make_gaussian_classes

# (n_samples, n_features, n_classes)
SHAPES = [
    (1_000_000, 4, 2),
    (1_000_000, 4, 10),
    (1_000_000, 20, 3),
    (200_000, 20, 100),
    (200_000, 50, 2),
    (100_000, 100, 10),
    (20_000, 784, 2),
    (20_000, 784, 10),
    (20_000, 784, 100),
]


def compare_models(
    name: str,
    model: BaseEstimator,
    baseline: BaseEstimator,
    X: MatrixLike,
    y: LabelsLike,
    baseline_X: MatrixLike | None = None,
) -> tuple[float, float]:
    """Return the speedups of `fit` and of `predict_proba`."""
    baseline_X = X if baseline_X is None else baseline_X
    return (
        compare_timings(
            f"fit {name}", lambda: model.fit(X, y), lambda: baseline.fit(baseline_X, y)
        ),
        compare_timings(
            f"predict_proba {name}",
            lambda: model.predict_proba(X),
            lambda: baseline.predict_proba(baseline_X),
        ),
    )


def compare_gaussian(
    name: str, X: MatrixLike, y: LabelsLike, baseline_X: MatrixLike | None = None
) -> tuple[float, float]:
    return compare_models(
        name, gnb.GaussianNaiveBayes(), naive_bayes.GaussianNB(), X, y, baseline_X
    )


def benchmark_large() -> None:
    speedups = [
        compare_gaussian("{:,} x {}, {} classes".format(*shape), *make_gaussian_classes(*shape))
        for shape in SHAPES
    ]
    print_speedup_summary("fit", [fit for fit, _ in speedups])
    print_speedup_summary("predict_proba", [predict for _, predict in speedups])


def benchmark_small() -> None:
    model, baseline = gnb.GaussianNaiveBayes(), naive_bayes.GaussianNB()

    def compare_on(suffix: str, X: np.ndarray | pd.DataFrame, y: np.ndarray) -> None:
        row = X[:1]
        compare_timings(f"fit Iris{suffix}", lambda: model.fit(X, y), lambda: baseline.fit(X, y))
        compare_timings(
            f"predict one row{suffix}", lambda: model.predict(row), lambda: baseline.predict(row)
        )

    X, y = load_iris(return_X_y=True)
    compare_on("", X, y)
    compare_on(", DataFrame", pd.DataFrame(X, columns=list("abcd")), y)


def benchmark_inputs() -> None:
    X, y = make_gaussian_classes(500_000, 20, 5)
    labels = np.array([f"class {index}" for index in range(5)])[y]
    X_missing = np.where(np.random.default_rng(0).random(X.shape) < 0.05, np.nan, X)
    by_column = pd.concat([pd.Series(X[:, index], name=f"x{index}") for index in range(20)], axis=1)
    speedups = [
        *compare_gaussian("DataFrame", pd.DataFrame(X), y),
        *compare_gaussian(
            "DataFrame of separate columns, text labels", by_column, pd.Series(labels)
        ),
        *compare_gaussian("float32", X.astype(np.float32), y),
        *compare_gaussian("text labels", X, labels),
        *compare_gaussian("5% missing (none for the baseline)", X_missing, y, X),
    ]
    print_speedup_summary("500,000 x 20, 5 classes", speedups)


def benchmark_folds() -> None:
    def compare_on(name: str, X: np.ndarray, y: np.ndarray, cv: int | str) -> None:
        baseline, baseline_cv = naive_bayes.GaussianNB(), LeaveOneOut() if cv == "loo" else cv
        compare_timings(
            name,
            lambda: gnb.out_of_fold_proba(gnb.GaussianNaiveBayes(), X, y, cv=cv),
            lambda: cross_val_predict(baseline, X, y, cv=baseline_cv, method="predict_proba"),
        )

    compare_on("10-fold, 200,000 x 20, 3 classes", *make_gaussian_classes(200_000, 20, 3), 10)
    cancer = load_breast_cancer()
    compare_on("leave-one-out, Breast cancer", cancer.data, cancer.target, "loo")


def iter_count_datasets() -> Iterator[tuple[str, MatrixLike, np.ndarray]]:
    rng = np.random.default_rng(0)
    for n_samples, n_features, n_classes in [(200_000, 50, 3), (20_000, 1_000, 20)]:
        X = rng.poisson(1.0, (n_samples, n_features))
        yield f"dense {n_samples:,} x {n_features:,}", X, rng.integers(n_classes, size=n_samples)
    for n_samples, n_features, n_classes in [(200_000, 20_000, 2), (50_000, 100_000, 20)]:
        rows = np.arange(n_samples).repeat(50)
        columns = (rng.zipf(1.2, len(rows)) - 1) % n_features
        X = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(n_samples, n_features))
        yield f"sparse {n_samples:,} x {n_features:,}", X, rng.integers(n_classes, size=n_samples)


def benchmark_variants() -> None:
    speedups: list[float] = []
    for name, X, y in iter_count_datasets():
        for variant in ["Multinomial", "Complement", "Bernoulli", "Categorical"]:
            if variant != "Categorical" or not sparse.issparse(X):
                model = getattr(gnb, f"{variant}NaiveBayes")()
                baseline = getattr(naive_bayes, f"{variant}NB")()
                speedups += compare_models(f"{variant}, {name}", model, baseline, X, y)
    print_speedup_summary("other variants", speedups)


def benchmark_text() -> None:
    table = make_text_table(100_000)
    accented, y = table["message"], table["label"]
    for name, texts in [("ASCII", accented.str.replace("é", "e")), ("accented", accented)]:
        baseline = make_pipeline(CountVectorizer(), naive_bayes.MultinomialNB())
        compare_models(
            f"100,000 {name} texts", gnb.NaiveBayes(), baseline, texts.to_frame(), y, texts
        )


def benchmark_memory() -> None:
    def measure_peaks(model: BaseEstimator, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        fit_bytes = measure_peak_bytes(lambda: model.fit(X, y))
        return np.array([fit_bytes, measure_peak_bytes(lambda: model.predict_proba(X))])

    for shape in SHAPES:
        X, y = make_gaussian_classes(*shape)
        baseline_peaks = measure_peaks(naive_bayes.GaussianNB(), X, y)
        fit, predict = measure_peaks(gnb.GaussianNaiveBayes(), X, y) / baseline_peaks
        print(f"peak memory {shape}: fit {fit:.2f}, predict_proba {predict:.2f} of the baseline's")


def benchmark_growth() -> None:
    def measure_cost(model: BaseEstimator, n_samples: int) -> np.ndarray:
        X, y = make_gaussian_classes(n_samples, 20, 3)

        def fit_and_predict() -> None:
            model.fit(X, y).predict_proba(X)

        return np.array([*measure_best_times(fit_and_predict), measure_peak_bytes(fit_and_predict)])

    for likelihood in ["gaussian", "kernel"]:
        model = gnb.NaiveBayes(likelihood)
        time, memory = measure_cost(model, 1_000_000) / measure_cost(model, 100_000)
        print(f"{likelihood}, ten times the rows: {time:.1f}x the time, {memory:.1f}x the memory")


SECTIONS = {
    "large": benchmark_large,
    "small": benchmark_small,
    "inputs": benchmark_inputs,
    "folds": benchmark_folds,
    "variants": benchmark_variants,
    "text": benchmark_text,
    "memory": benchmark_memory,
    "growth": benchmark_growth,
}

if __name__ == "__main__":
    print(f"{'':58} {'gnb':>12} {'scikit-learn':>12}")
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
