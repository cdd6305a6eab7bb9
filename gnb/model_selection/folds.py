"""The folds of a cross-validation."""

from numbers import Integral

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from gnb.errors import InputError, SplitError
from gnb.i18n import Message
from gnb.model.targets import EncodedTargets
from gnb.model_selection.groups import (
    Groups,
    encode_groups,
    find_majority_classes,
    find_time_boundaries,
    is_time_ordered,
)

# `StratifiedGroupKFold` loops over groups and samples in Python, so it is used only up to these.
_MAX_SPLITTER_GROUPS = 200
_MAX_SPLITTER_SAMPLES = 100_000


def make_folds(
    y_encoded: np.ndarray, cv: int | str, groups: Groups = None, seed: int | None = None
) -> list[np.ndarray]:
    """Partition the samples into stratified folds.

    Without groups, the folds are those of `StratifiedKFold(cv)`, or with a seed those of
    `StratifiedKFold(cv, shuffle=True, random_state=seed)`. Classes of any size are accepted.

    Parameters
    ----------
    y_encoded : ndarray of shape (n_samples,)
        Class indices.
    cv : int or "loo"
        The number of folds. "loo" gives one fold per sample or group.
    groups : array-like of shape (n_samples,), optional
        The samples of a group share a fold. With an ordered `pd.Categorical`, the folds are
        consecutive blocks of time, and are not stratified.
    seed : int, optional
        Shuffles the samples or groups.

    Returns
    -------
    list of ndarray
        The sorted test indices of each fold.

    Examples
    --------
    >>> [fold.tolist() for fold in make_folds(np.array([0, 0, 1, 1]), 2)]
    [[0, 2], [1, 3]]
    """
    n_samples = len(y_encoded)
    group_indices = None if groups is None else encode_groups(groups, n_samples)
    n_units = n_samples if group_indices is None else int(group_indices.max()) + 1
    if cv == "loo" and is_time_ordered(groups):
        raise SplitError(
            Message(
                "leave_one_out_by_time",
                "Leaving one row out would train on its neighbours in time. Choose 5 or 10 folds.",
            )
        )
    if cv != "loo" and (not isinstance(cv, Integral) or int(cv) < 2):
        raise InputError(f'cv must be an integer >= 2, "loo" or a splitter, got {cv!r}.')
    n_folds = max(n_units, 2) if cv == "loo" else int(cv)
    if n_folds > n_units:
        raise SplitError(_make_too_many_folds_message(n_folds, n_units, groups is not None))
    if group_indices is None:
        if cv == "loo":
            return list(np.arange(n_samples)[:, None])
        fold_indices = _assign_stratified_folds(y_encoded, n_folds, seed)
    elif cv == "loo":
        fold_indices = group_indices
    elif is_time_ordered(groups):
        boundaries = find_time_boundaries(group_indices, np.arange(1, n_folds) / n_folds)
        fold_indices = boundaries.searchsorted(group_indices, side="right")
    else:
        fold_indices = _assign_grouped_folds(y_encoded, group_indices, n_folds, seed)
    return [indices for _, indices in EncodedTargets(fold_indices, n_folds).group_by_class()]


def make_folds_up_to(
    y_encoded: np.ndarray, cv: int, groups: Groups = None, seed: int | None = None
) -> list[np.ndarray]:
    """Do what `make_folds` does, with fewer folds if there are fewer samples or groups than `cv`.

    Examples
    --------
    >>> len(make_folds_up_to(np.array([0, 0, 1]), 5))
    3
    """
    n_samples = len(y_encoded)
    n_units = n_samples if groups is None else int(encode_groups(groups, n_samples).max()) + 1
    n_folds = min(cv, max(n_units, 2)) if isinstance(cv, Integral) else cv
    return make_folds(y_encoded, n_folds, groups, seed)


def _make_too_many_folds_message(n_folds: int, n_units: int, is_grouped: bool) -> Message:
    if is_grouped:
        return Message(
            "more_folds_than_groups",
            "{n_folds} folds need {n_folds} groups or times, but the data has {n_groups}.",
            n_folds=n_folds,
            n_groups=n_units,
        )
    return Message(
        "more_folds_than_rows",
        "{n_folds} folds need {n_folds} rows, but the data has {n_rows}.",
        n_folds=n_folds,
        n_rows=n_units,
    )


def _assign_stratified_folds(y_encoded: np.ndarray, n_folds: int, seed: int | None) -> np.ndarray:
    """Return each sample's fold. `StratifiedKFold` itself takes longer than fitting the folds."""
    # The legacy generator, and the classes in order of appearance, reproduce its shuffle.
    rng = None if seed is None else np.random.RandomState(seed)
    fold_indices = np.empty(len(y_encoded), dtype=np.min_scalar_type(n_folds))
    folds = np.arange(n_folds, dtype=fold_indices.dtype)
    assigned_count = 0
    by_class = EncodedTargets(y_encoded, int(y_encoded.max()) + 1).group_by_class()
    for _, indices in sorted(by_class, key=lambda pair: pair[1][0]):
        has_extra = (np.arange(n_folds) - assigned_count) % n_folds < len(indices) % n_folds
        class_folds = folds.repeat(len(indices) // n_folds + has_extra)
        fold_indices[indices] = class_folds if rng is None else rng.permutation(class_folds)
        assigned_count += len(indices)
    return fold_indices


def _assign_grouped_folds(
    y_encoded: np.ndarray, group_indices: np.ndarray, n_folds: int, seed: int | None
) -> np.ndarray:
    sizes = np.bincount(group_indices)
    is_small = len(sizes) <= _MAX_SPLITTER_GROUPS and len(y_encoded) <= _MAX_SPLITTER_SAMPLES
    # scikit-learn warns about a class with fewer samples than folds.
    if is_small and np.bincount(y_encoded)[y_encoded].min() >= n_folds:
        splitter = StratifiedGroupKFold(n_folds, shuffle=seed is not None, random_state=seed)
        fold_indices = np.empty(len(y_encoded), dtype=np.intp)
        for fold, (_, test) in enumerate(splitter.split(y_encoded, y_encoded, group_indices)):
            fold_indices[test] = fold
        return fold_indices
    # Round robin by class and then by size: a class's folds differ by at most its largest group.
    n_groups = len(sizes)
    order = (
        np.arange(n_groups) if seed is None else np.random.default_rng(seed).permutation(n_groups)
    )
    keys = sizes.max() - sizes, find_majority_classes(y_encoded, group_indices)
    order = order[np.lexsort([key.astype(np.min_scalar_type(key.max()))[order] for key in keys])]
    fold_by_group = np.empty(n_groups, dtype=np.min_scalar_type(n_folds))
    fold_by_group[order] = np.arange(n_groups) % n_folds
    return fold_by_group[group_indices]


def find_training_indices(test: np.ndarray, n_samples: int) -> np.ndarray:
    """Return the sorted indices of the samples that are not in `test`."""
    return np.delete(np.arange(n_samples), test)
