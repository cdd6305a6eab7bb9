"""The parts of Overview that follow the sidebar's sliders during a drag."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import streamlit as st

from gnb.descriptions.decisions import describe_rule_outcome, list_rule_metrics
from gnb.descriptions.nouns import format_row_noun
from gnb.descriptions.scores import describe_accuracy, format_interval
from gnb.experiment import Experiment, run_experiment
from gnb.formatting import format_percentage, join_sentences, truncate_text
from gnb.i18n import _, translate_name
from gnb.live.messages import Frame, Value
from gnb.live.text import parse_markdown
from gnb.plot.confusion import build_confusion_figure
from gnb.ui.components.charts import build_chart_frame
from gnb.ui.components.feedback import render_headline
from gnb.ui.components.inputs import select_segment
from gnb.ui.components.live import PANEL_MODULE, LiveChannel, render_live_view
from gnb.ui.live_settings import build_settings_channel, make_draft_reader, read_cell
from gnb.ui.options import shared
from gnb.ui.options.overview import MATRIX_UNIT, MatrixUnit
from gnb.ui.results import FEATURES_PER_PAGE, get_experiment, get_top_features
from gnb.ui.state import AppState, get_state
from gnb.ui.views.overview.curves import build_curves_frame, format_curves_title

_DIRECTORY = Path(__file__).parent


@dataclass(eq=False)
class _DraftSlot:
    """The experiment of the latest dragged value, which a worker thread writes."""

    experiment: Experiment | None = None


@dataclass(frozen=True)
class LiveExperiment:
    """The `committed` experiment, and a function that gives that of any value of `channel`."""

    committed: Experiment
    channel: LiveChannel
    run_draft: Callable[[Value], Experiment]

    @classmethod
    def from_state(cls, state: AppState) -> Self:
        slot = state.cache.get_or_compute(state.source, "draft", _DraftSlot)
        dragged, slot.experiment = slot.experiment, None
        if dragged is not None and dragged.settings == state.settings:
            # On release, the model of the last frame is not trained again.
            base = dragged.with_decision_goal(None)
            state.cache.get_or_compute(state.source, "experiment", lambda: base, base.settings)
        committed, read_draft = get_experiment(), make_draft_reader(state)

        def run_draft(value: Value) -> Experiment:
            settings = read_draft(value).settings
            for experiment in (committed, slot.experiment):
                if experiment is not None and experiment.settings == settings:
                    return experiment
            slot.experiment = experiment = run_experiment(committed.dataset, settings)
            return experiment

        return cls(committed, build_settings_channel(state), run_draft)


def render_scores(live: LiveExperiment) -> None:
    def compute_frame(value: Value) -> Frame:
        experiment = live.run_draft(value)
        return {
            "headline": parse_markdown(_describe_score(experiment)),
            "metrics": _list_metrics(experiment),
            "isDraft": experiment is not live.committed,
        }

    render_live_view(_DIRECTORY / "scores.js", "scores", live.channel, compute_frame)
    # A new page takes up to a second to load the view. page_style.css then hides this placeholder.
    if get_state().live_session.may_be_loading:
        render_headline(_describe_score(live.committed))


def _describe_score(experiment: Experiment) -> str:
    if experiment.model.decision_rule_ is None:
        return describe_accuracy(experiment)
    return describe_rule_outcome(experiment.evaluate_rule())


def _list_metrics(experiment: Experiment) -> list[Frame]:
    summary, dataset, n_train = experiment.summary, experiment.dataset, len(experiment.split.train)
    interval_help = _("Where the accuracy on new rows probably lies (Wilson's interval).")
    if experiment.all_rows.groups is not None:
        remark = _("Intervals are widened, since related rows tell less than independent ones.")
        interval_help = join_sentences([interval_help, remark])
    rows, baseline = format_row_noun(dataset, summary.n_samples), summary.baseline_class
    metrics = [
        (
            _("Accuracy on {count:,} {rows}", count=summary.n_samples, rows=rows),
            format_percentage(summary.accuracy),
            _("The share of the held-out rows that the model gets right."),
        ),
        (_("95% interval"), format_interval(summary.interval), interval_help),
        (
            _(
                "Baseline: always {name}",
                name=truncate_text(translate_name(experiment.class_names[baseline]), 14),
            ),
            format_percentage(summary.baseline_accuracy),
            _("The accuracy of always answering the commonest class."),
        ),
        (
            _("Training {rows}", rows=format_row_noun(dataset, n_train)),
            f"{n_train:,}",
            _("The rows that the model learns from."),
        ),
    ]
    if experiment.model.decision_rule_ is not None:
        # A rule does not maximize accuracy, so its interval and baseline move to the notes.
        metrics = [*list_rule_metrics(experiment.evaluate_rule()), metrics[0], metrics[-1]]
    return [{"label": label, "value": value, "help": text} for label, value, text in metrics]


def render_confusion_matrix(live: LiveExperiment) -> None:
    name, names = _("Confusion matrix"), live.committed.class_names
    card = st.card(name)
    with card.header_extras:
        unit = select_segment(_("Show"), MATRIX_UNIT, list(MatrixUnit), has_label=False)

    def compute_frame(value: Value) -> Frame:
        counts, cell = live.run_draft(value).confusion, read_cell(value, len(names))
        return build_chart_frame(
            build_confusion_figure(counts, names, unit is MatrixUnit.SHARES, cell, 340),
            _("Correct predictions lie on the diagonal. Select a cell to list its rows."),
        )

    props = {
        "name": name,
        "classCount": len(names),
        "keyboardHelp": _("The arrow keys select a cell, and Escape clears the selection."),
    }
    with card:
        render_live_view(_DIRECTORY / "matrix.js", "matrix", live.channel, compute_frame, props)


def render_curves(live: LiveExperiment) -> None:
    features = get_top_features(live.committed, FEATURES_PER_PAGE)
    standardize = get_state().get_option(shared.STANDARDIZE)
    with st.card(format_curves_title(live.committed.model, features)):
        render_live_view(
            PANEL_MODULE,
            "curves",
            live.channel,
            lambda value: build_curves_frame(live.run_draft(value).model, features, standardize),
            {"name": _("Curves")},
        )
