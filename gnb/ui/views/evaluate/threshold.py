"""A threshold that follows the pointer, with its curve and its confusion matrix."""

import math
from pathlib import Path

import numpy as np
import streamlit as st

from gnb.descriptions import decisions
from gnb.evaluation.decisions import BinaryOutcome, compute_threshold_curve, compute_total_cost
from gnb.experiment import Experiment
from gnb.i18n import _
from gnb.live.messages import Frame, Value, cache_latest, read_number
from gnb.live.text import parse_markdown
from gnb.model import DecisionGoal
from gnb.plot.confusion import build_confusion_figure
from gnb.plot.decisions import build_threshold_figure
from gnb.ui.components.live import PANEL_MODULE, LiveChannel, render_live_view
from gnb.ui.options import evaluate
from gnb.ui.options.evaluate import DecisionBasis
from gnb.ui.state import get_state

_HEIGHT = 230
_MAX_POSITION = 100
_SLIDER_STEPS = 400


def _read_threshold(value: Value) -> float:
    """`position` is the x coordinate of the curve: the arcsinh of the log odds."""
    log_odds = math.sinh(read_number(value, "position", -_MAX_POSITION, _MAX_POSITION))
    return float(f"{np.clip(log_odds, -evaluate.MAX_LOG_ODDS, evaluate.MAX_LOG_ODDS):.3g}")


def render_live_threshold(
    experiment: Experiment, positive: int, costs: tuple[float, float] | None
) -> None:
    """Show the training rows' cross-validation, so that a drag does not tune on the test rows."""
    state, names, rule = get_state(), experiment.class_names, experiment.model.decision_rule_
    assert rule is not None and rule.log_odds_threshold is not None
    committed, classes = rule.log_odds_threshold, experiment.model.classes_
    with st.spinner(_("Cross-validating")):
        predictions = experiment.out_of_fold
    curve = compute_threshold_curve(predictions, positive, committed)

    def commit_threshold(changes: Value) -> None:
        state.set_option(evaluate.THRESHOLD, _read_threshold(changes))
        state.set_option(evaluate.DECISION_BASIS, DecisionBasis.THRESHOLD)

    initial: Value = {"position": math.asinh(committed)}
    channel = LiveChannel(state.make_key("threshold"), initial, commit_threshold)

    @cache_latest
    def apply_threshold(value: Value) -> tuple[float, np.ndarray]:
        threshold = committed if value == initial else _read_threshold(value)
        return threshold, predictions.count_threshold_decisions(positive, threshold)

    def compute_curve_frame(value: Value) -> Frame:
        threshold = apply_threshold(value)[0]
        return {
            "figure": build_threshold_figure(curve, threshold, costs, _HEIGHT),
            "caption": parse_markdown(
                decisions.describe_threshold(names[positive], threshold, len(names))
            ),
            "valueText": decisions.format_log_odds(threshold),
        }

    def compute_matrix_frame(value: Value) -> Frame:
        confusion, cost = apply_threshold(value)[1], None
        if costs:
            matrix = DecisionGoal(classes[positive], *costs).build_cost_matrix(classes)
            cost = compute_total_cost(confusion, matrix)
        outcome = BinaryOutcome.from_confusion(confusion, positive)
        return {
            "figure": build_confusion_figure(confusion, names, height=_HEIGHT),
            "caption": parse_markdown(decisions.describe_errors(outcome, curve.n_samples, cost)),
        }

    low, high = np.arcsinh(curve.thresholds[[0, -1]]).tolist()
    slider = {
        "label": _("Threshold"),
        "min": low,
        "max": high,
        "step": (high - low) / _SLIDER_STEPS,
    }
    curve_area, matrix_area = st.columns([1.5, 1], gap="medium")
    with curve_area:
        props = {"name": _("Threshold curve"), "slider": slider}
        module = Path(__file__).with_suffix(".js")
        render_live_view(module, "threshold-curve", channel, compute_curve_frame, props)
    with matrix_area:
        props = {"name": _("Confusion matrix at this threshold")}
        render_live_view(PANEL_MODULE, "threshold-matrix", channel, compute_matrix_frame, props)
