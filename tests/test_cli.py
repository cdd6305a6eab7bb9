import json
import os
import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import gnb
from gnb.cli import terminal
from gnb.cli.arguments import VARIANT_NAMES, build_parser
from gnb.cli.main import main
from gnb.experiment import Variant
from gnb.model import DecisionGoal
from tests.support.browser import PROJECT_ROOT, wait_until
from tests.support.experiments import make_experiment
from tests.support.files import make_loan_frame


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make_loan_frame().to_csv("loans.csv", index=False)
    make_loan_frame(40, seed=1).to_csv("new.csv", index=False)


def run_command(line):
    try:
        return main(shlex.split(line))
    except SystemExit as error:
        return error.code


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ("", {}),
        ("--test 50 --seed 3 --no-stratify", {"test_share": 0.5, "seed": 3, "stratify": False}),
        ("--test 0", {"test_share": 0}),
        ("--tuned --priors equal", {"is_tuned": True, "priors": "equal"}),
        ("--variant kernel --priors 1,3", {"variant": Variant.KERNEL, "priors": (0.25, 0.75)}),
        (
            "--alpha 50 --var-smoothing 1 --off age",
            {"alpha": 50, "var_smoothing": 1, "excluded_features": ("age",)},
        ),
        ("--positive 1 --miss-cost 10", {"decision_goal": DecisionGoal(1, 10)}),
        ("--recall 90%", {"decision_goal": DecisionGoal(recall=0.9)}),
        ("--class-cost 0 9", {"decision_goal": DecisionGoal(class_costs={0: 9})}),
        ("--threshold 0.2", {"decision_goal": DecisionGoal(log_odds_threshold=-1.3862943611)}),
    ],
)
def test_evaluate_gives_the_numbers_of_the_app(options, settings, capsys):
    assert run_command(f"evaluate loans.csv --json {options}") == 0
    result = json.loads(capsys.readouterr().out)
    expected = make_experiment(gnb.read_table("loans.csv").to_dataset(), **settings)
    assert result["confusion_matrix"] == expected.confusion.tolist()
    assert result["accuracy"] == expected.accuracy


def test_evaluate_prints_plain_text_for_a_builtin_data_set(capsys):
    assert run_command("evaluate iris") == 0
    assert "41 of 45" in (output := capsys.readouterr().out) and "**" not in output


@pytest.mark.parametrize(
    ("name", "read"),
    [("s.csv", pd.read_csv), ("s.xlsx", partial(pd.read_excel, engine="openpyxl"))],
)
def test_train_then_predict(name, read):
    options = "--rename income salary --rename-class 1 bad --positive 1 --miss-cost 10"
    assert run_command(f"train loans.csv -o model.json {options}") == 0
    assert run_command(f"predict model.json new.csv -o {name} --reasons 2") == 0
    model, scored, rows = gnb.load("model.json"), read(name), pd.read_csv("new.csv")
    X = rows.rename(columns={"income": "salary"}).replace(-999, None)
    assert model.class_count_.sum() == 300 and model.decision_rule_.goal.positive == "bad"
    assert scored.iloc[:, :5].equals(rows)
    added = ["Predicted class", "P(0)", "P(bad)", "Unusual", "reason 1", "reason 2"]
    assert scored.columns[5:].tolist() == added
    assert scored["Predicted class"].astype(str).tolist() == model.predict(X).tolist()
    assert scored["reason 1"].tolist() == model.get_top_reasons(X)["reason 1"].tolist()


def test_standard_output_holds_only_the_file(capsysbinary):
    assert run_command("train loans.csv -o - --no-refit") == 0
    assert sum(json.loads(capsysbinary.readouterr().out)["model"]["class_weight"]) == 210


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("", 2, "COMMAND"),
        ("train loans.csv", 2, "--output"),
        ("evaluate loans.csv --alpha -1", 2, "--alpha"),
        ("evaluate loans.csv --threshold 1", 2, "--threshold"),
        ("evaluate absent.csv", 1, "absent.csv"),
        ("evaluate loans.csv --target absent", 1, "absent"),
        ("evaluate loans.csv --off absent", 1, "absent"),
        ("evaluate loans.csv --priors 1,2,3", 1, "--priors"),
        ("evaluate loans.csv --variant tfidf", 1, "tfidf"),
        ("evaluate loans.csv --test 100", 1, "test share"),
        ("evaluate loans.csv --class-cost 1 high", 1, "--class-cost"),
        ("evaluate Iris --target x", 1, "Iris"),
        ("train loans.csv -o m.json --positive absent", 1, "absent"),
        ("train loans.csv -o m.json --recall 0.9 --miss-cost 2", 1, "recall"),
        ("train loans.csv -o absent/m.json", 1, "absent"),
        ("report loans.csv -o loans.csv", 1, "loans.csv"),
        ("predict loans.csv new.csv -o s.csv", 1, "JSON"),
    ],
)
def test_error_is_one_line_and_writes_nothing(line, status, cause, capsys):
    assert run_command(line) == status
    output, error = capsys.readouterr()
    assert (output, error.count("\n")) == ("", 1) and cause in error
    assert sorted(path.name for path in Path().iterdir()) == ["loans.csv", "new.csv"]


def test_interruption_keeps_the_old_output(monkeypatch):
    def raise_interrupt(descriptor):
        raise KeyboardInterrupt

    Path("model.json").write_text("old")
    monkeypatch.setattr(os, "fsync", raise_interrupt)
    assert run_command("train loans.csv -o model.json") == 130
    assert Path("model.json").read_text() == "old" and len(list(Path().iterdir())) == 3


@pytest.mark.parametrize("command", ["", "evaluate", "train", "predict", "report"])
def test_examples_in_help_are_valid(command, capsys):
    assert run_command(f"{command} --help") == 0
    lines = capsys.readouterr().out.split("examples:")[1].strip().splitlines()
    commands = {build_parser().parse_args(shlex.split(x, comments=True)[1:]).command for x in lines}
    assert commands == ({command} if command else {"evaluate", "train", "predict", "report"})


def test_variant_names_are_those_of_the_app():
    assert list(VARIANT_NAMES) == [variant.name.lower() for variant in Variant]


def test_only_long_work_reports_progress(capsys):
    with terminal.show_progress("Quick", delay_seconds=3_600):
        pass
    assert capsys.readouterr().err == ""
    with terminal.show_progress("Slow", delay_seconds=0, log_interval_seconds=0.01) as progress:
        progress(0.5)
        wait_until(lambda: "Slow... 50%" in capsys.readouterr().err)


def test_process_loads_neither_streamlit_nor_plotly():
    command = [sys.executable, "-X", "importtime", "-m", "gnb.cli", "evaluate", "loans.csv"]
    environment = os.environ | {"PYTHONPATH": str(PROJECT_ROOT)}
    result = subprocess.run(command, capture_output=True, text=True, env=environment, check=True)
    assert "sklearn" in result.stderr
    assert " streamlit" not in result.stderr and " plotly" not in result.stderr
