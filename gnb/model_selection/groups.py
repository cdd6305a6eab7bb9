"""The `groups` parameter: samples that stay together in every split, optionally in time order."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from gnb.errors import InputError
from gnb.model.targets import encode_nonnegative_integers

# One value per sample. An ordered Categorical is a time axis.
type Groups = np.ndarray | Sequence[Hashable] | pd.Series | pd.Categorical | None


def is_time_ordered(groups: Groups) -> bool:
    """Return whether splits by `groups` follow time.

    Parameters
    ----------
    groups : array-like of shape (n_samples,) or None

    Examples
    --------
    >>> is_time_ordered(pd.Categorical([2025, 2026], ordered=True)), is_time_ordered([2025, 2026])
    (True, False)
    """
    dtype = getattr(groups, "dtype", None)
    return isinstance(dtype, pd.CategoricalDtype) and bool(dtype.ordered)


def to_group_array(groups: Groups, n_samples: int) -> np.ndarray | pd.Categorical | None:
    """Return `groups` in a form that is indexed by position, and that keeps its time order."""
    if groups is None:
        return None
    if isinstance(getattr(groups, "dtype", None), pd.CategoricalDtype):
        array = pd.Categorical(groups)
    else:
        array = pd.Series(groups).to_numpy() if isinstance(groups, Sequence) else np.asarray(groups)
    if array.shape != (n_samples,):
        raise InputError(f"groups must have shape ({n_samples},), got {array.shape}.")
    return array


def take_groups(groups: np.ndarray | pd.Categorical | None, indices: np.ndarray) -> Groups:
    """Return the groups of the samples at `indices`."""
    return None if groups is None else groups[indices]


def encode_groups(groups: Groups, n_samples: int) -> np.ndarray:
    """Return each sample's index among the sorted distinct groups.

    A sample without a group is a group of its own. Samples without a time precede all others.
    """
    array = to_group_array(groups, n_samples)
    assert array is not None
    if not isinstance(array, np.ndarray):
        codes = array.codes.astype(np.intp) + is_time_ordered(array)
    elif array.dtype.kind in "iu" and array.min() >= 0 and array.max() < 16 * n_samples:
        codes = array.astype(np.intp)
    else:
        codes = pd.factorize(array, sort=True)[0]
    is_missing = codes < 0
    codes[is_missing] = codes.max() + 1 + np.arange(is_missing.sum())
    return encode_nonnegative_integers(codes, int(codes.max()))[1].astype(np.intp)


def find_majority_classes(y_encoded: np.ndarray, group_indices: np.ndarray) -> np.ndarray:
    """Return the most frequent class of each group, and the first such class in a tie."""
    majority = np.zeros(group_indices.max() + 1, dtype=y_encoded.dtype)
    majority[group_indices] = y_encoded
    # Counting only mixed groups avoids a table of n_groups x n_classes.
    is_mixed = np.zeros(len(majority), dtype=bool)
    is_mixed[group_indices[majority[group_indices] != y_encoded]] = True
    rows, n_classes = is_mixed[group_indices], int(y_encoded.max()) + 1
    pairs, counts = np.unique(group_indices[rows] * n_classes + y_encoded[rows], return_counts=True)
    pair_groups, pair_classes = np.divmod(pairs[np.argsort(-counts, kind="stable")], n_classes)
    mixed_groups, first_pairs = np.unique(pair_groups, return_index=True)
    majority[mixed_groups] = pair_classes[first_pairs]
    return majority


def find_time_boundaries(time_indices: np.ndarray, proportions: np.ndarray) -> np.ndarray:
    """Return the first time after each of the increasing `proportions` of the samples.

    Each boundary is the nearest one that leaves no block of time empty.
    """
    cumulative = np.append(0, np.bincount(time_indices).cumsum())
    times = np.arange(len(cumulative))
    # A tie goes to the earlier boundary, as the size of a test set is rounded up.
    nearest = np.ceil(np.interp(proportions * cumulative[-1], cumulative, times) - 0.5)
    minimum = np.arange(1, len(proportions) + 1)
    slack = np.maximum.accumulate(nearest - minimum).clip(0, times[-1] - len(proportions) - 1)
    return minimum + slack.astype(np.intp)
