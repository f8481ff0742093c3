"""The classes that a saved file may hold. Nothing else is ever built from a file.

A class registers when its module is imported, which a new process may not have done yet. So this
package, and any beside it that builds on it, lists such modules in a file `rtm-storable.txt`.
Entry points would do the same, but a checkout that was never installed has none.
"""

import dataclasses
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)

CLASSES: dict[str, Any] = {}
_OWN_LIST = Path(__file__).with_name("rtm-storable.txt")


def storable(cls: Class) -> Class:
    """Let `rtm.save` write a dataclass or a `Settings`.

    Fields may hold numbers, strings, None, NumPy arrays, lists, tuples, dicts with string keys and
    other storable objects. Every field is written, even at its default. Class and field names are
    part of the file format: a field added later says what it was in older files (`formerly` here,
    `Formerly` in a `Settings`), and a renamed one needs a migration. For arrays, see
    `rtm._core.integrity`.
    """
    CLASSES[cls.__name__] = cls
    if dataclasses.is_dataclass(cls) and "__slots__" not in vars(cls):
        cls.__getstate__ = _fields_alone  # type: ignore[method-assign, assignment]
    return cls


def formerly(value: Callable[[Any], Any]) -> dict[str, Any]:
    """The `metadata` of a field that older files lack. `value` gives it from their object."""
    return {"formerly": value}


def missing_value(field: dataclasses.Field[Any], item: Any) -> Any:
    """What a field holds if a file lacks it. Raises `KeyError` for one that every file has."""
    if "formerly" in field.metadata:
        return field.metadata["formerly"](item)
    if field.default_factory is not dataclasses.MISSING:
        return field.default_factory()
    if field.default is dataclasses.MISSING:
        raise KeyError(field.name)
    return field.default


def class_named(name: str) -> Any:
    """Raises `KeyError` for any class that is not storable."""
    modules = _listed_modules()
    while name not in CLASSES and (module := next(modules, None)):
        import_module(module)
    return CLASSES[name]


def _listed_modules() -> Iterator[str]:
    yield from _OWN_LIST.read_text("utf-8").split()
    for listing in sorted(_OWN_LIST.parents[1].glob(f"*/{_OWN_LIST.name}")):
        yield from listing.read_text("utf-8").split()


def _fields_alone(item: Any) -> dict[str, Any]:
    """What is sent to a cluster leaves behind the caches that have grown on the object."""
    return {name: vars(item)[name] for name in item.__dataclass_fields__ if name in vars(item)}
