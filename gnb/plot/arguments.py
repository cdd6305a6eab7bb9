"""The arguments of the public plot functions, in the form that figures are built from."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from gnb.errors import InputError
from gnb.inspection.local import LocalExplanation
from gnb.inspection.rows import get_row
from gnb.model import BaseNaiveBayes, LabelsLike, MatrixLike, encode_labels
from gnb.plot.theme import ClassSelection, Theme

LIGHT_THEME = Theme()


def format_class_names(classes: np.ndarray) -> list[str]:
    return [str(label) for label in classes]


def select_largest_classes(classes: np.ndarray, class_count: np.ndarray) -> ClassSelection:
    return ClassSelection.from_scores(format_class_names(classes), class_count)


def find_class_indices(classes: np.ndarray, y: LabelsLike, n_samples: int) -> np.ndarray:
    """Return the index in `classes` of each label, of which there must be `n_samples`."""
    labels, y_encoded = encode_labels(y)
    if len(y_encoded) != n_samples:
        raise InputError(
            f"y must have one label per row: expected {n_samples}, got {len(y_encoded)}."
        )
    indices = pd.Index(classes, tupleize_cols=False).get_indexer(labels)
    if (indices < 0).any():
        raise InputError(
            f"The label {labels.tolist()[indices.argmin()]!r} is not one of the classes."
        )
    return np.asarray(indices[y_encoded])


def resolve_features(model: BaseNaiveBayes, features: Sequence[Hashable]) -> list[Hashable]:
    """Return the names of `features`, which may be names or indices."""
    if isinstance(features, str):
        features = [features]
    return [model.get_distribution(feature).feature for feature in features]


def explain_row(model: BaseNaiveBayes, x: MatrixLike) -> LocalExplanation:
    frame = model.select_features(x)
    if len(frame) != 1:
        raise InputError(f"x must have exactly one row, got {len(frame)}. Pass X[:1].")
    return LocalExplanation(model, get_row(frame, 0))
