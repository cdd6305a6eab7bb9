"""Locate the header among the first rows of a table, and merge a header of several rows."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from statistics import median_high

from gnb.data import column_names
from gnb.data.cells import NUMERIC_NA_VALUES, normalize_characters, normalize_label, normalize_name
from gnb.data.numbers import KNOWN_UNIT, is_value, parse_number
from gnb.data.raw_table import ExpectedColumns, Row

MAX_HEADER_ROW = 30
_MAX_SCORED_COLUMNS = 60
_UNIT_CELL = re.compile(
    rf"[(\[].*[)\]]|(?:{KNOWN_UNIT.pattern})(?:/\w+)?|units?:?|[-:=_ ]+", re.IGNORECASE
)


@dataclass(frozen=True)
class HeaderLocation:
    """Row indices. `header_row` is None for a table without a header."""

    header_row: int | None
    first_data_row: int
    is_ambiguous: bool = False


def locate_header(
    rows: list[Row], has_header: bool | None, expected: ExpectedColumns | None
) -> HeaderLocation:
    """Locate the header in the first `rows`, which are trimmed, padded and not all empty."""
    if expected is not None and expected.is_text_only and len(rows[0]) == 1:
        if has_header is None:
            has_header = normalize_name(rows[0][0]) in expected.names | column_names.TEXT_HEADERS
        return HeaderLocation(0, 1) if has_header else HeaderLocation(None, 0)
    top = _TopRows(rows)
    first = top.find_first_table_row()
    if has_header is False:
        return HeaderLocation(None, first)
    named_row = None if expected is None else _find_named_row(rows, expected)
    index = top.find_best_header(first) if named_row is None else named_row
    if index is None:
        if not has_header and not top.is_numeric_header(first):
            return HeaderLocation(None, first)
        index = first
    header_score, data_score = top.score_row(index)
    is_ambiguous = (has_header is None and named_row is None) and (
        header_score == data_score == 0 or (data_score > 0 and not top.numeric_columns)
    )
    if expected is not None and has_header is None and not expected.count_names(rows[index]):
        has_category = not expected.categories.isdisjoint(map(normalize_label, rows[index]))
        if is_ambiguous or has_category:
            return HeaderLocation(None, first)
    end = index + 1
    while end < len(rows) - 1 and top.is_header_continuation(end):
        end += 1
    return HeaderLocation(index, end, is_ambiguous and end == index + 1)


def merge_header_rows(rows: list[Row], header_row: int, first_data_row: int) -> Row:
    """Return one name per column. Adjacent rows supply missing names and qualify repeated ones."""
    header = rows[header_row]
    width = max(index + 1 for row in rows for index, cell in enumerate(row) if cell)
    if all(header[1:width]) and len(set(header[:width])) == width:
        return header
    start = header_row
    while start > max(0, header_row - 2) and any(rows[start - 1][1:]):
        start -= 1
    levels = [
        row[:width]
        for row in rows[start:first_data_row]
        if row is header or not all(map(is_unit, filter(None, row)))
    ]
    paths: list[list[str]] = [[] for _ in range(width)]
    names = [""] * width
    for depth, level in enumerate(levels):
        has_lower_cell = [any(row[i] for row in levels[depth + 1 :]) for i in range(width)]
        is_continued = [not level[i] and has_lower_cell[i] for i in range(width)] + [False]
        group = ""
        for index, cell in enumerate(level):
            group = group if is_continued[index] else cell
            if group and group not in paths[index]:
                paths[index].append(group)
            # A cell that spans several columns names their group, and not the first of them.
            is_group = has_lower_cell[index] and (is_continued[index + 1] or level.count(cell) > 1)
            if not names[index] and not is_group:
                names[index] = cell
    counts = Counter(names)
    merged = [
        " ".join(x) if counts[name] > 1 else name for name, x in zip(names, paths, strict=True)
    ]
    return merged + header[width:]


def is_unit(cell: str) -> bool:
    if len(cell) == 1:
        return cell in "%g-$€£°"
    return _UNIT_CELL.fullmatch(normalize_characters(cell)) is not None


def _find_named_row(rows: list[Row], expected: ExpectedColumns) -> int | None:
    """Return the first row that mostly consists of a trained model's column names."""
    for index, row in enumerate(rows[:MAX_HEADER_ROW]):
        words = [cell for cell in row if cell and not is_value(cell)]
        count = expected.count_names(words)
        if count and 2 * count > min(sum(map(bool, row)), len(expected.names)) and any(row[1:]):
            return index
    return None


def _mask_digits(cell: str) -> str:
    return re.sub(r"\d[\d.,]*", "0", cell)


class _TopRows:
    """Statistics of the first rows, against which each of them is scored."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.filled_counts = [sum(map(bool, row)) for row in rows]
        used = [row for row in rows if any(row)]
        # The lower half belongs to the table, whatever precedes it.
        body = used[min(len(used) // 2, MAX_HEADER_ROW) :]
        self.usual_count = median_high(sum(map(bool, row)) for row in body)
        self.is_value = cache(is_value)
        self.normalize = cache(normalize_label)
        columns = [i for i in range(len(rows[0])) if any(row[i] for row in used)]
        if len(columns) > _MAX_SCORED_COLUMNS:
            columns = columns[: _MAX_SCORED_COLUMNS // 2] + columns[-_MAX_SCORED_COLUMNS // 2 :]
        self.numeric_columns = [i for i in columns if self._is_numeric([row[i] for row in body])]
        self.label_counts = {
            column: Counter(self.normalize(row[column]) for row in rows if row[column])
            for column in columns
            if column not in self.numeric_columns
        }
        self.patterns = {
            column: Counter(map(_mask_digits, counts))
            for column, counts in self.label_counts.items()
        }
        is_narrow = not self.numeric_columns and len(self.label_counts) <= 2
        self.prose_columns = {
            column
            for column, counts in self.label_counts.items()
            if is_narrow or median_high(len(label.split()) for label in counts) > 3
        }

    def find_first_table_row(self) -> int:
        """Return the first row that is not a title, a comment or a detail of the export."""
        first_filled = next(index for index, count in enumerate(self.filled_counts) if count)
        candidates = range(min(len(self.rows), MAX_HEADER_ROW))
        return next((index for index in candidates if not self._is_title(index)), first_filled)

    def score_row(self, index: int) -> tuple[int, int]:
        """Return the evidence that the row is a header, and the evidence that it is data."""
        row = self.rows[index]
        are_values = list(map(self.is_value, self._get_numeric_cells(row)))
        header_score, data_score = 2 * are_values.count(False), 2 * are_values.count(True)
        copy_count = self.rows.count(row)
        for column, counts in self.label_counts.items():
            if not row[column]:
                continue
            label = self.normalize(row[column])
            has_usual_pattern = self.patterns[column][_mask_digits(label)] > max(2, len(counts) / 2)
            if counts[label] > copy_count or has_usual_pattern:
                data_score += 1
            elif len(counts) - 1 <= (counts.total() - copy_count) / 2:
                header_score += 1
            # A sentence above sentences is data, unless it is a survey question.
            word_count = len(label.split())
            if column in self.prose_columns and word_count > 3 and not label.endswith("?"):
                data_score += 1 + (word_count > 8)
        return header_score, data_score

    def find_best_header(self, first: int) -> int | None:
        """Return the row above the data that names the most columns."""
        candidates: list[int] = []
        for index in range(first, min(len(self.rows), first + MAX_HEADER_ROW)):
            if not self.filled_counts[index]:
                continue
            header_score, data_score = self.score_row(index)
            is_tie = header_score == data_score
            if header_score < data_score or (is_tie and (candidates or data_score > 2)):
                break
            has_more_names = self._count_names(index) > self._count_names(first)
            if candidates and not self.numeric_columns and not has_more_names:
                break
            candidates.append(index)
        return max(candidates, key=self._count_names, default=None)

    def is_numeric_header(self, index: int) -> bool:
        """Return whether a row of numbers names the columns by position, year or wavelength."""
        row, score_name = self.rows[index], column_names.score_target_name
        if any(
            score_name(row[column]) >= column_names.CLASS_NAME_SCORE
            and counts[self.normalize(row[column])] == 1
            for column, counts in self.label_counts.items()
        ) or any(score_name(row[i]) >= column_names.WEAK_NAME_SCORE for i in self.numeric_columns):
            return True
        values = [x.value for cell in self._get_numeric_cells(row) if (x := parse_number(cell))]
        if len(values) < 2 or len(self.rows) < 3 or any(b <= a for a, b in pairwise(values)):
            return False
        cells = [cell for cell in row if cell]
        if len(cells) > 2 and cells == [str(i) for i in range(len(cells))]:
            return True
        header_score, data_score = self.score_row(index)
        is_series = len(values) > 2 or (values[1] - values[0] == 1 and values[0] > 1_900)
        return is_series and data_score == 2 * len(values) and 1 <= header_score <= 3

    def is_header_continuation(self, index: int) -> bool:
        """Return whether a row below the header has units, questions or subcolumn names."""
        row, above = self.rows[index], self.rows[index - 1]
        cells = [cell for cell in row if cell]
        if cells and all(re.fullmatch(r':?[-=]{3,}:?|\{"\w+":.*\}', cell) for cell in cells):
            return True
        if self.numeric_columns and 0 < len(cells) < self.usual_count and all(map(is_unit, cells)):
            return True
        has_subcolumns = any(
            cell and not name for cell, name in zip(row[1:], above[1:], strict=True)
        )
        words = self._get_numeric_cells(row)
        if any(map(self.is_value, words)):
            # Subcolumns may be years, which repeat from group to group.
            is_sparse = len(cells) < self.usual_count and 2 * len(set(cells)) <= len(cells)
            return has_subcolumns and is_sparse and all(map(str.isdigit, cells))
        if words and all(map(is_unit, words)):
            return True
        is_foreign_by_column = {x: self._is_foreign(index, x) for x in self.label_counts if row[x]}
        foreign = words + [
            row[column] for column, is_foreign in is_foreign_by_column.items() if is_foreign
        ]
        known_count = list(is_foreign_by_column.values()).count(False)
        if has_subcolumns:
            # The subcolumns of a multiple-choice question are named after their one value.
            return len(foreign) >= 2
        is_descriptive = any(len(cell.split()) > 2 or cells.count(cell) > 1 for cell in foreign)
        has_question = any(cell.endswith("?") and cell[:1].isalpha() for cell in foreign)
        min_count = 2 if words or is_descriptive else 4
        return known_count == 0 and (has_question or len(foreign) >= min_count)

    def _is_foreign(self, index: int, column: int) -> bool | None:
        """Return whether a cell is none of its column's recurring labels, or None without any."""
        below = Counter(
            self.normalize(row[column]) for row in self.rows[index + 1 :] if row[column]
        )
        singleton_count = sum(count == 1 for count in below.values())
        is_closed = len(below) <= 0.6 * below.total() and singleton_count <= 2 + below.total() / 50
        if below.total() < 5 or not is_closed:
            return None
        return self.normalize(self.rows[index][column]) not in below

    def _is_numeric(self, cells: list[str]) -> bool:
        cells = [cell for cell in cells if cell and cell not in NUMERIC_NA_VALUES]
        cells = cells[:: 1 + len(cells) // 60]
        return bool(cells) and sum(map(self.is_value, cells)) >= 0.5 * len(cells)

    def _get_numeric_cells(self, row: Row) -> list[str]:
        cells = (row[column] for column in self.numeric_columns)
        return [cell for cell in cells if cell and cell not in NUMERIC_NA_VALUES]

    def _count_names(self, index: int) -> int:
        return len({cell for cell in self.rows[index] if cell and not is_unit(cell)})

    def _is_title(self, index: int) -> bool:
        row, filled_count = self.rows[index], self.filled_counts[index]
        if not filled_count or row[0].startswith("```"):
            return True
        opening = next(filter(None, row))
        if filled_count >= self.usual_count:
            return opening.endswith(":") and not any(cell.endswith(":") for cell in row[1:])
        if opening.startswith(("# ", "//")) or opening.endswith(":"):
            return True
        has_number = any(map(parse_number, self._get_numeric_cells(row)))
        if self.is_value(opening) and (filled_count > 1 or has_number):
            return False
        if self.usual_count == len(row) == 2 and not row[0]:
            return False  # The header above a saved index and one column.
        if filled_count == 1:
            return True
        data_score = self.score_row(index)[1]
        is_detached = 0 in self.filled_counts[index + 1 : index + 8] and data_score < 2
        return (filled_count <= self.usual_count / 2 and data_score < 3) or (
            is_detached and not row[-1] and filled_count == 2
        )
