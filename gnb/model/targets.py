"""Class labels of any type, and sample weights."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.exceptions import DataConversionWarning

from gnb.errors import InputError
from gnb.model.aliases import Indexer, LabelsLike

# Fractional labels are rejected as continuous if they have more distinct values than this, and
# than half the number of samples.
_MAX_FRACTIONAL_CLASSES = 20
_LABEL_SAMPLE_SIZE = 1_000

type _Labels = np.ndarray | pd.api.extensions.ExtensionArray


@dataclass(frozen=True)
class EncodedTargets:
    """The class index and the weight of each training sample."""

    y_encoded: np.ndarray
    n_classes: int
    sample_weight: np.ndarray | None = None

    def __getitem__(self, rows: Indexer) -> EncodedTargets:
        sample_weight = None if self.sample_weight is None else self.sample_weight[rows]
        return EncodedTargets(self.y_encoded[rows], self.n_classes, sample_weight)

    def count_classes(self) -> np.ndarray:
        """Return the total sample weight of each class."""
        return np.bincount(self.y_encoded, self.sample_weight, self.n_classes).astype(np.float64)

    def get_weights(self) -> np.ndarray:
        """Return the sample weights, which are 1 by default."""
        return np.ones(len(self.y_encoded)) if self.sample_weight is None else self.sample_weight

    def group_by_class(self) -> list[tuple[int, np.ndarray]]:
        """Return (class index, sample indices) of each non-empty class, without zero weights."""
        order = self.y_encoded.argsort(kind="stable")
        if self.sample_weight is not None:
            order = order[self.sample_weight[order] > 0]
        class_indices = np.arange(self.n_classes, dtype=self.y_encoded.dtype)
        bounds = [*self.y_encoded.take(order).searchsorted(class_indices).tolist(), len(order)]
        return [
            (index, order[bounds[index] : bounds[index + 1]])
            for index in range(self.n_classes)
            if bounds[index] < bounds[index + 1]
        ]


def encode_labels(y: LabelsLike) -> tuple[np.ndarray, np.ndarray]:
    """Find the sorted classes, and each sample's index among them.

    Parameters
    ----------
    y : array-like of shape (n_samples,)
        Labels of any hashable type, without missing values.

    Returns
    -------
    classes : ndarray of shape (n_classes,)
    y_encoded : ndarray of shape (n_samples,)
        In the smallest unsigned dtype that fits, so widen it before arithmetic.

    Examples
    --------
    >>> classes, y_encoded = encode_labels(["spam", "ham", "spam"])
    >>> classes.tolist(), y_encoded.tolist()
    (['ham', 'spam'], [1, 0, 1])
    """
    labels = _to_label_array(y)
    if isinstance(labels, np.ndarray) and labels.dtype.kind in "iu" and len(labels):
        minimum, maximum = int(labels.min()), int(labels.max())
        if minimum >= 0 and maximum < 1 << 16:
            return encode_nonnegative_integers(labels, maximum)
    indices, classes = _factorize_labels(labels)
    if len(indices) and indices.min() < 0:
        raise InputError(
            f"y has a missing label (NaN or None) at index {indices.argmin()}. "
            "Give every sample a class, or drop those samples."
        )
    _validate_discrete(classes, len(indices))
    order = argsort_labels(classes)
    return classes[order], _downcast_indices(np.argsort(order)).take(indices)


def _to_label_array(y: object) -> _Labels:
    if y is None:
        raise InputError("This classifier requires y to be passed, but the target y is None.")
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.to_numpy()
    if isinstance(y, pd.Series | pd.Index):
        return y.to_numpy() if isinstance(y.dtype, np.dtype) else y.array
    if isinstance(y, pd.api.extensions.ExtensionArray):
        return y
    if isinstance(y, list | tuple):
        types = set(map(type, y))
        # NumPy would convert [1, "a"] to strings, and tuples to a second axis.
        if tuple in types or (len(types) > 1 and any(issubclass(t, str) for t in types)):
            return to_object_array(y)
    labels = np.asarray(y)
    if labels.ndim == 2 and labels.shape[1] == 1:
        message = "A column-vector y was passed when a 1d array was expected."
        warnings.warn(message, DataConversionWarning, stacklevel=4)
        return labels.ravel()
    if labels.ndim != 1:
        raise InputError(f"y should be a 1d array of labels, got shape {labels.shape}.")
    return labels


def to_object_array(values: Iterable[object]) -> np.ndarray:
    """Return a 1D object array, also of tuples."""
    return np.fromiter(values, dtype=object)


def _factorize_labels(labels: _Labels) -> tuple[np.ndarray, np.ndarray]:
    is_string_array = isinstance(labels, np.ndarray) and labels.dtype.kind in "US"
    if is_string_array and len(labels) > _LABEL_SAMPLE_SIZE:
        # A sample nearly always holds every class, and a binary search is faster than hashing.
        classes = np.unique(labels[:: len(labels) // _LABEL_SAMPLE_SIZE])
        indices = classes[:-1].searchsorted(labels)
        if (classes[indices] == labels).all():
            return indices, classes
    indices, classes = pd.factorize(labels)
    return indices, np.asarray(classes)


def encode_nonnegative_integers(labels: np.ndarray, maximum: int) -> tuple[np.ndarray, np.ndarray]:
    """Do what `encode_labels` does, in O(n_samples + maximum) time."""
    is_present = np.bincount(labels.astype(np.intp, copy=False), minlength=maximum + 1) > 0
    classes = is_present.nonzero()[0].astype(labels.dtype)
    if len(classes) == maximum + 1:
        return classes, labels.astype(np.min_scalar_type(maximum))
    return classes, _downcast_indices(np.maximum(is_present.cumsum() - 1, 0))[labels]


def _downcast_indices(indices: np.ndarray) -> np.ndarray:
    """Use a small dtype, for which the stable sort in `group_by_class` is a radix sort."""
    return indices.astype(np.min_scalar_type(indices.max(initial=0)))


def argsort_labels(labels: np.ndarray) -> np.ndarray:
    """Return the order of `labels`: by value, or by type and text if they are not comparable."""
    try:
        return labels.argsort()
    except TypeError:
        return np.argsort([f"{type(label).__name__} {label}" for label in labels.tolist()])


def _validate_discrete(classes: np.ndarray, n_samples: int) -> None:
    if classes.dtype.kind != "f":
        return
    if np.isinf(classes).any():
        raise InputError("y contains infinity, which is not a valid label.")
    if len(classes) > max(_MAX_FRACTIONAL_CLASSES, n_samples / 2) and (classes % 1 != 0).any():
        raise InputError(
            f"Unknown label type: continuous. y has {len(classes)} distinct fractional values in "
            f"{n_samples} samples. Bin them into classes first."
        )


def merge_classes(
    first: np.ndarray, second: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the sorted union of two arrays of classes, and the indices of each in the union."""
    dtype_kinds = {first.dtype.kind, second.dtype.kind}
    is_compatible = len(dtype_kinds) == 1 or dtype_kinds <= set("iuf")
    labels = np.concatenate([first, second], dtype=None if is_compatible else object)
    classes, indices = encode_labels(labels)
    return classes, indices[: len(first)], indices[len(first) :]


def reindex_classes(values: np.ndarray, indices: np.ndarray, n_classes: int) -> np.ndarray:
    """Move the rows of `values` to `indices` on a class axis of length `n_classes`."""
    reindexed = np.zeros((n_classes, *values.shape[1:]))
    reindexed[indices] = values
    return reindexed


def validate_label_count(n_labels: int, n_samples: int) -> None:
    """Raise unless `y` has one label per row of `X`."""
    if n_labels != n_samples:
        raise InputError(
            f"X and y have inconsistent numbers of samples: X has {n_samples} rows, "
            f"but y has {n_labels} labels."
        )


def validate_sample_weight(sample_weight: ArrayLike | None, n_samples: int) -> np.ndarray | None:
    """Return finite, non-negative weights of shape (n_samples,), or None."""
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.ndim == 0:
        weights = np.full(n_samples, weights)
    if weights.shape != (n_samples,):
        raise InputError(f"sample_weight must have shape ({n_samples},), got {weights.shape}.")
    if not np.isfinite(weights).all():
        raise InputError("sample_weight contains NaN or infinity.")
    if (weights < 0).any():
        raise InputError(f"sample_weight must not be negative, got {weights.min():g}.")
    return weights
