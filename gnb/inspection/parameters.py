"""A model's fitted parameters and hyperparameters as tables."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from gnb.inspection.distributions import Axis
from gnb.inspection.feature_values import select_frequent_categories
from gnb.model import (
    BaseNaiveBayes,
    BinaryDistribution,
    ContinuousDistribution,
    CountDistribution,
    DiscreteDistribution,
    tabulate_distribution,
)


def build_continuous_table(
    model: BaseNaiveBayes, features: Sequence[Hashable], standardize: bool = False
) -> pd.DataFrame:
    """Return one row per continuous feature and class.

    `sample_std` is that of the training rows. `model_std` is the smoothed one that a Gaussian
    uses, and NaN for other densities.
    """
    tables = []
    for distribution in map(model.get_distribution, features):
        if isinstance(distribution, ContinuousDistribution):
            axis = Axis.from_distribution(distribution, standardize)
            table = tabulate_distribution(distribution)
            columns = {
                "mean": axis.transform_values(table["mean"]),
                "sample_std": distribution.sample_std / axis.scale,
                "model_std": table["std"] / axis.scale if distribution.is_normal else np.nan,
                "uses_pooled_variance": distribution.uses_pooled_variance & distribution.is_normal,
                "is_constant": distribution.is_constant,
            }
            tables.append(table[["feature", "class_index"]].assign(**columns))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def build_discrete_table(
    model: BaseNaiveBayes, features: Sequence[Hashable], max_categories: int
) -> pd.DataFrame:
    """Return count and smoothed probability per feature, value and class, except for texts.

    A feature gives its `max_categories` most frequent values, and n_values counts all of them.
    """
    tables = []
    for distribution in map(model.get_distribution, features):
        if isinstance(distribution, DiscreteDistribution):
            indices = select_frequent_categories(distribution, max_categories)
            table = tabulate_distribution(distribution, indices)
            tables.append(table.assign(n_values=len(distribution.categories)))
        elif isinstance(distribution, BinaryDistribution | CountDistribution):
            table = tabulate_distribution(distribution)
            tables.append(table.assign(n_values=len(table) // len(model.classes_)))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def build_hyperparameter_table(model: BaseNaiveBayes) -> pd.DataFrame:
    """Return each feature's likelihood name, smoothing, and weight divided by the temperature."""
    records = [
        (each.feature, each.likelihood.name, each.smoothing, each.weight)
        for each in map(model.get_distribution, model.features_)
    ]
    return pd.DataFrame(records, columns=["feature", "likelihood", "smoothing", "weight"])


def find_pooled_variance_features(model: BaseNaiveBayes) -> list[Hashable]:
    """Return the Gaussian features in which some class has no spread, though others have."""
    return [
        each.feature
        for each in map(model.get_distribution, model.features_)
        if isinstance(each, ContinuousDistribution)
        and each.is_normal
        and not each.is_constant
        and each.uses_pooled_variance.any()
    ]
