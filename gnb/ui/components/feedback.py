"""Headlines, errors and progress."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from gnb.errors import GnbError
from gnb.markdown import escape_markdown
from gnb.model_selection import ProgressCallback

_PROGRESS_DELAY_SECONDS = 0.3
_PROGRESS_INTERVAL_SECONDS = 0.1


def render_headline(sentence: str) -> None:
    """Show a view's answer in one sentence."""
    st.subheader(sentence, anchor=False)


def render_action(sentence: str, label: str, key: str, on_click: Callable[[], None]) -> None:
    """Show a sentence, and beside it a small button that changes what it states."""
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.markdown(sentence, width="content")
        st.button(f":primary[{label}]", key=key, on_click=on_click, type="tertiary", size="small")


@contextmanager
def report_errors() -> Iterator[None]:
    """Show a `GnbError` in place of the rest of the block. Any other exception is a bug."""
    try:
        yield
    except GnbError as error:
        st.warning(escape_markdown(error))


@contextmanager
def show_progress(label: str) -> Iterator[ProgressCallback]:
    """Yield a callback that takes the fraction done. Quick work shows no bar."""
    placeholder, next_update = st.empty(), time.monotonic() + _PROGRESS_DELAY_SECONDS

    def update_progress(fraction: float) -> None:
        nonlocal next_update
        if time.monotonic() > next_update:
            placeholder.progress(min(fraction, 1.0))
            next_update = time.monotonic() + _PROGRESS_INTERVAL_SECONDS

    try:
        with st.spinner(label):
            yield update_progress
    finally:
        placeholder.empty()
