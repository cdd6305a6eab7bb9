"""One row's prediction in words, for Classify and the decision map."""

from collections.abc import Sequence

import streamlit as st

from gnb.formatting import format_list, format_probability
from gnb.i18n import _
from gnb.inspection.local import Contribution, LocalExplanation, Term
from gnb.markdown import escape_markdown, format_class, format_name, format_names, format_token


def format_class_probability(explanation: LocalExplanation, class_index: int) -> str:
    text = format_probability(explanation.proba[class_index], explanation.is_exact(class_index))
    return escape_markdown(text)


def describe_prediction(
    explanation: LocalExplanation, class_names: Sequence[str], row_noun: str
) -> str:
    """Return the answer for one row as a Markdown sentence."""
    predicted, *others = explanation.ranked_classes
    result = {
        "row": row_noun,
        "predicted": format_class(class_names[predicted]),
        "probability": format_class_probability(explanation, predicted),
    }
    if not others:
        return _("This {row} is **{predicted}**: the priors allow no other class.", **result)
    if explanation.is_impossible.all():
        return _(
            "Without smoothing, every class has a likelihood of 0 for this {row}. With the "
            "slightest smoothing it is **{predicted}** ({probability}).",
            **result,
        )
    if explanation.is_overruled:
        most_probable = max(others, key=explanation.log_proba.__getitem__)
        return _(
            "This {row} is **{predicted}** ({probability}): a rule, not the highest probability, "
            "decided against {other} ({other_probability}).",
            other=format_class(class_names[most_probable]),
            other_probability=format_class_probability(explanation, most_probable),
            **result,
        )
    if len(tied := explanation.tied_classes) > 1:
        if explanation.model.decision_offsets_.any():
            return _(
                "This {row} is **{predicted}** ({probability}), on the rule's threshold.", **result
            )
        classes = format_list(tied, 4, lambda index: f"**{format_class(class_names[index])}**")
        return _("It is a tie between {classes}, at {probability} each.", classes=classes, **result)
    return _(
        "This {row} is **{predicted}** ({probability}) rather than {other}, mainly by {reasons}.",
        other=format_class(class_names[others[0]]),
        reasons=format_list(explanation.get_top_contributions(others[0]), 3, _format_reason),
        **result,
    )


def _format_reason(contribution: Contribution) -> str:
    match contribution.term:
        case Term.PRIOR:
            return _("the prior")
        case Term.TOKEN:
            return f"“{format_token(contribution.value)}”"
        case Term.ABSENT_TOKENS:
            return _("the words it lacks")
    return format_name(contribution.feature)


def describe_overruling(explanation: LocalExplanation) -> str:
    """Return a sentence to append to a headline, or else nothing."""
    if not explanation.is_overruled:
        return ""
    name = format_class(explanation.model.classes_[explanation.predicted_class])
    return _("A rule, not the highest probability, decided for **{name}**.", name=name)


def describe_outliers(explanation: LocalExplanation) -> str | None:
    if not (outliers := explanation.find_outlier_features()):
        return None
    return _(
        "**These values resemble no class**, so the probabilities mean little. "
        "Check the values and units of {features}.",
        features=format_names(outliers, 5),
    )


def describe_zero_counts(explanation: LocalExplanation) -> str | None:
    if not (features := explanation.find_zero_count_features()):
        return None
    return _(
        "A class never had this value of {features} in training. With alpha at 0 its "
        "probability is **exactly 0**, whatever the other features say. Count smoothing "
        "exists to prevent that: raise alpha.",
        features=format_names(features),
    )


def render_prediction_warnings(explanation: LocalExplanation) -> None:
    if warning := describe_outliers(explanation):
        st.warning(warning)
    if note := describe_zero_counts(explanation):
        st.info(note)
