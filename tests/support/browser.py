"""Start the app and drive it in Chromium, for browser tests, benchmarks and screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import IO

import psutil
from playwright.sync_api import Browser, FloatRect, Locator, Page, sync_playwright

PROJECT_ROOT = Path(__file__).resolve().parents[2]
STREAMLIT_COMMAND = (sys.executable, "-m", "streamlit", "run")
APP_COMMAND = (*STREAMLIT_COMMAND, str(PROJECT_ROOT / "app.py"))
_STARTUP_TIMEOUT_SECONDS = 90
_MAX_SERVER_MEGABYTES = 8_000
_MAX_SERVER_SECONDS = 3_600
_TABLE_ROW_HEIGHT = 33
_CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_IS_IDLE_SCRIPT = """() =>
    document.querySelector('[data-test-script-state="notRunning"]') &&
    document.querySelector('[data-testid="stMain"] [data-testid="stElementContainer"]') &&
    !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]') &&
    [...document.querySelectorAll('[class*="st-key-live-"]')].every(
        view => view.querySelector('[data-live-state="ready"], [data-live-state="error"]')) &&
    [...document.querySelectorAll('[data-testid="stPlotlyChart"], .live-chart')].every(
        chart => !chart.checkVisibility() ||
            chart.querySelector('.main-svg .cartesianlayer g, .evidence-bar'))"""


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def find_chromium() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def start_server(
    command: Sequence[str] = APP_COMMAND,
    working_directory: Path = PROJECT_ROOT,
    env: Mapping[str, str] | None = None,
    *,
    log_file: IO[bytes] | None = None,
    port: int | None = None,
    headless: bool | None = True,
) -> Iterator[Server]:
    """Run `command` on a loopback `port`, by default a free one, and kill it on exit.

    `headless=None` leaves `server.headless` at its default.
    """
    port = port or find_free_port()
    headless_flags = [] if headless is None else [f"--server.headless={headless}"]
    process = subprocess.Popen(
        [*command, f"--server.port={port}", *headless_flags],
        cwd=working_directory,
        env={**os.environ, **(env or {})},
        stdout=log_file or subprocess.DEVNULL,
        stderr=subprocess.STDOUT,
    )
    Thread(target=_enforce_resource_limits, args=(process,), daemon=True).start()
    try:
        deadline = time.monotonic() + _STARTUP_TIMEOUT_SECONDS
        while not _is_listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(
                    f"{command} did not listen on port {port}; exit code: {process.returncode}."
                )
            time.sleep(0.02)
        yield Server(port, process.pid)
    finally:
        _kill_process_tree(process)
        process.wait()


def _kill_process_tree(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()
        process.kill()


def _enforce_resource_limits(process: subprocess.Popen[bytes]) -> None:
    """Kill `process` above the memory or time limit, which fails the caller's next wait."""
    deadline = time.monotonic() + _MAX_SERVER_SECONDS
    with suppress(psutil.NoSuchProcess):
        while process.poll() is None:
            is_too_large = get_resident_megabytes(process.pid) > _MAX_SERVER_MEGABYTES
            if is_too_large or time.monotonic() > deadline:
                process.kill()
            time.sleep(0.5)


def get_resident_megabytes(pid: int) -> float:
    return float(psutil.Process(pid).memory_info().rss / 1e6)


def _is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_CHROMIUM_FLAGS)
        try:
            yield browser
        finally:
            browser.close()


def create_page(browser: Browser, width: int = 1280, height: int = 720) -> Page:
    page = browser.new_page(viewport={"width": width, "height": height})
    page.set_default_timeout(90_000)
    return page


def wait_until_idle(page: Page) -> None:
    """Wait until the script run has finished and every chart is rendered."""
    for _ in range(2):  # A requested rerun may not have started at the first check.
        page.wait_for_timeout(250)
        page.wait_for_function(_IS_IDLE_SCRIPT)


def open_url(page: Page, url: str) -> None:
    page.goto(url)
    wait_until_idle(page)


def open_page(page: Page, title: str) -> None:
    page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
    wait_until_idle(page)


def get_headline(page: Page) -> Locator:
    return page.get_by_test_id("stMain").locator("h3").first


def select_option(page: Page, label: str, option: str) -> None:
    combobox = page.get_by_role("combobox", name=label).first
    combobox.click()
    combobox.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    wait_until_idle(page)


def get_value_box(page: Page, label: str) -> Locator:
    """Return the box named `label`, and not the slider of the same name."""
    return page.get_by_label(label, exact=True).and_(page.locator(":not([type=range])"))


def enter_value(page: Page, label: str, value: object) -> None:
    get_value_box(page, label).fill(str(value))
    page.keyboard.press("Enter")
    wait_until_idle(page)


def upload_file(page: Page, path: Path, container: str = "stSidebar", index: int = 0) -> None:
    """Use the file dialog: setting the same path twice on the input fires no event."""
    dropzone = page.get_by_test_id(container).get_by_test_id("stFileUploaderDropzone").nth(index)
    with page.expect_file_chooser() as dialog:
        dropzone.get_by_role("button").last.click()
    dialog.value.set_files(path)


def download_file(page: Page, label: str, output_directory: Path) -> Path:
    button = page.get_by_test_id("stDownloadButton").filter(has_text=label).locator("button")
    with page.expect_download() as download:
        button.first.click()
    path = output_directory / download.value.suggested_filename
    download.value.save_as(path)
    return path


def click_chart(page: Page, name: str, x_fraction: float, y_fraction: float) -> None:
    """Click at fractions of the plot area, measured from its top left corner."""
    box = get_bounding_box(page.get_by_label(name, exact=True).locator(".nsewdrag").first)
    x, y = box["x"] + x_fraction * box["width"], box["y"] + y_fraction * box["height"]
    _hover_and_click(page, x, y)


def click_cell(page: Page, row_index: int, x_offset: float = 35) -> None:
    """Click in the first dataframe, a canvas. A negative `x_offset` counts from the right."""
    box = get_bounding_box(page.get_by_test_id("stDataFrame").first)
    x, y = box["x"] + x_offset % box["width"], box["y"] + _TABLE_ROW_HEIGHT * (row_index + 1.5)
    _hover_and_click(page, x, y)


def get_bounding_box(locator: Locator) -> FloatRect:
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    assert box is not None, f"{locator} is not visible."
    return box


def _hover_and_click(page: Page, x: float, y: float) -> None:
    page.mouse.move(x, y)
    page.wait_for_timeout(150)  # Plotly attributes a click to the last hovered point.
    page.mouse.click(x, y)
    wait_until_idle(page)


def drag_pointer(
    page: Page,
    target: Locator,
    path: Sequence[tuple[float, float]],
    *,
    is_touch: bool = False,
    release: bool = True,
) -> None:
    """Press, and move along `path`, whose points are fractions of `target`'s box."""
    box = get_bounding_box(target)
    points = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in path]
    if is_touch:
        session = page.context.new_cdp_session(page)
        for index, (x, y) in enumerate(points):
            event_type = "touchMove" if index else "touchStart"
            session.send(
                "Input.dispatchTouchEvent", {"type": event_type, "touchPoints": [{"x": x, "y": y}]}
            )
        if release:
            session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*point, steps=4)
    if release:
        page.mouse.up()


def wait_until(predicate: Callable[[], object], timeout_seconds: float = 30) -> None:
    deadline = time.monotonic() + timeout_seconds
    while not predicate():
        if time.monotonic() > deadline:
            raise TimeoutError(f"{predicate} was still false after {timeout_seconds} s.")
        time.sleep(0.1)
