from playwright.sync_api import expect

from gnb.cli.main import main
from tests.support.files import make_loan_frame

MARKUP = '</script><img src="x" onerror="document.title=1">'


def test_report_works_offline_and_shows_names_as_text(browser, tmp_path):
    frame = make_loan_frame().rename(columns={"income": MARKUP})
    frame.replace({"outcome": {0: "**<b>no</b>", 1: ">50K"}}).to_csv(
        tmp_path / "a.csv", index=False
    )
    path = tmp_path / "report.html"
    assert main(["report", str(tmp_path / "a.csv"), "-o", str(path), "--miss-cost", "5"]) == 0
    requests, errors = [], []
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("console", lambda x: errors.append(x.text) if x.type == "error" else None)
        page.goto(path.as_uri())
        expect(page.locator("[data-figure]:has(.cartesianlayer g)")).to_have_count(7)
        expect(page.locator("#data")).to_contain_text(MARKUP)
        expect(page.locator("#split")).to_contain_text("**<b>no</b>")
        expect(page.locator("img, td b")).to_have_count(0)
        page.locator("#matrix .nsewdrag").hover(position={"x": 60, "y": 40}, force=True)
        expect(page.locator("#matrix .hovertext")).to_contain_text("predicted")
        page.set_viewport_size({"width": 700, "height": 1000})
        page.emulate_media(media="print")
        expect(page.locator("nav")).to_be_hidden()
        assert page.evaluate("document.documentElement.scrollWidth") <= 700
    assert ([url for url in requests if not url.startswith("data:")], errors) == (
        [path.as_uri()],
        [],
    )
