"""Each feature's fitted distribution per class, as curves or bars."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Self

import numpy as np
import pandas as pd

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

_MAX_BARS = 12


@dataclass(frozen=True)
class Axis:
    """The scale on which a numeric feature is shown: its own, or z-scores of the training rows."""

    feature: Hashable
    center: float = 0.0
    scale: float = 1.0
    is_standardized: bool = False

    @classmethod
    def from_distribution(cls, distribution: FeatureDistribution, standardize: bool) -> Self:
        if not (standardize and isinstance(distribution, ContinuousDistribution)):
            return cls(distribution.feature)
        scale = distribution.overall_std or 1.0
        return cls(distribution.feature, distribution.overall_mean, scale, is_standardized=True)

    def transform_values(self, values: np.ndarray | Sequence[float]) -> np.ndarray:
        return (np.asarray(values, dtype=np.float64) - self.center) / self.scale


@dataclass(frozen=True)
class DensityCurves:
    """`x` and `density` are (n_classes, n_points), in the units of `axis`."""

    axis: Axis
    x: np.ndarray
    density: np.ndarray
    is_normal: bool
    highlighted_x: float | None = None
    highlighted_density: np.ndarray | None = None

    @property
    def is_highlighted(self) -> bool:
        return self.highlighted_x is not None


class BarKind(Enum):
    CATEGORIES = auto()
    BINARY = auto()
    COUNT_PROPORTION = auto()
    DISCRIMINATIVE_TOKENS = auto()
    TOKENS_OF_TEXT = auto()
    CONSTANT = auto()
    # The likelihood returns no view with parameters.
    UNAVAILABLE = auto()


@dataclass(frozen=True)
class ProbabilityBars:
    """`proportions` is (n_classes, n_values). `n_categories` counts those not in `values` too."""

    feature: Hashable
    kind: BarKind
    values: Sequence[object]
    proportions: np.ndarray
    highlighted_index: int | None = None
    n_categories: int = 0

    @property
    def is_highlighted(self) -> bool:
        return self.highlighted_index is not None


type DistributionSummary = DensityCurves | ProbabilityBars


def summarize_distribution(
    model: BaseNaiveBayes,
    feature: Hashable,
    standardize: bool = False,
    value: FeatureValue = None,
    max_bars: int = _MAX_BARS,
) -> DistributionSummary:
    """Return what to draw for `feature`, with `value` highlighted."""
    match distribution := model.get_distribution(feature):
        case ContinuousDistribution(is_constant=False):
            return _compute_curves(distribution, standardize, value)
        case DiscreteDistribution():
            indices = select_frequent_categories(distribution, max_bars, value)
            categories = get_categories(distribution, indices)
            return ProbabilityBars(
                feature,
                BarKind.CATEGORIES,
                categories,
                np.exp(distribution.log_prob[:, indices]),
                categories.index(value) if value in categories else None,
                len(distribution.categories),
            )
        case BinaryDistribution(threshold=threshold):
            index = None if value is None else int(float(value) > threshold)
            labels, proportions = distribution.value_labels, np.exp(distribution.log_prob)
            return ProbabilityBars(feature, BarKind.BINARY, labels, proportions, index)
        case CountDistribution():
            proportions = np.exp(distribution.log_prob)[:, None]
            return ProbabilityBars(feature, BarKind.COUNT_PROPORTION, [""], proportions)
        case TextDistribution():
            return _compute_token_bars(distribution, model.class_count_, value, max_bars)
    is_constant = isinstance(distribution, ContinuousDistribution)
    kind = BarKind.CONSTANT if is_constant else BarKind.UNAVAILABLE
    return ProbabilityBars(feature, kind, [], np.empty((len(model.classes_), 0)))


def _compute_curves(
    distribution: ContinuousDistribution, standardize: bool, value: FeatureValue
) -> DensityCurves:
    axis = Axis.from_distribution(distribution, standardize)
    x, density = distribution.evaluate_on_grid()
    curves = axis, axis.transform_values(x), density * axis.scale, distribution.is_normal
    if value is None:
        return DensityCurves(*curves)
    values = np.array([float(value)])
    highlighted_density = np.exp(distribution.logpdf(values)[0]) * axis.scale
    return DensityCurves(*curves, float(axis.transform_values(values)[0]), highlighted_density)


def _compute_token_bars(
    distribution: TextDistribution, class_count: np.ndarray, text: FeatureValue, max_bars: int
) -> ProbabilityBars:
    if text:
        kind = BarKind.TOKENS_OF_TEXT
        indices = np.fromiter(dict(distribution.count_tokens(str(text)).values()), np.intp)
        contrast = np.ptp(distribution.log_prob[:, indices].clip(min=-1e3), axis=0)
        indices = indices[np.argsort(-contrast, kind="stable")]
    else:
        kind = BarKind.DISCRIMINATIVE_TOKENS
        n_per_class = max(1, max_bars // len(class_count))
        ranking = rank_discriminative_tokens(distribution, class_count, n_per_class)
        indices = ranking["token_index"].unique().astype(int)
    indices = indices[:max_bars]
    proportions = distribution.document_counts[:, indices] / np.maximum(class_count, 1)[:, None]
    tokens = [distribution.vocabulary[index] for index in indices]
    return ProbabilityBars(distribution.feature, kind, tokens, proportions)


def rank_discriminative_tokens(
    distribution: TextDistribution, class_count: np.ndarray, n_per_class: int
) -> pd.DataFrame:
    """Return each class's tokens that are frequent in its texts and rare in the others.

    The columns are class_index, token_index, token, class_frequency and other_frequency.
    """
    sizes, totals = np.maximum(class_count, 1), distribution.document_counts.sum(axis=0)
    records = []
    for class_index, counts in enumerate(distribution.document_counts):
        indices = np.flatnonzero(counts)
        own = counts[indices] / sizes[class_index]
        other = (totals[indices] - counts[indices] + 0.5) / (sizes.sum() - sizes[class_index] + 1)
        divergence = own * np.log(own / other)
        records += [
            (class_index, indices[i], distribution.vocabulary[indices[i]], own[i], other[i])
            for i in np.argsort(-divergence, kind="stable")[:n_per_class]
            if divergence[i] > 0
        ]
    columns = ["class_index", "token_index", "token", "class_frequency", "other_frequency"]
    return pd.DataFrame(records, columns=columns)
