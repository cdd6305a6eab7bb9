"""Held-out predictions for a model that trains on all rows."""

from typing import NamedTuple

import numpy as np

from gnb.evaluation.sample import EvaluationSample
from gnb.model_selection import is_time_ordered, make_folds_up_to
from gnb.persistence import ScoringScheme

N_SCORING_FOLDS = 10
# Beyond this many merges or refits, a page would wait for seconds.
_MAX_MERGED_FOLDS = 2_000
_MAX_TUNED_FOLDS = 30


class ScoredRows(NamedTuple):
    """The `indices` of rows, and their log probabilities under fits that did not see them."""

    indices: np.ndarray
    log_proba: np.ndarray
    scheme: ScoringScheme


def score_all_rows(sample: EvaluationSample) -> ScoredRows:
    """Leave one row or group out. With time, or too many fits, use ten folds instead."""
    validator, is_grouped = sample.validator, sample.groups is not None
    max_folds = validator.max_leave_one_out_folds
    if not validator.has_closed_form_leave_one_out:
        max_folds = min(
            max_folds, _MAX_MERGED_FOLDS if sample.model.is_mergeable else _MAX_TUNED_FOLDS
        )
    if is_time_ordered(sample.groups):
        scheme, folds = ScoringScheme.TIME_BLOCKS, None
    elif len(folds := sample.make_folds("loo")) <= max_folds:
        scheme = ScoringScheme.LEAVE_ONE_GROUP_OUT if is_grouped else ScoringScheme.LEAVE_ONE_OUT
    else:
        scheme, folds = ScoringScheme.GROUPED_FOLDS if is_grouped else ScoringScheme.FOLDS, None
    folds = folds or make_folds_up_to(sample.y_encoded, N_SCORING_FOLDS, sample.groups, sample.seed)
    log_proba = sample.expand_log_proba(validator.predict_log_proba(folds))
    return ScoredRows(sample.indices, log_proba, scheme)
