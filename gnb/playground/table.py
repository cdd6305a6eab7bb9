"""The points as a file that the rest of the app can read."""

import csv
import io
from typing import NamedTuple

import numpy as np

from gnb.playground.points import Origin, Points


class PointTable(NamedTuple):
    """`content` is a UTF-8 CSV file with the columns `features`, `target` and any `group`."""

    content: bytes
    features: list[str]
    target: str
    group: str | None


def write_point_table(origin: Origin, points: Points, n_copies: int = 1) -> PointTable:
    """Write one row per point, with the first feature in `n_copies` columns.

    If the folds keep related rows together, they become the groups of later splits.
    """
    first, second = origin.plane.features
    columns = {first: points.X[:, 0], second: points.X[:, 1]}
    columns |= {f"{first}{number}": points.X[:, 0] for number in range(2, n_copies + 1)}
    features, group = list(columns), None
    columns[origin.target] = np.array(origin.class_names)[points.y]
    if origin.has_groups:
        group = next(name for name in ("fold", "fold 2", "fold 3", "fold 4") if name not in columns)
        columns[group] = points.folds + 1
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([columns, *zip(*(each.tolist() for each in columns.values()), strict=True)])
    return PointTable(text.getvalue().encode(), features, origin.target, group)
