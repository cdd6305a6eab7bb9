import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

from gnb.evaluation.baselines import Baseline, build_baseline_models
from gnb.evaluation.comparison import ComparisonOutcome, compare_models
from gnb.experiment import build_candidate_models
from tests.support.experiments import make_dataset, make_experiment
from tests.support.samples import make_mixed_dataset


def build_baselines(experiment):
    return build_baseline_models(list(experiment.dataset.feature_types.values()))


def test_every_model_runs_on_mixed_columns_and_failure_is_isolated():
    experiment = make_experiment(make_dataset(*make_mixed_dataset()))
    sample = experiment.draw_evaluation_sample()
    models = build_candidate_models(experiment.dataset, experiment.settings, sample.X)
    models |= {"broken": LogisticRegression(), "dummy": DummyClassifier()}
    results = compare_models(sample, models | build_baselines(experiment))
    outcomes = dict(zip(results["model"], results["outcome"], strict=True))
    assert [key for key, each in outcomes.items() if each is ComparisonOutcome.FAILED] == ["broken"]
    assert outcomes[next(iter(models))] is ComparisonOutcome.REFERENCE
    assert outcomes["dummy"] is ComparisonOutcome.WORSE
    assert results["accuracy"][results["model"].isin(list(Baseline))].min() > 0.6


def test_compare_models_reports_significant_improvement():
    X = np.random.default_rng(0).normal(size=(200, 2))
    experiment = make_experiment(make_dataset(X, X.prod(axis=1) > 0))
    svm = build_baselines(experiment)[Baseline.SUPPORT_VECTOR_MACHINE]
    models = {"current": experiment.model, "svm": svm}
    best = compare_models(experiment.draw_evaluation_sample(), models).iloc[0]
    assert (best["model"], best["outcome"]) == ("svm", ComparisonOutcome.BETTER)
