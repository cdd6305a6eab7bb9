import re

import pandas as pd
from playwright.sync_api import expect

import gnb
from tests.support.browser import (
    click_cell,
    click_chart,
    download_file,
    enter_value,
    get_headline,
    get_value_box,
    open_page,
    open_url,
    select_option,
    start_server,
    upload_file,
    wait_until_idle,
)
from tests.support.experiments import make_experiment


def test_deep_link_on_cold_server_through_to_shareable_prediction(page):
    with start_server() as server:
        open_url(page, f"{server.url}/features?data=Wine")
        expect(get_headline(page)).to_contain_text("flavanoids separates the classes best")
        open_page(page, "Overview")
        expect(get_headline(page)).to_contain_text("of 54 test wines")
        select_option(page, "Data", "Iris")
        expect(get_headline(page)).to_contain_text("41 of 45")
        page.get_by_role("slider", name="Test share").fill("35")
        expected = make_experiment("Iris", test_share=0.35).confusion
        expect(get_headline(page)).to_contain_text(f"{expected.trace()} of 53")
        wait_until_idle(page)

        click_chart(page, "Confusion matrix", 0.4, 0.9)
        expect(
            page.get_by_text(
                re.compile(f"{expected[2, 1]} test flowers? of virginica .* as versicolor")
            )
        ).to_be_visible()
        click_cell(page, 0)
        expect(get_headline(page)).to_contain_text("This flower is versicolor")
        expect(
            page.get_by_text(re.compile(r"This is test row \d+, of class virginica"))
        ).to_be_visible()

        enter_value(page, "petal length (cm)", 6.125)
        expect(get_headline(page)).to_contain_text("This flower is virginica")
        headline = get_headline(page).inner_text()
        expect(page).to_have_url(re.compile(r"test=35.*6\.125"))
        page.reload()
        expect(get_headline(page)).to_have_text(headline)
        expect(get_value_box(page, "petal length (cm)")).to_have_value("6.125")


def test_decision_map_click_classifies_point(page, url):
    open_url(page, f"{url}/features?view=Decision+map")
    click_chart(page, "Decision map", 0.12, 0.9)
    expect(
        page.get_by_text(re.compile(r"setosa \(.*\) at petal width \(cm\) = 0\.2"))
    ).to_be_visible()
    click_chart(page, "Decision map", 0.8, 0.25)
    expect(page.get_by_text(re.compile(r"virginica \(.*\) at petal width"))).to_be_visible()
    page.get_by_role("button", name="Open in Classify").click()
    expect(get_headline(page)).to_contain_text("This flower is virginica")
    expect(get_value_box(page, "sepal length (cm)")).to_have_value("")


def test_listed_counterfactual_changes_prediction(page, url):
    open_url(page, f"{url}/classify?why=What+if&row=6,2.9,4.5,1.5")
    expect(get_headline(page)).to_contain_text("is versicolor")
    counterfactual = page.get_by_text(re.compile(r"petal width \(cm\) above")).inner_text()
    threshold = float(re.search(r"above ([\d.]+) gives virginica", counterfactual)[1])
    enter_value(page, "petal width (cm)", round(threshold + 0.002, 3))
    expect(get_headline(page)).to_contain_text("is virginica (50.")
    expect(page.get_by_text(re.compile(r"petal width \(cm\) below"))).to_be_visible()


def test_excluded_feature_applies_to_every_page(page, url):
    open_url(page, f"{url}/features?view=Ranking")
    click_cell(page, 0, x_offset=270)
    expect(page.get_by_text("Without petal width (cm)")).to_be_visible()
    open_page(page, "Overview")
    page.reload()
    correct_count = make_experiment(
        "Iris", excluded_features=("petal width (cm)",)
    ).confusion.trace()
    expect(get_headline(page)).to_contain_text(f"{correct_count} of 45")


def test_results_can_be_downloaded(page, url, tmp_path):
    open_url(page, url)
    assert pd.read_csv(download_file(page, "Scores", tmp_path))["F1"][1] == 0.875
    assert pd.read_csv(download_file(page, "Confusion matrix", tmp_path)).iloc[2].tolist() == [
        "virginica",
        0,
        3,
        12,
    ]
    assert (
        gnb.load(download_file(page, "Model", tmp_path)).predict_single([5, 3.4, 1.5, 0.2])
        == "setosa"
    )
    assert "seed=42" in download_file(page, "Python script", tmp_path).read_text()


def test_markup_in_upload_is_escaped_on_screen_and_in_download(page, url, tmp_path):
    labels = [">50K", "![x](http://127.0.0.1:9/a.png)", "=1+1 <b>$a$</b> :smile:"]
    names = ["*a* _b_ `c`", "www.example.invalid %{x}"]
    table = pd.DataFrame(
        {
            names[0]: [n % 3 + n / 25 for n in range(45)],
            names[1]: [n * 7 % 11 + 0.5 for n in range(45)],
        }
    )
    table.assign(label=labels * 15).to_csv(path := tmp_path / "markup.csv", index=False)
    open_url(page, f"{url}/classify")
    upload_file(page, path)
    main = page.get_by_test_id("stMain")
    for name in names:
        expect(main.get_by_text(name, exact=True)).to_be_visible()
    for label in labels[0], labels[2]:
        expect(main.locator(".row-bar").filter(has_text=label)).to_have_count(1)
    for title in ("Overview", "Features", "Classify"):
        open_page(page, title)
        expect(main.locator("img, a[href*='invalid'], a[href*=':9/'], .katex")).to_have_count(0)
        expect(main.get_by_role("figure").get_by_text(names[0]).first).to_be_visible()
    assert "markup" not in page.url and "row" not in page.url

    page.get_by_role("tab", name="Whole file").click()
    wait_until_idle(page)
    upload_file(page, path, "stMain")
    expect(get_headline(page)).to_contain_text("classified 45 rows")
    assert set(
        pd.read_excel(download_file(page, "for Excel", tmp_path), engine="openpyxl")[
            "Predicted class"
        ]
    ) == set(labels)
    click_cell(page, 1)
    expect(get_headline(page)).to_contain_text("This row is")
    expect(main.get_by_role("spinbutton").last).to_have_value("7.5")


def test_lesson_sample_is_editable_at_any_step(page, url):
    open_url(page, f"{url}/learn")
    for step in ("Priors", "Product"):
        page.get_by_role("radio", name=step).click()
        wait_until_idle(page)
    expect(page.get_by_role("textbox", name="petal width")).to_have_value("1.8")
    page.get_by_role("textbox", name="sepal length").fill("6")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stTable").first).to_contain_text("sepal length = 6")


def test_selectbox_drops_unavailable_option(page, url):
    open_url(page, f"{url}/features?view=Decision+map")
    select_option(page, "Across", "petal length (cm)")
    expect(page.get_by_role("combobox", name="Up")).to_have_value("petal width (cm)")
