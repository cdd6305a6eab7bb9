"""The report's sections on scores, the model and its assumptions."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from gnb.descriptions import assumptions, decisions, scores
from gnb.descriptions.calibration import describe_calibration, describe_largest_bin
from gnb.evaluation.calibration import compute_calibration
from gnb.evaluation.curves import compute_ranking_curves
from gnb.evaluation.decisions import compute_threshold_curve
from gnb.experiment import Experiment
from gnb.experiment.saved_model import compute_input_range
from gnb.export import report_provenance
from gnb.export.report_blocks import Block, Chart, Section
from gnb.export.results import build_interval_table
from gnb.feature_types import FeatureType
from gnb.formatting import join_sentences
from gnb.i18n import Message, _
from gnb.inspection.dependence import MAX_CHECKED_FEATURES, MAX_CHECKED_SAMPLES, compute_dependence
from gnb.inspection.distributions import summarize_distribution
from gnb.inspection.importance import rank_features
from gnb.inspection.nomogram import compute_nomogram, select_class_pair, select_strongest_features
from gnb.inspection.normality import classify_shapes
from gnb.model_selection import ProgressCallback
from gnb.plot.assumptions import build_dependence_figure
from gnb.plot.confusion import build_confusion_figure
from gnb.plot.decisions import build_threshold_figure
from gnb.plot.distributions import build_distribution_figure
from gnb.plot.evaluation import build_calibration_figure, build_ranking_figure
from gnb.plot.nomogram import build_nomogram_figure
from gnb.plot.theme import ClassSelection

_MAX_DRAWN_FEATURES = 12
# A taller figure would not fit beside others on a printed page.
_FEATURES_PER_FIGURE = 4
_PAGE_WIDTH_EM = 52


def build_sections(
    experiment: Experiment,
    loader_code: str,
    messages: Sequence[Message],
    include_rows: bool,
    progress: ProgressCallback,
) -> list[Section]:
    ranked = rank_features(experiment.model, *experiment.train)["feature"].tolist()
    parts: dict[str, tuple[str, Callable[[Experiment], Iterator[Block]]]] = {
        "scores": (_("Scores"), _iter_scores),
        "matrix": (_("Confusion matrix"), _iter_confusion),
        "rule": (_("Decision rule"), _iter_rule),
        "data": (
            _("The data"),
            partial(report_provenance.iter_data, messages=messages, include_rows=include_rows),
        ),
        "split": (_("The split"), report_provenance.iter_split),
        "curves": (_("Class distributions"), partial(_iter_distributions, ranked=ranked)),
        "nomogram": (_("Nomogram"), _iter_nomogram),
        "ranking": (_("ROC and precision-recall curves"), _iter_ranking),
        "calibration": (_("Calibration"), _iter_calibration),
        "assumptions": (_("Assumptions"), partial(_iter_assumptions, ranked=ranked)),
        "settings": (
            _("Settings"),
            partial(report_provenance.iter_settings, loader_code=loader_code),
        ),
    }
    if include_rows:
        parts["rows"] = _("Misclassified rows"), report_provenance.iter_misclassified_rows
    sections = []
    for key, (title, iter_blocks) in parts.items():
        sections.append(Section(key, title, list(iter_blocks(experiment))))
        progress(len(sections) / len(parts))
    return sections


def _select_classes(experiment: Experiment) -> ClassSelection:
    return ClassSelection.from_scores(experiment.class_names, experiment.model.class_count_)


def _iter_scores(experiment: Experiment) -> Iterator[Block]:
    summary = experiment.summary
    if experiment.model.decision_rule_ is not None:
        yield decisions.describe_rule_outcome(experiment.evaluate_rule())
    yield scores.describe_accuracy(experiment)
    yield scores.describe_interval(summary, experiment.class_names)
    if warning := scores.describe_selection_bias(experiment):
        yield warning
    yield build_interval_table(
        experiment.confusion, experiment.class_names, experiment.summary.design_effect
    )
    yield _("The brackets hold 95% Wilson intervals.")
    if experiment.all_rows.groups is not None:
        yield _("Intervals are widened, since related rows tell less than independent ones.")


def _iter_confusion(experiment: Experiment) -> Iterator[Block]:
    height = 280 if len(experiment.class_names) < 5 else 460
    yield Chart(
        _("Confusion matrix"),
        build_confusion_figure(experiment.confusion, experiment.class_names, height=height),
        _("Correct predictions lie on the diagonal."),
    )


def _iter_rule(experiment: Experiment) -> Iterator[Block]:
    if (rule := experiment.model.decision_rule_) is None:
        yield _("The class with the highest probability is predicted.")
        return
    evaluation = experiment.evaluate_rule()
    yield decisions.describe_rule(rule, len(evaluation.classes))
    yield decisions.describe_goal(rule)
    yield decisions.describe_rule_outcome(evaluation)
    yield decisions.build_rule_table(evaluation)
    if evaluation.positive is not None and (threshold := rule.log_odds_threshold) is not None:
        curve = compute_threshold_curve(experiment.out_of_fold, evaluation.positive, threshold)
        costs = rule.goal.error_costs if rule.goal.has_costs else None
        yield Chart(
            _("Threshold curve"),
            build_threshold_figure(curve, threshold, costs),
            decisions.describe_threshold_chart(curve.n_samples),
        )


def _iter_distributions(experiment: Experiment, ranked: list[str]) -> Iterator[Block]:
    features, classes = ranked[:_MAX_DRAWN_FEATURES], _select_classes(experiment)
    yield _("The less the classes overlap, the more a feature tells. The best comes first.")
    if len(features) < len(ranked):
        yield _("These are the best {count} of {total:,}.", count=len(features), total=len(ranked))
    if classes.is_partial:
        yield _("The {count} largest classes are shown.", count=len(classes.indices))
    for start in range(0, len(features), _FEATURES_PER_FIGURE):
        names = features[start : start + _FEATURES_PER_FIGURE]
        summaries = [summarize_distribution(experiment.model, name) for name in names]
        yield Chart(
            _("Class distributions"), build_distribution_figure(summaries, classes, 110), ""
        )


def _iter_nomogram(experiment: Experiment) -> Iterator[Block]:
    model = experiment.model
    if np.count_nonzero(model.class_prior_) < 2:
        yield _("A nomogram needs two classes with a prior above 0.")
        return
    pair, X = select_class_pair(model), experiment.train_sample.X
    features = select_strongest_features(model, pair)
    numbers = [
        x for x in features if experiment.dataset.feature_types[str(x)] is FeatureType.NUMBER
    ]
    # Rounded limits keep the axes to plausible values without disclosing any row's.
    limits = {name: compute_input_range(X[name].to_numpy(np.float64))[:2] for name in numbers}
    nomogram = compute_nomogram(model, pair, features, limits)
    caption = _(
        "Find each of a row's values on its axis, and add their points to the prior's. The bottom "
        "scale turns the total into a probability."
    )
    if nomogram.n_other_features:
        remark = _(
            "Only the strongest {count} features are drawn. The others add points too.",
            count=len(nomogram.axes),
        )
        caption = join_sentences([caption, remark])
    figure = build_nomogram_figure(nomogram, experiment.class_names, width=_PAGE_WIDTH_EM)
    yield Chart(_("Nomogram"), figure, caption)


def _iter_ranking(experiment: Experiment) -> Iterator[Block]:
    classes, log_proba = _select_classes(experiment), experiment.scored_rows.log_proba
    if not (curves := compute_ranking_curves(experiment.y_test, log_proba, classes.indices)):
        yield _("The scored rows hold too few classes for these curves.")
        return
    yield Chart(
        _("ROC and precision-recall curves"),
        build_ranking_figure(curves, classes),
        _("Each class against the rest, ranked by log odds. Nearer the top is better."),
    )
    yield pd.DataFrame(
        {
            _("Class"): classes.names[each.class_index],
            _("ROC area"): f"{each.roc_auc:.3f}",
            _("Average precision"): f"{each.average_precision:.3f}",
        }
        for each in curves
    )


def _iter_calibration(experiment: Experiment) -> Iterator[Block]:
    calibration = compute_calibration(experiment.y_test, experiment.scored_rows.log_proba)
    yield join_sentences([describe_calibration(calibration), describe_largest_bin(calibration)])
    if experiment.model.decision_rule_ is not None:
        yield _("These figures judge the probabilities, so they leave the decision rule out.")
    yield Chart(
        _("Calibration"),
        build_calibration_figure(calibration),
        _("Points below the dotted line are too sure. Bars are 95% intervals."),
    )


def _iter_assumptions(experiment: Experiment, ranked: list[str]) -> Iterator[Block]:
    types, names = experiment.dataset.feature_types, experiment.class_names
    candidates = experiment.features if len(ranked) <= MAX_CHECKED_FEATURES else ranked
    candidates = candidates[:MAX_CHECKED_FEATURES]
    features = [name for name in candidates if types[name] is not FeatureType.TEXT]
    rows = experiment.train_sample.subsample_rows(MAX_CHECKED_SAMPLES)
    dependence = compute_dependence(rows.X[features], rows.y.codes) if features[1:] else None
    yield assumptions.describe_independence(dependence, has_text=len(features) < len(candidates))
    if dependence is not None:
        yield assumptions.describe_strongest_pair(dependence, names)
        yield Chart(
            _("Correlation within classes"),
            build_dependence_figure(dependence),
            _("Correlation within classes (Cramér's V for categories). Pale is independent."),
        )
    if numbers := [name for name in features if types[name] is FeatureType.NUMBER]:
        shapes = classify_shapes(rows.X[numbers], rows.y.codes, _select_classes(experiment).indices)
        yield assumptions.describe_shapes(experiment, shapes)
        listed = shapes.loc[[name for name in ranked if name in numbers][:_MAX_DRAWN_FEATURES]]
        table = listed.map(lambda shape: _(assumptions.SHAPE_LABELS[shape]))
        table = table.rename(columns=names.__getitem__)
        yield table.reset_index(names=_("Feature"), allow_duplicates=True)
