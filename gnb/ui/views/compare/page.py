"""Would another algorithm or other settings do better?"""

from functools import partial

from gnb.ui.components.evaluation import render_rule_exclusion
from gnb.ui.components.inputs import render_tabs
from gnb.ui.options.compare import COMPARE_TAB, CompareTab
from gnb.ui.results import get_experiment
from gnb.ui.views.compare.algorithms import render_algorithms
from gnb.ui.views.compare.smoothing import render_smoothing
from gnb.ui.views.saved_model import render_rows_needed


def render_page() -> None:
    experiment = get_experiment()
    if not experiment.has_rows:
        render_rows_needed()
        return
    views = {CompareTab.ALGORITHMS: render_algorithms, CompareTab.SMOOTHING: render_smoothing}
    render_tabs(COMPARE_TAB, {tab: partial(view, experiment) for tab, view in views.items()})
    render_rule_exclusion(experiment)
