import weakref

import numpy as np

from gnb.ui.cache import ResultCache


class Owner:
    pass


def test_result_is_reused_only_for_same_owner_and_inputs():
    cache, first, second = ResultCache(), Owner(), Owner()
    assert cache.get_or_compute(first, "name", lambda: 1, "a") == 1
    assert cache.get_or_compute(first, "name", lambda: 2, "a") == 1
    assert cache.get_or_compute(first, "name", lambda: 3, "b") == 3
    assert cache.get_or_compute(second, "name", lambda: 4, "b") == 4


def test_result_is_freed_with_its_owner():
    cache, owner = ResultCache(), Owner()
    result = weakref.ref(cache.get_or_compute(owner, "name", lambda: np.zeros(3)))
    assert result() is not None
    del owner
    assert result() is None
