"""Compare `read_table` with `pandas.read_csv`: python -m benchmarks.reading"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.tables import make_mixed_table, make_numeric_table, make_text_table, save_table
from benchmarks.timing import measure_best_times
from gnb.data import read_table

_CASES: dict[str, tuple[Callable[[int], pd.DataFrame], int]] = {
    "numeric": (make_numeric_table, 1_000_000),
    "unrounded": (partial(make_numeric_table, decimals=15), 350_000),
    "mixed": (make_mixed_table, 1_000_000),
    "wide": (partial(make_numeric_table, n_features=4_999), 2_000),
    "texts": (partial(make_text_table, tokens_per_text=30), 100_000),
}


def measure_reading(name: str, frame: pd.DataFrame, path: Path) -> float:
    """Print one result line, and return the time of `read_table` in seconds."""
    table = read_table(save_table(frame, path))
    assert table.frame.shape == frame.shape
    seconds, baseline_seconds, conversion_seconds = measure_best_times(
        lambda: read_table(path), lambda: pd.read_csv(path), table.to_dataset
    )
    title = f"{name}, {len(frame):,} x {frame.shape[1]:,}, {path.stat().st_size / 1e6:.0f} MB"
    print(
        f"{title:40} {seconds:8.2f} s {baseline_seconds:8.2f} s "
        f"{seconds / baseline_seconds:6.2f}x {conversion_seconds:9.2f} s",
        flush=True,
    )
    return seconds


def main() -> None:
    print(f"{'':40} {'read_table':>10} {'read_csv':>10} {'ratio':>7} {'to_dataset':>11}")
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "table.csv")
        for name, (make_table, max_row_count) in _CASES.items():
            small_seconds, large_seconds = (
                measure_reading(name, make_table(row_count), path)
                for row_count in (max_row_count // 10, max_row_count)
            )
            print(f"== ten times the rows take {large_seconds / small_seconds:.1f} times as long\n")


if __name__ == "__main__":
    main()
