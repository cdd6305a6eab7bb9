"""Homework tables, and a catalog that stands in for a translation."""

from contextlib import contextmanager
from gettext import NullTranslations
from unittest.mock import patch

from gnb.lesson.pasted import read_pasted_table
from gnb.lesson.table import EditedTable
from gnb.lesson.training import Conventions, train_lesson_model

BINARY_ROWS = ["000+", "001-", "011-", "011-", "001+", "101+", "101-", "101-", "111+", "101+"]
BINARY_TABLE = "\n".join("\t".join(row) for row in ["ABCy", *BINARY_ROWS, "101?"])
_HAN_START, _HAN_COUNT = 0x4E00, 20_000


def work_table(table, **conventions):
    """Return the worked example of pasted text, a `LessonTable` or an `EditedTable`."""
    table = read_pasted_table(table) if isinstance(table, str) else table
    table = table if isinstance(table, EditedTable) else EditedTable(table)
    model = train_lesson_model(table.build_dataset(), Conventions(**conventions))
    return model.build_worked_example(table.build_question())


class _HanTranslations(NullTranslations):
    """Turns each lower-case word into Han characters, in reversed alphabetical order."""

    def gettext(self, message):
        if not (message.isalpha() and message.islower()):
            return message
        return "".join(chr(_HAN_START + _HAN_COUNT - ord(letter)) for letter in message[:4])


@contextmanager
def use_han_words():
    with patch("gnb.i18n._load_translations", return_value=_HanTranslations()):
        yield
