import numpy as np
import pytest

import gnb
from gnb.data import load_builtin
from gnb.errors import InputError
from gnb.persistence import deserialize_model, serialize_model
from tests.support.samples import make_mixed_dataset


@pytest.mark.parametrize("name", ["Iris", "Wine", "Breast cancer", "Digits", "Palmer penguins"])
@pytest.mark.parametrize("seed", [0, 1, 42])
def test_false_alarms_are_rare(name, seed):
    dataset = load_builtin(name)
    train, test = gnb.split_rows(dataset.labels, seed=seed)
    model = gnb.NaiveBayes().fit(dataset.features.iloc[train], dataset.labels[train])
    assert model.is_unusual(dataset.features.iloc[test]).mean() <= 0.05


@pytest.mark.parametrize("likelihoods", [None, "gaussian", "kernel"])
@pytest.mark.parametrize("sign", [1, -1])
def test_one_value_far_outside_range_is_unusual_among_many_features(likelihoods, sign):
    rng = np.random.default_rng(0)
    y = np.arange(300) % 3
    X = rng.normal(size=(300, 400))
    X[:, 1], X[:, 2], X[:, 3] = rng.lognormal(size=300), y == 1, X[:, 3] * 10**y
    model = deserialize_model(serialize_model(gnb.NaiveBayes(likelihoods).fit(sign * X, y)))
    for index in range(4):
        sample = X[:1].copy()
        assert model.find_outlier_features(sign * sample) == []
        sample[0, index] = X[:, index].max() + 10 * X[:, index].std()
        assert model.is_unusual(sign * sample)[0]
        assert model.find_outlier_features(sign * sample)[0] == index


@pytest.mark.parametrize("n_features", [1, 2, 22])
@pytest.mark.parametrize("n_samples", [20, 2_000])
def test_all_unseen_categories_are_unusual(n_features, n_samples):
    X = np.random.default_rng(0).choice(["x", "y", "z"], (n_samples, n_features))
    model = gnb.NaiveBayes().fit(X, np.arange(n_samples) % 2)
    queries = [["new"] * n_features, X[0].tolist(), [None] * n_features]
    assert model.is_unusual(queries).tolist() == [True, False, False]
    assert model.find_outlier_features(queries[:1])


def test_all_unseen_categories_are_unusual_beside_usual_numbers():
    X, y = make_mixed_dataset()
    X = X.assign(shape=np.tile(["round", "flat", "long"], 40))
    model = gnb.NaiveBayes().fit(X, y)
    assert not model.is_unusual(X[:1].assign(colour="green"))[0]
    features = model.find_outlier_features(X[:1].assign(colour="green", shape="bent"))
    assert set(features) == {"colour", "shape"}


def test_unseen_values_of_high_cardinality_features_are_usual():
    X = [
        [f"ticket{index}", f"cabin{index // 2 * 2 if index % 4 < 2 else index}"]
        for index in range(200)
    ]
    model = gnb.CategoricalNaiveBayes().fit(X, np.arange(200) % 2)
    assert not model.is_unusual([["ticket-new", "cabin-new"]])[0]


def test_text_of_unknown_tokens_is_outlier_feature():
    X, y = make_mixed_dataset()
    model = gnb.NaiveBayes().fit(X, y)
    assert model.find_outlier_features(X[:1].assign(note="quatre mots tous inconnus")) == ["note"]
    with pytest.raises(InputError, match="one row"):
        model.find_outlier_features(X)


@pytest.mark.parametrize("batch_count", [1, 30])
def test_heavy_tails_within_training_range_are_usual(batch_count):
    X, y = np.random.default_rng(0).normal(size=(1_000, 200)), np.arange(1_000) % 2
    X[234, 0] = 14
    model = gnb.GaussianNaiveBayes()
    for indices in np.array_split(np.arange(1_000), batch_count):
        model.partial_fit(X[indices], y[indices])
    queries = X[[0, 0, 0]]
    queries[:, 0] = 15, -15, 25
    for each in (model, deserialize_model(serialize_model(model))):
        assert each.is_unusual(queries).tolist() == [False, True, True]
