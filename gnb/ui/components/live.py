"""Mounting a live view. docs/live-views.md describes the whole mechanism."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import streamlit as st

from gnb.errors import GnbError
from gnb.i18n import _, bind_language
from gnb.live.messages import Frame, FrameHandler, Value, encode_message
from gnb.live.routes import MAX_MESSAGE_BYTES, PACKAGE_DIRECTORY
from gnb.live.sessions import compute_result
from gnb.ui.components.chart_settings import build_chart_settings
from gnb.ui.server import get_live_prefix
from gnb.ui.state import get_state, read_widget

# Shows the frame's "headline", "list", "figure" and "caption", whichever it has.
PANEL_MODULE = PACKAGE_DIRECTORY / "live" / "static" / "panel.js"
_LOADER_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


@dataclass(frozen=True)
class LiveChannel:
    """A value that one or more views show and edit.

    On release, `on_commit` gets the entries that changed, before the script reruns. It may raise
    a `GnbError` to reject them.
    """

    name: str
    value: Value
    on_commit: Callable[[Value], object] | None = None


@contextmanager
def track_live_views() -> Iterator[None]:
    """Free the handlers of the views that a completed run did not render."""
    session = get_state().live_session
    run_number = session.start_run()
    yield
    session.release_views(run_number)


def render_live_view(
    module: Path,
    key: str,
    channel: LiveChannel,
    compute_frame: FrameHandler | None = None,
    props: Frame | None = None,
) -> None:
    """Mount the ES module `module`, a file inside the `gnb` package, with its first frame.

    `compute_frame` is called now, and on a worker thread for each edit of `channel`, where it
    must not use Streamlit or `get_state`. The view is rebuilt whenever `props` changes.
    """
    result = compute_result(compute_frame, channel.value) if compute_frame else None
    # Streamlit reserves the double underscore in a component's key.
    session, widget_key = get_state().live_session, f"live-{key}".replace("_", "_-")
    session.register_view(key, channel.name, channel.value, compute_frame)

    def apply_commit() -> None:
        match read_widget(widget_key, cast(object, None)):
            case {"commit": {"revision": int(revision), "changes": dict(changes)}} if (
                revision > session.committed_revisions.get(channel.name, 0)
            ):
                session.committed_revisions[channel.name] = revision
                if channel.on_commit:
                    with suppress(GnbError):
                        channel.on_commit(changes)

    data = {
        "key": key,
        "module": module.resolve().relative_to(PACKAGE_DIRECTORY).as_posix(),
        "props": props or {},
        "result": result,
        "channel": channel.name,
        "value": channel.value,
        "committedRevision": session.committed_revisions.get(channel.name, 0),
        "chartSettings": build_chart_settings(),
        "server": {
            "prefix": get_live_prefix(),
            "token": session.token,
            "maxMessageBytes": MAX_MESSAGE_BYTES,
            "offlineText": _("The connection to the server is lost. Reconnecting…"),
            "oversizeText": _("This input is too large to be sent to the server."),
        },
    }
    # Plotly's style sheet does not reach into a shadow root.
    component = st.components.v2.component("live_view", js=_LOADER_SCRIPT, isolate_styles=False)
    component(
        key=widget_key,
        data={"json": encode_message(data)},
        on_commit_change=bind_language(apply_commit),
    )
