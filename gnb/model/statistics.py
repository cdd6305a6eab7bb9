"""Encoded training data, and the mergeable statistics that are all a model learns from it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral

import numpy as np

from gnb.errors import InputError
from gnb.model.aliases import FeatureNames, Indexer, Matrix, Priors
from gnb.model.likelihoods.base import Likelihood, Statistics
from gnb.model.parallel import RowIndexable, take_rows
from gnb.model.targets import EncodedTargets, reindex_classes
from gnb.model.validation import select_columns


@dataclass(frozen=True)
class Schema:
    """The training columns: their names, if they had any, and the name of each likelihood."""

    column_names: tuple[Hashable, ...] | None
    likelihood_names: tuple[str, ...]

    @property
    def n_features(self) -> int:
        return len(self.likelihood_names)

    @property
    def features(self) -> FeatureNames:
        """The column names, or the indices of unnamed columns."""
        return range(self.n_features) if self.column_names is None else self.column_names

    @cached_property
    def feature_list(self) -> list[Hashable]:
        return list(self.features)

    @cached_property
    def likelihood_by_feature(self) -> dict[Hashable, str]:
        return dict(zip(self.features, self.likelihood_names, strict=True))

    @cached_property
    def _index_by_feature(self) -> dict[Hashable, int]:
        return {feature: index for index, feature in enumerate(self.features)}

    def get_feature_index(self, feature: Hashable) -> int:
        """Return the index of a feature that is given by name or, failing that, by index."""
        if feature in self._index_by_feature:
            return self._index_by_feature[feature]
        if isinstance(feature, Integral) and 0 <= int(feature) < self.n_features:
            return int(feature)
        raise InputError(
            f"feature must be a column name or an index below {self.n_features}, got {feature!r}."
        )


@dataclass(frozen=True, eq=False)
class EncodedFeatures:
    """The same samples, encoded by each likelihood."""

    matrices: tuple[RowIndexable, ...]
    n_samples: int

    @classmethod
    def from_matrix(cls, likelihoods: Sequence[Likelihood], X: Matrix) -> EncodedFeatures:
        """Encode the columns of `X` that each likelihood owns."""
        matrices = (
            likelihood.encode_features(select_columns(X, likelihood.feature_indices))
            for likelihood in likelihoods
        )
        return cls(tuple(matrices), X.shape[0])

    @property
    def size(self) -> int:
        """The number of stored elements."""
        return sum(matrix.size for matrix in self.matrices)

    def __getitem__(self, rows: Indexer) -> EncodedFeatures:
        n_samples = rows.stop - rows.start if isinstance(rows, slice) else len(rows)
        if isinstance(rows, slice) and n_samples == self.n_samples:
            return self
        return EncodedFeatures(tuple(take_rows(X, rows) for X in self.matrices), n_samples)


@dataclass(frozen=True, eq=False)
class SufficientStatistics:
    """The total sample weight of each class, and the statistics of each likelihood."""

    class_count: np.ndarray
    by_likelihood: tuple[Statistics, ...]

    def merge_statistics(self, other: SufficientStatistics) -> SufficientStatistics:
        """Return the statistics of both sets of samples."""
        pairs = zip(self.by_likelihood, other.by_likelihood, strict=True)
        merged = tuple(first.merge_statistics(second) for first, second in pairs)
        return SufficientStatistics(self.class_count + other.class_count, merged)

    def reindex_classes(self, indices: np.ndarray, n_classes: int) -> SufficientStatistics:
        """Move the classes to `indices` on a class axis of length `n_classes`."""
        if n_classes == len(self.class_count) and (indices == np.arange(n_classes)).all():
            return self
        return SufficientStatistics(
            reindex_classes(self.class_count, indices, n_classes),
            tuple(each.reindex_classes(indices, n_classes) for each in self.by_likelihood),
        )


@dataclass(frozen=True, eq=False)
class TrainingData:
    """`X` and `y`, encoded once, so that any subset of the samples can be fitted or predicted."""

    schema: Schema
    likelihoods: Sequence[Likelihood]
    priors: Priors
    classes: np.ndarray
    X_encoded: EncodedFeatures
    targets: EncodedTargets

    def __len__(self) -> int:
        return self.X_encoded.n_samples

    def __getitem__(self, rows: Indexer) -> TrainingData:
        return replace(self, X_encoded=self.X_encoded[rows], targets=self.targets[rows])

    def compute_statistics(self, for_outliers: bool = False) -> SufficientStatistics:
        """Return the statistics of all samples, optionally with those for outlier scores."""
        by_likelihood = []
        for likelihood, X in zip(self.likelihoods, self.X_encoded.matrices, strict=True):
            statistics = likelihood.compute_statistics(X, self.targets)
            if for_outliers:
                statistics = likelihood.add_outlier_statistics(statistics, X, self.targets)
            by_likelihood.append(statistics)
        return SufficientStatistics(self.targets.count_classes(), tuple(by_likelihood))
