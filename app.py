"""The naive Bayes explorer. Start it with `streamlit run app.py`."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path
from threading import Lock, Thread

import streamlit as st

from gnb.ui.preload import preload_scripts
from gnb.ui.server import create_live_routes, manage_server

_PAGES_DIRECTORY = Path(__file__).resolve().parent / "pages"
_PRELOADED_MODULES = ("gnb.ui.main", "gnb.ui.views.overview.page", "sklearn.datasets")
_IMPORT_LOCK = Lock()


def main() -> None:
    preload_scripts(is_server_importing=_IMPORT_LOCK.locked())
    with _IMPORT_LOCK:
        from gnb.ui.components.live import track_live_views
        from gnb.ui.main import render_app

    with track_live_views():
        render_app(_PAGES_DIRECTORY)


def _preload_modules() -> None:
    with _IMPORT_LOCK:
        gc.disable()
        try:
            for name in _PRELOADED_MODULES:
                import_module(name)
        finally:
            # Streamlit collects garbage after every run. Frozen objects are not traversed.
            gc.freeze()
            gc.enable()


@asynccontextmanager
async def _manage_lifespan(_: st.App) -> AsyncIterator[None]:
    """Import the app's modules while the browser starts and fetches the frontend."""
    Thread(target=_preload_modules, daemon=True).start()
    async with manage_server():
        yield


app = st.App(main, lifespan=_manage_lifespan, routes=create_live_routes())
