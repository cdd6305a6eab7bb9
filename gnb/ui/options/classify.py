"""The options of the Classify page."""

from enum import StrEnum

from gnb.i18n import N_
from gnb.ui.options.shared import (
    get_classes,
    get_features,
)
from gnb.ui.options.types import (
    make_choice_option,
    make_name_option,
    make_names_option,
)
from gnb.ui.pages import Page


class ClassifyTab(StrEnum):
    ONE_ROW = N_("One row")
    NOMOGRAM = N_("Nomogram")
    WHOLE_FILE = N_("Whole file")


class ExplanationTab(StrEnum):
    EVIDENCE = N_("Evidence")
    CURVES = N_("Curves")
    WHAT_IF = N_("What if")


CLASSIFY_TAB = make_choice_option("classify", list(ClassifyTab), Page.CLASSIFY)
EXPLANATION_TAB = make_choice_option("why", list(ExplanationTab), Page.CLASSIFY)
REFERENCE_CLASS = make_name_option("against", get_classes, Page.CLASSIFY)
VARIED_FEATURE = make_name_option("vary", get_features, Page.CLASSIFY)
NOMOGRAM_TARGET = make_name_option("for", get_classes, Page.CLASSIFY)
NOMOGRAM_REFERENCE = make_name_option("versus", get_classes, Page.CLASSIFY)
NOMOGRAM_FEATURES = make_names_option("axes", get_features, Page.CLASSIFY)
EDITED_FEATURES = make_names_option("edit", get_features, Page.CLASSIFY)
