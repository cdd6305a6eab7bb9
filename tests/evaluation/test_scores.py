import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold, cross_val_score

from gnb.errors import SplitError
from gnb.evaluation.curves import compute_ranking_curves, rank_misclassifications
from gnb.evaluation.metrics import Metric, compute_classification_report, compute_wilson_interval
from gnb.evaluation.resampling import compute_learning_curve, cross_validate, score_repeated_splits
from gnb.evaluation.validation_curve import (
    SMOOTHING_VALUES,
    compute_validation_curve,
    recommend_smoothing,
)
from gnb.inspection.importance import rank_features
from gnb.model_selection import CrossValidator
from tests.support.experiments import make_dataset, make_experiment


@pytest.mark.parametrize("name", ["Wine", "Breast cancer"])
def test_scores_and_folds_match_scikit_learn(name):
    experiment = make_experiment(name)
    result = cross_validate(experiment.draw_evaluation_sample(), 5)
    y, proba = result.y_true, np.exp(result.log_proba)
    expected = [
        metrics.accuracy_score(y, proba.argmax(axis=1)),
        metrics.balanced_accuracy_score(y, proba.argmax(axis=1)),
        metrics.f1_score(y, proba.argmax(axis=1), average="macro"),
        metrics.log_loss(y, proba),
        metrics.brier_score_loss(y, proba),
    ]
    assert_allclose(result.scores["mean"], expected)
    folds = StratifiedKFold(5, shuffle=True, random_state=42)
    accuracies = cross_val_score(experiment.model, experiment.all_rows.X, y, cv=folds)
    assert result.scores["std"][Metric.ACCURACY] == pytest.approx(accuracies.std(ddof=1))


def test_leave_one_out_spread_is_binomial_standard_error():
    mean, std = cross_validate(make_experiment("Iris").draw_evaluation_sample(), "loo").scores.iloc[
        0
    ]
    assert mean == pytest.approx(143 / 150)
    assert std == pytest.approx(np.sqrt(mean * (1 - mean) / 150), rel=0.25)


def test_leave_one_out_refuses_too_many_fits():
    with pytest.raises(SplitError) as caught:
        cross_validate(
            make_experiment("Breast cancer", is_tuned=True).draw_evaluation_sample(), "loo"
        )
    assert caught.value.code == "too_many_folds"


def test_rows_that_chose_features_are_not_scored():
    accuracies = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        dataset = make_dataset(rng.normal(size=(80, 60)), np.arange(80) % 2)
        complete = make_experiment(dataset)
        worst = rank_features(complete.model, *complete.train)["feature"][8:]
        selected = make_experiment(dataset, excluded_features=tuple(worst))
        result = cross_validate(selected.draw_evaluation_sample(), 5)
        assert result.indices.tolist() == complete.split.test.tolist()
        accuracies.append(result.scores["mean"][Metric.ACCURACY])
    assert np.mean(accuracies) == pytest.approx(0.5, abs=0.06)


def test_report_matches_scikit_learn():
    experiment = make_experiment("Digits")
    expected = metrics.classification_report(experiment.y_test, experiment.y_pred, output_dict=True)
    del expected["accuracy"]
    report = compute_classification_report(experiment.confusion)
    assert_allclose(report, [list(row.values()) for row in expected.values()])


def test_interval_matches_scipy():
    expected = binomtest(41, 45).proportion_ci(method="wilson")
    assert_allclose(compute_wilson_interval(41, 45), expected, atol=1e-7)


def test_repeated_splits_match_sidebar_seeds():
    experiment = make_experiment("Iris")
    accuracies = score_repeated_splits(
        CrossValidator(experiment.model, *experiment.all_rows), 0.3, True
    )
    assert [accuracies[3], accuracies[42]] == [make_experiment("Iris", seed=3).accuracy, 41 / 45]


def test_learning_curve_rises_on_digits():
    curve = compute_learning_curve(make_experiment("Digits").draw_evaluation_sample())
    first, last = curve.iloc[0], curve.iloc[-1]
    assert curve["n_samples"].is_monotonic_increasing
    assert first["test_accuracy"] + 0.1 < last["test_accuracy"] <= last["train_accuracy"]


def test_validation_curve_matches_cross_validation():
    sample = make_experiment("Wine").draw_evaluation_sample()
    curve = compute_validation_curve(sample, "var_smoothing", [0.3], 0.0)
    smoothed = make_experiment("Wine", var_smoothing=0.3).draw_evaluation_sample()
    expected = cross_validate(smoothed, 5).scores["mean"][[Metric.ACCURACY, Metric.LOG_LOSS]]
    assert_allclose(curve.loc[[0.3], ["accuracy", "log_loss"]], [expected])


@pytest.mark.parametrize("metric", [Metric.ACCURACY, Metric.LOG_LOSS])
@pytest.mark.parametrize("name", ["Iris", "Wine", "Breast cancer", "Digits"])
def test_recommended_smoothing_is_interior_and_keeps_accuracy(name, metric):
    values = SMOOTHING_VALUES["var_smoothing"]
    sample = make_experiment(name).draw_training_sample()
    curve = compute_validation_curve(sample, "var_smoothing", values, 0.0)
    recommended = recommend_smoothing(curve, 0.0, metric)
    assert recommended < max(values)
    assert curve["accuracy"][recommended] >= curve["accuracy"][0.0]


def test_ranking_separates_probabilities_that_round_to_one():
    log_proba = np.array([[0, -900], [0, -800], [0, -700], [0, -600.0]])
    assert compute_ranking_curves(np.array([0, 0, 1, 1]), log_proba, [0])[0].roc_auc == 1
    errors = rank_misclassifications(np.array([0, 1, 1, 1]), log_proba[::-1])
    assert errors.indices.tolist() == [3, 2, 1]
