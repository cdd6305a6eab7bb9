"""The train/test split, and subsampling."""

import math
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import train_test_split

from gnb.errors import SplitError
from gnb.i18n import Message
from gnb.model import LabelsLike, encode_labels
from gnb.model.targets import EncodedTargets
from gnb.model_selection.groups import (
    Groups,
    encode_groups,
    find_majority_classes,
    find_time_boundaries,
    is_time_ordered,
)

# From this many samples on, scikit-learn's stratified splitter takes longer than the fit.
_MIN_FAST_SPLIT_SAMPLES = 100_000
# A stratum's groups are drawn again, by size, if its test rows differ from `test_share` by more
# than this proportion of its rows, and by more than its median group.
_MAX_SHARE_ERROR = 0.02


class Split(NamedTuple):
    """The sorted indices of the training samples and of the test samples."""

    train: np.ndarray
    test: np.ndarray


def split_rows(
    y: LabelsLike,
    test_share: float = 0.3,
    seed: int = 42,
    stratify: bool = True,
    groups: Groups = None,
) -> Split:
    """Split samples into a training set and a test set.

    Without groups and below 100,000 samples, the sets are those of `train_test_split`.

    Parameters
    ----------
    y : array-like of shape (n_samples,)
    test_share : float, default=0.3
        The proportion of samples to hold out.
    seed : int, default=42
    stratify : bool, default=True
        Whether to keep the class proportions. A class of one sample or group then only trains.
    groups : array-like of shape (n_samples,), optional
        The samples of a group stay on one side. With an ordered `pd.Categorical`, the latest
        samples are held out, and `seed` and `stratify` do not apply.

    Returns
    -------
    Split

    Raises
    ------
    SplitError
        If either set would be empty, or the training set would hold one class.

    Examples
    --------
    >>> import pandas as pd
    >>> split_rows(list("aaabbb"), test_share=1 / 3).test.tolist()
    [2, 3]
    >>> times = pd.Categorical(range(6), ordered=True)
    >>> split_rows(list("ababab"), test_share=1 / 3, groups=times).test.tolist()
    [4, 5]
    """
    y_encoded = encode_labels(y)[1]
    if groups is None:
        is_test = _draw_test_mask(y_encoded, test_share, seed, stratify, is_grouped=False)
    elif is_time_ordered(groups):
        is_test = _select_latest(y_encoded, encode_groups(groups, len(y_encoded)), test_share)
    else:
        group_indices = encode_groups(groups, len(y_encoded))
        strata = find_majority_classes(y_encoded, group_indices)
        is_test = _draw_test_mask(strata, test_share, seed, stratify, is_grouped=True)
        _rebalance_groups(is_test, np.bincount(group_indices), strata * stratify, test_share, seed)
        is_test = is_test[group_indices]
    split = Split((~is_test).nonzero()[0], is_test.nonzero()[0])
    if not np.ptp(y_encoded[split.train]):
        raise SplitError(
            Message(
                "single_training_class",
                "The training rows all belong to one class, so lower the test share, "
                "change the seed or stratify.",
            )
        )
    return split


def _select_latest(y_encoded: np.ndarray, times: np.ndarray, test_share: float) -> np.ndarray:
    _validate_sizes(math.ceil(test_share * len(times)), len(times), n_classes=0, is_grouped=False)
    if not times.any():
        raise SplitError(
            Message("single_time", "All rows have the same time, so they cannot be split by time.")
        )
    is_test = times >= find_time_boundaries(times, np.array([1 - test_share]))[0]
    if not np.ptp(y_encoded[~is_test]):
        raise SplitError(
            Message(
                "single_early_class",
                "The earliest rows all belong to one class, so lower the test share or do not "
                "split by time.",
            )
        )
    return is_test


def _draw_test_mask(
    strata: np.ndarray, test_share: float, seed: int, stratify: bool, is_grouped: bool
) -> np.ndarray:
    """Return which units, samples or groups, are held out."""
    sizes = np.bincount(strata)
    candidates = (sizes[strata] > 1).nonzero()[0] if stratify else np.arange(len(strata))
    if not len(candidates):
        raise SplitError(
            Message(
                "cannot_stratify",
                "No class has two rows or groups to divide, so switch off stratifying.",
            )
        )
    n_test = math.ceil(test_share * len(candidates))
    _validate_sizes(n_test, len(candidates), int((sizes > 1).sum()) * stratify, is_grouped)
    is_test = np.zeros(len(strata), dtype=bool)
    if stratify and len(strata) >= _MIN_FAST_SPLIT_SAMPLES:
        rng = np.random.default_rng(seed)
        test_counts = np.diff(np.round(sizes.cumsum() * test_share).astype(int), prepend=0)
        for stratum, indices in EncodedTargets(strata, len(sizes)).group_by_class():
            count = min(test_counts[stratum], len(indices) - 1)
            is_test[rng.choice(indices, count, replace=False, shuffle=False)] = True
    else:
        labels = strata[candidates] if stratify else None
        _, test = train_test_split(candidates, test_size=n_test, random_state=seed, stratify=labels)
        is_test[test] = True
    return is_test


def _validate_sizes(n_test: int, n_units: int, n_classes: int, is_grouped: bool) -> None:
    n_train = n_units - n_test
    if n_test < 1:
        raise SplitError(
            Message("empty_test_set", "This split leaves no test rows, so raise the test share.")
        )
    if n_train < 1:
        raise SplitError(
            Message(
                "empty_training_set", "This split leaves no training rows, so lower the test share."
            )
        )
    if n_test < n_classes:
        raise SplitError(_make_small_test_set_message(n_test, n_classes, is_grouped))
    if n_train < n_classes:
        raise SplitError(_make_small_training_set_message(n_train, n_classes, is_grouped))


def _make_small_test_set_message(size: int, n_classes: int, is_grouped: bool) -> Message:
    if is_grouped:
        return Message(
            "too_few_test_groups",
            "This split has fewer test groups ({size}) than classes ({n_classes}), "
            "so raise the test share or switch off stratifying.",
            size=size,
            n_classes=n_classes,
        )
    return Message(
        "too_few_test_rows",
        "This split has fewer test rows ({size}) than classes ({n_classes}), "
        "so raise the test share or switch off stratifying.",
        size=size,
        n_classes=n_classes,
    )


def _make_small_training_set_message(size: int, n_classes: int, is_grouped: bool) -> Message:
    if is_grouped:
        return Message(
            "too_few_training_groups",
            "This split has fewer training groups ({size}) than classes ({n_classes}), "
            "so lower the test share or switch off stratifying.",
            size=size,
            n_classes=n_classes,
        )
    return Message(
        "too_few_training_rows",
        "This split has fewer training rows ({size}) than classes ({n_classes}), "
        "so lower the test share or switch off stratifying.",
        size=size,
        n_classes=n_classes,
    )


def _rebalance_groups(
    is_test: np.ndarray, sizes: np.ndarray, strata: np.ndarray, test_share: float, seed: int
) -> None:
    """Redraw, in place, each stratum in which unequal group `sizes` distort the share of rows."""
    rng = np.random.default_rng(seed)
    for _, members in EncodedTargets(strata, int(strata.max()) + 1).group_by_class():
        member_sizes = sizes[members]
        target = test_share * member_sizes.sum()
        error = abs(member_sizes[is_test[members]].sum() - target)
        if error <= _MAX_SHARE_ERROR * member_sizes.sum() or error <= np.median(member_sizes):
            continue
        order = rng.permutation(members)
        is_selected = _select_by_size(sizes[order], target)
        new_error = abs(sizes[order[is_selected]].sum() - target)
        if new_error < error and 0 < is_selected.sum() < len(order):
            is_test[order] = is_selected


def _select_by_size(sizes: np.ndarray, target: float) -> np.ndarray:
    """Select groups in order, skipping each that would take their total size past `target`."""
    is_selected = np.zeros(len(sizes), dtype=bool)
    while len(candidates := (~is_selected & (sizes <= target)).nonzero()[0]):
        selected = candidates[sizes[candidates].cumsum() <= target]
        is_selected[selected] = True
        target -= sizes[selected].sum()
    return is_selected


def subsample_indices(indices: np.ndarray, max_count: int) -> np.ndarray:
    """Return at most `max_count` of `indices`, the same ones in every call.

    Parameters
    ----------
    indices : ndarray of shape (n_indices,)
    max_count : int

    Returns
    -------
    ndarray
        `indices` itself if it is short enough, and otherwise a sorted random sample.

    Examples
    --------
    >>> len(subsample_indices(np.arange(100), 5))
    5
    """
    if len(indices) <= max_count:
        return indices
    rng = np.random.default_rng(0)
    return np.sort(rng.choice(indices, max_count, replace=False, shuffle=False))
