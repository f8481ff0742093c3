"""The one bounded pool on which kernels run side by side.

Callers split work into parts that depend on the data alone, never on `count()`, and combine the
parts in order. That keeps results the same for any number of threads.
"""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ContextDecorator, ExitStack
from functools import cache, partial
from importlib import import_module
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from rtm._core.memo import lazy_property
from rtm.errors import InputError

Part = TypeVar("Part")
Result = TypeVar("Result")


@cache
def count() -> int:
    """`RTM_THREADS`, or else the cores that this process may use."""
    wanted = os.environ.get("RTM_THREADS")
    if wanted:
        if not wanted.isdecimal() or int(wanted) < 1:
            raise InputError(f"RTM_THREADS must be a whole number from 1 up, not {wanted!r}.")
        return int(wanted)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(count() - 1, 1), thread_name_prefix="rtm")


class _SerialBlas(ContextDecorator):
    """Keeps NumPy's matrix products on the calling thread.

    Ours are small, and the threads of BLAS spin while they wait, which on a busy machine takes
    several times the work itself. The limit is the whole process's, so the last to leave lifts it.
    """

    def __init__(self) -> None:
        self._lock, self._users, self._limit = threading.Lock(), 0, ExitStack()

    @lazy_property
    def _libraries(self) -> ThreadpoolController:
        import_module("numpy")  # Only a library that is loaded can be found.
        return ThreadpoolController()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit.enter_context(self._libraries.limit(limits=1, user_api="blas"))
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.close()


serial_blas = _SerialBlas()


@serial_blas
def run(function: Callable[[Part], Result], parts: Iterable[Part]) -> list[Result]:
    """`[function(part) for part in parts]`, on all cores.

    The caller works too and never waits for a thread that has not started, so calls may nest.
    """
    # A cancelled helper stays in a busy pool's queue, and with it all that `work` refers to. So
    # `work` reaches the function and the results only through containers that end up empty.
    pending = list(enumerate(partial(function, part) for part in parts))[::-1]
    results: dict[int, Result] = {}

    def work() -> None:
        while True:
            try:
                index, call = pending.pop()
            except IndexError:
                return
            try:
                results[index] = call()
            except BaseException:
                pending.clear()
                raise

    helpers = [_pool().submit(work) for _ in range(min(count(), len(pending)) - 1)]
    try:
        work()
    finally:
        started = [helper for helper in helpers if not helper.cancel()]
        wait(started)
    for helper in started:
        helper.result()
    return [results.pop(index) for index in range(len(results))]


if hasattr(os, "register_at_fork"):
    # A forked child inherits the pool but none of its threads.
    os.register_at_fork(after_in_child=_pool.cache_clear)
