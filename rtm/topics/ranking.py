"""Which words stand for a topic."""

import numpy as np

from rtm.arrays import Floats, Ints
from rtm.corpus import Corpus
from rtm.topics.pairs import count_pairs

RELEVANCE = 0.6
"""How lists weigh being frequent in a topic (1) against being particular to it (0)."""
SMALLEST_TOPIC = 0.5
"""A topic that is expected to hold fewer words is unused."""


def distinction(corpus: Corpus) -> Floats:
    """Per word, (passages that hold it / its uses)² / its uses.

    The last factor favours words that are particular to a topic (Sievert and Shirley 2014). The
    first holds back a word that a few passages repeat, such as the name in one story.
    """
    stream, uses = corpus.kept, np.maximum(corpus.word_counts, 1)
    pairs = count_pairs(stream.words, stream.passage_starts, len(uses))
    return (pairs.symbol_sizes / uses) ** 2 / uses


def rank_words(word_counts: Floats, distinctions: Floats, n: int, relevance: float) -> list[Ints]:
    """Per topic, the `n` words with the greatest count × distinction^(1 − relevance).

    A word is listed only where the topic holds a real part of it.
    """
    weights = distinctions ** (1 - relevance)
    lists = []
    for counts in word_counts:
        is_used = counts.sum(dtype=np.float64) >= SMALLEST_TOPIC
        held = np.flatnonzero((counts >= min(0.5, counts.max() / 2)) & is_used)
        lists.append(held[np.argsort(-counts[held] * weights[held], kind="stable")[:n]])
    return lists
