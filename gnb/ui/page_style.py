"""The few styles that Streamlit's theme cannot express, and the switch for large type."""

from pathlib import Path

import streamlit as st

from gnb.formatting import quote_css_string
from gnb.i18n import _
from gnb.ui.options import shared
from gnb.ui.pages import Page
from gnb.ui.state import AppState

_STYLE_SHEET = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
# The page's margins are in rem, and would take the room that the larger text needs.
_LARGE_TYPE_RULE = """
html:root { font-size: 20px; }
[data-testid="stMainBlockContainer"][data-testid] { padding-inline: min(1.25rem, 3vw); }
"""
# Streamlit keeps an empty sidebar for one run after a page switch. On a phone it has the menu.
_NO_SIDEBAR_RULE = """
@media (width >= 768px) {
  [data-testid="stSidebar"][data-testid], [data-testid="stExpandSidebarButton"][data-testid] {
    display: none;
  }
}
"""


def render_page_style(state: AppState) -> None:
    name = quote_css_string(_("Naive Bayes explorer"))
    rules = _LARGE_TYPE_RULE if state.get_option(shared.LARGE_TYPE) else ""
    rules += _NO_SIDEBAR_RULE if state.page is Page.PLAYGROUND else ""
    st.html(f"<style>:root {{ --app-name: {name}; }}{_STYLE_SHEET}{rules}</style>")
