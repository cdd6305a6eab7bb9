"""One feature's probabilities per class as bars, which are horizontal for long labels."""

import numpy as np

from gnb.formatting import format_value
from gnb.i18n import _, translate_name
from gnb.inspection.distributions import BarKind, ProbabilityBars
from gnb.plot.layout import Subplot, downcast_floats, make_axis, make_category_axis
from gnb.plot.theme import ClassSelection, Spec, escape_plotly_text, make_bar_style

_MAX_VERTICAL_LABEL_CHARACTERS = 22
_MAX_HORIZONTAL_HEIGHT = 420
_LABEL_HEIGHT, _BAR_HEIGHT = 19, 5


def has_long_labels(bars: ProbabilityBars) -> bool:
    longest = max(map(len, map(format_value, bars.values)), default=0)
    return len(bars.values) * longest > _MAX_VERTICAL_LABEL_CHARACTERS


def compute_horizontal_height(bars: ProbabilityBars, classes: ClassSelection) -> int:
    row_height = _LABEL_HEIGHT + _BAR_HEIGHT * len(classes.indices)
    return min(len(bars.values) * row_height, _MAX_HORIZONTAL_HEIGHT)


def _make_bar_traces(
    bars: ProbabilityBars, classes: ClassSelection, is_listed: bool, is_horizontal: bool
) -> list[Spec]:
    category_axis, value_axis = "yx" if is_horizontal else "xy"
    return [
        {
            "type": "bar",
            "orientation": "h" if is_horizontal else "v",
            category_axis: np.arange(len(bars.values), dtype=np.uint8),
            value_axis: downcast_floats(bars.proportions[index]),
            "marker": make_bar_style(index),
            "customdata": [escape_plotly_text(format_value(value)) for value in bars.values],
            "hovertemplate": f"%{{customdata}}: %{{{value_axis}:.4~f}}",
            **classes.make_legend_entry(index, is_listed),
        }
        for index in classes.indices
        if len(bars.values)
    ]


def build_vertical_bars(bars: ProbabilityBars, classes: ClassSelection, is_listed: bool) -> Subplot:
    feature_title, value_title = _format_bar_titles(bars)
    labels, angle = list(map(format_value, bars.values)), -90 if has_long_labels(bars) else 0
    return Subplot(
        _make_bar_traces(bars, classes, is_listed, is_horizontal=False),
        make_category_axis(feature_title, labels, 10, tickangle=angle),
        make_axis(value_title, rangemode="tozero", nticks=4),
        bars.highlighted_index,
    )


def build_horizontal_bars(
    bars: ProbabilityBars, classes: ClassSelection, is_listed: bool
) -> Subplot:
    """Write each label above its bars, where it needs no margin even in a narrow subplot."""
    n_values, n_classes = len(bars.values), len(classes.indices)
    label_share = _LABEL_HEIGHT * n_values / compute_horizontal_height(bars, classes)
    width = (1 - label_share) / n_classes
    traces = [
        trace | {"width": width, "offset": label_share - 0.5 + width * position}
        for position, trace in enumerate(_make_bar_traces(bars, classes, is_listed, True))
    ]
    labels = [escape_plotly_text(format_value(value), 24) for value in bars.values]
    if (index := bars.highlighted_index) is not None:
        labels[index] = f"<b>▸ {labels[index]}</b>"
    feature_title, value_title = _format_bar_titles(bars)
    y_axis = make_category_axis(
        feature_title,
        labels,
        24,
        True,
        tickvals=(np.arange(n_values) - 0.5 + 0.6 * label_share).tolist(),
        ticktext=labels,
        ticklabelposition="inside",
        ticklabeloverflow="allow",
    )
    # An explicit range keeps Plotly from moving the bars aside for the labels.
    limit = 1.05 * float(bars.proportions[classes.indices].max()) or 1.0
    x_axis = make_axis(value_title, range=[0, limit], nticks=4, tickformat=".1~%")
    return Subplot(traces, x_axis, y_axis)


def _format_bar_titles(bars: ProbabilityBars) -> tuple[str, str]:
    feature, n_shown = translate_name(bars.feature), len(bars.values)
    match bars.kind:
        case BarKind.CONSTANT:
            return _("{feature}: constant", feature=feature), _("no evidence")
        case BarKind.UNAVAILABLE:
            return str(feature), _("no chart for this likelihood")
        case BarKind.COUNT_PROPORTION:
            return str(feature), _("share of counts")
        case BarKind.DISCRIMINATIVE_TOKENS:
            return _("{feature}: most distinctive words", feature=feature), _("share of texts")
        case BarKind.TOKENS_OF_TEXT:
            return _("{feature}: words of this text", feature=feature), _("share of texts")
    if n_shown >= bars.n_categories:
        return str(feature), _("probability")
    title = _(
        "{feature} (top {n} of {total:,})", feature=feature, n=n_shown, total=bars.n_categories
    )
    return title, _("probability")
