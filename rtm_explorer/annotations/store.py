"""The one store for all that users write.

A record is changed field by field, and each field keeps the time of its last edit, even once it has
been emptied. So the latest edit wins, a deletion included, in whatever order the edits arrive.
"""

from __future__ import annotations

import secrets
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict

from rtm_explorer.storage.project import Project

PREFIX, UNDO_PREFIX = "annotation/", "undo/"
UNDO_STEPS = 50
_CHANGED_PREFIX = "changed/"
_CHANGES_KEPT = 200
_NUMEROUS = ("coding", "rejection")
"""The kinds whose changes are listed, so that a reader need not go through every record again."""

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


class Version(NamedTuple):
    """A state of the records of a numerous kind."""

    serial: int = 0
    token: str = ""
    """Tells it from one with the same serial that was rolled back."""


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

    def some(self, kind: type[Kind], ids: Collection[str]) -> dict[str, Kind]:
        return {id: kind(**values) for id, values in self.values(kind, ids).items()}

    def values(
        self, kind: type[Annotation], ids: Collection[str] | None = None
    ) -> dict[str, Values]:
        """The fields that are not blank, as JSON: quicker for many. With no ids, of all."""
        prefix = _key(kind, "")
        if ids is None:
            entries = self.project.items(prefix)
        else:
            found = self.project.some([prefix + id for id in ids])
            entries = {id: found[prefix + id] for id in ids if prefix + id in found}
        return {id: entry["values"] for id, entry in entries.items() if entry["values"]}

    def version(self, kind: type[Annotation]) -> Version:
        return self._version(kind.kind)

    def changed_since(self, kind: type[Annotation], version: Version) -> set[str] | None:
        """The ids of the records changed since then. None if that is no longer known."""
        latest = self.version(kind)
        if latest == version:
            return set()
        if not 0 < latest.serial - version.serial < _CHANGES_KEPT:
            return None
        prefix, ids, token = f"{_CHANGED_PREFIX}{kind.kind}/", set(), version.token
        for serial in range(version.serial + 1, latest.serial + 1):
            change = self.project.get(f"{prefix}{serial}")
            if change["after"] != token:
                return None
            ids.update(change["ids"])
            token = change["token"]
        return ids

    def get(self, kind: type[Kind], id: str) -> Kind:
        """Blank if there is none."""
        return kind(**self.values(kind, [id]).get(id, {}))

    def change(self, kind: type[Annotation], id: str, /, **fields: Any) -> None:
        """Set some fields, and leave the others. A field's default empties it."""
        self.change_each(kind, {id: fields})

    def change_each(self, kind: type[Annotation], fields_by_id: Mapping[str, Values]) -> None:
        changes = {}
        for id, fields in fields_by_id.items():
            filled = _filled(kind(**fields))
            changes[_key(kind, id)] = {name: filled.get(name) for name in fields}
        self._write(changes)

    def add(self, records: Mapping[str, Annotation]) -> None:
        """Write the fields that are not blank, of records of any kinds, by their ids."""
        self._write({_key(type(record), id): _filled(record) for id, record in records.items()})

    def remove(self, kind: type[Annotation], *ids: str) -> None:
        self._write({_key(kind, id): dict.fromkeys(kind.model_fields) for id in ids})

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
                self._write(steps.pop())
                self.project.set(UNDO_PREFIX + scope, steps or None)

    def _write(self, changes: Mapping[str, Values]) -> None:
        """By key. None empties a field."""
        if not changes:
            return
        with self.project.transaction():
            entries, now = self.project.some(changes.keys()), time.time()
            edited = self._edited or now
            for key, values in changes.items():
                entry = entries.setdefault(key, {"values": {}, "edited": {}})
                for name, value in values.items():
                    # A time still to come is from another computer's clock, and blocks nothing.
                    if edited < entry["edited"].get(name, 0) <= now:
                        continue
                    before = entry["values"].pop(name, None)
                    if before != value:
                        self._replaced.setdefault(key, {}).setdefault(name, before)
                    if value is not None:
                        entry["values"][name] = value
                    entry["edited"][name] = edited
            self.project.update(entries | self._listed(changes))

    def _listed(self, keys: Iterable[str]) -> Values:
        """The entries that tell `changed_since` of these changes."""
        ids: dict[str, list[str]] = {}
        for key in keys:
            _, kind, id = key.split("/", 2)
            if kind in _NUMEROUS:
                ids.setdefault(kind, []).append(id)
        entries: Values = {}
        for kind, changed in ids.items():
            prefix, last = _CHANGED_PREFIX + kind, self._version(kind)
            serial, token = entries[prefix] = Version(last.serial + 1, secrets.token_hex(6))
            entries[f"{prefix}/{serial}"] = {"after": last.token, "token": token, "ids": changed}
            entries[f"{prefix}/{serial - _CHANGES_KEPT}"] = None
        return entries

    def _version(self, kind: str) -> Version:
        return Version(*self.project.get(_CHANGED_PREFIX + kind, ()))


def _filled(record: Annotation) -> Values:
    return record.model_dump(mode="json", exclude_defaults=True)


def _key(kind: type[Annotation], id: str) -> str:
    return f"{PREFIX}{kind.kind}/{id}"
