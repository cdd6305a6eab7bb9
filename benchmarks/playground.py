"""Time painting on 1,000 points: python -m benchmarks.playground

GNB_SHARED is the directory that contains baseline/app.py.
"""

import math
from functools import partial
from statistics import median

import numpy as np
from playwright.sync_api import Browser

from benchmarks.latency import measure_baseline_slider
from benchmarks.live import DragTiming, measure_drag, print_drag_timing
from gnb.playground.drawing import Drawing
from tests.support.browser import create_page, launch_chromium, open_url, start_server

_CLASS_SIZES = (334, 333, 333)
# In radians a second. A slow stroke adds ten points a second, and a fast one a point per update.
_SPEEDS = {"slowly": 1, "fast": 7}
_STROKE_COUNT = 5


def move_in_circle(speed: float, seconds: float) -> tuple[float, float]:
    """Go round the center of the canvas at `speed` radians a second."""
    return 0.5 + 0.12 * math.cos(speed * seconds), 0.5 + 0.25 * math.sin(speed * seconds)


def measure_stroke(browser: Browser, url: str, speed: float) -> DragTiming:
    """Return the median of each figure over `_STROKE_COUNT` strokes, each in a new page."""
    timings = []
    for _ in range(_STROKE_COUNT):
        with create_page(browser) as page:
            open_url(page, url)
            page.get_by_role("status").filter(has_text="1,000 points").wait_for()
            path = partial(move_in_circle, speed)
            timings.append(measure_drag(page, page.get_by_role("application"), path))
    return DragTiming(*map(median, zip(*timings, strict=True)))


def main() -> None:
    drawing, rng = Drawing(), np.random.default_rng(0)
    for index, size in enumerate(_CLASS_SIZES):
        positions = rng.normal((0.25 * (index + 1), 0.5), 0.12, (size, 2))
        drawing = drawing.add_points(positions, index)
    with launch_chromium() as browser:
        with start_server() as server:
            url = f"{server.url}/playground?scene=blank&drawing={drawing.to_text()}"
            timings = {name: measure_stroke(browser, url, x) for name, x in _SPEEDS.items()}
        baseline_seconds = measure_baseline_slider(browser, None)
    for name, timing in timings.items():
        print_drag_timing(f"Painting {name}, with 1,000 points", timing, baseline_seconds)


if __name__ == "__main__":
    main()
