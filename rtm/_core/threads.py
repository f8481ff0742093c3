"""The one bounded pool on which kernels run side by side.

Callers split work into parts that depend on the data alone, never on `count()`, and combine the
parts in order. That keeps results the same for any number of threads.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache, partial
from typing import TypeVar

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
