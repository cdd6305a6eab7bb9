"""The class column: choose it, convert its cells to labels, and find features that leak it."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from gnb.data import limits
from gnb.data.categories import EncodedCells, convert_categories, describe_merged_spellings
from gnb.data.cells import DEFAULT_NA_VALUES, STRICT_NA_VALUES
from gnb.data.column_names import (
    LAST_COLUMN_SCORE,
    OUTCOME_NAME_SCORE,
    WEAK_NAME_SCORE,
    score_target_name,
)
from gnb.data.columns import Column, ColumnValues
from gnb.data.raw_table import Declaration
from gnb.data.roles import Role
from gnb.errors import DataError
from gnb.formatting import QuotedList, quote_text
from gnb.i18n import Message

_MAX_CANDIDATES = 30
_MAX_NUMERIC_CLASSES = 10
_MIN_LEAKAGE_ROWS = 20
# The small sample rules out most features quickly; the large one decides.
_LEAKAGE_SAMPLE_SIZES = (400, 20_000)
_MAX_EXCEPTION_RATE = 0.005


class InferredTarget(NamedTuple):
    """If `column` is None, the last of `messages` gives the cause."""

    column: Column | None
    messages: list[Message]
    is_guessed: bool = True


def infer_target(
    columns: list[Column],
    roles: Mapping[str, Role],
    na_markers: Collection[str],
    declared: Column | None,
) -> InferredTarget:
    """Return the `declared` class column, or else the likeliest by name, position and values."""
    if declared is not None:
        if cause := _find_label_error(declared, na_markers):
            return InferredTarget(None, [cause])
        message = Message(
            "target_declared",
            "The file declares {column} as its class column.",
            column=quote_text(declared.name),
        )
        return InferredTarget(declared, [message], is_guessed=False)
    name_scores = {column: score_target_name(column.name) for column in columns}
    usable = [column for column in columns if roles[column.name] in (Role.NUMBER, Role.CATEGORY)]
    first, last = (usable[0], usable[-1]) if usable else (None, None)
    if name_scores[columns[-1]] >= WEAK_NAME_SCORE and columns[-1].numbers is None:
        last = columns[-1]
    priors = {
        column: name_scores[column]
        + (LAST_COLUMN_SCORE if column is last else column is first)
        + (column.numbers is None)
        for column in reversed(columns)
        if name_scores[column] >= WEAK_NAME_SCORE
        or column is last
        or (roles[column.name] is not Role.IGNORE and (column.numbers is None or column.is_integer))
    }
    scores: dict[Column, float] = {}
    for column in sorted(priors, key=priors.__getitem__, reverse=True)[:_MAX_CANDIDATES]:
        # The labels add at most 1, so no later candidate has a higher score.
        if scores and priors[column] + 1 <= max(scores.values()):
            break
        if cause := _find_label_error(column, na_markers):
            if not scores and name_scores[column] >= OUTCOME_NAME_SCORE:
                return InferredTarget(None, [cause])
            continue
        labels = convert_labels(column, na_markers)[0]
        if (score := _score_labels(column, labels, priors[column], roles[column.name])) is not None:
            scores[column] = priors[column] + score

    best = max(scores, key=scores.__getitem__, default=None)
    if best is not None and name_scores[best] >= WEAK_NAME_SCORE:
        others = [x for x in usable if x is not best and name_scores[x] >= WEAK_NAME_SCORE]
        is_ambiguous = any(name_scores[other] >= name_scores[best] for other in others)
        return InferredTarget(best, [_describe_named_target(best, others)], is_ambiguous)
    # An unnamed last column under a header has notes in the margin.
    ending = last if last and columns[0].is_named and not columns[-1].is_named else columns[-1]
    is_text = roles[ending.name] is Role.TEXT
    cause = None if best is ending or is_text else _find_label_error(ending, na_markers)
    if best is None:
        missing = Message(
            "no_target",
            "No column looks like a class. Choose one, add one, or check the separator.",
        )
        return InferredTarget(None, [missing, cause] if cause and len(columns) > 1 else [missing])
    guess = Message(
        "target_guessed",
        "The class column is a guess: {column} has few different values.",
        column=quote_text(best.name),
    )
    return InferredTarget(best, [guess, cause] if cause else [guess])


def convert_labels(
    column: Column, na_markers: Collection[str]
) -> tuple[pd.Categorical, list[Message]]:
    """Return the labels with column messages, or raise DataError if they are not classes.

    `na_markers` are the missing-value markers that the file's numeric columns use.
    """
    numbers = column.numbers
    # Converting a column of many distinct values would be slow.
    head = numbers.values[:2_000] if numbers else column.strings.slice(0, 20_000).to_numpy()
    if len(pd.unique(head)) > 5 * limits.MAX_CLASSES:
        _validate_class_count(column, len(pd.unique(head)), len(column.cells))
    if column.declaration is Declaration.CATEGORY:
        labels, messages = column.convert_categories()
    elif numbers and column.is_integer and numbers.invalid_mask is None and not numbers.unit:
        codes, classes = pd.factorize(numbers.values, sort=True)
        labels = pd.Categorical.from_codes(codes, classes.astype(np.int64))
        messages = list(numbers.messages)
    else:
        labels, messages = convert_categories(column.encoded, _list_na_labels(column, na_markers))
        if kept := sorted(DEFAULT_NA_VALUES.intersection(labels.categories)):
            messages.append(
                Message(
                    "na_class",
                    "In {columns}, {labels} is kept as a class. Empty it where it means unknown.",
                    labels=QuotedList(kept),
                )
            )
    _validate_class_count(column, len(labels.categories), int((labels.codes >= 0).sum()))
    if numbers and not column.is_integer:
        # Labels such as 1.1 and 1.10 become one class, which may not be intended.
        raw_values = EncodedCells.from_cells(column.strings)
        codes, rows = np.unique(raw_values.codes, return_index=True)
        firsts: dict[float, str] = {}
        spellings = zip(raw_values.dictionary.to_pylist(), rows[codes >= 0], strict=True)
        messages += describe_merged_spellings(
            {text: firsts.setdefault(numbers.values[row], text) for text, row in spellings}
        )
    return labels, messages


def detect_target_leakage(features: Mapping[str, ColumnValues], y: np.ndarray) -> list[str]:
    """Return the names of the leaking features. `y` has class indices, with -1 for missing."""
    labeled = np.flatnonzero(y >= 0)
    names = [name for name, x in features.items() if isinstance(x, np.ndarray | pd.Categorical)]
    for size, tolerance in zip(_LEAKAGE_SAMPLE_SIZES, (8, 1), strict=True):
        # A fixed stride would see only one class where the classes alternate.
        rows = np.random.default_rng(0).choice(labeled, min(size, len(labeled)), replace=False)
        names = [x for x in names if _determines_target(features[x][rows], y[rows], tolerance)]
    return names


def _determines_target(values: ColumnValues, y: np.ndarray, tolerance: int) -> bool:
    is_category = isinstance(values, pd.Categorical)
    keys = (
        np.where(values.isna(), np.nan, values.codes)
        if isinstance(values, pd.Categorical)
        else values
    )
    is_filled = ~np.isnan(keys)
    if is_filled.sum() < max(_MIN_LEAKAGE_ROWS, len(keys) / 2):
        return False
    order = np.lexsort((y[is_filled], keys[is_filled]))
    keys, y = keys[is_filled][order], y[is_filled][order]
    class_sizes = np.bincount(y)
    class_count = np.count_nonzero(class_sizes)
    # With a rare class, always predicting the majority has few exceptions already.
    allowed = tolerance * min(len(y) * _MAX_EXCEPTION_RATE, (len(y) - class_sizes.max()) / 20)
    is_change, is_tie = y[1:] != y[:-1], keys[1:] == keys[:-1]
    if class_count < 2 or not (is_category or is_change.sum() < class_count + 2 * int(allowed)):
        return False

    # An exception is a row that disagrees with the majority class among the rows of its value.
    run_starts = np.flatnonzero(np.r_[True, is_change | ~is_tie])
    value_starts = np.flatnonzero(np.r_[True, ~is_tie][run_starts])
    majorities = np.maximum.reduceat(np.diff(run_starts, append=len(y)), value_starts)
    is_repeated = not is_category or len(value_starts) <= tolerance * len(y) / 3
    return bool(is_repeated and len(y) - majorities.sum() <= allowed)


def _find_label_error(column: Column, na_markers: Collection[str]) -> Message | None:
    try:
        convert_labels(column, na_markers)
    except DataError as error:
        return error.message if isinstance(error.message, Message) else None
    return None


def _describe_named_target(target: Column, others: list[Column]) -> Message:
    if others:
        return Message(
            "target_named_with_alternative",
            "The class column is taken to be {column}, going by its name. "
            "{other} could be meant too.",
            column=quote_text(target.name),
            other=quote_text(others[-1].name),
        )
    return Message(
        "target_named",
        "The class column is taken to be {column}, going by its name.",
        column=quote_text(target.name),
    )


def _score_labels(column: Column, labels: pd.Categorical, prior: float, role: Role) -> float | None:
    """Return how much `labels` look like classes, or None if they are not to be suggested."""
    class_count, row_count = len(labels.categories), int((labels.codes >= 0).sum())
    is_sparse = row_count < len(labels) / 2
    if score_target_name(column.name) >= OUTCOME_NAME_SCORE:
        # A few cells that never repeat are a legend, and not the rows' classes.
        return None if class_count == row_count and is_sparse else float(class_count == 2)
    is_numeric = column.numbers is not None
    small_table_limit = 0 if is_numeric or role is Role.TEXT else min(row_count, 4)
    if class_count > max(row_count / 2, small_table_limit, 2):
        return None
    if is_numeric and not column.is_integer:
        return -1.5 if class_count <= min(5, row_count / 10) else None
    if is_numeric and prior < 1 and class_count > 2:
        return None
    if is_numeric and class_count > _MAX_NUMERIC_CLASSES:
        return -1.5 if class_count <= row_count / 5 else None
    return float(class_count == 2) - 2 * is_sparse


def _list_na_labels(column: Column, na_markers: Collection[str]) -> frozenset[str]:
    """Return the labels that mean missing. A marker such as NA is a class unless it is rare.

    Unless the numeric columns use it too, it must also be far rarer than any class.
    """
    counts = dict(zip(column.encoded.dictionary.to_pylist(), column.encoded.counts, strict=True))
    smallest = min((n for label, n in counts.items() if label not in DEFAULT_NA_VALUES), default=0)
    return STRICT_NA_VALUES.union(
        marker
        for marker in DEFAULT_NA_VALUES.intersection(counts)
        if counts[marker] < 0.05 * len(column.cells)
        and (marker in na_markers or counts[marker] <= smallest / 4)
    )


def _validate_class_count(column: Column, class_count: int, row_count: int) -> None:
    name = quote_text(column.name)
    if column.is_integer:
        is_continuous = class_count > max(2 * _MAX_NUMERIC_CLASSES, row_count / 2)
    else:
        is_continuous = class_count > min(_MAX_NUMERIC_CLASSES, row_count / 2)
    if class_count == 0:
        message = Message(
            "empty_target",
            "The column {column} is empty. Choose another class column.",
            column=name,
        )
    elif class_count == 1:
        message = Message(
            "single_class",
            "The column {column} has only one class, and at least two are needed. "
            "Add rows of another class, or choose another column.",
            column=name,
        )
    elif column.numbers is not None and is_continuous:
        message = Message(
            "continuous_target",
            "The column {column} holds continuous numbers, not classes. "
            "Group them into ranges such as low and high, or choose another class column.",
            column=name,
        )
    elif class_count > limits.MAX_CLASSES:
        message = Message(
            "too_many_classes",
            "The column {column} has more different values than the limit of {limit} classes. "
            "Merge classes, or choose another class column.",
            column=name,
            limit=limits.MAX_CLASSES,
        )
    elif class_count == row_count > 2 * _MAX_NUMERIC_CLASSES:
        message = Message(
            "unique_target",
            "The column {column} is different in every row, so no class has two rows. "
            "Choose another class column.",
            column=name,
        )
    else:
        return
    raise DataError(message)
