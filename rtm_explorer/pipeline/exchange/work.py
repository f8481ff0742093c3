"""The codes, codings and memos of one file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rtm_explorer.annotations import codes
from rtm_explorer.annotations.codes import Code, Coder, Coding, Memo, Rejection
from rtm_explorer.annotations.store import PREFIX, Annotation

Mark = Coding | Rejection | Memo
"""What a coder puts on the text."""

KINDS: dict[str, type[Annotation]] = {kind.kind: kind for kind in codes.KINDS}


@dataclass
class Work:
    """Records by their ids."""

    file: str
    codes: dict[str, Code] = field(default_factory=dict)
    coders: dict[str, Coder] = field(default_factory=dict)
    marks: dict[str, Mark] = field(default_factory=dict)
    deleted: set[str] = field(default_factory=set)
    """The marks that it is known to have had, and to have no longer."""
    left_out: Mapping[str, int] = field(default_factory=dict)
    """How many of each kind of thing the file has that a project cannot hold."""

    @classmethod
    def in_entries(cls, file: str, entries: Mapping[str, Any]) -> Work:
        """From a project's entries, which have been checked."""
        work = cls(file)
        for key, entry in entries.items():
            kind, _, id = key.removeprefix(PREFIX).partition("/")
            if key.startswith(PREFIX) and kind in KINDS:
                if entry["values"]:
                    work.add(id, KINDS[kind](**entry["values"]))
                else:
                    work.deleted.add(id)
        return work

    def add(self, id: str, record: Annotation) -> None:
        if isinstance(record, Code):
            self.codes[id] = record
        elif isinstance(record, Coder):
            self.coders[id] = record
        elif isinstance(record, Mark):
            self.marks[id] = record
