import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import naive_bayes
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

import gnb
from gnb.errors import InputError
from gnb.model import LIKELIHOODS, infer_likelihood_names
from gnb.tokenization import tokenize_text
from tests.support.memory import measure_peak_bytes
from tests.support.samples import make_count_dataset, make_mixed_dataset


@pytest.mark.parametrize("name", ["Multinomial", "Complement", "Bernoulli", "Categorical"])
@pytest.mark.parametrize("alpha", [0.1, 1.0])
def test_count_estimators_match_scikit_learn(name, alpha):
    X, y = make_count_dataset(200)
    X, weights = X.clip(max=2), 1 + np.arange(200) % 5
    model = getattr(gnb, f"{name}NaiveBayes")(alpha=alpha).fit(X, y, weights)
    reference = getattr(naive_bayes, f"{name}NB")(alpha=alpha).fit(X, y, weights)
    assert_allclose(model.predict_log_proba(X), reference.predict_log_proba(X), atol=1e-10)
    assert_allclose(model.feature_log_prob_, reference.feature_log_prob_)


@pytest.mark.parametrize("name", ["Multinomial", "Complement", "Bernoulli"])
def test_sparse_input_equals_dense_and_stays_sparse(name):
    X, y = make_count_dataset()
    model = getattr(gnb, f"{name}NaiveBayes")()
    dense = model.fit(X, y).predict_proba(X)
    assert_allclose(model.fit(sparse.csc_matrix(X), y).predict_proba(sparse.coo_array(X)), dense)
    large = sparse.random_array((5_000, 50_000), density=1e-4, format="csr", rng=0)
    assert (
        measure_peak_bytes(lambda: model.fit(large, np.arange(5_000) % 2).predict_proba(large))
        < 2e7
    )


def test_inferred_likelihoods_can_be_overridden():
    X, y = make_mixed_dataset()
    likelihoods = gnb.NaiveBayes({"wait": "kernel"}).fit(X, y).likelihoods_
    assert likelihoods == {
        "size": "gaussian",
        "wait": "kernel",
        "colour": "categorical",
        "note": "text",
    }


def test_text_likelihood_matches_count_vectorizer_pipeline():
    X, y = make_mixed_dataset()
    texts = X["note"].fillna("")
    oracle = make_pipeline(
        CountVectorizer(analyzer=tokenize_text), naive_bayes.MultinomialNB()
    ).fit(texts, y)
    query = ["Win a FREE holiday now!", "dinner at zzz", ""]
    actual = gnb.NaiveBayes().fit(texts.to_frame(), y).predict_proba(pd.DataFrame({"note": query}))
    assert_allclose(actual, oracle.predict_proba(query))


def test_text_without_spaces_is_classified():
    texts = [
        "恭喜您中奖了请点击链接领取",
        "免费领取大奖请点击链接",
        "今天晚上我们一起回家吃饭",
        "妈妈说晚上回家吃饭吧好吗",
    ]
    model = gnb.NaiveBayes().fit(pd.DataFrame({"text": texts}), ["spam", "spam", "ham", "ham"])
    assert model.likelihoods_ == {"text": "text"}
    assert model.predict(pd.DataFrame({"text": ["快来领取奖品", "明天吃饭"]})).tolist() == [
        "spam",
        "ham",
    ]


def make_bimodal_dataset(n_samples):
    rng = np.random.default_rng(0)
    y = np.arange(n_samples) % 2
    return (
        rng.normal(size=n_samples) * np.where(y, 0.4, 0.3) + y * rng.choice([-2, 2], n_samples)
    )[:, None], y


def test_kernel_density_is_bimodal_and_integrates_to_one():
    model = gnb.NaiveBayes("kernel").fit(*make_bimodal_dataset(2_000))
    grid = np.linspace(-15, 15, 6_001)
    density = np.exp(model.explain(grid[:, None]).evidence[:, 0])
    assert_allclose(np.trapezoid(density, grid, axis=0), 1, atol=0.01)
    assert density[3_000, 1] < 0.1 * density[3_400, 1]


def test_kernel_density_tails_decrease():
    model = gnb.NaiveBayes("kernel").fit(*make_bimodal_dataset(2_000))
    tail_values = np.array([[5], [50], [1e6], [1e100]])
    assert (np.diff(model.explain(tail_values).evidence[:, 0], axis=0) < 0).all()
    assert model.predict(np.vstack([tail_values, -tail_values])).all()
    assert model.is_unusual(tail_values[1:]).all()


def test_kernel_density_is_scale_and_shift_invariant():
    X, y = make_bimodal_dataset(200)
    expected = gnb.NaiveBayes("kernel").fit(X, y).predict_proba(X)
    transformed = 1_000 * X + 273.15
    actual = gnb.NaiveBayes("kernel").fit(transformed, y).predict_proba(transformed)
    assert_allclose(actual, expected, atol=1e-9)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([0, 1, 1], "categorical"),
        ([1, 2] * 4, "categorical"),
        ([-0.5, 7.25, None] * 4, "categorical"),
        ([0] * 500 + [1], "categorical"),
        ([0, 1] * 500 + [2], "gaussian"),
        ([7] * 10, "gaussian"),
        ([1.5, 9.5], "gaussian"),
    ],
)
@pytest.mark.parametrize("dtype", [float, object, "Float64"])
def test_two_valued_number_is_categorical(values, expected, dtype):
    X = pd.DataFrame({"x": pd.Series(values, dtype=dtype), "z": np.arange(len(values)) + 0.5})
    assert (
        infer_likelihood_names(X) == infer_likelihood_names(X.to_numpy()) == (expected, "gaussian")
    )


@pytest.mark.parametrize("estimator", [gnb.NaiveBayes, gnb.TunedNaiveBayes])
def test_indicators_give_same_model_as_booleans(estimator):
    counts, y = make_count_dataset(300)
    booleans = pd.DataFrame(counts > 2)
    expected = estimator().fit(booleans, y).predict_proba(booleans)
    for X in (booleans.astype(int), booleans.to_numpy(float)):
        assert_allclose(estimator().fit(X, y).predict_proba(X), expected)


def test_gaussian_estimator_keeps_two_valued_features_gaussian():
    model = gnb.GaussianNaiveBayes().fit([[0], [1]] * 5, [0, 0, 1, 1, 1] * 2)
    assert model.likelihoods_ == {0: "gaussian"}


@pytest.mark.parametrize(
    ("name", "valid", "invalid", "code"),
    [
        ("multinomial", [0, 2.5, np.nan], [1, -1], "negative_count"),
        ("complement", [0, 2.5, np.nan], [1, -1], "negative_count"),
        ("bernoulli", [0, 3], [1, 2, np.nan], "constant_binary_feature"),
        ("categorical", [1, 2, np.nan] * 99, range(99), "too_many_categories"),
    ],
)
def test_validate_column(name, valid, invalid, code):
    LIKELIHOODS[name].validate_column(np.array(valid), "x")
    with pytest.raises(InputError, check=lambda error: error.code == code):
        LIKELIHOODS[name].validate_column(np.array(invalid), "x")


@pytest.mark.parametrize("n_rows", [1, 50, 3_000])
def test_many_categories_match_scikit_learn(n_rows):
    rng = np.random.default_rng(0)
    X, y = rng.permutation(3_000)[:, None] % [1_000, 300], rng.integers(20, size=3_000)
    frame = pd.DataFrame(X).astype("category")
    expected = naive_bayes.CategoricalNB().fit(X, y).predict_proba(X[:n_rows])
    assert_allclose(gnb.NaiveBayes().fit(frame, y).predict_proba(frame[:n_rows]), expected)
