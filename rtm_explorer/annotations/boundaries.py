"""The user's boundaries, labels and notes.

An edit is stored under a digest of the document's text and a character offset into it, so neither
retraining nor a new preparation moves it.
"""

from __future__ import annotations

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from filters.segmentation.places import find_places
from filters.texttiling import nearest
from rtm._core.arrays import Ints
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm_explorer.storage.project import Project

ACCEPTED, DELETED = "accepted", "deleted"
_PREFIX = "boundary/"

Entries = dict[str, Any]
"""Changes for `Project.update`."""


def text_key(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


@dataclass
class Mark:
    """What the user has said of the place before a token, and of the segment that starts there."""

    state: str = ""
    label: str = ""
    note: str = ""
    offsets: set[int] = field(default_factory=set)
    """More than one if a new preparation has made one token of several."""


class Edits:
    """One document's edits. The methods that change them return the entries to save."""

    def __init__(self, corpus: Corpus, document: int, key: str, stored: Entries) -> None:
        self.corpus, self.key, self._stored = corpus, key, stored
        self.tokens = corpus.tokens_of(document)
        self.count: int | None = stored.get("count")
        self.marks: dict[int, Mark] = {}
        for name, value in sorted(stored.items()):
            offset, _, part = name.partition("/")
            if not part or self.tokens.start == self.tokens.stop:
                continue
            mark = self.marks.setdefault(self.token_at(int(offset)), Mark())
            mark.offsets.add(int(offset))
            if part == "state":
                mark.state = ACCEPTED if mark.state == ACCEPTED else value
            else:
                setattr(mark, part, " / ".join(filter(None, (getattr(mark, part), value))))

    @classmethod
    def of(cls, project: Project, corpus: Corpus, document: int) -> Edits:
        key = text_key(corpus.documents[document].text)
        return cls(corpus, document, key, project.items(f"{_PREFIX}{key}/"))

    def __bool__(self) -> bool:
        return bool(self._stored)

    def token_at(self, offset: int) -> int:
        """The token that holds or follows a character."""
        after = int(np.searchsorted(self.corpus.token_end[self.tokens], offset, side="right"))
        return min(self.tokens.start + after, self.tokens.stop - 1)

    def mark(self, token: int) -> Mark:
        return self.marks.get(token) or Mark()

    @property
    def accepted(self) -> Ints:
        """The user's own boundaries, as tokens."""
        chosen = [token for token, mark in self.marks.items() if mark.state == ACCEPTED]
        return np.setdiff1d(np.array(chosen, np.int64), [self.tokens.start])

    def laid_over(self, edges: Ints) -> Ints:
        """A verdict on a place stands for every suggestion at the same sentence start."""
        judged = [t for t, mark in self.marks.items() if mark.state and t > self.tokens.start]
        if not judged:
            return edges
        places, suggested = find_places(self.corpus, edges[0], edges[-1]), edges[1:-1]
        is_open = ~np.isin(nearest(places, suggested), nearest(places, np.array(judged)))
        return np.unique(np.concatenate((edges[[0, -1]], suggested[is_open], self.accepted)))

    def accept(self, token: int) -> Entries:
        return self._set(token, "state", ACCEPTED)

    def delete(self, token: int) -> Entries:
        """Its label and note are kept, and return if a boundary is added there again."""
        return self._set(token, "state", DELETED)

    def write(self, token: int, part: str, text: str) -> Entries:
        """Set the label or the note. That accepts the boundary, or it could vanish with them."""
        return self.accept(token) | self._set(token, part, text.strip() or None)

    def move(self, token: int, target: int) -> Entries:
        entries = self.delete(token)
        for part in ("label", "note"):
            texts = [getattr(self.mark(place), part) for place in (token, target)]
            entries |= self._set(token, part, None)
            entries |= self._set(target, part, " / ".join(filter(None, texts)) or None)
        return entries | self.accept(target) if target != token else self.accept(token)

    def resize(self, count: int | None) -> Entries:
        return {f"{_PREFIX}{self.key}/count": count}

    def clear(self) -> Entries:
        return {f"{_PREFIX}{self.key}/{name}": None for name in self._stored}

    def _set(self, token: int, part: str, value: str | None) -> Entries:
        own = int(self.corpus.token_start[token])
        values = dict.fromkeys(self.mark(token).offsets) | {own: value}
        return {f"{_PREFIX}{self.key}/{offset}/{part}": v for offset, v in values.items()}


def all_edits(project: Project, corpus: Corpus) -> dict[int, Edits]:
    """Of each document that has any."""
    by_key: defaultdict[str, Entries] = defaultdict(dict)
    for name, value in project.items(_PREFIX).items():
        key, _, rest = name.partition("/")
        by_key[key][rest] = value
    return {
        document: Edits(corpus, document, key, stored)
        for key, stored in by_key.items()
        for document in _documents_by_key(corpus).get(key, ())
    }


@remembered
def _documents_by_key(corpus: Corpus) -> dict[str, list[int]]:
    found = defaultdict(list)
    for index, document in enumerate(corpus.documents):
        found[text_key(document.text)].append(index)
    return found
