"""The lesson's own tables, in the active language."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from gnb.data import Role, load_builtin
from gnb.i18n import N_, _
from gnb.lesson.cells import QUESTION_MARK
from gnb.lesson.table import LessonTable

# Translators: a message is a list of these words. Translate each as one word without spaces.
SPAM_WORDS = (N_("prize"), N_("cash"), N_("click"), N_("offer"))
NORMAL_WORDS = (N_("meeting"), N_("lunch"), N_("today"), N_("homework"))
MESSAGE_COLUMNS = (N_("message"), N_("folder"))
SPAM, INBOX = N_("junk"), N_("inbox")
_SUNNY, _CLOUDY, _RAINY = N_("sunny"), N_("cloudy"), N_("rainy")
_CALM, _WINDY = N_("calm"), N_("windy")
_EARLY, _LATE = N_("early"), N_("late")
_BIKE, _BUS = N_("bike"), N_("bus")


@dataclass(frozen=True)
class TableTemplate:
    """A table whose column names and words are message ids. The last column is the class.

    A cell that is not one of `words` is translated word by word.
    """

    columns: Sequence[str]
    roles: Sequence[Role]
    rows: Sequence[Sequence[str]]
    words: Sequence[str]

    def translate_cell(self, cell: str) -> str:
        return _replace_words(cell, {word: _(word) for word in self.words})

    def restore_cell(self, cell: str) -> str:
        """Return the message ids of a translated `cell`, which mean the same in any language."""
        return _replace_words(cell, {_(word): word for word in self.words})

    def build_table(self) -> LessonTable:
        rows = [list(map(self.translate_cell, row)) for row in self.rows]
        frame = pd.DataFrame(rows, columns=list(map(_, self.columns)), dtype="str")
        return LessonTable(frame, len(self.columns) - 1, [*self.roles, Role.CATEGORY])


def _replace_words(cell: str, replacements: dict[str, str]) -> str:
    return replacements.get(cell) or " ".join(replacements.get(x, x) for x in cell.split(" "))


def build_flower_template() -> TableTemplate:
    flowers = LessonTable.from_dataset(load_builtin("Fifteen flowers"))
    return TableTemplate(
        (
            N_("sepal length"),
            N_("sepal width"),
            N_("petal length"),
            N_("petal width"),
            N_("species"),
        ),
        [Role.NUMBER] * 4,
        [*flowers.get_cells(flowers.frame.index), ("7.1", "3.2", "5.3", "1.8", QUESTION_MARK)],
        (N_("setosa"), N_("versicolor"), N_("virginica")),
    )


def build_commute_template() -> TableTemplate:
    """No cyclist saw rain. That count of 0 overrules two features that favor the bike."""
    return TableTemplate(
        (N_("sky"), N_("wind"), N_("start"), N_("transport")),
        [Role.CATEGORY] * 3,
        [
            (_SUNNY, _CALM, _EARLY, _BIKE),
            (_SUNNY, _CALM, _EARLY, _BIKE),
            (_CLOUDY, _CALM, _EARLY, _BIKE),
            (_SUNNY, _WINDY, _EARLY, _BIKE),
            (_CLOUDY, _CALM, _LATE, _BIKE),
            (_CLOUDY, _CALM, _EARLY, _BIKE),
            (_RAINY, _WINDY, _LATE, _BUS),
            (_RAINY, _CALM, _LATE, _BUS),
            (_CLOUDY, _WINDY, _EARLY, _BUS),
            (_SUNNY, _WINDY, _LATE, _BUS),
            (_RAINY, _CALM, _EARLY, QUESTION_MARK),
        ],
        (_SUNNY, _CLOUDY, _RAINY, _CALM, _WINDY, _EARLY, _LATE, _BIKE, _BUS),
    )


def build_message_template() -> TableTemplate:
    return TableTemplate(
        MESSAGE_COLUMNS,
        [Role.TEXT],
        [
            ("cash prize click", SPAM),
            ("prize prize today", SPAM),
            ("meeting today", INBOX),
            ("lunch meeting today", INBOX),
            ("lunch cash", INBOX),
            ("prize cash today", QUESTION_MARK),
        ],
        (*SPAM_WORDS, *NORMAL_WORDS, SPAM, INBOX),
    )
