"""Every number of the textbook calculation for one row."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from gnb.inspection.local import LocalExplanation
from gnb.inspection.rows import FeatureValue, to_text
from gnb.model import (
    ContinuousDistribution,
    DiscreteDistribution,
    FeatureDistribution,
    TextDistribution,
)

# A class with at most this many values has them written out.
_MAX_LISTED_VALUES = 8


class GaussianStatistics(NamedTuple):
    """One class's way from its values to a z-score.

    `values` and `squared_deviations` are empty where there are too many to write out.
    """

    n_samples: int
    values: list[float]
    total: float
    mean: float
    squared_deviations: list[float]
    sum_squared_deviations: float
    divisor: float
    variance: float
    std: float
    uses_pooled_variance: bool
    z_score: float | None


@dataclass(frozen=True, eq=False)
class CountTable:
    """The counts of one feature. `counts` and `log_prob` are (n_classes, n_values)."""

    values: list[str]
    counts: np.ndarray
    log_prob: np.ndarray
    alpha: float

    @cached_property
    def totals(self) -> np.ndarray:
        return self.counts.sum(axis=1)


class Factor(NamedTuple):
    """One likelihood of the product. `log_prob` is (n_classes,), before the power `exponent`.

    For a category or a token, `value_index` is its index in the feature's `CountTable`.
    """

    feature: Hashable
    value: FeatureValue
    log_prob: np.ndarray
    value_index: int | None = None
    exponent: int = 1
    is_token: bool = False


@dataclass(frozen=True, eq=False)
class WorkedExample:
    """An explanation, with (a sample of) the rows `X`, `y_encoded` that its model was fitted on.

    `prior_alpha` was added to each class count. `token_labels` are the display names of tokens.
    """

    explanation: LocalExplanation
    X: pd.DataFrame
    y_encoded: np.ndarray
    prior_alpha: float = 0.0
    token_labels: Mapping[str, str] = frozendict()

    @cached_property
    def class_names(self) -> list[str]:
        return list(map(str, self.explanation.model.classes_))

    @cached_property
    def log_likelihood(self) -> np.ndarray:
        """Shape (n_features, n_classes), with -inf for an unsmoothed count of 0."""
        return np.where(self.explanation.is_zero_term, -np.inf, self.explanation.evidence)

    @cached_property
    def joint_log_proba(self) -> np.ndarray:
        return self.explanation.model.log_prior_ + self.log_likelihood.sum(axis=0)

    @property
    def has_posterior(self) -> bool:
        """False where every product is 0, so that normalizing would divide 0 by 0."""
        return bool(np.isfinite(self.joint_log_proba).any())

    @property
    def shifted_log_proba(self) -> np.ndarray:
        return self.joint_log_proba - self.joint_log_proba.max()

    @property
    def log_normalizer(self) -> float:
        return float(logsumexp(self.shifted_log_proba))

    @cached_property
    def distributions(self) -> dict[Hashable, FeatureDistribution]:
        model = self.explanation.model
        return {feature: model.get_distribution(feature) for feature in self.explanation.features}

    @cached_property
    def gaussians(self) -> dict[Hashable, ContinuousDistribution]:
        items = self.distributions.items()
        return {name: each for name, each in items if isinstance(each, ContinuousDistribution)}

    @cached_property
    def count_tables(self) -> dict[Hashable, CountTable]:
        tables = {}
        for feature, each in self.distributions.items():
            if isinstance(each, TextDistribution):
                tokens = [self.token_labels.get(token, token) for token in each.vocabulary]
                tables[feature] = CountTable(
                    tokens, each.token_counts, each.log_prob, each.smoothing
                )
            elif isinstance(each, DiscreteDistribution):
                categories = list(map(str, each.categories))
                tables[feature] = CountTable(categories, each.counts, each.log_prob, each.smoothing)
        return tables

    @cached_property
    def factors(self) -> list[Factor]:
        """Every likelihood of the product: one per feature that is not left out, or per token."""
        factors = []
        for index, (feature, distribution) in enumerate(self.distributions.items()):
            value, table = self.explanation.row.get(feature), self.count_tables.get(feature)
            if table is None:
                if self.log_likelihood[index].any():
                    factors.append(Factor(feature, value, self.log_likelihood[index]))
            elif isinstance(distribution, TextDistribution):
                factors += [
                    Factor(feature, table.values[i], table.log_prob[:, i], i, int(count), True)
                    for i, count in distribution.count_tokens(to_text(value)).values()
                ]
            elif value in table.values:
                i = table.values.index(str(value))
                factors.append(Factor(feature, value, table.log_prob[:, i], i))
        return factors

    def find_unused_features(self) -> list[Hashable]:
        """Return the features that give no factor: missing, unseen in training or constant."""
        used = {factor.feature for factor in self.factors}
        return [feature for feature in self.distributions if feature not in used]

    def find_zero_count(self) -> tuple[Factor, int] | None:
        """Return the first factor whose count is 0 in some class, and that class's index."""
        for factor in self.factors:
            if factor.value_index is not None:
                table = self.count_tables[factor.feature]
                is_zero = (table.counts[:, factor.value_index] == 0) & (table.totals > 0)
                if is_zero.any():
                    return factor, int(is_zero.argmax())
        return None

    def get_gaussian_statistics(
        self, distribution: ContinuousDistribution, class_index: int
    ) -> GaussianStatistics:
        n_samples = int(distribution.sample_count[class_index])
        mean, std = float(distribution.mean[class_index]), float(distribution.std[class_index])
        values = np.empty(0)
        if n_samples <= _MAX_LISTED_VALUES:
            values = self.X[distribution.feature][self.y_encoded == class_index].dropna().to_numpy()
        if len(values) != n_samples:
            values = np.empty(0)
        deviations = np.where(np.isclose(values, mean, rtol=1e-14, atol=0), 0.0, values - mean)
        value = self.explanation.row.get(distribution.feature)
        return GaussianStatistics(
            n_samples,
            values.tolist(),
            n_samples * mean,
            mean,
            (deviations**2).tolist(),
            float(distribution.sum_squared_deviations[class_index]),
            n_samples - distribution.ddof,
            std**2,
            std,
            bool(distribution.uses_pooled_variance[class_index]),
            None if value is None or not std else (float(value) - mean) / std,
        )
