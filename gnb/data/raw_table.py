"""The input and the result of every parser: the options, and cells that are not yet interpreted."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import zip_longest
from mmap import mmap
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from gnb.data import limits
from gnb.data.cells import PADDING, normalize_name
from gnb.formatting import quote_text
from gnb.i18n import Message

# Search it with `find`: `in` goes through a memory map one byte at a time.
type Bytes = bytes | mmap
type Row = list[str]
type DecimalSeparator = Literal[".", ","]


class Declaration(Enum):
    """What a file format states about a column."""

    NUMBER = auto()
    CATEGORY = auto()
    STRING = auto()
    DATE = auto()
    INDEX = auto()
    METADATA = auto()


@dataclass(frozen=True)
class ExpectedColumns:
    """What a trained model implies about a file to classify. Names are `normalize_name` keys."""

    names: frozenset[str]
    text_names: frozenset[str]
    categories: frozenset[str]
    is_text_only: bool
    encoding: str | None

    def count_names(self, cells: Iterable[str]) -> int:
        return len(self.names.intersection(map(normalize_name, cells)))


@dataclass(frozen=True)
class ReadOptions:
    """The caller's choices. None means that the value is detected."""

    encoding: str | None = None
    sheet: str | int | None = None
    header: bool | None = None
    decimal: DecimalSeparator | None = None
    separator: str | None = None
    missing_values: Collection[str | float] | None = None
    expected: ExpectedColumns | None = None


@dataclass
class RawTable:
    """Columns of equal length: strings as written, or float64 where the format stores numbers.

    An empty cell is null. The layout steps remove rows and columns in place; `row_indices` and
    `column_indices` map what remains to the positions that the other fields refer to.
    """

    columns: list[pa.ChunkedArray]
    # Set by a format with a schema, or else once the header is located.
    names: list[str] | None = None
    has_header: bool = True
    field_counts: np.ndarray | None = None
    declarations: dict[int, Declaration] = field(default_factory=dict)
    target_index: int | None = None
    # Builds the typed values of a workbook or a Parquet file, which training does not need.
    build_stored_values: Callable[[], pd.DataFrame] | None = None
    # (column, first row, last row) of each vertically merged cell.
    merged_ranges: list[tuple[int, int, int]] = field(default_factory=list)
    # Rows that are kept only so that every input row has an output row.
    unusable_rows: np.ndarray | None = None
    decimal: DecimalSeparator | None = None
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.row_indices = np.arange(len(self))
        self.column_indices = list(range(len(self.columns)))

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def sample_size(self) -> int:
        """The number of rows at either end that the layout rules examine as Python strings."""
        return min(300, max(40, 50_000 // len(self.columns)))

    def get_rows(self, start: int, count: int) -> list[Row]:
        """Return up to `count` rows from `start` as trimmed strings."""
        parts = (column.slice(max(start, 0), count).to_pylist() for column in self.columns)
        return [[(cell or "").strip(PADDING) for cell in row] for row in zip(*parts, strict=True)]

    def drop_rows(self, indices: np.ndarray | range) -> None:
        if not len(indices):
            return
        is_kept = np.ones(len(self), bool)
        is_kept[indices] = False
        start, count = int(is_kept.argmax()), int(np.count_nonzero(is_kept))
        kept: slice | np.ndarray = slice(start, start + count)
        if is_kept[kept].all():
            self.columns = [column.slice(start, count) for column in self.columns]
        else:
            kept, mask = is_kept, pa.array(is_kept)
            self.columns = [column.filter(mask) for column in self.columns]
        self.row_indices = self.row_indices[kept]
        if self.field_counts is not None:
            self.field_counts = self.field_counts[kept]

    def keep_columns(self, indices: Sequence[int]) -> None:
        if list(indices) == list(range(len(self.columns))):
            return
        self.columns = [self.columns[index] for index in indices]
        self.column_indices = [self.column_indices[index] for index in indices]
        if self.names is not None:
            self.names = [self.names[index] for index in indices]
        if self.field_counts is not None:
            self.field_counts = np.searchsorted(indices, self.field_counts)


def build_string_columns(rows: Sequence[Sequence[str | None]]) -> list[pa.ChunkedArray]:
    """Transpose rows of any lengths into string columns."""
    limits.validate_shape(len(rows), max(map(len, rows), default=0))
    return [
        pa.chunked_array([[cell or None for cell in cells]], pa.string())
        for cells in zip_longest(*rows)
    ]


def quote_row(row: Iterable[str]) -> str:
    return quote_text(", ".join(filter(None, row)), max_length=70)
