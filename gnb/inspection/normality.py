"""Whether a feature is normally distributed within each class, judged by effect size."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np
import pandas as pd
from scipy.special import ndtri

_MIN_SAMPLES = 8
_MAX_QUANTILES = 150


class Shape(Enum):
    NORMAL = auto()
    SKEWED = auto()
    BIMODAL = auto()
    HEAVY_TAILED = auto()
    FEW_DISTINCT_VALUES = auto()
    TOO_FEW_SAMPLES = auto()


def classify_distribution_shape(values: np.ndarray) -> Shape:
    """Compare moments with fixed effect sizes, raised for small samples by their standard error."""
    values = np.sort(values[~np.isnan(values)])
    n_samples = len(values)
    if n_samples < _MIN_SAMPLES:
        return Shape.TOO_FEW_SAMPLES
    counts = np.unique_counts(values).counts
    if len(counts) <= min(6, n_samples // 3) or counts.max() > 0.7 * n_samples:
        return Shape.FEW_DISTINCT_VALUES
    z = _standardize_values(values)
    if _is_bimodal(z):
        return Shape.BIMODAL
    if abs((z**3).mean()) > max(0.8, 2.5 * np.sqrt(6 / n_samples)):
        return Shape.SKEWED
    has_heavy_tails = (z**4).mean() - 3 > max(2.0, 3 * np.sqrt(24 / n_samples))
    return Shape.HEAVY_TAILED if has_heavy_tails else Shape.NORMAL


def _standardize_values(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() or 1.0)


def _is_bimodal(z: np.ndarray) -> bool:
    """Test whether the best two-means split of sorted z-scores lies at a density minimum."""
    n_samples = len(z)
    sizes = np.arange(1, n_samples)
    explained_variance = z.cumsum()[:-1] ** 2 / (sizes * (n_samples - sizes))
    split = int(explained_variance.argmax()) + 1
    is_unbalanced = min(split, n_samples - split) < max(3, 0.08 * n_samples)
    # Splitting a normal distribution explains 64% of its variance.
    if is_unbalanced or explained_variance.max() < 0.68 + 0.6 / np.sqrt(n_samples):
        return False
    low, high = np.median(z[:split]), np.median(z[split:])
    left, middle, right = (
        np.count_nonzero(np.abs(z - center) <= (high - low) / 6)
        for center in (low, (low + high) / 2, high)
    )
    return bool(middle < 0.65 * min(left, right))


def classify_shapes(
    X: pd.DataFrame, y_encoded: np.ndarray, class_indices: Sequence[int]
) -> pd.DataFrame:
    """Return a `Shape` per numeric column of `X` (index) and class (columns)."""
    values = X.to_numpy(dtype=np.float64)
    shapes = {
        index: [classify_distribution_shape(column) for column in values[y_encoded == index].T]
        for index in class_indices
    }
    return pd.DataFrame(shapes, index=X.columns)


def count_shapes(shapes: pd.DataFrame) -> pd.DataFrame:
    """Return n_normal and n_non_normal classes per feature, the least normal feature first."""
    is_normal = shapes == Shape.NORMAL
    is_non_normal = ~is_normal & (shapes != Shape.TOO_FEW_SAMPLES)
    counts = {"n_normal": is_normal.sum(axis=1), "n_non_normal": is_non_normal.sum(axis=1)}
    return pd.DataFrame(counts).sort_values("n_non_normal", ascending=False, kind="stable")


def compute_quantile_pairs(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the theoretical and the sample quantiles of a Q-Q plot, as z-scores."""
    ranks = np.linspace(0, len(values) - 1, min(len(values), _MAX_QUANTILES)).round().astype(int)
    return ndtri((ranks + 0.5) / len(values)), _standardize_values(np.sort(values))[ranks]
