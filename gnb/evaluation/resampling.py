"""A model's scores under cross-validation, other seeds and fewer training rows."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pandas as pd

from gnb.errors import SplitError
from gnb.evaluation.metrics import Metric, SampleScores
from gnb.evaluation.sample import EvaluationSample
from gnb.i18n import Message
from gnb.model_selection import CrossValidator, ProgressCallback, ignore_progress, split_rows

_N_BOOTSTRAP_RESAMPLES = 100
# Without the closed form, which needs every row held out, each row costs a merge.
_MAX_PARTIAL_LEAVE_ONE_OUT_FOLDS = 2_000
_REPEATED_SPLIT_BUDGET = 2e8
# A split is favorable when it beats this proportion of the other seeds.
_EXTREME_PROPORTION = 0.8
_PLATEAU_TOLERANCE = 0.01


@dataclass(frozen=True)
class CrossValidation:
    """`scores` has a mean and a std per `Metric`. The arrays are those of the first repeat.

    `indices` are the scored rows of the table that the sample was drawn from.
    """

    scores: pd.DataFrame
    indices: np.ndarray
    y_true: np.ndarray
    log_proba: np.ndarray
    y_pred: np.ndarray


# Takes rows of the sampled table and their log probabilities, and returns their class indices.
type Decider = Callable[[np.ndarray, np.ndarray], np.ndarray]


def cross_validate(
    sample: EvaluationSample,
    cv: int | str,
    n_repeats: int = 1,
    progress: ProgressCallback = ignore_progress,
    decide: Decider | None = None,
) -> CrossValidation:
    """Score `cv` folds. The std is over folds, or over bootstrap resamples for cv="loo".

    Without `decide`, the most probable class is predicted.
    """
    scored, unscored = np.flatnonzero(sample.is_scored), np.flatnonzero(~sample.is_scored)
    overall_metrics: list[dict[Metric, float]] = []
    fold_metrics: list[dict[Metric, float]] = []
    for repeat in range(n_repeats):
        folds = sample.make_folds(cv, repeat)
        if cv == "loo":
            _validate_fold_count(sample, len(folds))
        # As one more fold, the unscored rows train every other fold.
        log_proba = sample.validator.predict_log_proba(
            [*folds, unscored] if len(unscored) else folds,
            _scale_progress(progress, repeat, n_repeats),
        )
        log_proba = sample.expand_log_proba(log_proba)
        scores = SampleScores.from_log_proba(sample.y_encoded, log_proba)
        if decide:
            scores.y_pred[scored] = decide(sample.indices[scored], log_proba[scored])
        if repeat == 0:
            first_predictions = log_proba[scored], scores.y_pred[scored]
        overall_metrics.append(scores.compute_metrics(scored))
        fold_metrics += map(
            scores.compute_metrics, _resample_folds(folds) if cv == "loo" else folds
        )
    table = {"mean": pd.DataFrame(overall_metrics).mean(), "std": pd.DataFrame(fold_metrics).std()}
    return CrossValidation(
        pd.DataFrame(table), sample.indices[scored], sample.y_encoded[scored], *first_predictions
    )


def _validate_fold_count(sample: EvaluationSample, n_folds: int) -> None:
    max_folds = sample.validator.max_leave_one_out_folds
    if not sample.is_scored.all():
        max_folds = min(max_folds, _MAX_PARTIAL_LEAVE_ONE_OUT_FOLDS)
    if n_folds > max_folds:
        raise SplitError(
            Message(
                "too_many_folds",
                "Leaving one out would fit this model {n_folds:,} times, and the limit for it is "
                "{max_folds:,}. Choose 5 or 10 folds.",
                n_folds=n_folds,
                max_folds=max_folds,
            )
        )


def _resample_folds(folds: list[np.ndarray]) -> list[np.ndarray]:
    """Resample whole folds with replacement, and return each resample's row indices."""
    indices, sizes = np.concatenate(folds), np.array([len(fold) for fold in folds])
    rng = np.random.default_rng(0)
    counts = rng.multinomial(
        len(folds), np.full(len(folds), 1 / len(folds)), _N_BOOTSTRAP_RESAMPLES
    )
    return [indices.repeat(fold_counts.repeat(sizes)) for fold_counts in counts]


def _scale_progress(progress: ProgressCallback, n_done: int, n_steps: int) -> ProgressCallback:
    return lambda fraction: progress((n_done + fraction) / n_steps)


class SplitOutcome(Enum):
    FAVORABLE = auto()
    TYPICAL = auto()
    UNFAVORABLE = auto()


@dataclass(frozen=True)
class RepeatedSplits:
    """Test `accuracies` under other seeds, beside the `current_accuracy`."""

    accuracies: np.ndarray
    current_accuracy: float

    @property
    def accuracy_range(self) -> tuple[float, float]:
        return float(self.accuracies.min()), float(self.accuracies.max())

    @property
    def mean_accuracy(self) -> float:
        return float(self.accuracies.mean())

    @property
    def n_higher(self) -> int:
        return int((self.accuracies > self.current_accuracy + 1e-12).sum())

    @property
    def n_lower(self) -> int:
        return int((self.accuracies < self.current_accuracy - 1e-12).sum())

    @property
    def outcome(self) -> SplitOutcome:
        extreme_count = _EXTREME_PROPORTION * len(self.accuracies)
        if self.n_lower >= extreme_count:
            return SplitOutcome.FAVORABLE
        return SplitOutcome.UNFAVORABLE if self.n_higher >= extreme_count else SplitOutcome.TYPICAL


def score_repeated_splits(
    validator: CrossValidator,
    test_share: float,
    stratify: bool,
    progress: ProgressCallback = ignore_progress,
) -> np.ndarray:
    """Return the test accuracy under the seeds 0, 1, 2 and so on: 10 to 200, as cost allows."""
    n_seeds = int(np.clip(_REPEATED_SPLIT_BUDGET // validator.estimated_cost, 10, 200))
    accuracies = []
    for seed in range(n_seeds):
        # An unstratified split of a tiny table can leave a single class to train on.
        with suppress(SplitError):
            split = split_rows(validator.y_encoded, test_share, seed, stratify, validator.groups)
            accuracies += validator.score_split(*split)
        progress((seed + 1) / n_seeds)
    if not accuracies:
        raise SplitError(Message("no_valid_seed", "No other seed gives a split that can be used."))
    return np.array(accuracies)


def compute_learning_curve(
    sample: EvaluationSample, progress: ProgressCallback = ignore_progress
) -> pd.DataFrame:
    """Return test_accuracy, its test_std and train_accuracy over five folds, per n_samples."""
    folds, y = sample.make_folds(5), sample.y_encoded
    max_size = len(y) - max(map(len, folds))
    min_size = min(2 * len(sample.y.categories), max_size)
    sizes = np.unique(np.geomspace(min_size, max_size, 8).round().astype(int))
    rng = np.random.default_rng(sample.seed)
    records = []
    for fold_index, test in enumerate(folds):
        train = rng.permutation(sample.get_train_indices(test))
        # Interleaving the classes keeps their proportions in every prefix of train.
        by_class = pd.Series(y[train]).groupby(y[train])
        train = train[np.argsort(by_class.cumcount() / by_class.transform("size"), kind="stable")]
        for size in sizes:
            subset = np.sort(train[:size])
            records.append((size, *sample.validator.score_split(subset, test, subset)))
        progress((fold_index + 1) / len(folds))
    columns = ["n_samples", "test_accuracy", "train_accuracy"]
    by_size = pd.DataFrame(records, columns=columns).groupby("n_samples")
    return by_size.mean().assign(test_std=by_size["test_accuracy"].std()).reset_index()


def find_plateau_size(curve: pd.DataFrame) -> int:
    """Return the smallest n_samples whose test accuracy is within a point of the last one."""
    accuracy = curve["test_accuracy"]
    return int(curve["n_samples"][accuracy >= accuracy.iloc[-1] - _PLATEAU_TOLERANCE].iloc[0])
