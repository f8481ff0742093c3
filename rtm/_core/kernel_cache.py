"""numba's cache of machine code, with two changes that need its internals.

It is stale when anything compiled into a kernel changes, where numba looks at the kernel's own file
alone. And loading from it does not first load all of the compiler, which takes longer.
"""

import hashlib
from collections.abc import Iterator
from enum import EnumType
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys

_CONSTANTS = int, float, str, tuple, EnumType


class KernelCache(FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # Machine code needs only numba's allocator.
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        facts = sorted(set(_ingredients(self._py_func, set())))
        return *super()._index_key(signature, codegen), _digest(repr(facts).encode())


def _ingredients(function: FunctionType, seen: set[FunctionType]) -> Iterator[str]:
    """The files of the functions that it calls, at any depth, and the constants that they read."""
    seen.add(function)
    yield _file_digest(function.__code__.co_filename)
    names, known = set(_names(function.__code__)), function.__globals__
    modules = [vars(known[name]) for name in names if isinstance(known.get(name), ModuleType)]
    for name, value in ((n, scope[n]) for scope in (known, *modules) for n in names & scope.keys()):
        if isinstance(value, Dispatcher) and value.py_func not in seen:
            yield from _ingredients(value.py_func, seen)
        elif isinstance(value, FunctionType):
            yield _file_digest(value.__code__.co_filename)
        elif isinstance(value, _CONSTANTS):
            yield f"{name} {list(value) if isinstance(value, EnumType) else value!r}"


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


@cache
def _file_digest(path: str) -> str:
    return _digest(Path(path).read_bytes())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
