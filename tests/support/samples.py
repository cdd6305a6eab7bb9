"""Seeded synthetic data sets that several tests share."""

import numpy as np
import pandas as pd

import gnb

FLOWER = (7.1, 3.2, 5.3, 1.8)
_WORDS_BY_LABEL = {
    "no": "see you at home later dinner tonight thanks mum call me",
    "yes": "win free prize now cash claim urgent offer today call me",
}


def make_mixed_dataset(n_samples=120, seed=0):
    """Return (X, y): a number, a skewed number, a category and a text, with missing values."""
    rng = np.random.default_rng(seed)
    y = np.array(["no", "yes"])[np.arange(n_samples) % 2]
    words = " ".join(_WORDS_BY_LABEL.values()).split()
    X = pd.DataFrame(
        {
            "size": rng.normal(size=n_samples) + 1.5 * (y == "yes"),
            "wait": rng.exponential(size=n_samples) * (1 + (y == "yes")),
            "colour": pd.Categorical(
                np.where(rng.random(n_samples) < 0.3 + 0.4 * (y == "yes"), "red", "blue")
            ),
            "note": [
                " ".join([*rng.choice(_WORDS_BY_LABEL[label].split(), 2), *rng.choice(words, 5)])
                for label in y
            ],
        }
    )
    return X.mask(rng.random(X.shape) < 0.05), y


def make_count_dataset(n_samples=90, seed=0):
    """Return (X, y): six Poisson features in three classes."""
    rng = np.random.default_rng(seed)
    y = np.arange(n_samples) % 3
    return rng.poisson(rng.uniform(0.2, 2, (3, 6))[y]).astype(float), y


def make_text_dataset(n_samples, n_classes, n_words=100_000, words_per_text=21):
    """Return (X, y): one column of Zipf-distributed words, some of which depend on the class."""
    rng = np.random.default_rng(0)
    y = np.arange(n_samples) % n_classes
    words = np.array([f"w{index:05x}" for index in range(n_words)])
    shape = n_samples, words_per_text
    ranks = rng.zipf(1.1, shape) % n_words + y[:, None] * (rng.random(shape) < 0.3)
    return pd.DataFrame({"text": [" ".join(row) for row in words[ranks % n_words]]}), y


def make_estimator_cases():
    """Return {name: (unfitted model, X, y)} for every likelihood, with missing values in X."""
    counts, y = make_count_dataset()
    counts[np.random.default_rng(1).random(counts.shape) < 0.05] = np.nan
    models = [
        gnb.GaussianNaiveBayes(),
        gnb.MultinomialNaiveBayes(),
        gnb.ComplementNaiveBayes(),
        gnb.BernoulliNaiveBayes(),
        gnb.CategoricalNaiveBayes(),
    ]
    cases = {type(model).__name__: (model, counts, y) for model in models}
    for name in ("text", "tfidf", "text-complement", "text-bernoulli"):
        cases[name] = gnb.NaiveBayes({"note": name}), *make_mixed_dataset()
    cases["kernel"] = gnb.NaiveBayes({"wait": "kernel", "note": "text"}), *make_mixed_dataset()
    return cases


def take_rows(X, indices):
    """Return rows of an array or a DataFrame by position."""
    return getattr(X, "iloc", X)[indices]
