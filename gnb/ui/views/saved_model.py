"""What the pages show when a saved model stands in place of a data set."""

import pandas as pd
import streamlit as st

from gnb.descriptions.decisions import describe_goal, describe_rule, describe_rule_outcome
from gnb.descriptions.scores import describe_saved_score
from gnb.experiment import Experiment
from gnb.experiment.saved_model import get_saved_rule_evaluation
from gnb.formatting import join_sentences
from gnb.i18n import _, ngettext
from gnb.markdown import format_name, format_names
from gnb.model import LIKELIHOODS
from gnb.persistence import get_metadata
from gnb.ui.components.feedback import render_headline
from gnb.ui.components.tables import render_table
from gnb.ui.navigation import render_page_link
from gnb.ui.pages import Page
from gnb.ui.source import ROWS_NEEDED


def render_model_summary(experiment: Experiment) -> None:
    model, metadata = experiment.model, get_metadata(experiment.model)
    evaluation = get_saved_rule_evaluation(model)
    introduction = ngettext(
        "**{name}** is a saved model of {count:,} feature, fitted on {rows:,.0f} rows.",
        "**{name}** is a saved model of {count:,} features, fitted on {rows:,.0f} rows.",
        model.n_features_in_,
        name=format_name(experiment.dataset.name),
        rows=model.class_count_.sum(),
    )
    render_headline(
        join_sentences([introduction, describe_rule_outcome(evaluation) if evaluation else ""])
    )
    sentences = [
        _("Its classes are {classes}.", classes=format_names(experiment.class_names, 8)),
        describe_saved_score(metadata.score),
    ]
    if rule := model.decision_rule_:
        sentences += [describe_rule(rule, len(model.classes_)), describe_goal(rule)]
    st.markdown(join_sentences(sentences))
    if evaluation:
        st.caption(
            _(
                "If the model was refitted on all rows, its rule was chosen again "
                "after these scores were measured."
            )
        )
    _render_links()
    renames = metadata.conventions.column_names if metadata.conventions else {}
    names, originals = list(map(str, model.features_)), {new: old for old, new in renames.items()}
    columns = {
        _("Feature"): names,
        _("Likelihood"): [_(LIKELIHOODS[x].display_name) for x in model.likelihoods_.values()],
    }
    if renames:
        columns[_("Name in the file")] = [originals.get(name, name) for name in names]
    render_table(pd.DataFrame(columns))


def render_rows_needed() -> None:
    render_headline(str(ROWS_NEEDED))
    st.markdown(_("Choose a data set or add a table in the sidebar, or go on with the model."))
    _render_links()


def _render_links() -> None:
    with st.container(horizontal=True):
        render_page_link(Page.CLASSIFY, _("Classify a row or a file"), ":material/label:")
        render_page_link(Page.FEATURES, _("See its curves"), ":material/show_chart:")
