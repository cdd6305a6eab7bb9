"""The form for one row."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from pathlib import Path

import streamlit as st

from gnb.experiment import Experiment
from gnb.feature_types import FeatureType
from gnb.formatting import translate_names
from gnb.i18n import _, translate_name
from gnb.inspection.local import LocalExplanation
from gnb.inspection.rows import get_row
from gnb.inspection.text_spans import compute_text_spans
from gnb.live.messages import Frame
from gnb.model_selection import subsample_indices
from gnb.plot import slider_curves
from gnb.plot.theme import ClassSelection
from gnb.ui.components.inputs import select_names
from gnb.ui.options.classify import EDITED_FEATURES
from gnb.ui.state import control_widget, get_state
from gnb.ui.views.classify.live_row import (
    LiveRow,
    build_class_style,
    build_tint_legend,
    compute_tint,
)
from gnb.ui.views.classify.pictures import render_flowers, render_pad
from gnb.ui.views.classify.row_context import RowContext

_FORM_MODULE = Path(__file__).with_name("static") / "form.js"
_MAX_INPUTS = 64
_N_DEFAULT_INPUTS = 10
_N_DEFAULT_PIXEL_INPUTS = 2
_MAX_TEST_ROWS = 300
_MAX_LISTED_CATEGORIES = 1_000
# As many as have a probability bar, which serves as their legend.
_MAX_CURVE_CLASSES = 4
_MAX_TINTED_SPANS = 4_000


def render_form(row: LiveRow) -> None:
    context = row.context
    with st.container(gap="xsmall"):
        _render_example_menus(row)
        has_pad = render_pad(row)
        names = _select_editable_features(context, has_pad)
        features = [context.features[name] for name in names]
        props = {
            "fields": [_describe_field(context, feature) for feature in features],
            "curveBox": [slider_curves.WIDTH, slider_curves.HEIGHT],
            "missingText": _("missing"),
        }
        row.render_view(_FORM_MODULE, "row-form", _create_form_handler(row, features), props)
        render_flowers(row)


def _describe_field(context: RowContext, feature: Hashable) -> Frame:
    description = context.get_description(feature)
    return {
        "name": str(feature),
        "label": translate_name(feature),
        "type": description.feature_type.name.lower(),
        "min": description.low,
        "max": description.high,
        "step": description.step,
        "sliderStep": description.fine_step,
        "categories": description.categories[:_MAX_LISTED_CATEGORIES],
        "clearText": _("Leave {feature} missing", feature=translate_name(feature)),
    }


def _create_form_handler(
    row: LiveRow, features: list[Hashable]
) -> Callable[[LocalExplanation], Frame]:
    context = row.context
    types = {feature: context.get_description(feature).feature_type for feature in features}
    numbers = [feature for feature in features if types[feature] is FeatureType.NUMBER]
    texts = [feature for feature in features if types[feature] is FeatureType.TEXT]

    @lru_cache(maxsize=32)
    def build_curves(class_indices: tuple[int, ...]) -> dict[Hashable, list[Frame]]:
        return {feature: _build_curves(context, feature, class_indices) for feature in numbers}

    def build_frame(explanation: LocalExplanation) -> Frame:
        is_within_limit = len(context.class_names) <= _MAX_CURVE_CLASSES
        classes = ClassSelection.from_scores(
            context.class_names, explanation.log_proba, _MAX_CURVE_CLASSES - (not is_within_limit)
        )
        fields: dict[Hashable, Frame] = {
            feature: {"number": explanation.row.get(feature), "curves": curves}
            for feature, curves in build_curves(tuple(classes.indices)).items()
        }
        fields |= {feature: _build_text_frame(row, explanation, feature) for feature in texts}
        return {"fields": [fields.get(feature) for feature in features]}

    return build_frame


def _build_curves(
    context: RowContext, feature: Hashable, class_indices: tuple[int, ...]
) -> list[Frame]:
    description, distribution = (
        context.get_description(feature),
        context.model.get_distribution(feature),
    )
    paths = slider_curves.build_curve_paths(
        distribution, description.low, description.high, class_indices
    )
    return [
        {"path": path, **build_class_style(index)}
        for index, path in zip(class_indices, paths, strict=False)
    ]


def _build_text_frame(row: LiveRow, explanation: LocalExplanation, feature: Hashable) -> Frame:
    if (reference := row.select_reference_class(explanation)) is None:
        return {"spans": [], "legend": []}
    spans = compute_text_spans(explanation, feature, reference)[:_MAX_TINTED_SPANS]
    return {
        "spans": [(span.text, compute_tint(span.log_odds)) for span in spans],
        "legend": build_tint_legend(row.context, explanation.predicted_class, reference),
    }


def _select_editable_features(context: RowContext, has_pad: bool) -> list[str]:
    names = list(context.features)
    if len(names) <= _MAX_INPUTS and not has_pad:
        return names
    count = _N_DEFAULT_PIXEL_INPUTS if has_pad else _N_DEFAULT_INPUTS
    placeholder = _("Edit the best {count} of {total:,} features", count=count, total=len(names))
    selected = select_names(
        _("Features to edit"), EDITED_FEATURES, names, placeholder, _MAX_INPUTS, has_label=False
    )
    return selected or context.get_top_names(count)


def _render_example_menus(row: LiveRow) -> None:
    context = row.context
    class_labels = translate_names(context.class_names)

    def fill_typical_row(name: str) -> None:
        row.set_row(context.compute_typical_row(class_labels.index(name)))

    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", wrap=False):
        label = _("Fill with a typical {row}", row=context.row_noun)
        _render_menu("typical", label, _("Typical"), class_labels, fill_typical_row)
        if not context.experiment.is_trained_on_all_rows:
            _render_test_row_menu(row, context.experiment)
        st.button(_("Clear all"), on_click=row.set_row, args=({},), type="tertiary")


def _render_test_row_menu(row: LiveRow, experiment: Experiment) -> None:
    dataset, test = experiment.dataset, subsample_indices(experiment.split.test, _MAX_TEST_ROWS)
    test_rows = {
        _("Row {number} ({name})", number=number, name=translate_name(name)): int(index)
        for index, number, name in zip(
            test, dataset.features.index[test], dataset.labels[test], strict=True
        )
    }

    def fill_test_row(label: str) -> None:
        row.set_row(get_row(dataset.features, test_rows[label]), test_rows[label])

    label = _("Fill with a test {row}", row=row.context.row_noun)
    _render_menu("test-row", label, _("Test row"), list(test_rows), fill_test_row)


def _render_menu(
    key: str, label: str, placeholder: str, choices: list[str], on_select: Callable[[str], None]
) -> None:
    """Show a select box that acts on a choice and then returns to its placeholder."""

    def report_choice(choice: str | None) -> None:
        if choice in choices:
            on_select(choice)

    arguments = control_widget(get_state().make_key(key), None, report_choice)
    st.selectbox(
        label, choices, None, placeholder=placeholder, label_visibility="collapsed", **arguments
    )
