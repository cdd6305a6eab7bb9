"""Load-test the app in Chromium: python -m benchmarks.load_test [concurrency memory staleness]"""

import re
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Page, expect

from benchmarks.tables import save_numeric_table
from gnb import read_table
from gnb.experiment import Settings, SplitSettings, run_experiment
from tests.support.browser import (
    create_page,
    enter_value,
    get_resident_megabytes,
    launch_chromium,
    open_url,
    start_server,
    upload_file,
    wait_until_idle,
)
from tests.support.synthetic import make_gaussian_classes

_SESSION_COUNT = 30
_UPLOAD_COUNT = 20
_CHANGES_PER_UPLOAD = 25


def wait_for_score(page: Page, path: Path, settings: Settings) -> str:
    """Wait until `page` shows the score that the library computes for `path`, and return it."""
    confusion = run_experiment(read_table(path).to_dataset(), settings).confusion
    expected_score = f"{confusion.trace():,} of {confusion.sum():,}"
    expect(page.get_by_test_id("stMain")).to_contain_text(expected_score, timeout=180_000)
    return expected_score


def run_concurrent_sessions(browser: Browser, directory: Path) -> None:
    paths = [directory / f"visitor{index}.csv" for index in range(_SESSION_COUNT)]
    test_percentages = [20 + 5 * (index % 8) for index in range(_SESSION_COUNT)]
    for index, path in enumerate(paths):
        X, y = make_gaussian_classes(2_000 + 100 * index, 6, 3)
        pd.DataFrame(X).add_prefix(f"{path.stem}x").assign(label=y).to_csv(path, index=False)
    with start_server() as server:
        pages = [create_page(browser) for _ in paths]
        for index, page in enumerate(pages):
            open_url(page, f"{server.url}/?seed={index}&test={test_percentages[index]}")
        start_time = time.perf_counter()
        for page, path in zip(pages, paths, strict=True):
            upload_file(page, path)
        for index, (page, path) in enumerate(zip(pages, paths, strict=True)):
            wait_for_score(
                page, path, Settings(SplitSettings(test_percentages[index] / 100, index))
            )
            wait_until_idle(page)
            visible_names = set(re.findall(r"visitor\d+", page.content()))
            if visible_names != {path.stem} or "visitor" in page.url:
                raise RuntimeError(f"Expected only {path.stem}, got {visible_names} at {page.url}.")
        print(
            f"{_SESSION_COUNT} sessions each showed only their own upload and score, checked in "
            f"{time.perf_counter() - start_time:.0f} s. "
            f"Server: {get_resident_megabytes(server.pid):.0f} MB."
        )
        for page in pages:
            page.close()


def measure_memory_growth(browser: Browser, directory: Path) -> None:
    megabytes, seed = [], 42
    with start_server() as server, create_page(browser) as page:
        open_url(page, server.url)
        page.get_by_text("More settings").click()
        for index in range(_UPLOAD_COUNT):
            path = save_numeric_table(directory, 100_000 + 10 * index, 20, 3)
            upload_file(page, path)
            wait_for_score(page, path, Settings(SplitSettings(seed=seed)))
            for _ in range(_CHANGES_PER_UPLOAD):
                seed += 1
                enter_value(page, "Seed", seed)
            megabytes.append(round(get_resident_megabytes(server.pid)))
            path.unlink()
    print(f"Server memory in MB after each upload and {_CHANGES_PER_UPLOAD} changes: {megabytes}")


def check_cache_invalidation(browser: Browser, directory: Path) -> None:
    path, scores = save_numeric_table(directory, 300_000, 20, 3), []
    table = pd.read_csv(path)
    row_index = run_experiment(read_table(path).to_dataset(), Settings()).split.train[-1]
    with start_server() as server, create_page(browser) as page:
        page.goto(server.url)
        for value in (table.iloc[row_index, 0], 1e6):
            table.iloc[row_index, 0] = np.float64(value)
            table.to_csv(path, index=False)
            upload_file(page, path)
            scores.append(wait_for_score(page, path, Settings()))
    if scores[0] == scores[1]:
        raise RuntimeError(f"Both files score {scores[0]}, so a stale result would go undetected.")
    print(f"Two files of one name that differ in one cell: {scores[0]}, then {scores[1]}.")


_SECTIONS = {
    "concurrency": run_concurrent_sessions,
    "memory": measure_memory_growth,
    "staleness": check_cache_invalidation,
}


def main(section_names: list[str]) -> None:
    with launch_chromium() as browser, tempfile.TemporaryDirectory() as directory:
        for name in section_names:
            _SECTIONS[name](browser, Path(directory))


if __name__ == "__main__":
    main(sys.argv[1:] or list(_SECTIONS))
