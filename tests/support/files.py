"""Small files that several tests share."""

import numpy as np
import pandas as pd


def make_loan_frame(row_count=300, seed=0):
    """Return overlapping classes 0 and 1, with an id, a category and a code for missing values."""
    rng = np.random.default_rng(seed)
    y = (rng.random(row_count) < 0.3).astype(int)
    columns = {
        "id": np.arange(row_count) + 70_000,
        "income": (rng.normal(50, 10, row_count) - 12 * y).round(3),
        "age": np.where(rng.random(row_count) < 0.05, -999, rng.integers(23, 68, row_count)),
        "home": np.where(rng.random(row_count) < 0.3 + 0.4 * y, "rent", "own"),
        "outcome": y,
    }
    return pd.DataFrame(columns)


def to_csv_bytes(frame, **options):
    return frame.to_csv(index=False, **options).encode()
