"""Features whose values are categories. An unseen category is treated as missing."""

from typing import cast, override

import numpy as np
import pandas as pd

from gnb.errors import InputError
from gnb.feature_types import FeatureType
from gnb.i18n import N_, Message
from gnb.model.aliases import Matrix
from gnb.model.likelihoods.base import Likelihood, StatisticsReader
from gnb.model.likelihoods.category_encoding import (
    CategoryCounts,
    CategoryEntry,
    EncodedCategories,
    encode_categories,
)
from gnb.model.likelihoods.fitted_categorical import MAX_LOW_CARDINALITY, FittedCategorical
from gnb.model.likelihoods.vocabulary import Vocabulary
from gnb.model.parallel import CACHE_ELEMENTS, iter_row_slices
from gnb.model.targets import EncodedTargets

_CARDINALITY_SAMPLE_SIZE = 1_000


class Categorical(Likelihood[EncodedCategories, CategoryCounts]):
    """A probability per class and category, with additive smoothing."""

    name = "categorical"
    display_name = N_("Categorical")
    feature_type = FeatureType.CATEGORY

    @classmethod
    @override
    def validate_column(cls, values: np.ndarray, feature: str) -> None:
        for sample in (values[:_CARDINALITY_SAMPLE_SIZE], values):
            if pd.notna(pd.unique(sample)).sum() > MAX_LOW_CARDINALITY:
                raise InputError(
                    Message(
                        "too_many_categories",
                        "Column {feature!r} has more than {limit} different values.",
                        feature=feature,
                        limit=MAX_LOW_CARDINALITY,
                    )
                )

    @override
    def encode_features(self, X: Matrix) -> EncodedCategories:
        return encode_categories(X, self.feature_names)

    @override
    def compute_statistics(self, X: EncodedCategories, targets: EncodedTargets) -> CategoryCounts:
        n_samples, n_features = X.codes.shape
        n_entries = len(X.vocabulary)
        sums: np.ndarray = np.zeros(targets.n_classes * n_entries)
        for rows in iter_row_slices(n_samples, n_features, max(CACHE_ELEMENTS, sums.size)):
            chunk = targets[rows]
            bins = X[rows].compute_entry_indices()
            bins += chunk.y_encoded.astype(np.intp)[:, None] * n_entries
            if chunk.sample_weight is None:
                sums += np.bincount(bins.ravel("K"), minlength=sums.size)
            else:
                sums += np.bincount(bins.ravel(), chunk.sample_weight.repeat(n_features), sums.size)
        sums = sums.reshape(targets.n_classes, n_entries)
        sums[:, [value is None for _, value in X.vocabulary.entries]] = 0.0
        return CategoryCounts(X.vocabulary, sums)

    @override
    def estimate_parameters(self, statistics: CategoryCounts) -> FittedCategorical:
        return FittedCategorical(self, statistics)

    @override
    def deserialize_statistics(self, reader: StatisticsReader, n_classes: int) -> CategoryCounts:
        entries = cast(list[CategoryEntry], reader.read_distinct_values("entries"))
        n_features = len(self.feature_indices)
        if any(index not in range(n_features) for index, _ in entries):
            raise ValueError(f"'entries' must have column indices below {n_features}")
        sums = reader.read_array("sums", (n_classes, len(entries)))
        return CategoryCounts(Vocabulary(entries), sums)
