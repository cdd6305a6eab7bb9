"""Whether held-out probabilities match the observed accuracy."""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.stats import binom

from gnb.evaluation.metrics import compute_wilson_interval

_BIN_EDGES = (0.0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99, 1.0)
# Observed and expected error counts must differ by all three of these to support an outcome.
_MAX_P_VALUE = 0.005
_MIN_ERROR_RATIO = 1.25
_MIN_ERROR_DIFFERENCE = 3
# With fewer errors than this, observed or expected, agreement is no evidence either.
_MIN_ERRORS_FOR_AGREEMENT = 20


class CalibrationOutcome(Enum):
    OVERCONFIDENT = auto()
    UNDERCONFIDENT = auto()
    CALIBRATED = auto()
    INCONCLUSIVE = auto()


@dataclass(frozen=True)
class Calibration:
    """`bins` has start, end, n_samples, mean_confidence, accuracy, and its interval low, high."""

    bins: pd.DataFrame
    n_errors: int
    n_expected_errors: float
    outcome: CalibrationOutcome

    @property
    def largest_bin(self) -> pd.Series:
        return self.bins.iloc[self.bins["n_samples"].argmax()]


def compute_calibration(y_true: np.ndarray, log_proba: np.ndarray) -> Calibration:
    """Bin the samples by the probability of their predicted class, and test the error counts."""
    confidence = np.exp(log_proba.max(axis=1))
    is_correct = log_proba.argmax(axis=1) == y_true
    samples = pd.DataFrame({"mean_confidence": confidence, "accuracy": is_correct})
    grouped = samples.groupby(np.searchsorted(_BIN_EDGES[1:-1], confidence, side="right"))
    edges = pd.DataFrame(pairwise(_BIN_EDGES), columns=["start", "end"])
    bins = grouped.mean().assign(n_samples=grouped.size()).join(edges).reset_index(drop=True)
    bins[["low", "high"]] = [
        compute_wilson_interval(row.accuracy * row.n_samples, row.n_samples)
        for row in bins.itertuples()
    ]
    outcome = _test_error_count(confidence, is_correct)
    if outcome in (CalibrationOutcome.CALIBRATED, CalibrationOutcome.INCONCLUSIVE):
        # Excess errors among near-certain predictions vanish in the total.
        is_near_certain = confidence >= _BIN_EDGES[-2]
        top_outcome = _test_error_count(confidence[is_near_certain], is_correct[is_near_certain])
        if top_outcome is CalibrationOutcome.OVERCONFIDENT:
            outcome = top_outcome
    return Calibration(bins, int((~is_correct).sum()), float((1 - confidence).sum()), outcome)


def _test_error_count(confidence: np.ndarray, is_correct: np.ndarray) -> CalibrationOutcome:
    """Use the binomial distribution, whose tails bound those of the Poisson binomial."""
    observed, expected = int((~is_correct).sum()), float((1 - confidence).sum())
    smaller, larger = sorted((observed, expected))
    if larger < _MIN_ERROR_RATIO * smaller or larger - smaller < _MIN_ERROR_DIFFERENCE:
        has_evidence = larger >= _MIN_ERRORS_FOR_AGREEMENT
        return CalibrationOutcome.CALIBRATED if has_evidence else CalibrationOutcome.INCONCLUSIVE
    parameters = len(confidence), expected / len(confidence)
    if binom.sf(observed - 1, *parameters) < _MAX_P_VALUE:
        return CalibrationOutcome.OVERCONFIDENT
    if binom.cdf(observed, *parameters) < _MAX_P_VALUE:
        return CalibrationOutcome.UNDERCONFIDENT
    return CalibrationOutcome.INCONCLUSIVE
