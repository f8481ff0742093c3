"""Parts of a corpus's text, and how they combine.

A *position* is a character's offset with its document in the high bits. Positions rise through the
whole corpus, and no stretch reaches from one document into the next.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rtm._core.arrays import Bools, Ints, ranges, starts_of
from rtm._core.memo import remembered
from rtm.corpus import Corpus

_BITS = 32


def positions(documents: Ints, offsets: Ints | int) -> Ints:
    return (documents.astype(np.int64) << _BITS) + offsets


@dataclass(frozen=True, eq=False)
class Cover:
    """Stretches from `starts[i]` up to `stops[i]`, in order, and none overlapping another."""

    starts: Ints
    stops: Ints

    @classmethod
    def of(cls, documents: Ints, starts: Ints, stops: Ints) -> Cover:
        """From offsets, in any order. Stretches that overlap become one."""
        return cls._joined(positions(documents, starts), positions(documents, stops))

    @classmethod
    def of_tokens(cls, corpus: Corpus, firsts: Ints, stops: Ints) -> Cover:
        starts, ends = _token_positions(corpus)
        is_filled = firsts < stops
        return cls._joined(starts[firsts[is_filled]], ends[stops[is_filled] - 1])

    @classmethod
    def _joined(cls, starts: Ints, stops: Ints) -> Cover:
        order = np.argsort(starts, kind="stable")
        starts, reach = starts[order], np.maximum.accumulate(stops[order])
        is_first = np.ones(len(starts), np.bool_)
        is_first[1:] = starts[1:] >= reach[:-1]
        return cls(starts[is_first], reach[np.roll(is_first, -1)])

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Ints | Bools | slice) -> Cover:
        return Cover(self.starts[chosen], self.stops[chosen])

    def __and__(self, other: Cover) -> Cover:
        """The text that lies in both."""
        own, theirs = other.pairs(self.starts, self.stops)
        starts = np.maximum(self.starts[own], other.starts[theirs])
        return Cover(starts, np.minimum(self.stops[own], other.stops[theirs]))

    @property
    def documents(self) -> Ints:
        return self.starts >> _BITS

    def stretches(self) -> list[tuple[int, int, int]]:
        """The document, start and stop of each."""
        origins = positions(self.documents, 0)
        columns = self.documents, self.starts - origins, self.stops - origins
        return list(zip(*(column.tolist() for column in columns), strict=True))

    def overlaps(self, starts: Ints, stops: Ints) -> Ints:
        """How many of these stretches each of some others overlaps."""
        return np.searchsorted(self.starts, stops) - np.searchsorted(self.stops, starts, "right")

    def pairs(self, starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
        """For every overlap, which of the others it is in, and which of these stretches."""
        low, high = np.searchsorted(self.stops, starts, "right"), self.starts.searchsorted(stops)
        return np.repeat(np.arange(len(starts)), high - low), ranges(low, high)

    def touches(self, other: Cover) -> Bools:
        """For each of these stretches, whether it overlaps any of `other`."""
        return other.overlaps(self.starts, self.stops) > 0

    def tokens(self, corpus: Corpus) -> tuple[Ints, Ints]:
        """The first and stop of the tokens that lie in each, wholly or in part."""
        starts, ends = _token_positions(corpus)
        return np.searchsorted(ends, self.starts, "right"), np.searchsorted(starts, self.stops)

    def tokens_between(self, corpus: Corpus, edges: Ints) -> Ints:
        """How many tokens between each two rising edges are covered."""
        if not len(self):
            return np.zeros(len(edges) - 1, np.int64)
        firsts, stops = self.tokens(corpus)
        firsts[1:] = np.maximum(firsts[1:], stops[:-1])  # Two stretches may share a token.
        latest = (np.searchsorted(firsts, edges, "right") - 1).clip(0)
        within = (np.minimum(edges, stops[latest]) - firsts[latest]).clip(0)
        return np.diff(starts_of(stops - firsts)[latest] + within)

    def is_covered(self, corpus: Corpus) -> Bools:
        """For each token of the corpus."""
        covered = np.zeros(corpus.n_tokens, np.bool_)
        covered[ranges(*self.tokens(corpus))] = True
        return covered


@remembered
def _token_positions(corpus: Corpus) -> tuple[Ints, Ints]:
    origins = np.repeat(positions(np.arange(len(corpus)), 0), np.diff(corpus.document_starts))
    return origins + corpus.token_start, origins + corpus.token_end
