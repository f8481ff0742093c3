"""Where two of a project's coders agree and differ, and the settling of a difference.

Settling never changes the figures, which are those of the independent coding. A coding that stands
is given again by the coder "Agreed". One that falls is removed, and leaves a rejection that counts
here in its place.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import Literal, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from rtm import explore
from rtm._core.arrays import Bools, Ints, distinct
from rtm._core.memo import lazy_property
from rtm._core.wording import plural
from rtm.explore.covers import positions
from rtm.refi.study import derived_guid
from rtm_explorer.annotations import codes
from rtm_explorer.annotations.anchors import Stretch, finder_of
from rtm_explorer.annotations.codes import Code, Coder, Coding, Memo, Rejection
from rtm_explorer.pipeline.coding import CodedText, Codings, NewCoding
from rtm_explorer.pipeline.exchange.merging import after_all
from rtm_explorer.pipeline.items import Unit, items_of, trimmed, units_for
from rtm_explorer.storage.project import Project

Option = TypeVar("Option")
Scope = Literal["both", "all"]

AGREED = derived_guid("agreed")
"""The id of the coder who stands for what the coders have settled."""
SETTLED = "settled"
"""The `detail` of the rejection that a fallen coding leaves."""
SCOPES: dict[Scope, str] = {"both": "Documents that both coded", "all": "All documents"}
UNIT_KEY, SCOPE_KEY = "agreement-unit", "agreement-scope"
"""The project's entries for the user's choices."""
COLUMNS = (
    *("first_coder", "second_coder", "code", "unit", "units", "documents"),
    *("both", "only_first", "only_second", "neither", "agreement", "kappa", "alpha"),
)

_SHARED_ENOUGH = 0.5


class Difference(NamedTuple):
    """One coder gave a code to an item, and the other did not."""

    item: int
    code: int
    coder: int
    """Who gave it, by their place among `CodedText.coders`."""
    verdict: Literal["open", "kept", "removed"]


class Comparison:
    """Of two coders, given by their places among `text.coders`.

    An item has a code if a coding reaches into it. A code does not stand for those below it.
    """

    def __init__(self, text: CodedText, first: int, second: int) -> None:
        self.text, self.coders = text, (first, second)
        self.names = [list(text.coders.values())[coder] for coder in self.coders]
        project, offered = text.annotations.project, units_for(text.corpus)
        self.unit: Unit = _chosen(project, UNIT_KEY, offered) or offered[0]
        self.items = items_of(text.corpus, self.unit)
        self._fallen = _fallen(text)
        self._given = [
            distinct(
                *(self._keys(rows[rows.coder == coder]) for rows in (text.codings, self._fallen))
            )
            for coder in self.coders
        ]
        documents = self.items.cover.documents
        coded = [distinct(documents[keys % len(self.items)]) for keys in self._given]
        shared = np.intersect1d(coded[0], coded[1])
        self.scope: Scope = _chosen(project, SCOPE_KEY, list(SCOPES)) or self._usual_scope(coded)
        self._is_compared = np.isin(documents, shared) | (self.scope == "all")
        self.n_units = int(self._is_compared.sum())
        self.n_documents = len(distinct(documents[self._is_compared]))

    @property
    def basis(self) -> str:
        """What was counted, in words."""
        units = plural(self.n_units, self.unit)
        if self.scope == "all":
            return f"all {units}"
        if self.unit == "document" and self.n_units == self.n_documents:
            return f"the {units} that both coded"
        return f"the {units} of the {plural(self.n_documents, 'document')} that both coded"

    @lazy_property
    def table(self) -> pd.DataFrame:
        """A row for each code that either used, and a last for all together."""
        paths, places = self.text.codebook.paths, np.cumsum(self._is_compared) - 1
        pairs = [np.divmod(self._compared(keys), len(self.items)) for keys in self._given]
        used = distinct(pairs[0][0], pairs[1][0]).tolist()
        first, second = (
            {code: places[items[slice(*own.searchsorted([code, code + 1]))]] for code in used}
            for own, items in pairs
        )
        table = explore.agreement(first, second, self.n_units)
        table["code"] = [*(paths[code] for code in used), table["code"].iloc[-1]]
        return table.assign(
            first_coder=self.names[0],
            second_coder=self.names[1],
            unit=self.unit,
            units=self.n_units,
            documents=self.n_documents,
        )[list(COLUMNS)]

    @lazy_property
    def differences(self) -> list[Difference]:
        """In reading order."""
        text = self.text
        kept, found = self._keys(text.codings[is_agreed(text)]), []
        for coder, own, other in zip(self.coders, self._given, self._given[::-1], strict=True):
            keys = self._compared(np.setdiff1d(own, other))
            stands = np.isin(keys, self._keys(text.codings[text.codings.coder == coder]))
            verdicts = np.select([np.isin(keys, kept), stands], ["kept", "open"], "removed")
            own_codes, items = np.divmod(keys, len(self.items))
            rows = zip(items.tolist(), own_codes.tolist(), verdicts.tolist(), strict=True)
            found += [Difference(item, code, coder, verdict) for item, code, verdict in rows]
        return sorted(found)

    def codings_in(self, item: int) -> Codings:
        document, start, stop = self.items.stretch(item)
        rows = self.text.codings.in_document(document)
        return rows[(rows.start < stop) & (rows.stop > start)]

    def settle(self, difference: Difference, is_kept: bool) -> None:
        """Within the item alone: the rest of a longer coding stays as it is."""
        text, (_, first, last) = self.text, self.items.stretch(difference.item)
        code, rows = text.codebook.ids[difference.code], self.codings_in(difference.item)
        rows = rows[(rows.code == difference.code) & (rows.coder == difference.coder)]
        spans = [Stretch(*each) for each in np.c_[rows.document, rows.start, rows.stop].tolist()]
        inside = [Stretch(d, max(start, first), min(stop, last)) for d, start, stop in spans]
        name = text.codebook.labels[difference.code]
        with codes.step(text.annotations, f"settle a disagreement on “{name}”"):
            if is_kept:
                if AGREED not in text.coders:
                    began = after_all(text.annotations.of(Coder).values())
                    text.annotations.add({AGREED: Coder(name="Agreed", time=began)})
                text.add(NewCoding(*each, code, {"coder": AGREED}) for each in inside)
                return
            for id, span, part, record in zip(
                rows.ids, spans, inside, text.records(rows), strict=True
            ):
                self._cut(id, record, span, part)
                fields = {"coder": record.coder, "detail": SETTLED}
                text.add([NewCoding(*part, code, fields, codes.new_id())], Rejection)

    def _cut(self, id: str, record: Coding, span: Stretch, part: Stretch) -> None:
        """Take `part` out of a coding. If nothing is left, its memo stays on the text."""
        annotations, corpus = self.text.annotations, self.text.corpus
        finder = finder_of(corpus)
        sides = (span._replace(stop=part.start), span._replace(start=part.stop))
        others = [each for each in finder.stretches(record.span) if each != span]
        parts = [trimmed(corpus, each) for each in (*others, *sides)]
        left = [finder.span(*each) for each in parts if each.start < each.stop]
        if left:
            annotations.change(Coding, id, span=left[0])
            rest = (record.model_copy(update={"span": each, "memo": ""}) for each in left[1:])
            annotations.add({codes.new_id(): each for each in rest})
            return
        annotations.remove(Coding, id)
        if record.memo:
            title = f"On a coding as “{annotations.get(Code, record.code).name}”, removed"
            memo = Memo(title=title, text=record.memo, span=record.span, coder=record.coder)
            annotations.add({codes.new_id(): memo})

    def _keys(self, rows: Codings) -> Ints:
        """For each code and item that the rows bring together, `code * len(items) + item`."""
        starts, stops = (positions(rows.document, at) for at in (rows.start, rows.stop))
        row, item = self.items.cover.pairs(starts, stops)
        return distinct(rows.code[row] * len(self.items) + item)

    def _compared(self, keys: Ints) -> Ints:
        return keys[self._is_compared[keys % len(self.items)]]

    def _usual_scope(self, coded: Sequence[Ints]) -> Scope:
        """A short answer with no code was most likely read, unless one coder did only a sample."""
        sizes = sorted(map(len, coded))
        is_short = units_for(self.text.corpus)[0] == "document"
        return "all" if is_short and sizes[0] >= _SHARED_ENOUGH * sizes[1] else "both"


def is_agreed(text: CodedText) -> Bools:
    """For each coding, whether it only repeats another, to settle a disagreement."""
    return np.isin(text.codings.coder, np.flatnonzero([id == AGREED for id in text.coders]))


def active_coders(text: CodedText) -> list[int]:
    """The places among `text.coders` of those who have coded."""
    used = distinct(text.codings.coder, _fallen(text).coder).tolist()
    return [place for place, id in enumerate(text.coders) if place in used and id != AGREED]


def comparisons(text: CodedText) -> list[Comparison]:
    """Of every two coders who have text in common."""
    every = (Comparison(text, *pair) for pair in combinations(active_coders(text), 2))
    return [each for each in every if each.n_units]


def agreement_table(text: CodedText) -> pd.DataFrame:
    tables = [each.table for each in comparisons(text)]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=list(COLUMNS))


def coefficient(value: float) -> str:
    return "undefined" if np.isnan(value) else f"{value:z.2f}".replace("-", "−")


def _fallen(text: CodedText) -> Codings:
    return text.rejections[text.rejections.details == SETTLED]


def _chosen(project: Project, key: str, offered: Sequence[Option]) -> Option | None:
    return next((each for each in offered if each == project.get(key)), None)
