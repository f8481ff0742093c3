"""Taking another file's work into a project, which loses nothing of its own.

The two may have begun as one, so much of it may be here already. Codes are matched by id and then
by name, and keep the names and places that they have here. A later copy from the same colleague
brings what they have added, changed or deleted since.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import PurePath

from rtm._core.wording import listed, plural, shortened
from rtm.refi.study import derived_guid, qualified
from rtm_explorer.annotations import codes
from rtm_explorer.annotations.anchors import Finder, Span, digest_of
from rtm_explorer.annotations.codebook import Codebook, folded
from rtm_explorer.annotations.codes import Code, Coder, Coding, Memo
from rtm_explorer.annotations.intake import INTAKE_ID, Intake
from rtm_explorer.annotations.store import PREFIX, Annotation, Annotations
from rtm_explorer.pipeline.exchange.work import Mark, Work

_NAMES_LISTED = 8
_SHARE_IN_COMMON = 0.9
"""Two coders of one name are one person if so many of their codings agree to the second."""


@dataclass
class Outcome:
    added: Counter[str] = field(default_factory=Counter)
    """By kind."""
    new_codes: list[str] = field(default_factory=list)
    other_names: list[str] = field(default_factory=list)
    new_coders: list[str] = field(default_factory=list)
    n_changed: int = 0
    n_removed: int = 0
    n_remarks: int = 0
    n_known: int = 0
    n_unplaced: int = 0
    n_as_own: int = 0

    def sentences(self, work: Work) -> list[str]:
        added = [plural(self.added[kind], kind) for kind in ("code", "coding", "memo")]
        added = [each for each in added if not each.startswith("0")]
        lines = [
            (added, f"Added {listed(added)} from {work.file}."),
            (not added, f"{work.file} has no codes, codings or memos that are new."),
            (self.new_coders, f"New coders: {_some(self.new_coders)}."),
            (self.new_codes, f"New codes: {_some(self.new_codes)}."),
            (self.other_names, f"Your names for codes were kept: {_some(self.other_names)}."),
            (self.n_known, f"Taken in or made here before: {plural(self.n_known, 'coding')}."),
            (self.n_as_own, f"Made there under your own name: {self.n_as_own:,}."),
            (self.n_changed, f"Changed there since, and so here: {self.n_changed:,}."),
            (self.n_removed, f"Deleted there since, and so here: {self.n_removed:,}."),
            (
                self.n_remarks,
                f"Differing definitions and memos, kept in memos: {self.n_remarks:,}.",
            ),
            (
                self.n_unplaced,
                f"Of text that this project lacks, and so kept as unplaced: {self.n_unplaced:,}.",
            ),
            *((True, f"Left out: {kind}: {n:,}.") for kind, n in work.left_out.items()),
        ]
        return [line for is_due, line in lines if is_due]


def take_in(
    annotations: Annotations, work: Work, finder: Finder | None, is_colleagues: bool = False
) -> Outcome:
    """Within a transaction. With `finder`, marks are tied to the project's own documents."""
    merger = _Merger(annotations, work, finder)
    merger.merge()
    if is_colleagues:
        merger.remember()
    return merger.outcome


class _Merger:
    def __init__(self, annotations: Annotations, work: Work, finder: Finder | None) -> None:
        self.annotations, self.work, self.finder = annotations, work, finder
        self.here = Work.in_entries("", _prefixed(annotations, PREFIX))
        self.intake = annotations.get(Intake, INTAKE_ID)
        self.digests, self.same = dict(self.intake.digests), dict(self.intake.same)
        self.new: dict[str, Annotation] = {}
        self.outcome = Outcome()

    def merge(self) -> None:
        theirs = Codebook(self.work.codes)
        self._match_codes(theirs)
        marks = {id: self._in_this_project(mark) for id, mark in self.work.marks.items()}
        self._merge_coders(marks)
        self._merge_marks(marks)
        self._add_codes(theirs)
        self.annotations.add(self.new)
        self.outcome.added.update(record.kind for record in self.new.values())

    def remember(self) -> None:
        if (self.digests, self.same) != (self.intake.digests, self.intake.same):
            self.annotations.change(Intake, INTAKE_ID, digests=self.digests, same=self.same)

    def _own(self, id: str) -> str:
        return self.same.get(id, id)

    def _match_codes(self, theirs: Codebook) -> None:
        ours = Codebook(self.here.codes)
        by_place: dict[tuple[str, str], str] = {}
        for id, code in zip(ours.ids, ours.codes, strict=True):
            parent = self.here.codes.get(code.parent)
            for name in code.name, qualified(code.name, parent.name if parent else ""):
                by_place.setdefault((code.parent, folded(name)), id)
        # A code that one side has moved is still known by a name that only it has.
        by_label = {folded(label): id for id, label in zip(ours.ids, ours.labels, strict=True)}
        for id, code, label in zip(theirs.ids, theirs.codes, theirs.labels, strict=True):
            if self._own(id) not in ours.number:
                self.same.pop(id, None)
                twin = by_place.get((self._own(code.parent), folded(code.name)))
                moved = by_label.get(folded(label))
                twin = twin or (None if moved in theirs.number else moved)
                if twin and id not in ours.number:
                    self.same[id] = twin
            if self._own(id) in ours.number:
                self._complete_code(self._own(id), code)

    def _complete_code(self, id: str, theirs: Code) -> None:
        ours = self.here.codes[id]
        if folded(ours.name) != folded(theirs.name):
            self.outcome.other_names.append(f"“{ours.name}” (there “{theirs.name}”)")
        definition, memo = ours.definition or theirs.definition, ours.memo
        if theirs.definition.strip() not in definition:
            memo = self._with_remark(memo, theirs.definition, "Definition")
        memo = self._with_remark(memo, theirs.memo, "Memo")
        if (definition, memo) != (ours.definition, ours.memo):
            self._change(id, ours, definition=definition, memo=memo)

    def _add_codes(self, theirs: Codebook) -> None:
        """One that came before and was deleted since comes back only if a new coding needs it."""
        needed = {getattr(record, "code", "") for record in self.new.values()}
        for id, code in zip(theirs.ids[::-1], theirs.codes[::-1], strict=True):
            if self._own(id) not in self.here.codes and (id in needed or id not in self.digests):
                needed |= {id, code.parent}
        ours = Codebook(self.here.codes)
        after, colours = max((code.order for code in ours.codes), default=0), ours.unused_colours()
        for id, code in zip(theirs.ids, theirs.codes, strict=True):
            if id in needed and self._own(id) not in ours.number:
                place = {"parent": self._own(code.parent), "order": after + code.order}
                self.new[id] = code.model_copy(
                    update=place | {"colour": code.colour or next(colours)}
                )
                self.outcome.new_codes.append(f"“{code.name}”")
            self.digests.setdefault(id, "")

    def _merge_coders(self, marks: dict[str, Mark]) -> None:
        """Another program gives a coder a new id, and two people may share a default name."""
        names = codes.coder_names(self.annotations)
        ours, theirs = _signatures(self.here.marks), _signatures(marks)
        active = {mark.coder for mark in marks.values()}
        for id, coder in self.work.coders.items():
            if self._own(id) in names or (self.here.coders and id not in active):
                continue
            self.same.pop(id, None)
            namesakes = [own for own, name in names.items() if coder.name and coder.name in name]
            if twin := next((own for own in namesakes if _are_one(ours[own], theirs[id])), None):
                self.same[id] = twin
                continue
            name = coder.name
            while name in names.values():
                name += f" ({PurePath(self.work.file).stem})"
            began = max(coder.time, after_all(self.here.coders.values()))
            self.new[id] = Coder(name=name, time=began, extra=coder.extra)
            names[id] = name or f"Coder {len(names) + 1}"
            self.outcome.new_coders.append(names[id])

    def _merge_marks(self, marks: dict[str, Mark]) -> None:
        here, outcome, own = self.here, self.outcome, codes.own_coder(self.annotations)
        by_content = {_content(mark): id for id, mark in here.marks.items()}
        visitors = {mark.coder for id, mark in here.marks.items() if id in self.digests}
        local_coders = here.coders.keys() - visitors
        for their_id, given in marks.items():
            mark = given.model_copy(update={"coder": self._own(given.coder)})
            digest = digest_of(repr(self.work.marks[their_id].model_dump(exclude={"time"})))
            # Some programs' ids are distinct only within one file.
            is_taken = (
                not isinstance(mark, Memo) and here.marks.get(their_id, mark).coder != mark.coder
            )
            id = derived_guid(their_id, mark.coder) if is_taken else their_id
            own_id = id if id in here.marks else by_content.get(_content(mark), "")
            was_deleted = id in here.deleted and (id in self.digests or mark.coder in local_coders)
            if not (own_id or was_deleted):
                self.new[id], self.digests[id] = mark, digest
                outcome.n_unplaced += not self._has_place(mark)
                outcome.n_as_own += bool(own) and mark.coder == own
                continue
            outcome.n_known += isinstance(mark, Coding)
            if own_id and self.digests.get(id) != digest:
                self._update(own_id, mark, is_theirs=id in self.digests)
                if id in self.digests:
                    self.digests[id] = digest
        for id in self.work.deleted & self.digests.keys() & here.marks.keys():
            self.annotations.remove(type(here.marks[id]), id)
            outcome.n_removed += 1

    def _update(self, id: str, theirs: Mark, is_theirs: bool) -> None:
        """Their own mark follows their changes. To one of ours they can only add a remark."""
        ours = self.here.marks[id]
        written = "text" if isinstance(ours, Memo) else "memo"
        if type(ours) is not type(theirs):
            return
        if is_theirs:
            followed = {"span", "code", "title", written} & type(ours).model_fields.keys()
            if any(getattr(ours, name) != getattr(theirs, name) for name in followed):
                self._change(id, ours, **{name: getattr(theirs, name) for name in followed})
                self.outcome.n_changed += 1
        elif isinstance(ours, Coding | Memo):
            before = getattr(ours, written)
            if (after := self._with_remark(before, getattr(theirs, written), "Memo")) != before:
                self._change(id, ours, **{written: after})

    def _change(self, id: str, record: Annotation, **fields: object) -> None:
        self.annotations.change(type(record), id, **fields)

    def _with_remark(self, memo: str, remark: str, what: str) -> str:
        if remark.strip() in memo:
            return memo
        self.outcome.n_remarks += 1
        if what == "Memo" and memo.strip() in remark:
            return remark
        return f"{memo}\n\n{what} in {self.work.file}: {remark}".lstrip()

    def _in_this_project(self, mark: Mark) -> Mark:
        update: dict[str, object] = {"span": mark.span and self._on_same_text(mark.span)}
        if not isinstance(mark, Memo):
            update["code"] = self._own(mark.code)
        return mark.model_copy(update=update)

    def _on_same_text(self, span: Span) -> Span:
        """Another program, or another upload, may give a document another name."""
        finder, anchor = self.finder, span.anchor
        if finder is None:
            return span
        index = finder.own_document(anchor)
        if index is None and len(found := finder.with_digest(anchor.digest)) == 1:
            index = found[0]
        if index is None:
            return span
        return span.model_copy(update={"anchor": finder.anchor(index, anchor.offset)})

    def _has_place(self, mark: Mark) -> bool:
        return not (self.finder and mark.span) or bool(self.finder.locate(mark.span.anchor))


def after_all(coders: Iterable[Coder]) -> float:
    """A time at which another coder can begin, such that the numbered ones keep their numbers."""
    return max((math.nextafter(coder.time, math.inf) for coder in coders), default=0)


def _prefixed(annotations: Annotations, prefix: str) -> dict[str, object]:
    return {prefix + key: entry for key, entry in annotations.project.items(prefix).items()}


def _content(mark: Mark) -> Hashable:
    """What makes two marks one, whatever their ids."""
    place = mark.span and (mark.span.anchor.document, mark.span.anchor.offset, mark.span.length)
    if isinstance(mark, Memo):
        return place, mark.text or mark.title
    return place, mark.kind, mark.code, mark.coder


def _signatures(marks: dict[str, Mark]) -> defaultdict[str, set[Hashable]]:
    """By coder, where, what and when they coded."""
    found: defaultdict[str, set[Hashable]] = defaultdict(set)
    for mark in marks.values():
        if isinstance(mark, Coding) and mark.time:
            anchor = mark.span.anchor
            found[mark.coder].add((anchor.document, anchor.offset, mark.code, int(mark.time)))
    return found


def _are_one(ours: set[Hashable], theirs: set[Hashable]) -> bool:
    return len(ours & theirs) >= max(_SHARE_IN_COMMON * min(len(ours), len(theirs)), 1)


def _some(names: list[str]) -> str:
    shown = [shortened(name, 120) for name in names[:_NAMES_LISTED]]
    return listed(shown + [f"{len(names) - len(shown):,} more"] * (len(names) > len(shown)))
