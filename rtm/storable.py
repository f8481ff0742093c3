"""The classes that a saved file may hold. Nothing else is ever built from a file."""

from typing import TypeVar

Class = TypeVar("Class", bound=type)

CLASSES: dict[str, type] = {}


def storable(cls: Class) -> Class:
    """Let `rtm.save` write a dataclass or a `Settings`.

    Fields may hold numbers, strings, None, NumPy arrays, lists, tuples, dicts with string keys and
    other storable objects. Class and field names are part of the file format: a field added later
    needs a default, and a renamed one needs a migration.
    """
    CLASSES[cls.__name__] = cls
    return cls
