"""One way to compile a hot loop.

Kernels release the interpreter lock and run on one pool. `parallel=True` is never used: two
threads inside such a kernel abort the process on numba's fallback threading layer.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

from rtm._core.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Full fastmath assumes that nothing is infinite, and log weights hold -inf.
_VECTOR_MATH = {"reassoc", "contract", "arcp", "nsz"}


def _compiled(function: Function, **options: Any) -> Function:
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    if dispatcher is not function:  # It is the function itself under NUMBA_DISABLE_JIT.
        with suppress(RuntimeError):  # No folder is writable: compile on each start.
            dispatcher._cache = KernelCache(function)
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Compile on first call, with strict floating point."""
    return _compiled(function)


def vector_kernel(function: Function) -> Function:
    """Compile on first call, and let sums be reordered so that loops vectorise."""
    return _compiled(function, fastmath=_VECTOR_MATH)


def inline_kernel(function: Function) -> Function:
    """Compile a small helper into each kernel that calls it."""
    return _compiled(function, inline="always")
