"""An exercise: what a teacher chooses, and the table that follows from it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from gnb.i18n import N_, _
from gnb.inspection.worked_example import WorkedExample
from gnb.lesson.builtin import TableTemplate
from gnb.lesson.table import EditedTable
from gnb.lesson.training import Conventions, train_lesson_model


class ExerciseKind(StrEnum):
    GAUSSIAN = N_("Gaussian")
    CATEGORICAL = N_("Categorical")
    MIXED = N_("Mixed")
    TEXT = N_("Text")

    @property
    def has_numbers(self) -> bool:
        return self in (ExerciseKind.GAUSSIAN, ExerciseKind.MIXED)

    @property
    def has_counts(self) -> bool:
        return self is not ExerciseKind.GAUSSIAN


class ExerciseSize(StrEnum):
    SMALL = N_("Small")
    MEDIUM = N_("Medium")
    LARGE = N_("Large")


class ExerciseSpec(NamedTuple):
    """Everything that decides an exercise. The language does not."""

    kind: ExerciseKind = ExerciseKind.GAUSSIAN
    size: ExerciseSize = ExerciseSize.SMALL
    seed: int = 1
    ddof: int = 0
    uses_smoothing: bool = True

    @property
    def conventions(self) -> Conventions:
        return Conventions(self.ddof, float(self.uses_smoothing))


@dataclass(frozen=True)
class Exercise:
    """The last row of `template` is the question. `story` is a message id."""

    spec: ExerciseSpec
    story: str
    template: TableTemplate

    def build_rows(self) -> list[list[str]]:
        """Return the header and the rows in the active language."""
        table = self.template.build_table()
        return [table.columns, *table.get_cells(table.frame.index)]

    def build_worked_example(self) -> WorkedExample:
        """Return the library's calculation, with names in the active language."""
        table = EditedTable(self.template.build_table())
        model = train_lesson_model(table.build_dataset(), self.spec.conventions)
        return model.build_worked_example(table.build_question())

    def format_title(self) -> str:
        kind, size, seed = self.spec[:3]
        return _(
            "Naive Bayes exercise {seed} ({kind}, {size})", seed=seed, kind=_(kind), size=_(size)
        )

    def list_instructions(self) -> list[str]:
        """Return the task, and the conventions that it needs."""
        kind, sentences = self.spec.kind, [_(self.story)]
        sentences.append(_("Use naive Bayes to classify the row whose class is “?”."))
        if kind.has_numbers:
            sentences.append(
                _("Model each number by a Gaussian, and divide its variance by n − 1.")
                if self.spec.ddof
                else _("Model each number by a Gaussian, and divide its variance by n.")
            )
        if kind is ExerciseKind.TEXT:
            sentences.append(_("Count each listed word every time that it occurs."))
        if kind.has_counts:
            sentences.append(
                _("Add 1 to each count (Laplace smoothing), but do not smooth the priors.")
                if self.spec.uses_smoothing
                else _("Do not smooth the counts.")
            )
        return [*sentences, _("Give fractions, or decimals with at least 3 significant digits.")]
