"""Download buttons."""

from collections.abc import Callable

import streamlit as st

from gnb.i18n import bind_language


def render_download(label: str, file_name: str, make_content: Callable[[], bytes | str]) -> None:
    """Show a button whose file is made on click, in another thread but in this run's language."""
    st.download_button(
        label,
        bind_language(make_content),
        file_name,
        on_click="ignore",
        icon=":material/download:",
    )
