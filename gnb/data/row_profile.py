"""Compare one row with what the data rows of its table look like."""

import math
import re
from collections import Counter
from functools import cached_property

import numpy as np

from gnb.data.cells import NUMERIC_NA_VALUES, normalize_label
from gnb.data.column_names import get_statistic_name
from gnb.data.header import is_unit
from gnb.data.numbers import is_value, parse_number
from gnb.data.raw_table import Row

_MAX_PROFILED_COLUMNS = 60
_GRADES = frozenset({"good", "poor", "bad", "excellent", "above average", "below average"})


class RowProfile:
    """Per-column statistics of `rows`, a sample of the table's `row_count` data rows."""

    def __init__(self, rows: list[Row], row_count: int | None = None) -> None:
        self.rows = rows
        self.row_count = row_count or len(rows)

    @cached_property
    def usual_count(self) -> float:
        return float(np.median([len(row) - row.count("") for row in self.rows[-20:]]))

    @cached_property
    def numeric_columns(self) -> list[int]:
        return list(filter(self._is_numeric, range(min(len(self.rows[0]), _MAX_PROFILED_COLUMNS))))

    def is_summary(self, row: Row) -> bool:
        """Return whether `row` has totals, means or another statistic of the columns."""
        words = [(i, cell) for i, cell in enumerate(row) if _is_word(cell)]
        if len(words) > 1 or self.usual_count < 2:
            return False
        index, word = words[0] if words else (0, "")
        labels = self._count_labels(index)
        if word and normalize_label(word) in labels:
            return False
        statistic = get_statistic_name(word)
        if statistic is None:
            # Without a known label, only exact agreement in two or more columns is evidence.
            is_long = self.row_count >= (5 if word else 10)
            names = ["sum", "mean"] if word and self._is_numeric(index) else ["sum"]
            return is_long and any(self._matches_statistic(row, x, is_exact=True) for x in names)
        if statistic == "sum" or self._is_numeric(index):
            return True
        if word.lower() == "average" and not _GRADES.isdisjoint(labels):
            return False
        # "SD" may be a state and "Max" a name, so the numbers must agree with the word.
        is_sparse = len(row) - row.count("") < self.usual_count
        return (is_sparse and len(word) > 3) or self._matches_statistic(row, statistic)

    def is_note(self, row: Row, is_strict: bool) -> bool:
        """Return whether `row` is a title or a footnote. If `is_strict`, a lone word is data."""
        opening, filled_count = row[0], len(row) - row.count("")
        if opening.startswith("```"):
            return True
        if filled_count >= self.usual_count or not _is_word(opening):
            return False
        labels = self._count_labels(0)
        if normalize_label(opening) in labels:
            return False
        if opening.startswith(("# ", "//")):
            return True
        max_word_count = max((len(label.split()) for label in labels), default=0)
        word_count = len(opening.split())
        is_prose = word_count > max_word_count + 1 or ":" in opening or opening[0] in "*#("
        if is_prose and max_word_count < 4 and filled_count <= self.usual_count / 2:
            return not (is_strict and word_count == 1)
        if filled_count > 1 or max_word_count >= 4:
            return False
        if is_strict:
            return word_count > max_word_count
        return self._is_numeric(0) or self.usual_count > 2

    def is_unit_row(self, row: Row) -> bool:
        """Return whether `row` has words in the numeric columns, and no known value elsewhere."""
        cells = [row[i] for i in self.numeric_columns if row[i] and row[i] not in NUMERIC_NA_VALUES]
        if not cells or any(map(is_value, cells)):
            return False
        if any(self._is_known(index, cell) for index, cell in enumerate(row) if cell):
            return False
        return len(cells) > 1 or is_unit(cells[0])

    def is_other_table(self, rows: list[Row]) -> bool:
        """Return whether most of `rows`, which follow an empty row, do not fit the columns."""
        counts = Counter((index, cell) for row in rows for index, cell in enumerate(row))
        width = min(len(rows[0]), _MAX_PROFILED_COLUMNS)
        used = [i for i in range(width) if 2 * sum(bool(x[i]) for x in self.rows) > len(self.rows)]

        def is_mismatch(row: Row) -> bool:
            empty_count = sum(not row[index] for index in used)
            # In full rows, a new label that recurs starts the next class.
            is_new = {i: empty_count > 0 or counts[i, row[i]] == 1 for i in used if row[i]}
            foreign = sum(self._score_cell(i, row[i], is_new[i]) for i in is_new)
            return empty_count == len(used) or (
                foreign > 0 and foreign + empty_count > len(used) / 2
            )

        return is_mismatch(rows[0]) and sum(map(is_mismatch, rows)) >= 0.6 * len(rows)

    def _score_cell(self, index: int, cell: str, is_new: bool) -> int:
        """Return 2 for a cell of another type than its column's, 1 for a new label, else 0."""
        if cell in NUMERIC_NA_VALUES or self._is_known(index, cell):
            return 0
        if self._is_numeric(index):
            return 0 if is_value(cell) else 2
        labels = self._count_labels(index)
        if len(labels) > 0.6 * labels.total():
            return 0
        if re.search(r"\d", cell) and not re.search(r"\d", "".join(labels)):
            return 2
        return int(is_new)

    def _is_known(self, index: int, cell: str) -> bool:
        return normalize_label(cell) in self._count_labels(index)

    def _get_cells(self, index: int) -> list[str]:
        return [
            row[index] for row in self.rows if row[index] and row[index] not in NUMERIC_NA_VALUES
        ]

    def _count_labels(self, index: int) -> Counter[str]:
        if index not in self._label_counts:
            self._label_counts[index] = Counter(map(normalize_label, self._get_cells(index)))
        return self._label_counts[index]

    @cached_property
    def _label_counts(self) -> dict[int, Counter[str]]:
        return {}

    def _is_numeric(self, index: int) -> bool:
        cells = self._get_cells(index)[-15:]
        return 2 * sum(map(is_value, cells)) > len(cells)

    def _matches_statistic(self, row: Row, statistic: str, *, is_exact: bool = False) -> bool:
        """Return whether the numbers in `row` are that statistic of their columns."""
        results = []
        for index, cell in enumerate(row[:_MAX_PROFILED_COLUMNS]):
            if not (number := parse_number(cell)) or _is_word(cell):
                continue
            values = np.array([x.value for x in map(parse_number, self._get_cells(index)) if x])
            values = values[np.abs(values) < 1e100]
            is_match = len(values) > 1 and self._is_statistic(
                number.value, values, statistic, is_exact
            )
            if is_exact and not is_match:
                return False
            results.append(is_match)
        return len(results) > is_exact and sum(results) >= 0.75 * len(results)

    def _is_statistic(
        self, value: float, values: np.ndarray, statistic: str, is_exact: bool
    ) -> bool:
        mean, std = values.mean(), values.std(ddof=1)
        is_sample = self.row_count > len(self.rows)
        match statistic:
            case "sum":
                total = values.sum() * self.row_count / len(self.rows)
                is_close = math.isclose(value, total, rel_tol=0.6 if is_sample else 1e-4)
                return is_close and value > values.max() * (5 if is_sample else 1)
            case "mean":
                return bool(abs(value - mean) <= std * (0.01 if is_exact else 0.5 + is_sample))
            case "std" | "var":
                ratio = max(value, 0) ** (0.5 if statistic == "var" else 1) / (std or 1)
                return bool(0.75 < ratio < 1.25 or (is_sample and 0.5 < ratio < 2))
            case "min":
                return bool(value == values.min() or (is_sample and value < values.min()))
            case "max":
                return bool(value == values.max() or (is_sample and value > values.max()))
        return 0.5 * self.row_count <= value <= self.row_count


def _is_word(cell: str) -> bool:
    return bool(cell) and cell not in NUMERIC_NA_VALUES and not is_value(cell)
