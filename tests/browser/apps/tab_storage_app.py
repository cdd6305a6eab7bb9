"""A minimal client of tab storage. /status reports what the server still holds."""

import gc
import time
import weakref
from dataclasses import dataclass

import streamlit as st
from starlette.responses import JSONResponse
from starlette.routing import Route
from streamlit.runtime import Runtime

from gnb.ui.server import manage_server
from gnb.ui.tab_storage import get_tab_value, is_restore_pending

live_objects = weakref.WeakSet()


@dataclass(eq=False)
class Value:
    text: str = "empty"

    def __post_init__(self):
        self.cycle = self  # Only the garbage collector can free it.
        live_objects.add(self)

    def __copy__(self):
        return Value(self.text)


def main():
    if not live_objects:
        gc.freeze()  # As in app.py, where the first session can predate the freeze.
    value = get_tab_value(Value)
    st.session_state["run_count"] = st.session_state.get("run_count", 0) + 1
    if "session_object" not in st.session_state:
        st.session_state["session_object"] = Value()
    time.sleep(float(st.query_params.get("delay", 0)))

    def render_first_page():
        if "wait" in st.query_params and is_restore_pending() and is_restore_pending():
            st.text("pending")
            return
        if file := st.sidebar.file_uploader("File"):
            value.text = file.getvalue()[:20].decode().strip()
        st.text(f"value: {value.text}")
        st.text(f"runs: {st.session_state['run_count']}")
        st.button("Rerun")
        st.download_button("Download", lambda: value.text)

    def render_second_page():
        st.text(f"second page: {value.text}, {level}")

    pages = [st.Page(render_first_page), st.Page(render_second_page, url_path="second")]
    page = st.navigation(pages, position="top")
    level = st.sidebar.number_input("Level", value=1, key="level", bind="query-params")
    page.run()


async def get_status(_request):
    upload_count = sum(map(len, Runtime.instance().uploaded_file_mgr.file_storage.values()))
    return JSONResponse({"objects": len(live_objects), "uploads": upload_count})


app = st.App(main, lifespan=lambda _: manage_server(), routes=[Route("/status", get_status)])
