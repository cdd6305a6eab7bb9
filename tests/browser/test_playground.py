import re
from itertools import pairwise
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from gnb.playground.drawing import Drawing
from gnb.playground.editor import Editor
from gnb.playground.settings import PlaygroundSettings
from tests.support.browser import (
    APP_COMMAND,
    drag_pointer,
    get_bounding_box,
    open_page,
    open_url,
    select_option,
    start_server,
    wait_until,
    wait_until_idle,
)

LONG_PATH = [(0.05, 0.1), (0.95, 0.9)] * 4


def get_canvas(page):
    return page.get_by_role("application", name="Canvas")


def get_status(page):
    return page.locator(".playground").get_by_role("status")


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_point_count(page, count):
    """Wait until Plotly, which draws once the input has paused, shows `count` points."""
    page.wait_for_function(
        """count => {
            const chart = document.querySelector('.live-chart:not([data-previewing])');
            const traces = chart?._fullData?.filter(trace => /^[A-E]$/.test(trace.name));
            return traces?.reduce((sum, trace) => sum + trace.x.length, 0) === count;
        }""",
        arg=count,
    )


def count_stroke_points(page, path):
    """Return the number of points that `path` paints: one at the press, and one per 9 pixels."""
    box = get_bounding_box(get_canvas(page))
    length = sum(
        abs(complex((x1 - x0) * round(box["width"]), (y1 - y0) * round(box["height"])))
        for (x0, y0), (x1, y1) in pairwise(path)
    )
    return 1 + int(length // 9)


def paint_stroke(page, path, **options):
    """Drag along `path`, and return the expected number of new points."""
    drag_pointer(page, get_canvas(page), path, **options)
    return count_stroke_points(page, path)


def read_linked_points(page):
    page.wait_for_url(re.compile("drawing="))
    editor = Editor("blank")
    editor.replace_drawing(Drawing.from_text(parse_qs(urlsplit(page.url).query)["drawing"][0]))
    return editor.get_points()


def test_model_follows_a_held_stroke_which_can_be_undone(page, url):
    open_url(page, f"{url}/playground")
    box, headline = get_bounding_box(get_canvas(page)), get_status(page).inner_text()
    details = page.locator(".playground-details").bounding_box()
    assert box["width"] > 600 and box["height"] > 300 and details["y"] + details["height"] < 720
    count = paint_stroke(page, [(0.6, 0.3), (0.8, 0.5)], release=False)
    expect(get_status(page)).to_contain_text(f"{160 + count} points")
    page.wait_for_function(
        """() => {
            const canvas = document.querySelector('[data-previewing] canvas');
            const [x, y] = [canvas?.width / 4, canvas?.height / 2];
            return canvas?.getContext('2d').getImageData(x, y, 1, 1).data[3] > 0;
        }"""
    )
    assert "drawing" not in page.url and get_canvas(page).bounding_box() == box
    page.mouse.up()
    expect_point_count(page, 160 + count)
    assert len(read_linked_points(page).y) == count
    click_button(page, "Undo")
    expect(get_status(page)).to_have_text(headline)
    page.wait_for_url(lambda address: "drawing" not in address)


def test_sliders_remedy_and_probe_are_live(page, url):
    open_url(page, f"{url}/playground?scene=xor")
    click_button(page, "Show nearest neighbours")
    expected = Editor("xor", Editor("xor").scene.remedy.apply(PlaygroundSettings())).compute_frame()
    expect(get_status(page)).to_contain_text(f"{expected.comparison.held_out.accuracy:.1%}")
    select_option(page, "Scene", "Separated classes")
    table = page.locator(".playground-probe")
    for name in ("Distance between the classes", "Prior of A", "Variance smoothing"):
        before, slider = table.inner_text(), page.get_by_role("slider", name=name)
        drag_pointer(page, slider, [(0.5, 0.5), (0.25, 0.5)], release=False)
        expect(table).not_to_have_text(before, use_inner_text=True)
        page.mouse.up()
        wait_until_idle(page)
    priors = [page.get_by_role("slider", name=f"Prior of {name}").input_value() for name in "AB"]
    assert sum(map(float, priors)) == pytest.approx(1) and float(priors[0]) < 0.3
    click_button(page, "Probe")
    drag_pointer(page, get_canvas(page), [(0.5, 0.5), (0.25, 0.2)])
    expect(table).to_contain_text("x = 5, y = 8")


def test_keyboard_paints_drags_and_erases(page, url):
    open_url(page, f"{url}/playground?scene=blank")
    canvas = get_canvas(page)
    for key in ["3", "Enter", *["ArrowLeft"] * 10, "5", "Space"]:
        canvas.press(key)
    expect_point_count(page, 2)
    page.get_by_role("button", name="Drag").press("Enter")
    for key in ["Shift+ArrowUp"] * 5:
        canvas.press(key)
    page.get_by_role("button", name="Erase").press("Enter")
    for key in [*["ArrowRight"] * 10, *["ArrowDown"] * 5, "Enter"]:
        canvas.press(key)
    expect_point_count(page, 1)
    wait_until_idle(page)
    points = read_linked_points(page)
    assert points.y.tolist() == [4] and points.X[0, 0] < 7 and points.X[0, 1] > 6
    canvas.press("Control+z")
    expect_point_count(page, 2)


def test_finger_paints_on_a_phone_under_a_base_path(browser):
    options = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    with (
        start_server([*APP_COMMAND, "--server.baseUrlPath=class/room"]) as server,
        browser.new_context(color_scheme="dark", **options) as context,
    ):
        context.set_default_timeout(90_000)
        page = context.new_page()
        open_url(page, f"{server.url}/class/room/playground?scene=blank")
        page.get_by_role("button", name="B", exact=True).tap()
        box = get_bounding_box(get_canvas(page))
        count = paint_stroke(page, [(0.25, 0.8), (0.25, 0.5), (0.25, 0.2)], is_touch=True)
        points = read_linked_points(page)
        assert points.y.tolist() == [1] * count
        assert points.X[0] == pytest.approx([5, 2], abs=0.1)
        assert get_canvas(page).bounding_box() == box


def test_play_feeds_in_the_points_and_ends_with_all(page, url):
    open_url(page, f"{url}/playground?scene=outlier")
    headline = get_status(page).inner_text()
    get_status(page).evaluate(
        """status => new MutationObserver(() => (window.headlines ??= []).push(status.innerText))
            .observe(status, {childList: true, subtree: true})"""
    )
    click_button(page, "Play")
    expect(page.get_by_role("button", name="Stop", exact=True)).to_be_visible()
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible(timeout=90_000)
    expect(get_status(page)).to_have_text(headline)
    counts = [int(n) for n in re.findall(r"on (\d+) points", " ".join(page.evaluate("headlines")))]
    assert counts == sorted(counts) and counts[-20:] == list(range(41, 61))


def test_large_drawing_survives_a_page_switch_a_reload_and_use_as_data(page, url):
    open_url(page, f"{url}/playground")
    count = 160 + paint_stroke(page, LONG_PATH)
    expect_point_count(page, count)
    open_page(page, "Features")
    open_page(page, "Playground")
    expect_point_count(page, count)
    assert "drawing" not in page.url
    page.reload()
    expect_point_count(page, count)
    page.get_by_role("button", name="Use as data set").click()
    page.get_by_test_id("stSidebar").get_by_text("playground.csv").wait_for()
    open_page(page, "Data")
    expect(page.get_by_test_id("stMain")).to_contain_text(f"{count} rows")


def test_drawing_survives_a_server_restart_with_the_strokes_made_offline(page):
    with start_server() as server:
        open_url(page, f"{server.url}/playground")
        count = 160 + paint_stroke(page, LONG_PATH)
        expect_point_count(page, count)
    expect(page.locator(".live-connection-notice")).to_be_visible()
    get_canvas(page).press("Enter")
    expect(page.locator(".playground .live-headline")).to_be_hidden()
    with start_server(port=server.port):
        expect_point_count(page, count + 1)
        expect(get_status(page)).to_be_visible()
        wait_until_idle(page)


def test_exported_image_has_a_legend(page, url):
    open_url(page, f"{url}/playground?scene=xor&beside=qda")
    expect_point_count(page, len(Editor("xor").get_points().y))
    assert not page.locator(".legendtext").count()
    with page.expect_download() as download:
        page.locator(".chart-toolbar button", has_text="SVG").click()
    entries = re.findall(r'class="legendtext"[^>]*>([^<]*)<', download.value.path().read_text())
    assert {"A", "B", "QDA"} <= set(entries)
    assert download.value.suggested_filename == "xor-playground.svg"


def test_canvas_has_the_same_position_after_a_page_switch(page, url):
    open_url(page, f"{url}/playground")
    expected = get_bounding_box(get_canvas(page))
    open_url(page, url)
    open_page(page, "Playground")
    wait_until(lambda: get_bounding_box(get_canvas(page)) == expected)
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    open_page(page, "Overview")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()


def test_preview_of_a_stroke_has_no_erased_point(page, url):
    open_url(page, f"{url}/playground?scene=blank")
    count_opaque_pixels = """() => {
        const canvas = document.querySelector('[data-previewing] canvas');
        const {width, height} = canvas;
        const box = [0.1 * width, 0.6 * height, 0.2 * width, 0.25 * height];
        const {data} = canvas.getContext('2d').getImageData(...box);
        return data.filter((value, index) => index % 4 === 3 && value === 255).length;
    }"""
    path = [(0.12, 0.8), (0.2, 0.8)]
    count = paint_stroke(page, path, release=False)
    page.wait_for_function(
        f"document.querySelector('[data-previewing]') && ({count_opaque_pixels})() > 100"
    )
    page.mouse.up()
    expect_point_count(page, count)
    click_button(page, "Erase")
    zigzag = [(x, y) for y in (0.65, 0.72, 0.8, 0.88, 0.95) for x in (0.03, 0.3)]
    drag_pointer(page, get_canvas(page), zigzag, release=False)
    page.wait_for_function(
        f"document.querySelector('[data-previewing]') && ({count_opaque_pixels})() === 0"
    )
    page.mouse.up()
    expect_point_count(page, 0)
