"""Which rows and folds an evaluation used, in words."""

import streamlit as st

from gnb.evaluation.sample import EvaluationSample
from gnb.experiment import Experiment
from gnb.i18n import _
from gnb.model_selection import is_time_ordered


def describe_sample(experiment: Experiment, sample: EvaluationSample, cv: int | str) -> str:
    n_rows = len(sample.indices)
    if not sample.is_scored.all():
        rows = _(
            "With features switched off, only the {count:,} test rows are scored, since the "
            "training rows may have guided that choice.",
            count=int(sample.is_scored.sum()),
        )
    elif n_rows < len(experiment.dataset):
        rows = _("A sample of {count:,} rows.", count=n_rows)
    else:
        rows = _("All {count:,} rows.", count=n_rows)
    if is_time_ordered(sample.groups):
        folds = _("Each fold is a period of time.")
    elif sample.groups is not None:
        folds = _("Related rows share a fold.")
    elif cv == "loo":
        folds = _("Each row is held out in turn.")
    else:
        folds = _(
            "The folds are those of `StratifiedKFold({cv}, shuffle=True, random_state={seed})`.",
            cv=cv,
            seed=sample.seed,
        )
    tuning = [_("The model is tuned again in each fold.")] if experiment.settings.is_tuned else []
    return " ".join([rows, folds, *tuning])


def render_rule_exclusion(experiment: Experiment) -> None:
    """Say that a comparison of many models leaves out the decision rule, if one is in use."""
    if experiment.model.decision_rule_ is not None:
        st.caption(
            _(
                "The decision rule belongs to the current model, so in this comparison every model "
                "answers its most probable class."
            )
        )
