"""A model's prediction over the plane of two features."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gnb.errors import InputError
from gnb.inspection.distributions import Axis
from gnb.inspection.feature_values import ValueRange, get_categories, select_frequent_categories
from gnb.inspection.local import LocalExplanation
from gnb.inspection.rows import FeatureValue, Row
from gnb.model import (
    BaseNaiveBayes,
    ContinuousDistribution,
    CountDistribution,
    DiscreteDistribution,
    FeatureDistribution,
    TextDistribution,
)
from gnb.model_selection import subsample_indices

MAX_POINTS = 600
_N_GRID_POINTS = 220
_MAX_CATEGORIES = 20
_MARGIN = 0.08


@dataclass(frozen=True)
class GridAxis:
    """One feature's grid `values`. Categories lie at the coordinates 0, 1, 2 and so on."""

    axis: Axis
    distribution: FeatureDistribution
    values: Sequence[FeatureValue]
    value_range: ValueRange | None

    @property
    def is_discrete(self) -> bool:
        return self.value_range is None

    @property
    def coordinates(self) -> np.ndarray:
        return self.transform_values(self.values)

    @property
    def normal_parameters(self) -> tuple[np.ndarray, np.ndarray] | None:
        """Each class's mean and standard deviation as coordinates, for a Gaussian feature."""
        distribution = self.distribution
        if not (isinstance(distribution, ContinuousDistribution) and distribution.is_normal):
            return None
        return self.axis.transform_values(distribution.mean), distribution.std / self.axis.scale

    def transform_values(self, values: Sequence[FeatureValue] | pd.Series) -> np.ndarray:
        """Return coordinates, with NaN for a value that is not on the axis."""
        if not self.is_discrete:
            return self.axis.transform_values(np.asarray(values, dtype=np.float64))
        indices = pd.Index(self.values).get_indexer(np.asarray(values, dtype=object))
        return np.where(indices < 0, np.nan, indices)

    def compute_input_range(self) -> tuple[float, float, float]:
        """Return the coordinates (min, max, step) of a slider whose stops are round values."""
        if self.value_range is None:
            return 0, len(self.values) - 1, 1
        low, high = self.value_range.get_limits(None)
        step = 10.0 ** int(np.floor(np.log10((high - low) / 20)))
        step = max(step, 1.0) if self.value_range.is_integer else step
        limits = self.axis.transform_values(
            [np.floor(low / step) * step, np.ceil(high / step) * step]
        )
        return float(limits[0]), float(limits[1]), float(step / self.axis.scale)

    def inverse_transform(self, coordinate: float) -> FeatureValue:
        """Return the nearest value that the feature can take, rounded for display."""
        if self.value_range is None:
            return self.values[int(np.clip(round(coordinate), 0, len(self.values) - 1))]
        low, high = self.value_range.get_limits(None)
        digits = 0 if self.value_range.is_integer else 3 - int(np.floor(np.log10(high - low)))
        value = float(round(coordinate * self.axis.scale + self.axis.center, digits))
        return max(0.0, value) if low >= 0 else value


@dataclass(frozen=True)
class DecisionBoundary:
    """`predicted_class` and its `confidence` have the shape (n_y_values, n_x_values).

    Under a decision rule, `confidence` is the probability after the rule's shift.
    """

    x: GridAxis
    y: GridAxis
    predicted_class: np.ndarray
    confidence: np.ndarray

    def locate_point(self, point: Row) -> tuple[float, float] | None:
        """Return the coordinates of `point`, or None if a category of it is not on its axis."""
        x, y = (
            float(grid.transform_values([point[grid.axis.feature]])[0]) for grid in (self.x, self.y)
        )
        return None if np.isnan([x, y]).any() else (x, y)

    def project_samples(
        self, X: pd.DataFrame, y_encoded: np.ndarray, y_pred: np.ndarray | None = None
    ) -> pd.DataFrame:
        """Return x, y, class_index, is_test and is_error of at most `MAX_POINTS` rows.

        With `y_pred` the rows are test rows. Categories are jittered, so that rows stay apart.
        """
        indices = subsample_indices(np.arange(len(X)), MAX_POINTS)
        jitter = np.random.default_rng(0).uniform(-0.35, 0.35, (2, len(indices)))
        x, y = (
            grid.transform_values(X[grid.axis.feature].iloc[indices]) + noise * grid.is_discrete
            for grid, noise in zip((self.x, self.y), jitter, strict=True)
        )
        columns = {
            "x": x,
            "y": y,
            "class_index": y_encoded[indices],
            "is_test": y_pred is not None,
            "is_error": y_pred is not None and y_pred[indices] != y_encoded[indices],
        }
        return pd.DataFrame(columns).dropna()


def compute_decision_boundary(
    model: BaseNaiveBayes,
    X: pd.DataFrame,
    features: tuple[Hashable, Hashable],
    fixed_values: Row,
    standardize: bool = False,
) -> DecisionBoundary:
    """Predict over the range of two `features` in `X`.

    The other features stand at their `fixed_values`, and are marginalized where it has none.
    """
    x, y = (
        _build_grid_axis(model.get_distribution(name), X[name], fixed_values.get(name), standardize)
        for name in features
    )
    offset = LocalExplanation(model, {**fixed_values, **dict.fromkeys(features)}).decision_scores
    x_evidence, y_evidence = (grid.distribution.compute_evidence(grid.values) for grid in (x, y))
    scores = (offset + y_evidence).T[:, :, None] + x_evidence.T[:, None, :]
    confidence = 1 / np.exp(scores - scores.max(axis=0)).sum(axis=0)
    return DecisionBoundary(x, y, scores.argmax(axis=0), confidence)


def _build_grid_axis(
    distribution: FeatureDistribution, column: pd.Series, value: FeatureValue, standardize: bool
) -> GridAxis:
    axis = Axis.from_distribution(distribution, standardize)
    if isinstance(distribution, TextDistribution):
        raise InputError(f"features must be numbers or categories, but {axis.feature!r} is text.")
    if isinstance(distribution, DiscreteDistribution):
        indices = select_frequent_categories(distribution, _MAX_CATEGORIES, value)
        categories = get_categories(distribution, indices)
        return GridAxis(axis, distribution, categories or [None], None)
    value_range = ValueRange.from_column(column)
    low, high = value_range.get_limits(value, _MARGIN)
    if isinstance(distribution, CountDistribution):
        low = max(low, 0.0)
    return GridAxis(
        axis, distribution, np.linspace(low, high, _N_GRID_POINTS).tolist(), value_range
    )
