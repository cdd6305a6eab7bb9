"""The report's sections on where its numbers come from: the data, the split and the settings."""

import copy
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from gnb.descriptions.scores import describe_scheme
from gnb.descriptions.training import describe_dataset, describe_split_rule, describe_tuning
from gnb.experiment import Experiment, SplitSettings
from gnb.export.report_blocks import Block, Code, Notes
from gnb.export.script import write_script
from gnb.formatting import format_list, format_value, truncate_text
from gnb.i18n import Message, _, ngettext
from gnb.markdown import escape_markdown, format_names
from gnb.model import LIKELIHOODS
from gnb.model_selection import TunedNaiveBayes

_MAX_LISTED_FEATURES = 50
_MAX_LISTED_ROWS = 500
_MAX_ROW_FEATURES = 30
_MAX_CELL_LENGTH = 200
# The parameters in which a note on a file quotes one of its rows.
_ROW_PARAMETERS = ("row", "line", "cells")


def _redact_rows(message: Message) -> Message:
    redacted = copy.copy(message)
    redacted.parameters = message.parameters | dict.fromkeys(_ROW_PARAMETERS, "…")
    return redacted


def iter_data(
    experiment: Experiment, messages: Sequence[Message], include_rows: bool
) -> Iterator[Block]:
    dataset = experiment.dataset
    yield describe_dataset(dataset, is_builtin=dataset.conventions is None)
    if dataset.description:
        yield escape_markdown(_(dataset.description))
    if dataset.credit:
        yield _("Credit: {credit}.", credit=escape_markdown(dataset.credit))
    notes = [str(x if include_rows else _redact_rows(x)) for x in (*messages, *dataset.messages)]
    if conventions := dataset.conventions:
        renames = [*conventions.column_names.items(), *conventions.class_names.items()]
        notes += [_("{old} was renamed to {new}.", old=old, new=new) for old, new in renames]
    if notes:
        yield Notes(list(dict.fromkeys(notes)))
    if excluded := experiment.settings.excluded_features:
        yield _("Switched off: {features}.", features=format_names(excluded, 20))
    features, likelihoods = (
        experiment.features[:_MAX_LISTED_FEATURES],
        experiment.model.likelihoods_,
    )
    yield pd.DataFrame(
        {
            _("Feature"): features,
            _("Likelihood"): [_(LIKELIHOODS[likelihoods[name]].display_name) for name in features],
            _("Missing cells"): [f"{dataset.features[name].isna().sum():,}" for name in features],
        }
    )
    if len(features) < len(experiment.features):
        yield _(
            "{count} of {total:,} features.", count=len(features), total=len(experiment.features)
        )


def iter_split(experiment: Experiment) -> Iterator[Block]:
    dataset = experiment.dataset
    yield describe_scheme(experiment)
    if dataset.groups is not None:
        yield describe_split_rule(dataset, uses_groups=experiment.all_rows.groups is not None)
    parts = {_("Training rows"): experiment.train.y.codes, _("Scored rows"): experiment.y_test}
    columns = {_("Class"): [*experiment.class_names, _("Total")]}
    for title, codes in parts.items():
        counts = np.bincount(codes, minlength=len(experiment.class_names))
        columns[title] = [f"{count:,}" for count in (*counts, len(codes))]
    yield pd.DataFrame(columns)


def iter_settings(experiment: Experiment, loader_code: str) -> Iterator[Block]:
    settings = experiment.settings
    split = settings.split or SplitSettings(test_share=0)
    if isinstance(settings.priors, tuple):
        priors = format_list(settings.priors, len(settings.priors), "{:.4g}".format)
    else:
        priors = _("Equal") if settings.priors else _("From data")
    values = {
        _("Test share"): f"{100 * split.test_share:g}%",
        _("Seed"): str(experiment.seed),
        _("Stratify"): _("Yes") if split.stratify else _("No"),
        _("Model"): _("Tuned") if settings.is_tuned else _("Textbook"),
        _("Variant"): _(settings.variant),
        _("Priors"): priors,
    }
    if not settings.is_tuned:
        values[_("Variance smoothing")] = f"{settings.var_smoothing:g}"
        values[_("Count smoothing (alpha)")] = f"{settings.alpha:g}"
    yield pd.DataFrame(values.items(), columns=[_("Setting"), _("Value")])
    if isinstance(experiment.model, TunedNaiveBayes):
        yield describe_tuning(experiment.model)
    yield _("This Python script reproduces the score and the confusion matrix.")
    yield Code(write_script(experiment, loader_code))


def iter_misclassified_rows(experiment: Experiment) -> Iterator[Block]:
    errors = np.flatnonzero(experiment.y_pred != experiment.y_test)
    yield ngettext(
        "{count:,} row is misclassified.", "{count:,} rows are misclassified.", len(errors)
    )
    if len(errors) > _MAX_LISTED_ROWS:
        yield _("The first {count} are listed.", count=_MAX_LISTED_ROWS)
    if not len(errors := errors[:_MAX_LISTED_ROWS]):
        return
    cells = experiment.all_rows.X.iloc[experiment.scored_indices[errors], :_MAX_ROW_FEATURES]
    names = np.array(experiment.class_names)
    leading = {
        _("Row"): cells.index,
        _("True class"): names[experiment.y_test[errors]],
        _("Predicted class"): names[experiment.y_pred[errors]],
    }
    texts = cells.astype(object).map(
        lambda value: "" if pd.isna(value) else truncate_text(format_value(value), _MAX_CELL_LENGTH)
    )
    yield pd.concat([pd.DataFrame(leading, cells.index), texts], axis=1)
