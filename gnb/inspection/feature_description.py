"""What a form needs to know about a feature."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gnb.feature_types import FeatureType
from gnb.inspection.feature_values import ValueRange, compute_input_step, get_categories
from gnb.inspection.rows import FeatureValue
from gnb.model import (
    BaseNaiveBayes,
    DiscreteDistribution,
)

# The range leaves out these tails, so that one outlier does not take up the whole slider.
_TAIL_PROPORTION = 0.002
_RANGE_MARGIN = 0.1
_FINE_STEPS_PER_STEP = 10


@dataclass(frozen=True)
class FeatureDescription:
    """A feature's type, with a range and steps for a number, and the categories of a category.

    `low` and `high` are multiples of `step`, which is a multiple of `fine_step`.
    """

    feature_type: FeatureType
    low: float = 0.0
    high: float = 1.0
    step: float = 1.0
    fine_step: float = 1.0
    categories: tuple[FeatureValue, ...] = ()


def describe_feature(
    model: BaseNaiveBayes, feature: Hashable, column: pd.Series
) -> FeatureDescription:
    """Describe `feature` by its training values `column`."""
    distribution = model.get_distribution(feature)
    if pd.api.types.is_numeric_dtype(column):
        return _describe_numbers(column.dropna().astype(np.float64))
    if isinstance(distribution, DiscreteDistribution):
        categories = get_categories(distribution, np.arange(len(distribution.categories)))
        return FeatureDescription(FeatureType.CATEGORY, categories=tuple(categories))
    return FeatureDescription(FeatureType.TEXT)


def _describe_numbers(values: pd.Series) -> FeatureDescription:
    is_integer = ValueRange.from_column(values).is_integer
    tails = values.quantile([_TAIL_PROPORTION, 1 - _TAIL_PROPORTION], interpolation="nearest")
    observed = ValueRange.from_column(tails if tails.nunique() > 1 else values)
    low, high = observed.get_limits(None, _RANGE_MARGIN)
    step = max(compute_input_step(pd.Series([low, high])), float(is_integer))
    if is_integer and step == 1:
        low, high = observed.get_limits(None)
    if observed.low >= 0:
        low = max(low, 0.0)
    fine_step = max(step / _FINE_STEPS_PER_STEP, float(is_integer))
    numbers = math.floor(low / step) * step, math.ceil(high / step) * step, step, fine_step
    # Without the rounding error of the products, which a slider would add to all its values.
    low, high, step, fine_step = (float(f"{number:.15g}") for number in numbers)
    return FeatureDescription(FeatureType.NUMBER, low, max(high, low + step), step, fine_step)
