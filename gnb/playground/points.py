"""Labeled points in a plane, and the points from which a drawing starts."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from gnb.data import Dataset
from gnb.errors import SettingsError
from gnb.feature_types import FeatureType
from gnb.i18n import Message
from gnb.inspection.feature_values import ValueRange
from gnb.model_selection import make_folds, subsample_indices

CLASS_LETTERS = ("A", "B", "C", "D", "E")
MAX_CLASSES = len(CLASS_LETTERS)
MAX_POINTS = 3_000
MAX_DATASET_POINTS = 1_000
N_FOLDS = 5
_MARGIN = 0.12


class Points(NamedTuple):
    """`X` has shape (n_samples, 2). `y` has class indices, and `folds` each point's test fold."""

    X: np.ndarray
    y: np.ndarray
    folds: np.ndarray

    @classmethod
    def from_labels(cls, X: np.ndarray, y: np.ndarray) -> Self:
        """Assign each class's points to the folds in turn, so that a new point moves no other."""
        folds = np.zeros(len(y), dtype=np.intp)
        for class_index in range(MAX_CLASSES):
            indices = np.flatnonzero(y == class_index)
            folds[indices] = np.arange(len(indices)) % N_FOLDS
        return cls(X, y, folds)

    @property
    def class_count(self) -> np.ndarray:
        return np.bincount(self.y, minlength=MAX_CLASSES)

    def take_points(self, indices: np.ndarray) -> Points:
        return Points(self.X[indices], self.y[indices], self.folds[indices])

    def concatenate_points(self, other: Points) -> Points:
        return Points(*map(np.concatenate, zip(self, other, strict=True)))


@dataclass(frozen=True)
class Plane:
    """The names and limits of both axes. A position is a pair of fractions of those limits."""

    features: tuple[str, str] = ("x", "y")
    low: tuple[float, float] = (0.0, 0.0)
    high: tuple[float, float] = (20.0, 10.0)

    @property
    def extent(self) -> np.ndarray:
        return np.subtract(self.high, self.low)

    def to_positions(self, X: np.ndarray) -> np.ndarray:
        return (X - self.low) / self.extent

    def to_values(self, positions: np.ndarray) -> np.ndarray:
        """Return feature values, rounded to at most a thousandth of each axis."""
        values = self.low + positions * self.extent
        digits = [3 - math.floor(math.log10(length)) for length in self.extent]
        return np.stack([values[..., axis].round(digits[axis]) for axis in (0, 1)], axis=-1)


@dataclass(frozen=True, eq=False)
class Origin:
    """What a drawing starts from. `notes` say which rows of a data set are not among `points`.

    With `has_groups`, the folds keep related rows together.
    """

    points: Points
    plane: Plane = Plane()
    class_names: tuple[str, ...] = CLASS_LETTERS
    target: str = "class"
    notes: tuple[Message, ...] = ()
    has_groups: bool = False


def find_numeric_features(dataset: Dataset) -> list[str]:
    """Return the numeric features, with those that are constant in the first rows last."""
    names = [name for name, each in dataset.feature_types.items() if each is FeatureType.NUMBER]
    sample = dataset.features.iloc[:MAX_DATASET_POINTS][names]
    is_constant = ~(sample.max() > sample.min())
    return sorted(names, key=lambda name: is_constant[name])


def build_dataset_origin(dataset: Dataset, features: tuple[str, str]) -> Origin:
    """Take two numeric `features` of the largest classes, from at most `MAX_DATASET_POINTS` rows.

    The folds follow the data set's groups, so that related rows are held out together.
    """
    X = dataset.features[list(features)].to_numpy(dtype=np.float64)
    codes, is_complete = dataset.labels.codes, np.isfinite(X).all(axis=1)
    counts = np.bincount(codes[is_complete], minlength=len(dataset.class_names))
    if not counts.any():
        raise SettingsError(
            Message("no_complete_rows", "No row has a value for both of these features.")
        )
    classes = np.sort(np.argsort(-counts, kind="stable")[:MAX_CLASSES])
    candidates = np.flatnonzero(is_complete & np.isin(codes, classes))
    rows = subsample_indices(candidates, MAX_DATASET_POINTS)
    points = Points.from_labels(X[rows], np.searchsorted(classes, codes[rows]))
    if dataset.groups is not None:
        points = points._replace(folds=_assign_group_folds(points.y, dataset, rows))
    names = [dataset.class_names[index] for index in classes]
    names += [
        letter for letter in CLASS_LETTERS[len(names) :] + CLASS_LETTERS if letter not in names
    ]
    low, high = zip(
        *(
            ValueRange.from_column(dataset.features[name].iloc[rows]).get_limits(None, _MARGIN)
            for name in features
        ),
        strict=True,
    )
    notes = _describe_omissions(dataset, int((~is_complete).sum()), len(candidates))
    plane, class_names = Plane(features, low, high), tuple(dict.fromkeys(names))[:MAX_CLASSES]
    return Origin(points, plane, class_names, dataset.target, notes, dataset.groups is not None)


def _assign_group_folds(y: np.ndarray, dataset: Dataset, rows: np.ndarray) -> np.ndarray:
    assert dataset.groups is not None
    groups, folds = dataset.groups[rows], np.zeros(len(y), dtype=np.intp)
    n_folds = min(N_FOLDS, len(set(groups)))
    if n_folds > 1:
        for fold, indices in enumerate(make_folds(y, n_folds, groups)):
            folds[indices] = fold
    return folds


def _describe_omissions(
    dataset: Dataset, n_incomplete: int, n_candidates: int
) -> tuple[Message, ...]:
    notes = []
    if len(dataset.class_names) > MAX_CLASSES:
        notes.append(
            Message(
                "largest_classes",
                "The {count} largest of {total:,} classes are shown.",
                count=MAX_CLASSES,
                total=len(dataset.class_names),
            )
        )
    if n_incomplete:
        notes.append(
            Message(
                "incomplete_rows",
                "Rows that lack either value are left out: {count:,}.",
                count=n_incomplete,
            )
        )
    if n_candidates > MAX_DATASET_POINTS:
        notes.append(
            Message(
                "subsampled",
                "This is a random sample of {count:,} of {total:,} rows.",
                count=MAX_DATASET_POINTS,
                total=n_candidates,
            )
        )
    return tuple(notes)
