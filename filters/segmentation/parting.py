"""How cleanly a text falls into two parts that keep their words to themselves.

A page of text has too few neighbouring sentences to show its order, but all its pairs of sentences
together can. This scans for the best split of a graph, as Chen and Zhang (2015) do.
"""

import math

import numpy as np

from filters.segmentation.places import Sentences
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import kernel

OPENING = 60
"""The sentences that are read, each a bit of an integer. A longer text shows its order anyway."""
_FEWEST = 5


def parting(text: Sentences) -> Floats:
    """Per document, how much more is shared within the two sides of its best split than by chance.

    In standard deviations of shuffled copies: about 1.5 for one of those, and 4 to 20 for two
    unrelated passages.
    """
    scores, holders = np.zeros(len(text.lengths)), np.zeros(len(text.counts), np.int64)
    links, totals = np.zeros((OPENING, OPENING)), np.zeros(OPENING)
    _parting(text.words, text.starts, text.documents, holders, links, totals, scores)
    return scores


@kernel
def _parting(
    words: Ints,
    starts: Ints,
    documents: Ints,
    holders: Ints,
    links: Floats,
    totals: Floats,
    out: Floats,
) -> None:
    for document in range(len(out)):
        first = documents[document]
        n = min(documents[document + 1] - first, len(totals))
        if n >= _FEWEST:
            _link(words, starts[first : first + n + 1], holders, links, totals)
            out[document] = _best_split(links, totals[:n])


@kernel
def _link(words: Ints, starts: Ints, holders: Ints, links: Floats, totals: Floats) -> None:
    """`links[s, earlier]` gets the root of the number of words shared, and `totals` their sums."""
    for s in range(len(starts) - 1):
        links[s, :s], totals[s] = 0.0, 0.0
        for t in range(starts[s], starts[s + 1]):
            held = holders[words[t]]
            if held and not held >> s & 1:
                for earlier in range(s):
                    links[s, earlier] += held >> earlier & 1
            holders[words[t]] = held | 1 << s
        for earlier in range(s):
            links[s, earlier] = math.sqrt(links[s, earlier])
            totals[s] += links[s, earlier]
            totals[earlier] += links[s, earlier]


@kernel
def _best_split(links: Floats, totals: Floats) -> float:
    """Links count less what their two sentences have with any other, so length is no evidence.

    Each sentence's links then sum to 0, and the sum within one side is that within the other.
    """
    n = len(totals)
    usual = totals.sum() / ((n - 1) * (n - 2))
    best = inside = squares = 0.0
    for s in range(1, n):
        for earlier in range(s):
            excess = links[s, earlier] - (totals[s] + totals[earlier]) / (n - 2) + usual
            inside += excess
            squares += excess * excess
        after = n - 1 - s
        if after > 1:
            best = max(best, inside / math.sqrt((s + 1) * s * after * (after - 1)))
    return best * math.sqrt(n * (n - 1) * (n - 2) * (n - 3) / (squares + 1e-6))
