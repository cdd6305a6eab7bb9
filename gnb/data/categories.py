"""String cells as categories, with the spellings of one label merged."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gnb.data.cells import DEFAULT_NA_VALUES, normalize_label
from gnb.data.numbers import parse_number
from gnb.data.raw_table import DecimalSeparator
from gnb.formatting import QuotedList, quote_text
from gnb.i18n import Message

_BOOLEAN_EQUIVALENTS = {"true": "1", "false": "0", "1": "true", "0": "false"}


@dataclass(eq=False)
class EncodedCells:
    """The distinct strings of a column, and each row's index into them, or -1 for null."""

    dictionary: pa.Array
    codes: np.ndarray

    @classmethod
    def from_cells(cls, cells: pa.ChunkedArray) -> Self:
        encoded = pc.dictionary_encode(cells).combine_chunks()
        return cls(encoded.dictionary, encoded.indices.fill_null(-1).to_numpy())

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes + 1, minlength=len(self.dictionary) + 1)[1:]

    def relabel_cells(self, labels: Sequence[str | None]) -> pd.Categorical:
        """Return the rows with one new label, or None, per dictionary entry."""
        categories = sorted({label for label in labels if label is not None})
        indices: dict[str | None, int] = {label: index for index, label in enumerate(categories)}
        lookup = np.array([*(indices.get(label, -1) for label in labels), -1])
        codes = lookup.astype(np.min_scalar_type(-len(categories) - 1)).take(self.codes)
        return pd.Categorical.from_codes(codes, pd.Index(categories, dtype="str"), validate=False)


def convert_categories(
    cells: EncodedCells, na_values: Collection[str] | None = None
) -> tuple[pd.Categorical, list[Message]]:
    """Return sorted categories, each under its most frequent spelling, and column messages."""
    spellings: list[str] = cells.dictionary.to_pylist()
    if na_values is None:
        # Among codes such as EU and SA, NA is a region.
        are_regions = len(spellings) > 2 and all(len(x) == 2 and x.isupper() for x in spellings)
        na_values = DEFAULT_NA_VALUES - {"NA"} if are_regions else DEFAULT_NA_VALUES
    groups: dict[str, list[str]] = defaultdict(list)
    for _, spelling in sorted(zip(-cells.counts, spellings, strict=True)):
        if spelling not in na_values:
            groups[normalize_label(spelling)].append(spelling)
    labels = {x: normalize("NFC", group[0]) for group in groups.values() for x in group}
    mixed = [group for group in groups.values() if len(group) > 1]
    messages = []
    if mixed and _is_case_sensitive(mixed, len(groups)):
        labels = {spelling: spelling for spelling in labels}
        messages.append(
            Message(
                "case_sensitive_labels",
                "In {columns}, {spellings} were kept apart, since case seems to matter.",
                spellings=QuotedList(mixed[0]),
            )
        )
    return _apply_labels(cells, {x: labels.get(x) for x in spellings}, messages)


def match_categories(
    cells: EncodedCells, known: Sequence[str], decimal: DecimalSeparator
) -> tuple[pd.Categorical, list[Message]]:
    """Return categories spelled as in `known`. Any other value stays as it is written."""
    exact = set(known)
    by_key = {normalize_label(label): label for label in known}
    by_value = {number[:2]: label for label in known if (number := parse_number(label))}

    def match_label(spelling: str) -> str | None:
        if spelling in exact or spelling in DEFAULT_NA_VALUES:
            return spelling if spelling in exact else None
        key = normalize_label(spelling)
        # A longer code loses digits as a float, and would match its neighbors.
        number = parse_number(spelling, decimal) if len(spelling) <= 15 else None
        same_value = by_value.get(number[:2]) if number else None
        return (
            by_key.get(key)
            or same_value
            or by_key.get(_BOOLEAN_EQUIVALENTS.get(key, key), spelling)
        )

    return _apply_labels(cells, {x: match_label(x) for x in cells.dictionary.to_pylist()}, [])


def describe_na_values(markers: Collection[str]) -> list[Message]:
    """Return the column message on missing-value markers, if there are any."""
    message = Message(
        "missing_markers",
        "In {columns}, cells with {markers} were read as missing.",
        markers=QuotedList(sorted(markers)),
    )
    return [message] if markers else []


def describe_merged_spellings(labels: dict[str, str | None]) -> list[Message]:
    """Return the column message on spellings that `labels` maps to others, if there are any."""
    return [
        Message(
            "spellings_merged",
            "In {columns}, spellings were merged: {spelling} was read as {label}, for example.",
            spelling=quote_text(spelling),
            label=quote_text(label),
        )
        for spelling, label in [x for x in labels.items() if x[1] not in (None, x[0])][:1]
    ]


def _apply_labels(
    cells: EncodedCells, labels: dict[str, str | None], messages: list[Message]
) -> tuple[pd.Categorical, list[Message]]:
    messages += describe_na_values([spelling for spelling, x in labels.items() if x is None])
    return cells.relabel_cells(list(labels.values())), messages + describe_merged_spellings(labels)


def _is_case_sensitive(mixed: list[list[str]], group_count: int) -> bool:
    """Return whether the values are like the letters of the alphabet, or genotypes AA, Aa, aa."""
    are_short = all(len(spelling) <= 2 and spelling.isalpha() for x in mixed for spelling in x)
    return are_short and (len(mixed) >= 5 or group_count == 1)
