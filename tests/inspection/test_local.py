import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gnb
from gnb.experiment import Variant
from gnb.feature_types import FeatureType
from gnb.inspection.counterfactuals import Edit, compute_ice_curve, find_counterfactuals
from gnb.inspection.local import LocalExplanation, Omission
from gnb.inspection.rows import build_feature_matrix, compute_typical_row
from gnb.tokenization import remove_token
from tests.support.experiments import explain_row, make_dataset, make_experiment
from tests.support.samples import make_count_dataset, make_mixed_dataset

COUNTS, COUNT_LABELS = make_count_dataset()
MIXED = make_dataset(*make_mixed_dataset())
CASES = {
    "iris": ("Iris", {}),
    "digits": ("Digits", {}),
    "tuned": ("Wine", {"is_tuned": True}),
    "kernel": ("Iris", {"variant": Variant.KERNEL}),
    "mixed": (MIXED, {}),
    "absent tokens": (MIXED, {"variant": Variant.BERNOULLI}),
    "counts": (make_dataset(COUNTS, COUNT_LABELS), {"variant": Variant.MULTINOMIAL}),
    "offset": (make_dataset(COUNTS + 1e6, COUNT_LABELS), {}),
}


@pytest.fixture(scope="module", params=CASES)
def experiment(request):
    data, settings = CASES[request.param]
    return make_experiment(data, **settings)


@pytest.fixture
def explanations(experiment):
    return [explain_row(experiment, index) for index in experiment.split.test[::4][:8]]


def predict_with(explanation, feature, value):
    return LocalExplanation(explanation.model, {**explanation.row, feature: value}).predicted_class


def test_contributions_sum_to_log_odds(explanations):
    for explanation in explanations:
        for reference in explanation.ranked_classes[1:]:
            total = sum(each.log_odds for each in explanation.compute_contributions(reference))
            expected = explanation.log_proba.max() - explanation.log_proba[reference]
            assert total == pytest.approx(expected, abs=1e-8)


def test_ice_curve_matches_predictions_and_has_every_crossing(experiment, explanations):
    types = experiment.dataset.feature_types
    features = [name for name in experiment.features if types[name] is not FeatureType.TEXT][-4:]
    for explanation in explanations:
        for feature in features:
            curve = compute_ice_curve(explanation, experiment.train.X, feature)
            rows = ({**explanation.row, feature: value} for value in curve.values)
            expected = experiment.model.predict_proba(build_feature_matrix(experiment.model, *rows))
            assert_allclose(curve.proba, expected, atol=1e-6)
            if curve.feature_type is FeatureType.NUMBER:
                assert np.count_nonzero(np.diff(expected.argmax(axis=1))) == len(curve.crossings)
            for value, *classes in curve.crossings:
                assert [
                    predict_with(explanation, feature, value + d) for d in (-1e-5, 1e-5)
                ] == classes


def test_counterfactuals_are_feasible_and_change_class(experiment, explanations):
    X = experiment.train.X
    pairs = [
        (explanation, counterfactual)
        for explanation in explanations
        for counterfactual in find_counterfactuals(explanation, X, experiment.features)
    ]
    assert pairs
    for explanation, (feature, edit, value, new_class, _) in pairs:
        step = {Edit.RAISE_ABOVE: 1e-5, Edit.LOWER_BELOW: -1e-5}.get(edit, 0)
        if edit is Edit.REMOVE_TOKEN:
            value = remove_token(explanation.row[feature], value)
        elif edit is not Edit.SET_CATEGORY:
            assert X[feature].min() <= value <= X[feature].max()
            assert value % 1 == 0 or (X[feature].dropna() % 1 != 0).any()
            value += step
        assert predict_with(explanation, feature, value) == new_class != explanation.predicted_class
        if step:
            assert (
                predict_with(explanation, feature, value - 2 * step) == explanation.predicted_class
            )


def test_counterfactual_ignores_crossing_outside_observed_range():
    X = pd.DataFrame({"age": [20.0, 22, 24, 26, 30, 50, 70, 90]})
    model = gnb.GaussianNaiveBayes().fit(X, list("aaaabbbb"))
    assert model.predict_single([15]) == "b"
    (result,) = find_counterfactuals(LocalExplanation(model, {"age": 20.0}), X, ["age"])
    assert (result.edit, result.value) == (Edit.SET_NUMBER, 29)


def test_outlier_features_are_named():
    experiment = make_experiment("Iris")
    typical = compute_typical_row(experiment.all_rows.X, experiment.find_class_rows(1))
    assert LocalExplanation(experiment.model, typical).find_outlier_features() == []
    typo = {**typical, "sepal width (cm)": 28.0, "petal width (cm)": None}
    assert LocalExplanation(experiment.model, typo).find_outlier_features() == ["sepal width (cm)"]


def test_omissions_have_causes():
    model = make_experiment("Palmer penguins").model
    omitted = LocalExplanation(model, {"island": "Atlantis", "sex": "male"}).find_omitted_features()
    assert omitted == {Omission.MISSING: model.features_[:4], Omission.UNSEEN_CATEGORY: ["island"]}


@pytest.mark.parametrize("likelihood", ["categorical", "text", "text-complement", "text-bernoulli"])
def test_zero_count_gives_infinite_odds(likelihood):
    X = pd.DataFrame({"color": ["red", "red", "blue", "blue"]})
    model = gnb.NaiveBayes(likelihood, alpha=0).fit(X, list("aabb"))
    explanation = LocalExplanation(model, {"color": "red"})
    assert explanation.is_impossible.tolist() == [False, True]
    assert (
        explanation.compute_log_odds(1)
        == explanation.compute_contributions(1)[1].log_odds
        == np.inf
    )


def test_tiny_gaussian_density_is_not_zero():
    model = gnb.NaiveBayes("gaussian", alpha=0).fit([[0], [1], [900], [901]], list("aabb"))
    explanation = LocalExplanation(model, {0: 0.0})
    assert 1e4 < explanation.compute_log_odds(1) < np.inf
    assert not explanation.is_exact(0)
