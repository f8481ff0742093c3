"""Adding up tokens' topics over stretches of the text."""

from collections.abc import Callable

import numpy as np

from rtm._core.arrays import Bools, Floats, Ints, ranges

_CELLS_AT_ONCE = 5_000_000


def count_words(
    topics_at: Callable[[Ints], Floats], unused: Bools, firsts: Ints, stops: Ints
) -> Floats:
    """(spans, topics): the expected words of each topic among the tokens `firsts[i]:stops[i]`.

    A modelled token counts as one word, of which an `unused` topic gets no part.
    """
    counts = np.zeros((len(firsts), len(unused)))
    tokens, spans = ranges(firsts, stops), np.repeat(np.arange(len(firsts)), stops - firsts)
    step = _CELLS_AT_ONCE // len(unused)
    for start in range(0, len(tokens), step):
        topics = topics_at(tokens[start : start + step])
        if unused.any() and not unused.all():
            topics[:, unused] = 0
            topics /= topics.sum(axis=1, keepdims=True).clip(np.finfo(topics.dtype).tiny)
        own = spans[start : start + step]
        counts[own[0] : own[-1] + 1] += sum_rows(topics, own - own[0], own[-1] + 1 - own[0])
    return counts


def sum_rows(rows: Floats, groups: Ints, n_groups: int) -> Floats:
    """(groups, columns): the sum of each group's rows."""
    from scipy.sparse import csc_array

    members = np.ones(len(groups)), groups, np.arange(len(groups) + 1)
    return csc_array(members, (n_groups, len(groups))) @ rows
