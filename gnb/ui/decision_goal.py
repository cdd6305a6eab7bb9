"""The goal of the decision rule, from a visitor's options."""

from gnb.model import DecisionGoal
from gnb.ui.options import evaluate
from gnb.ui.options.evaluate import DecisionBasis
from gnb.ui.state import AppState


def get_decision_basis(state: AppState) -> DecisionBasis:
    is_binary = len(state.dataset.class_names) == 2
    basis = state.get_option(evaluate.DECISION_BASIS)
    return basis or (DecisionBasis.THRESHOLD if is_binary else DecisionBasis.CLASS_COSTS)


def get_positive_class(state: AppState) -> str:
    """Return the chosen class, or else the rarest, and the last of them in a tie."""
    names = state.dataset.class_names
    if (chosen := state.get_option(evaluate.POSITIVE_CLASS)) in names:
        return str(chosen)
    counts = state.cache.get_or_compute(state.source, "sizes", state.dataset.labels.value_counts)
    return names[::-1][counts.to_numpy()[::-1].argmin()]


def get_class_costs(state: AppState) -> dict[str, float]:
    costs = dict(state.get_option(evaluate.CLASS_COSTS))
    return {name: costs.get(name, 1.0) for name in state.dataset.class_names}


def get_error_costs(state: AppState) -> tuple[float, float]:
    return state.get_option(evaluate.MISS_COST), state.get_option(evaluate.FALSE_ALARM_COST)


def build_decision_goal(state: AppState) -> DecisionGoal:
    """Return what Evaluate's controls describe, whether or not the rule is in use."""
    positive = get_positive_class(state)
    match get_decision_basis(state):
        case DecisionBasis.COSTS:
            return DecisionGoal(positive, *get_error_costs(state))
        case DecisionBasis.RECALL:
            return DecisionGoal(positive, recall=state.get_option(evaluate.TARGET_RECALL) / 100)
        case DecisionBasis.PRECISION:
            return DecisionGoal(
                positive, precision=state.get_option(evaluate.TARGET_PRECISION) / 100
            )
        case DecisionBasis.CLASS_COSTS:
            costs = {name: cost for name, cost in get_class_costs(state).items() if cost != 1}
            return DecisionGoal(class_costs=costs)
    return DecisionGoal(positive, log_odds_threshold=state.get_option(evaluate.THRESHOLD))
