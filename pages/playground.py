"""The Playground page."""

from gnb.ui.views.playground.page import render_page

render_page()
