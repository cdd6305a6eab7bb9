"""The row in Classify as a live channel, whose value maps feature names to what was entered."""

import math
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path

from gnb.data.numbers import parse_number
from gnb.errors import InputError
from gnb.feature_types import FeatureType
from gnb.formatting import quote_text
from gnb.i18n import Message, _, translate_name
from gnb.inspection.local import LocalExplanation
from gnb.inspection.rows import FeatureValue, Row
from gnb.live.messages import Frame, Value, cache_latest
from gnb.live.text import parse_markdown
from gnb.markdown import format_class
from gnb.plot.theme import get_class_color, make_line_style
from gnb.ui.components.live import LiveChannel, render_live_view
from gnb.ui.options import shared
from gnb.ui.options.classify import REFERENCE_CLASS
from gnb.ui.options.shared import CurrentRow
from gnb.ui.state import AppState
from gnb.ui.views.classify.row_context import RowContext

MAX_TEXT_LENGTH = 100_000
# Evidence of this many log odds gets half of the full tint.
_HALF_TINT_LOG_ODDS = 1.5


class LiveRow:
    """The committed `row`, and its explanation under the edits of a drag."""

    def __init__(self, state: AppState, context: RowContext, row: CurrentRow) -> None:
        self.context, self.row, self._state = context, row, state
        self._features = {str(feature): feature for feature in context.feature_types}
        value = {name: row.values.get(feature) for name, feature in self._features.items()}
        self.channel = LiveChannel(state.make_key("row"), value, self._commit_changes)
        self.explain = cache_latest(self._explain_value)
        reference, names = state.get_option(REFERENCE_CLASS), context.class_names
        self._preferred_reference = names.index(reference) if reference in names else None

    def render_view(
        self,
        module: Path,
        name: str,
        compute_frame: Callable[[LocalExplanation], Frame],
        props: Frame | None = None,
    ) -> None:
        """Mount a view of the row. It edits a feature with `live.setValue({[name]: value})`."""
        render_live_view(
            module,
            self._state.make_key(name),
            self.channel,
            lambda value: compute_frame(self.explain(value)),
            props,
        )

    def set_row(self, values: Row, row_index: int | None = None) -> None:
        self._state.set_option(shared.ROW, CurrentRow(values, row_index))

    def select_reference_class(self, explanation: LocalExplanation) -> int | None:
        return explanation.select_reference_class(self._preferred_reference)

    def _explain_value(self, value: Value) -> LocalExplanation:
        committed = self.channel.value
        edits = {
            feature: self._parse_entry(feature, entry)
            for name, feature in self._features.items()
            if (entry := value.get(name)) is not committed[name]
        }
        return LocalExplanation(self.context.model, {**self.row.values, **edits})

    def _commit_changes(self, changes: Value) -> None:
        values = dict((self._state.get_option(shared.ROW) or self.row).values)
        previous_values = dict(values)
        for name in changes.keys() & self._features.keys():
            # An invalid entry returns to its previous value, and the other entries still count.
            with suppress(InputError):
                feature = self._features[name]
                values[feature] = self._parse_entry(feature, changes[name])
        if values != previous_values:
            self.set_row(values)

    def _parse_entry(self, feature: Hashable, entry: object) -> FeatureValue:
        feature_type = self.context.feature_types[feature]
        match entry:
            case None | "":
                return None
            case str() if len(entry) > MAX_TEXT_LENGTH:
                raise InputError(
                    Message(
                        "text_too_long",
                        "{feature} is longer than the limit of {limit:,} characters.",
                        feature=translate_name(feature),
                        limit=MAX_TEXT_LENGTH,
                    )
                )
            case str() if feature_type is not FeatureType.NUMBER:
                # A lone surrogate, half of an emoji, could not be written to the address.
                return entry.encode(errors="replace").decode()
            case str() if entry.isspace():
                return None
            case str() if (number := self._parse_typed_number(feature, entry)) is not None:
                return number
            case int() | float() if feature_type is FeatureType.CATEGORY:
                return entry
            case int() | float() if feature_type is FeatureType.NUMBER and abs(entry) < 1e308:
                return float(entry)
        raise InputError(
            Message(
                "not_a_number",
                "{feature} needs a number, not {text}.",
                feature=translate_name(feature),
                text=quote_text(entry),
            )
        )

    def _parse_typed_number(self, feature: Hashable, text: str) -> float | None:
        """Read a comma as a decimal mark, unless thousands suit the feature better, as in 4,900."""
        text = text.replace("。", ".").strip()
        number = parse_number(text)
        if number is None or number.unit or not math.isfinite(number.value):
            return None
        decimal = parse_number(text, ",")
        if not (number.is_grouped and decimal and str(feature) in self.context.features):
            return number.value
        description = self.context.get_description(feature)
        return min(
            (decimal.value, number.value),
            key=lambda value: max(description.low - value, value - description.high, 0),
        )


def build_class_style(class_index: int) -> Frame:
    """Return the color and the dashes that the class has in every chart."""
    dash = str(make_line_style(class_index)["dash"])
    return {"color": get_class_color(class_index), "dash": "none" if dash == "solid" else dash}


def compute_tint(log_odds: float) -> float:
    """Map log odds to a strength from -1, for the reference class, to 1, for the predicted one."""
    if math.isnan(log_odds):
        return 0.0
    return round(math.copysign(1 - 1 / (1 + abs(log_odds) / _HALF_TINT_LOG_ODDS), log_odds), 2)


def build_tint_legend(context: RowContext, predicted: int, reference: int) -> list[Frame]:
    """Return the legend entries of a positive and of a negative tint."""
    return [
        {
            "color": get_class_color(index),
            "label": parse_markdown(_("for {name}", name=format_class(context.class_names[index]))),
        }
        for index in (predicted, reference)
    ]
