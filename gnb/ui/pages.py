"""The pages of the app, in the order of the menu."""

from enum import StrEnum

from gnb.i18n import N_


class Page(StrEnum):
    OVERVIEW = N_("Overview")
    CLASSIFY = N_("Classify")
    PLAYGROUND = N_("Playground")
    FEATURES = N_("Features")
    EVALUATE = N_("Evaluate")
    COMPARE = N_("Compare")
    LEARN = N_("Learn")
    DATA = N_("Data")
