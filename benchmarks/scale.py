"""Open every page and tab on large uploads in Chromium: python -m benchmarks.scale [table ...]

Each table is also measured at a tenth of its size, to show how time and memory grow.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page

from benchmarks.tables import save_numeric_table, save_text_table
from tests.support.browser import (
    create_page,
    get_resident_megabytes,
    launch_chromium,
    open_page,
    open_url,
    start_server,
    upload_file,
    wait_until_idle,
)

type Step = tuple[str, Callable[[], None]]

_TABLE_WRITERS: dict[str, Callable[[Path, int], Path]] = {
    "long": lambda directory, scale: save_numeric_table(directory, 100_000 * scale, 20, 3),
    "wide": lambda directory, scale: save_numeric_table(directory, 2_000, 500 * scale - 1, 3),
    "classes": lambda directory, scale: save_numeric_table(directory, 20_000, 20, 20 * scale),
    "texts": lambda directory, scale: save_text_table(directory, 10_000 * scale),
}
# The fixed delay of wait_until_idle, which is subtracted from each step.
_IDLE_WAIT_SECONDS = 0.5
_SLOW_STEP_SECONDS = 1.5


def iter_steps(page: Page, path: Path) -> Iterator[Step]:
    """Yield (name, action) pairs. Each action ends with one `wait_until_idle`."""

    def upload_table() -> None:
        upload_file(page, path)
        page.get_by_text("See what was read").wait_for()
        wait_until_idle(page)

    def click_and_wait(locator: Locator) -> None:
        locator.click()
        wait_until_idle(page)

    yield "Upload to Overview", upload_table
    first_title, *titles = page.get_by_test_id("stTopNavLink").all_inner_texts()
    for title in titles:
        yield title, partial(open_page, page, title)
        # Nested tabs come last in the DOM, and are removed when another outer tab opens.
        for name in reversed(page.get_by_role("tab", selected=False).all_inner_texts()):
            tab = page.get_by_role("tab", name=name, exact=True)
            yield f"{title}, {name}", partial(click_and_wait, tab)
    open_page(page, first_title)
    yield "Tuned", partial(click_and_wait, page.get_by_role("radio", name="Tuned"))


def measure_all_views(browser: Browser, path: Path) -> None:
    message_sizes, timings = [0], {}
    with start_server() as server, create_page(browser) as page:
        page.on(
            "websocket",
            lambda socket: socket.on("framereceived", lambda data: message_sizes.append(len(data))),
        )
        open_url(page, server.url)
        idle_megabytes = get_resident_megabytes(server.pid)
        for name, action in iter_steps(page, path):
            start_time = time.perf_counter()
            action()
            timings[name] = time.perf_counter() - start_time - _IDLE_WAIT_SECONDS
            if page.get_by_test_id("stException").count():
                raise RuntimeError(f"Step {name!r} shows an exception with {path.name}.")
        added_megabytes = get_resident_megabytes(server.pid) - idle_megabytes
    slow_steps = ", ".join(
        f"{name} {seconds:.1f} s"
        for name, seconds in timings.items()
        if seconds > _SLOW_STEP_SECONDS
    )
    print(
        f"{path.stem}: {len(timings)} views in {sum(timings.values()):.1f} s, "
        f"{added_megabytes:.0f} MB more memory, largest message {max(message_sizes) / 1e3:.0f} kB. "
        f"Over {_SLOW_STEP_SECONDS} s: {slow_steps or 'none'}",
        flush=True,
    )


def main(table_names: list[str]) -> None:
    with launch_chromium() as browser, tempfile.TemporaryDirectory() as directory:
        for name in table_names:
            for scale in (1, 10):
                measure_all_views(browser, _TABLE_WRITERS[name](Path(directory), scale))


if __name__ == "__main__":
    main(sys.argv[1:] or list(_TABLE_WRITERS))
