"""Where to draw the line: choosing a decision rule, and putting it to use."""

from dataclasses import replace
from functools import partial

import streamlit as st

from gnb.descriptions import decisions
from gnb.experiment import Experiment
from gnb.formatting import join_sentences
from gnb.i18n import N_, _, bind_language
from gnb.markdown import format_name
from gnb.model import Criterion, DecisionGoal
from gnb.plot.confusion import build_confusion_figure
from gnb.ui import decision_goal
from gnb.ui.components.charts import render_chart
from gnb.ui.components.feedback import render_headline
from gnb.ui.components.inputs import bind_option, select_name, select_page
from gnb.ui.components.tables import render_table
from gnb.ui.options import evaluate
from gnb.ui.options.evaluate import DecisionBasis
from gnb.ui.options.types import Option
from gnb.ui.results import get_experiment_with_goal
from gnb.ui.state import AppState, control_widget, get_state
from gnb.ui.views.evaluate.threshold import render_live_threshold

_CLASS_COSTS_PER_PAGE = 10
_COST_LABELS = {
    evaluate.MISS_COST: N_("Cost of a miss"),
    evaluate.FALSE_ALARM_COST: N_("Cost of a false alarm"),
}


def render_decision_rule() -> None:
    state, headline_area = get_state(), st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _render_controls(state)
    goal = decision_goal.build_decision_goal(state)
    experiment = get_experiment_with_goal(goal)
    evaluation = experiment.evaluate_rule()
    has_error_costs = goal.criterion in (Criterion.COSTS, Criterion.THRESHOLD)
    costs = decision_goal.get_error_costs(state) if has_error_costs else None
    if costs:
        matrix = DecisionGoal(goal.positive, *costs).build_cost_matrix(evaluation.classes)
        evaluation = replace(evaluation, costs=matrix)
    with headline_area:
        render_headline(decisions.describe_rule_outcome(evaluation))
        if not evaluation.rule.is_goal_met:
            st.warning(decisions.describe_goal(evaluation.rule))
    if evaluation.positive is None:
        _render_held_out_heading(experiment)
        _render_class_offsets(experiment)
    else:
        _render_heading(
            _(
                "Choosing the threshold: cross-validation on the {count:,} training rows",
                count=len(experiment.train.y),
            )
        )
        render_live_threshold(experiment, evaluation.positive, costs)
        _render_held_out_heading(experiment)
    render_table(decisions.build_rule_table(evaluation))
    if experiment.is_trained_on_all_rows:
        caption = _("The table scores all rows, each by a rule that other rows chose.")
    else:
        caption = _("The table scores the test rows.")
    if goal.criterion is Criterion.THRESHOLD:
        advice = _("Moving the threshold until this table looks best would flatter it.")
    else:
        advice = decisions.describe_goal(evaluation.rule)
    st.caption(join_sentences([caption, advice]))


def _render_heading(text: str) -> None:
    st.markdown(f"##### {text}", anchors=False)


def _render_held_out_heading(experiment: Experiment) -> None:
    count = experiment.summary.n_samples
    if experiment.is_trained_on_all_rows:
        _render_heading(_("Checking the rule: {count:,} rows, each held out in turn", count=count))
    else:
        _render_heading(_("Checking the rule: the {count:,} test rows", count=count))


def _render_class_offsets(experiment: Experiment) -> None:
    rule, names = experiment.model.decision_rule_, experiment.class_names
    assert rule is not None
    st.markdown(decisions.describe_rule(rule, len(names)))
    with st.container(width=520):
        render_chart(
            build_confusion_figure(
                experiment.confusion, names, height=260 + 8 * min(len(names), 20)
            ),
            _("Confusion matrix under this rule"),
            _("The rows that did not choose the rule."),
        )


def _render_controls(state: AppState) -> None:
    basis = decision_goal.get_decision_basis(state)
    set_basis = partial(state.set_option, evaluate.DECISION_BASIS)
    arguments = control_widget(evaluate.DECISION_BASIS.name, basis, set_basis)
    st.selectbox(
        _("Decide by"), list(DecisionBasis), format_func=bind_language(_), width=165, **arguments
    )
    if basis is DecisionBasis.CLASS_COSTS:
        _render_class_costs(state)
    else:
        with st.container(width=150):
            names, default = state.dataset.class_names, decision_goal.get_positive_class(state)
            select_name(_("Class to find"), evaluate.POSITIVE_CLASS, names, default)
    if basis is DecisionBasis.RECALL:
        _render_target(_("Recall to reach (%)"), evaluate.TARGET_RECALL)
    elif basis is DecisionBasis.PRECISION:
        _render_target(_("Precision to reach (%)"), evaluate.TARGET_PRECISION)
    elif basis is not DecisionBasis.CLASS_COSTS:
        for option, label in _COST_LABELS.items():
            set_cost = partial(_set_error_cost, state, option)
            _render_cost(_(label), option.name, state.get_option(option), set_cost)
    is_used = state.get_option(evaluate.USE_RULE)
    st.button(
        _("Stop using it") if is_used else _("Use this rule"),
        key="use-rule",
        on_click=state.set_option,
        args=(evaluate.USE_RULE, not is_used),
        type="secondary" if is_used else "primary",
        help=_("While it is in use, the rule applies to every page, link and download."),
    )


def _set_error_cost(state: AppState, option: Option[float], cost: float) -> None:
    """A new cost asks for the cheapest threshold, as a drag asks for a fixed one."""
    state.set_option(option, cost)
    state.set_option(evaluate.DECISION_BASIS, DecisionBasis.COSTS)


def _render_cost(label: str, key: str, cost: float, set_cost: partial[None]) -> None:
    limits, arguments = (evaluate.MIN_COST, evaluate.MAX_COST), control_widget(key, cost, set_cost)
    st.number_input(label, *limits, step=1.0, format="%.6g", width=150, **arguments)


def _render_target(label: str, option: Option[float]) -> None:
    limits = evaluate.MIN_TARGET_PERCENT, 100.0
    st.number_input(label, *limits, step=1.0, format="%.6g", width=180, **bind_option(option))


def _render_class_costs(state: AppState) -> None:
    def set_cost(name: str, cost: float) -> None:
        edited = decision_goal.get_class_costs(state) | {name: cost}
        state.set_option(
            evaluate.CLASS_COSTS, tuple(pair for pair in edited.items() if pair[1] != 1)
        )

    costs = list(decision_goal.get_class_costs(state).items())
    for name, cost in costs[select_page(len(costs), _CLASS_COSTS_PER_PAGE, "class-costs")]:
        label = _("Cost of missing {name}", name=format_name(name))
        _render_cost(label, state.make_key(f"cost/{name}"), cost, partial(set_cost, name))
