import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gnb
from gnb.model_selection import compute_single_feature_evidence
from tests.support.samples import make_count_dataset, make_mixed_dataset


@pytest.mark.parametrize(
    "likelihood", ["gaussian", "kernel", "categorical", "bernoulli", "multinomial", "complement"]
)
def test_evidence_equals_that_of_a_one_feature_model(likelihood):
    X, y = make_count_dataset()
    indices = np.array([40, 3, 7])
    model = gnb.NaiveBayes(likelihood, weights={0: 0, 1: 2}, temperature=3).fit(X, y)
    evidence = compute_single_feature_evidence(model, X, y, indices)
    for index in range(X.shape[1]):
        column = X[:, [index]]
        expected = gnb.NaiveBayes(likelihood).fit(column, y).explain(column[indices]).evidence
        assert_allclose(evidence[:, [index]], expected, atol=1e-12)


@pytest.mark.parametrize("likelihood", ["text", "categorical"])
@pytest.mark.parametrize(
    "groups", [np.arange(400) // 2, pd.Categorical(np.arange(400) // 2, ordered=True)]
)
def test_memorized_values_give_no_evidence_across_groups(likelihood, groups):
    y = np.random.default_rng(0).integers(2, size=200).repeat(2)
    X = pd.DataFrame({"size": np.arange(400), "id": [f"n{index // 2}" for index in range(400)]})
    model = gnb.NaiveBayes({"id": likelihood}).fit(X, y)
    indices = np.arange(0, 400, 3)
    assert compute_single_feature_evidence(model, X, y, indices)[:, 1].any()
    assert not compute_single_feature_evidence(model, X, y, indices, groups)[:, 1].any()


def test_informative_text_gives_held_out_evidence():
    X, y = make_mixed_dataset(400)
    model = gnb.tune(X, y)
    evidence = compute_single_feature_evidence(model, X, y, np.arange(400))
    assert np.mean(model.classes_[evidence[:, 3].argmax(axis=1)] == y) > 0.7
    assert compute_single_feature_evidence(model, X, y, np.array([5])).shape == (1, 4, 2)
