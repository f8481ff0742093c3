"""Adding up tokens' topics over stretches of the text."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from scipy.sparse import csc_array, csr_array

from rtm._core import lanes
from rtm._core.arrays import Bools, Floats, Ints, ranges
from rtm.topics.inside_outside import InsideOutside
from rtm.topics.pairs import Blocks, Pairs

Rows = TypeVar("Rows", Floats, csr_array)

_CELLS_AT_ONCE = 5_000_000


def count_words(
    topics_at: Callable[[Ints], Floats], unused: Bools, firsts: Ints, stops: Ints
) -> Floats:
    """(spans, topics): the expected words of each topic among the tokens `firsts[i]:stops[i]`.

    An `unused` topic's part of a token goes to the others.
    """
    counts = np.zeros((len(firsts), len(unused)))
    tokens, spans = ranges(firsts, stops), np.repeat(np.arange(len(firsts)), stops - firsts)
    step = _CELLS_AT_ONCE // len(unused)
    for start in range(0, len(tokens), step):
        topics = topics_at(tokens[start : start + step])
        if unused.any() and not unused.all():
            whole = topics.sum(axis=1, keepdims=True)
            topics[:, unused] = 0
            topics *= whole / topics.sum(axis=1, keepdims=True).clip(np.finfo(topics.dtype).tiny)
        own = spans[start : start + step]
        counts[own[0] : own[-1] + 1] += sum_rows(topics, own - own[0], own[-1] + 1 - own[0])
    return counts


def count_pair_words(pairs: Pairs, theta: Floats, phi: Floats) -> Floats:
    """(passages, topics): Σ over a passage's words w of θ[k] φ[k, w] / (θ · φ[:, w])."""
    n_topics, n_words = phi.shape
    passes = InsideOutside(np.zeros((0, 2), np.int64), n_words, n_topics)
    passes.inside[:, :n_topics] = phi.T
    sums = lanes.table(pairs.n_passages, n_topics)
    passes.roots(Blocks(pairs, np.arange(pairs.n_passages)), lanes.padded(theta), sums)
    return theta * sums[:, :n_topics]


def sum_rows(rows: Rows, groups: Ints, n_groups: int, weights: Floats | None = None) -> Rows:
    """(groups, columns): the sum of each group's rows."""
    members = (
        np.ones(len(groups)) if weights is None else weights,
        groups,
        np.arange(len(groups) + 1),
    )
    return csc_array(members, (n_groups, len(groups))).tocsr() @ rows
