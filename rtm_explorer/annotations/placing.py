"""Where each coding lies in one reading of the text, kept up to date edit by edit."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rtm_explorer.annotations.anchors import Finder, Span, Stretch
from rtm_explorer.annotations.codes import Coding, Rejection
from rtm_explorer.annotations.store import Annotations, Values, Version

NOWHERE = -1
"""The document of a record that has no place."""
_NAMED = ("code", "coder", "made_by", "detail")
_ROW = np.dtype([(name, np.int64) for name in ("id", "document", "start", "stop", *_NAMED)])


class Placed(NamedTuple):
    """A row for each stretch, in reading order. Its texts and ids are places in `texts`."""

    rows: NDArray[np.void]
    texts: list[str]
    places: Mapping[str, int]


class Placing:
    """Follows one project's records of one kind. Only those that have changed are read again."""

    def __init__(self, kind: type[Coding | Rejection], finder: Finder) -> None:
        self._kind, self._finder = kind, finder
        self._latest: tuple[Version | None, NDArray[np.void]] = None, np.empty(0, _ROW)
        self._texts: list[str] = []
        self._places: dict[str, int] = {}
        self._lock = threading.Lock()

    def now(self, annotations: Annotations) -> Placed:
        """The database is never asked for under this lock, since an edit holds that first."""
        with annotations.project.store.database.lock:
            (known, rows), version = self._latest, annotations.version(self._kind)
            changed = annotations.changed_since(self._kind, known) if known else None
            records = annotations.values(self._kind, changed) if version != known else {}
        if version != known:
            with self._lock:
                rows = self._replaced(rows, changed, records)
                self._latest = version, rows
        return Placed(rows, self._texts, self._places)

    def _replaced(
        self, rows: NDArray[np.void], changed: set[str] | None, records: Mapping[str, Values]
    ) -> NDArray[np.void]:
        """With no `changed` ids, the `records` are all that there are."""
        is_kept = np.zeros(len(rows), np.bool_)
        if changed is not None:
            is_kept = ~np.isin(rows["id"], list(map(self._place, changed)))
        new = [
            (self._place(id), *stretch, *(self._place(values.get(name, "")) for name in _NAMED))
            for id, values in records.items()
            for stretch in self._stretches(values.get("span", {})) or [Stretch(NOWHERE, 0, 0)]
        ]
        rows = np.concatenate([rows[is_kept], np.array(new, _ROW)])
        return rows[np.lexsort((rows["id"], rows["stop"], rows["start"], rows["document"]))]

    def _stretches(self, span: Values) -> list[Stretch]:
        """Most lie in the document that they were made in, and need no `Span` built."""
        anchor, finder = span.get("anchor", {}), self._finder
        index = finder.named(anchor.get("document", ""), anchor.get("digest", ""))
        start = anchor.get("offset", 0)
        stop = start + span.get("length", 0)
        if index is not None and start < stop <= len(finder.documents[index].text):
            return [Stretch(index, start, stop)]
        return [each for each in finder.stretches(Span(**span)) if each.start < each.stop]

    def _place(self, text: str) -> int:
        if text not in self._places:
            self._places[text] = len(self._texts)
            self._texts.append(text)
        return self._places[text]
