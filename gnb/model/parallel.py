"""Chunks that fit the processor's cache, and threads that process them."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Protocol, Self, cast

import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

from gnb.model.aliases import Indexer

CACHE_ELEMENTS = 1 << 16
# Fewer elements than this are processed in less time than a thread takes to start.
TASK_ELEMENTS = 1 << 20
# Further threads mostly wait for the global interpreter lock.
_MAX_THREADS = 4
_BLAS_LIMIT_LOCK = Lock()


class RowIndexable(Protocol):
    """Encoded features: `size` counts the stored elements, and indexing selects rows."""

    @property
    def size(self) -> int: ...

    def __getitem__(self, rows: Indexer, /) -> Self: ...


def iter_row_slices(
    n_rows: int, row_size: int, max_elements: int = CACHE_ELEMENTS, min_rows: int = 1
) -> Iterator[slice]:
    """Yield consecutive slices of about `max_elements` elements and at least `min_rows` rows."""
    step = max(min_rows, max_elements // max(row_size, 1))
    for start in range(0, n_rows, step):
        yield slice(start, min(start + step, n_rows))


def map_in_threads[T, R](
    function: Callable[[T], R], items: Iterable[T], n_elements: int
) -> list[R]:
    """Map `function` over `items`, in threads if `n_elements` is large and BLAS may use them."""
    tasks = list(items)
    if n_elements <= TASK_ELEMENTS or len(tasks) == 1:
        return list(map(function, tasks))
    with limit_blas_threads() as n_threads:
        if n_threads == 1:
            return list(map(function, tasks))
        with ThreadPoolExecutor(min(n_threads, _MAX_THREADS)) as pool:
            return list(pool.map(function, tasks))


@contextmanager
def limit_blas_threads() -> Iterator[int]:
    """Limit BLAS to one thread, which is faster for small products. Yield its former limit.

    The limit is process-wide, so only the first caller sets and restores it. Others receive 1.
    """
    if not _BLAS_LIMIT_LOCK.acquire(blocking=False):
        yield 1
        return
    try:
        controller = _get_blas_controller()
        n_threads = min((pool.num_threads for pool in controller.lib_controllers), default=1)
        with controller.limit(limits=1):
            yield n_threads
    finally:
        _BLAS_LIMIT_LOCK.release()


@cache
def _get_blas_controller() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def take_rows[T: RowIndexable](X: T, rows: Indexer) -> T:
    """Select rows of encoded features, with as little copying as the memory layout allows."""
    if isinstance(rows, slice):
        return _slice_csr(X, rows) if sparse.issparse(X) else X[rows]
    if isinstance(X, np.ndarray):
        if X.flags.c_contiguous:
            return cast(T, X.take(rows, axis=0))
        if X.flags.f_contiguous:
            return cast(T, X.T.take(rows, axis=-1).T)
    # take() would first copy a strided array whole.
    return X[rows]


def _slice_csr(X: sparse.csr_array, rows: slice) -> sparse.csr_array:
    """Return a view, because SciPy's slices copy, which costs as much as the next product."""
    indptr = X.indptr[rows.start : rows.stop + 1]
    if len(indptr) == len(X.indptr):
        return X
    view = sparse.csr_array((len(indptr) - 1, X.shape[1]), dtype=X.dtype)
    view.data = X.data[indptr[0] : indptr[-1]]
    view.indices = X.indices[indptr[0] : indptr[-1]]
    view.indptr = indptr - indptr[0]
    return view
