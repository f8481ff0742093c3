"""How many topics a text gets, unless it is told."""

import numpy as np

from rtm._core.arrays import Floats
from rtm.corpus import Corpus
from rtm.topics.grouping import count_groups
from rtm.topics.history import CountedBy
from rtm.topics.neighbours import Neighbourhood, are_short
from rtm.topics.ordering import OrderedText
from rtm.topics.pairs import count_pairs

# `python -m benchmarks short_texts` shows what these constants give.
_SAMPLED_PASSAGES = 1000
_CLIFF, _FLAT, _FLOOR_WIDTH = 2.0, 1.5, 8
_ROUNDING = 1e-4


def default_topic_count(n_words: int) -> int:
    """Grows with the fourth root of the text: 3 for a page, 25 for a million modelled words."""
    return max(2, round(0.78 * n_words**0.25))


def automatic_count(corpus: Corpus) -> int:
    """The number of topics that `LDA()` would find, without training it."""
    words = corpus.content
    text = OrderedText(
        corpus, count_pairs(words.words, words.passage_starts, len(corpus.vocabulary))
    )
    is_short = are_short(corpus)
    return choose_count(text, Neighbourhood(text, None, True) if is_short else None, is_short)[0]


def choose_count(
    text: OrderedText, near: Neighbourhood | None, is_short: bool
) -> tuple[int, CountedBy]:
    """As many as stand clear of the noise, or else as the groups that like passages form.

    A long passage mixes topics, so there are more topics than groups: such a text gets at least as
    many as its length can support.
    """
    if near is None:
        near = Neighbourhood(text, None, is_short, _SAMPLED_PASSAGES)
    if n_distinct := above_noise(near.word_variances()):
        return n_distinct, "variance"
    n_groups = count_groups(near)
    n_by_length = default_topic_count(int(text.pairs.passage_lengths.sum()))
    if n_groups >= (2 if is_short else n_by_length):
        return n_groups, "groups"
    return n_by_length, "length"


def above_noise(variances: Floats) -> int:
    """How many principal directions come before a cliff with a level floor, or 0 if there is none.

    A text of just so many themes has one. In most texts, themes have parts, and the slope is even.
    """
    usable = variances[: 2 * len(variances) // 3]
    usable = usable[usable > _ROUNDING * variances.max(initial=0)]
    before = np.arange(2, 2 * len(usable) // 3 + 1)
    further = usable[np.minimum(before + _FLOOR_WIDTH, len(usable) - 1)]
    is_cliff = usable[before - 1] >= _CLIFF * usable[before]
    cliffs = before[is_cliff & (usable[before] <= _FLAT * further)]
    return int(cliffs[0]) if len(cliffs) else 0
