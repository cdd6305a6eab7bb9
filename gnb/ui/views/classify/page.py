"""What is this row, and why?"""

from gnb.ui.components.inputs import render_tabs
from gnb.ui.options.classify import CLASSIFY_TAB, ClassifyTab
from gnb.ui.views.classify.batch import render_batch_prediction
from gnb.ui.views.classify.nomogram import render_current_nomogram
from gnb.ui.views.classify.single import render_single_prediction


def render_page() -> None:
    render_tabs(
        CLASSIFY_TAB,
        {
            ClassifyTab.ONE_ROW: render_single_prediction,
            ClassifyTab.NOMOGRAM: render_current_nomogram,
            ClassifyTab.WHOLE_FILE: render_batch_prediction,
        },
    )
