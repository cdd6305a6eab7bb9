"""The scores and the probe of a frame, in words. Every score says which points it is from."""

import numpy as np

from gnb.formatting import (
    format_exp,
    format_percentage,
    format_probability,
    format_value,
    join_sentences,
)
from gnb.i18n import _
from gnb.live.messages import Frame
from gnb.markdown import format_class
from gnb.playground.classifiers import Recall
from gnb.playground.frame import PlaygroundFrame
from gnb.playground.points import MAX_POINTS
from gnb.playground.settings import Classifier
from gnb.plot.playground import CLASSIFIER_LABELS

# A recall this far below the accuracy is named in the headline.
_MAX_RECALL_GAP = 0.3
_MAX_NAME_LENGTH = 18
_DIGITS = 3


def _format_class(frame: PlaygroundFrame, class_index: int) -> str:
    return format_class(frame.origin.class_names[class_index], _MAX_NAME_LENGTH)


def _describe_recall(frame: PlaygroundFrame, recall: Recall) -> dict[str, object]:
    """Return the `name`, `found` and `total` of a sentence."""
    name = _format_class(frame, recall.class_index)
    return {"name": name, "found": recall.n_correct, "total": recall.n_samples}


def describe_accuracy(frame: PlaygroundFrame) -> str:
    """Return the headline, in Markdown."""
    if frame.fit is None or len(frame.fit.classes) < 2:
        return _("A boundary needs points of **two classes**.")
    if (score := frame.fit.held_out) is None:
        return _("There are **too few points** to hold any out for a score.")
    accuracy = format_percentage(score.accuracy)
    if comparison := frame.comparison:
        return _(
            "Held-out accuracy is **{accuracy}**. {classifier}: **{other}**.",
            accuracy=accuracy,
            classifier=_(CLASSIFIER_LABELS[comparison.classifier]),
            other=format_percentage(comparison.held_out.accuracy),
        )
    if score.lowest_recall.value < score.accuracy - _MAX_RECALL_GAP:
        return _(
            "Held-out accuracy is **{accuracy}**, but the model finds "
            "**{found:,} of {total:,}** in {name}.",
            accuracy=accuracy,
            **_describe_recall(frame, score.lowest_recall),
        )
    if frame.n_copies > 1:
        return _(
            "Held-out accuracy is **{accuracy}**, and the model is "
            "**{confidence}** sure on average.",
            accuracy=accuracy,
            confidence=format_probability(score.confidence),
        )
    return _(
        "Held-out accuracy is **{accuracy}** on {total:,} points.",
        accuracy=accuracy,
        total=len(frame.points.y),
    )


def describe_details(frame: PlaygroundFrame) -> str:
    """Return what puts the headline in context, in Markdown."""
    sentences = []
    if frame.fit and (score := frame.fit.held_out):
        majority_class, majority_accuracy = score.majority_baseline
        sentences += [
            _(
                "Accuracy on the training points is {accuracy}.",
                accuracy=format_percentage(frame.fit.training_accuracy),
            ),
            _(
                "Always guessing {name} gets {accuracy}.",
                name=_format_class(frame, majority_class),
                accuracy=format_percentage(majority_accuracy),
            ),
            _(
                "The lowest held-out recall is {found:,} of {total:,}, in {name}.",
                **_describe_recall(frame, score.lowest_recall),
            ),
        ]
    if len(frame.points.y) >= MAX_POINTS:
        sentences.append(_("**The canvas is full** at {count:,} points.", count=MAX_POINTS))
    return join_sentences([*sentences, *map(str, frame.origin.notes)])


def describe_comparison(frame: PlaygroundFrame, classifier: Classifier | None) -> str:
    if classifier is None:
        return ""
    if frame.comparison is None:
        return _("There are too few points: paint at least five in each class.")
    return _("Its boundary is the dashed line. Both scores are from the same folds.")


def build_probe_table(frame: PlaygroundFrame) -> Frame:
    """Return the "caption", the "header" and one of "rows" per class, as plain text."""
    x, y = map(format_value, frame.probe_values.tolist())
    x_header = _("× p(x)") if frame.n_copies == 1 else _("× p(x)^{count}", count=frame.n_copies)
    rows = []
    if fit := frame.fit:
        log_prior, (x_terms, y_terms), log_product, posterior = fit.probe
        terms = np.column_stack([log_prior, frame.n_copies * x_terms, y_terms, log_product])
        rows = [
            {
                "classIndex": class_index,
                "cells": [
                    *(format_exp(term, _DIGITS) for term in terms[row].tolist()),
                    format_probability(posterior[row], is_exact=len(fit.classes) == 1),
                ],
                "isPredicted": row == posterior.argmax(),
            }
            for row, class_index in enumerate(fit.classes.tolist())
        ]
    return {
        "caption": _("Probe ☆ at x = {x}, y = {y}", x=x, y=y),
        "header": [_("Prior"), x_header, _("× p(y)"), _("= Product"), _("Posterior")],
        "rows": rows,
    }
