"""The four commands. They call the functions that the pages call."""

import errno
import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from gnb.batch_prediction import classify_file
from gnb.cli.inputs import LoadedData, build_settings, get_read_options, load_data
from gnb.cli.terminal import print_note, remove_control_characters, show_progress
from gnb.descriptions import batch, decisions, scores, training
from gnb.errors import SettingsError
from gnb.experiment import Experiment, build_saved_model, run_experiment
from gnb.export import tables
from gnb.export.results import build_confusion_table, build_report_table, build_scored_table
from gnb.export.summary import summarize_experiment
from gnb.i18n import Message, _
from gnb.live.text import parse_markdown
from gnb.model_selection import TunedNaiveBayes
from gnb.persistence import load, serialize_model, write_atomically
lazy from gnb.export.report import write_report

_STANDARD_OUTPUT = Path("-")
_MAX_PRINTED_MATRIX_CLASSES = 12


def _to_plain_text(markdown: str) -> str:
    return remove_control_characters("".join(span["text"] for span in parse_markdown(markdown)))


def _print_sentences(sentences: Iterable[str | None], output: Path | None = None) -> None:
    """Print Markdown as plain text. Where `output` is standard output, use standard error."""
    stream = sys.stderr if output == _STANDARD_OUTPUT else sys.stdout
    for sentence in filter(None, sentences):
        print(_to_plain_text(sentence), file=stream)


def _print_table(table: pd.DataFrame) -> None:
    with pd.option_context("display.unicode.east_asian_width", True):
        text = table.to_string(index=False, float_format="{:.4f}".format)
    print(f"\n{remove_control_characters(text)}")


def _validate_output(output: Path, *inputs: Path) -> None:
    """Fail before the work, and not after it."""
    if output == _STANDARD_OUTPUT:
        return
    if output.is_dir() or not output.parent.is_dir():
        code = errno.EISDIR if output.is_dir() else errno.ENOENT
        raise OSError(code, os.strerror(code), str(output))
    if output.is_file() and any(path.exists() and output.samefile(path) for path in inputs):
        raise SettingsError(
            Message("output_is_input", "{path} is an input. Choose another output.", path=output)
        )


def _write_output(output: Path, content: bytes) -> None:
    if output == _STANDARD_OUTPUT:
        sys.stdout.buffer.write(content)
    else:
        write_atomically(output, content)


def _run_experiment(arguments: Namespace) -> tuple[Experiment, LoadedData]:
    with show_progress(_("Reading the file")):
        data = load_data(arguments)
    settings = build_settings(arguments, data.dataset)
    with show_progress(_("Tuning") if settings.is_tuned else _("Training")):
        experiment = run_experiment(data.dataset, settings)
        experiment.confusion  # noqa: B018  # Predicting belongs under this label too.
    return experiment, data


def _describe_experiment(experiment: Experiment) -> list[str | None]:
    dataset, model = experiment.dataset, experiment.model
    sentences = [
        training.describe_dataset(dataset, is_builtin=dataset.conventions is None),
        scores.describe_accuracy(experiment),
        scores.describe_interval(experiment.summary, experiment.class_names),
        scores.describe_scheme(experiment) if experiment.is_trained_on_all_rows else None,
        scores.describe_selection_bias(experiment),
    ]
    if dataset.groups is not None:
        sentences.append(
            training.describe_split_rule(dataset, experiment.all_rows.groups is not None)
        )
    if isinstance(model, TunedNaiveBayes):
        sentences.append(training.describe_tuning(model))
    if rule := model.decision_rule_:
        sentences += [
            decisions.describe_rule(rule, len(model.classes_)),
            decisions.describe_goal(rule),
            decisions.describe_rule_outcome(experiment.evaluate_rule()),
        ]
    return sentences


def _list_notes(data: LoadedData) -> list[str]:
    return list(dict.fromkeys(map(str, [*data.messages, *data.dataset.messages])))


def _print_notes(notes: Iterable[object]) -> None:
    """Print notes once the work has succeeded, so that an error is the only line."""
    for note in notes:
        print_note(_("Note: {note}", note=note))


def run_evaluate(arguments: Namespace) -> None:
    experiment, data = _run_experiment(arguments)
    if arguments.json:
        summary = summarize_experiment(experiment) | {"notes": _list_notes(data)}
        print(json.dumps(summary, indent=2, allow_nan=False))
        return
    _print_notes(_list_notes(data))
    _print_sentences(_describe_experiment(experiment))
    _print_table(build_report_table(experiment.confusion, experiment.class_names))
    if len(experiment.class_names) <= _MAX_PRINTED_MATRIX_CLASSES:
        _print_table(build_confusion_table(experiment.confusion, experiment.class_names))


def run_train(arguments: Namespace) -> None:
    _validate_output(arguments.output, arguments.file)
    experiment, data = _run_experiment(arguments)
    with show_progress(_("Training on all rows")):
        model = build_saved_model(experiment, refit=not arguments.no_refit)
        _write_output(arguments.output, serialize_model(model))
    _print_notes(_list_notes(data))
    sentences = _describe_experiment(experiment)
    sentences.append(
        _("The saved model is fitted on {count:,.0f} rows.", count=model.class_count_.sum())
    )
    if (rule := model.decision_rule_) and rule != experiment.model.decision_rule_:
        sentences.append(_("Its rule was chosen again, on all of them."))
        sentences.append(decisions.describe_rule(rule, len(model.classes_)))
    _print_sentences(sentences, arguments.output)


def run_predict(arguments: Namespace) -> None:
    path, output = arguments.file, arguments.output
    _validate_output(output, path, arguments.model)
    model, notes = load(arguments.model), []
    with show_progress(_("Reading and classifying the file")):
        prediction = classify_file(model, path, path.name, **get_read_options(arguments))
    with show_progress(_("Finding the reasons")):
        table = build_scored_table(prediction, arguments.reasons)
    with show_progress(_("Writing the file")):
        is_workbook = output.suffix.casefold() == ".xlsx"
        _write_output(
            output, tables.write_workbook(table) if is_workbook else tables.write_csv(table)
        )
    if missing := prediction.table.missing_columns:
        notes.append(batch.describe_missing_columns(missing))
    if is_workbook and (count := tables.count_truncated_cells(table)):
        notes.append(batch.describe_truncated_cells(count, tables.MAX_CELL_LENGTH))
    _print_notes([*map(_to_plain_text, notes), *prediction.table.messages])
    _print_sentences(
        [
            batch.describe_predictions(prediction, is_saved=True),
            batch.describe_file_score(prediction),
        ],
        output,
    )


def run_report(arguments: Namespace) -> None:
    _validate_output(arguments.output, arguments.file)
    experiment, data = _run_experiment(arguments)
    with show_progress(_("Writing the report")) as progress:
        html = write_report(
            experiment,
            data.loader_code,
            data.messages,
            include_rows=arguments.include_rows,
            progress=progress,
        )
        _write_output(arguments.output, html.encode())
    _print_sentences([scores.describe_accuracy(experiment)], arguments.output)


COMMANDS: dict[str, Callable[[Namespace], None]] = {
    "evaluate": run_evaluate,
    "train": run_train,
    "predict": run_predict,
    "report": run_report,
}
