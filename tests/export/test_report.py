import html
import re

import pytest

import gnb
from gnb.experiment import Variant
from gnb.export.report import write_report
from gnb.export.script import format_builtin_loader
from gnb.model import DecisionGoal
from tests.support.experiments import make_dataset, make_experiment
from tests.support.files import make_loan_frame, to_csv_bytes
from tests.support.samples import make_mixed_dataset

SECTIONS = "scores matrix rule data split curves nomogram ranking calibration assumptions settings"


def get_body(report):
    return report[report.index("<body>") : report.index("<footer>")]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("Iris", {"test_share": 0, "decision_goal": DecisionGoal(class_costs={"virginica": 5})}),
        ("Iris", {"priors": (1, 0, 0), "excluded_features": ("sepal length (cm)",)}),
        ("Digits", {"variant": Variant.BERNOULLI}),
        ("Palmer penguins", {"is_tuned": True, "decision_goal": DecisionGoal(recall=0.9)}),
    ],
)
def test_report_has_every_section_and_a_script_that_reproduces_it(name, settings, capsys):
    experiment = make_experiment(name, **settings)
    body = get_body(write_report(experiment, format_builtin_loader(name)))
    assert re.findall(r'<section id="(\w+)"', body) == SECTIONS.split()
    assert f"{experiment.summary.n_correct} of {experiment.summary.n_samples}" in body
    exec(html.unescape(re.search("<pre>(.*)</pre>", body, re.DOTALL)[1]), {})
    assert str(experiment.confusion) in capsys.readouterr().out


def test_report_on_a_single_text_feature():
    X, y = make_mixed_dataset()
    body = get_body(write_report(make_experiment(make_dataset(X[["note"]], y)), ""))
    assert body.count("data-figure") == 5


@pytest.mark.parametrize("include_rows", [False, True])
def test_rows_appear_only_on_request(include_rows):
    frame = make_loan_frame().assign(income=lambda x: (x["income"] + 0.000123).round(6))
    table = gnb.read_table(to_csv_bytes(frame) + b"70999,12.345678,55\n")
    experiment = make_experiment(table.to_dataset())
    body = get_body(write_report(experiment, "", table.messages, include_rows=include_rows))
    n_listed = sum(f">{value}<" in body for value in frame["income"])
    assert n_listed == include_rows * (experiment.y_pred != experiment.y_test).sum()
    assert ("12.345678" in body) == include_rows


def test_scores_section_has_the_held_out_cost_before_the_accuracy():
    experiment = make_experiment("Breast cancer", decision_goal=DecisionGoal("malignant", 10))
    cost = experiment.evaluate_rule().compute_cost(experiment.confusion)
    body = get_body(write_report(experiment, ""))
    assert body.index(f">{cost:.0f}<") < body.index(f"{experiment.summary.n_correct} of ")
