"""Choosing a visitor's language, and the switch that overrules the browser's."""

from functools import partial
from pathlib import Path

import streamlit as st

from gnb.formatting import quote_css_string
from gnb.i18n import (
    SOURCE_LANGUAGE,
    _,
    get_language,
    get_language_name,
    get_language_tag,
    list_languages,
    match_language,
)
from gnb.ui.options.shared import LANGUAGE
from gnb.ui.state import AppState, control_widget

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_SWITCH_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
_STREAMLIT_TEXT_STYLE = Path(__file__).with_name("streamlit_text.css").read_text(encoding="utf-8")
_MAX_LABELED_LANGUAGES = 3


def select_language(state: AppState) -> str:
    """Return the language of the switch or the link, or else the browser's."""
    accepted = (st.context.headers.get("Accept-Language") or "").split(",")
    # Browsers list the tags in descending order of their weights.
    tags = [st.context.locale or "", *(tag.partition(";")[0] for tag in accepted)]
    return state.get_option(LANGUAGE) or match_language(tags) or SOURCE_LANGUAGE


def render_language_switch(state: AppState) -> None:
    """Show the switch in the page header, and tell the browser the page's language."""
    codes = list_languages()
    label = " / ".join(map(get_language_name, codes[:_MAX_LABELED_LANGUAGES]))
    with st.popover(label, type="tertiary", icon=":material/translate:", key="language-switch"):
        st.radio(
            _("Language"),
            codes,
            format_func=get_language_name,
            **control_widget(
                LANGUAGE.name, get_language(), partial(state.set_option, LANGUAGE), always_send=True
            ),
        )
        st.caption(_("The English text is the original. The rest is model-translated."))
    st.html(f"<style>{_SWITCH_STYLE}{_build_streamlit_text_style()}</style>")
    # The event container is outside the layout. Elsewhere even an empty element adds a gap.
    with st._event:
        st.components.v2.component("language", js=_SCRIPT)(
            key="language-script", data=get_language_tag()
        )


def _build_streamlit_text_style() -> str:
    """Return rules that replace the texts for which Streamlit has no parameter."""
    if get_language() == SOURCE_LANGUAGE:
        return ""
    texts = {
        "upload": _("Upload"),
        "upload-limit": _("Up to {limit} MB", limit=st.get_option("server.maxUploadSize")),
    }
    variables = "".join(f"--{name}-text: {quote_css_string(x)};" for name, x in texts.items())
    return f":root {{ {variables} }}{_STREAMLIT_TEXT_STYLE}"
