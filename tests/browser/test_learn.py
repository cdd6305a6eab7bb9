from playwright.sync_api import expect

from tests.support.browser import (
    download_file,
    get_bounding_box,
    get_headline,
    open_url,
    wait_until_idle,
)
from tests.support.homework import BINARY_TABLE

HEADER_HEIGHT, ROW_HEIGHT = 35, 22


def click_grid(page, row_index):
    box = get_bounding_box(page.get_by_test_id("stDataFrame").last)
    y = box["y"] + HEADER_HEIGHT + ROW_HEIGHT * (row_index + 0.5)
    page.mouse.click(box["x"] + box["width"] - 40, y, delay=50)


def enter_class(page, row_index, text):
    """The class column is the last of the grid, which is a canvas."""
    click_grid(page, row_index)
    cell = page.locator(f"#glide-cell-2-{row_index}")
    expect(cell).to_have_attribute("aria-selected", "true")
    cell.press("Enter")
    page.locator("textarea.gdg-input").fill(text)
    page.keyboard.press("Enter")


def test_grid_edits_accumulate_and_survive_in_link(page, url):
    open_url(page, f"{url}/learn?lesson=Five+messages&step=Priors")
    working = page.get_by_test_id("stTable")
    enter_class(page, 2, "junk")
    expect(working).to_contain_text("2/5 = 0.43/5 = 0.6")
    wait_until_idle(page)
    enter_class(page, 4, "junk")
    expect(working).to_contain_text("1/5 = 0.24/5 = 0.8")
    wait_until_idle(page)
    open_url(page, page.url)
    expect(working).to_contain_text("1/5 = 0.24/5 = 0.8")
    page.get_by_role("button", name="Reset", exact=True).click()
    expect(working).to_contain_text("3/5 = 0.62/5 = 0.4")


def test_pasted_table_survives_reload_outside_link(page, url):
    open_url(page, f"{url}/learn?alpha=0")
    page.get_by_role("button", name="Paste").click()
    page.get_by_role("textbox", name="Paste cells").fill(BINARY_TABLE)
    page.get_by_role("button", name="Use this table").click()
    expect(get_headline(page)).to_contain_text("0.192 against 0.12")
    page.wait_for_url("**lesson=Your*")
    assert set(page.url.partition("?")[2].split("&")) == {"alpha=0", "lesson=Your+table"}
    page.reload()
    expect(get_headline(page)).to_contain_text("0.192 against 0.12")


def test_teacher_prints_and_student_is_marked(page, url, tmp_path):
    open_url(page, f"{url}/learn?learn=Exercises")
    page.get_by_role("button", name="Link and print").click()
    sheet = download_file(page, "Sheet (English)", tmp_path).read_text(encoding="utf-8")
    solution = download_file(page, "Solution (English)", tmp_path).read_text(encoding="utf-8")
    assert "4/10 = 0.4" in solution and "4/10" not in sheet
    open_url(page, page.get_by_test_id("stCode").locator("code").inner_text())
    expect(page.get_by_role("button", name="Link and print")).to_have_count(0)
    page.get_by_role("textbox", name="Prior in A").fill("4/10")
    page.keyboard.press("Tab")
    expect(get_headline(page)).to_contain_text("1 of 23")


def test_claim_opens_playground(page, url):
    open_url(page, f"{url}/learn?step=When+to+use+it")
    page.get_by_role("button", name="combination of features").click()
    page.wait_for_url("**/playground*xor*")
