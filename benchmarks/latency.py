"""Time the baseline app in Chromium, and compare launches: python -m benchmarks.latency

GNB_SHARED is the directory that contains baseline/app.py.
"""

import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from tests.support.browser import (
    APP_COMMAND,
    PROJECT_ROOT,
    STREAMLIT_COMMAND,
    create_page,
    get_bounding_box,
    launch_chromium,
    open_url,
    start_server,
    wait_until_idle,
)

type Action = Callable[[], None]

_INTERACTION_ROUNDS = 11
_LAUNCH_ROUNDS = 7
# Times from pointerup or keydown to the frame after the last DOM mutation.
_TIMER_SCRIPT = """() => {
    window.times = {};
    for (const event of ['pointerup', 'keydown'])
        addEventListener(event, () => { times.start = performance.now() }, true);
    new MutationObserver(changes => {
        if (changes.some(({target}) => !(target.parentElement ?? target).closest?.('canvas')))
            requestAnimationFrame(() => setTimeout(() => { times.end = performance.now() }));
    }).observe(document.querySelector('[data-testid="stMain"]'),
        {childList: true, characterData: true, subtree: true});
}"""
_IS_STABLE_SCRIPT = "() => times.end > times.start && performance.now() - times.end > 500"


def build_baseline_command() -> list[str]:
    """Use Streamlit's defaults, except for a loopback address and no telemetry."""
    script = Path(os.environ["GNB_SHARED"]).resolve() / "baseline" / "app.py"
    return [
        *STREAMLIT_COMMAND,
        str(script),
        "--server.address=127.0.0.1",
        "--browser.gatherUsageStats=false",
    ]


def make_slider_action(page: Page, min_value: int, max_value: int) -> Action:
    """Drag the test share to a different value each time, to avoid cached results."""
    values = cycle([35, 25, 40, 20, 45, 15, 50])

    def drag_slider() -> None:
        slider = page.get_by_test_id("stSlider").first
        thumb = get_bounding_box(slider.get_by_test_id("stSliderThumbValue"))
        track = get_bounding_box(slider)
        y = thumb["y"] + thumb["height"] + 6
        fraction = (next(values) - min_value) / (max_value - min_value)
        page.mouse.move(thumb["x"] + thumb["width"] / 2, y)
        page.mouse.down()
        page.mouse.move(track["x"] + 6 + (track["width"] - 12) * fraction, y)
        page.mouse.up()

    return drag_slider


def measure_latency(page: Page, action: Action) -> float:
    action()
    wait_until_idle(page)
    page.wait_for_function(_IS_STABLE_SCRIPT, polling=100)
    return float(page.evaluate("(times.end - times.start) / 1000"))


@contextmanager
def open_baseline(browser: Browser, path: Path | None) -> Iterator[Page]:
    """Yield the baseline app's page on the table `path`, or on Iris, ready to be timed."""
    env = {"BASELINE_CSV": str(path)} if path else {}
    with (
        tempfile.TemporaryDirectory() as empty_directory,
        start_server(build_baseline_command(), Path(empty_directory), env) as server,
        create_page(browser) as page,
    ):
        open_url(page, server.url)
        page.evaluate(_TIMER_SCRIPT)
        yield page


def measure_baseline_slider(browser: Browser, path: Path | None = None) -> float:
    """Return the median seconds from the release of the baseline's slider to its last paint."""
    with open_baseline(browser, path) as page:
        action = make_slider_action(page, 10, 90)
        _warm_up, *timings = [measure_latency(page, action) for _ in range(_INTERACTION_ROUNDS + 1)]
    return median(timings)


def measure_launch(
    browser: Browser, command: Sequence[str], working_directory: Path
) -> tuple[float, float]:
    """Return the seconds from process start to the accuracy, and to the first curves."""
    with create_page(browser) as page:
        start_time = time.perf_counter()
        with start_server(command, working_directory) as server:
            page.goto(server.url)
            # A locator polls at intervals of up to 500 ms, and a function at every frame.
            page.wait_for_function("document.body.textContent.includes('91.1%')")
            accuracy_seconds = time.perf_counter() - start_time
            page.wait_for_function("document.querySelector('.main-svg .js-line')")
            return accuracy_seconds, time.perf_counter() - start_time


def compare_launches(browser: Browser) -> None:
    with tempfile.TemporaryDirectory() as empty_directory:
        timings = [
            (
                measure_launch(browser, APP_COMMAND, PROJECT_ROOT),
                measure_launch(browser, build_baseline_command(), Path(empty_directory)),
            )
            for _ in range(_LAUNCH_ROUNDS)
        ]
    for index, name in enumerate(("Launch to the accuracy", "Launch to the first curves")):
        _print_medians(name, [(app[index], baseline[index]) for app, baseline in timings])


def _print_medians(name: str, timings: list[tuple[float, float]]) -> None:
    app, baseline = map(median, zip(*timings, strict=True))
    print(
        f"{name:58} {app * 1e3:7.0f} ms {baseline * 1e3:7.0f} ms {baseline / app:5.2f}x", flush=True
    )


if __name__ == "__main__":
    with launch_chromium() as chromium:
        compare_launches(chromium)
