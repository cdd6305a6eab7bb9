"""A lesson's table, and the training rows and the question that it holds after edits."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from gnb.data import MAX_CLASSES, DataError, Dataset, Role
from gnb.data.dataset import build_feature_frame
from gnb.formatting import quote_text
from gnb.i18n import Message
from gnb.inspection.rows import FeatureValue, Row
from gnb.lesson.cells import (
    QUESTION_MARK,
    QUESTION_MARKS,
    convert_column,
    format_cell,
    match_spelling,
    parse_cell,
)
from gnb.lesson.edits import TableEdits

_MAX_QUESTION_ROWS = 200
_MAX_LISTED_CATEGORIES = 1_000


@dataclass(frozen=True, eq=False)
class LessonTable:
    """`frame` has a RangeIndex and includes the class column. `roles` has one entry per column."""

    frame: pd.DataFrame = field(repr=False)
    target_index: int
    roles: Sequence[Role]
    messages: Sequence[Message] = ()

    @classmethod
    def from_dataset(cls, dataset: Dataset, frame: pd.DataFrame | None = None) -> LessonTable:
        """`frame` is the file that `dataset` came from. Its rows without a class are questions."""
        features = dataset.features
        labels = pd.Series(pd.Categorical.from_codes(dataset.labels.codes, dataset.class_names))
        if frame is None:
            frame = features.reset_index(drop=True)
        else:
            renames = dataset.conventions.column_names if dataset.conventions else {}
            frame = frame.rename(columns=renames)
            labels = labels.set_axis(features.index - 1).reindex(frame.index)
            if labels.hasnans:
                labels = labels.astype("str").fillna(QUESTION_MARK)
            # Words that were made numbers on request are converted in `dataset` alone.
            converted = frame.columns[[dtype.kind not in "fi" for dtype in frame.dtypes]]
            numbers = features[features.columns.intersection(converted)].select_dtypes("number")
            for name, column in numbers.set_axis(features.index - 1).items():
                fallback = pd.to_numeric(frame[name].astype("str"), errors="coerce")
                frame[name] = column.combine_first(fallback)
        frame[dataset.target] = labels
        types = {**dataset.feature_types, dataset.target: Role.CATEGORY}
        roles = [Role(types.get(name, Role.IGNORE)) for name in frame.columns]
        return cls(frame, frame.columns.get_loc(dataset.target), roles)

    @cached_property
    def columns(self) -> list[str]:
        return self.frame.columns.tolist()

    def get_cells(self, rows: Sequence[int], columns: Sequence[int] = ()) -> list[list[str]]:
        """Return the cells of `rows` as text, by default in all columns."""
        frame = self.frame.iloc[:, list(columns)] if columns else self.frame
        values = frame.iloc[list(rows)].to_numpy(dtype=object)
        return [list(map(format_cell, row)) for row in values]


@dataclass(frozen=True, eq=False)
class EditedTable:
    """A `base` table with `edits` applied, without a copy of it.

    A `base` without a question gets one more row: `default_question`, or a copy of its first row.
    """

    base: LessonTable
    edits: TableEdits = field(default_factory=TableEdits)
    default_question: Row | None = None

    @property
    def columns(self) -> list[str]:
        return self.base.columns

    @cached_property
    def target_index(self) -> int:
        index = self.edits.target_index
        if index is not None and 0 <= index < len(self.columns):
            return index
        return self.base.target_index

    def get_role(self, column_index: int) -> Role:
        return self.edits.roles.get(column_index, self.base.roles[column_index])

    @cached_property
    def feature_indices(self) -> list[int]:
        return [
            index
            for index in range(len(self.columns))
            if index != self.target_index and self.get_role(index) is not Role.IGNORE
        ]

    @cached_property
    def _base_questions(self) -> list[int]:
        labels = self.base.frame.iloc[:, self.target_index]
        return np.flatnonzero(labels.isin(QUESTION_MARKS)).tolist()

    @cached_property
    def _changed_rows(self) -> dict[int, list[str]]:
        """All cells of each row that is edited or added."""
        row_count, column_count = self.base.frame.shape
        indices = sorted({row for row, _ in self.edits.cells if row < row_count})
        rows = dict(zip(indices, self.base.get_cells(indices), strict=True))
        if not self._base_questions:
            rows[row_count] = self._build_default_question()
        for (row, column), cell in self.edits.cells.items():
            if column < column_count:
                rows.setdefault(row, [""] * column_count)[column] = cell.strip()
        return {row: rows[row] for row in sorted(rows.keys() - self.edits.deleted_rows)}

    def _build_default_question(self) -> list[str]:
        if self.default_question is None:
            [cells] = self.base.get_cells([0])
        else:
            cells = [format_cell(self.default_question.get(name)) for name in self.columns]
        for index in range(len(cells)):
            if self.base.roles[index] is Role.IGNORE and index not in self.edits.roles:
                cells[index] = ""
        cells[self.target_index] = QUESTION_MARK
        return cells

    @cached_property
    def rows(self) -> np.ndarray:
        """The indices of the rows that are not deleted."""
        row_count = len(self.base.frame)
        is_kept = np.ones(row_count, dtype=bool)
        is_kept[[row for row in self.edits.deleted_rows if 0 <= row < row_count]] = False
        added = [row for row in self._changed_rows if row >= row_count]
        return np.append(np.flatnonzero(is_kept), np.array(added, dtype=np.intp))

    @property
    def next_row(self) -> int:
        """An index that no row has had."""
        used = [len(self.base.frame), *self._changed_rows, *self.edits.deleted_rows]
        return max(used) + 1

    def get_cells(self, rows: Sequence[int], columns: Sequence[int] = ()) -> list[list[str]]:
        changed, indices = self._changed_rows, columns or range(len(self.columns))
        unchanged = iter(self.base.get_cells([x for x in rows if x not in changed], columns))
        return [[changed[x][i] for i in indices] if x in changed else next(unchanged) for x in rows]

    @cached_property
    def question_rows(self) -> list[int]:
        """The rows whose class is "?". Of very many, the last ones."""
        rows = set(self._base_questions) - self._changed_rows.keys() - self.edits.deleted_rows
        changed = self._changed_rows.items()
        rows.update(row for row, cells in changed if cells[self.target_index] in QUESTION_MARKS)
        return sorted(rows)[-_MAX_QUESTION_ROWS:]

    @property
    def question_row(self) -> int | None:
        """The chosen question, or else the last, so that a newly typed one is answered."""
        if self.edits.question_row in self.question_rows:
            return self.edits.question_row
        return max(self.question_rows, default=None)

    @cached_property
    def question_cells(self) -> list[str]:
        row = self.question_row
        return [""] * len(self.columns) if row is None else self.get_cells([row])[0]

    def edit_question(self, column_index: int, cell: str) -> TableEdits:
        """Return the edits with one cell of the question set. A deleted question is added again."""
        if (row := self.question_row) is not None:
            return self.edits.set_cells({(row, column_index): cell})
        row = self.next_row
        return self.edits.set_cells(
            {(row, column_index): cell, (row, self.target_index): QUESTION_MARK}
        )

    def list_categories(self, column_index: int) -> list[str]:
        """Return the distinct cells of a column, in their order of appearance."""
        distinct = self.base.frame.iloc[:, column_index].unique()[:_MAX_LISTED_CATEGORIES]
        changed = (cells[column_index] for cells in self._changed_rows.values())
        cells = dict.fromkeys([*map(format_cell, distinct), *changed])
        return [cell for cell in cells if cell and cell not in QUESTION_MARKS]

    @cached_property
    def _changed_training_rows(self) -> Mapping[int, list[str]]:
        return {
            row: cells
            for row, cells in self._changed_rows.items()
            if cells[self.target_index] not in ("", *QUESTION_MARKS)
        }

    @property
    def training_signature(self) -> object:
        """A value that is equal for two edits of `base` if `build_dataset` gives the same."""
        replaced = {row for row in self._changed_rows if row < len(self.base.frame)}
        removed = (replaced | self.edits.deleted_rows).difference(self._base_questions)
        return self._changed_training_rows, removed, self.edits.roles, self.target_index

    def build_dataset(self) -> Dataset:
        """Return every row that has a class. A row without one does not count yet."""
        if not self.feature_indices:
            raise DataError(
                Message(
                    "no_lesson_features",
                    "The table needs a column besides the class. Switch one on under Columns.",
                )
            )
        frame = self._build_training_frame()
        target = self.columns[self.target_index]
        labels = pd.Categorical(convert_column(frame[target], Role.CATEGORY))
        _validate_class_count(len(labels.categories), target)
        has_label = labels.codes >= 0
        frame = frame if has_label.all() else frame[has_label]
        values = {
            self.columns[index]: convert_column(frame[self.columns[index]], self.get_role(index))
            for index in self.feature_indices
        }
        return Dataset("", build_feature_frame(values, frame.index + 1), labels[has_label], target)

    def _build_training_frame(self) -> pd.DataFrame:
        frame = self.base.frame
        removed = [*self._base_questions, *self._changed_rows, *self.edits.deleted_rows]
        is_removed = frame.index.isin(removed)
        frame = frame[~is_removed] if is_removed.any() else frame
        if not (rows := self._changed_training_rows):
            return frame
        changed = pd.DataFrame(list(rows.values()), list(rows), self.columns)
        # "Setosa" typed into a new row means the existing class "setosa".
        target = self.columns[self.target_index]
        classes = list(map(format_cell, frame[target].unique()))
        changed[target] = [match_spelling(cell, classes) for cell in changed[target]]
        numbers = {
            name: convert_column(changed[name], Role.NUMBER)
            for index in self.feature_indices
            if self.get_role(index) is Role.NUMBER
            and frame[name := self.columns[index]].dtype.kind in "fi"
        }
        columns = {name: numbers.get(name, changed[name]) for name in self.columns}
        return pd.concat([frame, pd.DataFrame(columns, changed.index)]).sort_index()

    def build_question(self) -> Row:
        """Return the values of the row to classify."""
        row: dict[Hashable, FeatureValue] = {}
        for index in self.feature_indices:
            name, role, cell = self.columns[index], self.get_role(index), self.question_cells[index]
            row[name] = parse_cell(cell, role, name)
        return row


def _validate_class_count(class_count: int, target: str) -> None:
    if class_count < 2:
        raise DataError(Message("one_class", "The table needs rows of at least two classes."))
    if class_count > MAX_CLASSES:
        raise DataError(
            Message(
                "too_many_lesson_classes",
                "The column {column} has more than {limit} classes. "
                "Choose another class column under Columns.",
                column=quote_text(target),
                limit=MAX_CLASSES,
            )
        )
