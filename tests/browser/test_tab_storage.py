import json
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    PROJECT_ROOT,
    STREAMLIT_COMMAND,
    create_page,
    get_bounding_box,
    open_url,
    start_server,
    upload_file,
    wait_until,
    wait_until_idle,
)

SHORT_TTL_SECONDS = 4
RECORD_SOCKETS_SCRIPT = """window.sockets = [];
window.WebSocket = class extends WebSocket {
    constructor(...parameters) { super(...parameters); sockets.push(this); }
};"""


@contextmanager
def start_test_app(*flags, port=None):
    script = Path(__file__).parent / "apps" / "tab_storage_app.py"
    command = [*STREAMLIT_COMMAND, str(script), *flags]
    with start_server(command, env={"PYTHONPATH": str(PROJECT_ROOT)}, port=port) as server:
        yield server.url


@pytest.fixture(scope="module")
def url(browser):
    with start_test_app() as url:
        yield url


@pytest.fixture
def store_text(tmp_path):
    def upload_text(page, text):
        (path := tmp_path / f"{text}.txt").write_text(text)
        upload_file(page, path)
        expect_value(page, text)

    return upload_text


@pytest.fixture
def first_tab(page, url, store_text):
    open_url(page, url)
    store_text(page, "first")
    return page


def expect_value(page, text):
    wait_until_idle(page)
    expect(page.get_by_text(f"value: {text}", exact=True)).to_be_visible()


def get_status(url):
    with urlopen(f"{url}/status") as response:
        return json.load(response)


def test_value_survives_reloads_without_entering_the_url(first_tab, url):
    for _ in range(2):
        first_tab.reload()
        expect_value(first_tab, "first")
    assert first_tab.url == f"{url}/"


def test_value_survives_a_reload_that_interrupts_the_restore(first_tab, url):
    first_tab.goto(f"{url}/?wait=1&delay=1")
    first_tab.get_by_test_id("stBidiComponentIsolated").first.wait_for(state="attached")
    first_tab.reload()
    expect_value(first_tab, "first")


def test_restore_keeps_the_page_and_its_query_parameters(first_tab, url):
    # The delay makes the browser's reply arrive before the navigation and the bound widget exist.
    open_url(first_tab, link := f"{url}/second?delay=1.5&level=7")
    expect(first_tab.get_by_text("second page: first, 7")).to_be_visible()
    assert first_tab.url == link


def test_pending_restore_never_shows_the_fresh_value(first_tab, url):
    first_tab.add_init_script("""window.texts = new Set();
        new MutationObserver(() => document.querySelectorAll('[data-testid="stText"]')
            .forEach(element => texts.add(element.textContent))
        ).observe(document, {childList: true, characterData: true, subtree: true});""")
    first_tab.goto(f"{url}/?wait=1")
    expect_value(first_tab, "first")
    texts = first_tab.evaluate("[...texts]")
    assert [text for text in texts if text.startswith("value")] == ["value: first"]


def test_other_tabs_and_visitors_get_a_fresh_value(first_tab, context, browser):
    with create_page(browser) as other_visitor:
        for page in (context.new_page(), other_visitor):
            page.goto(f"{first_tab.url}?wait=1")
            expect_value(page, "empty")


def test_new_tab_costs_no_rerun_and_no_space(first_tab, context, url):
    open_url(page := context.new_page(), url)
    page.wait_for_function("sessionStorage.length > 0")
    wait_until_idle(page)
    expect(page.get_by_text("runs: 1")).to_be_visible()
    main_block = page.get_by_test_id("stMain").get_by_test_id("stVerticalBlock").first
    first_text = page.get_by_test_id("stText").first
    assert get_bounding_box(first_text)["y"] == pytest.approx(
        get_bounding_box(main_block)["y"], abs=2
    )
    expect(page.get_by_test_id("stBidiComponentIsolated")).to_be_hidden()


def test_duplicated_tab_gets_an_independent_copy(first_tab, store_text):
    with first_tab.expect_popup() as popup:  # Like Duplicate, window.open copies sessionStorage.
        first_tab.evaluate("window.open(location.href)")
    expect_value(duplicate := popup.value, "first")
    store_text(duplicate, "second")
    for page, text in ((first_tab, "first"), (duplicate, "second")):
        page.reload()
        expect_value(page, text)


def test_blocked_session_storage_ends_the_pending_state(first_tab, url):
    first_tab.add_init_script("""Object.defineProperty(window, 'sessionStorage', {
        get() { throw new DOMException('Access is denied.', 'SecurityError'); }});""")
    first_tab.goto(f"{url}/?wait=1")
    expect_value(first_tab, "empty")


def test_value_survives_a_websocket_reconnection(first_tab):
    first_tab.add_init_script(RECORD_SOCKETS_SCRIPT)
    first_tab.reload()  # Empties the uploader, so that only tab storage has the text.
    expect_value(first_tab, "first")
    first_tab.evaluate("sockets[0].close()")
    first_tab.wait_for_function("sockets[1]?.readyState === WebSocket.OPEN")
    first_tab.get_by_role("button", name="Rerun").click()
    expect_value(first_tab, "first")


def test_server_restart_shows_a_fresh_value_without_user_input(page, store_text):
    with start_test_app() as url:
        open_url(page, url)
        store_text(page, "first")
    with start_test_app(port=urlsplit(url).port):
        expect_value(page, "empty")
        store_text(page, "second")
        page.reload()
        expect_value(page, "second")


def test_closed_tab_is_freed_without_another_visitor(page, store_text):
    with start_test_app(f"--server.disconnectedSessionTTL={SHORT_TTL_SECONDS}") as url:
        open_url(page, url)
        store_text(page, "first")
        time.sleep(SHORT_TTL_SECONDS + 1)  # An idle tab that is still open must keep everything.
        assert get_status(url) == {"objects": 2, "uploads": 1}
        page.close()
        wait_until(lambda: get_status(url) == {"objects": 0, "uploads": 0}, 3 * SHORT_TTL_SECONDS)


def test_restored_value_outlives_the_session_it_came_from(page, store_text):
    with start_test_app(f"--server.disconnectedSessionTTL={SHORT_TTL_SECONDS}") as url:
        open_url(page, url)
        store_text(page, "first")
        page.goto(f"{url}/?wait=1")
        expect_value(page, "first")
        wait_until(lambda: get_status(url) == {"objects": 2, "uploads": 0})
        page.get_by_role("button", name="Rerun").click()
        expect_value(page, "first")
