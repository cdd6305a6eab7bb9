"""Synthetic tables and CSV files at the sizes that the app supports."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from tests.support.synthetic import make_gaussian_classes


def make_numeric_table(
    row_count: int, n_features: int = 20, n_classes: int = 3, decimals: int = 2
) -> pd.DataFrame:
    X, y = make_gaussian_classes(row_count, n_features, n_classes)
    labels = np.strings.add("class ", y.astype(str))
    return pd.DataFrame(X.round(decimals)).add_prefix("x").assign(label=labels)


def make_mixed_table(row_count: int) -> pd.DataFrame:
    """Imitate a database export: ids, names, dates, counts, categories and missing values."""
    rng = np.random.default_rng(0)
    table = make_numeric_table(row_count, 6)
    table["x0"] = table["x0"].mask(rng.random(row_count) < 0.05)
    table["x1"] = table["x1"].astype("str").mask(rng.random(row_count) < 0.05, "NA")
    table.insert(0, "id", np.arange(row_count))
    table.insert(1, "name", [f"Visitor, {number:x}" for number in rng.permutation(row_count)])
    table.insert(2, "day", np.datetime64("2020-01-01") + rng.integers(1_500, size=row_count))
    for index in range(4):
        table.insert(3, f"count{index}", rng.poisson(10**index, row_count))
        categories = np.array([f"level {level}" for level in range(3**index + 1)])
        table.insert(3, f"group{index}", rng.choice(categories, row_count))
    return table


def make_text_table(row_count: int, tokens_per_text: int = 20) -> pd.DataFrame:
    """Make Zipf-distributed texts in three classes, with commas, quotes and non-ASCII letters."""
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=row_count)
    letters = rng.choice(list("abcdefghijklmnopqrstuvwxyzé"), (30_000, 6))
    vocabulary = np.array(["".join(token) for token in letters])
    vocabulary[10:12] = "well,", '"so"'
    shape = row_count, tokens_per_text
    ranks = rng.zipf(1.3, shape) + y[:, None] * (rng.random(shape) < 0.3)
    texts = [" ".join(tokens) for tokens in vocabulary[ranks % len(vocabulary)].tolist()]
    return pd.DataFrame({"message": texts, "label": np.array(["news", "sport", "spam"])[y]})


def save_table(table: pd.DataFrame, path: Path) -> Path:
    """Write `table` as CSV with minimal quoting, and return `path`."""
    if all(dtype == np.float64 for dtype in table.dtypes.iloc[:-1]):
        # Faster than pandas, but it cannot quote only the cells that need it.
        csv.write_csv(pa.table(table), path, csv.WriteOptions(quoting_style="none"))
    else:
        table.to_csv(path, index=False)
    return path


def save_numeric_table(
    output_directory: Path, row_count: int, n_features: int, n_classes: int
) -> Path:
    table = make_numeric_table(row_count, n_features, n_classes, decimals=3)
    name = f"numbers-{row_count}-{n_features}-{n_classes}.csv"
    return save_table(table, output_directory / name)


def save_text_table(output_directory: Path, row_count: int) -> Path:
    return save_table(make_text_table(row_count), output_directory / f"texts-{row_count}.csv")
