"""The Classify page."""

from gnb.ui.views.classify.page import render_page

render_page()
