"""The Features page."""

from gnb.ui.views.features.page import render_page

render_page()
