"""The options of the Learn page."""

from enum import StrEnum

from gnb.exercises.exercise import ExerciseKind, ExerciseSize, ExerciseSpec
from gnb.i18n import N_
from gnb.lesson.edits import TableEdits, format_edits, parse_edits
from gnb.ui.options.shared import (
    MAX_SEED,
    get_features,
)
from gnb.ui.options.types import (
    DataOption,
    Option,
    make_choice_option,
    make_flag_option,
    make_name_option,
    make_number_option,
)
from gnb.ui.pages import Page


class LearnTab(StrEnum):
    LESSON = N_("Worked example")
    EXERCISES = N_("Exercises")


class LessonStep(StrEnum):
    BAYES_RULE = N_("Bayes' rule")
    PRIORS = N_("Priors")
    DISTRIBUTIONS = N_("Distributions")
    LIKELIHOODS = N_("Likelihoods")
    PRODUCT = N_("Product")
    LOG_SUM = N_("Logs")
    POSTERIOR = N_("Normalising")
    USAGE = N_("When to use it")


class LessonData(StrEnum):
    FLOWERS = N_("Fifteen flowers")
    COMMUTES = N_("Ten commutes")
    MESSAGES = N_("Five messages")
    CURRENT = N_("Current data")
    OWN = N_("Your table")


class Divisor(StrEnum):
    N = N_("σ² by n")
    N_MINUS_ONE = N_("by n − 1")

    @property
    def ddof(self) -> int:
        return int(self is Divisor.N_MINUS_ONE)


LEARN_TAB = make_choice_option("learn", list(LearnTab), Page.LEARN)
LESSON_STEP = make_choice_option(
    "step",
    list(LessonStep),
    Page.LEARN,
    {
        **dict.fromkeys(["Bell curves", "Gaussians", "Counts"], LessonStep.DISTRIBUTIONS),
        **dict.fromkeys(["Densities", "Probabilities"], LessonStep.LIKELIHOODS),
    },
)
LESSON_DATA = make_choice_option("lesson", list(LessonData), Page.LEARN)
LESSON_FEATURE = Option[str | None](
    "feature", None, lambda text: text.removesuffix(" (cm)"), page=Page.LEARN
)
CURRENT_LESSON_FEATURE = make_name_option("term", get_features, Page.LEARN)
LESSON_EDITS = Option("edits", TableEdits(), parse_edits, format_edits, Page.LEARN)
CURRENT_LESSON_EDITS = DataOption(
    "data_edits",
    TableEdits(),
    lambda texts, _: parse_edits(texts[-1]),
    lambda edits, _: [format_edits(edits)],
    Page.LEARN,
)
DIVISOR = make_choice_option("divisor", list(Divisor), Page.LEARN)
SMOOTHS_PRIOR = make_flag_option("smooth_prior", False, Page.LEARN)

EXERCISE_KIND = make_choice_option("kind", list(ExerciseKind), Page.LEARN)
EXERCISE_SIZE = make_choice_option("size", list(ExerciseSize), Page.LEARN)
EXERCISE_SEED = make_number_option("exercise", ExerciseSpec().seed, 0, MAX_SEED, Page.LEARN)
EXERCISE_SMOOTHING = make_flag_option("laplace", ExerciseSpec().uses_smoothing, Page.LEARN)
IS_STUDENT = make_flag_option("student", False, Page.LEARN)
