"""Splits, cross-validation and tuning."""

from gnb.model_selection.cross_validation import CrossValidator, out_of_fold_proba
from gnb.model_selection.folds import make_folds, make_folds_up_to
from gnb.model_selection.groups import Groups, is_time_ordered
from gnb.model_selection.progress import ProgressCallback, ignore_progress
from gnb.model_selection.refits import Refit, align_log_proba, iter_refits
from gnb.model_selection.single_feature import compute_single_feature_evidence
from gnb.model_selection.splits import Split, split_rows, subsample_indices
from gnb.model_selection.thresholded import N_RULE_FOLDS, ThresholdedNaiveBayes
from gnb.model_selection.thresholds import (
    ThresholdSweep,
    choose_rule,
    compute_margins,
    cross_fit_decisions,
    resolve_goal,
)
from gnb.model_selection.tuned import TunedNaiveBayes, tune

__all__ = [
    "N_RULE_FOLDS",
    "CrossValidator",
    "Groups",
    "ProgressCallback",
    "Refit",
    "Split",
    "ThresholdSweep",
    "ThresholdedNaiveBayes",
    "TunedNaiveBayes",
    "align_log_proba",
    "choose_rule",
    "compute_margins",
    "compute_single_feature_evidence",
    "cross_fit_decisions",
    "ignore_progress",
    "is_time_ordered",
    "iter_refits",
    "make_folds",
    "make_folds_up_to",
    "out_of_fold_proba",
    "resolve_goal",
    "split_rows",
    "subsample_indices",
    "tune",
]
