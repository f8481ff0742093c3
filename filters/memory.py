"""What a mixture keeps of the whole text when its context restarts.

In the slides' model a change wipes the slate, though a text keeps its names and its manner from
one subject to the next. With a memory:

- every urn holds pseudo-counts of the words read so far, at a strength learned while reading;
- a new segment expects the components that this text has used, not those of the corpus;
- a segment may drift to another of those components and keep its words.

All of this depends on the words alone, never on where the changes fell, so inference stays exact.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from filters.history import KNOWN, RANK, WORD, earliest_since
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import vector_kernel

DRIFT = 0.02
"""The chance, per word, that a segment draws its component anew."""
DISCOUNT = 0.6
"""Taken from each word's count: a word seen once is often not seen again."""
HALF_WEIGHT = 700.0
"""The count at which the memory has half of its full strength."""
RECENT = 200
"""The strength is learned by how much the memory adds to this many latest words."""
PRIOR_WORDS = 50.0
"""How many words the first guesses at the strength and at the components are worth."""

RECALLED, CHANCES, DISTINCT = range(3)


class Memory(NamedTuple):
    expected: Floats
    """(M,): the component weights of a new segment."""
    current: Floats
    """(M,): the components of the latest words."""
    tally: Floats
    """The words that the memory has explained; those that it was expected to, per unit of
    strength; and the distinct words. The strength is the first over the second."""

    @classmethod
    def blank(cls, weights: Floats) -> Memory:
        return cls(weights.copy(), weights.copy(), np.array([PRIOR_WORDS / 2, PRIOR_WORDS, 0.0]))


@vector_kernel
def recall(memory: Memory, precision: float, n_known: int) -> tuple[float, float]:
    """The pseudo-count that each discounted occurrence gives, and the sum over all words."""
    held = n_known - DISCOUNT * memory.tally[DISTINCT]
    each = precision * memory.tally[RECALLED] / memory.tally[CHANCES] / (held + HALF_WEIGHT)
    return each, each * held


@vector_kernel
def remember(
    memory: Memory,
    table: Floats,
    weights: Floats,
    totals: Floats,
    precision: float,
    links: Ints,
    t: int,
) -> None:
    """Take in the word at `t`, by online EM."""
    word, seen, n_known = links[t, WORD], links[t, RANK], links[t, KNOWN]
    each, held = recall(memory, precision, n_known)
    recalled = each * max(seen - DISCOUNT, 0.0)

    expected, current, tally = memory
    total, in_corpus = 0.0, 0.0
    for m in range(len(weights)):
        current[m] += DRIFT * (expected[m] - current[m])
        current[m] *= (table[word, m] + recalled) / (totals[m] + held)
        total += current[m]
        in_corpus += weights[m] * table[word, m]
    step = 1 / (n_known + 3 * PRIOR_WORDS)
    for m in range(len(weights)):
        current[m] /= total
        expected[m] += step * (current[m] - expected[m])

    start = max(t - RECENT, 0)
    recent = seen - links[earliest_since(links, t, start), RANK]
    urn = precision + n_known - links[start, KNOWN] + held
    tally[CHANCES] += held / urn * tally[CHANCES] / tally[RECALLED]
    tally[RECALLED] += recalled / (in_corpus + recent + recalled)
    tally[DISTINCT] += seen == 0
