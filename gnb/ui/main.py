"""One run of the app: link, sidebar, page."""

from pathlib import Path

import streamlit as st

from gnb.ui import link
from gnb.ui.components.feedback import report_errors
from gnb.ui.data_source import load_source_without_controls, select_source
from gnb.ui.navigation import render_navigation
from gnb.ui.page_style import render_page_style
from gnb.ui.pages import Page
from gnb.ui.sidebar import render_settings
from gnb.ui.state import TabState, get_state
from gnb.ui.tab_storage import get_tab_value


def render_app(pages_directory: Path) -> None:
    st.set_page_config(page_icon="🌸", layout="wide")
    state = get_state()
    # Before the menu exists: a click on it would interrupt this run and drop the parameters.
    link.read_link(state)
    page = render_navigation(state, pages_directory)
    render_page_style(state)
    notices = st.container()
    # The Playground has its own points and model, so the sidebar's controls do not apply to it.
    # It also writes its own link, once it has set its options from the drawing.
    if has_controls := state.page is not Page.PLAYGROUND:
        menu_area, settings_area, upload_area = (st.sidebar.container(gap=12) for _ in range(3))
    with notices:
        state.tab = get_tab_value(TabState)
        if has_controls:
            select_source(state, menu_area, upload_area)
        else:
            load_source_without_controls(state)
        link.read_data_options(state)
        link.render_link_notice(state)
    # Learn has its own conventions and trains on all rows, so it takes only the data.
    if has_controls and state.page is not Page.LEARN:
        with settings_area:
            state.settings = render_settings(state)
        link.write_link(state)
    with report_errors():
        page.run()
