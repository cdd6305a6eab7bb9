"""One visitor's computed results."""

from collections.abc import Callable, Hashable
from typing import cast
from weakref import WeakKeyDictionary


class ResultCache:
    """Results keyed by the identity of the object that they were computed from.

    Streamlit's caches hash large tables by sampling, and would return stale results. Here a
    result is freed with its owner, and each name holds only the result of its latest inputs.
    """

    def __init__(self) -> None:
        self._results = WeakKeyDictionary[object, dict[Hashable, tuple[object, object]]]()

    def has_result(self, owner: object, name: Hashable, inputs: object = None) -> bool:
        entry = self._results.get(owner, {}).get(name)
        return entry is not None and entry[0] == inputs

    def get_or_compute[T](
        self, owner: object, name: Hashable, compute: Callable[[], T], inputs: object = None
    ) -> T:
        """Return the result of `compute`, which must not refer to `owner`."""
        results = self._results.setdefault(owner, {})
        if not self.has_result(owner, name, inputs):
            results.pop(name, None)  # Frees the old result before the new one is allocated.
            results[name] = inputs, compute()
        return cast(T, results[name][1])
