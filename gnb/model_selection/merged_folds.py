"""Out-of-fold predictions from merged statistics, which read the data once for all folds."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, batched
from typing import NamedTuple

import numpy as np

from gnb.model.parallel import map_in_threads
from gnb.model.predictor import MAX_PRECISE_SCORE, Predictor, write_log_proba, write_proba
from gnb.model.priors import compute_class_prior
from gnb.model.statistics import SufficientStatistics, TrainingData
from gnb.model_selection.progress import ProgressCallback

# More folds than this are processed in nested groups, which bounds the statistics held at once.
_MAX_FOLD_GROUPS = 16


class MergedFold(NamedTuple):
    """A fold's indices and data, and the statistics of all other samples."""

    test: np.ndarray
    test_data: TrainingData
    statistics: SufficientStatistics


def iter_merged_folds(
    data: TrainingData,
    folds: Sequence[np.ndarray],
    base_statistics: SufficientStatistics | None = None,
) -> Iterator[MergedFold]:
    """Yield each fold with the statistics of the other folds and of `base_statistics`.

    Prefix and suffix statistics are merged: total minus fold causes catastrophic cancellation.
    """
    fold_groups = list(batched(folds, -(-len(folds) // _MAX_FOLD_GROUPS) or 1, strict=False))

    def compute_group(group: Sequence[np.ndarray]) -> tuple[TrainingData, SufficientStatistics]:
        subset = data[np.concatenate(group)]
        return subset, subset.compute_statistics()

    n_elements = data.X_encoded.size * sum(map(len, folds)) // len(data)
    results = map_in_threads(compute_group, fold_groups, n_elements)
    statistics: list[SufficientStatistics | None] = [each for _, each in results]
    prefixes = accumulate([base_statistics, *statistics[:-1]], _merge_optional)
    suffixes = [*reversed([*accumulate(reversed(statistics[1:]), _merge_optional)]), None]
    for group, (subset, _), prefix, suffix in zip(
        fold_groups, results, prefixes, suffixes, strict=False
    ):
        others = _merge_optional(prefix, suffix)
        if len(group) > 1:
            yield from iter_merged_folds(data, group, others)
        else:
            assert others is not None, "a single fold needs base_statistics"
            yield MergedFold(group[0], subset, others)


def _merge_optional(
    first: SufficientStatistics | None, second: SufficientStatistics | None
) -> SufficientStatistics | None:
    return first.merge_statistics(second) if first and second else first or second


def has_closed_form_leave_one_out(data: TrainingData) -> bool:
    """Return whether all leave-one-out predictions cost about as much as one fit."""
    return len(data.likelihoods) == 1 and data.likelihoods[0].has_closed_form_leave_one_out


def predict_merged_folds(
    data: TrainingData, folds: Sequence[np.ndarray], log: bool, progress: ProgressCallback
) -> np.ndarray:
    """Return out-of-fold probabilities (n_samples, n_classes). `folds` partition the samples."""
    result = np.empty((len(data.classes), len(data)))
    base_statistics = None
    if len(folds) == len(data) and has_closed_form_leave_one_out(data):
        is_stable = _write_leave_one_out(data, result, log)
        folds = list((~is_stable).nonzero()[0][:, None])
        if folds and is_stable.any():
            base_statistics = data[is_stable.nonzero()[0]].compute_statistics()
    for count, fold in enumerate(iter_merged_folds(data, folds, base_statistics), start=1):
        predictor = Predictor.from_data(data, fold.statistics)
        result[:, fold.test] = predictor.predict_proba(fold.test_data.X_encoded, log).T
        progress(count / len(folds))
    if not folds:
        progress(1.0)
    return result.T


def _write_leave_one_out(data: TrainingData, out: np.ndarray, log: bool) -> np.ndarray:
    """Fill `out` (n_classes, n_samples), and return the samples for which that is precise."""
    statistics, y_encoded = data.compute_statistics(), data.targets.y_encoded
    remaining_counts = statistics.class_count - np.eye(len(data.classes))
    priors = [compute_class_prior(data.priors, data.classes, each) for each in remaining_counts]
    with np.errstate(divide="ignore"):
        log_priors = np.log(priors)
    is_stable = np.empty(len(data), dtype=bool)
    for rows, scores, is_precise in data.likelihoods[0].iter_leave_one_out(
        data.X_encoded.matrices[0], y_encoded, statistics.by_likelihood[0]
    ):
        scores += log_priors[y_encoded[rows]].T
        maximum = scores.max(axis=0)
        is_stable[rows] = is_precise & (np.abs(maximum) < MAX_PRECISE_SCORE)
        (write_log_proba if log else write_proba)(scores - maximum, out[:, rows])
    return is_stable
