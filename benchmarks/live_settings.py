"""Time Overview while the test share is dragged: python -m benchmarks.live_settings

GNB_SHARED is the directory that contains baseline/app.py.
"""

from benchmarks.latency import measure_baseline_slider
from benchmarks.live import measure_drag, print_drag_timing
from tests.support.browser import create_page, launch_chromium, open_url, start_server


def main() -> None:
    with launch_chromium() as browser:
        with start_server() as server, create_page(browser) as page:
            open_url(page, server.url)
            timing = measure_drag(page, page.get_by_role("slider", name="Test share"))
        print_drag_timing("Test share, Iris", timing, measure_baseline_slider(browser, None))


if __name__ == "__main__":
    main()
