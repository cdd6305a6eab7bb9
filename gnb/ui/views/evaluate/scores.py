"""Cross-validated scores, and how much another split or more rows would change them."""

import numpy as np
import streamlit as st

from gnb.descriptions.scores import format_markdown_percentage
from gnb.evaluation.metrics import Metric, compute_confusion_matrix
from gnb.evaluation.resampling import (
    RepeatedSplits,
    SplitOutcome,
    compute_learning_curve,
    find_plateau_size,
    score_repeated_splits,
)
from gnb.experiment import Experiment
from gnb.formatting import join_sentences
from gnb.i18n import N_, _
from gnb.model_selection import CrossValidator, is_time_ordered
from gnb.plot.confusion import build_confusion_figure
from gnb.plot.evaluation import build_learning_curve_figure, build_repeated_splits_figure
from gnb.ui.components.charts import render_chart
from gnb.ui.components.evaluation import describe_sample, render_rule_exclusion
from gnb.ui.components.feedback import render_headline, show_progress
from gnb.ui.results import get_experiment_with_goal, get_or_compute
from gnb.ui.views.evaluate.cross_validation import get_sample, use_cross_validation

_METRIC_TEXTS = {
    Metric.ACCURACY: (N_("Accuracy"), N_("The share of rows classified correctly.")),
    Metric.BALANCED_ACCURACY: (
        N_("Balanced accuracy"),
        N_("The mean of the classes' recalls, so that small classes count as much."),
    ),
    Metric.MACRO_F1: (N_("Macro F1"), N_("The mean of the classes' F1 scores.")),
    Metric.LOG_LOSS: (
        N_("Log loss"),
        N_("The mean of −ln(probability of the true class). Lower is better."),
    ),
    Metric.BRIER_SCORE: (
        N_("Brier score"),
        N_("The squared error of the probabilities. Lower is better."),
    ),
}
_SPLIT_TEMPLATES = {
    SplitOutcome.FAVORABLE: N_(
        "This is **a lucky split**: of {count} seeds, {higher} score higher "
        "than its {accuracy} and {lower} lower."
    ),
    SplitOutcome.TYPICAL: N_(
        "This is **an ordinary split**: of {count} seeds, {higher} score higher "
        "than its {accuracy} and {lower} lower."
    ),
    SplitOutcome.UNFAVORABLE: N_(
        "This is **an unlucky split**: of {count} seeds, {higher} score higher "
        "than its {accuracy} and {lower} lower."
    ),
}


def _describe_scores(experiment: Experiment, accuracy: float) -> str:
    if experiment.is_trained_on_all_rows:
        sentence = _(
            "Cross-validation puts the accuracy at **{accuracy}**.",
            accuracy=format_markdown_percentage(accuracy),
        )
    else:
        sentence = _(
            "Cross-validation puts the accuracy at **{accuracy}**; the "
            "current split alone says {current}.",
            accuracy=format_markdown_percentage(accuracy),
            current=format_markdown_percentage(experiment.accuracy),
        )
    if experiment.model.decision_rule_ is None:
        return sentence
    return join_sentences([sentence, _("A rule, not the highest probability, decides.")])


def render_scores(experiment: Experiment) -> None:
    with use_cross_validation(experiment, can_repeat=True) as result:
        render_headline(_describe_scores(experiment, result.scores["mean"][Metric.ACCURACY]))
        with st.grid(len(Metric), min_column_width=130):
            for metric, (label, definition) in _METRIC_TEXTS.items():
                mean, std = result.scores.loc[metric]
                is_percentage = metric in (Metric.ACCURACY, Metric.BALANCED_ACCURACY)
                value = format_markdown_percentage(mean) if is_percentage else f"{mean:.3f}"
                spread = f"{std:.1%}" if is_percentage else f"{std:.3f}"
                st.metric(_(label), f"{value} :small[:gray[± {spread}]]", help=_(definition))
        names = experiment.class_names
        confusion = compute_confusion_matrix(result.y_true, result.y_pred, len(names))
        with st.container(width=520):
            render_chart(
                build_confusion_figure(confusion, names),
                _("Cross-validated confusion matrix"),
                _(
                    "The held-out rows of all folds. ± is the standard deviation over folds, "
                    "or over resamples when one is left out."
                ),
            )


def render_repeated_splits(experiment: Experiment) -> None:
    split = experiment.settings.split
    assert split is not None
    if experiment.is_trained_on_all_rows:
        render_headline(_("The model trains on all rows, so there is no split to vary."))
        return
    if is_time_ordered(experiment.all_rows.groups):
        render_headline(_("The split follows time, so the seed does not change it."))
        return
    if experiment.unselected_indices is not None:
        render_headline(
            _(
                "Other splits would test on rows that may have guided which features are off. "
                "Switch all features on to compare seeds."
            )
        )
        return
    with show_progress(_("Trying other seeds")) as progress:

        def score_seeds() -> np.ndarray:
            validator = CrossValidator(experiment.model, *experiment.all_rows)
            return score_repeated_splits(validator, split.test_share, split.stratify, progress)

        splits = RepeatedSplits(
            get_or_compute(experiment, "seeds", score_seeds),
            get_experiment_with_goal(None).accuracy,
        )
    render_headline(
        _(
            _SPLIT_TEMPLATES[splits.outcome],
            count=len(splits.accuracies),
            higher=splits.n_higher,
            lower=splits.n_lower,
            accuracy=format_markdown_percentage(splits.current_accuracy),
        )
    )
    caption = _(
        "The same model and test share under other seeds: from {low} "
        "to {high}, with a mean of {mean}.",
        low=format_markdown_percentage(splits.accuracy_range[0]),
        high=format_markdown_percentage(splits.accuracy_range[1]),
        mean=format_markdown_percentage(splits.mean_accuracy),
    )
    render_chart(build_repeated_splits_figure(splits), _("Seeds"), caption)
    render_rule_exclusion(experiment)


def render_learning_curve(experiment: Experiment) -> None:
    sample = get_sample(experiment)
    with show_progress(_("Training on fewer rows")) as progress:
        curve = get_or_compute(
            experiment, "learning_curve", lambda: compute_learning_curve(sample, progress)
        )
    plateau_size, max_size = find_plateau_size(curve), curve["n_samples"].iloc[-1]
    if plateau_size < max_size:
        headline = _(
            "**{count:,} training rows** come within a point of what {total:,} "
            "give, so more rows would help little.",
            count=plateau_size,
            total=max_size,
        )
    else:
        headline = _(
            "Accuracy is **still rising** at {count:,} training rows, so more may help.",
            count=max_size,
        )
    render_headline(headline)
    caption = _("Means of five folds. A wide gap between the lines means overfitting.")
    render_chart(
        build_learning_curve_figure(curve),
        _("Learning curve"),
        join_sentences([caption, describe_sample(experiment, sample, 5)]),
    )
    render_rule_exclusion(experiment)
