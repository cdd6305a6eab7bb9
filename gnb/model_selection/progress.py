"""Progress reports of long computations."""

from collections.abc import Callable

# Receives the completed proportion of the work, from 0 to 1.
type ProgressCallback = Callable[[float], None]


def ignore_progress(proportion: float) -> None:
    """Do nothing. This is the default `ProgressCallback`."""
