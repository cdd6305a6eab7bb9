"""The Compare page."""

from gnb.ui.views.compare.page import render_page

render_page()
