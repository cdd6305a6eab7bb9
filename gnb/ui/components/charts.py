"""Showing the figures of `gnb.plot`."""

from gnb.live.messages import Frame
from gnb.live.text import parse_markdown
from gnb.plot.layout import FigureSpec
from gnb.ui.components.live import PANEL_MODULE, LiveChannel, render_live_view

_STATIC_CHANNEL = LiveChannel("static", {})


def build_chart_frame(spec: FigureSpec, caption: str) -> Frame:
    """Return a panel's frame. The visitor's zoom lasts until an axis or a trace is renamed."""
    titles = [axis.get("title") for axis in spec.layout.values() if isinstance(axis, dict)]
    names = dict.fromkeys(trace.get("name") for trace in spec.data)
    layout = {"uirevision": f"{titles}{list(names)}"} | spec.layout
    return {"figure": FigureSpec(spec.data, layout), "caption": parse_markdown(caption)}


def render_chart(spec: FigureSpec, name: str, caption: str) -> None:
    """Show a chart with its toolbar, and one line of Markdown on how to read it.

    It is a live view without input, so that a page loads Plotly once and all charts behave alike.
    """
    frame = build_chart_frame(spec, caption)
    render_live_view(
        PANEL_MODULE, f"chart-{name}", _STATIC_CHANNEL, lambda _value: frame, {"name": name}
    )
