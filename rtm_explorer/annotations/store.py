"""The one store for all that users write.

A record is changed field by field, and each field keeps the time of its last edit, even once it has
been emptied. So the latest edit wins, a deletion included, in whatever order the edits arrive.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict

from rtm_explorer.storage.project import Project

PREFIX, UNDO_PREFIX = "annotation/", "undo/"
UNDO_STEPS = 50

Values = dict[str, Any]


class Annotation(BaseModel):
    """A kind of record. Every field has a blank default, and a record of blanks does not exist."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    kind: ClassVar[str]
    """Part of stored keys, so it never changes."""


Kind = TypeVar("Kind", bound=Annotation)


class Unplaced(NamedTuple):
    """Something that the user wrote, and that has no place in the current text or model."""

    what: str
    """Such as "Topic of RTM" or "Boundary"."""
    name: str
    note: str
    source: str
    """The topic's number, or the document's name."""
    context: str
    """The topic's words, or the text at the place."""


class Annotations:
    """One project's records. `edited` is when the user made the changes, if that is not now."""

    def __init__(self, project: Project, edited: float | None = None) -> None:
        self.project = project
        self._edited = edited
        self._replaced: dict[str, Values] = {}

    def of(self, kind: type[Kind], prefix: str = "") -> dict[str, Kind]:
        """The records whose ids start with `prefix`, by their whole ids."""
        entries = self.project.items(_key(kind, prefix))
        return {prefix + rest: kind(**e["values"]) for rest, e in entries.items() if e["values"]}

    def get(self, kind: type[Kind], id: str) -> Kind:
        """Blank if there is none."""
        return kind(**self._entry(_key(kind, id))["values"])

    def change(self, kind: type[Annotation], id: str, /, **fields: Any) -> None:
        """Set some fields, and leave the others. A field's default empties it."""
        filled = kind(**fields).model_dump(mode="json", exclude_defaults=True)
        self._write(_key(kind, id), {name: filled.get(name) for name in fields})

    def remove(self, kind: type[Annotation], id: str) -> None:
        self._write(_key(kind, id), dict.fromkeys(kind.model_fields))

    @contextmanager
    def undoable(self, scope: str) -> Iterator[None]:
        """The changes inside are one step of `undo(scope)`, which outlasts a reload."""
        with self.project.transaction():
            self._replaced = {}
            yield
            if self._replaced:
                steps = [*self.project.get(UNDO_PREFIX + scope, []), self._replaced]
                self.project.set(UNDO_PREFIX + scope, steps[-UNDO_STEPS:])

    def can_undo(self, scope: str) -> bool:
        return bool(self.project.get(UNDO_PREFIX + scope))

    def undo(self, scope: str) -> None:
        with self.project.transaction():
            if steps := self.project.get(UNDO_PREFIX + scope):
                for key, values in steps.pop().items():
                    self._write(key, values)
                self.project.set(UNDO_PREFIX + scope, steps or None)

    def _entry(self, key: str) -> dict[str, Values]:
        return self.project.get(key, {"values": {}, "edited": {}})

    def _write(self, key: str, values: Values) -> None:
        """None empties a field."""
        with self.project.transaction():
            entry, now = self._entry(key), time.time()
            edited = self._edited or now
            for name, value in values.items():
                # A time that is still to come is from another computer's clock, and blocks nothing.
                if edited < entry["edited"].get(name, 0) <= now:
                    continue
                before = entry["values"].pop(name, None)
                if before != value:
                    self._replaced.setdefault(key, {}).setdefault(name, before)
                if value is not None:
                    entry["values"][name] = value
                entry["edited"][name] = edited
            self.project.set(key, entry)


def _key(kind: type[Annotation], id: str) -> str:
    return f"{PREFIX}{kind.kind}/{id}"
