"""HTML displays for notebooks. pandas and `html.escape` keep users' names as text."""

from html import escape
from typing import TYPE_CHECKING

import pandas as pd

from gnb.i18n import _
from gnb.model.parameter_table import build_parameter_table

if TYPE_CHECKING:
    from gnb.model.base import BaseNaiveBayes
    from gnb.model.explanation import Explanation

_MAX_FEATURES = 20
_MAX_VALUES = 5
_MAX_TABLE_ROWS = 40
_MAX_CLASSES = 12
MAX_DISPLAYED_SAMPLES = 10


def _format_section(caption: str, table: pd.DataFrame, has_index: bool = False) -> str:
    html = table.to_html(
        index=has_index,
        na_rep="",
        float_format="{:.4g}".format,
        max_rows=_MAX_TABLE_ROWS,
        max_cols=_MAX_CLASSES,
    )
    return f"<p>{escape(caption)}</p>{html}"


def format_model_html(model: BaseNaiveBayes) -> str:
    """Return the classes and the first parameters of a fitted model."""
    classes = pd.DataFrame(
        {"class": model.classes_, "count": model.class_count_, "prior": model.class_prior_}
    )
    caption = _("The class with the highest probability is predicted.")
    if model.decision_rule_ is not None:
        classes["offset"] = model.decision_offsets_
        caption = _("A decision rule adds these offsets to the log probabilities.")
    distributions = map(model.get_distribution, model.features_[:_MAX_FEATURES])
    parameters = build_parameter_table(distributions, model.classes_, slice(_MAX_VALUES))
    summary = _(
        "Features: {count:,}. get_parameter_table() lists all of their parameters.",
        count=model.n_features_in_,
    )
    return (
        f"<div><strong>{escape(type(model).__name__)}</strong>{_format_section(caption, classes)}"
        f"{_format_section(summary, parameters.dropna(axis='columns', how='all'))}</div>"
    )


def format_explanation_html(first_samples: Explanation, n_samples: int) -> str:
    """Return the predictions and reasons of the first samples, and the terms of the very first."""
    predictions = first_samples.get_top_reasons(3)
    predictions.insert(0, _("Predicted class"), first_samples.predicted_classes)
    caption = _(
        "Rows shown: {count} of {total:,}. A reason's number is its log odds against the "
        "runner-up.",
        count=len(predictions),
        total=n_samples,
    )
    terms = first_samples.to_frame().iloc[: len(first_samples.features) + 1].droplevel(0)
    terms_caption = _("The first row's terms, which add up to its joint log probabilities.")
    return (
        f"<div>{_format_section(caption, predictions, has_index=True)}"
        f"{_format_section(terms_caption, terms, has_index=True)}</div>"
    )
