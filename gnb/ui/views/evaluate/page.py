"""Can I trust that score and those probabilities?"""

from collections.abc import Callable
from functools import partial

from gnb.experiment import Experiment
from gnb.ui.components.inputs import render_tabs
from gnb.ui.options.evaluate import EVALUATE_TAB, EvaluateTab
from gnb.ui.results import get_experiment
from gnb.ui.state import get_state
from gnb.ui.views.evaluate import decision, probabilities, scores
from gnb.ui.views.saved_model import render_rows_needed


def render_page() -> None:
    if get_state().source.saved_model:
        render_rows_needed()
        return
    views = {
        EvaluateTab.SCORES: scores.render_scores,
        EvaluateTab.CALIBRATION: probabilities.render_calibration,
        EvaluateTab.OTHER_SEEDS: scores.render_repeated_splits,
        EvaluateTab.LEARNING_CURVE: scores.render_learning_curve,
        EvaluateTab.ROC: probabilities.render_ranking_curves,
        EvaluateTab.ERRORS: probabilities.render_misclassifications,
    }
    render_tabs(EVALUATE_TAB, {tab: partial(_render_view, views.get(tab)) for tab in EvaluateTab})


def _render_view(view: Callable[[Experiment], None] | None) -> None:
    if view:
        view(get_experiment())
    else:
        # Its controls come before the experiment, so that a rule which fails can be changed.
        decision.render_decision_rule()
