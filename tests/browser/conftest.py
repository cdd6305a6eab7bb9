import os

import pytest
from playwright.sync_api import expect

from tests.support.browser import find_chromium, launch_chromium, start_server

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        skip_or_fail = pytest.fail if os.environ.get("CI") else pytest.skip
        skip_or_fail("Chromium was not found. Install it, or set CHROMIUM to its path.")
    with launch_chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def url(browser):
    with start_server() as server:
        yield server.url


@pytest.fixture
def context(browser):
    """Yield one visitor's profile. An external request or an uncaught exception fails the test."""
    external_requests, errors = [], []

    def block_request(route):
        external_requests.append(route.request.url)
        route.abort()

    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(90_000)
        context.route(lambda url: not url.startswith("http://127.0.0.1:"), block_request)
        context.on("weberror", lambda event: errors.append(event.error.message))
        yield context
        for page in context.pages:
            expect(page.get_by_test_id("stException")).to_have_count(0)
    assert (external_requests, errors) == ([], [])


@pytest.fixture
def page(context):
    return context.new_page()
