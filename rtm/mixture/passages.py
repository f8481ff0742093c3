"""A corpus as the Dirichlet mixture reads it: short passages whose repeats are numbered."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Ints, ranges, starts_of
from rtm._core.kernel import kernel
from rtm.corpus import Corpus

LONGEST_AUTOMATIC = 250
SHORTEST_AUTOMATIC = 8
FEWEST_AUTOMATIC = 12
"""A short text is cut into this many passages, as one passage cannot show how passages differ."""


class Passages(NamedTuple):
    """In an urn, a word that has occurred i times weighs α + i. A *term* is one such (word, i)."""

    starts: Ints
    words: Ints
    repeats: Ints
    """Per token, i: the earlier occurrences of its word in its passage."""
    term_starts: Ints
    """Per word, the number of its term with i = 0. Ends with the total."""

    @classmethod
    def of(cls, corpus: Corpus, length: int | None) -> Passages:
        return cls.cut_at(corpus, cut_passages(corpus, length))

    @classmethod
    def cut_at(cls, corpus: Corpus, starts: Ints) -> Passages:
        words = corpus.content.words.astype(np.uint32)
        repeats = np.empty_like(words)
        seen, most = np.zeros((2, len(corpus.vocabulary)), np.uint32)
        _number_repeats(starts, words, repeats, seen, most)
        return cls(starts, words, repeats, starts_of(np.maximum(most, 1)))

    def select(self, chosen: Ints) -> Passages:
        starts, stops = self.starts[chosen], self.starts[chosen + 1]
        tokens = ranges(starts, stops)
        return Passages(
            starts_of(stops - starts), self.words[tokens], self.repeats[tokens], self.term_starts
        )


def automatic_stretch(corpus: Corpus) -> int:
    """The `stretch_length` for where the settings give none."""
    share = len(corpus.content.words) // FEWEST_AUTOMATIC
    return min(max(share, SHORTEST_AUTOMATIC), LONGEST_AUTOMATIC)


def cut_passages(corpus: Corpus, length: int | None) -> Ints:
    """Starts in `corpus.content`: empty passages go, and long ones are cut into equal parts."""
    starts = corpus.content.passage_starts.astype(np.int64)
    total = int(starts[-1])
    length = length or automatic_stretch(corpus)
    sizes = np.diff(starts)
    parts = np.maximum(np.rint(sizes / length).astype(np.int64), sizes > 0)
    whole = np.repeat(np.arange(len(sizes)), parts)
    part = ranges(np.zeros_like(parts), parts)
    return np.append(starts[whole] + sizes[whole] * part // parts[whole], total)


@kernel
def _number_repeats(starts: Ints, words: Ints, repeats: Ints, seen: Ints, most: Ints) -> None:
    for passage in range(len(starts) - 1):
        for token in range(starts[passage], starts[passage + 1]):
            word = words[token]
            repeats[token] = seen[word]
            seen[word] += 1
            most[word] = max(most[word], seen[word])
        for token in range(starts[passage], starts[passage + 1]):
            seen[words[token]] = 0
