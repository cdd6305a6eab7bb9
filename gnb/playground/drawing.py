"""A visitor's changes to a set of points, and their spelling in a link."""

import base64
import struct
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gnb.errors import InputError
from gnb.playground.points import MAX_CLASSES, MAX_DATASET_POINTS, MAX_POINTS, Origin, Points

# An added point takes three bytes: 10 bits for each coordinate, and 4 for the class.
_POINT_BYTES = 3
_COORDINATE_BITS = 10
_N_STEPS = 1_000
_BYTE_WEIGHTS = 256 ** np.arange(_POINT_BYTES)
_HEADER = struct.Struct("<H")
_MAX_MASK_BYTES = -(-MAX_DATASET_POINTS // 8)


@dataclass(frozen=True)
class Drawing:
    """The difference from an `Origin`, so that it stays valid while a scene's slider moves.

    `added` has the packed new points. Bit i of `removed` is set if point i of the origin is gone.

    Examples
    --------
    >>> drawing = Drawing().add_points(np.array([[0.5, 0.25]]), class_index=1)
    >>> drawing.to_text(), Drawing.from_text(drawing.to_text()) == drawing
    ('AQD06RM', True)
    """

    added: bytes = b""
    removed: int = 0

    @property
    def n_added(self) -> int:
        return len(self.added) // _POINT_BYTES

    def apply_to(self, origin: Origin) -> Points:
        """Return the remaining points of `origin`, followed by the added ones."""
        steps, y = _unpack_points(self.added)
        added = Points.from_labels(origin.plane.to_values(steps / _N_STEPS), y)
        return origin.points.take_points(self._find_kept_indices(origin)).concatenate_points(added)

    def add_points(self, positions: np.ndarray, class_index: int) -> Self:
        """Append points at `positions`, of shape (n_points, 2), which are clipped to the plane."""
        x, y = np.rint(positions.clip(0, 1) * _N_STEPS).astype(np.int64).T
        codes = x | y << _COORDINATE_BITS | class_index << 2 * _COORDINATE_BITS
        packed = (codes[:, None] // _BYTE_WEIGHTS % 256).astype(np.uint8)
        return replace(self, added=self.added + packed.tobytes())

    def remove_points(self, origin: Origin, mask: np.ndarray) -> Drawing:
        """Remove the points of `apply_to(origin)` at which `mask` is True."""
        kept = self._find_kept_indices(origin)
        removed = sum(1 << index for index in kept[mask[: len(kept)]].tolist())
        added = np.frombuffer(self.added, np.uint8).reshape(-1, _POINT_BYTES)[~mask[len(kept) :]]
        return Drawing(added.tobytes(), self.removed | removed)

    def _find_kept_indices(self, origin: Origin) -> np.ndarray:
        mask = np.frombuffer(self.removed.to_bytes(_MAX_MASK_BYTES, "little"), np.uint8)
        bits = np.unpackbits(mask, count=len(origin.points.y), bitorder="little")
        return np.flatnonzero(bits == 0)

    def to_text(self) -> str:
        """Return URL-safe text, with four characters per added point."""
        mask = self.removed.to_bytes(_MAX_MASK_BYTES, "little").rstrip(b"\0")
        content = _HEADER.pack(self.n_added) + self.added + mask
        return base64.urlsafe_b64encode(content).decode().rstrip("=")

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Invert `to_text`. Raise InputError for any other text."""
        try:
            content = base64.b64decode(text + "=" * (-len(text) % 4), b"-_", validate=True)
        except ValueError as error:
            raise InputError("text must be URL-safe base64.") from error
        if len(content) < _HEADER.size:
            raise InputError(f"text must encode at least {_HEADER.size} bytes, got {len(content)}.")
        (n_added,) = _HEADER.unpack_from(content)
        end = _HEADER.size + n_added * _POINT_BYTES
        if n_added > MAX_POINTS or not end <= len(content) <= end + _MAX_MASK_BYTES:
            raise InputError(f"text declares {n_added} points, but has {len(content)} bytes.")
        added = content[_HEADER.size : end]
        steps, y = _unpack_points(added)
        if (steps > _N_STEPS).any() or (y >= MAX_CLASSES).any():
            raise InputError("text has a coordinate or a class index that is out of range.")
        return cls(added, int.from_bytes(content[end:], "little"))


def _unpack_points(packed: bytes) -> tuple[np.ndarray, np.ndarray]:
    """Return the coordinates in steps, of shape (n_points, 2), and the class indices."""
    codes = np.frombuffer(packed, np.uint8).reshape(-1, _POINT_BYTES) @ _BYTE_WEIGHTS
    steps = np.column_stack([codes, codes >> _COORDINATE_BITS]) % (1 << _COORDINATE_BITS)
    return steps, codes >> 2 * _COORDINATE_BITS
