"""Everything that decides an experiment, apart from its data."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from gnb.data import Dataset
from gnb.errors import SettingsError, SplitError
from gnb.experiment.variants import Variant
from gnb.i18n import Message
from gnb.model import DecisionGoal
from gnb.model_selection import Split, split_rows


class SplitSettings(NamedTuple):
    """The arguments of `split_rows`. Without `use_groups`, the data set's groups are ignored.

    A `test_share` of 0 trains on all rows.
    """

    test_share: float = 0.3
    seed: int = 42
    stratify: bool = True
    use_groups: bool = True

    def get_groups(self, dataset: Dataset) -> np.ndarray | pd.Categorical | None:
        return dataset.groups if self.use_groups else None

    def split_dataset(self, dataset: Dataset) -> Split:
        if not self.test_share:
            return Split(np.arange(len(dataset)), np.arange(0))
        groups = self.get_groups(dataset)
        return split_rows(dataset.strata, self.test_share, self.seed, self.stratify, groups)

    def count_training_classes(self, dataset: Dataset) -> np.ndarray:
        """Return the training rows per class, or all rows per class if the split is impossible."""
        codes = dataset.labels.codes
        with suppress(SplitError):
            codes = codes[self.split_dataset(dataset).train]
        return np.bincount(codes, minlength=len(dataset.class_names))


_DEFAULT_SPLIT = SplitSettings()


@dataclass(frozen=True)
class Settings:
    """The app's settings, with its defaults.

    Attributes
    ----------
    split : SplitSettings or None
        None trains on all rows, as a test share of 0 does. The score is then cross-validated.
    priors : tuple of float, "equal" or None
        One per class of the data set, or None for the class frequencies.
    selection_splits : tuple of SplitSettings
        The splits whose training rows were in view while `excluded_features` was chosen.
        Empty means `split` alone.
    decision_goal : DecisionGoal or None
        What the decision rule is chosen for. None predicts the most probable class.
    """

    split: SplitSettings | None = _DEFAULT_SPLIT
    variant: Variant = Variant.AUTOMATIC
    is_tuned: bool = False
    priors: tuple[float, ...] | Literal["equal"] | None = None
    var_smoothing: float = 0.0
    alpha: float = 1.0
    ddof: int = 0
    excluded_features: tuple[str, ...] = ()
    selection_splits: tuple[SplitSettings, ...] = ()
    decision_goal: DecisionGoal | None = None

    def select_features(self, dataset: Dataset) -> list[str]:
        """Return the features of `dataset` that are not excluded."""
        excluded = set(self.excluded_features)
        features = [name for name in dataset.feature_types if name not in excluded]
        if not features:
            raise SettingsError(
                Message("no_features", "Every feature is switched off. Switch at least one on.")
            )
        return features
