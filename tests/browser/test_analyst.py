import pandas as pd
from playwright.sync_api import expect

import gnb
from tests.support.browser import (
    click_cell,
    download_file,
    enter_value,
    get_bounding_box,
    get_headline,
    open_page,
    open_url,
    upload_file,
    wait_until_idle,
)
from tests.support.files import make_loan_frame


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    wait_until_idle(page)


def test_matrix_follows_the_dragged_threshold(page, url):
    open_url(page, f"{url}/evaluate?data=Breast+cancer&check=Threshold&decide=Error+costs&miss=10")
    matrix = page.get_by_label("Confusion matrix at this threshold").locator(".heatmaplayer")
    expect(matrix.locator("text")).to_have_count(4)
    before = matrix.text_content()
    box = get_bounding_box(page.get_by_label("Threshold curve").locator(".nsewdrag"))
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 0.5 * box["width"], y)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.8 * box["width"], y, steps=4)
    expect(matrix).not_to_have_text(before)
    assert "threshold=" not in page.url
    page.mouse.up()
    page.wait_for_url("**threshold=log-odds**")


def test_rule_and_names_reach_the_downloads_and_a_colleague(page, url, tmp_path):
    make_loan_frame().to_csv(training := tmp_path / "loans.csv", index=False)
    make_loan_frame(30, seed=1).to_csv(new := tmp_path / "new.csv", index=False)
    open_url(page, url)
    upload_file(page, training)
    page.get_by_text("See what was read").wait_for()
    open_page(page, "Evaluate")
    open_tab(page, "Decision rule")
    enter_value(page, "Cost of a miss", 10)
    page.get_by_role("button", name="Use this rule").first.click()
    expect(page.get_by_role("button", name="Stop using it").first).to_be_visible()
    open_page(page, "Data")
    open_tab(page, "Names")
    width = get_bounding_box(page.get_by_test_id("stDataFrame").first)["width"]
    click_cell(page, 0, 0.45 * width)
    page.keyboard.press("Enter")
    page.locator("#portal textarea").fill("salary")
    page.keyboard.press("Enter")
    wait_until_idle(page)
    open_page(page, "Overview")
    expect(get_headline(page)).to_contain_text("the rule costs 44")
    assert "salary" in download_file(page, "Report", tmp_path).read_text(encoding="utf-8")
    model_path = download_file(page, "Model", tmp_path)
    model = gnb.load(model_path)
    assert (model.features_[0], model.class_count_.sum()) == ("salary", 300)
    assert model.decision_rule_.goal.miss_cost == 10

    open_url(page, f"{url}/classify?classify=Whole+file")
    upload_file(page, model_path, "stMain", 1)
    page.get_by_text("salary").first.wait_for()
    upload_file(page, new, "stMain")
    scored = pd.read_csv(download_file(page, "Predictions as CSV", tmp_path))
    X = pd.read_csv(new, na_values=[-999]).rename(columns={"income": "salary"})
    assert scored["Predicted class"].tolist() == model.predict(X).tolist()
    assert scored["reason 1"].tolist() == model.get_top_reasons(X)["reason 1"].tolist()
    wait_until_idle(page)
    click_cell(page, 2)
    expect(page.locator(".evidence-rule > div")).to_be_visible()
    expect(get_headline(page)).to_contain_text(f"is class {scored['Predicted class'][2]}")
    expect(get_headline(page)).to_contain_text(
        f"{scored.iloc[2][['P(0)', 'P(1)']].iloc[model.predict(X)[2]]:.1%}"
    )
