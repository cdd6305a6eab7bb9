"""Read-only views of one feature's fitted distribution in each class."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from gnb.model.aliases import ValuesLike
from gnb.model.targets import to_object_array

if TYPE_CHECKING:
    from gnb.model.likelihoods.base import FittedLikelihood, Likelihood

_GRID_POINTS = 120
_GRID_RADIUS_IN_STD = 4


@dataclass(frozen=True, eq=False)
class FeatureDistribution:
    """The result of `model.get_distribution(feature)`. Subclasses add the parameters.

    Examples
    --------
    >>> from gnb import CategoricalNaiveBayes
    >>> model = CategoricalNaiveBayes(alpha=0).fit([["red"], ["blue"]], ["a", "b"])
    >>> distribution = model.get_distribution(0)
    >>> distribution.likelihood.name, distribution.smoothing
    ('categorical', 0)
    >>> distribution.has_zero_probability(["red", None]).tolist()
    [[False, True], [False, False]]
    """

    _fitted: FittedLikelihood = field(repr=False)
    _index: int = field(repr=False)

    @property
    def feature(self) -> Hashable:
        """The column name, or the index of an unnamed column."""
        return self._fitted.likelihood.feature_names[self._index]

    @property
    def likelihood(self) -> type[Likelihood]:
        """The class of the likelihood."""
        return type(self._fitted.likelihood)

    @property
    def weight(self) -> float:
        """The factor on the evidence: the feature's weight divided by the temperature."""
        return float(self._fitted.weights[self._index])

    @property
    def smoothing(self) -> float:
        """The value of the likelihood's `smoothing_parameter`."""
        hyperparameters = self._fitted.likelihood.hyperparameters
        return getattr(hyperparameters, self.likelihood.smoothing_parameter)

    def compute_evidence(self, values: ValuesLike) -> np.ndarray:
        """Compute this feature's slice of `model.explain(X).evidence`.

        Parameters
        ----------
        values : array-like of shape (n_values,)

        Returns
        -------
        ndarray of shape (n_values, n_classes)
            Weighted log likelihoods. A missing or unseen value gives 0.
        """
        return self.weight * self._compute_log_likelihood(values)

    def has_zero_probability(self, values: ValuesLike) -> np.ndarray:
        """Find the classes that each value rules out, as it can with `alpha=0`.

        Parameters
        ----------
        values : array-like of shape (n_values,)

        Returns
        -------
        ndarray of shape (n_values, n_classes), of bool
            True where the exact term is -inf, for which `compute_evidence` has a finite substitute.
            In the complement likelihoods, true where another class's exact term is +inf.
        """
        is_zero = self._fitted.find_zero_probabilities(_to_column(values), self._index)
        return is_zero & (self.weight > 0)

    def _compute_log_likelihood(self, values: ValuesLike) -> np.ndarray:
        return self._fitted.compute_column_log_likelihood(_to_column(values), self._index)


def _to_column(values: ValuesLike) -> np.ndarray:
    if isinstance(values, np.ndarray | pd.Series) and values.dtype.kind not in "USmM":
        return np.asarray(values)[:, None]
    return to_object_array(values)[:, None]


@dataclass(frozen=True, eq=False, kw_only=True)
class ContinuousDistribution(FeatureDistribution):
    """A probability density per class.

    Attributes
    ----------
    is_normal : bool
        Whether the density is the normal one of `mean` and `std`.
    is_constant : bool
        Whether all training values are equal. Then `std` is 0 and there is no evidence.
    mean, std : ndarray of shape (n_classes,)
        `std` is smoothed.
    sample_count, sum_squared_deviations, sample_std : ndarray of shape (n_classes,)
        Of the non-missing training values. `sample_std` has the divisor n - `ddof`.
    uses_pooled_variance : ndarray of shape (n_classes,), of bool
        Whether the class has no variance of its own.
    ddof, overall_mean, overall_std : float

    Examples
    --------
    >>> from gnb import GaussianNaiveBayes
    >>> model = GaussianNaiveBayes().fit([[0], [2], [4], [8]], ["a", "a", "b", "b"])
    >>> distribution = model.get_distribution(0)
    >>> distribution.std.tolist(), distribution.logpdf([1]).round(2).tolist()
    ([1.0, 2.0], [[-0.92, -4.74]])
    """

    is_normal: bool
    is_constant: bool
    mean: np.ndarray
    std: np.ndarray
    sample_count: np.ndarray
    sample_std: np.ndarray
    sum_squared_deviations: np.ndarray
    uses_pooled_variance: np.ndarray
    ddof: float
    overall_mean: float
    overall_std: float
    # Points of shape (n_classes, n_points) that resolve a density which is not normal.
    grid: np.ndarray | None = field(default=None, repr=False)

    def logpdf(self, x: ValuesLike) -> np.ndarray:
        """Return the unweighted log density at `x` (n_values,), as (n_values, n_classes)."""
        return self._compute_log_likelihood(x)

    def evaluate_on_grid(self) -> tuple[np.ndarray, np.ndarray]:
        """Return (x, density), each of shape (n_classes, n_points).

        Each class has its own grid, so that a narrow peak is resolved. A constant feature has
        density 0.
        """
        z = np.linspace(-_GRID_RADIUS_IN_STD, _GRID_RADIUS_IN_STD, _GRID_POINTS)
        x = self.mean[:, None] + self.std[:, None] * z if self.grid is None else self.grid
        if self.is_constant:
            return x, np.zeros_like(x)
        if self.is_normal:
            return x, np.exp(-0.5 * z**2) / (np.sqrt(2 * np.pi) * self.std[:, None])
        return x, np.exp([self.logpdf(points)[:, index] for index, points in enumerate(x)])


@dataclass(frozen=True, eq=False, kw_only=True)
class DiscreteDistribution(FeatureDistribution):
    """A probability per class and category.

    Attributes
    ----------
    categories : list of length n_categories
        The sorted categories that occur in training.
    counts, log_prob : ndarray of shape (n_classes, n_categories)
        `log_prob` is smoothed, and -inf for a probability of 0.

    Examples
    --------
    >>> from gnb import CategoricalNaiveBayes
    >>> model = CategoricalNaiveBayes().fit([["red"], ["red"], ["blue"]], ["a", "a", "b"])
    >>> distribution = model.get_distribution(0)
    >>> distribution.categories, distribution.counts.tolist()
    (['blue', 'red'], [[0.0, 2.0], [1.0, 0.0]])
    """

    categories: list[Hashable]
    counts: np.ndarray
    log_prob: np.ndarray


@dataclass(frozen=True, eq=False, kw_only=True)
class BinaryDistribution(FeatureDistribution):
    """The probabilities per class that a value is off and on.

    Attributes
    ----------
    threshold : float
        A greater value is on.
    counts, log_prob : ndarray of shape (n_classes, 2)
        For off and on. `log_prob` is smoothed, and -inf for a probability of 0.

    Examples
    --------
    >>> from gnb import BernoulliNaiveBayes
    >>> model = BernoulliNaiveBayes().fit([[3], [0], [0]], ["a", "a", "b"])
    >>> model.get_distribution(0).counts.tolist()
    [[1.0, 1.0], [1.0, 0.0]]
    """

    threshold: float
    counts: np.ndarray
    log_prob: np.ndarray

    @property
    def value_labels(self) -> list[str]:
        """The conditions for off and on, as text."""
        return [f"≤ {self.threshold:g}", f"> {self.threshold:g}"]


@dataclass(frozen=True, eq=False, kw_only=True)
class CountDistribution(FeatureDistribution):
    """One outcome of a multinomial distribution over several features.

    Attributes
    ----------
    counts : ndarray of shape (n_classes,)
        The sum of the training values.
    log_prob : ndarray of shape (n_classes,)
        The smoothed log proportion of the class's own counts, and -inf for 0.

    Examples
    --------
    >>> from gnb import MultinomialNaiveBayes
    >>> model = MultinomialNaiveBayes().fit([[2, 0], [0, 2]], ["a", "b"])
    >>> np.exp(model.get_distribution(0).log_prob).round(2).tolist()
    [0.75, 0.25]
    """

    counts: np.ndarray
    log_prob: np.ndarray
