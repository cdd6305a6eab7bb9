"""Let the browser load the live views while the server imports its libraries."""

from pathlib import Path

import streamlit as st

from gnb.ui.server import get_live_prefix

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
# The views of the first page, relative to the package.
_MODULES = (
    "live/static/mount.js",
    "ui/components/setting_sliders.js",
    "ui/views/overview/scores.js",
    "ui/views/overview/matrix.js",
)


def preload_scripts(is_server_importing: bool) -> None:
    """Call it first in every run. Once the server is ready, each view loads its own."""
    # The placeholder keeps the indices of later elements the same in all runs.
    placeholder = st._event.empty()
    if is_server_importing:
        paths = [f"{get_live_prefix()}/gnb/{module}" for module in _MODULES]
        with placeholder:
            st.components.v2.component("preload", js=_SCRIPT)(data=paths)
