"""The data, its split, and what tuning chose."""

from gnb.data import Dataset, SplitRule
from gnb.descriptions.nouns import format_row_noun
from gnb.i18n import _, ngettext
from gnb.inspection.parameters import build_hyperparameter_table
from gnb.markdown import format_name, format_names
from gnb.model import LIKELIHOODS
from gnb.model_selection import TunedNaiveBayes

# Tuned weights outside this range are worth a mention.
_LOW_WEIGHT, _HIGH_WEIGHT = 0.75, 1.25


def describe_dataset(dataset: Dataset, is_builtin: bool) -> str:
    return ngettext(
        "**{name}** has {size:,} {rows}, {count:,} feature and {classes} classes of {target}.",
        "**{name}** has {size:,} {rows}, {count:,} features and {classes} classes of {target}.",
        len(dataset.feature_types),
        name=format_name(_(dataset.name) if is_builtin else dataset.name),
        size=len(dataset),
        rows=format_row_noun(dataset, len(dataset)),
        classes=len(dataset.class_names),
        target=format_name(dataset.target),
    )


def describe_split_rule(dataset: Dataset, uses_groups: bool) -> str:
    """Say how a split treats the groups of `dataset`, which must have some."""
    column = format_name(dataset.split_column)
    if not uses_groups:
        return _("Split at random: related rows are on both sides, which can inflate the score.")
    if dataset.split_rule is SplitRule.TIME:
        return _("Split by time: the test rows are the latest by **{column}**.", column=column)
    if dataset.split_rule is SplitRule.COPIES:
        return _("Copies of a row stay on one side of the split.")
    return _(
        "Grouped: rows with the same **{column}** stay on one side of the split.", column=column
    )


def describe_tuning(model: TunedNaiveBayes) -> str:
    table = build_hyperparameter_table(model)
    sentences = [_("**Tuned on the training rows.**")]
    for (name, smoothing), features in table.groupby(["likelihood", "smoothing"], sort=False)[
        "feature"
    ]:
        is_everything = len(features) == len(table) > 1
        sentences.append(
            _(
                "{likelihood} with smoothing {smoothing:g} for {features}.",
                likelihood=_(LIKELIHOODS[name].display_name),
                smoothing=smoothing,
                features=_("all features") if is_everything else format_names(features.tolist(), 2),
            )
        )
    if model.temperature > 1:
        sentences.append(
            _("A temperature of {value:g} softens the probabilities.", value=model.temperature)
        )
    else:
        sentences.append(
            _("A temperature of {value:g} sharpens the probabilities.", value=model.temperature)
        )
    weights = model.weights or {}
    ascending = sorted(weights, key=weights.__getitem__)
    if raised := [name for name in reversed(ascending) if weights[name] > _HIGH_WEIGHT]:
        sentences.append(_("More weight goes to {features}.", features=format_names(raised, 2)))
    if lowered := [name for name in ascending if weights[name] < _LOW_WEIGHT]:
        sentences.append(_("Less weight goes to {features}.", features=format_names(lowered, 2)))
    return " ".join(sentences)
