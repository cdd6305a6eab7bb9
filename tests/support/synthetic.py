"""Seeded synthetic data, for tests and benchmarks."""

import numpy as np
from numpy.typing import NDArray


def make_gaussian_classes(
    n_samples: int, n_features: int, n_classes: int
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Return (X, y) with overlapping classes, and features of different scales and offsets."""
    rng = np.random.default_rng(n_samples + n_features + n_classes)
    y = rng.integers(n_classes, size=n_samples)
    X = rng.normal(size=(n_samples, n_features))
    X += rng.normal(scale=2 / np.sqrt(n_features), size=(n_classes, n_features))[y]
    X += rng.uniform(0, 30, n_features)
    X *= 10 ** rng.uniform(-1, 2, n_features)
    return X, y
