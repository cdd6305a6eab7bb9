"""Whether held-out probabilities can be trusted: calibration, ranking and errors."""

import pandas as pd
import streamlit as st

from gnb.descriptions.calibration import describe_calibration, describe_largest_bin
from gnb.evaluation.calibration import CalibrationOutcome, compute_calibration
from gnb.evaluation.curves import compute_ranking_curves, rank_misclassifications
from gnb.experiment import Experiment
from gnb.formatting import format_probability, join_sentences
from gnb.i18n import _, ngettext
from gnb.markdown import format_class
from gnb.plot.evaluation import build_calibration_figure, build_ranking_figure
from gnb.ui.components.charts import render_chart
from gnb.ui.components.feedback import render_headline
from gnb.ui.components.inputs import select_classes
from gnb.ui.components.tables import render_dataset_rows, render_table
from gnb.ui.views.evaluate.cross_validation import use_cross_validation

_MAX_LISTED_ERRORS = 50


def render_calibration(experiment: Experiment) -> None:
    with use_cross_validation(experiment) as result:
        calibration = compute_calibration(result.y_true, result.log_proba)
        render_headline(describe_calibration(calibration))
        sentence = describe_largest_bin(calibration)
        if (
            calibration.outcome is CalibrationOutcome.OVERCONFIDENT
            and not experiment.settings.is_tuned
        ):
            remark = _("Tuned rescales the probabilities, which usually helps.")
            sentence = join_sentences([sentence, remark])
        if experiment.model.decision_rule_ is not None:
            remark = _(
                "These figures judge the probabilities, so they leave the decision rule out."
            )
            sentence = join_sentences([sentence, remark])
        st.markdown(sentence)
        render_chart(
            build_calibration_figure(calibration),
            _("Calibration"),
            _("Points below the dotted line are too sure. Bars are 95% intervals."),
        )


def render_ranking_curves(experiment: Experiment) -> None:
    with use_cross_validation(experiment) as result:
        headline_area, classes = st.container(), select_classes(experiment)
        curves = compute_ranking_curves(result.y_true, result.log_proba, classes.indices)
        if not curves:
            render_headline(_("The scored rows hold too few classes for these curves."))
            return
        worst = min(curves, key=lambda each: each.average_precision)
        with headline_area:
            render_headline(
                _(
                    "The hardest class to find is **{name}**, with a ROC area of {area:.3f} and an "
                    "average precision of {precision:.3f}.",
                    name=format_class(classes.names[worst.class_index]),
                    area=worst.roc_auc,
                    precision=worst.average_precision,
                )
            )
        chart_area, table_area = st.columns([2.2, 1])
        with chart_area:
            render_chart(
                build_ranking_figure(curves, classes),
                _("ROC and precision-recall curves"),
                _("Each class against the rest, ranked by log odds. Nearer the top is better."),
            )
        areas = [
            (classes.names[each.class_index], each.roc_auc, each.average_precision)
            for each in curves
        ]
        with table_area:
            render_table(
                pd.DataFrame(areas, columns=[_("Class"), _("ROC area"), _("PR area")]), "%.3f"
            )
            st.caption(_("PR area is the average precision."))


def render_misclassifications(experiment: Experiment) -> None:
    with use_cross_validation(experiment) as result:
        errors, names = (
            rank_misclassifications(result.y_true, result.log_proba, result.y_pred),
            experiment.class_names,
        )
        if not len(errors.indices):
            render_headline(_("Cross-validation made no error."))
            return
        render_headline(
            ngettext(
                "Cross-validation made **{count:,}** error. Check whether its label is right.",
                "Cross-validation made **{count:,}** errors. A wrong label "
                "often hides among the surest.",
                len(errors.indices),
            )
        )
        listed = slice(_MAX_LISTED_ERRORS)
        columns = {
            _("True class"): [names[index] for index in errors.y_true[listed]],
            _("Predicted class"): [names[index] for index in errors.y_pred[listed]],
            _("Probability"): [format_probability(value) for value in errors.confidence[listed]],
        }
        render_dataset_rows(
            experiment.dataset, result.indices[errors.indices[listed]], "errors", columns
        )
        st.caption(
            _(
                "Up to {count} are listed, the surest first. Classify explains a row with the "
                "current split's model, which may have trained on it.",
                count=_MAX_LISTED_ERRORS,
            )
        )
