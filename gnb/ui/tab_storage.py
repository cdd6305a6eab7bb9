"""One value per browser tab that survives page reloads.

A reload starts a new Streamlit session with a new token. The browser replies with the token that
it has in sessionStorage, the new session copies that token's value, and only then does the browser
store the new token. A reload in between therefore loses nothing. The component also reruns the
script after every websocket reconnection, which can lead to a new session as well.
"""

import copy
from collections.abc import Callable
from pathlib import Path
from typing import cast

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gnb.ui.state import get_state, read_widget
from gnb.ui.tab_registry import (
    Tab,
    find_tab,
    has_registered_tabs,
    is_registry_active,
    register_tab,
)

_TOKEN_COMPONENT_KEY = "tab-storage-token"
_REQUEST_COMPONENT_KEY = "tab-storage-request"
_COMPONENT = st.components.v2.component(
    "tab_storage", js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
)


def get_tab_value[T](factory: Callable[[], T]) -> T:
    """Return this browser tab's value. Call it once, at the top of every script run.

    Parameters
    ----------
    factory : callable
        Creates the value at the first run of a session.

    Returns
    -------
    T
        The same object at every run, with one exception. After a reload, or in a duplicated
        tab, the browser triggers a rerun, from which on the result is a `copy.copy` of the
        previous page's value. Without a server, as under AppTest, the value lives in the session.
    """
    state = get_state()
    if state.browser_tab is None:
        state.browser_tab = Tab(factory(), is_restore_pending=has_registered_tabs())
    tab = state.browser_tab
    if is_registry_active() and (context := get_script_run_ctx()):
        register_tab(tab, context.session_id)
        if tab.is_restore_pending:
            _apply_reply(tab)
        tab.is_reply_requested = False
        _mount_component(tab, _TOKEN_COMPONENT_KEY)
    return cast("T", tab.value)


def is_restore_pending() -> bool:
    """Return whether `get_tab_value` may still switch to a restored value.

    A result of True is always followed by a rerun in which it is False. A new tab is spared that
    rerun unless this function is called, so call it only where the answer matters.
    """
    tab = get_state().browser_tab
    assert tab is not None, "get_tab_value must be called first"
    if tab.is_restore_pending and not tab.is_reply_requested:
        tab.is_reply_requested = True
        _mount_component(tab, _REQUEST_COMPONENT_KEY)
    return tab.is_restore_pending


def _apply_reply(tab: Tab) -> None:
    for key in (_TOKEN_COMPONENT_KEY, _REQUEST_COMPONENT_KEY):
        match read_widget(key, cast(object, None)):
            # After a reconnection, the browser resends its reply to an earlier session.
            case {"reply": {"token": tab.token, "storedToken": stored_token}}:
                previous_tab = find_tab(str(stored_token))
                if previous_tab is not None and previous_tab is not tab:
                    tab.value = copy.copy(previous_tab.value)
                tab.is_restore_pending = False
                return


def _mount_component(tab: Tab, key: str) -> None:
    data = {
        "token": tab.token,
        "isRestorePending": tab.is_restore_pending,
        "isReplyRequested": tab.is_reply_requested,
    }
    # The event container is outside the layout. Elsewhere even an empty element adds a gap.
    with st._event:
        _COMPONENT(
            key=key, data=data, on_reply_change=lambda: None, on_reconnection_change=lambda: None
        )
