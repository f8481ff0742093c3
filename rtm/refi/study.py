"""What a REFI-QDA file holds, as plain records. Offsets are code points, and times are seconds."""

import uuid
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from rtm.document import Document

_NAMESPACE = uuid.UUID("5d0c2b9e-7f43-4c0a-9a57-3e1f6b8d24c1")


@dataclass
class Code:
    guid: str
    name: str
    parent: str = ""
    colour: str = ""
    definition: str = ""
    memo: str = ""
    is_codable: bool = True


@dataclass(slots=True)
class Coding:
    guid: str
    document: int
    start: int
    stop: int
    code: str
    user: str = ""
    time: float = 0
    memo: str = ""
    title: str = ""
    """Of the passage. Without one, it is known by its first words."""


@dataclass
class Note:
    """On the project, on a document, or on a passage if `stop` is past `start`."""

    guid: str
    title: str
    text: str
    user: str = ""
    time: float = 0
    document: int | None = None
    start: int = 0
    stop: int = 0


@dataclass
class Study:
    name: str = ""
    documents: list[Document] = field(default_factory=list)
    finished: set[int] = field(default_factory=set)
    """The documents whose dates and turns came with them. Others' are still to be found."""
    date_column: str | None = None
    users: dict[str, str] = field(default_factory=dict)
    """Names by GUID."""
    codes: list[Code] = field(default_factory=list)
    """Each before its children."""
    codings: list[Coding] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    private: dict[str, Any] = field(default_factory=dict)
    """JSON that the standard has no place for. Other programs pass over it."""
    left_out: Counter[str] = field(default_factory=Counter)
    """How many of each kind of thing the file had that a study cannot hold."""
    remarks: list[str] = field(default_factory=list)
    """On what was kept in another form."""


def derived_guid(*parts: object) -> str:
    """The same for the same parts, so that a second export names things as the first did."""
    return str(uuid.uuid5(_NAMESPACE, ascii(parts)))


def qualified(name: str, parent: str) -> str:
    """What other programs are given as the name of a code that has a namesake."""
    return f"{name} ({parent})"


class DistinctNames:
    """Numbers a name that it has given before: "a", "a (2)", "a (3)"."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def __call__(self, wanted: str) -> str:
        name = wanted
        while name in self._uses:
            self._uses[wanted] += 1
            name = f"{wanted} ({self._uses[wanted]})"
        self._uses[name] = 1
        return name


@lru_cache(4096)
def as_guid(written: str) -> str:
    """In one spelling. Programs differ in case and braces, and some ids are no GUIDs at all."""
    try:
        return str(uuid.UUID(written.strip()))
    except ValueError:
        return derived_guid(written) if written else ""
