"""Classifying every row of a file."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack

import numpy as np
import pandas as pd

from gnb.evaluation.metrics import AccuracySummary, compute_confusion_matrix, summarize_accuracy
from gnb.feature_types import FeatureType
from gnb.formatting import format_value
from gnb.model import BaseNaiveBayes, DiscreteDistribution
from gnb.persistence import get_metadata
lazy from gnb.data import ReadingConventions, read_aligned_table

if TYPE_CHECKING:
    from gnb.data import AlignedTable

DEFAULT_REASON_COUNT = 3


class ReadKeywords(TypedDict, total=False):
    """The options of `read_table` that overrule detection."""

    encoding: str
    sheet: str
    header: bool
    decimal: Literal[".", ","]
    separator: str
    missing_values: list[str]


@dataclass(frozen=True, eq=False)
class BatchPrediction:
    """Arrays with one entry per row of `table`. `X` is what the model was given."""

    table: AlignedTable
    X: pd.DataFrame
    model: BaseNaiveBayes
    proba: np.ndarray
    y_pred: np.ndarray
    is_unusual: np.ndarray

    @property
    def classes(self) -> np.ndarray:
        return self.model.classes_

    @property
    def n_overruled(self) -> int:
        """The number of rows in which the decision rule overruled the highest probability."""
        if self.model.decision_rule_ is None:
            return 0
        return int((self.y_pred != self.proba.argmax(axis=1)).sum())

    @cached_property
    def y_true(self) -> np.ndarray:
        """The file's own class indices, with -1 for a missing label or an unknown class."""
        if (labels := self.table.labels) is None:
            return np.full(len(self.y_pred), -1)
        indices = {str(label): index for index, label in enumerate(self.classes)}
        return np.array([*(indices.get(name, -1) for name in labels.categories), -1])[labels.codes]

    @cached_property
    def confusion(self) -> np.ndarray | None:
        """The confusion matrix of the rows whose class is known, or None without any."""
        if not (is_known := self.y_true >= 0).any():
            return None
        y_true, y_pred = self.y_true[is_known], self.y_pred[is_known]
        return compute_confusion_matrix(y_true, y_pred, len(self.classes))

    @property
    def summary(self) -> AccuracySummary | None:
        if self.confusion is None:
            return None
        return summarize_accuracy(self.confusion, self.model.class_count_)

    def take_rows(self, rows: slice) -> BatchPrediction:
        """Return a page of the file, without its labels, and indexed from 0."""
        cells, X = (frame[rows].reset_index(drop=True) for frame in (self.table.cells, self.X))
        arrays = self.proba[rows], self.y_pred[rows], self.is_unusual[rows]
        return BatchPrediction(
            replace(self.table, cells=cells, labels=None), X, self.model, *arrays
        )

    def count_predictions(self) -> pd.Series:
        """Return the number of rows per predicted class, largest first."""
        return pd.Series(self.classes[self.y_pred]).value_counts()


def classify_file(
    model: BaseNaiveBayes,
    content: bytes | Path,
    name: str,
    conventions: ReadingConventions | None = None,
    target: str | None = None,
    **options: Unpack[ReadKeywords],
) -> BatchPrediction:
    """Read `content` and classify each of its rows.

    `conventions` and the class column's name `target` are those of the training data. By default,
    they are those that `model` carries.
    """
    metadata = get_metadata(model)
    feature_types: dict[str, FeatureType] = {}
    categories: dict[str, dict[str, Hashable]] = {}
    for distribution in map(model.get_distribution, model.features_):
        column = str(distribution.feature)
        feature_types[column] = distribution.likelihood.feature_type
        if isinstance(distribution, DiscreteDistribution):
            categories[column] = {format_value(each): each for each in distribution.categories}
    table = read_aligned_table(
        content,
        feature_types,
        {column: list(spellings) for column, spellings in categories.items()},
        conventions or metadata.conventions,
        name=name,
        target=target or metadata.target,
        classes=list(map(str, model.classes_)),
        by_position=model.features_ == list(range(model.n_features_in_)),
        **options,
    )
    X = table.features.copy(deep=False)
    for column, spellings in categories.items():
        X[column] = X[column].map(lambda text, known=spellings: known.get(text, text), "ignore")
    X.columns = pd.Index(model.features_, tupleize_cols=False)
    log_proba = model.predict_log_proba(X)
    y_pred = model.decide_classes(log_proba)
    return BatchPrediction(table, X, model, np.exp(log_proba), y_pred, model.is_unusual(X))
