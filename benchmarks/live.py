"""Time live views while the pointer is held: python -m benchmarks.live [small large visitors]

GNB_SHARED is the directory that contains baseline/app.py.
"""

import asyncio
import json
import math
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import numpy as np
from playwright.sync_api import Browser, Locator, Page
from websockets.asyncio.client import connect
from websockets.typing import Origin

from benchmarks.latency import measure_baseline_slider
from benchmarks.tables import save_numeric_table
from gnb.data import load_builtin
from gnb.experiment import Settings, SplitSettings, run_experiment
from tests.support.browser import (
    create_page,
    get_bounding_box,
    launch_chromium,
    open_page,
    open_url,
    start_server,
    upload_file,
    wait_until_idle,
)

# Maps the seconds since the press to fractions of the target's width and height.
type PointerPath = Callable[[float], tuple[float, float]]

_DRAG_SECONDS = 4.0
_WARM_UP_SECONDS = 1.0
_VISITOR_COUNT = 30
# A reply is painted once the animation frame after its drawing has ended. Replies that share a
# frame count as one update.
_RECORDER_SCRIPT = """() => {
    window.liveRecorder?.abort();
    window.liveRecorder = new AbortController();
    const updates = window.liveUpdates = new Map();
    document.addEventListener('live-frame', ({detail}) => requestAnimationFrame(frameTime => {
        const {port1, port2} = new MessageChannel();
        port1.onmessage = () => updates.set(frameTime, [detail.inputTime, performance.now()]);
        port2.postMessage(null);
    }), {signal: liveRecorder.signal});
}"""


class DragTiming(NamedTuple):
    updates_per_second: float
    median_seconds: float
    p95_seconds: float


def sweep_horizontally(seconds: float) -> tuple[float, float]:
    """Move at a constant speed between 10% and 90% of the width, once a second."""
    return 0.1 + 0.8 * abs(seconds % 2 - 1), 0.5


def measure_drag(page: Page, target: Locator, path: PointerPath = sweep_horizontally) -> DragTiming:
    """Hold the mouse on `target`, move it along `path`, and time input event to painted reply."""
    box = get_bounding_box(target)
    start_time = time.perf_counter()

    def move_until(end_seconds: float) -> None:
        # Each move returns when the page has taken it, which is at most once per frame.
        while True:
            seconds = time.perf_counter() - start_time
            x, y = path(seconds)
            page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
            if seconds >= end_seconds:
                return

    move_until(0)
    page.mouse.down()
    move_until(_WARM_UP_SECONDS)
    page.evaluate(_RECORDER_SCRIPT)
    move_until(_WARM_UP_SECONDS + _DRAG_SECONDS)
    updates: list[list[float]] = page.evaluate("[...liveUpdates.values()]")
    page.mouse.up()
    wait_until_idle(page)
    if len(updates) < 2:
        raise RuntimeError(f"Dragging {target} painted {len(updates)} updates; expected many.")
    latencies = [(paint_time - input_time) / 1000 for input_time, paint_time in updates]
    rate = 1000 * (len(updates) - 1) / (updates[-1][1] - updates[0][1])
    return DragTiming(rate, median(latencies), quantiles(latencies, n=20)[-1])


def print_drag_timing(name: str, timing: DragTiming, baseline_seconds: float) -> None:
    """`baseline_seconds` is the result of `measure_baseline_slider`."""
    print(
        f"{name:40} {timing.updates_per_second:5.1f} updates/s, input to paint "
        f"{timing.median_seconds * 1e3:5.1f} ms (95%: {timing.p95_seconds * 1e3:.0f} ms), baseline "
        f"{baseline_seconds * 1e3:.0f} ms, {baseline_seconds / timing.median_seconds:.1f}x",
        flush=True,
    )


def compare_measurement_drag(browser: Browser, title: str, path: Path | None) -> None:
    with start_server() as server, create_page(browser) as page:
        open_url(page, server.url)
        if path:
            upload_file(page, path)
            page.get_by_text("See what was read").wait_for()
            wait_until_idle(page)
        open_page(page, "Classify")
        timing = measure_drag(page, page.get_by_test_id("stMain").get_by_role("slider").nth(2))
    print_drag_timing(f"A measurement, {title}", timing, measure_baseline_slider(browser, path))


class _Visitor(NamedTuple):
    """The socket and the request of a real page, whose model was trained with `seed`."""

    seed: int
    socket_url: str
    views: list[str]


def _record_visitor(page: Page, url: str, seed: int) -> _Visitor:
    with page.expect_websocket(lambda socket: "/_live/" in socket.url) as opened:
        open_url(page, f"{url}/classify?seed={seed}&row=6,3,4.5,1.5")
    with opened.value.expect_event("framesent") as request:
        page.get_by_role("slider", name="petal length (cm)").press("ArrowRight")
    wait_until_idle(page)
    return _Visitor(seed, opened.value.url, json.loads(request.value)["views"])


async def _replay_drag(visitor: _Visitor, origin: str) -> list[tuple[float, float, list[float]]]:
    """Return (seconds, petal length, probabilities) of each reply, at up to 60 a second."""
    replies, end_time = [], time.perf_counter() + _DRAG_SECONDS
    (key,) = [each for each in visitor.views if each.startswith("row-probabilities")]
    async with connect(visitor.socket_url, origin=Origin(origin), proxy=None) as socket:
        while (start_time := time.perf_counter()) < end_time:
            length = 4.5 + 2 * math.sin(start_time + visitor.seed)
            changes = {"petal length (cm)": length}
            await socket.send(json.dumps({"views": visitor.views, "changes": changes}))
            while "results" not in (reply := json.loads(await socket.recv())):
                pass
            seconds = time.perf_counter() - start_time
            replies.append((seconds, length, reply["results"][key]["frame"]["proba"]))
            await asyncio.sleep(1 / 60 - seconds)
    return replies


def run_concurrent_drags(browser: Browser) -> None:
    """Each visitor has a real page. Their drags are replayed on its socket, without painting,
    since thirty painting browsers would measure this computer and not the server."""

    async def replay_all() -> list[list[tuple[float, float, list[float]]]]:
        return await asyncio.gather(*(_replay_drag(each, server.url) for each in visitors))

    with start_server() as server, ThreadPoolExecutor(1) as executor:
        pages = [create_page(browser) for _ in range(_VISITOR_COUNT)]
        visitors = [_record_visitor(page, server.url, seed) for seed, page in enumerate(pages)]
        # Playwright has an event loop on this thread.
        results = executor.submit(asyncio.run, replay_all()).result()
        for page in pages:
            page.close()
    dataset = load_builtin("Iris")
    for visitor, replies in zip(visitors, results, strict=True):
        model = run_experiment(dataset, Settings(SplitSettings(seed=visitor.seed))).model
        expected = model.predict_proba([[6, 3, length, 1.5] for _, length, _ in replies])
        np.testing.assert_allclose([proba for *_, proba in replies], expected, atol=1e-12)
    latencies = [seconds for replies in results for seconds, *_ in replies]
    print(
        f"{_VISITOR_COUNT} visitors each got their own model's probabilities in all "
        f"{len(latencies):,} replies: at least {min(map(len, results)) / _DRAG_SECONDS:.1f} a "
        f"second each, median round trip {median(latencies) * 1e3:.0f} ms."
    )


def main(sections: list[str]) -> None:
    with launch_chromium() as browser, tempfile.TemporaryDirectory() as directory:
        if "small" in sections:
            compare_measurement_drag(browser, "Iris", None)
        if "large" in sections:
            path = save_numeric_table(Path(directory), 1_000_000, 20, 3)
            compare_measurement_drag(browser, "1,000,000 x 20", path)
        if "visitors" in sections:
            run_concurrent_drags(browser)


if __name__ == "__main__":
    main(sys.argv[1:] or ["small", "large", "visitors"])
