"""The pages, and moving between them."""

from pathlib import Path

import streamlit as st

from gnb.i18n import _
from gnb.inspection.rows import Row
from gnb.ui.link import build_link_parameters
from gnb.ui.options import shared
from gnb.ui.options.classify import CLASSIFY_TAB, ClassifyTab
from gnb.ui.options.shared import CurrentRow
from gnb.ui.pages import Page
from gnb.ui.state import AppState, get_state


def render_navigation(state: AppState, pages_directory: Path) -> st.Page:
    """Show the page menu, and return the page to run."""
    state.pages = {
        page: st.Page(
            pages_directory / f"{page.name.lower()}.py",
            title=_(page),
            default=page is Page.OVERVIEW,
        )
        for page in Page
    }
    selected = st.navigation(list(state.pages.values()), position="top")
    state.page = next(page for page, each in state.pages.items() if each.title == selected.title)
    return selected


def render_page_link(page: Page, label: str, icon: str) -> None:
    state = get_state()
    parameters = build_link_parameters(state, page)
    st.page_link(state.pages[page], label=label, icon=icon, query_params=parameters)


def open_in_classify(values: Row, row_index: int | None = None) -> None:
    state = get_state()
    state.set_option(shared.ROW, CurrentRow(values, row_index))
    state.set_option(CLASSIFY_TAB, ClassifyTab.ONE_ROW)
    st.switch_page(state.pages[Page.CLASSIFY])
