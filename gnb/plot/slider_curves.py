"""The class curves above a slider, as SVG paths: a form has too many for one Plotly chart each."""

from collections.abc import Sequence

import numpy as np

from gnb.model import (
    BinaryDistribution,
    ContinuousDistribution,
    DiscreteDistribution,
    FeatureDistribution,
)

# The paths lie in a box of this size, whose y axis points down.
WIDTH, HEIGHT = 1000, 100
_N_UNIFORM_POINTS = 30
_GRID_STRIDE = 3
# A peak above this multiple of the median peak is cut off, so that it does not flatten the others.
_MAX_PEAK_RATIO = 5


def build_curve_paths(
    distribution: FeatureDistribution, low: float, high: float, class_indices: Sequence[int]
) -> list[str]:
    """Return each class's likelihood from `low` to `high`. Counts and constants have no curves."""
    curves = _compute_curves(distribution, low, high, class_indices)
    if not curves:
        return []
    peaks = np.array([y.max() for _x, y in curves])
    top = min(peaks.max(), _MAX_PEAK_RATIO * np.median(peaks)) or peaks.max() or 1.0
    paths = []
    for x, y in curves:
        columns = np.rint(WIDTH * (x - low) / (high - low)).astype(int).tolist()
        rows = np.rint(HEIGHT * (1 - 0.95 * (y / top).clip(0, 2))).astype(int).tolist()
        paths.append("M" + " ".join(map("{},{}".format, columns, rows, strict=True)))
    return paths


def _compute_curves(
    distribution: FeatureDistribution, low: float, high: float, class_indices: Sequence[int]
) -> list[tuple[np.ndarray, np.ndarray]]:
    match distribution:
        case ContinuousDistribution(is_constant=False):
            uniform = np.linspace(low, high, _N_UNIFORM_POINTS)
            grids = distribution.evaluate_on_grid()[0][list(class_indices), ::_GRID_STRIDE]
            points = [np.union1d(uniform, grid.clip(low, high)) for grid in grids]
            return [
                (x, np.exp(distribution.logpdf(x)[:, index]))
                for x, index in zip(points, class_indices, strict=True)
            ]
        case BinaryDistribution(threshold=threshold):
            x = np.array([low, threshold, threshold, high]).clip(low, high)
            return [(x, np.exp(distribution.log_prob[index]).repeat(2)) for index in class_indices]
        case DiscreteDistribution(categories=categories):
            x = np.array(categories, dtype=np.float64)
            if (is_inside := (x >= low) & (x <= high)).any():
                proba = np.exp(distribution.log_prob[:, is_inside])
                return [(x[is_inside], proba[index]) for index in class_indices]
    return []
