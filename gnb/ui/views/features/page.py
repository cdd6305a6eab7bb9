"""What separates the classes, and do the assumptions hold?"""

from functools import partial

from gnb.ui.components.inputs import render_tabs
from gnb.ui.options.features import FEATURES_TAB, FeaturesTab
from gnb.ui.results import get_experiment
from gnb.ui.views.features.assumptions import render_assumptions
from gnb.ui.views.features.decision_boundary import render_decision_boundary
from gnb.ui.views.features.distributions import render_distributions
from gnb.ui.views.features.parameters import render_parameters
from gnb.ui.views.features.ranking import render_ranking
from gnb.ui.views.saved_model import render_rows_needed


def render_page() -> None:
    experiment = get_experiment()
    views = {
        FeaturesTab.CURVES: render_distributions,
        FeaturesTab.DECISION_MAP: render_decision_boundary,
        FeaturesTab.RANKING: render_ranking,
        FeaturesTab.ASSUMPTIONS: render_assumptions,
        FeaturesTab.PARAMETERS: render_parameters,
    }
    if not experiment.has_rows:
        for tab in (FeaturesTab.DECISION_MAP, FeaturesTab.RANKING, FeaturesTab.ASSUMPTIONS):
            views[tab] = lambda experiment: render_rows_needed()
    render_tabs(FEATURES_TAB, {tab: partial(view, experiment) for tab, view in views.items()})
