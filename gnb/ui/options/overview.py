"""The options of the Overview page."""

from enum import StrEnum

from gnb.data import Dataset
from gnb.i18n import N_
from gnb.ui.options.types import (
    DataOption,
    make_choice_option,
    make_flag_option,
    match_choice,
)
from gnb.ui.pages import Page


class MatrixUnit(StrEnum):
    COUNTS = N_("Counts")
    SHARES = N_("Shares")


def _parse_cell(texts: list[str], dataset: Dataset) -> tuple[str, str]:
    true_class, predicted_class = (match_choice(text, dataset.class_names) for text in texts)
    return true_class, predicted_class


MATRIX_UNIT = make_choice_option("matrix", list(MatrixUnit), Page.OVERVIEW)
MATRIX_CELL = DataOption[tuple[str, str] | None](
    "cell", None, _parse_cell, lambda cell, _: list(cell or ()), Page.OVERVIEW
)
REFIT_MODEL = make_flag_option("refit", True, Page.OVERVIEW)
REPORT_ROWS = make_flag_option("report_rows", False, Page.OVERVIEW)
