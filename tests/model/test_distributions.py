import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm
from sklearn.base import clone

import gnb
from gnb.errors import InputError
from tests.support.samples import make_estimator_cases, make_mixed_dataset

CASES = make_estimator_cases() | {"tuned": (gnb.TunedNaiveBayes(), *make_mixed_dataset())}
TEXT_LIKELIHOODS = ["text", "tfidf", "text-complement", "text-bernoulli"]


@pytest.mark.parametrize(("model", "X", "y"), CASES.values(), ids=CASES)
def test_evidence_equals_slice_of_explanation(model, X, y):
    model = clone(model).fit(X[:20], y[:20])
    evidence = model.explain(X).evidence
    for index, (feature, column) in enumerate(model.select_features(X).items()):
        distribution = model.get_distribution(feature)
        assert distribution.feature == model.get_distribution(index).feature == feature
        assert distribution.likelihood.name == model.likelihoods_[feature]
        for values in (column, column.tolist()):
            assert_allclose(distribution.compute_evidence(values), evidence[:, index])
        assert not distribution.compute_evidence([None]).any()
        assert not distribution.has_zero_probability(column).any()
        assert distribution.compute_evidence([]).shape == (0, len(model.classes_))


def test_integer_column_name_takes_precedence_over_index():
    model = gnb.GaussianNaiveBayes().fit(pd.DataFrame({1: [1, 3], 0: [10, 30]}), ["a", "a"])
    assert model.get_distribution(0).mean.tolist() == [20]
    with pytest.raises(InputError, match="'height'"):
        model.get_distribution("height")


def test_gaussian_parameters():
    values = np.array([1, 2, 6, 10])
    model = gnb.NaiveBayes(var_smoothing=0.1, ddof=1, temperature=2)
    distribution = model.fit(values[:, None], list("aaab")).get_distribution(0)
    assert (distribution.is_normal, distribution.is_constant) == (True, False)
    assert (distribution.weight, distribution.smoothing, distribution.ddof) == (0.5, 0.1, 1)
    assert distribution.sample_count.tolist() == [3, 1]
    assert distribution.uses_pooled_variance.tolist() == [False, True]
    assert_allclose(distribution.sum_squared_deviations, [14, 0])
    assert_allclose(distribution.sample_std**2, [7, 0])
    assert_allclose(distribution.std**2, np.array([7, 3.5]) + 0.1 * values.var())
    assert_allclose([distribution.overall_mean, distribution.overall_std], [4.75, values.std()])
    assert_allclose(distribution.logpdf([4])[0], norm.logpdf(4, [3, 10], distribution.std))


@pytest.mark.parametrize("likelihood", ["gaussian", "kernel"])
def test_grid_holds_density_of_each_class(likelihood):
    X, y = make_mixed_dataset(600)
    model = gnb.NaiveBayes(likelihood, temperature=4).fit(X[["wait"]].assign(constant=3), y)
    distribution = model.get_distribution("wait")
    x, density = distribution.evaluate_on_grid()
    assert distribution.is_normal == (likelihood == "gaussian")
    assert_allclose(np.trapezoid(density, x), 1, atol=0.01)
    assert_allclose(np.log(density[1]), distribution.logpdf(x[1])[:, 1])
    constant = model.get_distribution("constant")
    assert constant.is_constant and not constant.evaluate_on_grid()[1].any()


def test_discrete_parameters_without_smoothing():
    X = [["x", "red"], ["x", "blue"], ["y", "red"], ["y", None]]
    distribution = gnb.NaiveBayes(alpha=0).fit(X, list("aabb")).get_distribution(1)
    assert distribution.categories == ["blue", "red"]
    assert distribution.counts.tolist() == [[1, 1], [0, 1]]
    assert np.exp(distribution.log_prob).tolist() == [[0.5, 0.5], [0, 1]]
    assert distribution.log_prob[1, 0] == -np.inf
    is_zero = distribution.has_zero_probability(["blue", "red", "green"])
    assert is_zero.tolist() == [[False, True], [False, False], [False, False]]


def test_binary_parameters_without_smoothing():
    model = gnb.BernoulliNaiveBayes(alpha=0, binarize=2).fit([[3], [1], [2], [None]], list("aabb"))
    distribution = model.get_distribution(0)
    assert (distribution.threshold, distribution.counts.tolist()) == (2, [[1, 1], [1, 0]])
    assert distribution.log_prob[1].tolist() == [0, -np.inf]
    assert distribution.has_zero_probability([9, 0]).tolist() == [[False, True], [False, False]]


@pytest.mark.parametrize("likelihood", ["multinomial", "complement"])
def test_count_that_only_one_class_has_rules_out_the_others(likelihood):
    model = gnb.NaiveBayes(likelihood, alpha=0).fit([[2, 2], [0, 2], [0, 1]], list("abc"))
    distribution = model.get_distribution(0)
    assert distribution.counts.tolist() == [2, 0, 0]
    assert_allclose(distribution.log_prob, [np.log(0.5), -np.inf, -np.inf])
    is_zero = distribution.has_zero_probability([0.25, 0])
    assert is_zero.tolist() == [[False, True, True], [False] * 3]
    assert (model.predict_proba([[0.25, 1]])[0] == 0).tolist() == is_zero[0].tolist()


def fit_texts(likelihood, **parameters):
    texts = [["win win cash"], ["win now"], ["home now"], ["mum"]]
    return gnb.NaiveBayes(likelihood, **parameters).fit(texts, list("aabb"))


def test_text_parameters():
    distribution = fit_texts("text").get_distribution(0)
    assert distribution.vocabulary == ["cash", "home", "mum", "now", "win"]
    assert distribution.token_counts.tolist() == [[1, 0, 0, 1, 3], [0, 1, 1, 1, 0]]
    assert distribution.document_counts[0].tolist() == [1, 0, 0, 1, 2]
    assert_allclose(np.exp(distribution.log_prob[0]), np.array([2, 1, 1, 2, 4]) / 10)
    assert distribution.count_tokens(None) == distribution.compute_token_log_likelihood("") == {}


@pytest.mark.parametrize("likelihood", TEXT_LIKELIHOODS)
def test_token_terms_sum_to_evidence(likelihood):
    distribution = fit_texts(likelihood, temperature=2).get_distribution(0)
    evidence, absent = distribution.compute_evidence(["Win now, win big", "big"])
    terms = distribution.compute_token_log_likelihood("Win now, win big")
    assert list(terms) == ["now", "win"]
    assert absent.any() == distribution.scores_absent_tokens
    assert_allclose(sum(terms.values()) + absent, evidence)


@pytest.mark.parametrize("likelihood", TEXT_LIKELIHOODS)
def test_token_that_only_one_class_has_rules_out_the_other(likelihood):
    distribution = fit_texts(likelihood, alpha=0).get_distribution(0)
    is_zero = distribution.has_zero_probability(["win", "mum", "win mum", "now", None])
    # Every text of class a has "win", so its absence is impossible under the Bernoulli model.
    lacks_required_token = distribution.scores_absent_tokens
    assert is_zero.tolist() == [
        [False, True],
        [True, False],
        [True, True],
        [lacks_required_token, False],
        [False, False],
    ]
    terms = distribution.compute_token_log_likelihood("cash")["cash"]
    assert terms[0] - terms[1] == np.inf
