import re

from playwright.sync_api import expect

from tests.support.browser import enter_value, get_headline, open_url, start_server, wait_until_idle

CONNECTED_APP = '[data-test-connection-state="CONNECTED"]'


def get_predicted_class(page):
    """Return the first class in the headline, which also names the runner-up."""
    return re.search("setosa|versicolor|virginica", get_headline(page).inner_text())[0]


def test_edit_during_an_outage_hides_the_answer_and_is_applied_after_a_restart(page):
    notice = page.locator(".live-connection-notice")
    with start_server() as server:
        open_url(page, f"{server.url}/classify?row=6,2.9,4.5,1.5")
    expect(notice).to_be_visible()
    page.get_by_role("slider", name="petal width (cm)").press("End")
    for output in (
        get_headline(page),
        page.locator(".row-bar").first,
        page.get_by_role("figure", include_hidden=True),
    ):
        expect(output.first).to_be_hidden()
    with start_server(port=server.port):
        expect(notice).to_have_count(0, timeout=90_000)
        expect(get_headline(page)).to_contain_text("is virginica")
        expect(get_headline(page)).to_be_visible()
        width = page.get_by_role("slider", name="petal width (cm)").get_attribute("max")
        expect(page).to_have_url(re.compile(f"4.5%2C{width}$"))


def test_classify_updates_its_prediction_after_a_server_restart(page):
    with start_server() as server:
        open_url(page, f"{server.url}/classify?row=6,2.9,4.5,1.5")
        assert get_predicted_class(page) == "versicolor"
        stale_headline = get_headline(page).inner_text()
    page.locator(CONNECTED_APP).wait_for(state="detached")
    with start_server(port=server.port):
        page.locator(CONNECTED_APP).wait_for()
        wait_until_idle(page)
        enter_value(page, "petal width (cm)", 2.4)
        expect(get_headline(page)).not_to_have_text(stale_headline)
        wait_until_idle(page)
        assert get_predicted_class(page) == "virginica"
