from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import gnb
from gnb.evaluation.decisions import compute_threshold_curve
from gnb.experiment import open_saved_model
from gnb.model import DecisionGoal
from gnb.persistence import ScoringScheme
from tests.support.experiments import make_dataset, make_experiment
from tests.support.files import make_loan_frame, to_csv_bytes
from tests.support.samples import make_estimator_cases

LOANS = gnb.read_table(to_csv_bytes(make_loan_frame())).to_dataset()
GOAL = DecisionGoal(miss_cost=10)
CASES = make_estimator_cases()


def test_test_rows_do_not_choose_the_rule():
    experiment = make_experiment(LOANS, decision_goal=GOAL)
    features = LOANS.features.copy()
    features.iloc[experiment.split.test, 0] += 30
    altered = make_experiment(replace(LOANS, features=features), decision_goal=GOAL)
    assert altered.model.decision_rule_ == experiment.model.decision_rule_
    assert (altered.confusion != experiment.confusion).any()


def test_cost_is_that_of_predict_on_the_test_rows():
    experiment = make_experiment(LOANS, decision_goal=GOAL)
    y, evaluation = experiment.y_test, experiment.evaluate_rule()
    predicted = experiment.model.predict(LOANS.features.iloc[experiment.split.test])
    expected = 10 * (predicted < y).sum() + (predicted > y).sum()
    assert evaluation.compute_cost(evaluation.confusion) == expected
    assert (evaluation.default_confusion == make_experiment(LOANS).confusion).all()
    assert evaluation.compute_cost(evaluation.build_constant_confusion()[1]) == (y == 0).sum()


def test_cost_curve_has_its_minimum_at_the_chosen_threshold():
    experiment = make_experiment(LOANS, decision_goal=GOAL)
    threshold = experiment.model.decision_rule_.log_odds_threshold
    curve = compute_threshold_curve(experiment.out_of_fold, 1, threshold)
    costs = 10 * curve.n_misses + curve.n_false_alarms
    confusion = experiment.out_of_fold.count_decisions(experiment.model.decision_offsets_)
    assert (
        costs[curve.thresholds == threshold]
        == costs.min()
        == 10 * confusion[1, 0] + confusion[0, 1]
    )


def test_all_rows_are_scored_by_leave_one_out():
    experiment = make_experiment("Iris", split=None)
    X, y = experiment.all_rows.X, experiment.dataset.labels.codes
    assert (experiment.scheme, experiment.model.class_count_.sum()) == ("leave_one_out", 150)
    assert (experiment.y_pred == cross_val_predict(gnb.NaiveBayes(), X, y, cv=LeaveOneOut())).all()


@pytest.mark.parametrize(
    ("groups", "settings", "scheme"),
    [
        (np.arange(300) // 10, {}, ScoringScheme.LEAVE_ONE_GROUP_OUT),
        (np.arange(300) // 10, {"use_groups": False}, ScoringScheme.LEAVE_ONE_OUT),
        (pd.Categorical(range(300), ordered=True), {}, ScoringScheme.TIME_BLOCKS),
        (None, {"is_tuned": True}, ScoringScheme.FOLDS),
        (np.arange(300) // 2, {"is_tuned": True}, ScoringScheme.GROUPED_FOLDS),
    ],
)
def test_all_rows_use_the_held_out_scheme(groups, settings, scheme):
    experiment = make_experiment(replace(LOANS, groups=groups), test_share=0, **settings)
    assert (experiment.scheme, experiment.confusion.sum()) == (scheme, 300)


def test_rule_on_all_rows_does_not_score_itself():
    rng = np.random.default_rng(0)
    noise = make_dataset(rng.normal(size=(200, 3)), rng.integers(2, size=200))
    experiment = make_experiment(noise, split=None, decision_goal=DecisionGoal(1, precision=1.0))
    assert experiment.confusion[0, 1] > 0


@pytest.mark.parametrize(("model", "X", "y"), CASES.values(), ids=CASES)
def test_saved_model_opens_without_rows(model, X, y):
    model = clone(model).fit(X, y)
    experiment = open_saved_model(model, "model.json")
    assert (experiment.features, experiment.has_rows) == (model.features_, False)
    assert_allclose(model.predict_proba(experiment.dataset.features).sum(axis=1), 1)
    assert len(set(model.predict(experiment.train.X))) > 1
