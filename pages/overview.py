"""The Overview page."""

from gnb.ui.views.overview.page import render_page

render_page()
