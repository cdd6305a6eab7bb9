"""The Learn page."""

from gnb.ui.views.learn.page import render_page

render_page()
