"""The parts that a report is made of."""

from typing import NamedTuple

import pandas as pd

from gnb.plot.layout import FigureSpec


class Chart(NamedTuple):
    name: str
    figure: FigureSpec
    caption: str


class Notes(NamedTuple):
    """A list of plain texts."""

    items: list[str]


class Code(NamedTuple):
    source: str


# A string is a paragraph in Markdown. A DataFrame's cells are plain text.
type Block = str | Chart | Notes | Code | pd.DataFrame


class Section(NamedTuple):
    """`key` is the section's HTML id."""

    key: str
    title: str
    blocks: list[Block]
