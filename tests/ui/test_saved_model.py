import pytest

import gnb
from gnb.batch_prediction import classify_file
from gnb.experiment import build_saved_model
from gnb.model import DecisionGoal
from gnb.persistence import serialize_model
from gnb.ui.source import ROWS_NEEDED
from tests.support.app import (
    click_button,
    commit_live_value,
    find_first_class,
    get_charts,
    get_confusion_matrix,
    get_headline,
    get_link,
    get_live_frame,
    get_text,
    open_page,
    set_widget,
    start_app,
    upload_file,
)
from tests.support.experiments import make_experiment
from tests.support.files import make_loan_frame, to_csv_bytes
from tests.support.model_files import FORMAT_1
from tests.support.samples import make_count_dataset

LOANS = "loans.csv", to_csv_bytes(make_loan_frame())
NEW_ROWS = "new.csv", to_csv_bytes(make_loan_frame(250, seed=1))
EXPERIMENT = make_experiment(
    gnb.read_table(LOANS[1]).to_dataset(), decision_goal=DecisionGoal(miss_cost=10)
)
MODEL = build_saved_model(EXPERIMENT)
MODEL_FILE = "model.json", serialize_model(MODEL)
CONTENTS = {
    "format 2": MODEL_FILE[1],
    "format 1": FORMAT_1,
    "unnamed columns": serialize_model(
        gnb.NaiveBayes({1: "categorical"}).fit(*make_count_dataset())
    ),
    "images": serialize_model(build_saved_model(make_experiment("Digits"))),
}


@pytest.mark.parametrize("content", CONTENTS.values(), ids=CONTENTS)
def test_every_view_works_or_says_that_it_needs_rows(content):
    app = start_app(file=("model.json", content))
    assert "model.json" in get_headline(app) and get_link(app) == {"data": "Your file"}
    for page, parameters, chart in (
        ("classify", {"why": "Evidence"}, "Evidence"),
        ("classify", {"why": "Curves"}, "Marked curves"),
        ("classify", {"why": "What if"}, "What if"),
        ("classify", {"classify": "Nomogram"}, "Nomogram"),
        ("features", {"view": "Curves"}, "Feature curves"),
    ):
        assert chart in get_charts(open_page(app, page, **parameters))
    assert (
        open_page(app, "features", view="Parameters").dataframe and open_page(app, "data").dataframe
    )
    for page, parameters in (
        *(("features", {"view": view}) for view in ("Decision map", "Ranking", "Assumptions")),
        ("evaluate", {}),
        ("compare", {}),
        ("learn", {"lesson": "Current data"}),
    ):
        assert str(ROWS_NEEDED) in get_text(open_page(app, page, **parameters).main), page


def test_saved_model_shows_its_score_and_classifies_by_its_rule():
    app = start_app(file=MODEL_FILE)
    assert f"{EXPERIMENT.accuracy:.1%}" in get_text(app.main)
    row = {"income": 48.0, "age": 40.0, "home": "rent"}
    commit_live_value(open_page(app, "classify"), "row-form", row)
    proba = get_live_frame(app, "row-probabilities")["proba"]
    assert proba == pytest.approx(MODEL.predict_proba([list(row.values())])[0]) and proba[1] < 0.5
    assert find_first_class(app, ["class 0", "class 1", "class 2"]) == "class 1"


def test_whole_file_has_reasons_scores_and_every_row():
    app = upload_file(
        start_app("classify", MODEL_FILE, classify="Whole file"), NEW_ROWS, "rows-file"
    )
    expected = classify_file(MODEL, NEW_ROWS[1], "")
    reasons = MODEL.get_top_reasons(expected.X).to_numpy()
    assert (app.dataframe[0].value.iloc[:, 6:9].to_numpy() == reasons[:200]).all()
    assert get_confusion_matrix(app, "Confusion matrix of the file") == expected.confusion.tolist()
    set_widget(app, "number_input", "Show from row", 201)
    assert (app.dataframe[0].value.iloc[:, 6:9].to_numpy() == reasons[200:]).all()


def test_table_comes_back_after_a_model_and_a_damaged_one_is_rejected():
    app = start_app(file=LOANS)
    matrix = get_confusion_matrix(app)
    assert upload_file(app, ("model.json", MODEL_FILE[1][:-9])).main.error
    assert get_confusion_matrix(app) == matrix
    assert "model.json" in get_headline(upload_file(app, MODEL_FILE))
    assert get_confusion_matrix(click_button(app, "Go back to")) == matrix


def test_saved_model_headline_has_the_held_out_cost():
    (_, n_false_alarms), (n_misses, _) = EXPERIMENT.confusion
    assert f"costs {10 * n_misses + n_false_alarms}." in get_headline(
        start_app(file=MODEL_FILE)
    ).replace("*", "")
