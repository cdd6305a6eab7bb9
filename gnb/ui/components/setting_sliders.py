"""The sidebar's sliders, which Overview follows during the drag."""

from collections.abc import Iterable
from pathlib import Path

from gnb.evaluation.validation_curve import SMOOTHING_VALUES
from gnb.formatting import format_percentage
from gnb.i18n import N_, _
from gnb.live.messages import Frame, FrameHandler, Value
from gnb.ui.components.live import render_live_view
from gnb.ui.live_settings import build_settings_channel, compute_priors, make_draft_reader
from gnb.ui.options import shared
from gnb.ui.state import AppState

SMOOTHING_LABELS = {
    "var_smoothing": N_("Variance smoothing"),
    "alpha": N_("Count smoothing (alpha)"),
}
_SMOOTHING_HELP = {
    "var_smoothing": N_("Widens every curve by this share of its feature's overall variance."),
    "alpha": N_("Added to the count of every category or word, so that none is impossible."),
}


def _render_sliders(
    state: AppState, key: str, sliders: list[Frame], compute_frame: FrameHandler | None = None
) -> None:
    module, channel = Path(__file__).with_suffix(".js"), build_settings_channel(state)
    render_live_view(module, key, channel, compute_frame, {"sliders": sliders})


def render_test_share_slider(state: AppState) -> None:
    slider = {
        "key": shared.TEST_PERCENT.name,
        "label": _("Test share"),
        "help": _(
            "The share of rows held out from training, to test the model on. At 0 the model "
            "trains on all rows, and the score is leave-one-out."
        ),
        "min": shared.MIN_TEST_PERCENT,
        "max": shared.MAX_TEST_PERCENT,
        "suffix": "%",
    }
    _render_sliders(state, "test-share", [slider])


def render_smoothing_sliders(state: AppState, parameters: Iterable[str]) -> None:
    sliders: list[Frame] = [
        {
            "key": shared.SMOOTHING[parameter].name,
            "label": _(SMOOTHING_LABELS[parameter]),
            "help": _(_SMOOTHING_HELP[parameter]),
            "min": 0,
            "max": len(SMOOTHING_VALUES[parameter]) - 1,
            "stops": SMOOTHING_VALUES[parameter],
        }
        for parameter in parameters
    ]
    _render_sliders(state, "smoothing", sliders)


def render_prior_sliders(state: AppState) -> None:
    names = dict(
        zip((each.name for each in shared.PRIOR_WEIGHTS), state.dataset.class_names, strict=False)
    )
    read_draft, committed_priors = make_draft_reader(state), compute_priors(state)
    committed_value = build_settings_channel(state).value

    def compute_frame(value: Value) -> Frame:
        priors = committed_priors if value == committed_value else compute_priors(read_draft(value))
        return {
            key: {"value": prior, "text": format_percentage(prior)}
            for key, prior in zip(names, priors.tolist(), strict=True)
        }

    sliders: list[Frame] = [
        {
            "key": key,
            "label": _("Prior of {name}", name=name),
            "shortLabel": name,
            "help": _("The prior of {name}. The other classes share the rest.", name=name),
            "min": 0,
            "max": 100,
            "scale": 100,
        }
        for key, name in names.items()
    ]
    _render_sliders(state, "priors", sliders, compute_frame)
