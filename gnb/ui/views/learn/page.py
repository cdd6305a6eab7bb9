"""How is the answer worked out, number by number?"""

from gnb.i18n import use_names
from gnb.ui.components.inputs import render_tabs
from gnb.ui.link import write_link
from gnb.ui.options.learn import LEARN_TAB, LESSON_DATA, LearnTab, LessonData
from gnb.ui.state import get_state
from gnb.ui.views.learn.exercises import render_exercises
from gnb.ui.views.learn.lesson import render_lesson
from gnb.ui.views.learn.table_source import follow_sidebar_data


def render_page() -> None:
    state = get_state()
    follow_sidebar_data(state)
    write_link(state)
    # Any other table has its own names, which can spell those of the sidebar's data.
    is_current = state.get_option(LESSON_DATA) is LessonData.CURRENT
    with use_names(state.dataset.builtin_names if is_current else frozenset()):
        render_tabs(
            LEARN_TAB, {LearnTab.LESSON: render_lesson, LearnTab.EXERCISES: render_exercises}
        )
