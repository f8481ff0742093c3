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
        held, edges = np.unique(spans[start : start + step], return_index=True)
        counts[held] += np.add.reduceat(topics, edges, dtype=np.float64)
    return counts
