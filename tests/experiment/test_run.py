import numpy as np
import pandas as pd
import pytest

from gnb.errors import SettingsError
from gnb.experiment import Variant
from tests.support.experiments import make_dataset, make_experiment


def test_iris_matches_reference():
    assert make_experiment("Iris").confusion.tolist() == [[15, 0, 0], [0, 14, 1], [0, 3, 12]]


@pytest.mark.parametrize(("name", "n_correct"), [("Digits", 477), ("Wine", 54)])
def test_builtin_scores(name, n_correct):
    assert make_experiment(name).summary.n_correct == n_correct


@pytest.mark.parametrize("settings", [{}, {"is_tuned": True}, {"priors": (0.2, 0.3, 0.5)}])
def test_class_absent_from_training_keeps_its_index(settings):
    X, y = np.arange(21.0)[:, None], np.array(["a"] + ["b"] * 10 + ["c"] * 10)
    groups = pd.Categorical(np.arange(21) % 4 + 9 * (y == "a"), ordered=True)
    experiment = make_experiment(make_dataset(X, y, groups=groups), **settings)
    assert experiment.model.classes_.tolist() == ["a", "b", "c"]
    assert experiment.model.class_count_[0] == 0
    assert experiment.confusion[0].tolist() == [0, 1, 0]


def test_variant_leaves_unsuited_features_automatic():
    likelihoods = make_experiment("Palmer penguins", variant=Variant.KERNEL).model.likelihoods_
    assert list(likelihoods.values()) == ["kernel"] * 4 + ["categorical"] * 2


def test_two_valued_number_role_stays_gaussian():
    dataset = make_dataset({"flag": [0.0, 1, 1] * 20}, ["a", "b"] * 30)
    assert make_experiment(dataset).model.likelihoods_ == {"flag": "gaussian"}


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"variant": Variant.TFIDF}, "variant_needs_text"),
        ({"excluded_features": ("0",)}, "no_features"),
    ],
)
def test_unsuitable_settings_raise(settings, code):
    with pytest.raises(SettingsError) as caught:
        make_experiment(make_dataset(np.arange(20.0)[:, None], [0, 1] * 10), **settings)
    assert caught.value.code == code


@pytest.mark.parametrize("is_time", [False, True])
def test_interval_covers_chance_for_dependent_rows(is_time):
    n_covered = 0
    for seed in range(40):
        rng, blocks = np.random.default_rng(seed), np.arange(1_000) // 25
        X = rng.normal(size=(40, 10))[blocks] + 0.2 * rng.normal(size=(1_000, 10))
        groups = pd.Categorical(np.arange(1_000), ordered=True) if is_time else blocks
        dataset = make_dataset(X, rng.integers(2, size=40)[blocks], groups=groups)
        low, high = make_experiment(dataset).summary.interval
        n_covered += low <= 0.5 <= high
    assert n_covered >= 35
