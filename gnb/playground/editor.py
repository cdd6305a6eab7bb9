"""One visitor's playground: a scene, its controls, and a drawing with undo for each scene."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from gnb.playground.drawing import Drawing
from gnb.playground.points import Origin, Points
from gnb.playground.scenes import DATA_SCENE, DEFAULT_SCENE, SCENES, Scene, build_scene_origin
from gnb.playground.settings import PlaygroundSettings, Position
from gnb.playground.strokes import Stroke, Tool
lazy from gnb.playground.frame import PlaygroundFrame, compute_frame, move_probe

MAX_UNDO_STEPS = 100
_MAX_HISTORIES = 24


class History(NamedTuple):
    drawing: Drawing = Drawing()
    undo_stack: tuple[Drawing, ...] = ()
    redo_stack: tuple[Drawing, ...] = ()


@dataclass
class Editor:
    """Applies edits. It is not thread-safe.

    Examples
    --------
    >>> editor = Editor(scene_name="blank")
    >>> editor.start_stroke(Tool.PAINT, 0, (0.1, 0.5), canvas_size=(900, 450))
    >>> editor.extend_stroke((0.2, 0.5))
    >>> len(editor.get_points().y)
    11
    >>> editor.undo_edit()
    >>> len(editor.get_points().y)
    0
    """

    scene_name: str = DEFAULT_SCENE
    settings: PlaygroundSettings = field(default_factory=PlaygroundSettings)
    # What the scene "data" starts from, and a key that identifies its data set and features.
    dataset_origin: Origin | None = None
    dataset_key: Hashable = None
    _histories: dict[Hashable, History] = field(default_factory=dict)
    _stroke: Stroke | None = None
    _is_stroke_recorded: bool = False
    # The latest frame by its inputs, shared with copies. Many pointer moves change no point.
    _latest_frame: dict[Hashable, PlaygroundFrame] = field(default_factory=dict)

    def __copy__(self) -> Editor:
        return replace(self, _histories=dict(self._histories), _stroke=None)

    @property
    def scene(self) -> Scene:
        return SCENES[self.scene_name]

    @property
    def origin(self) -> Origin:
        if self.scene_name == DATA_SCENE and self.dataset_origin:
            return self.dataset_origin
        return build_scene_origin(self.scene, self.scene.get_amount(self.settings))

    @property
    def origin_key(self) -> Hashable:
        return self.scene_name, self.dataset_key if self.scene_name == DATA_SCENE else None

    @property
    def history(self) -> History:
        return self._histories.get(self.origin_key, History())

    def _set_history(self, history: History) -> None:
        self._histories.pop(self.origin_key, None)
        self._histories[self.origin_key] = history
        if len(self._histories) > _MAX_HISTORIES:
            del self._histories[next(iter(self._histories))]

    def get_points(self) -> Points:
        return self.history.drawing.apply_to(self.origin)

    def select_scene(self, name: str) -> None:
        """Reset the controls, which could hide the scene's effect. Each scene keeps its drawing."""
        self.scene_name, self.settings, self._stroke = name, PlaygroundSettings(), None

    def set_dataset_origin(self, origin: Origin, key: Hashable) -> None:
        """Start the scene "data" from `origin`. Priors of other classes are reset."""
        if not self.dataset_origin or self.dataset_origin.class_names != origin.class_names:
            self.settings = replace(self.settings, prior_weights=None)
        self.dataset_origin, self.dataset_key, self._stroke = origin, key, None

    def replace_drawing(self, drawing: Drawing) -> None:
        """Set the drawing, as one step that can be undone."""
        self._stroke = None
        self._record_drawing(drawing, is_new_step=True)

    def _record_drawing(self, drawing: Drawing, is_new_step: bool) -> bool:
        current, undo_stack, _ = self.history
        if drawing == current:
            return False
        if is_new_step:
            undo_stack = (*undo_stack, current)[-MAX_UNDO_STEPS:]
        self._set_history(History(drawing, undo_stack))
        return True

    def undo_edit(self) -> None:
        current, undo_stack, redo_stack = self.history
        if undo_stack:
            self._set_history(History(undo_stack[-1], undo_stack[:-1], (*redo_stack, current)))
        self._stroke = None

    def redo_edit(self) -> None:
        current, undo_stack, redo_stack = self.history
        if redo_stack:
            self._set_history(History(redo_stack[-1], (*undo_stack, current), redo_stack[:-1]))
        self._stroke = None

    def start_stroke(
        self, tool: Tool, class_index: int, position: Position, canvas_size: tuple[float, float]
    ) -> None:
        """Press the pointer. All that the stroke changes is one step of the history."""
        stroke = Stroke(tool, class_index, np.array(position), np.array(canvas_size))
        self._stroke, self._is_stroke_recorded = stroke, False
        self._apply_stroke(stroke, stroke.apply_press(self.history.drawing, self.origin), position)

    def extend_stroke(self, position: Position) -> None:
        if stroke := self._stroke:
            drawing = stroke.apply_move(self.history.drawing, self.origin, np.array(position))
            self._apply_stroke(stroke, drawing, position)

    def _apply_stroke(self, stroke: Stroke, drawing: Drawing, position: Position) -> None:
        if stroke.tool is Tool.PROBE:
            x, y = np.clip(position, 0, 1).round(3).tolist()
            self.settings = replace(self.settings, probe=(x, y))
        self._is_stroke_recorded |= self._record_drawing(drawing, not self._is_stroke_recorded)

    def set_prior(self, class_index: int, prior: float) -> None:
        class_count = self.get_points().class_count
        self.settings = self.settings.replace_prior(class_index, prior, class_count)

    def compute_frame(self, n_visible: int | None = None) -> PlaygroundFrame:
        """Refit to all points, or to the first `n_visible` of a fixed random order."""
        key = self.origin, self.history.drawing, replace(self.settings, probe=(0, 0)), n_visible
        if frame := self._latest_frame.get(key):
            return move_probe(frame, self.settings.probe)
        points = self.get_points()
        if n_visible is not None:
            points = points.take_points(
                np.random.default_rng(0).permutation(len(points.y))[:n_visible]
            )
        n_copies = self.scene.count_copies(self.settings)
        frame = compute_frame(self.origin, points, self.settings, n_copies)
        self._latest_frame.clear()
        self._latest_frame[key] = frame
        return frame
