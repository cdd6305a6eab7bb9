import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    download_file,
    drag_pointer,
    get_headline,
    open_page,
    open_url,
    select_option,
    upload_file,
    wait_until_idle,
)


@pytest.fixture
def chinese_page(browser):
    with browser.new_context(locale="zh-CN", viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(90_000)
        yield context.new_page()


def switch_language(page, name):
    page.get_by_role("button", name="English / 中文").click()
    page.get_by_test_id("stPopoverBody").get_by_text(name, exact=True).click()
    page.keyboard.press("Escape")


def test_browsers_choose_their_languages_and_a_link_overrules(page, chinese_page, url):
    open_url(chinese_page, f"{url}/classify")
    open_url(page, f"{url}/classify")
    for each, slider, name in (
        (chinese_page, "花瓣宽度", "维吉尼亚鸢尾"),
        (page, "petal width", "is virginica"),
    ):
        path = [(0.5, 0.5), (0.9, 0.5)]
        drag_pointer(each, each.get_by_role("slider", name=slider), path, release=False)
        expect(get_headline(each)).to_contain_text(name)
        each.mouse.up()
    expect(chinese_page.locator("html")).to_have_attribute("lang", "zh")
    expect(chinese_page).to_have_title("分类")
    assert "lang=" not in chinese_page.url

    open_url(chinese_page, f"{url}/?lang=en")
    expect(get_headline(chinese_page)).to_contain_text("41 of 45")


def test_switch_keeps_the_upload_the_choices_and_the_page(page, url, tmp_path):
    rows = [f"{i % 5 + 9 * (i % 2)}.5,{i % 7}.1,{'ab'[i % 2]}" for i in range(40)]
    (path := tmp_path / "pets.csv").write_text("\n".join(["mass,age,label", *rows]))
    open_url(page, f"{url}/evaluate?check=Mistakes")
    upload_file(page, path)
    expect(page.get_by_role("combobox", name="Data")).to_have_value("Your file")
    select_option(page, "Priors", "Equal")
    wait_until_idle(page)

    switch_language(page, "中文")
    expect(page.get_by_role("tab", selected=True)).to_have_text("错分样本")
    expect(page.get_by_role("combobox", name="数据")).to_have_value("你的文件")
    expect(page.get_by_role("combobox", name="先验概率")).to_have_value("均等")
    open_page(page, "概览")
    report = download_file(page, "报告", tmp_path).read_text(encoding="utf-8")
    assert "朴素贝叶斯报告：pets.csv" in report
    assert "lang=zh" in page.url

    switch_language(page, "English")
    expect(page.get_by_role("combobox", name="Priors")).to_have_value("Equal")
    expect(page.locator("html")).to_have_attribute("lang", "en-GB")
    expect(get_headline(page)).to_contain_text("12 of 12")
