"""The Data page."""

from gnb.ui.views.data.page import render_page

render_page()
