"""The Playground of one browser tab."""

from contextlib import AbstractContextManager
from copy import copy
from dataclasses import dataclass, field
from threading import RLock
from typing import NamedTuple

from gnb.playground.drawing import Drawing
from gnb.playground.editor import Editor
from gnb.playground.settings import PlaygroundSettings


class LinkContent(NamedTuple):
    scene_name: str | None = None
    settings: PlaygroundSettings = PlaygroundSettings()
    drawing: Drawing = Drawing()


@dataclass
class PlaygroundState:
    """The script's thread and the live view's worker thread both edit it, under `lock`."""

    editor: Editor = field(default_factory=Editor)
    # What was last written to the address, which lacks a large drawing.
    link_content: LinkContent = field(default_factory=LinkContent)
    # Per instance of the view in the browser, the number of its events that have been applied.
    event_counts: dict[str, int] = field(default_factory=dict)
    lock: AbstractContextManager[object] = field(default_factory=RLock)

    def __copy__(self) -> PlaygroundState:
        with self.lock:
            return PlaygroundState(copy(self.editor), self.link_content, dict(self.event_counts))
