"""Timing and reporting that the benchmarks share."""

import math
import time
from collections.abc import Callable, Sequence
from statistics import geometric_mean

type Workload = Callable[[], object]

_MIN_ROUNDS = 3


def measure_best_times(*workloads: Workload, min_seconds: float = 1.5) -> list[float]:
    """Return each workload's minimum time in seconds. Runs interleave to share the CPU load."""
    best_times = [math.inf] * len(workloads)
    deadline, round_count = time.perf_counter() + min_seconds, 0
    while round_count < _MIN_ROUNDS or time.perf_counter() < deadline:
        for index, workload in enumerate(workloads):
            start_time = time.perf_counter()
            workload()
            best_times[index] = min(best_times[index], time.perf_counter() - start_time)
        round_count += 1
    return best_times


def compare_timings(name: str, workload: Workload, baseline: Workload) -> float:
    """Print both times, and return the speedup of `workload` over `baseline`."""
    seconds, baseline_seconds = measure_best_times(workload, baseline)
    speedup = baseline_seconds / seconds
    print(
        f"{name:58} {seconds * 1e3:9.2f} ms {baseline_seconds * 1e3:9.2f} ms {speedup:7.1f}x",
        flush=True,
    )
    return speedup


def print_speedup_summary(name: str, speedups: Sequence[float]) -> None:
    mean, minimum = geometric_mean(speedups), min(speedups)
    print(f"== {name}: geometric mean {mean:.1f}x, minimum {minimum:.1f}x\n")
