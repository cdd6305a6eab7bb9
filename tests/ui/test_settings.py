import pytest

from gnb.errors import SplitError
from tests.support.app import (
    click_button,
    get_charts,
    get_confusion_matrix,
    get_headline,
    get_link,
    get_metrics,
    get_text,
    get_widget,
    open_page,
    set_widget,
    start_app,
)
from tests.support.experiments import make_experiment

IRIS_MATRIX = [[15, 0, 0], [0, 14, 1], [0, 3, 12]]


def test_app_opens_on_iris():
    app = start_app()
    assert get_metrics(app) == ["91.1%", "79.3% – 96.5%", "33.3%", "105"]
    assert get_confusion_matrix(app) == IRIS_MATRIX
    assert app.dataframe[0].value["F1"][:3].round(4).tolist() == [1, 0.875, 0.8571]
    assert get_link(app) == {}


def test_link_sets_everything_and_survives_page_switches():
    link = {"data": "Wine", "test": "50", "seed": "7", "stratify": "false", "var_smoothing": "0.3"}
    link |= {"off": "proline", "priors": "Typed", "prior1": "0.98", "prior2": "0.01"}
    link |= {"prior3": "0.01"}
    expected = make_experiment(
        "Wine",
        test_share=0.5,
        seed=7,
        stratify=False,
        var_smoothing=0.3,
        excluded_features=("proline",),
        priors=(0.98, 0.01, 0.01),
    )
    app = open_page(open_page(start_app(**link), "features"), "overview")
    assert get_confusion_matrix(app) == expected.confusion.tolist()
    assert get_link(app) == link


@pytest.mark.parametrize(
    ("page", "link"),
    [
        ("overview", {"cell": ["virginica", "versicolor"], "matrix": "Shares"}),
        ("classify", {"why": "What if", "vary": "sepal width (cm)"}),
        ("features", {"view": "Decision map", "x": "sepal width (cm)", "y": "sepal length (cm)"}),
        ("evaluate", {"data": "Breast cancer", "check": "Decision rule", "positive": "benign"}),
        ("evaluate", {"data": "Breast cancer", "check": "Decision rule", "threshold": "0.01%"}),
        ("evaluate", {"folds": "10 folds", "repeats": "3 repeats"}),
    ],
)
def test_page_options_round_trip_through_link(page, link):
    app = start_app(page, **link)
    assert get_link(app) == link
    assert not app.main.info
    without_last = start_app(page, **dict(list(link.items())[:-1]))
    assert (get_charts(app), get_text(app)) != (get_charts(without_last), get_text(without_last))


@pytest.mark.parametrize(("text", "name"), [("wine", "Wine"), ("breast-cancer", "Breast cancer")])
def test_link_ignores_case_and_punctuation(text, name):
    assert get_link(start_app(data=text)) == {"data": name}


@pytest.mark.parametrize("parameter", ["data=vino", "test=200", "seed=x", "off=stem", "alpha=-1"])
def test_invalid_parameter_is_reported(parameter):
    app = start_app(**dict([parameter.split("=")]))
    assert parameter in app.main.info[0].value
    assert get_confusion_matrix(app) == IRIS_MATRIX


def test_standardizing_changes_axes_and_no_prediction():
    app = start_app(standardise="true")
    assert get_confusion_matrix(app) == IRIS_MATRIX
    assert get_charts(app)["Curves"]["layout"]["xaxis"]["title"]["text"].endswith("z-score")


@pytest.mark.parametrize("page", ["overview", "classify", "features", "evaluate", "compare"])
def test_impossible_split_shows_its_error(page):
    with pytest.raises(SplitError) as caught:
        make_experiment("Fifteen flowers", test_share=0.05)
    app = start_app(page, data="Fifteen flowers", test=5)
    assert get_text(app.main).splitlines()[1:] == [str(caught.value)]  # After the language note.


def test_unsuitable_variant_falls_back_with_warning():
    app = start_app(variant="TF-IDF")
    assert "TF-IDF" in app.sidebar.warning[0].value
    assert get_confusion_matrix(app) == IRIS_MATRIX


def test_new_data_drops_data_specific_settings():
    app = start_app(data="Palmer penguins", off="island", priors="Typed", prior1=0.9)
    assert get_link(set_widget(app, "selectbox", "Data", "Iris")) == {}
    assert get_confusion_matrix(app) == IRIS_MATRIX
    set_widget(app, "selectbox", "Priors", "Typed")
    assert get_widget(app, "number_input", "setosa").value == 0.333


def test_collapsed_settings_are_summarized():
    assert "seed" not in get_text(start_app().sidebar)
    assert "seed" in get_text(start_app(seed=1).sidebar)


def test_ranking_shows_effect_of_excluding():
    app = start_app("features", off="petal width (cm)", view="Ranking")
    expected = make_experiment("Iris", excluded_features=("petal width (cm)",)).accuracy
    assert f"{expected:.1%}" in get_headline(app) and "91.1%" in get_headline(app)


def test_split_change_after_selection_is_not_presented_as_held_out():
    app = set_widget(start_app(), "multiselect", "Features switched off", ["sepal width (cm)"])
    assert not app.main.warning
    set_widget(app, "number_input", "Seed", 1)
    assert app.main.warning and start_app(**get_link(app)).main.warning
    assert not set_widget(app, "number_input", "Seed", 42).main.warning


def test_grouping_can_be_undone():
    app = start_app(data="Parkinson's voice")
    assert get_confusion_matrix(app) == make_experiment("Parkinson's voice").confusion.tolist()
    expected = make_experiment("Parkinson's voice", use_groups=False)
    assert get_confusion_matrix(click_button(app, "Undo")) == expected.confusion.tolist()


def test_recommended_smoothing_can_be_applied():
    app = click_button(start_app("compare", data="Digits", compare="Smoothing"), "Apply")
    assert 0 < (value := float(get_link(app)["var_smoothing"])) < 1
    assert not any("Apply" in button.label for button in app.button)
    assert (
        make_experiment("Digits", var_smoothing=value).accuracy > make_experiment("Digits").accuracy
    )


def test_difference_from_scikit_learn_is_stated_where_it_applies():
    assert any("GaussianNB" in each.value for each in start_app(data="Digits").caption)
    assert not any("GaussianNB" in each.value for each in start_app().caption)


def test_comparison_lists_baselines_and_variants():
    models = set(start_app("compare").dataframe[0].value["Model"])
    assert {"scikit-learn GaussianNB", "Random forest", "Naive Bayes, Tuned"} <= models


def test_slow_comparison_waits_for_request():
    assert not start_app("compare", data="Digits").dataframe


def test_tuning_summary_states_temperature():
    temperature = make_experiment("Wine", is_tuned=True).model.temperature
    assert f"{temperature:g}" in start_app(data="Wine", model="Tuned").main.info[0].value


def test_parameters_list_categories_and_unsmoothed_spread():
    app = start_app("features", data="Palmer penguins", view="Parameters", var_smoothing=1)
    _, numbers, categories = (each.value for each in app.dataframe)
    train = make_experiment("Palmer penguins").train
    expected = train.X["bill_length_mm"].groupby(train.y).std(ddof=0)
    assert numbers["Standard deviation"][:3].tolist() == pytest.approx(expected.tolist())
    assert (numbers["After smoothing"] > numbers["Standard deviation"]).all()
    assert set(categories["Value"]) == {"Biscoe", "Dream", "Torgersen", "female", "male"}


def test_error_costs_move_threshold():
    name = "Confusion matrix at this threshold"
    app = start_app("evaluate", data="Breast cancer", check="Threshold", decide="Error costs")
    before = get_confusion_matrix(app, name)
    after = get_confusion_matrix(set_widget(app, "number_input", "Cost of a miss", 999.0), name)
    assert after[1][0] < before[1][0] and after[0][1] > before[0][1]
