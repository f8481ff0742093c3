"""Adding up tokens' topics over stretches of the text."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from scipy.sparse import csc_array, csr_array

from rtm._core.arrays import Bools, Floats, Ints, ranges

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


def sum_rows(rows: Rows, groups: Ints, n_groups: int, weights: Floats | None = None) -> Rows:
    """(groups, columns): the sum of each group's rows."""
    members = (
        np.ones(len(groups)) if weights is None else weights,
        groups,
        np.arange(len(groups) + 1),
    )
    return csc_array(members, (n_groups, len(groups))).tocsr() @ rows
