"""The rows that an evaluation trains on and scores."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from gnb.errors import SplitError
from gnb.i18n import Message
from gnb.model import BaseNaiveBayes
from gnb.model_selection import (
    CrossValidator,
    TunedNaiveBayes,
    make_folds,
    subsample_indices,
)

MAX_SAMPLES = 100_000
_MAX_TUNED_SAMPLES = 20_000
_MAX_ELEMENTS = 10_000_000
_MAX_PROBABILITIES = 4_000_000


@dataclass(frozen=True, eq=False)
class EvaluationSample:
    """A model and the rows `indices` of a table.

    Rows where `is_scored` is false only train, because they took part in choosing the features.
    `y` is categorical, so class indices hold even where the sample lacks a class.
    """

    model: BaseNaiveBayes
    X: pd.DataFrame
    y: pd.Categorical
    groups: np.ndarray | pd.Categorical | None
    seed: int
    indices: np.ndarray
    is_scored: np.ndarray

    @classmethod
    def from_table(
        cls,
        model: BaseNaiveBayes,
        X: pd.DataFrame,
        y: pd.Categorical,
        groups: np.ndarray | pd.Categorical | None = None,
        seed: int = 0,
        scored_indices: np.ndarray | None = None,
        max_samples: int = MAX_SAMPLES,
    ) -> Self:
        """Take all rows, or a seeded subsample that keeps time and memory bounded."""
        max_samples = min(
            max_samples,
            _MAX_TUNED_SAMPLES if isinstance(model, TunedNaiveBayes) else max_samples,
            _MAX_ELEMENTS // X.shape[1],
            _MAX_PROBABILITIES // len(y.categories),
        )
        indices = subsample_indices(np.arange(len(X)), max_samples)
        if len(indices) < len(X):
            X, y, groups = X.iloc[indices], y[indices], None if groups is None else groups[indices]
        is_scored = np.isin(indices, indices if scored_indices is None else scored_indices)
        return cls(model, X, y, groups, seed, indices, is_scored)

    @cached_property
    def validator(self) -> CrossValidator:
        return CrossValidator(self.model, self.X, self.y, self.groups)

    @property
    def y_encoded(self) -> np.ndarray:
        return self.y.codes

    def make_folds(self, cv: int | str, repeat: int = 0) -> list[np.ndarray]:
        """Return the held-out indices of each fold. Together they cover the scored rows."""
        scored = np.flatnonzero(self.is_scored)
        if not len(scored):
            raise SplitError(
                Message(
                    "no_scored_rows",
                    "Every row took part in choosing the features, so none is left to score. "
                    "Switch all features on, and choose them under one split.",
                )
            )
        groups = None if self.groups is None else self.groups[scored]
        folds = make_folds(self.y_encoded[scored], cv, groups, (self.seed + repeat) % 2**32)
        return folds if self.is_scored.all() else [scored[fold] for fold in folds]

    def get_train_indices(self, test: np.ndarray) -> np.ndarray:
        return np.delete(np.arange(len(self.X)), test)

    def expand_log_proba(self, log_proba: np.ndarray) -> np.ndarray:
        """Add -inf columns for the classes that this sample lacks."""
        if log_proba.shape[1] == len(self.y.categories):
            return log_proba
        expanded = np.full((len(log_proba), len(self.y.categories)), -np.inf)
        expanded[:, np.unique(self.y_encoded)] = log_proba
        return expanded
