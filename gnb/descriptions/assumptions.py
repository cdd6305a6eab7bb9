"""Whether the features are normal and independent within each class."""

import pandas as pd

from gnb.experiment import Experiment
from gnb.formatting import join_sentences
from gnb.i18n import N_, _
from gnb.inspection.dependence import POOLED, Dependence
from gnb.inspection.normality import Shape, count_shapes
from gnb.markdown import format_class, format_name, format_names
from gnb.model import ContinuousDistribution

SHAPE_LABELS = {
    Shape.NORMAL: N_("normal"),
    Shape.SKEWED: N_("skewed"),
    Shape.BIMODAL: N_("bimodal"),
    Shape.HEAVY_TAILED: N_("heavy tails"),
    Shape.FEW_DISTINCT_VALUES: N_("few values"),
    Shape.TOO_FEW_SAMPLES: N_("too few rows"),
}


def describe_independence(dependence: Dependence | None, has_text: bool) -> str:
    if dependence is None:
        return (
            _("Independence cannot be measured for texts.")
            if has_text
            else _("A single feature cannot depend on another.")
        )
    if not dependence.is_violated:
        return _("No strong dependence was found between the features within a class.")
    return _(
        "The features are **not independent** within the classes: "
        "the {count} of them hold about as "
        "much as {effective:.1f} independent ones.",
        count=len(dependence.features),
        effective=dependence.n_effective_features,
    )


def describe_strongest_pair(dependence: Dependence, class_names: list[str]) -> str:
    pair = dependence.pairs.iloc[0]
    is_pooled = pair["class_index"] == POOLED
    values = {
        "first": format_name(pair["first"]),
        "second": format_name(pair["second"]),
        "correlation": pair["correlation"],
        "scope": _("the classes") if is_pooled else format_class(class_names[pair["class_index"]]),
    }
    if pair["is_nonlinear"]:
        sentence = _(
            "The strongest pair is {first} with {second}: {correlation:.2f} within "
            "{scope}, and not along a straight line.",
            **values,
        )
    else:
        sentence = _(
            "The strongest pair is {first} with {second}: {correlation:.2f} within {scope}.",
            **values,
        )
    if dependence.is_violated:
        remark = _(
            "The model cannot use such a relation. Evaluate and Compare "
            "show whether that costs anything."
        )
        sentence = join_sentences([sentence, remark])
    return sentence


def describe_shapes(experiment: Experiment, shapes: pd.DataFrame) -> str:
    counts = count_shapes(shapes)
    n_normal, total = counts["n_normal"].sum(), counts.sum(axis=None)
    if not total:
        return _("The classes have too few rows to judge their shapes.")
    sentence = _(
        "{count:,} of {total:,} class distributions are close to normal.",
        count=n_normal,
        total=total,
    )
    non_normal_features = [
        each.feature
        for each in map(experiment.model.get_distribution, counts.index[counts["n_non_normal"] > 0])
        if isinstance(each, ContinuousDistribution) and each.is_normal
    ]
    if non_normal_features:
        remark = _(
            "A Gaussian misjudges {features} in some classes; Kernel "
            "density and Tuned follow such shapes.",
            features=format_names(non_normal_features),
        )
        sentence = join_sentences([sentence, remark])
    return sentence
