import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedKFold, train_test_split

from gnb import split_rows
from gnb.errors import SplitError
from gnb.model_selection import is_time_ordered, make_folds, subsample_indices


def raises_split_error(code):
    return pytest.raises(SplitError, check=lambda error: error.code == code)


def make_times(values):
    return pd.Categorical(values, ordered=True)


@pytest.mark.parametrize("stratify", [True, False])
@pytest.mark.parametrize("test_share", [0.05, 0.3, 0.55, 0.9])
def test_split_matches_train_test_split(test_share, stratify):
    y = np.arange(180) % 7 // 3
    _, test = train_test_split(
        np.arange(180), test_size=test_share, random_state=7, stratify=y if stratify else None
    )
    assert split_rows(y, test_share, 7, stratify).test.tolist() == sorted(test)


@pytest.mark.filterwarnings("ignore:The least populated class")
@given(
    st.lists(st.integers(0, 4), min_size=26, max_size=90),
    st.integers(2, 6),
    st.none() | st.integers(0, 2**32 - 1),
)
def test_folds_match_stratified_k_fold(labels, n_folds, seed):
    splitter = StratifiedKFold(n_folds, shuffle=seed is not None, random_state=seed)
    expected = [test.tolist() for _, test in splitter.split(labels, labels)]
    assert [test.tolist() for test in make_folds(np.array(labels), n_folds, seed=seed)] == expected


def test_large_split_keeps_class_proportions():
    y = np.repeat([0, 1, 2], [150_000, 9_990, 10])
    train, test = split_rows(y)
    assert np.bincount(y[test]).tolist() == [45_000, 2_997, 3]
    assert len(np.union1d(train, test)) == len(train) + len(test) == len(y)
    assert (split_rows(y, seed=1).test != test).any()


@pytest.mark.parametrize("convert", [np.asarray, list, pd.Categorical, lambda g: g.astype(str)])
def test_group_stays_on_one_side_and_in_one_fold(convert):
    groups = np.arange(120) // 6
    y = groups % 2
    train, test = split_rows(y, groups=convert(groups))
    assert set(groups[train]).isdisjoint(groups[test]) and len(test) == 36
    folds = make_folds(y, 4, convert(groups), seed=0)
    assert [len(set(groups[test])) for test in folds] == [5] * 4


def test_samples_without_group_are_separate_groups():
    folds = make_folds(np.array([0, 0, 1, 1]), "loo", ["a", "a", None, None])
    assert [test.tolist() for test in folds] == [[0, 1], [2], [3]]


@pytest.mark.parametrize("n_groups", [600, 120_000])
@pytest.mark.parametrize("seed", range(4))
def test_unequal_groups_keep_share_and_class_proportions(n_groups, seed):
    sizes = np.ones(n_groups, dtype=int)
    sizes[:40], sizes[40:43] = 3, n_groups // 12
    groups = np.arange(n_groups).repeat(sizes)
    y = groups % 3 // 2
    train, test = split_rows(y, seed=seed, groups=groups)
    assert not np.isin(groups[test], groups[train]).any()
    assert np.bincount(y[test]) / np.bincount(y) == pytest.approx(0.3, abs=0.021)
    folds = make_folds(y, 5, groups, seed)
    assert sum(len(np.unique(groups[test])) for test in folds) == n_groups
    assert np.ptp([np.bincount(y[test]) for test in folds], axis=0).max() <= sizes.max()


def test_singleton_class_is_only_in_training_set():
    assert 10 in split_rows([0] * 5 + [1] * 5 + [2]).train


@pytest.mark.parametrize(
    ("test_share", "groups", "code"),
    [
        (0.0, None, "empty_test_set"),
        (1.0, None, "empty_training_set"),
        (0.05, None, "too_few_test_rows"),
        (0.9, None, "too_few_training_rows"),
        (0.1, np.arange(15) % 6, "too_few_test_groups"),
        (0.8, np.arange(15) % 6, "too_few_training_groups"),
        (0.3, np.arange(15) % 3, "cannot_stratify"),
        (0.3, make_times([1] * 15), "single_time"),
        (0.7, make_times(np.arange(15) % 3), "single_early_class"),
    ],
)
def test_impossible_split_raises(test_share, groups, code):
    with raises_split_error(code):
        split_rows(np.arange(15) % 3, test_share, groups=groups)


def test_time_split_holds_out_latest_samples():
    ranks = np.random.default_rng(0).permutation(100) // 2
    train, test = split_rows(np.arange(100) % 2, groups=make_times(ranks))
    assert len(test) == 30 and ranks[train].max() < ranks[test].min()


def test_time_follows_category_order_and_missing_times_train():
    times = pd.Categorical(["may", None, "jan", "jan", "feb"], ["jan", "feb", "may"], ordered=True)
    assert is_time_ordered(times[np.array([0, 2])])
    assert split_rows(list("aabab"), 0.4, groups=times).test.tolist() == [0, 4]


@given(st.lists(st.integers(1, 60), min_size=5, max_size=12), st.integers(2, 5))
def test_time_folds_are_consecutive_non_empty_blocks(sizes, n_folds):
    ranks = np.random.default_rng(0).permutation(np.arange(len(sizes)).repeat(sizes)) * 3
    folds = make_folds(ranks % 2, n_folds, make_times(ranks), seed=1)
    blocks = [np.unique(ranks[test]) for test in folds]
    assert len(folds) == n_folds and sum(map(len, folds)) == len(ranks)
    assert np.concatenate(blocks).tolist() == np.unique(ranks).tolist()


def test_time_folds_have_equal_sizes():
    folds = make_folds(np.arange(100) % 2, 5, make_times(range(100)))
    assert list(map(len, folds)) == [20] * 5


def test_leave_one_out_by_time_raises():
    with raises_split_error("leave_one_out_by_time"):
        make_folds(np.arange(10) % 2, "loo", make_times(range(10)))


def test_subsample_is_a_reproducible_sorted_subset():
    indices = np.arange(0, 200, 2)
    sample = subsample_indices(indices, 10)
    assert sample.tolist() == np.intersect1d(indices, subsample_indices(indices, 10)).tolist()
    assert len(sample) == 10 and subsample_indices(indices, 100) is indices
