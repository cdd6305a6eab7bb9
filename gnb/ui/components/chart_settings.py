"""What every chart takes from the page: Plotly's config, the font size, the theme and labels."""

from gnb.i18n import _
from gnb.playground.scenes import DATA_SCENE
from gnb.plot.theme import Spec, Theme
from gnb.ui.options import shared
from gnb.ui.pages import Page
from gnb.ui.state import AppState, get_state

# chart.js replaces these with the values of Streamlit's CSS variables.
_THEME = Theme(text_color="var(--st-text-color)", background_color="var(--st-background-color)")
FONT_SIZE, LARGE_FONT_SIZE = 13, 18


def _get_data_name(state: AppState) -> str:
    scene_name = state.tab.playground.editor.scene_name
    is_scene = state.page is Page.PLAYGROUND and scene_name != DATA_SCENE
    return scene_name if is_scene else state.dataset.name


def build_chart_settings() -> Spec:
    """Return the `ChartSettings` of `gnb/live/static/chart.js`."""
    state = get_state()
    return {
        # The handles on the axes would catch a swipe that is meant to scroll the page.
        "config": {
            "displayModeBar": False,
            "showAxisDragHandles": False,
            "doubleClick": False,
            "showTips": False,
        },
        "fontSize": LARGE_FONT_SIZE if state.get_option(shared.LARGE_TYPE) else FONT_SIZE,
        "template": _THEME.build_template(),
        "dataName": _get_data_name(state),
        "labels": {
            "zoom": _("Zoom to a box"),
            "resetZoom": _("Reset zoom"),
            "fullScreen": _("Full screen"),
            "svg": _("Download as SVG"),
            "png": _("Download as PNG"),
        },
    }
