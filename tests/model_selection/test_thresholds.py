import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import log_softmax
from sklearn.base import clone
from sklearn.metrics import precision_score, recall_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import gnb
from gnb.errors import InputError
from gnb.model import DecisionGoal
from gnb.model_selection import choose_rule, cross_fit_decisions, make_folds

CLASSES = np.array([0, 1])


def make_overconfident_dataset(n_samples=1_500, n_classes=2, seed=0):
    """Return one noisy feature copied 40 times, so that the log odds are 40 times too large."""
    rng = np.random.default_rng(seed)
    y = np.where(rng.random(n_samples) < 0.6, 0, rng.integers(1, n_classes, n_samples))
    return np.tile(rng.normal(size=(n_samples, 1)) + 1.5 * y[:, None], 40), y


def to_log_proba(log_odds):
    return log_softmax(np.column_stack([np.zeros(len(log_odds)), log_odds]), axis=1)


def compute_cost(y, predicted, miss_cost):
    return miss_cost * ((y == 1) & (predicted == 0)).sum() + ((y == 0) & (predicted == 1)).sum()


X, Y = make_overconfident_dataset()
X_NEW, Y_NEW = make_overconfident_dataset(seed=1)
labeled_scores = st.lists(st.tuples(st.integers(-60, 60), st.integers(0, 1)), max_size=30).map(
    lambda pairs: np.array([*pairs, (3, 1)]).T
)


@given(labeled_scores, st.sampled_from([0.1, 1, 10]))
def test_cost_rule_equals_exhaustive_search(pairs, miss_cost):
    scores, y = pairs
    rule = choose_rule(DecisionGoal(1, miss_cost), CLASSES, y, to_log_proba(scores))
    minimum = min(compute_cost(y, scores > t, miss_cost) for t in np.arange(-60.5, 61))
    assert compute_cost(y, scores > rule.log_odds_threshold, miss_cost) == pytest.approx(minimum)


@given(labeled_scores, st.sampled_from([0.3, 0.8, 1.0]))
def test_recall_rule_has_fewest_false_alarms(pairs, recall):
    scores, y = pairs
    rule = choose_rule(DecisionGoal(1, recall=recall), CLASSES, y, to_log_proba(scores))
    feasible = [t for t in np.arange(-60.5, 61) if (scores[y == 1] > t).mean() >= recall]
    assert (scores[y == 1] > rule.log_odds_threshold).mean() >= recall
    negatives = scores[y == 0]
    assert (negatives > rule.log_odds_threshold).sum() == (negatives > max(feasible)).sum()


def test_chosen_threshold_beats_the_calibrated_formula_on_new_rows():
    model = gnb.ThresholdedNaiveBayes(positive=1, miss_cost=10).fit(X, Y)
    by_formula = model.predict_proba(X_NEW)[:, 1] > 1 / 11
    assert model.decision_rule_.log_odds_threshold < np.log(1e-13)
    assert compute_cost(Y_NEW, model.predict(X_NEW), 10) < 0.7 * compute_cost(Y_NEW, by_formula, 10)


@pytest.mark.parametrize(
    ("name", "metric"), [("recall", recall_score), ("precision", precision_score)]
)
def test_target_is_reached_out_of_fold_and_holds_on_new_rows(name, metric):
    model = gnb.ThresholdedNaiveBayes(**{name: 0.9}).fit(X, Y)
    folds = StratifiedKFold(5, shuffle=True, random_state=42)
    log_proba = gnb.out_of_fold_proba(model.estimator_, X, Y, folds, log=True)
    assert 0.9 <= metric(Y, (log_proba + model.decision_offsets_).argmax(axis=1)) < 0.92
    assert metric(Y_NEW, model.predict(X_NEW)) == pytest.approx(0.9, abs=0.05)


def test_unreachable_precision_warns():
    with pytest.warns(UserWarning, match="precision"):
        model = gnb.ThresholdedNaiveBayes(precision=0.99).fit(np.ones((40, 1)), [0, 1] * 20)
    assert not model.decision_rule_.is_goal_met


def test_class_costs_lower_the_cost_on_new_rows():
    (X, y), (X_new, y_new) = (make_overconfident_dataset(n_classes=3, seed=s) for s in (0, 1))
    costs = np.array([1, 8, 1])
    model = gnb.ThresholdedNaiveBayes(class_costs={1: 8}).fit(X, y)
    with_rule, without = (
        costs[y_new] @ (m.predict(X_new) != y_new) for m in (model, model.estimator_)
    )
    assert with_rule < 0.7 * without


def test_every_prediction_method_applies_the_rule_and_probabilities_stay():
    model = gnb.ThresholdedNaiveBayes(log_odds_threshold=-50).fit(X, Y)
    log_proba = model.estimator_.predict_log_proba(X_NEW)
    expected = (log_proba[:, 1] - log_proba[:, 0] > -50).astype(int)
    overruled = np.flatnonzero(expected != log_proba.argmax(axis=1))[0]
    assert (model.predict(X_NEW) == expected).all()
    assert model.predict_single(X_NEW[overruled]) == 1
    assert model.score(X_NEW, Y_NEW) == (expected == Y_NEW).mean()
    assert (model.predict_log_proba(X_NEW) == log_proba).all()


def test_rule_works_in_scikit_learn_tools():
    model = gnb.ThresholdedNaiveBayes(gnb.GaussianNaiveBayes(priors=[0.5, 0.5]), miss_cost=10)
    pipeline = clone(make_pipeline(StandardScaler(), model)).fit(X, Y)
    restored = pickle.loads(pickle.dumps(pipeline))
    assert (restored.predict(X_NEW) == clone(model).fit(X, Y).predict(X_NEW)).all()
    assert recall_score(Y, cross_val_predict(pipeline, X, Y, cv=3)) > 0.9
    search = GridSearchCV(model, {"miss_cost": [1, 20]}, scoring="recall", cv=2).fit(X, Y)
    assert search.best_params_ == {"miss_cost": 20}
    assert_allclose(
        *(gnb.out_of_fold_proba(m, X, Y, 2) for m in (model, model.estimator)), atol=1e-9
    )


@pytest.mark.parametrize("is_time", [False, True])
def test_folds_respect_groups_and_time(is_time):
    groups = np.arange(len(Y)) // 50
    groups = pd.Categorical(groups, ordered=True) if is_time else groups
    model = gnb.ThresholdedNaiveBayes(miss_cost=5).fit(X, Y, groups=groups)
    splits = [(np.delete(np.arange(len(Y)), x), x) for x in make_folds(Y, 5, groups, seed=42)]
    log_proba = gnb.out_of_fold_proba(gnb.NaiveBayes(), X, Y, splits, log=True)
    assert model.decision_rule_ == choose_rule(DecisionGoal(1, 5), CLASSES, Y, log_proba)
    assert model.decision_rule_ != clone(model).fit(X, Y).decision_rule_


def test_cross_fitted_decision_ignores_the_folds_own_labels():
    log_proba, folds = to_log_proba(X[:, 0]), make_folds(Y, 3)
    flipped = Y.copy()
    flipped[folds[0]] ^= 1
    first, second = (
        cross_fit_decisions(DecisionGoal(1, 5), CLASSES, y, log_proba, folds) for y in (Y, flipped)
    )
    assert (first[folds[0]] == second[folds[0]]).all() and (first != second).any()


def test_partial_fit_keeps_the_rule_and_fit_drops_an_attached_one():
    model = gnb.ThresholdedNaiveBayes(miss_cost=10).partial_fit(X, Y, classes=[0, 1, 2])
    rule = model.decision_rule_
    model.partial_fit(X_NEW, Y_NEW)
    assert (model.decision_rule_, model.class_count_.sum(), len(model.classes_)) == (rule, 3_000, 3)
    assert model.estimator_.with_decision_rule(rule).fit(X, Y).decision_rule_ is None


@pytest.mark.parametrize(
    "parameters",
    [
        {"miss_cost": 0},
        {"miss_cost": np.nan},
        {"recall": 90},
        {"recall": 0.9, "precision": 0.9},
        {"positive": "absent"},
        {"class_costs": {7: 2}},
        {"class_costs": [1, 2]},
        {"log_odds_threshold": np.inf},
        {"cv": 1},
        {"estimator": StandardScaler()},
    ],
)
def test_invalid_parameters_raise(parameters):
    with pytest.raises(InputError):
        gnb.ThresholdedNaiveBayes(**parameters).fit(X[:50], Y[:50])
