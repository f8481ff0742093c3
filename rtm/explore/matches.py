"""Places in a corpus, such as the uses of a search."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rtm._core.arrays import Bools, Ints, ranges
from rtm.corpus import Corpus


@dataclass(frozen=True, eq=False)
class Matches:
    """Use `i` is `text[starts[i]:ends[i]]` of `documents[i]`, in the tokens `firsts[i]:stops[i]`.

    A use can be part of a token, as in Japanese, or lie between two and touch none, as % does.
    """

    documents: Ints
    starts: Ints
    ends: Ints
    firsts: Ints
    stops: Ints

    @classmethod
    def of_tokens(cls, corpus: Corpus, firsts: Ints, length: int) -> "Matches":
        """Runs of `length` whole tokens."""
        stops = firsts + length
        offsets = corpus.token_start[firsts], corpus.token_end[stops - 1]
        return cls(corpus.document_of(firsts), *offsets, firsts, stops)

    @classmethod
    def union(cls, parts: Iterable["Matches"]) -> "Matches":
        """In the order of the text. A use that lies inside another is counted with it."""
        found = [part for part in parts if len(part)]
        if len(found) < 2:
            return found[0] if found else NO_MATCHES
        every = cls(
            *map(np.concatenate, zip(*(vars(part).values() for part in found), strict=True))
        )
        every = every[np.lexsort((-every.ends, every.starts, every.documents))]
        reach = np.maximum.accumulate(every._rising(every.ends))
        return every[np.diff(reach, prepend=-1) > 0]

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, chosen: Ints | Bools | slice) -> "Matches":
        return Matches(*(column[chosen] for column in vars(self).values()))

    def outside(self, others: "Matches") -> "Matches":
        """Those that overlap none of `others`, which are in the order of the text."""
        begun = np.searchsorted(others._rising(others.starts), self._rising(self.ends))
        ended = np.searchsorted(others._rising(others.ends), self._rising(self.starts), "right")
        return self[begun == ended]

    def tokens(self) -> Ints:
        """The tokens of each use, joined."""
        return ranges(self.firsts, self.stops)

    def anchors(self, corpus: Corpus) -> Ints:
        """One token for each use, at it or beside it. -1 in a document that has no token."""
        low, high = (corpus.document_starts[self.documents + step] for step in (0, 1))
        # A sign between tokens goes with the word before it, and so with that word's speaker.
        return np.where(low < high, np.maximum(np.minimum(self.firsts, self.stops - 1), low), -1)

    def anchored(self, corpus: Corpus) -> "Matches":
        """Each with at least its anchor for a token. Those that have none are left out."""
        anchors = self.anchors(corpus)
        stops = np.maximum(self.stops, anchors + 1)
        return Matches(self.documents, self.starts, self.ends, anchors, stops)[anchors >= 0]

    def by_words(self, corpus: Corpus, n: int) -> list["Matches"]:
        """Grouped by the forms of their tokens: the `n` largest groups, largest first."""
        kinds = lengths = self.stops - self.firsts
        for step in range(lengths.max(initial=0)):
            forms = corpus.token_form[np.minimum(self.firsts + step, self.stops - 1)]
            kinds = pd.factorize(kinds.astype(np.int64) * len(corpus.forms) + forms)[0]
        counts = np.bincount(kinds)
        largest = np.argsort(-counts, kind="stable")[:n]
        return [self[kinds == kind] for kind in largest if counts[kind]]

    def spans(self) -> list[tuple[int, int, int]]:
        """The document, start and end of each use."""
        columns = self.documents.tolist(), self.starts.tolist(), self.ends.tolist()
        return list(zip(*columns, strict=True))

    def _rising(self, offsets: Ints) -> Ints:
        """With its document in the high bits, an offset rises through the whole corpus."""
        return (self.documents.astype(np.int64) << 32) + offsets


NO_MATCHES = Matches(*np.empty((5, 0), np.int64))
