import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, log_expit

from gnb.evaluation.calibration import CalibrationOutcome, compute_calibration
from gnb.evaluation.resampling import cross_validate
from tests.support.experiments import make_experiment


def simulate_calibration(n_samples, scale, seed=0):
    """Return the calibration of log odds that are `scale` times the true ones."""
    rng = np.random.default_rng(seed)
    log_odds = rng.normal(0, 3, n_samples)
    y = (rng.random(n_samples) < expit(log_odds)).astype(int)
    return compute_calibration(y, log_expit(scale * np.column_stack([-log_odds, log_odds])))


def test_bins_count_accuracy_per_confidence():
    log_proba = np.log([[0.995, 0.005]] * 4 + [[0.35, 0.65]] * 2)
    bins = compute_calibration(np.array([0, 0, 0, 1, 1, 0]), log_proba).bins
    expected = [[0.65, 0.5, 2], [0.995, 0.75, 4]]
    assert_allclose(bins[["mean_confidence", "accuracy", "n_samples"]], expected)


@pytest.mark.parametrize(
    ("scale", "expected"),
    [
        (3, CalibrationOutcome.OVERCONFIDENT),
        (1, CalibrationOutcome.CALIBRATED),
        (0.3, CalibrationOutcome.UNDERCONFIDENT),
    ],
)
def test_outcome_follows_true_scale(scale, expected):
    assert simulate_calibration(2_000, scale).outcome is expected


def test_small_calibrated_samples_rarely_are_significant():
    outcomes = [simulate_calibration(60, 1, seed).outcome for seed in range(100)]
    assert outcomes.count(CalibrationOutcome.INCONCLUSIVE) >= 97


def test_one_confident_error_is_no_evidence():
    log_proba = np.tile([-1e-9, np.log(1e-9)], (150, 1))
    y = np.eye(150, dtype=int)[0]
    assert compute_calibration(y, log_proba).outcome is CalibrationOutcome.INCONCLUSIVE


@pytest.mark.parametrize(
    ("name", "is_tuned", "is_overconfident"),
    [("Wine", True, False), ("Breast cancer", False, True), ("Breast cancer", True, False)],
)
def test_overconfidence_on_builtin_data(name, is_tuned, is_overconfident):
    result = cross_validate(make_experiment(name, is_tuned=is_tuned).draw_evaluation_sample(), 5)
    outcome = compute_calibration(result.y_true, result.log_proba).outcome
    assert (outcome is CalibrationOutcome.OVERCONFIDENT) == is_overconfident
