import math

import numpy as np
import pytest

from gnb.model import DecisionGoal
from tests.support.app import (
    click_button,
    commit_live_value,
    find_first_class,
    get_charts,
    get_confusion_matrix,
    get_headline,
    get_link,
    get_live_frame,
    get_metrics,
    get_text,
    open_page,
    request_live_result,
    set_widget,
    start_app,
)
from tests.support.experiments import make_experiment
from tests.support.files import make_loan_frame, to_csv_bytes

DATA = {"data": "Breast cancer"}
MATRIX = "Confusion matrix at this threshold"


def start_decision_tab(**parameters):
    return start_app("evaluate", **{**DATA, "check": "Decision rule", **parameters})


def count_training_decisions(experiment):
    return experiment.out_of_fold.count_decisions(experiment.model.decision_offsets_).tolist()


@pytest.mark.parametrize(
    ("link", "goal"),
    [
        ({"decide": "Error costs", "miss": "20", "alarm": "2"}, DecisionGoal("malignant", 20, 2)),
        ({"decide": "Target recall", "recall": "99"}, DecisionGoal("malignant", recall=0.99)),
        (
            {"decide": "Target precision", "positive": "benign", "precision": "99"},
            DecisionGoal("benign", precision=0.99),
        ),
        ({"threshold": "0.01%"}, DecisionGoal("malignant", log_odds_threshold=-math.log(9_999))),
        ({"threshold": "log-odds:-29.9"}, DecisionGoal("malignant", log_odds_threshold=-29.9)),
    ],
)
def test_rule_applies_only_once_used_and_then_is_stored_in_url(link, goal):
    expected, plain = (make_experiment(DATA["data"], decision_goal=each) for each in (goal, None))
    assert expected.confusion.tolist() != plain.confusion.tolist()
    app = start_decision_tab(check="Threshold", **link)
    assert get_confusion_matrix(app, MATRIX) == count_training_decisions(expected)
    assert app.dataframe[0].value["Accuracy"][0] == f"{expected.accuracy:.1%}"
    assert get_confusion_matrix(open_page(app, "overview")) == plain.confusion.tolist()
    assert get_link(app) == DATA
    open_page(click_button(open_page(app, "evaluate"), "Use this rule"), "overview")
    assert get_link(app) == DATA | link | {"rule": "true"}
    app = start_app(**get_link(app))
    assert get_confusion_matrix(app) == expected.confusion.tolist()
    assert get_confusion_matrix(click_button(app, "Stop using it")) == plain.confusion.tolist()


def test_drag_updates_the_matrix_and_release_fixes_the_threshold():
    app, changes = start_decision_tab(decide="Error costs"), {"position": math.asinh(-20)}
    expected = make_experiment(DATA["data"], decision_goal=DecisionGoal(log_odds_threshold=-20))
    cells = request_live_result(app, "threshold-matrix", changes)["frame"]["figure"]["data"][0][
        "text"
    ]
    assert [list(map(int, row)) for row in cells] == count_training_decisions(expected)
    assert "error" in request_live_result(app, "threshold-matrix", {"position": "far"})
    commit_live_value(app, "threshold-curve", changes)
    assert (get_link(app)["decide"], get_link(app)["threshold"]) == ("Threshold", "log-odds:-20")
    assert (
        get_link(set_widget(app, "number_input", "Cost of a miss", 5.0))["decide"] == "Error costs"
    )


def test_class_costs_decide_among_three_classes():
    app = start_app("evaluate", check="Decision rule")
    set_widget(app, "number_input", "Cost of missing virginica", 30.0)
    open_page(click_button(app, "Use this rule"), "overview")
    expected = make_experiment("Iris", decision_goal=DecisionGoal(class_costs={"virginica": 30}))
    assert get_link(app) == {"cost": "virginica:30", "rule": "true"}
    assert get_confusion_matrix(start_app(**get_link(app))) == expected.confusion.tolist()
    assert expected.confusion[2, 2] > make_experiment("Iris").confusion[2, 2]


def test_every_page_follows_the_rule():
    link = {"decide": "Threshold", "positive": "virginica", "threshold": "log-odds:-12"}
    row = {"row": "5.9,2.8,4.3,1.3"}
    with_rule, plain = (
        start_app("classify", rule="true", **link, **row),
        start_app("classify", **row),
    )
    assert find_first_class(with_rule, ["versicolor", "virginica"]) == "virginica"
    assert "a rule" in get_headline(with_rule)
    assert find_first_class(plain, ["versicolor", "virginica"]) == "versicolor"
    assert (
        get_live_frame(with_rule, "row-probabilities")["proba"]
        == get_live_frame(plain, "row-probabilities")["proba"]
    )
    for page, view, chart in (
        ("classify", {"why": "What if"}, "What if"),
        ("features", {"view": "Decision map"}, "Decision map"),
        ("evaluate", {"check": "Scores"}, "Cross-validated confusion matrix"),
    ):
        first, second = (
            get_charts(open_page(app, page, **view))[chart] for app in (with_rule, plain)
        )
        assert first != second, page
    n_errors = 150 - np.trace(get_confusion_matrix(with_rule, "Cross-validated confusion matrix"))
    assert str(n_errors) in get_headline(open_page(with_rule, "evaluate", check="Mistakes"))


def test_other_data_drops_the_rule():
    app = set_widget(start_app(rule="true", threshold="1%", **DATA), "selectbox", "Data", "Wine")
    assert get_link(app) == {"data": "Wine"}


def test_training_on_all_rows_is_scored_by_leave_one_out():
    app = open_page(click_button(start_app("classify"), "Train on all rows"), "overview")
    assert get_link(app) == {"test": "0"} and "Leave-one-out" in get_headline(app)
    assert get_confusion_matrix(app) == make_experiment("Iris", split=None).confusion.tolist()
    assert get_metrics(app)[-1] == "150"


def test_rule_that_cannot_be_chosen_can_be_stopped():
    frame = make_loan_frame(60).assign(day=range(60), outcome=[0, 1] * 28 + [2] * 4)
    app = start_app("data", ("loans.csv", to_csv_bytes(frame)))
    set_widget(app, "selectbox", "Time column", "day")
    open_page(app, "evaluate", check="Decision rule", decide="Target recall")
    assert open_page(click_button(app, "Use this rule"), "overview").main.warning
    assert not get_charts(app)
    click_button(open_page(app, "evaluate"), "Stop using it")
    assert np.sum(get_confusion_matrix(open_page(app, "overview"))) == 18


def test_overview_leads_with_the_held_out_cost_or_recall():
    app = start_app(rule="true", decide="Error costs", miss="10", **DATA)
    goal = DecisionGoal("malignant", 10)
    experiments = [make_experiment(DATA["data"], decision_goal=each) for each in (goal, None)]
    cost_matrix = goal.build_cost_matrix(experiments[0].model.classes_)
    costs = [f"{(each.confusion * cost_matrix).sum():.0f}" for each in experiments]
    assert get_metrics(app)[:2] == costs and all(cost in get_headline(app) for cost in costs)
    experiment = make_experiment(DATA["data"], decision_goal=DecisionGoal("malignant", recall=0.99))
    confusion, index = experiment.confusion, experiment.class_names.index("malignant")
    expected = [f"{confusion[index, index] / confusion.sum(axis)[index]:.1%}" for axis in (1, 0)]
    app = start_app(rule="true", decide="Target recall", recall="99", **DATA)
    assert get_metrics(app)[:2] == expected


@pytest.mark.parametrize("score", ["recall", "precision"])
def test_target_is_described_as_a_lower_bound(score):
    app = start_decision_tab(decide=f"Target {score}", **{score: "95"})
    assert f"{score} of at least 95.0%" in get_text(app.main)


def test_refit_notice_appears_only_if_the_rule_is_chosen_again():
    app = start_app(rule="true", decide="Error costs", miss="10", **DATA)
    assert len(app.main.info) == 1
    assert not set_widget(app, "checkbox", "Refit the saved model on all 569 rows", False).main.info
    assert not start_app(rule="true", decide="Threshold", threshold="1%", **DATA).main.info


def test_each_sample_has_a_heading_with_its_row_count():
    app, split = start_decision_tab(decide="Error costs"), make_experiment(DATA["data"]).split
    training, test = (each.value for each in app.main.markdown if each.value.startswith("#"))
    assert str(len(split.train)) in training and str(len(split.test)) in test
