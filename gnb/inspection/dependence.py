"""Whether the features are independent given the class."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

POOLED = -1
# The assumptions are checked on at most this many of the best features and of the training rows.
MAX_CHECKED_FEATURES, MAX_CHECKED_SAMPLES = 100, 10_000
_STRONG_CORRELATION = 0.6
_MAX_CATEGORIES = 12
_MAX_CLASSES = 10
_MIN_CLASS_SAMPLES = 10
# Estimates compete by their lower bound: Fisher's z less this many standard errors.
_N_STANDARD_ERRORS = 3.0
# The z by which an estimate from magnitudes must exceed the correlated linear one.
_NONLINEAR_PENALTY = 0.3
_MIN_EFFECTIVE_PROPORTION = 0.7


class _Estimate(NamedTuple):
    correlation: np.ndarray
    lower_bound: np.ndarray
    class_index: int
    is_nonlinear: bool


@dataclass(frozen=True)
class Dependence:
    """Arrays of (n_features, n_features), with each pair's best-supported estimate.

    `correlation` is Pearson's r for two numbers, and Cramér's V otherwise. It was measured in the
    class `class_index`, or in all classes (`POOLED`). `is_nonlinear` marks a correlation with
    a number's distance from its class mean.
    """

    features: list[Hashable]
    correlation: np.ndarray
    class_index: np.ndarray
    is_nonlinear: np.ndarray
    is_significant: np.ndarray

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """One row per pair, strongest first: first, second, and a column per array."""
        rows, columns = upper = np.triu_indices(len(self.features), 1)
        names = np.array(self.features, dtype=object)
        table = pd.DataFrame(
            {
                "first": names[rows],
                "second": names[columns],
                "correlation": self.correlation[upper],
                "class_index": self.class_index[upper],
                "is_nonlinear": self.is_nonlinear[upper],
            }
        )
        return table.iloc[np.argsort(-np.abs(self.correlation[upper]), kind="stable")]

    @property
    def n_effective_features(self) -> float:
        """The participation ratio: about how many independent features would hold as much."""
        return float(len(self.features) ** 2 / (self.correlation**2).sum())

    @property
    def is_violated(self) -> bool:
        """Whether one pair is strongly dependent, or many are moderately so."""
        significant = np.abs(np.triu(self.correlation * self.is_significant, 1))
        is_redundant = self.n_effective_features < _MIN_EFFECTIVE_PROPORTION * len(self.features)
        return bool(
            significant.max() >= _STRONG_CORRELATION or (is_redundant and significant.any())
        )

    def select_most_dependent(self, max_count: int) -> list[int]:
        """Return the sorted indices of the features in the strongest pairs."""
        names = list(dict.fromkeys(self.pairs[["first", "second"]].to_numpy().ravel()))
        return sorted(map(self.features.index, names[:max_count]))


def compute_dependence(X: pd.DataFrame, y_encoded: np.ndarray) -> Dependence:
    """Measure every pair of numeric or categorical columns, pooled and within the largest classes.

    Pooling alone would cancel correlations of opposite sign, as in XOR.
    """
    blocks = [_center_by_class(_encode_column(column), y_encoded) for _, column in X.items()]
    is_number = np.array([pd.api.types.is_numeric_dtype(dtype) for dtype in X.dtypes])
    class_count = np.bincount(y_encoded)
    n_pooled = len(X) - int(np.count_nonzero(class_count)) + 1
    estimates = _estimate_correlations(blocks, is_number, n_pooled, POOLED)[:1]
    for index in np.argsort(-class_count, kind="stable")[:_MAX_CLASSES].tolist():
        if class_count[index] >= _MIN_CLASS_SAMPLES:
            class_blocks = [block[y_encoded == index] for block in blocks]
            estimates += _estimate_correlations(
                class_blocks, is_number, int(class_count[index]), index
            )
    correlation, lower_bound, class_index, is_nonlinear = map(
        np.array, zip(*estimates, strict=True)
    )
    is_significant = lower_bound.max(axis=0) > 0
    best = np.where(is_significant, lower_bound.argmax(axis=0), 0)
    best_correlation = np.take_along_axis(correlation, best[None], axis=0)[0]
    np.fill_diagonal(best_correlation, 1.0)
    return Dependence(
        X.columns.tolist(), best_correlation, class_index[best], is_nonlinear[best], is_significant
    )


def _encode_column(column: pd.Series) -> np.ndarray:
    """Return a number as one column, or indicators of the frequent categories. Missing is NaN."""
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(dtype=np.float64, na_value=np.nan)[:, None]
    codes = pd.factorize(column)[0]
    frequent = np.argsort(-np.bincount(codes + 1, minlength=2)[1:], kind="stable")
    return np.where(codes[:, None] < 0, np.nan, codes[:, None] == frequent[:_MAX_CATEGORIES])


def _center_by_class(block: np.ndarray, y_encoded: np.ndarray) -> np.ndarray:
    frame = pd.DataFrame(block)
    # Subtracting an observed value first leaves a constant class exactly 0.
    frame -= frame.groupby(y_encoded).transform("first")
    return (frame - frame.groupby(y_encoded).transform("mean")).to_numpy()


def _estimate_correlations(
    blocks: list[np.ndarray], is_number: np.ndarray, n_samples: int, class_index: int
) -> list[_Estimate]:
    """Return the linear estimate, then the strongest that involves a number's magnitude."""
    n_features = len(blocks)
    magnitudes = [
        np.abs(block) - np.nanmean(np.abs(block)) if is_varying else block[:, :0]
        for block, is_varying in zip(
            blocks, is_number & [np.nan_to_num(block).any() for block in blocks], strict=True
        )
    ]
    bases = [_compute_orthonormal_basis(np.nan_to_num(block)) for block in blocks + magnitudes]
    ranks = np.array([basis.shape[1] for basis in bases])
    stacked = np.hstack(bases)
    products = stacked.T @ stacked
    owner = (np.repeat(np.arange(len(bases)), ranks) == np.arange(len(bases))[:, None]) * 1.0
    strength = np.sqrt(owner @ products**2 @ owner.T / np.minimum.outer(ranks, ranks).clip(min=1))
    # Under independence, Cramér's V squared has the expectation max(ranks) / n_samples.
    noise = np.sqrt(np.maximum.outer(ranks, ranks).clip(min=1)) + _N_STANDARD_ERRORS - 1
    lower_bound = np.arctanh(strength.clip(max=0.999)) - noise / np.sqrt(max(n_samples - 3, 1))
    signed = np.where(
        np.outer(is_number, is_number),
        (owner @ products @ owner.T)[:n_features, :n_features],
        strength[:n_features, :n_features],
    )

    def select_nonlinear(matrix: np.ndarray) -> np.ndarray:
        quadrants = matrix.reshape(2, n_features, 2, n_features)
        return np.maximum.reduce([quadrants[0, :, 1], quadrants[1, :, 0], quadrants[1, :, 1]])

    nonlinear_bound = select_nonlinear(lower_bound) - _NONLINEAR_PENALTY
    return [
        _Estimate(signed.clip(-1, 1), lower_bound[:n_features, :n_features], class_index, False),
        _Estimate(select_nonlinear(strength).clip(max=1), nonlinear_bound, class_index, True),
    ]


def _compute_orthonormal_basis(block: np.ndarray) -> np.ndarray:
    if block.shape[1] <= 1:
        norm = np.linalg.norm(block)
        return block / norm if norm else block[:, :0]
    vectors, singular_values, _ = np.linalg.svd(block, full_matrices=False)
    return vectors[:, singular_values > 1e-8]
