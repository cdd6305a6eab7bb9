"""The options of the Compare page."""

from enum import StrEnum

from gnb.i18n import N_
from gnb.ui.options.shared import (
    SMOOTHING,
)
from gnb.ui.options.types import (
    make_choice_option,
)
from gnb.ui.pages import Page


class CompareTab(StrEnum):
    ALGORITHMS = N_("Other algorithms")
    SMOOTHING = N_("Smoothing")


class SmoothingGoal(StrEnum):
    LOG_LOSS = N_("Log loss")
    ACCURACY = N_("Accuracy")


COMPARE_TAB = make_choice_option("compare", list(CompareTab), Page.COMPARE)
SMOOTHING_PARAMETER = make_choice_option("smooth", list(SMOOTHING), Page.COMPARE)
SMOOTHING_GOAL = make_choice_option("best", list(SmoothingGoal), Page.COMPARE)
