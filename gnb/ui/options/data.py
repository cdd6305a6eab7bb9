"""The options of the Data page."""

from enum import StrEnum

from gnb.i18n import N_
from gnb.ui.options.types import (
    make_choice_option,
)
from gnb.ui.pages import Page


class DataTab(StrEnum):
    COLUMNS = N_("Columns")
    NAMES = N_("Names")
    FILE = N_("File and notes")
    ROWS = N_("Rows and classes")


DATA_TAB = make_choice_option("show", list(DataTab), Page.DATA)
