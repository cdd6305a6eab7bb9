"""Match the columns of a file to classify with a model's features and its class column."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa

from gnb.data.categories import EncodedCells, match_categories
from gnb.data.cells import normalize_label, normalize_name
from gnb.data.column_names import score_target_name
from gnb.data.columns import Column
from gnb.data.conventions import ReadingConventions
from gnb.data.numbers import parse_number
from gnb.errors import DataError
from gnb.feature_types import FeatureType
from gnb.formatting import QuotedList
from gnb.i18n import Message

# Placeholders in a layout, for a column of the file that the model has no name for.
_ID, _LABEL, _UNUSED = "\0id", "\0label", "\0unused"
# Under another name than the training file's, this proportion of the cells must be classes.
_MIN_KNOWN_PROPORTION = 0.9


def match_by_either_name(
    columns: list[Column], new_names: Mapping[str, str], messages: list[Message]
) -> dict[str, Column]:
    """Match each feature by its original name or its new one, preferring the file's own kind."""
    header = {normalize_name(column.name) for column in columns}
    pairs = list(new_names.items())
    n_original, n_new = (sum(normalize_name(pair[i]) in header for pair in pairs) for i in (0, 1))
    use_counts = Counter(chain.from_iterable(pairs))
    originals: dict[str, str] = {}
    for original, new in pairs:
        first, second = (new, original) if n_new > n_original else (original, new)
        # After two columns have swapped names, the other name is another feature's.
        is_free = use_counts[second] == 1
        originals[second if is_free and normalize_name(first) not in header else first] = original
    sources = _match_by_name(columns, list(originals), messages)
    return {originals[name]: column for name, column in sources.items()}


def _match_by_name(
    columns: list[Column], features: list[str], messages: list[Message]
) -> dict[str, Column]:
    """Match exact names first, then ignoring case and padding, then punctuation too."""
    sources: dict[str, Column] = {}
    for normalize in (str, normalize_label, normalize_name):
        used = set(sources.values())
        free = {normalize(x.name): x for x in reversed(columns) if x not in used}
        for feature in features:
            if feature not in sources and normalize(feature) in free:
                sources[feature] = free.pop(normalize(feature))
    if not sources:
        raise DataError(
            Message(
                "no_matching_columns",
                "None of the file's columns ({columns}) is one of the model's ({features}). "
                "Give the file a header with the model's column names.",
                columns=QuotedList([column.name for column in columns]),
                features=QuotedList(features),
            )
        )
    if inexact := {feature: x.name for feature, x in sources.items() if feature != x.name}:
        messages.append(
            Message(
                "similar_names",
                "By a similar name, {columns} matched {features}.",
                columns=QuotedList(list(inexact.values())),
                features=QuotedList(list(inexact)),
            )
        )
    return sources


def match_by_position(
    columns: list[Column],
    types: Mapping[str, FeatureType],
    known: Mapping[str, list[str]],
    trained: ReadingConventions,
    messages: list[Message],
    is_exact: bool,
) -> dict[str, Column]:
    """Match by the one layout of the file's width that its values do not contradict."""
    features = list(types)
    layouts = [features] if is_exact else _list_layouts(features, trained, len(columns))
    if not columns[-1].sample:
        # A trailing separator makes an empty last column.
        shorter = [features] if is_exact else _list_layouts(features, trained, len(columns) - 1)
        layouts += [[*layout, _UNUSED] for layout in shorter]
    candidates: dict[tuple[int, ...], int] = {}
    for layout in (layout for layout in layouts if len(layout) == len(columns)):
        indices = tuple(map({name: i for i, name in enumerate(layout)}.__getitem__, features))
        conflicts = sum(
            _is_contradictory(column, name, types.get(name), known.get(name), trained)
            for column, name in zip(columns, layout, strict=True)
        )
        candidates[indices] = min(conflicts, candidates.get(indices, conflicts))
    best = [indices for indices, count in candidates.items() if count == min(candidates.values())]
    # With all features in their trained order, one odd column is more likely than a shift.
    if len(best) != 1 or (not is_exact and candidates[best[0]] > (len(columns) == len(features))):
        raise DataError(
            Message(
                "column_mismatch",
                "The file's {column_count:,} columns cannot be matched by position to the model's "
                "{feature_count:,} ({features}). Give the file exactly those columns in order, "
                "or a header with their names.",
                column_count=len(columns),
                feature_count=len(features),
                features=QuotedList(features),
            )
        )
    sources = {feature: columns[index] for feature, index in zip(features, best[0], strict=True)}
    if any(feature != column.name for feature, column in sources.items()):
        messages.append(
            Message(
                "matched_by_position",
                "By position, {columns} matched {features}.",
                columns=QuotedList([column.name for column in sources.values()]),
                features=QuotedList(features),
            )
        )
    return sources


def _list_layouts(features: list[str], trained: ReadingConventions, width: int) -> list[list[str]]:
    """Return the column orders that a file without a header may have."""
    layouts = [features, [*features, _LABEL], [_ID, *features], [_ID, *features, _LABEL]]
    if len(features) == 1:
        layouts.append([_UNUSED, *features])
    if set(features) <= trained.columns.keys():
        unused = trained.columns.keys() - {*features, trained.target}
        identifiers = {name for name in unused if trained.columns[name] == "id"}
        # If the suggested class is a feature, the user chose one of the unused columns instead.
        targets = unused if trained.target in (None, *features) else {trained.target}
        original = [
            [name for name in trained.columns if name not in omitted | label]
            for omitted in (set(), identifiers, unused)
            for label in (set(), *({target} for target in targets))
        ]
        return [layout for layout in original if len(layout) == width] or layouts
    # The names that `read_table` gives to a file without a header state their own positions.
    if all(re.fullmatch(r"column \d+", name) for name in features):
        numbered = [f"column {number}" for number in range(1, width + 1)]
        if set(features) <= set(numbered):
            layouts.append([name if name in features else _UNUSED for name in numbered])
    return layouts


def _is_contradictory(
    column: Column,
    name: str,
    feature_type: FeatureType | None,
    known: list[str] | None,
    trained: ReadingConventions,
) -> bool:
    """Return whether the values of `column` rule out that it is the training file's `name`."""
    cells = column.sample
    values = [number.value for number in map(parse_number, cells) if number]
    is_numeric = len(values) > len(cells) / 2
    has_fractions = is_numeric and any(value % 1 for value in values if np.isfinite(value))
    known = trained.classes if name == trained.target and not feature_type else known
    content = "id" if name == _ID else trained.columns.get(name)
    if not cells or feature_type is FeatureType.TEXT:
        is_short = all(" " not in cell for cell in cells)
        return bool(cells) and is_short and (is_numeric or len(set(cells)) < len(cells))
    if known:
        labels = match_categories(EncodedCells.from_cells(pa.chunked_array([cells])), known, ".")[0]
        return bool(labels.isin(known).mean() < 0.5)
    if name == _LABEL:
        return has_fractions or (is_numeric and len(set(cells)) > max(10, len(cells) / 2))
    if content == "id":
        return has_fractions or len(set(cells)) < 0.9 * len(cells)
    if feature_type is FeatureType.NUMBER and not is_numeric:
        return True
    return has_fractions and (name == _UNUSED or content in ("integer", "string"))


def find_labels(
    unused: list[Column], trained: ReadingConventions, has_header: bool
) -> tuple[str | None, pd.Categorical | None]:
    """Return the name and the values of the one of the `unused` columns that holds classes."""
    target = trained.target or ""
    names = {normalize_name(x) for x in (target, trained.column_names.get(target, "")) if x}
    named = [x for x in unused if has_header and normalize_name(x.name) in names]
    # Any column may hold 0 and 1, so with a header such classes need a fitting name.
    are_numbers = all(map(parse_number, trained.classes))
    others = [
        column
        for column in reversed(unused)
        if not has_header
        or not (
            "predict" in column.name.casefold()
            or column.name in trained.columns
            or (are_numbers and score_target_name(column.name) <= 0)
        )
    ]
    for column in named[:1] or others:
        if not (named or (column.sample and _is_mostly_known(column.sample, trained))):
            continue
        labels = _match_classes(column.strings, trained)
        if labels.isin(_list_class_names(trained)).any():
            return column.name, labels
    return None, None


def _list_class_names(trained: ReadingConventions) -> list[str]:
    return [trained.class_names.get(name, name) for name in trained.classes]


def _is_mostly_known(cells: list[str], trained: ReadingConventions) -> bool:
    labels = _match_classes(pa.chunked_array([cells]), trained)
    return bool(labels.isin(_list_class_names(trained)).mean() >= _MIN_KNOWN_PROPORTION)


def _match_classes(cells: pa.ChunkedArray, trained: ReadingConventions) -> pd.Categorical:
    known = [*trained.classes, *trained.class_names.values()]
    labels = match_categories(EncodedCells.from_cells(cells), known, ".")[0]
    names = [trained.class_names.get(name, name) for name in labels.categories]
    return EncodedCells(pa.array(names, pa.string()), labels.codes).relabel_cells(names)
