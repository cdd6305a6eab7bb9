"""How a prediction changes when one feature varies and the others stay fixed."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax

from gnb.feature_types import FeatureType
from gnb.inspection.feature_values import ValueRange, get_categories, select_frequent_categories
from gnb.inspection.local import LocalExplanation
from gnb.inspection.rows import FeatureValue, to_text
from gnb.model import (
    ContinuousDistribution,
    DiscreteDistribution,
    FeatureDistribution,
    TextDistribution,
)
from gnb.tokenization import remove_token

_N_CURVE_POINTS = 150
_MAX_CATEGORIES = 20
_MAX_TOKENS = 10
# Each refinement divides a bracket into this many parts, so 7 give a relative width of 3e-11.
_N_SUBDIVISIONS = 32
_N_REFINEMENTS = 7


class BoundaryCrossing(NamedTuple):
    """A value at which the predicted class changes."""

    value: float
    class_below: int
    class_above: int


@dataclass(frozen=True)
class IceCurve:
    """Individual conditional expectation: `proba` has the shape (n_values, n_classes).

    For a text, `values` are the tokens removed one at a time, after None for the unchanged text.
    """

    feature: Hashable
    feature_type: FeatureType
    values: Sequence[FeatureValue]
    proba: np.ndarray
    predicted_classes: np.ndarray
    current: FeatureValue
    crossings: Sequence[BoundaryCrossing] = ()


class Edit(Enum):
    RAISE_ABOVE = auto()
    LOWER_BELOW = auto()
    SET_NUMBER = auto()
    SET_CATEGORY = auto()
    REMOVE_TOKEN = auto()


class Counterfactual(NamedTuple):
    """`distance` is in standard deviations of the feature; a category or token counts as 1."""

    feature: Hashable
    edit: Edit
    value: FeatureValue
    new_class: int
    distance: float = 1.0


@dataclass(frozen=True)
class _ConditionalModel:
    """The model as a function of one feature. `offset` is the sum of all other terms."""

    distribution: FeatureDistribution
    offset: np.ndarray
    decision_offsets: np.ndarray

    def compute_scores(self, values: Sequence[FeatureValue] | np.ndarray) -> np.ndarray:
        return self.offset + self.distribution.compute_evidence(values)

    def predict_classes(self, values: Sequence[FeatureValue] | np.ndarray) -> np.ndarray:
        return (self.compute_scores(values) + self.decision_offsets).argmax(axis=1)

    def predict_curve(
        self, values: Sequence[FeatureValue] | np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the probabilities, and the predicted classes."""
        scores = self.compute_scores(values)
        return softmax(scores, axis=1), (scores + self.decision_offsets).argmax(axis=1)

    def find_crossings(self, low: float, high: float) -> list[BoundaryCrossing]:
        """Bracket each change of class in [low, high] on a grid, and refine all of them at once."""
        grid: np.ndarray = np.linspace(low, high, _N_CURVE_POINTS)
        if isinstance(self.distribution, ContinuousDistribution):
            # Each class's own grid resolves a class that is narrower than the uniform step.
            points = self.distribution.evaluate_on_grid()[0][:, ::4].ravel()
            grid = np.union1d(grid, points[(points > low) & (points < high)])
        grid = grid[None]
        for _ in range(_N_REFINEMENTS + 1):
            classes = self.predict_classes(grid.ravel()).reshape(grid.shape)
            rows, columns = np.diff(classes).nonzero()
            if not len(rows):
                return []
            left, right = grid[rows, columns], grid[rows, columns + 1]
            grid = np.linspace(left, right, _N_SUBDIVISIONS + 1, axis=1)
        below, above = classes[rows, columns].tolist(), classes[rows, columns + 1].tolist()
        return list(map(BoundaryCrossing, left.tolist(), below, above, strict=True))


def _condition_on(explanation: LocalExplanation, feature: Hashable) -> _ConditionalModel:
    distribution = explanation.model.get_distribution(feature)
    offset = explanation.scores_without_feature[feature]
    return _ConditionalModel(distribution, offset, explanation.model.decision_offsets_)


def compute_ice_curve(
    explanation: LocalExplanation, X: pd.DataFrame, feature: Hashable
) -> IceCurve:
    """Vary `feature` over its range in the training rows `X`, its categories, or its tokens."""
    model, current = _condition_on(explanation, feature), explanation.row.get(feature)
    match model.distribution:
        case TextDistribution() as distribution:
            tokens = _rank_supporting_tokens(explanation, distribution)
            texts = [current, *(remove_token(str(current), token) for token in tokens)]
            curve = model.predict_curve(texts)
            return IceCurve(feature, FeatureType.TEXT, [None, *tokens], *curve, None)
        case DiscreteDistribution() as distribution:
            indices = select_frequent_categories(distribution, _MAX_CATEGORIES, current)
            categories = get_categories(distribution, indices)
            curve = model.predict_curve(categories)
            return IceCurve(feature, FeatureType.CATEGORY, categories, *curve, current)
    low, high = ValueRange.from_column(X[feature]).get_limits(current)
    crossings = model.find_crossings(low, high)
    # A transition can be far steeper than the grid, so each crossing gets points of its own.
    offsets = np.array([-0.5, -0.1, -0.01, 0.01, 0.1, 0.5]) * (high - low) / _N_CURVE_POINTS
    grids = [np.linspace(low, high, _N_CURVE_POINTS), *(each.value + offsets for each in crossings)]
    values = np.unique(np.concatenate(grids).clip(low, high))
    curve = model.predict_curve(values)
    return IceCurve(feature, FeatureType.NUMBER, values.tolist(), *curve, current, crossings)


def _rank_supporting_tokens(
    explanation: LocalExplanation, distribution: TextDistribution
) -> list[str]:
    predicted, *others = explanation.ranked_classes
    reference = others[0] if others else predicted
    text = to_text(explanation.row.get(distribution.feature))
    terms = distribution.compute_token_log_likelihood(text)
    with np.errstate(invalid="ignore"):
        support = np.nan_to_num([each[predicted] - each[reference] for each in terms.values()])
    tokens = list(terms)
    return [tokens[index] for index in np.argsort(-support, kind="stable")[:_MAX_TOKENS]]


def find_counterfactuals(
    explanation: LocalExplanation, X: pd.DataFrame, features: Sequence[Hashable]
) -> list[Counterfactual]:
    """Return each feature's smallest edit that changes the predicted class, nearest first.

    A number stays within its range in the training rows `X`, and an integer stays an integer.
    """
    counterfactuals = (_find_counterfactual(explanation, X, feature) for feature in features)
    return sorted(filter(None, counterfactuals), key=lambda each: each.distance)


def _find_counterfactual(
    explanation: LocalExplanation, X: pd.DataFrame, feature: Hashable
) -> Counterfactual | None:
    model, current = _condition_on(explanation, feature), explanation.row.get(feature)
    predicted = explanation.predicted_class
    if isinstance(model.distribution, TextDistribution | DiscreteDistribution):
        curve = compute_ice_curve(explanation, X, feature)
        changed = np.flatnonzero(curve.predicted_classes != predicted)
        if not len(changed):
            return None
        best = int(changed[curve.proba[changed, predicted].argmin()])
        edit = Edit.REMOVE_TOKEN if curve.feature_type is FeatureType.TEXT else Edit.SET_CATEGORY
        return Counterfactual(feature, edit, curve.values[best], int(curve.predicted_classes[best]))
    if current is None:
        return None
    value_range = ValueRange.from_column(X[feature])
    # The model knows the spread even where `X` holds only the range.
    std = value_range.std
    if isinstance(model.distribution, ContinuousDistribution):
        std = model.distribution.overall_std
    candidates = [
        Counterfactual(feature, edit, value, new_class, abs(value - float(current)) / (std or 1.0))
        for edit, value, new_class in _iter_numeric_edits(model, value_range, float(current))
        if new_class != predicted
    ]
    return min(candidates, key=lambda each: each.distance, default=None)


def _iter_numeric_edits(
    model: _ConditionalModel, value_range: ValueRange, current: float
) -> Iterator[tuple[Edit, float, int]]:
    """Yield (edit, value, class) for the end of each class's interval that faces `current`."""
    crossings = model.find_crossings(value_range.low, value_range.high)
    values = [min(max(current, value_range.low), value_range.high)]
    if value_range.is_integer:
        floors = [math.floor(value) for value in (values[0], *(each.value for each in crossings))]
        values = [float(floor + step) for floor in floors for step in (0, 1)]
        values = [value for value in values if value_range.low <= value <= value_range.high]
    else:
        for value, class_below, class_above in crossings:
            if value >= current:
                yield Edit.RAISE_ABOVE, value, class_above
            else:
                yield Edit.LOWER_BELOW, value, class_below
    for value, class_index in zip(values, model.predict_classes(values).tolist(), strict=True):
        yield Edit.SET_NUMBER, value, class_index
