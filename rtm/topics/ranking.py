"""Which words stand for a topic."""

import numpy as np

from rtm._core.arrays import Floats, Ints, largest
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.topics.ordering import alphabetical_ranks
from rtm.topics.pairs import count_pairs

RELEVANCE = 0.5
"""How lists weigh being frequent in a topic (1) against being particular to it (0)."""
SMALLEST_TOPIC = 0.5
"""A topic that is expected to hold fewer words is unused."""
_RARE = 50


class Ranking:
    """A word's score in a topic is count × (spread² / (uses + 50))^(1 − relevance).

    Dividing by all its uses favours a word that is particular to the topic (Sievert and Shirley
    2014), and the 50 keeps rare words from gaining by that. Its spread, at most 1, is the passages
    that hold it over those that would if its uses fell at random among the topic's passages. That
    holds back the name in one story.
    """

    def __init__(self, corpus: Corpus, word_counts: Floats, passage_counts: Floats) -> None:
        """Expected counts: (topics, words) and (passages, topics)."""
        self.word_counts = word_counts
        self.uses = corpus.word_counts
        self.alphabetical = alphabetical_ranks(corpus)
        self.holders = _holders(corpus)
        # Each topic's effective number of passages.
        squares = np.square(passage_counts, dtype=np.float64).sum(axis=0)
        self.reach = (passage_counts.sum(axis=0, dtype=np.float64) ** 2 + 1) / (squares + 1)

    def best(self, n: int, relevance: float = RELEVANCE) -> list[Ints]:
        """Per topic, up to `n` of the words that it holds a real part of."""
        lists: list[Ints] = []
        for counts, reach in zip(self.word_counts, self.reach, strict=True):
            is_used = counts.sum(dtype=np.float64) >= SMALLEST_TOPIC
            held = np.flatnonzero((counts >= min(0.5, counts.max() / 2)) & is_used)
            uses = self.uses[held]
            spread = np.minimum(self.holders[held] / (reach * -np.expm1(-uses / reach)), 1)
            scores = counts[held] * (spread**2 / (uses + _RARE)) ** (1 - relevance)
            close = np.flatnonzero(scores >= scores[largest(scores, n)].min(initial=np.inf))
            order = np.lexsort((self.alphabetical[held[close]], -scores[close]))
            lists.append(held[close[order[:n]]])
        return lists


@remembered
def _holders(corpus: Corpus) -> Ints:
    """The number of passages that hold each word."""
    kept = corpus.kept
    return count_pairs(kept.words, kept.passage_starts, len(corpus.vocabulary)).symbol_sizes
