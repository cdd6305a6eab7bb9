"""Indices of distinct tokens or categories."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import repeat

import numpy as np


class Vocabulary[Entry: Hashable]:
    """Distinct entries, each with an index."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = list(entries)

    def __len__(self) -> int:
        return len(self.entries)

    @cached_property
    def _index_by_entry(self) -> dict[Entry, int]:
        return {entry: index for index, entry in enumerate(self.entries)}

    def find_indices(self, other: Vocabulary[Entry]) -> np.ndarray:
        """Return the index in this vocabulary of each entry of `other`, or -1."""
        if other is self:
            return np.arange(len(self))
        indices = map(self._index_by_entry.get, other.entries, repeat(-1))
        return np.fromiter(indices, dtype=np.intp, count=len(other))

    def find_subset_indices(self, other: Vocabulary[Entry], subset: np.ndarray) -> np.ndarray:
        """Return the index in `take_entries(subset)` of each entry of `other`, or len(subset)."""
        if not len(subset):
            return np.zeros(len(other), dtype=np.intp)
        indices = self.find_indices(other)
        positions = subset[:-1].searchsorted(indices)
        return np.where(subset[positions] == indices, positions, len(subset))

    def take_entries(self, indices: np.ndarray) -> Vocabulary[Entry]:
        """Return the entries at `indices`."""
        return Vocabulary(map(self.entries.__getitem__, indices.tolist()))

    def merge_entries(self, other: Vocabulary[Entry]) -> tuple[Vocabulary[Entry], np.ndarray]:
        """Append the new entries of `other`. Return the union, and the indices of `other` in it."""
        indices = self.find_indices(other)
        new = (indices < 0).nonzero()[0]
        indices[new] = len(self) + np.arange(len(new))
        return Vocabulary(self.entries + other.take_entries(new).entries), indices
