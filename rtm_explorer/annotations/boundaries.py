"""The user's boundaries, labels and notes, and the suggestions that a corrected document keeps.

Everything here is at a character offset, so no preparation or model moves it.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from typing import Literal, NamedTuple

from pydantic import PositiveInt

from rtm_explorer.annotations.anchors import QUOTE_LENGTH, Anchor, Finder
from rtm_explorer.annotations.store import Annotation, Annotations, Unplaced

Scope = Literal["text", "joined"]
"""What a record is about: the project's text, or the two pasted on Changes. Its id starts so."""


class Boundary(Annotation):
    """The start of a segment that the user has touched. At offset 0 it only names segment 1."""

    kind = "boundary"

    anchor: Anchor = Anchor()
    origin: Anchor | None = None
    """The suggestion that it was, unless the user placed it."""
    is_removed: bool = False
    label: str = ""
    note: str = ""

    @property
    def is_written_on(self) -> bool:
        return bool(self.label or self.note)


class Cutting(Annotation):
    """Where one document's suggested boundaries come from."""

    kind = "cutting"

    anchor: Anchor = Anchor()
    """The document's start."""
    count: PositiveInt | None = None
    """The number of segments asked for."""
    method: str = ""
    """Set by the first correction, to the method then shown. Until then, the settings decide."""
    suggestions: tuple[Anchor, ...] = ()
    """What that method was suggesting."""


KINDS = (Boundary, Cutting)


class Record(NamedTuple):
    id: str
    boundary: Boundary


@dataclass
class Corrected:
    """What the user has done to one document, by offsets into it."""

    own: dict[int, Record] = field(default_factory=dict)
    removed: dict[int, Record] = field(default_factory=dict)
    origins: dict[str, int] = field(default_factory=dict)
    """By a boundary's id, the suggestion that it has used up."""
    ids: list[str] = field(default_factory=list)
    """Of every boundary that lies here, shown or not."""
    cuttings: list[str] = field(default_factory=list)
    cutting: Cutting = field(default_factory=Cutting)
    kept: list[int] | None = None
    """The suggestions that stay as they are. None while they follow the settings."""

    def __bool__(self) -> bool:
        return bool(self.own or self.removed or self.cutting.count or self.cutting.method)

    @property
    def judged(self) -> set[int]:
        """The places at which nothing more is suggested."""
        return {*self.own, *self.removed, *self.origins.values()} - {0}


class Corrections:
    """All of a scope's records, as they fall in the documents of `finder`."""

    def __init__(self, annotations: Annotations, finder: Finder, scope: Scope) -> None:
        self.finder, self.scope = finder, scope
        self.documents: defaultdict[int, Corrected] = defaultdict(Corrected)
        self.unplaced: dict[str, Boundary] = {}
        self._boundaries = annotations.of(Boundary, f"{scope}/")
        # What was made in this very reading takes precedence over what is carried into it.
        for id in sorted(self._boundaries, key=lambda id: self._is_carried(self._boundaries[id])):
            self._place(id, self._boundaries[id])
        cuttings = annotations.of(Cutting, f"{scope}/")
        for id in sorted(cuttings, key=lambda id: self._is_carried(cuttings[id])):
            self._apply(id, cuttings[id])

    def of(self, document: int) -> Corrected:
        return self.documents.get(document, Corrected())

    def document_id(self, document: int) -> str:
        """Of its `Cutting`, and of its steps to undo."""
        return f"{self.scope}/{self.finder.anchor(document, 0).document_key}"

    def unused_id(self, document_id: str, offset: int) -> str:
        """For a boundary that has no record yet. Every tab arrives at the same."""
        ids = (f"{document_id}-{offset}-{serial}" for serial in count())
        return next(id for id in ids if id not in self._boundaries)

    def listed_unplaced(self) -> dict[str, Unplaced]:
        """By id, the boundaries with no place in this reading. Those with writing come first."""
        rows = sorted(
            self.unplaced.items(),
            key=lambda r: (not r[1].is_written_on, r[1].anchor.document, r[1].anchor.offset),
        )
        return {
            id: Unplaced(
                "Boundary", old.label, old.note, old.anchor.document, _old_text(old.anchor)
            )
            for id, old in rows
        }

    def _is_carried(self, record: Boundary | Cutting) -> bool:
        return self.finder.own_document(record.anchor) is None

    def _place(self, id: str, boundary: Boundary) -> None:
        if boundary.origin and (origin := self.finder.locate(boundary.origin)):
            self.documents[origin.document].origins[id] = origin.offset
        says_nothing = boundary.anchor.offset == 0 and not boundary.is_written_on
        if position := self.finder.locate(boundary.anchor):
            corrected = self.documents[position.document]
            places = corrected.removed if boundary.is_removed else corrected.own
            if says_nothing or position.offset not in places:
                corrected.ids.append(id)
                if not says_nothing:
                    places[position.offset] = Record(id, boundary)
                return
        if not (boundary.is_removed or says_nothing):
            self.unplaced[id] = boundary

    def _apply(self, id: str, cutting: Cutting) -> None:
        """It follows a document that was renamed or decoded afresh, but not one split or joined."""
        finder, anchor = self.finder, cutting.anchor
        found = [at for at in map(finder.locate, (anchor, *cutting.suggestions)) if at]
        if not found:
            return
        index = found[0].document
        if anchor.document != finder.documents[index].id and anchor.digest != finder.digest(index):
            return
        corrected = self.documents[index]
        if not corrected.cuttings:
            corrected.cutting = cutting
            if cutting.method:
                corrected.kept = sorted({at.offset for at in found if at.document == index} - {0})
        corrected.cuttings.append(id)


def _old_text(anchor: Anchor) -> str:
    if not anchor.quote:
        return f"(Character {anchor.offset + 1:,}. Its text is not in the project.)"
    return " ".join(anchor.quote.split()) + "…" * (len(anchor.quote) == QUOTE_LENGTH)
