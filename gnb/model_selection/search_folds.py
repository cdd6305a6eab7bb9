"""The out-of-fold evidence of the candidates that tuning compares."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gnb.model import Likelihood
from gnb.model.aliases import Matrix
from gnb.model.likelihoods.base import Hyperparameters, Statistics
from gnb.model.parallel import TASK_ELEMENTS, RowIndexable, iter_row_slices, take_rows
from gnb.model.priors import compute_class_prior
from gnb.model.statistics import EncodedFeatures, TrainingData
from gnb.model.validation import select_columns, select_rows
from gnb.model_selection.calibration import ValidationLoss
from gnb.model_selection.groups import Groups, take_groups, to_group_array
from gnb.model_selection.merged_folds import iter_merged_folds
from gnb.model_selection.single_feature import make_inner_folds

# A larger table is searched on a sample of about this many values.
_MAX_SEARCH_VALUES = 1_000_000
_MIN_SAMPLES_PER_CLASS = 50
# Fewer samples are scored, down to a minimum, to keep a candidate's evidence near this many terms.
_TARGET_TERMS = 2_000_000
_MAX_SCORED_SAMPLES = 20_000
# If the evidence would still exceed this, consecutive features are summed and share a weight.
_MAX_TERMS = 20_000_000
_MIN_LOG_LIKELIHOOD = -1e4
# For n_samples <= _SMALL_SAMPLE_SIZE, one validation outlier can dominate the log loss and select
# excessive smoothing. Reject a candidate whose training accuracy is more than
# _MAX_TRAIN_ACCURACY_DROP below that of the default candidate.
_SMALL_SAMPLE_SIZE = 200
_MAX_TRAIN_ACCURACY_DROP = 0.1


class Candidate(NamedTuple):
    """A likelihood and its settings."""

    likelihood_class: type[Likelihood]
    hyperparameters: Hyperparameters


class SearchFolds:
    """The folds on which every candidate is scored. `folds` is empty if none can be made."""

    def __init__(self, data: TrainingData, groups: Groups) -> None:
        rng = np.random.default_rng(0)
        self._data = data
        n_classes = len(data.classes)
        n_weights = sum(
            1 if each.shares_tuned_weight else len(each.weights) for each in data.likelihoods
        )
        n_samples = max(_MAX_SEARCH_VALUES // n_weights, _MIN_SAMPLES_PER_CLASS * n_classes, 1_000)
        self._indices = np.sort(rng.permutation(len(data))[:n_samples])
        self._targets = data.targets[self._indices]
        groups = take_groups(to_group_array(groups, len(data)), self._indices)
        self.folds = make_inner_folds(self._targets.y_encoded, groups)
        target_count = _TARGET_TERMS // (n_weights * n_classes)
        n_scored = np.clip(target_count, np.clip(3 * target_count, 400, 1_000), _MAX_SCORED_SAMPLES)
        self._is_scored = rng.permutation(len(self._indices)) < n_scored
        self._block_size = -(-n_weights * n_classes * int(self._is_scored.sum()) // _MAX_TERMS)

    def build_loss(self) -> ValidationLoss:
        """Return the loss of the scored samples, in the order of `compute_evidence`."""
        scored = np.concatenate([test[self._is_scored[test]] for test in self.folds])
        data = self._data
        prior = compute_class_prior(data.priors, data.classes, data.targets.count_classes())
        return ValidationLoss(self._targets.y_encoded[scored], np.log(np.maximum(prior, 1e-12)))

    def get_block_size(self, likelihood: Likelihood) -> int:
        """Return the number of consecutive features of `likelihood` that share a weight."""
        return len(likelihood.weights) if likelihood.shares_tuned_weight else self._block_size

    def compute_evidence(
        self, default: Likelihood, X: Matrix, candidates: list[Candidate]
    ) -> dict[Candidate, np.ndarray]:
        """Return each acceptable candidate's evidence, of shape (n_blocks, n_classes, n_scored).

        The candidates replace `default` on its features. The first is always acceptable.
        """
        columns = select_columns(select_rows(X, self._indices), default.feature_indices)
        block_size = self.get_block_size(default)
        evidence: dict[Candidate, np.ndarray] = {}
        accuracy: dict[Candidate, float] = {}
        for likelihood_class in dict.fromkeys(each.likelihood_class for each in candidates):
            likelihoods = {
                each: likelihood_class(
                    default.feature_indices, default.feature_names, default.weights, each[1]
                )
                for each in candidates
                if each.likelihood_class is likelihood_class
            }
            data = self._encode_columns(next(iter(likelihoods.values())), columns)
            by_fold: dict[Candidate, list[np.ndarray]] = {each: [] for each in likelihoods}
            for test, test_data, statistics in iter_merged_folds(data, self.folds):
                (X_scored,) = test_data.X_encoded[self._is_scored[test].nonzero()[0]].matrices
                n_scored = int(self._is_scored[test].sum())
                for candidate, likelihood in likelihoods.items():
                    by_fold[candidate].append(
                        _compute_block_evidence(
                            likelihood, statistics.by_likelihood[0], X_scored, n_scored, block_size
                        )
                    )
            for candidate, likelihood in likelihoods.items():
                evidence[candidate] = np.concatenate(by_fold.pop(candidate), axis=2)
                is_small = len(data) <= _SMALL_SAMPLE_SIZE
                accuracy[candidate] = _compute_train_accuracy(likelihood, data) if is_small else 1.0
        min_accuracy = accuracy[candidates[0]] - _MAX_TRAIN_ACCURACY_DROP
        return {each: evidence[each] for each in candidates if accuracy[each] >= min_accuracy}

    def _encode_columns(self, likelihood: Likelihood, columns: Matrix) -> TrainingData:
        X_encoded = EncodedFeatures((likelihood.encode_features(columns),), len(self._indices))
        return replace(
            self._data, likelihoods=[likelihood], X_encoded=X_encoded, targets=self._targets
        )


def _compute_train_accuracy(likelihood: Likelihood, data: TrainingData) -> float:
    (X,) = data.X_encoded.matrices
    fitted = likelihood.estimate_parameters(likelihood.compute_statistics(X, data.targets))
    predicted = fitted.compute_log_likelihood(fitted.align_features(X)).argmax(axis=0)
    return float(np.mean(predicted == data.targets.y_encoded))


def _compute_block_evidence(
    likelihood: Likelihood, statistics: Statistics, X: RowIndexable, n_samples: int, block_size: int
) -> np.ndarray:
    """Return float32 evidence (n_blocks, n_classes, n_samples), relative to the best class."""
    fitted = likelihood.estimate_parameters(statistics)
    X, n_features = fitted.align_features(X), len(likelihood.weights)
    starts = np.arange(0, n_features, block_size)
    evidence = np.empty((len(starts), fitted.n_classes, n_samples), dtype=np.float32)
    row_size = fitted.n_classes * (1 if likelihood.shares_tuned_weight else n_features)
    for rows in iter_row_slices(n_samples, row_size, TASK_ELEMENTS):
        if likelihood.shares_tuned_weight:
            terms = fitted.compute_log_likelihood(take_rows(X, rows))[None]
        else:
            terms = fitted.compute_feature_log_likelihood(take_rows(X, rows))
            terms = np.add.reduceat(terms, starts, axis=1) if block_size > 1 else terms
            terms = np.ascontiguousarray(terms.transpose(1, 2, 0))
        terms -= terms.max(axis=1, keepdims=True)
        evidence[:, :, rows] = np.maximum(terms, _MIN_LOG_LIKELIHOOD)
    return evidence
