"""The server's record of browser tabs, and the sweep that frees the closed ones."""

import asyncio
import gc
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession

_MAX_SWEEP_INTERVAL_SECONDS = 5


@dataclass
class Tab:
    """One page load: its value, and the token by which a later page load can claim a copy."""

    value: object
    token: str = field(default_factory=secrets.token_urlsafe)
    is_restore_pending: bool = False
    is_reply_requested: bool = False


@dataclass
class _Entry:
    tab: Tab
    session: AppSession
    last_connected_time: float = field(default_factory=time.monotonic)


# Keyed by token. Script threads insert; only the event loop deletes.
_entries: dict[str, _Entry] = {}
_sweep_task: asyncio.Task[None] | None = None


def is_registry_active() -> bool:
    """Return whether a sweep is running. Without one, a registered tab would never be freed."""
    return _sweep_task is not None


def has_registered_tabs() -> bool:
    return bool(_entries)


def register_tab(tab: Tab, session_id: str) -> None:
    """Make `tab` findable by its token, unless its session has disconnected already."""
    if session := Runtime.instance().get_app_session(session_id):
        _entries[tab.token] = _Entry(tab, session)


def find_tab(token: str) -> Tab | None:
    entry = _entries.get(token)
    return entry.tab if entry else None


@asynccontextmanager
async def sweep_closed_tabs() -> AsyncIterator[None]:
    """Free each tab within `server.disconnectedSessionTTL` seconds of its disconnection."""
    global _sweep_task
    _sweep_task = asyncio.create_task(_run_sweeps(st.get_option("server.disconnectedSessionTTL")))
    try:
        yield
    finally:
        _sweep_task.cancel()
        _sweep_task = None


async def _run_sweeps(ttl_seconds: float) -> None:
    interval = min(_MAX_SWEEP_INTERVAL_SECONDS, max(ttl_seconds, 1) / 10)
    while True:
        await asyncio.sleep(interval)
        # Close before the TTL: after it, Streamlit retains the session but cannot look it up.
        if _close_disconnected_sessions(timeout_seconds=ttl_seconds - 2 * interval):
            gc.collect()


def _close_disconnected_sessions(timeout_seconds: float) -> int:
    """Close the sessions that were last connected over `timeout_seconds` ago; return the count."""
    runtime, now, closed_count = Runtime.instance(), time.monotonic(), 0
    for token, entry in _entries.copy().items():
        if runtime.is_active_session(entry.session.id):
            entry.last_connected_time = now
        elif now - entry.last_connected_time > timeout_seconds:
            del _entries[token]
            runtime.close_session(entry.session.id)
            # Release the contents explicitly: the session may be evicted from Streamlit's store
            # already, or be in a reference cycle that gc.freeze() made permanent.
            entry.session.shutdown()
            entry.session.session_state.clear()
            # `clear` keeps the widgets' callbacks, which hold the live views and their data.
            entry.session.session_state._new_widget_state.widget_metadata.clear()
            entry.tab.value = None
            closed_count += 1
    return closed_count
