"""Remembering what was worked out from a corpus or a model."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any, Generic, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
Value = TypeVar("Value")

_KEPT = 12
_PREFIX = "_remembered_"


def remembered(function: Function) -> Function:
    """Like `lru_cache`, but kept on the first argument, so it goes when a deleted text goes."""
    name = f"{_PREFIX}{function.__module__}.{function.__name__}"

    @wraps(function)
    def look_up(owner: Any, *arguments: Any) -> Any:
        if name not in vars(owner):
            vars(owner)[name] = lru_cache(_KEPT)(partial(function, owner))
        return vars(owner)[name](*arguments)

    return cast(Function, look_up)


def forget(owner: Any) -> None:
    """Drop all that was `remembered` of an object that is changing."""
    for name in list(vars(owner)):
        if name.startswith(_PREFIX):
            delattr(owner, name)


class lazy_property(Generic[Value]):
    """`cached_property` with no lock.

    Python 3.11's has one lock for all instances, which deadlocks with any other lock that the
    property takes, such as a database's.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        if instance is None:  # Read from the class, as by `hasattr` and `help`.
            return cast(Value, self)
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value
