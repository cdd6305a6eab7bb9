"""The lesson's one chart, which gains a layer with each step."""

from collections.abc import Hashable
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from gnb.formatting import format_exp, format_probability
from gnb.i18n import _
from gnb.inspection.distributions import (
    BarKind,
    DensityCurves,
    ProbabilityBars,
    summarize_distribution,
)
from gnb.inspection.worked_example import WorkedExample
from gnb.plot.distributions import (
    RUG_LANE_HEIGHT,
    SampleStyle,
    TrainingSample,
    build_distribution_subplot,
    make_curve_traces,
    make_highlight_traces,
    make_nonnegative_ticks,
    make_sample_traces,
)
from gnb.plot.layout import (
    FigureSpec,
    Subplot,
    Subplots,
    make_axis,
    make_category_axis,
    make_vertical_line,
)
from gnb.plot.theme import ClassSelection, Spec, escape_plotly_text, get_class_color, to_rgba

_FEATURE_HEIGHT = 200


class Layer(IntEnum):
    SAMPLES = auto()
    PRIORS = auto()
    DISTRIBUTIONS = auto()
    LIKELIHOODS = auto()
    PRODUCT = auto()
    LOG_SUM = auto()
    POSTERIOR = auto()


class _ScoreColumn(NamedTuple):
    title: str
    lengths: np.ndarray
    labels: list[str]


def build_worked_example_figure(
    example: WorkedExample, feature: Hashable, classes: ClassSelection, layer: Layer
) -> FigureSpec:
    subplots = Subplots()
    top = _build_feature_subplot(example, feature, classes, layer)
    score_height = (26 if len(classes.indices) <= 5 else 16) * len(classes.indices)
    gap = 110 if "ticktext" in top.x_axis else 62
    height = _FEATURE_HEIGHT + (gap + score_height if layer >= Layer.PRIORS else gap // 3)
    top_domain = [1 - _FEATURE_HEIGHT / height, 1]
    subplots.add_subplot(top.traces, top.x_axis, top.y_axis | {"domain": top_domain})
    names = [classes.names[index] for index in classes.indices]
    for index, column in enumerate(_build_score_columns(example, classes, layer)):
        domain = [index / 4, index / 4 + 0.23]
        subplots.add_subplot(
            _make_score_traces(column, classes),
            make_axis(column.title, domain=domain, range=[0, 1], showticklabels=False),
            make_category_axis(
                "", names, 11, True, showticklabels=not index, domain=[0, score_height / height]
            ),
        )
    if top.highlighted_x is not None:
        subplots.shapes.append(make_vertical_line(top.highlighted_x))
    return subplots.make_figure(height + 64, {"l": 80, "r": 8, "t": 40, "b": 34})


def _make_score_traces(column: _ScoreColumn, classes: ClassSelection) -> list[Spec]:
    common: Spec = {"showlegend": False, "hoverinfo": "skip"}
    colors = [to_rgba(get_class_color(index), 0.45) for index in classes.indices]
    bars = {"type": "bar", "orientation": "h", "x": column.lengths, "marker": {"color": colors}}
    labels = {"type": "scatter", "mode": "text", "x": [0] * len(colors), "text": column.labels}
    return [common | bars, common | labels | {"textposition": "middle right"}]


def _build_feature_subplot(
    example: WorkedExample, feature: Hashable, classes: ClassSelection, layer: Layer
) -> Subplot:
    model, row = example.explanation.model, example.explanation.row
    summary = summarize_distribution(model, feature, value=row.get(feature))
    if not isinstance(summary, DensityCurves):
        if summary.kind in (BarKind.TOKENS_OF_TEXT, BarKind.DISCRIMINATIVE_TOKENS):
            summary = _summarize_token_probabilities(example, summary)
        subplot = build_distribution_subplot(summary, classes)
        return subplot if layer >= Layer.LIKELIHOODS else subplot._replace(highlighted_x=None)
    sample = TrainingSample(example.X, example.y_encoded, SampleStyle.RUG)
    traces = make_sample_traces(summary, classes, sample)
    if layer < Layer.DISTRIBUTIONS:
        traces = [trace | {"showlegend": True} for trace in traces]
    else:
        traces += make_curve_traces(summary, classes, is_listed=True, is_filled=True)
    if layer >= Layer.LIKELIHOODS:
        traces += make_highlight_traces(summary, classes)
    # The axes leave room for every layer, so that nothing moves between steps.
    highlighted = [] if summary.highlighted_x is None else [summary.highlighted_x]
    x = np.append(summary.x[classes.indices], highlighted)
    margin, peak = 0.03 * np.ptp(x), summary.density[classes.indices].max()
    y_range = [-RUG_LANE_HEIGHT * peak * (len(classes.indices) + 1), 1.08 * peak]
    return Subplot(
        traces,
        make_axis(feature, range=[x.min() - margin, x.max() + margin]),
        make_axis(_("density"), range=y_range) | make_nonnegative_ticks(peak),
        summary.highlighted_x,
    )


def _summarize_token_probabilities(
    example: WorkedExample, bars: ProbabilityBars
) -> ProbabilityBars:
    """Replace the document frequencies in `bars` by the probabilities that the lesson computes."""
    table = example.count_tables[bars.feature]
    labels = [example.token_labels.get(str(token), str(token)) for token in bars.values]
    proportions = np.exp(table.log_prob[:, list(map(table.values.index, labels))])
    return ProbabilityBars(bars.feature, BarKind.CATEGORIES, labels, proportions, None, len(labels))


def _build_score_columns(
    example: WorkedExample, classes: ClassSelection, layer: Layer
) -> list[_ScoreColumn]:
    indices, no_bars = classes.indices, np.zeros(len(classes.indices))
    prior, joint = example.explanation.model.class_prior_[indices], example.joint_log_proba[indices]
    posterior = example.explanation.proba[indices] if example.has_posterior else no_bars
    posterior_labels = [
        escape_plotly_text(format_probability(value, example.explanation.is_exact(index)))
        if example.has_posterior
        else "0 / 0"
        for index, value in zip(indices, posterior, strict=True)
    ]
    log_labels = [f"{value:.4g}".replace("inf", "∞") for value in joint]
    columns = {
        Layer.PRIORS: _ScoreColumn(_("prior"), prior, [f"{value:.3g}" for value in prior]),
        Layer.PRODUCT: _ScoreColumn(
            _("product"), posterior / (posterior.max() or 1), [format_exp(v, 2) for v in joint]
        ),
        Layer.LOG_SUM: _ScoreColumn(_("log"), no_bars, log_labels),
        Layer.POSTERIOR: _ScoreColumn(_("posterior"), posterior, posterior_labels),
    }
    return [column for first_layer, column in columns.items() if layer >= first_layer]
