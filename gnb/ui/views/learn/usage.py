"""The last step: when naive Bayes suits a problem. Its claims open Playground scenes."""

import streamlit as st

from gnb.i18n import N_, _
from gnb.ui.views.playground.links import open_scene

# Each claim with the scene that shows it, if there is one.
_STRENGTHS = {
    N_("Each feature brings evidence of its own."): "separated",
    N_("The classes differ in spread, and not only in their means."): "unequal-variances",
    N_("Rows are few and features many, as in texts."): None,
    N_("Values are missing: their factors are simply left out."): None,
    N_("Every answer has to be explained, or you want a baseline."): None,
}
_WEAKNESSES = {
    N_("The class depends on a combination of features."): "xor",
    N_("Features are correlated within a class."): "correlated",
    N_("Features repeat each other, so their evidence counts twice."): "duplicated-feature",
    N_("A feature is far from Gaussian, as with two peaks."): "bimodal",
    N_("One outlier stretches a class's curve."): "outlier",
    N_("A class is so rare that its prior outweighs the evidence."): "rare-class",
}


def render_usage() -> None:
    st.markdown(
        _(
            "Naive Bayes is quick, needs few rows and explains itself, but it counts shared "
            "evidence twice. A claim with a play sign opens in the Playground."
        )
    )
    for title, icon, claims in (
        (_("Where it does well"), ":material/check:", _STRENGTHS),
        (_("Where it struggles"), ":material/close:", _WEAKNESSES),
    ):
        with st.card(title, icon=icon, height="content"), st.container(gap="xsmall"):
            for claim, scene in claims.items():
                if scene is None:
                    st.markdown(f":small[{icon} {_(claim)}]")
                elif st.button(
                    _(claim),
                    type="tertiary",
                    icon=":material/play_circle:",
                    wrap=True,
                    size="small",
                ):
                    open_scene(scene)
