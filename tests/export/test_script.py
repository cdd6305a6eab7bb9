import runpy

import pytest
from numpy.testing import assert_allclose

import gnb
from gnb.experiment import Variant
from gnb.export.script import format_builtin_loader, format_file_loader, write_script
from gnb.model import DecisionGoal
from tests.support.experiments import make_experiment
from tests.support.samples import make_mixed_dataset


def assert_script_reproduces(experiment, loader_code, directory, capsys):
    path = directory / "reproduce.py"
    path.write_text(write_script(experiment, loader_code), encoding="utf-8")
    model, X = runpy.run_path(str(path))["model"], experiment.all_rows.X
    assert str(experiment.confusion) in capsys.readouterr().out
    assert (model.predict(X) == experiment.model.predict(X)).all()
    assert_allclose(model.predict_proba(X), experiment.model.predict_proba(X))


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("Iris", {}),
        ("Wine", {"test_share": 0.55, "seed": 3, "stratify": False, "var_smoothing": 0.1}),
        ("Wine", {"excluded_features": ("proline",)}),
        ("Iris", {"variant": Variant.KERNEL, "priors": (0.1, 0.1, 0.8)}),
        ("Digits", {}),
        ("Digits", {"variant": Variant.BERNOULLI, "alpha": 0.1, "priors": (0.1,) * 10}),
        ("Palmer penguins", {"is_tuned": True, "priors": "equal"}),
        ("Breast cancer", {"decision_goal": DecisionGoal("malignant", miss_cost=50), "seed": 1}),
        ("Iris", {"test_share": 0, "decision_goal": DecisionGoal("virginica", recall=1.0)}),
    ],
)
def test_script_reproduces_builtin_experiment(name, settings, tmp_path, capsys):
    experiment = make_experiment(name, **settings)
    assert_script_reproduces(experiment, format_builtin_loader(name), tmp_path, capsys)


@pytest.mark.parametrize("use_groups", [True, False])
def test_script_treats_names_as_text(use_groups, tmp_path, capsys, monkeypatch):
    X, y = make_mixed_dataset()
    column, file_name = '"""); raise SystemExit # {x}\\', "it's {a} file.csv"
    frame = X.rename(columns={"size": column}).assign(kind=y, subject=X.index // 6)
    frame.to_csv(tmp_path / file_name, index=False)
    monkeypatch.chdir(tmp_path)
    options = {"target": "kind", "group": "subject", "roles": {"note": "ignore"}}
    options["class_names"] = {"yes": "a 'quoted' name"}
    dataset = gnb.read_table(file_name).to_dataset(**options)
    experiment = make_experiment(
        dataset,
        excluded_features=(column,),
        is_tuned=True,
        use_groups=use_groups,
        decision_goal=DecisionGoal(miss_cost=4),
    )
    loader_code = format_file_loader(file_name, {"decimal": "."}, options)
    assert_script_reproduces(experiment, loader_code, tmp_path, capsys)
