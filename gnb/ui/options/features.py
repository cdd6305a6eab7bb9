"""The options of the Features page."""

from enum import StrEnum

from gnb.i18n import N_
from gnb.ui.options.shared import (
    CurrentRow,
    format_row,
    get_features,
    parse_row,
)
from gnb.ui.options.types import (
    DataOption,
    make_choice_option,
    make_name_option,
    make_names_option,
)
from gnb.ui.pages import Page


class FeaturesTab(StrEnum):
    CURVES = N_("Curves")
    DECISION_MAP = N_("Decision map")
    RANKING = N_("Ranking")
    ASSUMPTIONS = N_("Assumptions")
    PARAMETERS = N_("Parameters")


class SampleDisplay(StrEnum):
    HISTOGRAM = N_("Histogram")
    RUG = N_("Rug")
    NONE = N_("No rows")


class OtherFeatures(StrEnum):
    MARGINALIZED = N_("Left out")
    FIXED = N_("Held at the current row")


FEATURES_TAB = make_choice_option("view", list(FeaturesTab), Page.FEATURES)
CURVE_FEATURES = make_names_option("curves", get_features, Page.FEATURES)
SAMPLE_DISPLAY = make_choice_option(
    "rows", list(SampleDisplay), Page.FEATURES, {"": SampleDisplay.NONE}
)
MAP_X = make_name_option("x", get_features, Page.FEATURES)
MAP_Y = make_name_option("y", get_features, Page.FEATURES)
MAP_POINT = DataOption[CurrentRow | None]("point", None, parse_row, format_row, Page.FEATURES)
OTHER_FEATURES = make_choice_option("others", list(OtherFeatures), Page.FEATURES)
SHAPE_FEATURE = make_name_option("shape", get_features, Page.FEATURES)
