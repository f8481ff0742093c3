"""Taking the user's corrections along when files are added, replaced or removed.

Documents may be renamed and renumbered by the change, and a new file may repeat an old one's text.
So each correction is tied to its document's successor now, while both readings are at hand. One
whose document has gone stays, unplaced, without the text that it quoted. It finds its place again
when that document returns.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from rtm_explorer.annotations import codes
from rtm_explorer.annotations.anchors import Anchor, Finder, Span, Stretch
from rtm_explorer.annotations.boundaries import Boundary, Cutting
from rtm_explorer.annotations.rewording import Rewording
from rtm_explorer.annotations.store import UNDO_PREFIX, Annotations

_SCOPE = "text/"
# A shorter text may stand in another file by chance, as "Yes" does among a survey's answers.
_DISTINCTIVE_LENGTH = 80


class Edition(NamedTuple):
    """A project's documents, before or after the change."""

    finder: Finder
    uploads: Sequence[str | None]
    """The name of the file that each came from, where that is known."""


class Succession:
    """Which document after the change each earlier one is."""

    def __init__(self, before: Edition, after: Edition) -> None:
        self._old, self._new = before.finder, after.finder
        self.same: dict[int, int] = {}
        """Those whose text is unchanged."""
        for key in (_name_in_file, _text_in_file, _name_and_text, _long_text):
            self.same |= _paired(before, after, key, self.same)
        self._edited = _paired(before, after, _place_in_file, self.same)
        self._rewordings: dict[int, Rewording] = {}
        arrived = set(range(len(after.uploads))) - set(self.same.values())
        self._arrivals = Finder(self._new.documents, arrived)
        self._files_gone = {
            self._old.anchor(index, 0).file
            for index in range(len(before.uploads))
            if index not in self.same
        }

    def successor(self, document: int) -> int | None:
        return self.same.get(document, self._edited.get(document))

    def carry(self, annotations: Annotations) -> None:
        for id, boundary in annotations.of(Boundary, _SCOPE).items():
            anchor, origin = self._moved(boundary.anchor), boundary.origin
            origin = origin and self._moved(origin)
            if (anchor, origin) != (boundary.anchor, boundary.origin):
                annotations.change(Boundary, id, anchor=anchor, origin=origin)
        self._carry_cuttings(annotations)
        self._carry_spans(annotations)
        unchanged = {
            key
            for old, new in self.same.items()
            if (key := self._old.anchor(old, 0).document_key)
            == self._new.anchor(new, 0).document_key
        }
        prefix, project = UNDO_PREFIX + _SCOPE, annotations.project
        project.update({prefix + key: None for key in project.items(prefix).keys() - unchanged})

    def _carry_cuttings(self, annotations: Annotations) -> None:
        """A cutting's id follows its document's name and text, and two documents may swap those."""
        moved = {}
        for id, cutting in annotations.of(Cutting, _SCOPE).items():
            anchor = self._moved(cutting.anchor)
            suggestions = tuple(map(self._moved, cutting.suggestions))
            if (anchor, suggestions) != (cutting.anchor, cutting.suggestions):
                annotations.remove(Cutting, id)
                fields = dict(cutting) | {"anchor": anchor, "suggestions": suggestions}
                moved[_SCOPE + anchor.document_key] = fields
        for id, fields in moved.items():
            annotations.change(Cutting, id, **fields)

    def _carry_spans(self, annotations: Annotations) -> None:
        for kind in codes.SPANNED:
            moved = {
                id: {"span": span}
                for id, record in annotations.of(kind).items()
                if record.span and (span := self._moved_span(record.span)) != record.span
            }
            annotations.change_each(kind, moved)
        if self._files_gone:
            codes.forget_steps(annotations)

    def _moved_span(self, span: Span) -> Span:
        old = self._old.stretches(span)
        if old and all(each.document in self.same for each in old):
            new = [each._replace(document=self.same[each.document]) for each in old]
            if self._new.stretches(span) == new:
                return span
        elif returned := self._returned(span.anchor):
            whole = self._new.span(*returned, returned[1] + span.length)
            return whole.model_copy(update={"ending": span.ending or whole.ending})
        else:
            new = self._arrivals.stretches(span) or self._reworded(old)
        if len(new) == 1:
            return self._new.span(*new[0])
        if new:
            return span.model_copy(update={"anchor": self._new.anchor(*new[0][:2])})
        if old or span.anchor.file in self._files_gone:
            return Span(anchor=_without_text(span.anchor), length=span.length)
        return span

    def _reworded(self, old: list[Stretch]) -> list[Stretch]:
        """Its place in a corrected document, though the correction may lie in it or beside it."""
        if len(old) != 1 or (new := self._edited.get(old[0].document)) is None:
            return []
        document, start, stop = old[0]
        if document not in self._rewordings:
            texts = self._old.documents[document].text, self._new.documents[new].text
            self._rewordings[document] = Rewording(*texts)
        moved = self._rewordings[document].moved(start, stop)
        return [Stretch(new, *moved)] if moved else []

    def _moved(self, anchor: Anchor) -> Anchor:
        old = self._old.locate(anchor)
        if old and old.document in self.same:
            place = self.same[old.document], old.offset
            return anchor if self._new.locate(anchor) == place else self._new.anchor(*place)
        if old and old.offset == 0 and old.document in self._edited:
            return self._new.anchor(self._edited[old.document], 0)
        if found := self._returned(anchor) or self._arrivals.locate(anchor):
            return self._new.anchor(*found)
        if old or anchor.file in self._files_gone:
            return _without_text(anchor)
        return anchor

    def _returned(self, anchor: Anchor) -> tuple[int, int] | None:
        """Its place in a new document with the very same text, under whatever name."""
        found = self._arrivals.with_digest(anchor.digest)
        if len(found) != 1:
            return None
        is_long = len(self._new.documents[found[0]].text) >= _DISTINCTIVE_LENGTH
        is_own = self._new.anchor(found[0], 0).file == anchor.file
        return (found[0], anchor.offset) if is_long or is_own else None


def _without_text(anchor: Anchor) -> Anchor:
    return anchor.model_copy(update={"before": "", "quote": ""})


Key = Callable[[Edition, int], Hashable]
"""What two documents must have in common to be one. None if that cannot be said of this one."""


def _paired(before: Edition, after: Edition, key: Key, done: dict[int, int]) -> dict[int, int]:
    """Of those not yet paired, those with equal keys, in their order."""
    taken = set(done.values())
    waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for index in range(len(after.uploads)):
        if index not in taken and (value := key(after, index)) is not None:
            waiting[value].append(index)
    return {
        index: equals.popleft()
        for index in range(len(before.uploads))
        if index not in done and (equals := waiting.get(key(before, index)))
    }


def _name_in_file(edition: Edition, index: int) -> Hashable:
    return edition.uploads[index], _name_and_text(edition, index)


def _text_in_file(edition: Edition, index: int) -> Hashable:
    return edition.uploads[index], edition.finder.digest(index)


def _name_and_text(edition: Edition, index: int) -> Hashable:
    return edition.finder.documents[index].id, edition.finder.digest(index)


def _long_text(edition: Edition, index: int) -> Hashable:
    is_long = len(edition.finder.documents[index].text) >= _DISTINCTIVE_LENGTH
    return edition.finder.digest(index) if is_long else None


def _place_in_file(edition: Edition, index: int) -> Hashable:
    return edition.uploads[index], edition.finder.documents[index].id
