"""What the one-row view knows about its model. A saved model's rows are made up."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from gnb.descriptions.nouns import format_row_noun
from gnb.experiment import Experiment
from gnb.feature_types import FeatureType
from gnb.inspection.feature_description import FeatureDescription, describe_feature
from gnb.inspection.rows import Row, compute_typical_row
from gnb.model import BaseNaiveBayes
from gnb.ui.results import get_or_compute, get_ordered_features, get_top_features


@dataclass(frozen=True, eq=False)
class RowContext:
    """A fitted `model`, and the `experiment` that it came from.

    A feature that `descriptions` lacks is described on first use, and added.
    """

    model: BaseNaiveBayes
    class_names: Sequence[str]
    experiment: Experiment
    descriptions: dict[Hashable, FeatureDescription] = field(default_factory=dict)

    @classmethod
    def from_experiment(cls, experiment: Experiment) -> RowContext:
        descriptions = get_or_compute(
            experiment, "descriptions", dict[Hashable, FeatureDescription]
        )
        return cls(experiment.model, experiment.class_names, experiment, descriptions)

    @cached_property
    def features(self) -> dict[str, Hashable]:
        """The model's features by name. Those of an unnamed array are integers."""
        return {str(feature): feature for feature in self.model.features_}

    @cached_property
    def feature_types(self) -> Mapping[Hashable, FeatureType]:
        """The type of each value of a row, which includes the features that are switched off."""
        return dict(self.experiment.dataset.feature_types.items())

    @property
    def row_noun(self) -> str:
        return format_row_noun(self.experiment.dataset)

    @property
    def training_rows(self) -> pd.DataFrame:
        return self.experiment.train_sample.X

    def get_description(self, feature: Hashable) -> FeatureDescription:
        if feature not in self.descriptions:
            column = self.training_rows[feature]
            self.descriptions[feature] = describe_feature(self.model, feature, column)
        return self.descriptions[feature]

    def get_top_names(self, max_count: int) -> list[str]:
        """Return the best features. Call it in the script only."""
        return list(map(str, get_top_features(self.experiment, max_count)))

    def get_ordered_names(self) -> list[str]:
        """Return all features, best first if there are many. Call it in the script only."""
        return list(map(str, get_ordered_features(self.experiment)))

    def compute_typical_row(self, class_index: int) -> Row:
        """Return the class's medians, or for a saved model its fitted means."""
        indices = self.experiment.find_class_rows(class_index)
        return compute_typical_row(self.experiment.dataset.features, indices)
