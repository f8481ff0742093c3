"""The classes that a saved file may hold. Nothing else is ever built from a file."""

import dataclasses
from importlib import import_module
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)

CLASSES: dict[str, Any] = {}

# A class registers when its module is imported, which a new process may not have done yet.
_HOMES = (
    *("rtm.document", "rtm.reading", "rtm.text", "rtm.grammar", "rtm.topics", "rtm.mixture"),
    *("filters.segmentation", "filters.mean_shift"),
    *("rtm.evaluation.comparing", "rtm.evaluation.sweeping", "rtm.evaluation.reseeding"),
)


def storable(cls: Class) -> Class:
    """Let `rtm.save` write a dataclass or a `Settings`.

    Fields may hold numbers, strings, None, NumPy arrays, lists, tuples, dicts with string keys and
    other storable objects. Class and field names are part of the file format: a field added later
    needs a default, and a renamed one needs a migration. For arrays, see `rtm._core.integrity`.
    """
    CLASSES[cls.__name__] = cls
    if dataclasses.is_dataclass(cls) and not hasattr(cls, "__slots__"):
        cls.__getstate__ = _fields_alone  # type: ignore[method-assign, assignment]
    return cls


def class_named(name: str) -> Any:
    """Raises `KeyError` for any class that is not storable."""
    for home in _HOMES:
        if name not in CLASSES:
            import_module(home)
    return CLASSES[name]


def _fields_alone(item: Any) -> dict[str, Any]:
    """What is sent to a cluster leaves behind the caches that have grown on the object."""
    return {name: vars(item)[name] for name in item.__dataclass_fields__ if name in vars(item)}
