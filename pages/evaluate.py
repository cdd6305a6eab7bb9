"""The Evaluate page."""

from gnb.ui.views.evaluate.page import render_page

render_page()
