"""A project's codebook, and its codings as they fall in the current text."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rtm._core.arrays import Bools, Floats, Ints
from rtm._core.memo import lazy_property, remembered
from rtm.errors import InputError
from rtm.explore.covers import Cover
from rtm_explorer.annotations import codes
from rtm_explorer.annotations.anchors import finder_of
from rtm_explorer.annotations.codebook import Codebook
from rtm_explorer.annotations.codes import MAKERS, Coding, Maker, Rejection
from rtm_explorer.annotations.placing import NOWHERE, Placed, Placing
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.pipeline.analysis import Analysis

if TYPE_CHECKING:
    from rtm.corpus import Corpus


@dataclass(frozen=True)
class Codings:
    """Arrays with a row for each coding, in reading order. Index it as you would an array.

    One that spans several documents, as it may after a change of units, has a row in each.
    """

    document: Ints
    start: Ints
    stop: Ints
    """The coded text is `corpus.documents[document].text[start:stop]`."""
    code: Ints
    """Its number in the codebook."""
    coder: Ints
    """Their place among `CodedText.coders`, or -1 if nobody is named."""
    maker: Ints
    """A place among `MAKERS`."""
    ids: NDArray[np.object_]
    details: NDArray[np.object_]

    def __len__(self) -> int:
        return len(self.document)

    def __getitem__(self, rows: Ints | Bools | slice) -> Codings:
        return Codings(*(getattr(self, field.name)[rows] for field in fields(self)))

    def in_document(self, document: int) -> Codings:
        return self[slice(*np.searchsorted(self.document, [document, document + 1]))]

    def with_code(self, numbers: Collection[int]) -> Codings:
        return self[np.isin(self.code, list(numbers))]

    def made_by(self, maker: Maker) -> Codings:
        return self[self.maker == list(MAKERS).index(maker)]

    def distinct(self) -> Codings:
        """One row for each coding."""
        return self[~pd.Index(self.ids, object).duplicated()]

    def cover(self) -> Cover:
        return Cover.of(self.document, self.start, self.stop)


class NewCoding(NamedTuple):
    document: int
    start: int
    stop: int
    code: str
    """Its id."""
    fields: Mapping[str, Any] = {}
    """Any others of a `Coding`. The coder is whoever codes here, and the time is now."""
    id: str = ""


class CodedText:
    """What the project holds when each part is first asked for. Make another after a change."""

    def __init__(self, annotations: Annotations, corpus: Corpus, only: str | None = None) -> None:
        """With `only`, the id of a coder, `codings` and `rejections` leave out the others'."""
        self.annotations, self.corpus, self._only = annotations, corpus, only
        self._every: dict[type, Codings] = {}

    @classmethod
    def of(cls, analysis: Analysis) -> CodedText:
        return cls(Annotations(analysis.project), analysis.corpus)

    @classmethod
    def on_show(cls, analysis: Analysis) -> CodedText:
        """What whoever codes here has chosen to see."""
        annotations = Annotations(analysis.project)
        only = codes.own_coder(annotations) if codes.works_alone(annotations) else None
        return cls(annotations, analysis.corpus, only)

    @lazy_property
    def codebook(self) -> Codebook:
        return Codebook.of(self.annotations)

    @lazy_property
    def coders(self) -> dict[str, str]:
        """Their names by their ids."""
        return codes.coder_names(self.annotations)

    @lazy_property
    def codings(self) -> Codings:
        """Those that have a place."""
        return self._shown(Coding)

    @lazy_property
    def rejections(self) -> Codings:
        return self._shown(Rejection)

    @lazy_property
    def counts(self) -> Ints:
        """How many passages each code has, without those below it.

        Codings that overlap, as two coders' do, make one passage.
        """
        rows, n_documents = self.codings, len(self.corpus)
        # As if each code had a copy of the documents to itself.
        apart = Cover.of(rows.code * n_documents + rows.document, rows.start, rows.stop)
        return np.bincount(apart.documents // n_documents, minlength=len(self.codebook))

    def cover(self, numbers: Iterable[int]) -> Cover:
        """The text that has any of these codes, or of those below them."""
        codings, is_wanted = self.codings, np.zeros(len(self.codebook), np.bool_)
        for code in numbers:
            is_wanted[self.codebook.family(code)] = True
        rows = np.flatnonzero(is_wanted[codings.code])
        return Cover.of(codings.document[rows], codings.start[rows], codings.stop[rows])

    def shares(self, numbers: Iterable[int], starts: Ints) -> Floats:
        """Consecutive spans of tokens by codes: the share that is covered. 0 for an empty span."""
        covers = (self.cover([code]) for code in numbers)
        words = np.column_stack([cover.tokens_between(self.corpus, starts) for cover in covers])
        return words / np.diff(starts).clip(1)[:, None]

    @lazy_property
    def unplaced(self) -> dict[str, Coding]:
        """By id, those whose text or code is not here."""
        every = self.every(Coding)
        return self.annotations.some(Coding, every.ids[~_has_place(every)].tolist())

    def count_unplaced(self) -> int:
        return int(np.count_nonzero(~_has_place(self.every(Coding))))

    def records(self, codings: Codings) -> list[Coding]:
        """For each row, all that is stored, such as its memo and time."""
        found = self.annotations.some(Coding, codings.ids.tolist())
        return [found.get(id, Coding()) for id in codings.ids]

    def every(self, kind: type[Coding | Rejection]) -> Codings:
        """With no place, a row's document is `NOWHERE`. With no code, its code is -1."""
        if kind not in self._every:
            self._every[kind] = self._read(kind)
        return self._every[kind]

    def _read(self, kind: type[Coding | Rejection]) -> Codings:
        placing = _placing(self.corpus, self.annotations.project.id, kind)
        placed = placing.now(self.annotations)
        rows, texts = placed.rows, np.array(placed.texts, object)
        return Codings(
            **{name: np.ascontiguousarray(rows[name]) for name in ("document", "start", "stop")},
            code=_numbered(placed, "code", self.codebook.ids),
            coder=_numbered(placed, "coder", list(self.coders)),
            maker=_numbered(placed, "made_by", list(MAKERS)).clip(0),  # A blank is the first.
            ids=texts[rows["id"]],
            details=texts[rows["detail"]],
        )

    def add(
        self,
        new: Iterable[NewCoding],
        kind: type[Coding | Rejection] = Coding,
        repeats: bool = True,
    ) -> int:
        """Store them, within a `codes.step`, and say how many.

        One is left out if its coder has given that code to that very text, unless it has an id of
        its own and `repeats` are allowed.
        """
        finder, now, wanted = finder_of(self.corpus), time.time(), list(new)
        current = CodedText(self.annotations, self.corpus)
        needs_coder = any("coder" not in each.fields for each in wanted)
        defaults = {"coder": needs_coder and codes.ensure_coder(self.annotations), "time": now}
        known, records = current._known(kind, wanted), {}
        for document, start, stop, code, given, id in wanted:
            if not 0 <= start < stop <= len(self.corpus.documents[document].text):
                raise InputError("There is no text there to code.")
            current.codebook.require(code)
            values = {**defaults, **given}
            key = (document, start, stop, code, values["coder"])
            if (id and repeats) or key not in known:
                known.add(key)
                span = finder.span(document, start, stop)
                records[id or codes.new_id()] = kind(span=span, code=code, **values)
        self.annotations.add(records)
        return len(records)

    def _shown(self, kind: type[Coding | Rejection]) -> Codings:
        placed = _placed(self.every(kind))
        if self._only is None:
            return placed
        return placed[np.isin(placed.coder, np.flatnonzero([c == self._only for c in self.coders]))]

    def _known(
        self, kind: type[Coding | Rejection], wanted: Sequence[NewCoding]
    ) -> set[tuple[Any, ...]]:
        there = _placed(self.every(kind))
        there = there[np.isin(there.start, [each.start for each in wanted])]
        code_ids, coder_ids = self.codebook.ids, [*self.coders, ""]
        columns = (there.document, there.start, there.stop, there.code, there.coder)
        return {
            (document, start, stop, code_ids[code], coder_ids[coder])
            for document, start, stop, code, coder in np.column_stack(columns).tolist()
        }


@remembered
def _placing(corpus: Corpus, project_id: str, kind: type[Coding | Rejection]) -> Placing:
    return Placing(kind, finder_of(corpus))


def _numbered(placed: Placed, column: str, ids: Sequence[str]) -> Ints:
    numbers = np.full(len(placed.texts), -1)
    for number, id in enumerate(ids):
        if (place := placed.places.get(id, len(numbers))) < len(numbers):
            numbers[place] = number
    return numbers[placed.rows[column]]


def _has_place(codings: Codings) -> Bools:
    return (codings.document != NOWHERE) & (codings.code >= 0)


def _placed(codings: Codings) -> Codings:
    has_place = _has_place(codings)
    return codings if has_place.all() else codings[has_place]
