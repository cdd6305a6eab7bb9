"""Figures for a page that loads nothing else."""

from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from gnb.plot.layout import FigureSpec
from gnb.plot.theme import Theme


def get_plotly_script() -> str:
    """Return the source of plotly.js."""
    return str(get_plotlyjs())


def serialize_figure(spec: FigureSpec) -> str:
    """Return the JSON that `Plotly.newPlot` takes, in the light theme."""
    return str(to_json_plotly(spec.to_dict(Theme())))
