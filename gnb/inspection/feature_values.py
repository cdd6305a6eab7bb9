"""The values that a feature takes in the training rows."""

import math
from dataclasses import dataclass
from typing import Self, cast

import numpy as np
import pandas as pd

from gnb.inspection.rows import FeatureValue
from gnb.model import DiscreteDistribution

# Squares of values up to this magnitude do not overflow.
_MAX_MAGNITUDE = 1e150


@dataclass(frozen=True)
class ValueRange:
    """The observed range of a numeric feature."""

    low: float
    high: float
    std: float
    is_integer: bool

    @classmethod
    def from_column(cls, column: pd.Series) -> Self:
        values = column.to_numpy(dtype=np.float64, na_value=np.nan)
        values = values[~np.isnan(values)]
        if not len(values):
            return cls(0.0, 0.0, 0.0, is_integer=False)
        is_integer = bool((values % 1 == 0).all())
        return cls(float(values.min()), float(values.max()), float(values.std()), is_integer)

    def get_limits(self, value: FeatureValue, margin: float = 0.0) -> tuple[float, float]:
        """Return a non-empty interval that also holds `value`, widened by the fraction `margin`."""
        low, high = self.low, self.high
        if value is not None:
            clipped = min(max(float(value), -_MAX_MAGNITUDE), _MAX_MAGNITUDE)
            low, high = min(low, clipped), max(high, clipped)
        if low == high:
            return low, high + (abs(high) or 1.0)
        return low - margin * (high - low), high + margin * (high - low)


def compute_input_step(column: pd.Series) -> float:
    """Return a power of ten near a thirtieth of the range, and at least 1 for integers."""
    values = column.dropna().to_numpy()
    extent = float(np.ptp(np.quantile(values, [0.01, 0.99]))) if len(values) else 0.0
    if extent < 1e-290:
        return 1.0
    step = 10.0 ** round(math.log10(extent / 30))
    return max(step, 1.0) if (values % 1 == 0).all() else step


def get_categories(distribution: DiscreteDistribution, indices: np.ndarray) -> list[FeatureValue]:
    return [cast(FeatureValue, distribution.categories[index]) for index in indices]


def select_frequent_categories(
    distribution: DiscreteDistribution, max_count: int, value: FeatureValue = None
) -> np.ndarray:
    """Return the sorted indices of `value` and of the categories most probable in some class."""
    priority = np.exp(distribution.log_prob).max(axis=0)
    if value in distribution.categories:
        priority[distribution.categories.index(value)] = np.inf
    return np.sort(np.argsort(-priority, kind="stable")[:max_count])
