"""What was read, and which column plays which role?"""

from collections.abc import Callable
from functools import partial

from gnb.ui.components.inputs import render_tabs
from gnb.ui.options.data import DATA_TAB, DataTab
from gnb.ui.state import get_state
from gnb.ui.views.data.columns import render_columns
from gnb.ui.views.data.file import render_file
from gnb.ui.views.data.names import render_names
from gnb.ui.views.data.rows import render_rows, render_summary
from gnb.ui.views.saved_model import render_model_summary


def render_page() -> None:
    state = get_state()
    upload = state.tab.latest_upload
    if (saved := state.source.saved_model) and not (upload and upload.error):
        render_model_summary(saved)
        return
    if upload is None or (state.source.is_builtin and not upload.error):
        render_summary(state.dataset, is_builtin=True)
        render_rows(state.dataset)
        return
    views: dict[DataTab, Callable[[], None]] = {}
    if upload.table:
        views[DataTab.COLUMNS] = partial(render_columns, upload)
    usable = state.tab.usable_upload
    if upload.table and usable and usable.source and usable.table is upload.table:
        views[DataTab.NAMES] = partial(render_names, upload, usable.source.dataset)
    views[DataTab.FILE] = partial(render_file, upload)
    if not upload.error:
        render_summary(state.dataset, is_builtin=False)
        views[DataTab.ROWS] = partial(render_rows, state.dataset)
    render_tabs(DATA_TAB, views)
