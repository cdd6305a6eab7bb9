"""Memory measurement, for tests and benchmarks."""

import tracemalloc
from collections.abc import Callable


def measure_peak_bytes(function: Callable[[], object]) -> int:
    """Return the peak of the memory that Python and NumPy allocate during `function()`."""
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
