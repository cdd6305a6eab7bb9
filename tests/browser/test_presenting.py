"""Live Overview, the decision map, the nomogram and the chart toolbar, with real input."""

import io
import re
import struct
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import (
    drag_pointer,
    get_bounding_box,
    get_headline,
    open_url,
    wait_until,
    wait_until_idle,
)
from tests.support.experiments import make_experiment

MAP_PATH = "/features?view=Decision+map"
NOMOGRAM_PATH = "/classify?classify=Nomogram&row=6,2.9,4.5,1.5"


@pytest.fixture
def phone(browser):
    options = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**options) as context:
        context.set_default_timeout(90_000)
        yield context.new_page()


def get_chart(page, name):
    return page.get_by_role("figure", name=name, exact=True)


def get_plot_area(page, name):
    return get_chart(page, name).locator(".nsewdrag").first


def get_tool(page, name, label):
    return get_chart(page, name).locator("..").get_by_role("button", name=label)


def get_x_range(page, name):
    return get_chart(page, name).evaluate("chart => chart.layout.xaxis.range")


def measure_contrast(text):
    """Return the WCAG contrast ratio of the text's color and the commonest pixel around it."""
    pixels = np.asarray(Image.open(io.BytesIO(text.screenshot())).convert("RGB")).reshape(-1, 3)
    colors, counts = np.unique(pixels, axis=0, return_counts=True)
    background = colors[counts.argmax()]
    *color, alpha = text.evaluate("""node => {
        const context = new OffscreenCanvas(1, 1).getContext('2d');
        context.fillStyle = getComputedStyle(node)[node instanceof SVGElement ? 'fill' : 'color'];
        for (let each = node; each; each = each.parentElement) {
            context.globalAlpha *= getComputedStyle(each).opacity;
        }
        context.fillRect(0, 0, 1, 1);
        return [...context.getImageData(0, 0, 1, 1).data];
    }""")
    channels = np.array([background, background + (color - background.astype(float)) * alpha / 255])
    linear = np.where(channels > 10, ((channels / 255 + 0.055) / 1.055) ** 2.4, channels / 3294.6)
    darker, lighter = np.sort(linear @ [0.2126, 0.7152, 0.0722])
    return (lighter + 0.05) / (darker + 0.05)


def wait_for_parameter(page, name, pattern):
    page.wait_for_url(
        lambda url: bool(
            re.fullmatch(pattern, "|".join(parse_qs(urlsplit(url).query).get(name, [])))
        )
    )
    wait_until_idle(page)


def test_overview_follows_held_slider_and_link_follows_release(page, url):
    open_url(page, url)
    slider = page.get_by_role("slider", name="Test share")
    curve = get_chart(page, "Curves").locator(".js-line").first
    path_before = curve.get_attribute("d")
    drag_pointer(page, slider, [(0.3, 0.5), (0.7, 0.5)], release=False)
    percent = int(slider.input_value())
    expected = make_experiment("Iris", test_share=percent / 100).confusion
    score = f"{expected.trace()} of {expected.sum()}"
    expect(page.get_by_role("status").filter(has=page.locator("h3"))).to_contain_text(score)
    labels = get_chart(page, "Confusion matrix").locator(".heatmap-label")
    expect(labels).to_have_text([str(count) for count in expected.ravel()])
    expect(curve).not_to_have_attribute("d", path_before)
    expect(page.locator(".st-key-committed-report")).not_to_have_css("opacity", "1")
    assert percent > 50 and "test=" not in page.url
    page.mouse.up()
    wait_for_parameter(page, "test", str(percent))
    expect(page.locator(".st-key-committed-report")).to_have_css("opacity", "1")

    for _ in range(10):
        slider.press("ArrowLeft")
    wait_for_parameter(page, "test", str(percent - 10))
    page.get_by_role("slider", name="Variance smoothing").press("End")
    wait_for_parameter(page, "var_smoothing", "10")
    page.get_by_role("slider", name="Prior of setosa").fill("80")
    wait_for_parameter(page, "prior1", "0.8")
    expect(page.get_by_role("slider", name="Prior of virginica")).to_have_value("10")

    for key in ("Enter", "ArrowDown", "ArrowRight", "ArrowRight"):
        get_chart(page, "Confusion matrix").press(key)
    wait_for_parameter(page, "cell", r"versicolor\|virginica")


def test_patched_charts_match_those_that_plotly_draws(page, url):
    read_script = """() => [...document.querySelectorAll('.scatterlayer .js-line')].map(line => {
        const {x, y, width, height} = line.getBBox();
        return [x, y, width, height];
    })"""
    open_url(page, url)
    # A change of the priors moves no curve, so a patch must reproduce the drawn ones.
    expected = page.evaluate(read_script)
    page.evaluate(f"""() => document.addEventListener('live-frame', () => setTimeout(() => {{
        if (document.querySelector('.patched-cells')) window.patchedBoxes = ({read_script})();
    }}))""")
    slider = page.get_by_role("slider", name="Prior of setosa")
    drag_pointer(page, slider, [(0.4, 0.5), (0.7, 0.5)], release=False)
    actual = page.wait_for_function("window.patchedBoxes").json_value()
    assert_allclose(actual, expected, atol=1)
    expect(page.locator(".patched-cells")).to_have_count(0)


def test_one_tap_selects_cell_and_swipe_scrolls(phone, url):
    open_url(phone, url)
    area, main = get_plot_area(phone, "Confusion matrix"), phone.get_by_test_id("stMain")
    get_bounding_box(area)
    scroll_before = main.evaluate("main => main.scrollTop")
    drag_pointer(phone, area, [(0.5, 0.9 - 0.1 * step) for step in range(8)], is_touch=True)
    wait_until(lambda: main.evaluate("main => main.scrollTop") > scroll_before + 50)
    wait_until_idle(phone)
    assert "cell=" not in phone.url
    drag_pointer(phone, area, [(0.5, 0.85)], is_touch=True)
    wait_for_parameter(phone, "cell", r"virginica\|versicolor")


def test_map_point_follows_drag_and_keys_and_keeps_zoom(page, url):
    open_url(page, url + MAP_PATH)
    area, full_range = get_plot_area(page, "Decision map"), get_x_range(page, "Decision map")
    box = area.bounding_box()
    page.mouse.move(box["x"] + 0.8 * box["width"], box["y"] + 0.25 * box["height"], steps=3)
    expect(get_chart(page, "Decision map").locator(".hovertext")).to_be_visible()
    drag_pointer(page, area, [(0.8, 0.25), (0.12, 0.9)], release=False)
    expect(get_headline(page)).to_contain_text("setosa (")
    assert "point=" not in page.url
    assert not get_chart(page, "Decision map").locator(".hovertext").is_visible()
    page.mouse.up()
    wait_for_parameter(page, "point", r",,1\.\d+,0\.\d+")

    get_tool(page, "Decision map", "Zoom to a box").click()
    drag_pointer(page, area, [(0.5, 0.1), (0.9, 0.5)])
    expect(get_tool(page, "Decision map", "Reset zoom")).to_be_visible()
    zoomed_range = get_x_range(page, "Decision map")
    assert full_range[0] < zoomed_range[0] < zoomed_range[1] < full_range[1]
    drag_pointer(page, area, [(0.8, 0.3)])
    wait_for_parameter(page, "point", r",,[56]\.\d+,2\.\d+")
    page.get_by_role("slider", name="petal length (cm)").press("Home")
    wait_for_parameter(page, "point", r",,1(\.\d)?,2\.\d+")
    page.get_by_role("slider", name="Test share").fill("80")
    wait_for_parameter(page, "test", "80")
    assert get_x_range(page, "Decision map") == zoomed_range
    get_tool(page, "Decision map", "Reset zoom").click()
    wait_until(lambda: get_x_range(page, "Decision map")[0] < 0.2)
    page.get_by_role("button", name="Zoom in").press("Enter")
    wait_until(lambda: get_x_range(page, "Decision map")[0] > 0.4)


def test_map_takes_tap_and_touch_drag(phone, url):
    open_url(phone, url + MAP_PATH)
    area = get_plot_area(phone, "Decision map")
    drag_pointer(phone, area, [(0.8, 0.25)], is_touch=True)
    wait_for_parameter(phone, "point", r",,5\.\d+,2\.\d+")
    expect(get_headline(phone)).to_contain_text("virginica (")
    drag_pointer(phone, area, [(0.8, 0.25), (0.8, 0.6), (0.12, 0.9)], is_touch=True, release=False)
    expect(get_headline(phone)).to_contain_text("setosa (")


def test_nomogram_marker_follows_drag_and_keys(page, url):
    open_url(page, url + NOMOGRAM_PATH)
    expect(get_headline(page)).to_contain_text(re.compile(r"versicolor is 9\d"))
    drag_pointer(page, page.locator(".nomogram-lane").nth(3), [(0.6, 0.5), (0, 0.5)], release=False)
    expect(get_headline(page)).to_contain_text("versicolor is < 0.1%")
    expect(get_chart(page, "Nomogram")).to_contain_text("< 0.1%")
    page.mouse.up()
    wait_for_parameter(page, "row", r"6,2\.9,4\.5,2\.\d+")
    page.get_by_role("slider", name="sepal width (cm)").press("ArrowRight")
    wait_for_parameter(page, "row", r"6,2\.9\d,4\.5,2\.\d+")


def test_nomogram_has_labels_above_its_lanes_on_a_phone(phone, url):
    open_url(phone, url + NOMOGRAM_PATH)
    chart = get_chart(phone, "Nomogram").bounding_box()
    lane = phone.locator(".nomogram-lane").first
    wait_until(lambda: lane.bounding_box()["width"] > 0.8 * chart["width"])
    phone.get_by_test_id("stMain").evaluate("main => main.scrollTop = 300")
    expect(get_headline(phone)).to_be_in_viewport()


def test_nomogram_takes_touch_drag(phone, url):
    open_url(phone, url + NOMOGRAM_PATH)
    lane = phone.locator(".nomogram-lane").nth(3)
    drag_pointer(phone, lane, [(0.6, 0.5), (0.4, 0.5), (0.01, 0.5)], is_touch=True)
    wait_for_parameter(phone, "row", r"6,2\.9,4\.5,2\.\d+")


@pytest.mark.parametrize(
    ("path", "name", "stem"),
    [("/", "Curves", "iris-curves"), ("/features", "Feature curves", "iris-feature-curves")],
)
def test_chart_fills_screen_and_exports_at_slide_size(page, url, path, name, stem):
    open_url(page, url + path)
    downloads = {}
    for image_format in ("SVG", "PNG"):
        with page.expect_download() as download:
            get_tool(page, name, image_format).click()
        downloads[download.value.suggested_filename] = download.value.path().read_bytes()
    assert struct.unpack(">II", downloads[f"{stem}.png"][16:24]) == (1920, 1080)
    svg = downloads[f"{stem}.svg"].decode()
    assert 'width="1280" height="720"' in svg and "petal width (cm)" in svg and "var(--" not in svg

    drawing = get_chart(page, name).locator(".main-svg").first
    size_before = drawing.bounding_box()
    get_tool(page, name, "Full screen").click()
    wait_until(lambda: (box := drawing.bounding_box())["width"] > 1200 and box["height"] > 600)
    page.keyboard.press("Escape")
    wait_until(lambda: drawing.bounding_box() == size_before)


def test_large_type_enlarges_text_and_charts(page, url):
    open_url(page, f"{url}/features")
    texts = [get_headline(page), page.locator(".xtick text").first]

    def get_font_sizes():
        return [
            each.evaluate("node => parseFloat(getComputedStyle(node).fontSize)") for each in texts
        ]

    sizes_before = get_font_sizes()
    page.get_by_text("Large type").click()
    wait_for_parameter(page, "large", "true")
    wait_until(
        lambda: all(a > 1.3 * b for a, b in zip(get_font_sizes(), sizes_before, strict=True))
    )


@pytest.mark.parametrize("color_scheme", ["light", "dark"])
def test_captions_and_chart_text_have_enough_contrast(page, url, color_scheme):
    page.emulate_media(color_scheme=color_scheme)
    open_url(page, f"{url}/?seed=1")
    selectors = [
        "[data-testid=stCaptionContainer] p:visible",
        ".live-caption",
        ".chart-toolbar button:visible",
        ".xtick text",
        ".legendtext",
        ".heatmap-label text",
    ]
    for selector in selectors:
        assert measure_contrast(page.locator(selector).first) >= 4.5, selector


def test_headline_shows_before_its_live_view_and_then_only_once(page, url):
    held_requests = []
    page.route("**/overview/scores.js", lambda route: held_requests.append(route))
    page.goto(url)
    headlines = page.get_by_role("heading").filter(has_text="41 of 45")
    expect(headlines).to_have_count(1, timeout=90_000)
    wait_until(lambda: page.wait_for_timeout(50) or held_requests)
    held_requests[0].continue_()
    expect(page.get_by_role("status").filter(has_text="41 of 45")).to_be_visible(timeout=90_000)
    expect(headlines).to_have_count(1)
