"""One HTML file that describes an experiment and needs no network."""

from collections.abc import Sequence
from importlib.resources import files

import jinja2
import pandas as pd

import gnb
from gnb.experiment import Experiment
from gnb.export.report_blocks import Chart, Code, Notes
from gnb.export.report_sections import build_sections
from gnb.i18n import Message, _
from gnb.live.text import parse_markdown
from gnb.model_selection import ProgressCallback, ignore_progress
from gnb.plot.embedding import get_plotly_script, serialize_figure

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.PackageLoader("gnb.export"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters.update(spans=parse_markdown, figure_json=serialize_figure)
_ENVIRONMENT.tests.update(
    chart=lambda block: isinstance(block, Chart),
    code=lambda block: isinstance(block, Code),
    notes=lambda block: isinstance(block, Notes),
    table=lambda block: isinstance(block, pd.DataFrame),
)


def write_report(
    experiment: Experiment,
    loader_code: str,
    messages: Sequence[Message] = (),
    *,
    include_rows: bool = False,
    progress: ProgressCallback = ignore_progress,
) -> str:
    """Return the report as HTML.

    Parameters
    ----------
    experiment : Experiment
    loader_code : str
        Python source that defines the data set `data`, for the script at the report's end.
    messages : sequence of Message
        The notes on how the file was read.
    include_rows : bool, default=False
        Whether to list the misclassified rows, and to keep the rows that notes quote.
    progress : callable, optional

    Examples
    --------
    >>> from gnb.data import load_builtin
    >>> from gnb.experiment import Settings, run_experiment
    >>> from gnb.export.script import format_builtin_loader
    >>> experiment = run_experiment(load_builtin("Iris"), Settings())
    >>> "41 of 45" in write_report(experiment, format_builtin_loader("Iris"))
    True
    """
    assets = files("gnb.export") / "templates"
    if include_rows:
        footer = _("Made with gnb {version}. It lists rows of the data.", version=gnb.__version__)
    else:
        footer = _("Made with gnb {version}. It holds no row of the data.", version=gnb.__version__)
    return _ENVIRONMENT.get_template("report.html").render(
        # A catalog translates this to its own language code.
        language=_("en-GB"),
        title=_("Naive Bayes report: {name}", name=experiment.dataset.name),
        sections=build_sections(experiment, loader_code, messages, include_rows, progress),
        footer=footer,
        style=(assets / "report.css").read_text(encoding="utf-8"),
        scripts=[get_plotly_script(), (assets / "report.js").read_text(encoding="utf-8")],
    )
