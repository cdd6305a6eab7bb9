import json
import shlex

import pandas as pd

from gnb.cli.main import main
from tests.support.documentation import list_code_blocks
from tests.support.files import make_loan_frame


def test_examples_run_and_the_interfaces_agree(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    make_loan_frame().to_csv("loans.csv", index=False)
    make_loan_frame(40, seed=1).to_csv("new.csv", index=False)
    names = {}
    for language, source in list_code_blocks("guide.md"):
        if language == "python":
            exec(source, names)
        else:
            assert {main(shlex.split(line)[1:]) for line in source.splitlines()} == {0}

    def run_evaluation(*options):
        capsys.readouterr()
        main(["evaluate", "loans.csv", "--json", *options])
        return json.loads(capsys.readouterr().out)

    with_rule = run_evaluation("--miss-cost", "10")
    assert names["accuracy"] == run_evaluation()["accuracy"]
    assert names["held_out_accuracy"] == with_rule["accuracy"]
    assert (names["predicted"] == names["y"][names["test"]]).mean() == with_rule["accuracy"]
    assert names["scored"]["reason 1"].tolist() == pd.read_csv("scored.csv")["reason 1"].tolist()
    assert (tmp_path / "report.html").stat().st_size > 1e6
