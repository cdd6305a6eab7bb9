"""Classify under real drags, keys and touches."""

import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from gnb.formatting import format_probability
from tests.support.browser import (
    APP_COMMAND,
    drag_pointer,
    get_bounding_box,
    get_headline,
    get_value_box,
    open_url,
    start_server,
    upload_file,
    wait_until_idle,
)
from tests.support.experiments import make_experiment

PATH = "/classify?row=6,2.9,4.5,1.5"
WIDTH = "petal width (cm)"
RIGHTWARD_DRAG = [(0.55, 0.5), (0.6, 0.5), (0.7, 0.5), (0.8, 0.5)]


def get_slider(page, name=WIDTH):
    return page.get_by_role("slider", name=name)


def expect_row_in_link(page, row):
    page.wait_for_url(lambda url: parse_qs(urlsplit(url).query).get("row") == [row])


def expect_answer(page, width):
    proba = make_experiment("Iris").model.predict_proba([[6, 2.9, 4.5, width]])[0]
    expect(page.locator(".row-bar strong")).to_have_text([format_probability(p) for p in proba])
    expect(page.get_by_role("figure", name="Evidence")).to_contain_text(f"{WIDTH} = {width:g}")


class SocketGate:
    """Passes on the messages of the websockets that match `pattern`, unless it is closed."""

    def __init__(self, page, pattern):
        self.is_open, self.requests, self._held = True, [], []
        page.route_web_socket(re.compile(pattern), self._connect_socket)

    def _connect_socket(self, socket):
        server = socket.connect_to_server()
        socket.on_message(lambda message: (self.requests.append(message), server.send(message)))
        server.on_message(lambda message: self._forward_message(socket, message))

    def _forward_message(self, socket, message):
        if self.is_open:
            socket.send(message)
        else:
            self._held.append((socket, message))

    def release_messages(self):
        while self._held:
            socket, message = self._held.pop(0)
            socket.send(message)
        self.is_open = True


def test_answer_follows_a_held_pointer_and_the_link_follows_its_release(page, url):
    open_url(page, url + PATH)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollHeight") <= 720
    petal = page.locator(".row-petal").first
    top = get_bounding_box(get_slider(page))["y"]
    drag_pointer(page, get_slider(page), RIGHTWARD_DRAG, release=False)
    width = float(get_slider(page).input_value())
    expect(page.get_by_role("status").filter(has_text="is virginica")).to_be_visible()
    expect_answer(page, width)
    expect(petal).to_have_attribute("transform", re.compile(rf"scale\({width:g} 4.5\)"))
    assert get_bounding_box(get_slider(page))["y"] == top
    expect_row_in_link(page, "6,2.9,4.5,1.5")
    page.mouse.up()
    expect_row_in_link(page, f"6,2.9,4.5,{width:g}")


def test_evidence_bars_join_end_to_end_and_reach_the_total(page, url):
    open_url(page, f"{url}/classify")
    bars = [get_bounding_box(bar) for bar in page.locator(".evidence-bar").all()[1:]]
    values = [float(text) for text in page.locator(".evidence-bar").all_inner_texts()[1:]]
    zero = position = get_bounding_box(page.locator(".evidence-zero"))["x"]
    scale = bars[-1]["width"] / values[-1]
    for bar, value in zip(bars[:-1], values, strict=False):
        assert bar["x"] == pytest.approx(position + min(value, 0) * scale, abs=1.5)
        assert bar["width"] == pytest.approx(abs(value) * scale, abs=1)
        position += value * scale
    assert (bars[-1]["x"], position) == pytest.approx((zero, zero + bars[-1]["width"]), abs=1.5)


def test_no_key_press_is_lost(page, url):
    open_url(page, url + PATH)
    for target, key in ((get_value_box(page, WIDTH), "ArrowUp"), (get_slider(page), "ArrowLeft")):
        target.focus()
        # Some pauses are long enough for a commit, whose run then races with the next presses.
        for delay in (0, 0, 320, 10, 30, 350, 0, 60, 310, 0):
            page.keyboard.press(key, delay=delay)
    expect_row_in_link(page, "6,2.9,4.5,2.4")
    expect_answer(page, 2.4)


def test_box_takes_a_decimal_comma_an_invalid_text_and_a_missing_value(page, url):
    open_url(page, url + PATH)
    box = get_value_box(page, WIDTH)
    box.select_text()
    page.keyboard.type("1,9")
    expect_answer(page, 1.9)
    expect(get_slider(page)).to_have_value("1.9")
    page.keyboard.press("Enter")
    expect_row_in_link(page, "6,2.9,4.5,1.9")
    box.fill("1,9,x")
    expect(page.get_by_role("alert").filter(has_text=WIDTH)).to_have_count(1)
    expect(get_headline(page)).to_be_hidden()
    page.keyboard.press("Enter")
    expect(box).to_have_value("1.9")
    page.get_by_role("button", name=f"Leave {WIDTH} missing").click()
    expect_row_in_link(page, "6,2.9,4.5,")
    get_slider(page).click()
    expect(box).not_to_have_value("")


def test_late_run_does_not_undo_newer_input(page, url):
    gate = SocketGate(page, "/_stcore/stream")
    open_url(page, url + PATH)
    gate.is_open = False
    drag_pointer(page, get_slider(page), [(0.55, 0.5), (0.2, 0.5)])
    released_width = get_slider(page).input_value()
    drag_pointer(page, get_slider(page), RIGHTWARD_DRAG, release=False)
    held_width = get_slider(page).input_value()
    gate.release_messages()
    expect_row_in_link(page, f"6,2.9,4.5,{released_width}")
    wait_until_idle(page)
    expect(get_value_box(page, WIDTH)).to_have_value(held_width)
    expect_answer(page, float(held_width))


def test_latest_value_wins_while_a_reply_is_pending(page, url):
    gate = SocketGate(page, "/_live/socket")
    open_url(page, url + PATH)
    gate.is_open = False
    drag_pointer(page, get_slider(page), RIGHTWARD_DRAG, release=False)
    expect(page.locator(".live-headline")).not_to_have_css("opacity", "1")
    gate.release_messages()
    width = float(get_slider(page).input_value())
    expect_answer(page, width)
    assert len(gate.requests) == 2 and json.loads(gate.requests[1])["changes"] == {WIDTH: width}


def test_touch_drag_on_a_phone_keeps_the_answer_in_sight(browser, url):
    options = {"viewport": {"width": 390, "height": 640}, "color_scheme": "dark"}
    with browser.new_page(**options, has_touch=True, is_mobile=True) as page:
        open_url(page, url + PATH)
        page.locator(".row-flowers").scroll_into_view_if_needed()
        drag_pointer(page, get_slider(page), RIGHTWARD_DRAG, is_touch=True)
        expect(get_headline(page)).to_contain_text("is virginica")
        expect(get_headline(page)).to_be_in_viewport(ratio=1)
        expect_row_in_link(page, f"6,2.9,4.5,{get_slider(page).input_value()}")


def test_category_is_selected_and_left_missing(page, url):
    open_url(page, f"{url}/classify?data=Palmer+penguins&row=,,,,Biscoe,male")
    page.get_by_role("combobox", name="island").select_option("Torgersen")
    expect(get_headline(page)).to_contain_text("is Adelie")
    page.get_by_role("combobox", name="sex").select_option(index=0)
    expect_row_in_link(page, ",,,,Torgersen,")


def test_text_is_classified_and_tinted_as_it_is_typed(page, url, tmp_path):
    rows = [f"win a free prize {n},spam\nsee you at lunch {n},ham\n" for n in range(20)]
    (path := tmp_path / "texts.csv").write_text("message,label\n" + "".join(rows))
    open_url(page, f"{url}/classify")
    upload_file(page, path)
    box = page.get_by_role("textbox", name="message")
    box.fill("")
    box.press_sequentially("<b>Free prize")
    expect(get_headline(page)).to_contain_text("is spam")
    box.press_sequentially(" see you at lunch", delay=40)
    expect(get_headline(page)).to_contain_text("is ham")
    expect(page.locator("mark.row-negative")).to_have_text(["Free", "prize"])
    expect(box).to_have_value("<b>Free prize see you at lunch")


@pytest.mark.parametrize("is_touch", [False, True])
def test_drawn_digit_is_classified(page, url, is_touch):
    open_url(page, f"{url}/classify?data=Digits")
    pad = page.get_by_role("application")
    page.get_by_role("button", name="Blank page").click()
    ring = [
        (0.5, 0.08),
        (0.32, 0.2),
        (0.3, 0.75),
        (0.5, 0.92),
        (0.7, 0.75),
        (0.68, 0.2),
        (0.5, 0.08),
    ]
    drag_pointer(page, pad, ring, is_touch=is_touch)
    expect(get_headline(page)).to_contain_text("is class 0")
    pad.press("ArrowRight")
    pad.press("Space")
    expect(page).to_have_url(re.compile("row=0%2C16%2C"))


def test_views_work_below_a_base_url_path(page):
    with start_server([*APP_COMMAND, "--server.baseUrlPath=course/bayes"]) as server:
        open_url(page, f"{server.url}/course/bayes{PATH}&why=Curves")
        drag_pointer(page, get_slider(page), RIGHTWARD_DRAG, release=False)
        expect(get_headline(page)).to_contain_text("is virginica")


def test_silent_connection_is_reported_and_replaced(page, url):
    gate = SocketGate(page, "/_live/socket")
    open_url(page, url + PATH)
    gate.is_open = False
    drag_pointer(page, get_slider(page), RIGHTWARD_DRAG, release=False)
    # The gate holds the reply for good, so only a new connection can bring the answer.
    expect(get_headline(page)).to_be_hidden()
    gate.is_open = True
    expect(get_headline(page)).to_be_visible()
    expect_answer(page, float(get_slider(page).input_value()))


def test_evidence_is_exported(page, url):
    open_url(page, url + PATH)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as SVG").click()
    assert f"{WIDTH} = 1.5" in download.value.path().read_text()
