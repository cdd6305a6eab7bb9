"""Splitting, fitting and testing."""

from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
import pandas as pd

from gnb.data import Dataset
from gnb.evaluation.decisions import HeldOutPredictions, RuleEvaluation
from gnb.evaluation.metrics import (
    AccuracySummary,
    compute_confusion_matrix,
    compute_design_effect,
    summarize_accuracy,
)
from gnb.evaluation.sample import MAX_SAMPLES, EvaluationSample
from gnb.experiment.models import build_model
from gnb.experiment.scoring import ScoredRows, score_all_rows
from gnb.experiment.settings import Settings, SplitSettings
from gnb.model import BaseNaiveBayes, Criterion, DecisionGoal, DecisionRule
from gnb.model_selection import (
    N_RULE_FOLDS,
    Split,
    ThresholdedNaiveBayes,
    TunedNaiveBayes,
    choose_rule,
    cross_fit_decisions,
    is_time_ordered,
    make_folds_up_to,
    resolve_goal,
    subsample_indices,
)
from gnb.persistence import ScoringScheme

MAX_INSPECTED_SAMPLES = 20_000
# Scored rows in time order count as this many clusters of consecutive times.
_N_PERIODS = 10


class Subset(NamedTuple):
    """Some rows of a data set, with only the features in use."""

    X: pd.DataFrame
    y: pd.Categorical
    groups: np.ndarray | pd.Categorical | None

    def take_rows(self, indices: np.ndarray) -> Subset:
        if len(indices) == len(self.y):
            return self
        groups = None if self.groups is None else self.groups[indices]
        return Subset(self.X.iloc[indices], self.y[indices], groups)

    def subsample_rows(self, max_count: int) -> Subset:
        return self.take_rows(subsample_indices(np.arange(len(self.y)), max_count))


@dataclass
class _Predictions:
    """Results that no decision rule affects, shared by experiments that differ only in theirs."""

    scored: ScoredRows | None = None
    out_of_fold: HeldOutPredictions | None = None


@dataclass(frozen=True, eq=False)
class Experiment:
    """A fitted model and its rows.

    The model knows every class of `dataset`, so its class indices are the codes of `labels`.
    `y_test` and `y_pred` hold the class indices of the rows `scored_indices`: the test rows, or
    without any, all rows under cross-validation. Without `has_rows` the model is a saved one,
    the data set is made up, and nothing can be scored.
    """

    dataset: Dataset
    settings: Settings
    split: Split
    all_rows: Subset
    train: Subset
    model: BaseNaiveBayes
    has_rows: bool = True
    _predictions: _Predictions = field(default_factory=_Predictions, repr=False)

    @cached_property
    def features(self) -> list[str]:
        return list(self.all_rows.X.columns.tolist())

    @property
    def class_names(self) -> list[str]:
        return self.dataset.class_names

    @property
    def is_trained_on_all_rows(self) -> bool:
        return not len(self.split.test)

    @property
    def scored_rows(self) -> ScoredRows:
        if self._predictions.scored is None:
            if self.is_trained_on_all_rows:
                self._predictions.scored = score_all_rows(self.draw_training_sample())
            else:
                log_proba = self.model.predict_log_proba(self.all_rows.X.iloc[self.split.test])
                scheme = ScoringScheme.TEST_ROWS
                self._predictions.scored = ScoredRows(self.split.test, log_proba, scheme)
        return self._predictions.scored

    @property
    def scored_indices(self) -> np.ndarray:
        return self.scored_rows.indices

    @property
    def scheme(self) -> ScoringScheme:
        return self.scored_rows.scheme

    @property
    def y_test(self) -> np.ndarray:
        return self.dataset.labels.codes[self.scored_indices]

    @cached_property
    def y_pred(self) -> np.ndarray:
        indices, log_proba = self.scored_rows[:2]
        if self.is_trained_on_all_rows:
            return self.decide_held_out_rows(indices, log_proba)
        return self.model.decide_classes(log_proba)

    def decide_held_out_rows(self, indices: np.ndarray, log_proba: np.ndarray) -> np.ndarray:
        """Return the classes of cross-validated rows, each by a rule that other rows chose."""
        if (rule := self.model.decision_rule_) is None:
            return log_proba.argmax(axis=1)
        y_true, groups = self.dataset.labels.codes[indices], self.all_rows.groups
        folds = make_folds_up_to(
            y_true, N_RULE_FOLDS, None if groups is None else groups[indices], self.seed
        )
        return cross_fit_decisions(rule.goal, self.model.classes_, y_true, log_proba, folds)

    @property
    def out_of_fold(self) -> HeldOutPredictions:
        """The predictions that choose a rule: those of `ThresholdedNaiveBayes` in training."""
        if self._predictions.out_of_fold is None:
            indices = np.arange(len(self.train.y))
            sample = EvaluationSample(self.model, *self.train, self.seed, indices, indices >= 0)
            folds = make_folds_up_to(sample.y_encoded, N_RULE_FOLDS, sample.groups, self.seed)
            log_proba = sample.expand_log_proba(sample.validator.predict_log_proba(folds))
            self._predictions.out_of_fold = HeldOutPredictions(sample.y_encoded, log_proba)
        return self._predictions.out_of_fold

    def with_decision_goal(self, goal: DecisionGoal | None) -> Experiment:
        """Return this experiment with the rule that its training rows choose for `goal`."""
        if goal == self.settings.decision_goal:
            return self
        model = self.model.with_decision_rule(self._choose_rule(goal) if goal else None)
        return replace(self, settings=replace(self.settings, decision_goal=goal), model=model)

    def _choose_rule(self, goal: DecisionGoal) -> DecisionRule:
        classes = self.model.classes_
        goal = resolve_goal(goal, classes, self.model.class_count_)
        if goal.criterion is Criterion.THRESHOLD:
            return choose_rule(goal, classes, np.arange(0), np.empty((0, len(classes))))
        return choose_rule(goal, classes, *self.out_of_fold)

    def evaluate_rule(self) -> RuleEvaluation:
        """Compare the decision rule, which must exist, with the most probable class."""
        rule, classes = self.model.decision_rule_, self.model.classes_
        assert rule is not None
        predictions = HeldOutPredictions(self.y_test, self.scored_rows.log_proba)
        default_confusion = predictions.count_decisions(np.zeros(len(classes)))
        costs = rule.goal.build_cost_matrix(classes) if rule.goal.has_costs else None
        return RuleEvaluation(rule, classes, self.confusion, default_confusion, costs)

    @cached_property
    def train_sample(self) -> Subset:
        """At most `MAX_INSPECTED_SAMPLES` training rows, for charts and diagnostics."""
        return self.train.subsample_rows(MAX_INSPECTED_SAMPLES)

    @cached_property
    def confusion(self) -> np.ndarray:
        return compute_confusion_matrix(self.y_test, self.y_pred, len(self.class_names))

    @cached_property
    def summary(self) -> AccuracySummary:
        return summarize_accuracy(self.confusion, self.model.class_count_, self._design_effect)

    @property
    def _design_effect(self) -> float:
        if self.all_rows.groups is None:
            return 1.0
        groups = self.all_rows.groups[self.scored_indices]
        clusters = pd.factorize(groups, sort=is_time_ordered(groups), use_na_sentinel=False)[0]
        if is_time_ordered(groups):
            clusters = clusters * _N_PERIODS // (clusters.max() + 1)
        return compute_design_effect(self.y_pred == self.y_test, clusters)

    @property
    def accuracy(self) -> float:
        return self.summary.accuracy

    def find_test_rows(self, true_class: int, predicted_class: int) -> np.ndarray:
        """Return the indices of the rows in one cell of the confusion matrix."""
        return self.scored_indices[(self.y_test == true_class) & (self.y_pred == predicted_class)]

    def find_class_rows(self, class_index: int) -> np.ndarray:
        """Return the indices of a class's training rows, or of all its rows if none trains."""
        indices = np.flatnonzero(self.dataset.labels.codes == class_index)
        train = np.intersect1d(indices, self.split.train, assume_unique=True)
        return train if len(train) else indices

    @cached_property
    def unselected_indices(self) -> np.ndarray | None:
        """The rows that had no part in choosing the features, or None if none was excluded."""
        if not self.settings.excluded_features:
            return None
        tests = [each.split_dataset(self.dataset).test for each in self.settings.selection_splits]
        return reduce(np.intersect1d, tests or [self.split.test])

    def score_unselected_test_rows(self) -> tuple[int, int]:
        """Return (n_correct, n_samples) of the test rows that did not choose the features."""
        if self.unselected_indices is None:
            return self.summary.n_correct, self.summary.n_samples
        is_unselected = np.isin(self.scored_indices, self.unselected_indices)
        return int((self.y_pred == self.y_test)[is_unselected].sum()), int(is_unselected.sum())

    @property
    def seed(self) -> int:
        return self.settings.split.seed if self.settings.split else 0

    def draw_evaluation_sample(self, max_samples: int = MAX_SAMPLES) -> EvaluationSample:
        """Return all rows for cross-validation. Those that chose the features are not scored."""
        return EvaluationSample.from_table(
            self.model, *self.all_rows, self.seed, self.unselected_indices, max_samples
        )

    def draw_training_sample(self) -> EvaluationSample:
        """Return the training rows for choosing a setting, which the test rows must not affect."""
        return EvaluationSample.from_table(self.model, *self.train, self.seed)


def predict_held_out(
    model: BaseNaiveBayes,
    X: pd.DataFrame,
    y: pd.Categorical,
    groups: np.ndarray | pd.Categorical | None = None,
    seed: int = 42,
) -> tuple[np.ndarray, np.ndarray]:
    """Cross-validate a model that was fitted on all rows, as the app does with a test share of 0.

    Parameters
    ----------
    model : BaseNaiveBayes
        Fitted on `X` and `y`.
    X, y, groups
        The `features`, `labels` and `groups` of a `Dataset`.
    seed : int, default=42

    Returns
    -------
    predicted, actual : ndarray
        The labels of all rows, or of a sample of a large table.

    Examples
    --------
    >>> from gnb import NaiveBayes
    >>> from gnb.data import load_builtin
    >>> iris = load_builtin("Iris")
    >>> X, y = iris.features, iris.labels
    >>> int(np.equal(*predict_held_out(NaiveBayes().fit(X, y), X, y)).sum())
    143
    """
    estimator = model.estimator_ if isinstance(model, ThresholdedNaiveBayes) else model
    estimator = estimator.with_decision_rule(model.decision_rule_)
    rows, split = Subset(X, y, groups), Split(np.arange(len(X)), np.arange(0))
    settings = Settings(SplitSettings(test_share=0, seed=seed))
    experiment = Experiment(Dataset("", X, y), settings, split, rows, rows, estimator)
    return model.classes_[experiment.y_pred], model.classes_[experiment.y_test]


def run_experiment(dataset: Dataset, settings: Settings) -> Experiment:
    """Split `dataset`, and fit the model and the decision rule of `settings` on the training rows.

    Parameters
    ----------
    dataset : Dataset
    settings : Settings

    Returns
    -------
    Experiment

    Examples
    --------
    >>> from gnb.data import load_builtin
    >>> run_experiment(load_builtin("Iris"), Settings()).summary.n_correct
    41
    """
    features = settings.select_features(dataset)
    X = dataset.features[features] if settings.excluded_features else dataset.features
    split_settings = settings.split or SplitSettings(test_share=0)
    split, groups = split_settings.split_dataset(dataset), split_settings.get_groups(dataset)
    all_rows = Subset(X, dataset.labels, groups)
    train = all_rows.take_rows(split.train)
    model = build_model(dataset, settings, train.X)
    classes = dataset.labels.categories
    if isinstance(model, TunedNaiveBayes):
        model.fit(train.X, train.y, groups=train.groups)
    else:
        model.fit(train.X, train.y)
    if len(model.classes_) < len(classes):
        # A row without weight registers the classes that the training rows lack.
        model.partial_fit(train.X[:1], train.y[:1], np.asarray(classes), sample_weight=[0])
    without_rule = replace(settings, decision_goal=None)
    experiment = Experiment(dataset, without_rule, split, all_rows, train, model)
    return experiment.with_decision_goal(settings.decision_goal)
