"""A short script that reproduces an experiment. Users' text enters it only through repr."""

from collections.abc import Mapping
from pprint import pformat

from gnb.experiment import Experiment, SplitSettings

_TEMPLATE = '''"""Reproduces a result of the naive Bayes explorer. It needs the gnb package."""

from sklearn.metrics import classification_report, confusion_matrix

import gnb
import gnb.data{module_code}

{loader_code}
X, y, groups = data.features{drop_code}, data.labels, {groups_code}
model = {model_code}
{rule_code}
{scoring_code}
n_correct = (predicted == actual).sum()
print(f"Accuracy: {{n_correct / len(actual):.1%}} ({{n_correct}} of {{len(actual)}})")
print(confusion_matrix(actual, predicted, labels=y.categories))
print(classification_report(actual, predicted, digits=4, zero_division=0))
'''
_SPLIT_TEMPLATE = """train, test = gnb.split_rows({strata_code}, {split_arguments}, groups=groups)
model.fit(X.iloc[train], y[train]{fit_arguments})

predicted, actual = model.predict(X.iloc[test]), y[test].to_numpy()"""
_ALL_ROWS_TEMPLATE = """model.fit(X, y{fit_arguments})

# The model has seen every row, so the score comes from cross-validation.
predicted, actual = gnb.experiment.predict_held_out(model, X, y, groups, seed={seed})"""


def format_builtin_loader(name: str) -> str:
    return f"data = gnb.data.load_builtin({name!r})"


def format_file_loader(
    file_name: str,
    read_options: Mapping[str, object],
    dataset_options: Mapping[str, object],
    content: bytes | None = None,
) -> str:
    """Return code that reads the file from the working directory, or that holds its `content`."""
    preamble, source = "# Run this in the directory that holds the file.", repr(file_name)
    if content is not None:
        preamble, source = f"content = {pformat(content)}", f"content, name={file_name!r}"
    arguments = ", ".join(filter(None, [source, _format_keywords(read_options)]))
    return (
        f"{preamble}\n"
        f"table = gnb.read_table({arguments})\n"
        f"data = table.to_dataset({_format_keywords(dataset_options)})"
    )


def write_script(experiment: Experiment, loader_code: str) -> str:
    """Return Python source in which `loader_code` defines the data set `data`."""
    settings, model, rule = experiment.settings, experiment.model, experiment.model.decision_rule_
    split, dataset = settings.split or SplitSettings(test_share=0), experiment.dataset
    defaults = type(model)().get_params()
    parameters = {name: v for name, v in model.get_params().items() if v != defaults[name]}
    excluded, rule_code = list(settings.excluded_features), ""
    if rule is not None:
        arguments = _format_keywords(rule.goal.get_arguments() | {"seed": experiment.seed})
        rule_code = f"model = gnb.ThresholdedNaiveBayes(model, {arguments})\n"
    needs_groups = (
        settings.is_tuned or rule is not None
    ) and experiment.all_rows.groups is not None
    if experiment.is_trained_on_all_rows:
        scoring_code = _ALL_ROWS_TEMPLATE.format(
            fit_arguments=", groups=groups" if needs_groups else "", seed=experiment.seed
        )
    else:
        scoring_code = _SPLIT_TEMPLATE.format(
            strata_code="y" if dataset.strata is dataset.labels else "data.strata",
            split_arguments=_format_keywords(split._asdict() | {"use_groups": None}),
            fit_arguments=", groups=groups[train]" if needs_groups else "",
        )
    return _TEMPLATE.format(
        module_code="\nimport gnb.experiment" if experiment.is_trained_on_all_rows else "",
        loader_code=loader_code,
        drop_code=f".drop(columns={excluded!r})" if excluded else "",
        groups_code="data.groups" if split.use_groups else "None",
        model_code=f"gnb.{type(model).__name__}({_format_keywords(parameters)})",
        rule_code=rule_code,
        scoring_code=scoring_code,
    )


def _format_keywords(arguments: Mapping[str, object]) -> str:
    return ", ".join(
        f"{name}={pformat(value, compact=True, sort_dicts=False)}"
        for name, value in arguments.items()
        if value is not None and value != {}
    )
