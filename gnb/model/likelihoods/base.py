"""The interface of a likelihood.

A `Likelihood` owns some features. It encodes them, computes raw `Statistics` per class, and
smooths those into a `FittedLikelihood`, which maps values to log likelihoods.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, Self

import numpy as np

from gnb.feature_types import FeatureType
from gnb.model.aliases import FeatureNames, Matrix, NumericMatrix
from gnb.model.distributions import FeatureDistribution
from gnb.model.targets import EncodedTargets
from gnb.model.validation import to_numeric, validate_finite, validate_number

# The outlier score of an event with probability p is -2 log p. This is that of p = 0.05.
RARE_EVENT_SCORE = 6.0
# A value this many overall standard deviations outside the training range is an outlier,
# whatever the other features hold.
MAX_STD_OUTSIDE_RANGE = 9.5


@dataclass(frozen=True)
class Hyperparameters:
    """The settings of one likelihood, as documented in `NaiveBayes`."""

    alpha: float = 1.0
    var_smoothing: float = 0.0
    ddof: float = 0
    bandwidth: float = 1.0
    binarize: float | None = 0.0

    def __post_init__(self) -> None:
        for name in ("alpha", "var_smoothing", "ddof"):
            validate_number(name, getattr(self, name), minimum=0)
        validate_number("bandwidth", self.bandwidth, minimum=0.01)
        if self.binarize is not None:
            validate_number("binarize", self.binarize, minimum=-np.inf)


class Statistics(Protocol):
    """Unsmoothed statistics per class."""

    def merge_statistics(self, other: Self, /) -> Self:
        """Return the statistics of both sets of samples."""

    def reindex_classes(self, indices: np.ndarray, n_classes: int, /) -> Self:
        """Move the classes to `indices` on a class axis of length `n_classes`."""


# Statistics to save, by key: arrays of numbers, or lists of distinct values.
type SerializedStatistics = Mapping[str, np.ndarray | list[Hashable]]


class StatisticsReader(Protocol):
    """Saved statistics. Reading raises ValueError for invalid content."""

    def __contains__(self, key: str) -> bool: ...

    def read_array(self, key: str, shape: tuple[int, ...], minimum: float = 0.0) -> np.ndarray:
        """Return finite numbers of this shape, none below `minimum`."""

    def read_distinct_values(self, key: str) -> list[Hashable]:
        """Return a list without duplicates."""


class OutlierScores(NamedTuple):
    """Sums of squared z-scores (n_classes, n_samples), and the number of terms (n_samples,)."""

    scores: np.ndarray
    n_terms: np.ndarray


class LeaveOneOutChunk(NamedTuple):
    """Held-out log likelihoods (n_classes, n_rows), and the rows in which they are precise."""

    rows: slice
    log_likelihood: np.ndarray
    is_precise: np.ndarray


@dataclass(frozen=True, eq=False)
class Likelihood[Encoded = Any, Stats = Any](ABC):
    """A family of distributions, applied to the features at `feature_indices`.

    Attributes
    ----------
    name, display_name : str
        The key in `LIKELIHOODS` and in model files, and a label to pass to `gettext`.
    feature_type : FeatureType
        The type of feature that it is made for. A text likelihood owns one feature.
    smoothing_parameter : {"alpha", "var_smoothing"}
    is_joint : bool
        Whether its features form one distribution, so that all or none of them must suit it.
    uses_prior : bool
        Whether the class proportions are added when `priors` is None.
    tuning_candidates : tuple of Hyperparameters
        The settings that tuning tries. The first is the default.
    tuning_alternative : str or None
        The likelihood that tuning also tries for a feature whose likelihood was inferred.
    shares_tuned_weight : bool
        Whether tuning gives all of its features one weight.
    relative_cost, parameter_count : int
        The time per value relative to a Gaussian, and the parameters per class and feature.
    has_closed_form_leave_one_out : bool
        Whether `iter_leave_one_out` is implemented.

    Examples
    --------
    >>> from gnb.model import LIKELIHOODS
    >>> LIKELIHOODS["multinomial"].smoothing_parameter, LIKELIHOODS["multinomial"].is_joint
    ('alpha', True)
    """

    feature_indices: Sequence[int]
    feature_names: FeatureNames
    weights: np.ndarray
    hyperparameters: Hyperparameters

    name: ClassVar[str]
    display_name: ClassVar[str]
    feature_type: ClassVar[FeatureType] = FeatureType.NUMBER
    smoothing_parameter: ClassVar[Literal["alpha", "var_smoothing"]] = "alpha"
    is_joint: ClassVar[bool] = False
    uses_prior: ClassVar[bool] = True
    tuning_candidates: ClassVar[tuple[Hyperparameters, ...]] = tuple(
        Hyperparameters(alpha=alpha) for alpha in (1.0, 0.3, 0.1, 0.03)
    )
    tuning_alternative: ClassVar[str | None] = None
    shares_tuned_weight: ClassVar[bool] = False
    relative_cost: ClassVar[int] = 1
    parameter_count: ClassVar[int] = 2
    has_closed_form_leave_one_out: ClassVar[bool] = False

    @classmethod  # noqa: B027
    def validate_column(cls, values: np.ndarray, feature: str) -> None:
        """Raise InputError if a numeric column is a poor fit. This is stricter than `fit`."""

    def select_features(self, indices: list[int]) -> Self:
        """Return this likelihood for those of its own features that are at `indices`."""
        return replace(
            self,
            feature_indices=[self.feature_indices[index] for index in indices],
            feature_names=[self.feature_names[index] for index in indices],
            weights=self.weights[indices],
        )

    @abstractmethod
    def encode_features(self, X: Matrix) -> Encoded:
        """Convert this likelihood's columns to a form that is indexable by row. Learn nothing."""

    @abstractmethod
    def compute_statistics(self, X: Encoded, targets: EncodedTargets) -> Stats:
        """Return unsmoothed, mergeable statistics per class."""

    def add_outlier_statistics(
        self, statistics: Stats, X: Encoded, targets: EncodedTargets
    ) -> Stats:
        """Return `statistics` with whatever only outlier scores need. Folds skip this step."""
        return statistics

    @abstractmethod
    def estimate_parameters(self, statistics: Stats) -> FittedLikelihood[Encoded]:
        """Apply the hyperparameters to `statistics`."""

    @abstractmethod
    def deserialize_statistics(self, reader: StatisticsReader, n_classes: int) -> Stats:
        """Read what `FittedLikelihood.serialize_statistics` returned."""

    def iter_leave_one_out(
        self, X: Encoded, y_encoded: np.ndarray, statistics: Stats
    ) -> Iterator[LeaveOneOutChunk]:
        """Yield each sample's weighted log likelihood under `statistics` without that sample."""
        raise NotImplementedError


class FittedLikelihood[Encoded = Any](ABC):
    """Log likelihoods of encoded features. Sums have the class axis first, which reduces faster."""

    def __init__(self, likelihood: Likelihood, n_classes: int) -> None:
        self.likelihood = likelihood
        self.weights = likelihood.weights
        self.n_classes = n_classes

    def align_features(self, X: Encoded) -> Encoded:
        """Translate `X` to the fitted vocabulary. The other methods take the result."""
        return X

    @abstractmethod
    def compute_feature_log_likelihood(self, X: Encoded) -> np.ndarray:
        """Return unweighted terms (n_samples, n_features, n_classes), with 0 for missing values."""

    @abstractmethod
    def compute_column_log_likelihood(self, column: np.ndarray, index: int) -> np.ndarray:
        """Return unweighted terms (n_values, n_classes) for one feature's raw (n_values, 1)."""

    @abstractmethod
    def serialize_statistics(self) -> SerializedStatistics:
        """Return the statistics to save. Neither values nor order may reveal a training sample."""

    def compute_log_likelihood(self, X: Encoded) -> np.ndarray:
        """Return the weighted sum of the terms, as a new array of shape (n_classes, n_samples)."""
        return (self.weights @ self.compute_feature_log_likelihood(X)).T

    def compute_relative_log_likelihood(self, X: Encoded) -> np.ndarray:
        """Return that sum less any constant per sample, keeping differences of huge terms exact."""
        return self.compute_log_likelihood(X)

    def find_zero_probabilities(self, column: np.ndarray, index: int) -> np.ndarray:
        """Return a mask (n_values, n_classes) of the classes that a raw value rules out."""
        return np.zeros((len(column), self.n_classes), dtype=bool)

    def find_high_cardinality_features(self) -> list[int]:
        """Return the features with so many parameters that training samples score too well."""
        return []

    def compute_feature_outlier_scores(self, X: Encoded) -> np.ndarray:
        """Return squared z-scores or an equivalent, of shape (n_samples, n_features, n_classes)."""
        return np.zeros_like(self.compute_feature_log_likelihood(X))

    def compute_outlier_scores(self, X: Encoded) -> OutlierScores:
        """Return each sample's distance from each class."""
        scores = self.compute_feature_outlier_scores(X)
        return OutlierScores(scores.sum(axis=1).T, scores.any(axis=2).sum(axis=1))

    def get_distribution(self, index: int) -> FeatureDistribution:
        """Return the view of this likelihood's feature at `index`."""
        return FeatureDistribution(self, index)


class FittedNumericLikelihood(FittedLikelihood[NumericMatrix]):
    """A fitted likelihood whose encoded features are numbers, with NaN for missing values."""

    @abstractmethod
    def compute_terms(self, X: NumericMatrix, features: slice) -> np.ndarray:
        """Return unweighted terms (n_samples, n_selected, n_classes). `X` holds `features` only."""

    def compute_feature_log_likelihood(self, X: NumericMatrix) -> np.ndarray:
        validate_finite(X, self.likelihood.feature_names)
        return self.compute_terms(X, slice(None))

    def compute_column_log_likelihood(self, column: np.ndarray, index: int) -> np.ndarray:
        features = slice(index, index + 1)
        names = self.likelihood.feature_names[features]
        X = to_numeric(column, names)
        validate_finite(X, names)
        return self.compute_terms(X, features)[:, 0]
