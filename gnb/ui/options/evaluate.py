"""The options of the Evaluate page."""

import math
from enum import StrEnum

from gnb.data import Dataset
from gnb.i18n import N_
from gnb.ui.options.shared import (
    get_classes,
)
from gnb.ui.options.types import (
    DataOption,
    Option,
    format_flag,
    format_number,
    make_choice_option,
    make_name_option,
    make_number_option,
    match_choice,
    parse_flag,
    parse_number,
)
from gnb.ui.pages import Page

MIN_COST, MAX_COST = 0.001, 1e6
MIN_TARGET_PERCENT = 1.0
MAX_LOG_ODDS = 1e12
# A threshold that no short percentage spells, such as 1e-13, is written as "log-odds:-29.9".
_LOG_ODDS_PREFIX = "log-odds:"


class EvaluateTab(StrEnum):
    SCORES = N_("Scores")
    CALIBRATION = N_("Confidence")
    OTHER_SEEDS = N_("Other seeds")
    LEARNING_CURVE = N_("Learning curve")
    ROC = N_("ROC and precision")
    DECISION_RULE = N_("Decision rule")
    ERRORS = N_("Mistakes")


class FoldScheme(StrEnum):
    FIVE = N_("5 folds")
    TEN = N_("10 folds")
    LEAVE_ONE_OUT = N_("Leave one out")


class RepeatCount(StrEnum):
    ONE = N_("Once")
    THREE = N_("3 repeats")
    FIVE = N_("5 repeats")
    TEN = N_("10 repeats")


class DecisionBasis(StrEnum):
    THRESHOLD = N_("Threshold")
    COSTS = N_("Error costs")
    RECALL = N_("Target recall")
    PRECISION = N_("Target precision")
    CLASS_COSTS = N_("Cost per class")


def _parse_threshold(text: str) -> float:
    if text.startswith(_LOG_ODDS_PREFIX):
        return parse_number(text.removeprefix(_LOG_ODDS_PREFIX), float, -MAX_LOG_ODDS, MAX_LOG_ODDS)
    percent = parse_number(text.removesuffix("%"), float, 1e-300, 100 - 1e-12)
    return math.log(percent) - math.log(100 - percent)


def _format_threshold(log_odds: float) -> str:
    if abs(log_odds) < 20:
        percentage = f"{100 / (1 + math.exp(-log_odds)):.8g}%"
        if percentage != "100%" and _parse_threshold(percentage) == log_odds:
            return percentage
    return _LOG_ODDS_PREFIX + format_number(log_odds)


def _parse_class_costs(texts: list[str], dataset: Dataset) -> tuple[tuple[str, float], ...]:
    pairs = (text.rpartition(":")[::2] for text in texts)
    return tuple(
        (match_choice(name, dataset.class_names), parse_number(cost, float, MIN_COST, MAX_COST))
        for name, cost in pairs
    )


EVALUATE_TAB = make_choice_option(
    "check", list(EvaluateTab), Page.EVALUATE, {"Threshold": EvaluateTab.DECISION_RULE}
)
FOLDS = make_choice_option("folds", list(FoldScheme), Page.EVALUATE)
REPEATS = make_choice_option("repeats", list(RepeatCount), Page.EVALUATE)
POSITIVE_CLASS = make_name_option("positive", get_classes, Page.EVALUATE)
# None is a threshold for two classes, and a cost per class for more.
DECISION_BASIS = Option[DecisionBasis | None](
    "decide", None, lambda text: match_choice(text, DecisionBasis), page=Page.EVALUATE
)
# In log odds.
THRESHOLD = Option("threshold", 0.0, _parse_threshold, _format_threshold, Page.EVALUATE)
MISS_COST = make_number_option("miss", 1.0, MIN_COST, MAX_COST, Page.EVALUATE)
FALSE_ALARM_COST = make_number_option("alarm", 1.0, MIN_COST, MAX_COST, Page.EVALUATE)
TARGET_RECALL = make_number_option("recall", 90.0, MIN_TARGET_PERCENT, 100, Page.EVALUATE)
TARGET_PRECISION = make_number_option("precision", 90.0, MIN_TARGET_PERCENT, 100, Page.EVALUATE)
CLASS_COSTS = DataOption[tuple[tuple[str, float], ...]](
    "cost",
    (),
    _parse_class_costs,
    lambda costs, _: [f"{name}:{format_number(cost)}" for name, cost in costs],
    Page.EVALUATE,
)
USE_RULE = DataOption(
    "rule", False, lambda texts, _: parse_flag(texts[-1]), lambda value, _: [format_flag(value)]
)
# While the rule is in use, these are in the link of every page.
RULE_PARAMETERS = frozenset(
    option.name
    for option in (
        POSITIVE_CLASS,
        DECISION_BASIS,
        THRESHOLD,
        MISS_COST,
        FALSE_ALARM_COST,
        TARGET_RECALL,
        TARGET_PRECISION,
        CLASS_COSTS,
    )
)
