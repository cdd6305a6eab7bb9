"""Fitted parameters as tables."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from gnb.model.distributions import (
    BinaryDistribution,
    ContinuousDistribution,
    CountDistribution,
    DiscreteDistribution,
    FeatureDistribution,
)
from gnb.model.likelihoods.fitted_text import TextDistribution
from gnb.model.targets import to_object_array

_COLUMNS = ("feature", "likelihood", "value", "class", "count", "mean", "std", "probability")


def tabulate_distribution(
    distribution: FeatureDistribution, value_indices: np.ndarray | slice = slice(None)
) -> pd.DataFrame:
    """Return one feature's parameters, in one row per class, or per value and class.

    Parameters
    ----------
    distribution : FeatureDistribution
    value_indices : ndarray or slice, optional
        The categories or tokens to list. By default, all.

    Returns
    -------
    DataFrame
        feature, class_index and count, with mean and std or with value and probability. It is
        empty for a custom likelihood without a view of its own.

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [8]], list("aabb"))
    >>> tabulate_distribution(model.get_distribution(0))["std"].tolist()
    [1.0, 2.0]
    """
    values: Sequence[object]
    match distribution:
        case ContinuousDistribution(mean=mean, std=std, sample_count=count):
            columns = {
                "class_index": np.arange(len(mean)),
                "count": count,
                "mean": mean,
                "std": std,
            }
            return _build_table(distribution, columns)
        case DiscreteDistribution():
            values, counts = distribution.categories, distribution.counts
        case BinaryDistribution():
            values, counts = distribution.value_labels, distribution.counts
        case CountDistribution():
            values, counts = [""], distribution.counts
        case TextDistribution():
            values = distribution.vocabulary
            is_binary = distribution.scores_absent_tokens
            counts = distribution.document_counts if is_binary else distribution.token_counts
        case _:
            return pd.DataFrame()
    n_classes, listed = len(counts), to_object_array(values)[value_indices]
    counts, log_prob = (
        array.reshape(n_classes, len(values))[:, value_indices].T.ravel()
        for array in (counts, distribution.log_prob)
    )
    columns = {
        "value": pd.Series(listed.repeat(n_classes), dtype=object),
        "class_index": np.tile(np.arange(n_classes), len(listed)),
        "count": counts,
        "probability": np.exp(log_prob),
    }
    return _build_table(distribution, columns)


def _build_table(distribution: FeatureDistribution, columns: dict[str, np.ndarray]) -> pd.DataFrame:
    features = [distribution.feature] * len(columns["count"])
    return pd.DataFrame({"feature": features, **columns})


def build_parameter_table(
    distributions: Iterable[FeatureDistribution],
    classes: np.ndarray,
    value_indices: slice = slice(None),
) -> pd.DataFrame:
    """Return the table of `BaseNaiveBayes.get_parameter_table`."""
    tables = [
        tabulate_distribution(each, value_indices).assign(likelihood=each.likelihood.name)
        for each in distributions
    ]
    table = pd.concat(tables, ignore_index=True)
    if len(table):
        table["class"] = classes[table["class_index"].to_numpy(np.intp)]
    return table.reindex(columns=_COLUMNS)
