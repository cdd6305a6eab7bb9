"""Each visitor's handlers, found by an unguessable token, since a route has no session state."""

import logging
import secrets
from collections.abc import Iterable
from contextvars import Context, copy_context
from dataclasses import dataclass
from weakref import WeakValueDictionary

from gnb.errors import GnbError
from gnb.i18n import _
from gnb.live.messages import Frame, FrameHandler, Value

_LOGGER = logging.getLogger(__name__)
# A session is owned by its visitor's state, and leaves this dictionary when that is freed.
_sessions = WeakValueDictionary[str, "LiveSession"]()


@dataclass(frozen=True)
class _View:
    channel: str
    compute_frame: FrameHandler | None
    context: Context
    run_number: int


class LiveSession:
    """The views on one visitor's screen, and the committed value of each of their channels."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe()
        # Per channel, the revision of the browser's latest commit that has been applied.
        self.committed_revisions: dict[str, int] = {}
        self._values: dict[str, Value] = {}
        self._views: dict[str, _View] = {}
        self._run_number = 0
        _sessions[self.token] = self

    def register_view(
        self, key: str, channel: str, value: Value, compute_frame: FrameHandler | None
    ) -> None:
        """Answer requests for `key` with `compute_frame`, in a copy of the caller's context."""
        self._values[channel] = value
        self._views[key] = _View(channel, compute_frame, copy_context(), self._run_number)

    @property
    def may_be_loading(self) -> bool:
        """Whether the browser may still be fetching the views. A reload takes two runs."""
        return self._run_number <= 2

    def start_run(self) -> int:
        self._run_number += 1
        return self._run_number

    def release_views(self, run_number: int) -> None:
        """Drop the views, and the data that they hold, registered before the run `run_number`."""
        for key, view in self._views.copy().items():
            if view.run_number < run_number:
                self._views.pop(key, None)
        channels = {view.channel for view in self._views.copy().values()}
        for channel in self._values.keys() - channels:
            self._values.pop(channel, None)

    def compute_results(self, keys: Iterable[str], changes: Value) -> dict[str, Frame]:
        """Return each known view's result for its channel's value with `changes` applied."""
        results = {}
        for key in dict.fromkeys(keys):
            if (view := self._views.get(key)) and view.compute_frame:
                value = {**self._values.get(view.channel, {}), **changes}
                results[key] = view.context.copy().run(_run_handler, view.compute_frame, value)
        return results


def find_session(token: str) -> LiveSession | None:
    return _sessions.get(token)


def compute_result(compute_frame: FrameHandler, value: Value) -> Frame:
    """Return {"frame": ...}, or {"error": ...} with the sentence of a `GnbError`."""
    try:
        return {"frame": compute_frame(value)}
    except GnbError as error:
        return {"error": str(error)}


def _run_handler(compute_frame: FrameHandler, value: Value) -> Frame:
    try:
        return compute_result(compute_frame, value)
    except Exception:
        _LOGGER.exception("A live view's handler failed.")
        return {"error": _("This view could not be updated because of an internal error.")}
