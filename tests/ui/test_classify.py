import numpy as np
import pytest

from gnb import NaiveBayes
from gnb.live.sessions import find_session
from gnb.persistence import serialize_model
from gnb.ui.views.classify.live_row import MAX_TEXT_LENGTH
from tests.support.app import (
    click_button,
    commit_live_value,
    find_first_class,
    get_charts,
    get_headline,
    get_link,
    get_live_frame,
    get_live_view,
    get_live_views,
    get_text,
    get_widget,
    open_page,
    request_live_result,
    run_app,
    set_widget,
    start_app,
)
from tests.support.experiments import make_experiment
from tests.support.samples import make_mixed_dataset

PETAL_LENGTH = "petal length (cm)"


def get_inputs(app):
    return list(get_live_view(app, "row-form")["value"].values())


def get_fields(app):
    return {field["name"]: field for field in get_live_view(app, "row-form")["props"]["fields"]}


def edit_row(app, changes, revision=None):
    return commit_live_value(app, "row-form", changes, revision)


def get_warnings(app):
    return get_live_frame(app, "row-probabilities")["warnings"]


def get_waterfall_labels(app):
    return get_charts(app)["Evidence"]["layout"]["yaxis"]["ticktext"]


def test_form_classifies_and_updates_link():
    app = start_app("classify")
    for name, value in zip(get_fields(app), (5.0, 3.4, 1.5, 0.2), strict=True):
        edit_row(app, {name: value})
    assert "setosa (> 99.9%)" in get_headline(app)
    assert get_link(app) == {"row": "5,3.4,1.5,0.2"}
    assert get_inputs(open_page(open_page(app, "data"), "classify")) == [5.0, 3.4, 1.5, 0.2]


def test_link_fills_form_and_missing_values_give_no_term():
    app = start_app("classify", row="7.1,,5.9,")
    assert get_inputs(app) == [7.1, None, 5.9, None]
    assert get_waterfall_labels(app)[1:-1] == ["petal length (cm) = 5.9", "sepal length (cm) = 7.1"]


@pytest.mark.parametrize("row", ["1,2", "a,b,c,d", "inf,1,1,1", "nan,1,1,1"])
def test_invalid_row_in_link_is_reported(row):
    app = start_app("classify", row=row)
    assert f"row={row}" in app.main.info[0].value
    assert get_inputs(app) == [6.6, 3.0, 4.4, 1.4]


def test_tie_names_every_class():
    headline = get_headline(click_button(start_app("classify"), "Clear all"))
    assert all(part in headline for part in ("setosa", "versicolor", "virginica", "33.3%"))


def test_wrong_units_are_flagged():
    assert not get_warnings(start_app("classify"))
    assert "sepal length (cm)" in str(get_warnings(start_app("classify", row="51,35,14,2")))


def test_example_menus_fill_form():
    app = set_widget(start_app("classify"), "selectbox", "Fill with a typical flower", "setosa")
    assert get_inputs(app) == [5.0, 3.4, 1.5, 0.2]
    option = get_widget(app, "selectbox", "Fill with a test flower").options[-1]
    set_widget(app, "selectbox", "Fill with a test flower", option)
    assert f"test row {option.split()[1]}" in get_text(app)


def test_reference_class_is_selectable():
    app = set_widget(start_app("classify"), "selectbox", "Against", "setosa")
    assert "versicolor against setosa" in get_text(app)
    assert get_link(app) == {"against": "setosa"}


def test_text_gets_evidence_per_token():
    app = edit_row(start_app("classify", data="SMS spam"), {"message": "Win free prize"})
    (field,) = get_live_frame(app, "row-form")["fields"]
    distribution = make_experiment("SMS spam").model.get_distribution("message")
    terms = distribution.compute_token_log_likelihood("win free prize")
    signs = {text.lower(): np.sign(tint) for text, tint in field["spans"] if text.strip()}
    assert signs == {token: np.sign(spam - ham) for token, (ham, spam) in terms.items()}
    assert find_first_class(app, ["ham", "spam"]) == "spam"
    assert {"“win”", "“free”", "“prize”"} < set(get_waterfall_labels(app))


def test_text_curves_caption_mentions_no_line():
    assert "line" in get_text(start_app("classify", why="Curves"))
    assert "line" not in get_text(start_app("classify", data="SMS spam", why="Curves"))


def test_category_is_a_select_box():
    app = click_button(start_app("classify", data="Palmer penguins"), "Clear all")
    assert get_fields(app)["island"]["categories"] == ["Biscoe", "Dream", "Torgersen"]
    edit_row(app, {"island": "Torgersen"})
    assert find_first_class(app, ["Adelie", "Chinstrap", "Gentoo"]) == "Adelie"


def test_zero_count_shows_exact_zero():
    app = start_app("classify", data="Palmer penguins", alpha=0, row=",,,,Torgersen,")
    assert "Adelie (100%)" in get_headline(app)
    assert "1 to 0" in get_text(app) and "×10" not in get_text(app)
    assert "island" in str(get_warnings(app))
    assert get_charts(app)["Evidence"]["data"][-1]["text"] == ["+∞"]


def test_pad_tints_have_the_sign_of_each_pixels_evidence():
    app, model = start_app("classify", data="Digits"), make_experiment("Digits").model
    X = [get_inputs(app)]
    runner_up, predicted = model.predict_log_proba(X)[0].argsort()[-2:]
    evidence = model.explain(X).evidence[0]
    log_odds = evidence[:, predicted] - evidence[:, runner_up]
    tints = np.array(get_live_frame(app, "row-pad")["tints"])
    assert (np.sign(tints) == np.sign(log_odds))[np.abs(log_odds) > 0.05].all()
    assert (np.diff(tints[log_odds.argsort()]) >= 0).all()


def test_drag_gives_the_models_probabilities_without_changing_the_link():
    app, model = start_app("classify"), make_experiment("Iris").model
    frame = request_live_result(app, "row-probabilities", {PETAL_LENGTH: 5.6})["frame"]
    assert frame["proba"] == pytest.approx(model.predict_proba([[6.6, 3, 5.6, 1.4]])[0])
    assert get_live_frame(app, "row-probabilities")["remarks"] and not frame["remarks"]
    assert get_link(run_app(app)) == {}


def test_typed_numbers_are_read_in_either_notation():
    app = start_app("classify")
    for text in ("4,9", "4.9", " 4,90 ", "4,900", "４，９", "4。9", "49e-1"):
        fields = request_live_result(app, "row-form", {PETAL_LENGTH: text})["frame"]["fields"]
        assert fields[2]["number"] == 4.9, text
    app = edit_row(start_app("classify", data="Palmer penguins"), {"body_mass_g": "4,900"})
    assert get_inputs(app)[3] == 4900


def test_invalid_entry_gives_an_error_and_is_not_committed():
    app = start_app("classify")
    too_long = "1" * (MAX_TEXT_LENGTH + 1)
    for entry in ("abc", "4,9,1", "inf", "1e999", "5 mm", too_long, [1], float("nan"), 10**400):
        result = request_live_result(app, "row-headline", {PETAL_LENGTH: entry})
        assert PETAL_LENGTH in result["error"]
    edit_row(app, {PETAL_LENGTH: "abc", "petal width (cm)": 2, "unknown": 1})
    assert get_inputs(app) == [6.6, 3.0, 4.4, 2.0]


def test_older_commit_does_not_undo_a_newer_one():
    app = edit_row(start_app("classify"), {PETAL_LENGTH: 5}, revision=7)
    assert get_inputs(edit_row(app, {PETAL_LENGTH: 2}, revision=6))[2] == 5


def test_handlers_are_released_when_the_page_is_left():
    app = start_app("classify")
    view = get_live_view(app, "row-form")
    session = find_session(view["server"]["token"])
    assert session.compute_results([view["key"]], {})
    open_page(app, "data")
    assert not session.compute_results([view["key"]], {})


def test_flower_has_the_rows_sizes_beside_typical_ones():
    app = start_app("classify", row="70,30,,20")
    frame = get_live_frame(app, "row-flowers")
    assert (frame["sizes"], frame["radius"]) == ([70, 30, 0, 20], 70)
    assert get_live_view(app, "row-flowers")["props"]["species"][0]["sizes"] == [5, 3.4, 1.5, 0.2]
    assert not [key for key in get_live_views(start_app("classify", data="Wine")) if "flow" in key]


def test_wide_table_with_many_classes_shows_a_few_of_each():
    X = np.random.default_rng(0).normal(size=(120, 100)).round(2)
    lines = [",".join([*(f"x{index}" for index in range(100)), "label"])]
    lines += [",".join([*map(str, row), f"c{index % 12}"]) for index, row in enumerate(X)]
    app = start_app("classify", ("wide.csv", "\n".join(lines).encode()))
    frame = get_live_frame(app, "row-probabilities")
    assert (len(get_fields(app)), len(frame["barClasses"]), len(frame["listedClasses"])) == (
        10,
        3,
        12,
    )
    assert list(get_fields(set_widget(app, "multiselect", "Features to edit", ["x99"]))) == ["x99"]


@pytest.mark.parametrize("has_names", [True, False])
def test_view_needs_only_a_model(has_names):
    X, y = make_mixed_dataset()
    model = NaiveBayes().fit(X if has_names else X.to_numpy(), y)
    app = start_app("classify", ("model.json", serialize_model(model)))
    assert {field["type"] for field in get_fields(app).values()} == {"number", "category", "text"}
    row = X.dropna().iloc[[0]]
    edit_row(app, dict(zip(get_fields(app), row.to_numpy()[0].tolist(), strict=True)))
    expected = model.predict_proba(row if has_names else row.to_numpy())[0]
    assert get_live_frame(app, "row-probabilities")["proba"] == pytest.approx(expected)
