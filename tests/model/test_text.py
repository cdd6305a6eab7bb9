from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import naive_bayes
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer

import gnb
from gnb.model.likelihoods.vectorizer import count_tokens
from gnb.persistence import deserialize_model, serialize_model
from gnb.tokenization import tokenize_text
from tests.support.samples import make_text_dataset

ASCII_TEXTS = st.text(st.characters(max_codepoint=127) | st.sampled_from("aB $_"))
UNICODE_TEXTS = st.text(
    st.characters() | st.sampled_from("aI <$\t\n\x1c\xa0é中文İ❤\u0307\u0338\ufe0f")
)


def assert_counts_match_tokenizer(X, texts):
    encoded = count_tokens(X)
    tokens = encoded.vocabulary.entries
    expected = [Counter(tokenize_text(text or "")) for text in texts]
    rows = encoded.term_frequency.toarray()
    assert [{tokens[i]: row[i] for i in row.nonzero()[0]} for row in rows] == expected
    assert encoded.n_distinct.tolist() == list(map(len, expected))
    assert tokens == sorted(set().union(*expected))


@pytest.mark.parametrize("strategy", [ASCII_TEXTS, UNICODE_TEXTS], ids=["ascii", "unicode"])
@given(data=st.data())
def test_vectorized_counts_match_tokenizer(strategy, data):
    texts = data.draw(st.lists(st.none() | strategy, min_size=20, max_size=40))
    assert_counts_match_tokenizer(np.array(texts, dtype=object)[:, None], texts)
    assert_counts_match_tokenizer(np.array(texts[:2], dtype=object)[:, None], texts[:2])


@pytest.mark.parametrize("dtype", ["str", "string[python]", "category", "large_string[pyarrow]"])
@pytest.mark.parametrize("text", [" Pay $5, pay_now! ", "é", "", None])
def test_sliced_and_chunked_columns_match_tokenizer(dtype, text):
    column = pd.Series(["skipped", *[text] * 10], dtype=dtype)
    X = pd.concat([column[1:], column[1:]]).to_frame()
    assert_counts_match_tokenizer(X, [text] * 20)
    assert_counts_match_tokenizer(column.repeat(2)[2:].to_frame(), [text] * 20)


def test_lone_surrogate_is_accepted():
    texts = ["a \ud800 b"] * 20
    assert_counts_match_tokenizer(np.array(texts, dtype=object)[:, None], texts)


@pytest.mark.parametrize("n_classes", [3, 300], ids=["dense", "sparse"])
@pytest.mark.parametrize(
    ("likelihood", "reference"),
    [
        ("text", naive_bayes.MultinomialNB()),
        ("text-complement", naive_bayes.ComplementNB()),
        ("text-bernoulli", naive_bayes.BernoulliNB()),
    ],
)
def test_text_likelihoods_match_scikit_learn(likelihood, reference, n_classes):
    X, y = make_text_dataset(700, n_classes)
    vectorizer = CountVectorizer(analyzer=tokenize_text)
    reference = clone(reference).fit(vectorizer.fit_transform(X["text"][:650]), y[:650])
    expected = reference.predict_log_proba(vectorizer.transform(X["text"][600:]))
    batched = gnb.NaiveBayes(likelihood)
    for indices in np.array_split(np.argsort(y[:650]), 3):
        batched.partial_fit(X.iloc[indices], y[indices])
    for model in (gnb.NaiveBayes(likelihood).fit(X[:650], y[:650]), batched):
        assert_allclose(model.predict_log_proba(X[600:]), expected, atol=1e-8)


def test_sparse_statistics_survive_round_trip():
    X, y = make_text_dataset(400, 400)
    model = gnb.NaiveBayes("tfidf", alpha=0).fit(X, y)
    loaded = deserialize_model(serialize_model(model))
    assert (loaded.predict_log_proba(X[:20]) == model.predict_log_proba(X[:20])).all()


@pytest.mark.parametrize("likelihood", ["text", "tfidf", "text-complement", "text-bernoulli"])
@pytest.mark.parametrize("alpha", [0, 1])
def test_texts_without_tokens_give_priors(likelihood, alpha):
    model = gnb.NaiveBayes(likelihood, alpha).fit([["..."], [None]], ["a", "b"])
    loaded = deserialize_model(serialize_model(model))
    assert loaded.predict_proba([["word"], [""]]).tolist() == [[0.5, 0.5]] * 2
