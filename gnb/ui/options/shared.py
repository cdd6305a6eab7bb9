"""The options that hold on every page."""

import csv
import io
import math
from collections.abc import Collection, Hashable
from enum import StrEnum
from typing import NamedTuple

from gnb.data import BUILTIN_NAMES, MAX_CLASSES, Dataset
from gnb.experiment import Settings, SplitSettings, Variant
from gnb.feature_types import FeatureType
from gnb.i18n import N_
from gnb.inspection.rows import FeatureValue, Row
from gnb.ui.options.types import (
    DataOption,
    format_flag,
    format_number,
    make_choice_option,
    make_flag_option,
    make_names_option,
    make_number_option,
    parse_flag,
    parse_number,
)

UPLOAD_NAME = N_("Your file")
MIN_TEST_PERCENT, MAX_TEST_PERCENT = 0, 95
MAX_SEED = 2**32 - 1
MAX_PRIOR_WEIGHT = 1e9
MAX_SMOOTHING = 1e6


class ModelMode(StrEnum):
    TEXTBOOK = N_("Textbook")
    TUNED = N_("Tuned")


class PriorRule(StrEnum):
    FROM_DATA = N_("From data")
    EQUAL = N_("Equal")
    TYPED = N_("Typed")


class CurrentRow(NamedTuple):
    """The row in Classify. `row_index` is its position in the data set, until it is edited."""

    values: Row
    row_index: int | None = None


def get_features(dataset: Dataset) -> Collection[str]:
    return dataset.feature_types


def get_classes(dataset: Dataset) -> Collection[str]:
    return dataset.class_names


def parse_row(texts: list[str], dataset: Dataset) -> CurrentRow:
    try:
        cells = next(csv.reader(texts[-1:]), [])
    except csv.Error as error:
        raise ValueError(error) from error
    values: dict[Hashable, FeatureValue] = {}
    for (feature, feature_type), cell in zip(dataset.feature_types.items(), cells, strict=True):
        is_number = cell and feature_type is FeatureType.NUMBER
        values[feature] = (
            parse_number(cell, float, -math.inf, math.inf) if is_number else cell or None
        )
    return CurrentRow(values)


def format_row(row: CurrentRow | None, dataset: Dataset) -> list[str]:
    values = (row.values.get(feature) if row else None for feature in dataset.feature_types)
    line = io.StringIO()
    csv.writer(line).writerow(
        format_number(float(v)) if isinstance(v, float) else v for v in values
    )
    return [line.getvalue().removesuffix("\r\n")]


def _parse_splits(texts: list[str], _: Dataset) -> tuple[SplitSettings, ...]:
    splits = []
    for text in texts:
        test_percent, seed, stratify, use_groups = text.split(",")
        test_share = TEST_PERCENT.parse(test_percent) / 100
        flags = parse_flag(stratify), parse_flag(use_groups)
        splits.append(SplitSettings(test_share, SEED.parse(seed), *flags))
    return tuple(splits)


def _format_splits(splits: tuple[SplitSettings, ...], _: Dataset) -> list[str]:
    return [
        f"{100 * test_share:.0f},{seed},{format_flag(stratify)},{format_flag(use_groups)}"
        for test_share, seed, stratify, use_groups in splits
    ]


def _make_prior_option(number: int) -> DataOption[float | None]:
    return DataOption[float | None](
        f"prior{number}",
        None,
        lambda texts, _: parse_number(texts[-1], float, 0, MAX_PRIOR_WEIGHT),
        lambda value, _: [format_number(value or 0.0)],
    )


DATA = make_choice_option("data", [*BUILTIN_NAMES, UPLOAD_NAME])
TEST_PERCENT = make_number_option(
    "test", round(100 * SplitSettings().test_share), MIN_TEST_PERCENT, MAX_TEST_PERCENT
)
SEED = make_number_option("seed", SplitSettings().seed, 0, MAX_SEED)
STRATIFY = make_flag_option("stratify", SplitSettings().stratify)
USE_GROUPS = DataOption(
    "groups", True, lambda texts, _: parse_flag(texts[-1]), lambda value, _: [format_flag(value)]
)
MODEL = make_choice_option("model", list(ModelMode))
VARIANT = make_choice_option("variant", list(Variant))
STANDARDIZE = make_flag_option("standardise", False)
LARGE_TYPE = make_flag_option("large", False)
PRIOR_RULE = make_choice_option("priors", list(PriorRule))
PRIOR_WEIGHTS = [_make_prior_option(number) for number in range(1, MAX_CLASSES + 1)]
SMOOTHING = {
    "var_smoothing": make_number_option("var_smoothing", Settings.var_smoothing, 0, MAX_SMOOTHING),
    "alpha": make_number_option("alpha", Settings.alpha, 0, MAX_SMOOTHING),
}
EXCLUDED_FEATURES = make_names_option("off", get_features)
# Empty while the features were chosen under the current split alone.
SELECTION_SPLITS = DataOption[tuple[SplitSettings, ...]](
    "chosen", (), _parse_splits, _format_splits
)
ROW = DataOption[CurrentRow | None]("row", None, parse_row, format_row)
CLASSES = make_names_option("classes", get_classes)
