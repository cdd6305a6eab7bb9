"""Overview's class distributions, which need only a model."""

from collections.abc import Hashable, Sequence

from gnb.formatting import join_sentences
from gnb.i18n import _
from gnb.inspection.distributions import DensityCurves, summarize_distribution
from gnb.live.messages import Frame
from gnb.model import BaseNaiveBayes, ContinuousDistribution
from gnb.plot.arguments import select_largest_classes
from gnb.plot.distributions import build_distribution_figure
from gnb.ui.components.charts import build_chart_frame

_MAX_BARS = 5


def format_curves_title(model: BaseNaiveBayes, features: Sequence[Hashable]) -> str:
    is_gaussian = all(
        isinstance(each, ContinuousDistribution) and each.is_normal
        for each in map(model.get_distribution, features)
    )
    return _("Gaussian curves") if is_gaussian else _("Class distributions")


def build_curves_frame(
    model: BaseNaiveBayes, features: Sequence[Hashable], standardize: bool
) -> Frame:
    classes, total = (
        select_largest_classes(model.classes_, model.class_count_),
        model.n_features_in_,
    )
    max_bars = _MAX_BARS if len(features) > 2 else 2 * _MAX_BARS
    summaries = [
        summarize_distribution(model, name, standardize, max_bars=max_bars) for name in features
    ]
    caption = [_("The less the classes overlap, the more a feature tells.")]
    if len(features) < total:
        caption.append(
            _("These are the best {count} of {total:,}.", count=len(features), total=total)
        )
    if classes.is_partial:
        caption.append(_("The {count} largest classes are shown.", count=len(classes.indices)))
    if standardize and any(isinstance(summary, DensityCurves) for summary in summaries):
        caption.append(_("Standardising changes the axes and no prediction."))
    spec = build_distribution_figure(summaries, classes, 105 if len(features) > 2 else 220)
    return build_chart_frame(spec, join_sentences(caption))
