"""How keywords, steering and earlier topics enter training: as a prior on each topic's words.

The guidance g[w, k] is added to the word's count in CVB0's update (`rtm.topics.shares`), as if the
topic had already emitted the word g times. A topic that may not emit the word has g = `BANNED`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from rtm._core.arrays import Bools, Floats, Ints
from rtm.topics.pairs import Pairs

BANNED = -1e30
"""Far below any count. It is finite, so that it can be taken away again."""
# `python -m benchmarks topic_keywords` shows what these constants give.
_EM_STEPS = 10
_SMOOTHING = 0.3
# A passage's words are not independent, and count as at most this many that are.
_TELLING_WORDS = 5


def banned_cells(
    n_words: int, n_topics: int, reserved: Sequence[Ints], taken_out: Sequence[Ints] = ()
) -> Bools:
    """(words, topics), from each topic's lists. A word that some topics reserve is theirs alone."""
    is_reserved, is_out = np.zeros((2, n_words, n_topics), np.bool_)
    for table, lists in (is_reserved, reserved), (is_out, taken_out):
        for topic, words in enumerate(lists):
            table[words, topic] = True
    return np.where(is_reserved.any(axis=1, keepdims=True), ~is_reserved, is_out)


def anchoring(topics: Floats, banned: Bools, weight: float) -> Floats:
    """g that holds topics near these (words, topics) counts.

    A word's counts in the topics that may not emit it go to those that may.
    """
    guidance, rows = weight * topics, banned.any(axis=1)
    held = guidance[rows]
    shares = (held + np.finfo(np.float32).eps * topics.any(axis=0)) * ~banned[rows]
    shares /= shares.sum(axis=1, keepdims=True).clip(np.finfo(np.float32).tiny)
    guidance[rows] = np.where(banned[rows], BANNED, shares * held.sum(axis=1, keepdims=True))
    return guidance


@dataclass(frozen=True)
class Guides:
    """The topics that keywords define, which are the first of a model."""

    keywords: Sequence[Ints]
    seeds: Floats
    """(words, guided topics): the counts that each starts from."""

    @classmethod
    def of(cls, pairs: Pairs, keywords: Sequence[Ints] = (), n_free: int = 0) -> Self:
        """A topic's seed is the words of the passages about it, beyond their usual rate."""
        if not keywords:
            return cls((), np.zeros((pairs.n_symbols, 0)))
        text = pairs.matrix()
        usual = text.sum(axis=0, dtype=np.float64) / pairs.passage_lengths.sum()
        counts = text.T @ _aboutness(text, keywords, usual, n_free)
        excess = (counts - np.outer(usual, counts.sum(axis=0))).clip(0)
        # Keywords that are in every passage exceed nothing.
        return cls(keywords, np.where(excess.sum(axis=0) >= 1, excess, counts))

    def __len__(self) -> int:
        return len(self.keywords)

    def banned(self, n_topics: int) -> Bools:
        return banned_cells(len(self.seeds), n_topics, self.keywords)

    def guidance(self, n_topics: int, share: float) -> Floats | None:
        """g, for training on this share of the text."""
        if not self.keywords:
            return None
        seeds = np.pad(self.seeds, ((0, 0), (0, n_topics - len(self))))
        return np.where(self.banned(n_topics), BANNED, share * seeds)


def _aboutness(text: csr_array, keywords: Sequence[Ints], usual: Floats, n_free: int) -> Floats:
    """(passages, guided topics): p(topic | passage) in a mixture of one topic to a passage.

    The passages that hold keywords are given, and EM draws in those that resemble them. Each free
    topic is one more component, with the `usual` word rates. The more topics are free, the narrower
    a guided one is meant to be, so the less a passage that was drawn in counts.
    """
    hits = np.column_stack([text[:, words].sum(axis=1) for words in keywords])
    given = hits / hits.sum(axis=1, keepdims=True).clip(1)
    tempering = np.minimum(_TELLING_WORDS / text.sum(axis=1), 1)[:, None]
    about, reach = given, len(keywords) / (len(keywords) + n_free)
    for _ in range(_EM_STEPS):
        topics = text.T @ about + _SMOOTHING * len(usual) * usual[:, None]
        log_odds = tempering * (text @ np.log(topics / topics.sum(axis=0) / usual[:, None]))
        odds = np.exp(log_odds)
        drawn_in = reach * odds / (odds.sum(axis=1, keepdims=True) + n_free)
        about = np.where(hits.any(axis=1, keepdims=True), given, drawn_in * hits.any(axis=0))
    return about
