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

from filters.fitted import FITTED
from filters.history import KNOWN, RANK, WORD, earliest_since
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import vector_kernel


class Constants(NamedTuple):
    drift: float
    """The chance, per word, that a segment draws its component anew."""
    discount: float
    """Taken from each word's count: a word seen once is often not seen again."""
    half_weight: float
    """The count at which the memory has half of its full strength."""
    recent: float
    """The strength is learned by how much the memory adds to this many latest words."""
    prior_words: float
    """How many words the first guesses at the strength and at the components are worth."""


CONSTANTS = Constants(**FITTED["memory"])
"""They reach the kernels as arguments, so that compiled code never holds stale ones."""

RECALLED, CHANCES, DISTINCT = range(3)


class Memory(NamedTuple):
    expected: Floats
    """(M,): the component weights of a new segment."""
    current: Floats
    """(M,): the components of the latest words."""
    tally: Floats
    """The words that the memory has explained; those that it was expected to, per unit of
    strength; and the distinct words. The strength is the first over the second."""
    constants: Constants

    @classmethod
    def blank(cls, weights: Floats, constants: Constants) -> Memory:
        tally = np.array([constants.prior_words / 2, constants.prior_words, 0.0])
        return cls(weights.copy(), weights.copy(), tally, constants)


@vector_kernel
def recall(memory: Memory, precision: float, n_known: int) -> tuple[float, float]:
    """The pseudo-count that each discounted occurrence gives, and the sum over all words."""
    held = n_known - memory.constants.discount * memory.tally[DISTINCT]
    strength = memory.tally[RECALLED] / memory.tally[CHANCES]
    each = precision * strength / (held + memory.constants.half_weight)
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
    expected, current, tally, constants = memory
    recalled = each * max(seen - constants.discount, 0.0)

    total, in_corpus = 0.0, 0.0
    for m in range(len(weights)):
        current[m] += constants.drift * (expected[m] - current[m])
        current[m] *= (table[word, m] + recalled) / (totals[m] + held)
        total += current[m]
        in_corpus += weights[m] * table[word, m]
    step = 1 / (n_known + 3 * constants.prior_words)
    for m in range(len(weights)):
        current[m] /= total
        expected[m] += step * (current[m] - expected[m])

    start = max(t - int(constants.recent), 0)
    recent = seen - links[earliest_since(links, t, start), RANK]
    urn = precision + n_known - links[start, KNOWN] + held
    tally[CHANCES] += held / urn * tally[CHANCES] / tally[RECALLED]
    tally[RECALLED] += recalled / (in_corpus + recent + recalled)
    tally[DISTINCT] += seen == 0
