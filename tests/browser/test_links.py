import re

from playwright.sync_api import expect

from tests.support.browser import (
    click_cell,
    enter_value,
    get_bounding_box,
    get_headline,
    get_value_box,
    open_page,
    open_url,
    select_option,
    upload_file,
    wait_until_idle,
)
from tests.support.samples import make_mixed_dataset


def get_tab(page, name):
    return page.get_by_role("tab", name=name)


def test_back_restores_previous_page_with_its_tab_and_settings(page, url):
    open_url(page, f"{url}/evaluate?data=Wine")
    get_tab(page, "Mistakes").click()
    wait_until_idle(page)
    click_cell(page, 0)
    enter_value(page, "alcohol", 13.125)
    expect(page).to_have_url(re.compile(r"/classify\?data=Wine&row=13.125"))
    page.go_back()
    expect(get_tab(page, "Mistakes")).to_have_attribute("aria-selected", "true")
    expect(page).to_have_url(f"{url}/evaluate?data=Wine&check=Mistakes")
    page.go_forward()
    expect(get_value_box(page, "alcohol")).to_have_value("13.125")


def test_page_options_leave_address_with_their_page(page, url):
    open_url(page, f"{url}/features?view=Ranking")
    open_page(page, "Data")
    expect(page).to_have_url(f"{url}/data")
    page.go_back()
    expect(page).to_have_url(f"{url}/features?view=Ranking")
    open_page(page, "Overview")
    expect(page).to_have_url(f"{url}/")


def test_page_click_during_first_run_keeps_settings(page, url):
    page.goto(f"{url}/?data=Digits&test=50&model=Tuned")
    page.get_by_test_id("stTopNavLink").filter(has_text="Data").click()
    expect(get_headline(page)).to_contain_text("Digits has 1,797 images")
    expect(page).to_have_url(f"{url}/data?data=Digits&test=50&model=Tuned")


def test_page_opened_in_new_tab_keeps_settings(page, url):
    open_url(page, f"{url}/features?test=50")
    select_option(page, "Data", "Wine")
    link = page.get_by_test_id("stTopNavLink").filter(has_text="Overview")
    with page.context.expect_page() as opened:
        link.click(button="middle")
    expect(get_headline(opened.value)).to_contain_text("of 89 test wines")
    opened.value.close()


def test_double_click_switches_off_one_feature(page, url):
    open_url(page, f"{url}/features?view=Ranking")
    box = get_bounding_box(page.get_by_test_id("stDataFrame"))
    page.mouse.move(box["x"] + 270, box["y"] + 50)
    for delay in (150, 80, 600):
        page.wait_for_timeout(delay)
        page.mouse.down()
        page.mouse.up()
    wait_until_idle(page)
    expect(page).to_have_url(f"{url}/features?view=Ranking&off=petal+width+%28cm%29")


def test_upload_and_its_choices_survive_reload_but_not_link(page, url, tmp_path):
    X, y = make_mixed_dataset()
    X.assign(outcome=y).to_csv(path := tmp_path / "own.csv", index=False)
    open_url(page, f"{url}/data")
    upload_file(page, path)
    category = X.select_dtypes("category").columns[0]
    expect(get_headline(page)).to_contain_text("own.csv has 120 rows")
    select_option(page, "Class column", category)
    page.reload()
    expect(get_headline(page)).to_contain_text(f"classes of {category}")
    open_page(page, "Overview")
    other_tab = page.context.browser.new_page()
    open_url(other_tab, page.url)
    expect(get_headline(other_tab)).to_contain_text("41 of 45")
    other_tab.close()
