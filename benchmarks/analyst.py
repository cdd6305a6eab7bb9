"""Time an analyst's tasks through each interface: python -m benchmarks.analyst [interface ...]

The interfaces are python, shell and app. Each runs on a small and a large table. The shell's
times include starting Python. The exit status is 1 if reasons more than triple a prediction.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd

import gnb
from benchmarks.tables import make_mixed_table, make_text_table, save_table
from gnb.batch_prediction import classify_file
from gnb.experiment import Settings, build_saved_model, run_experiment
from gnb.export.report import write_report
from gnb.export.results import build_scored_table
from gnb.export.tables import write_csv
from tests.support import browser

type Steps = Iterator[tuple[str, Callable[[], object]]]

_TABLES: dict[str, Callable[[], pd.DataFrame]] = {
    "1,000 mixed rows": partial(make_mixed_table, 1_000),
    "1,000,000 mixed rows": partial(make_mixed_table, 1_000_000),
    "100,000 texts": partial(make_text_table, 100_000),
}
_WITHOUT_REASONS, _WITH_REASONS = "score the file", "score it with 3 reasons"
_MAX_REASON_RATIO = 3
_MAX_EXPLAINED_ROWS = 100_000


def iter_python_steps(path: Path) -> Steps:
    data = gnb.read_table(path).to_dataset()
    X, y, model_path = data.features, data.labels, path.with_suffix(".json")
    experiment = run_experiment(data, Settings())
    model = experiment.model

    def score_file(n_reasons: int) -> None:
        table = build_scored_table(classify_file(gnb.load(model_path), path, path.name), n_reasons)
        path.with_name("scored.csv").write_bytes(write_csv(table))

    yield "fit", lambda: gnb.NaiveBayes().fit(X, y)
    yield "fit with a cost rule", lambda: gnb.ThresholdedNaiveBayes(miss_cost=10).fit(X, y)
    costs = {y.categories[0]: 5}
    yield "fit with class costs", lambda: gnb.ThresholdedNaiveBayes(class_costs=costs).fit(X, y)
    yield "score all rows", lambda: run_experiment(data, Settings(split=None)).accuracy
    yield "refit and save", lambda: gnb.save(build_saved_model(experiment), model_path)
    yield "load", lambda: gnb.load(model_path)
    yield "get_top_reasons", lambda: model.get_top_reasons(X)
    yield "to_frame, up to 100,000 rows", lambda: model.explain(X[:_MAX_EXPLAINED_ROWS]).to_frame()
    yield "get_parameter_table", model.get_parameter_table
    yield "predict_single", lambda: model.predict_single(X.iloc[0, :1])
    yield "notebook display", lambda: model._repr_html_()
    yield _WITHOUT_REASONS, partial(score_file, 0)
    yield _WITH_REASONS, partial(score_file, 3)
    yield "report", lambda: write_report(experiment, "")


def iter_shell_steps(path: Path) -> Steps:
    def make_command(*arguments: object) -> Callable[[], object]:
        command = [sys.executable, "-m", "gnb.cli", *map(str, arguments)]
        return partial(subprocess.run, command, check=True, capture_output=True)

    model_path, scored_path = path.with_suffix(".json"), path.with_name("scored.csv")
    yield "--help", make_command("--help")
    yield "evaluate", make_command("evaluate", path)
    yield "train with a rule", make_command("train", path, "-o", model_path, "--miss-cost", 10)
    predict = "predict", model_path, path, "-o", scored_path
    yield _WITHOUT_REASONS, make_command(*predict)
    yield _WITH_REASONS, make_command(*predict, "--reasons", 3)
    yield "report", make_command("report", path, "-o", path.with_suffix(".html"))


def iter_app_steps(path: Path) -> Steps:
    """Each step but a download includes the half second of `wait_until_idle`."""
    with browser.launch_chromium() as chromium, browser.start_server() as server:
        page = browser.create_page(chromium)

        def click_role(role: str, name: str) -> None:
            page.locator(f"role={role}[name='{name}']").first.click()
            browser.wait_until_idle(page)

        def add_file(file: Path, container: str, result_text: str) -> None:
            browser.upload_file(page, file, container)
            page.get_by_text(result_text).first.wait_for()
            browser.wait_until_idle(page)

        def make_download(label: str) -> Callable[[], object]:
            return partial(browser.download_file, page, label, path.parent)

        browser.open_url(page, f"{server.url}/?decide=Error+costs&miss=10")
        yield "upload", partial(add_file, path, "stSidebar", "See what was read")
        browser.open_page(page, "Evaluate")
        yield "choose a rule", partial(click_role, "tab", "Decision rule")
        yield "use the rule", partial(click_role, "button", "Use this rule")
        browser.open_page(page, "Overview")
        yield "report", make_download("Report")
        yield "refit and save", make_download("Model")
        yield (
            "open the model",
            partial(add_file, path.with_name("model.json"), "stSidebar", "is a saved model"),
        )
        browser.open_page(page, "Classify")
        click_role("tab", "Whole file")
        yield "classify the file", partial(add_file, path, "stMain", "Predictions as CSV")
        yield "download with 3 reasons", make_download("Predictions as CSV")


_INTERFACES = {"python": iter_python_steps, "shell": iter_shell_steps, "app": iter_app_steps}


def measure_steps(steps: Steps) -> dict[str, float]:
    seconds = {}
    for name, run_step in steps:
        start_time = time.perf_counter()
        run_step()
        seconds[name] = time.perf_counter() - start_time
        print(f"  {name:32} {seconds[name]:8.3f} s", flush=True)
    return seconds


def main(interfaces: list[str]) -> int:
    ratios = [0.0]
    with tempfile.TemporaryDirectory() as directory:
        for table_name, make_table in _TABLES.items():
            path = save_table(make_table(), Path(directory) / "table.csv")
            for interface in interfaces:
                print(f"{table_name}, {interface}")
                seconds = measure_steps(_INTERFACES[interface](path))
                if _WITH_REASONS in seconds:
                    ratios.append(seconds[_WITH_REASONS] / seconds[_WITHOUT_REASONS])
                    print(f"  reasons take {ratios[-1]:.2f} times as long")
    return int(max(ratios) > _MAX_REASON_RATIO)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(_INTERFACES)))
