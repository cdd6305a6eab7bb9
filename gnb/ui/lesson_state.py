"""What a visitor has entered on the Learn page that no link may hold."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gnb.exercises.exercise import ExerciseSpec
from gnb.exercises.steps import StepKey
from gnb.lesson.edits import TableEdits
from gnb.lesson.table import LessonTable


@dataclass
class LessonState:
    """Every field is replaced and never mutated, so a shallow copy is independent.

    `upload_edits` has at most one entry, whose key is the token of the upload's `Source`.
    `followed_upload` is the token of the last `File` that the lesson switched to.
    """

    pasted_text: str = ""
    has_header: bool | None = None
    own_table: LessonTable | None = None
    own_edits: TableEdits = field(default_factory=TableEdits)
    upload_edits: Mapping[str, TableEdits] = frozendict()
    followed_upload: str | None = None
    answers: Mapping[ExerciseSpec, Mapping[StepKey, str]] = frozendict()
    predictions: Mapping[ExerciseSpec, int | None] = frozendict()
