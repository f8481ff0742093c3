"""Finding the two themes in one topic."""

from dataclasses import dataclass

import numpy as np

from rtm._core.arrays import Floats
from rtm.executors import Local
from rtm.progress import silent
from rtm.topics.collapsed import Collapsed
from rtm.topics.guidance import Guides
from rtm.topics.merging import merge_losses
from rtm.topics.pairs import Pairs
from rtm.topics.pooling import pool
from rtm.topics.priors import Priors

_RUNS = 8


@dataclass(frozen=True)
class Halves:
    counts: Floats
    """(words, 2)."""
    parts: list[Pairs]
    """The text of each."""
    gain: float
    """In log likelihood: what merging them again would lose."""


def halve(part: Pairs, seed: int) -> Halves | None:
    """Two topics, fitted to the pairs that are mainly one topic's. None if those are too few."""
    if np.count_nonzero(part.passage_lengths) < 2 or part.n_distinct < 2:
        return None
    priors = Priors.of(2, None, None)
    found = pool(part, priors, Guides.of(part), seed, _RUNS, Local(), silent).topics
    state = Collapsed.started_from(part, found, np.zeros(found.shape, np.bool_), priors)
    parts, by_word = state.parts(), state.own_word_counts()
    if not all(map(len, parts)):
        return None
    sizes = by_word.sum(axis=0, dtype=np.float64)
    gain = merge_losses(np.concatenate([state.passage_counts[:, :2], by_word]), sizes)[0, 1]
    return Halves(by_word, parts, float(gain))
