"""One feature's points as a function of its value."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from gnb.formatting import format_value
from gnb.inspection.feature_values import get_categories, select_frequent_categories
from gnb.inspection.rows import FeatureValue
from gnb.model import (
    BaseNaiveBayes,
    BinaryDistribution,
    ContinuousDistribution,
    CountDistribution,
    DiscreteDistribution,
    FeatureDistribution,
    TextDistribution,
)

# No axis is drawn beyond this magnitude of points, which is odds of 1e13 to 1.
MAX_POINTS = 30.0
_RADIUS_IN_STD = 2.5
_N_CURVE_VALUES = 161
_N_TICKS = 12
_MAX_STOPS = 200
_MAX_CATEGORIES = 30
_MAX_TOKENS_PER_CLASS = 8


class ClassPair(NamedTuple):
    """Indices into `classes_`. Positive points favor `target`."""

    target: int
    reference: int

    def subtract_terms(self, terms: np.ndarray, is_zero: np.ndarray) -> np.ndarray:
        """Return the points of `terms` (n, n_classes), infinite where one class `is_zero`."""
        points = terms[:, self.target] - terms[:, self.reference]
        is_target_zero, is_reference_zero = is_zero[:, self.target], is_zero[:, self.reference]
        infinity = np.where(is_reference_zero, np.inf, -np.inf)
        return np.where(is_target_zero != is_reference_zero, infinity, points)

    def compute_points(
        self, distribution: FeatureDistribution, values: np.ndarray | Sequence[FeatureValue]
    ) -> np.ndarray:
        evidence = distribution.compute_evidence(values)
        return self.subtract_terms(evidence, distribution.has_zero_probability(values))


class AxisKind(Enum):
    NUMBERS = auto()
    CATEGORIES = auto()
    # The marker of a text is the sum of its tokens, so it lies at no single tick.
    TOKENS = auto()


@dataclass(frozen=True)
class PointsAxis:
    """The `points` of `values`, which ascend if numeric. `labels` has the ticks, by index."""

    feature: Hashable
    kind: AxisKind
    values: Sequence[FeatureValue]
    points: np.ndarray
    labels: Mapping[int, str]

    @property
    def is_monotonic(self) -> bool:
        """Whether no two separate ranges of a numeric feature have the same points."""
        if self.kind is not AxisKind.NUMBERS:
            return True
        steps = np.diff(self.points.clip(-MAX_POINTS, MAX_POINTS))
        return bool((steps >= -1e-9).all() or (steps <= 1e-9).all())


def build_points_axis(
    model: BaseNaiveBayes,
    feature: Hashable,
    classes: ClassPair,
    value_limits: tuple[float, float] | None = None,
    max_points: float = MAX_POINTS,
) -> PointsAxis:
    """Tabulate one feature, a numeric one until its points pass `max_points` in magnitude.

    A feature without evidence has no values.
    """
    pair = list(classes)
    values: list[FeatureValue] = []
    labels = None
    match distribution := model.get_distribution(feature):
        case ContinuousDistribution(is_constant=False, mean=mean, std=std):
            radius = _RADIUS_IN_STD * std[pair]
            default = (mean[pair] - radius).min(), (mean[pair] + radius).max()
            peaks = distribution.evaluate_on_grid()[0][pair].ravel()
            limits = value_limits or default
            return _build_numeric_axis(distribution, classes, limits, peaks, max_points)
        case CountDistribution():
            mean_count = _compute_mean_counts(model, distribution)[pair].max()
            default = 0.0, math.ceil(mean_count + _RADIUS_IN_STD * mean_count**0.5) or 1.0
            limits = value_limits or default
            return _build_numeric_axis(distribution, classes, limits, np.empty(0), max_points)
        case TextDistribution():
            return _build_token_axis(distribution, classes)
        case DiscreteDistribution():
            indices = select_frequent_categories(distribution, _MAX_CATEGORIES)
            # Frequent categories come first, so that their labels have priority.
            order = np.argsort(-distribution.counts[:, indices].sum(axis=0), kind="stable")
            values = get_categories(distribution, indices[order])
        case BinaryDistribution(threshold=threshold):
            values, labels = [threshold, threshold + 1], distribution.value_labels
    points = classes.compute_points(distribution, values) if values else np.empty(0)
    ticks = dict(enumerate(labels or map(format_value, values)))
    return PointsAxis(distribution.feature, AxisKind.CATEGORIES, values, points, ticks)


def _build_numeric_axis(
    distribution: FeatureDistribution,
    classes: ClassPair,
    limits: tuple[float, float],
    peaks: np.ndarray,
    max_points: float,
) -> PointsAxis:
    """`peaks` are values that resolve a class which is narrow compared with `limits`."""
    values = np.union1d(np.linspace(*limits, _N_CURVE_VALUES), peaks.clip(*limits))
    inside = np.flatnonzero(np.abs(classes.compute_points(distribution, values)) <= max_points)
    if len(inside) > 1:
        values = values[inside[0] : inside[-1] + 1]
    ticks = _compute_ticks(values[0], values[-1])
    values = np.union1d(values, ticks)
    labels = dict(zip(values.searchsorted(ticks).tolist(), map(format_value, ticks), strict=True))
    points = classes.compute_points(distribution, values)
    return PointsAxis(distribution.feature, AxisKind.NUMBERS, values.tolist(), points, labels)


def _compute_ticks(low: float, high: float) -> list[float]:
    """Return round numbers in [low, high], the roundest first."""
    if not high - low > 1e-290:
        return [float(low)]
    exponent = math.floor(math.log10((high - low) / _N_TICKS))
    factor = next(f for f in (1, 2, 5, 10) if (high - low) / (f * 10.0**exponent) <= _N_TICKS)
    step = factor * 10.0**exponent
    multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
    ordered = sorted(multiples, key=lambda multiple: multiple % (5 if factor == 2 else 2) != 0)
    return [float(f"{multiple * factor}e{exponent}") for multiple in ordered]


def _build_token_axis(distribution: TextDistribution, classes: ClassPair) -> PointsAxis:
    """Tabulate one occurrence of the tokens whose frequency differs most between `classes`."""
    counts = distribution.document_counts[list(classes)] + 0.5
    target, reference = counts / counts.sum(axis=1, keepdims=True)
    order = np.argsort((target - reference) * np.abs(np.log(target / reference)), kind="stable")
    indices = np.column_stack([order[::-1], order])[:_MAX_TOKENS_PER_CLASS].ravel()
    terms: dict[str, np.ndarray] = {}
    for token in (distribution.vocabulary[index] for index in indices):
        if (term := distribution.compute_token_log_likelihood(token).get(token)) is not None:
            terms[token] = term
    pairs = [(term[classes.target], term[classes.reference]) for term in terms.values()]
    points = np.array([0.0 if first == second else first - second for first, second in pairs])
    labels = dict(enumerate(terms))
    return PointsAxis(distribution.feature, AxisKind.TOKENS, list(terms), points, labels)


def tabulate_stops(
    model: BaseNaiveBayes, classes: ClassPair, axis: PointsAxis, min_step: float
) -> tuple[Sequence[FeatureValue], np.ndarray]:
    """Return the values that a marker can be moved to, in slider order, and their points.

    Numbers are multiples of `min_step`, and other values ascend by points. Each token stands for
    a text of that token alone.
    """
    if axis.kind is not AxisKind.NUMBERS:
        points = axis.points
        if axis.kind is AxisKind.TOKENS and axis.values:
            points = classes.compute_points(model.get_distribution(axis.feature), axis.values)
        order = np.argsort(points, kind="stable")
        return [axis.values[index] for index in order], points[order]
    low, high = np.array([axis.values[0], axis.values[-1]], dtype=np.float64)
    step = min_step * next(
        (f for f in (1, 2, 5) if (high - low) / (f * min_step) <= _MAX_STOPS), 10
    )
    multiples = np.unique(np.round(np.linspace(low, high, 2 * _MAX_STOPS) / step))
    values = [float(f"{multiple * step + 0.0:.12g}") for multiple in multiples]
    return values, classes.compute_points(model.get_distribution(axis.feature), values)


def _compute_mean_counts(model: BaseNaiveBayes, distribution: CountDistribution) -> np.ndarray:
    return distribution.counts / np.maximum(model.class_count_, 1e-300)


def compute_distance(model: BaseNaiveBayes, feature: Hashable, classes: ClassPair) -> float:
    """Return the weighted Bhattacharyya distance between a feature's two class distributions.

    A density counts as normal and a count as Poisson. A text ranks above all others.
    """
    pair, distance = list(classes), 0.0
    match distribution := model.get_distribution(feature):
        case ContinuousDistribution(is_constant=False, mean=mean, std=std):
            # The floor keeps a feature that is constant in one class from ranking first.
            first, second = np.maximum(std[pair], 0.5 * distribution.overall_std)
            scale = math.hypot(first, second)
            distance = (np.ptp(mean[pair]) / scale) ** 2 / 4
            distance -= math.log(2 * (first / scale) * (second / scale)) / 2
        case DiscreteDistribution() | BinaryDistribution():
            overlap = np.exp(distribution.log_prob[pair].mean(axis=0)).sum()
            distance = -math.log(max(overlap, 1e-300)) if distribution.counts.any() else 0.0
        case CountDistribution():
            distance = np.ptp(np.sqrt(_compute_mean_counts(model, distribution)[pair])) ** 2 / 2
        case TextDistribution():
            distance = 1e9
    return float(distribution.weight * distance)
