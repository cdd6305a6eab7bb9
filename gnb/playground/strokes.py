"""What a pointer does to a drawing between its press and its release."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from gnb.playground.drawing import Drawing
from gnb.playground.points import MAX_POINTS, Origin

# In screen pixels, so that a brush is round on a canvas of any shape.
ERASER_RADIUS = 22
_PICK_RADIUS = 22
_PAINT_SPACING = 9
_SPRAY_STD = 11


class Tool(StrEnum):
    PAINT = "paint"
    DRAG = "drag"
    ERASE = "erase"
    PROBE = "probe"


@dataclass
class Stroke:
    """`position` is in fractions of the plane, whose size in pixels is `canvas_size`."""

    tool: Tool
    class_index: int
    position: np.ndarray
    canvas_size: np.ndarray
    _unpainted_length: float = 0.0
    _dragged_index: int | None = None

    def apply_press(self, drawing: Drawing, origin: Origin) -> Drawing:
        """Paint one point exactly under the pointer, erase around it, or pick up a point."""
        if self.tool is Tool.PAINT:
            return self._add_points(drawing, origin, self.position[None])
        if self.tool is Tool.DRAG:
            distances = self._compute_distances(drawing, origin, self.position)
            if len(distances) and distances.min() <= _PICK_RADIUS:
                self._dragged_index = int(distances.argmin())
            return drawing
        return self.apply_move(drawing, origin, self.position)

    def apply_move(self, drawing: Drawing, origin: Origin, end: np.ndarray) -> Drawing:
        """Apply the tool along the whole segment from the last position to `end`."""
        match self.tool:
            case Tool.PAINT:
                drawing = self._paint_segment(drawing, origin, end)
            case Tool.ERASE:
                is_erased = self._compute_distances(drawing, origin, end) <= ERASER_RADIUS
                drawing = drawing.remove_points(origin, is_erased)
            case Tool.DRAG if self._dragged_index is not None:
                drawing = self._move_point(drawing, origin, self._dragged_index, end)
        self.position = end
        return drawing

    def _add_points(self, drawing: Drawing, origin: Origin, positions: np.ndarray) -> Drawing:
        n_kept = len(origin.points.y) - drawing.removed.bit_count()
        capacity = MAX_POINTS - drawing.n_added - max(n_kept, 0)
        return drawing.add_points(positions[: max(capacity, 0)], self.class_index)

    def _paint_segment(self, drawing: Drawing, origin: Origin, end: np.ndarray) -> Drawing:
        length = float(np.hypot(*(end - self.position) * self.canvas_size))
        n_points, remainder = divmod(self._unpainted_length + length, _PAINT_SPACING)
        distances = np.arange(1, n_points + 1) * _PAINT_SPACING - self._unpainted_length
        self._unpainted_length = remainder
        if not n_points:
            return drawing
        centers = self.position + np.outer(distances / length, end - self.position)
        spray = np.random.default_rng(drawing.n_added).normal(0, _SPRAY_STD, centers.shape)
        return self._add_points(drawing, origin, centers + spray / self.canvas_size)

    def _move_point(self, drawing: Drawing, origin: Origin, index: int, end: np.ndarray) -> Drawing:
        y = drawing.apply_to(origin).y
        if index >= len(y):
            return drawing
        self._dragged_index = len(y) - 1
        remaining = drawing.remove_points(origin, np.arange(len(y)) == index)
        return remaining.add_points(end[None], int(y[index]))

    def _compute_distances(self, drawing: Drawing, origin: Origin, end: np.ndarray) -> np.ndarray:
        """Return each point's distance in pixels from the segment between `position` and `end`."""
        positions = origin.plane.to_positions(drawing.apply_to(origin).X)
        offsets = (positions - self.position) * self.canvas_size
        segment = (end - self.position) * self.canvas_size
        fractions = (offsets @ segment / (segment @ segment or 1)).clip(0, 1)
        return np.hypot(*(offsets - np.outer(fractions, segment)).T)
