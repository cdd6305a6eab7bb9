"""The cross-validation that the Evaluate tabs share, and its controls."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from gnb.evaluation.resampling import CrossValidation, cross_validate
from gnb.evaluation.sample import EvaluationSample
from gnb.experiment import Experiment
from gnb.i18n import _
from gnb.ui.components.evaluation import describe_sample
from gnb.ui.components.feedback import show_progress
from gnb.ui.components.inputs import select_choice
from gnb.ui.options.evaluate import FOLDS, REPEATS, FoldScheme, RepeatCount
from gnb.ui.results import get_or_compute

_CV: dict[FoldScheme, int | str] = {
    FoldScheme.FIVE: 5,
    FoldScheme.TEN: 10,
    FoldScheme.LEAVE_ONE_OUT: "loo",
}
_N_REPEATS = dict(zip(RepeatCount, (1, 3, 5, 10), strict=True))


def get_sample(experiment: Experiment) -> EvaluationSample:
    return get_or_compute(experiment, "evaluation_sample", experiment.draw_evaluation_sample)


@contextmanager
def use_cross_validation(
    experiment: Experiment, can_repeat: bool = False
) -> Iterator[CrossValidation]:
    """Yield the result, with the block's elements placed above the fold controls."""
    result_area, sample = st.container(), get_sample(experiment)
    with st.container(horizontal=True, vertical_alignment="center"):
        cv, n_repeats = (
            _CV[select_choice(_("Folds"), FOLDS, list(FoldScheme), False, 150)],
            1,
        )
        if can_repeat and cv != "loo":
            n_repeats = _N_REPEATS[
                select_choice(_("Repeats"), REPEATS, list(RepeatCount), False, 130)
            ]
        st.caption(describe_sample(experiment, sample, cv))
    with result_area:
        with show_progress(_("Cross-validating")) as progress:
            result = get_or_compute(
                experiment,
                ("cross_validation", n_repeats > 1),
                lambda: cross_validate(
                    sample, cv, n_repeats, progress, experiment.decide_held_out_rows
                ),
                (cv, n_repeats),
            )
        yield result
