"""The names and times that stand before the turns of a typed transcript.

They are tokens of the text, but nobody said them, and they belong with the words that follow.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from rtm._core.arrays import Ints, ranges
from rtm.corpus import Break, Corpus


class _Labels(NamedTuple):
    firsts: Ints
    stops: Ints
    tokens: Ints
    """Every token from a first up to its stop."""


_known: WeakKeyDictionary[Corpus, _Labels] = WeakKeyDictionary()


def label_tokens(corpus: Corpus) -> Ints:
    """The tokens of every name and time, in order."""
    return _labels(corpus).tokens


def words_before(corpus: Corpus, tokens: Ints) -> Ints:
    """How many words of the corpus come before each token. Names and times are not words."""
    return tokens - np.searchsorted(label_tokens(corpus), tokens)


def before_labels(corpus: Corpus, cuts: Ints) -> Ints:
    """The same cuts, but one inside a label or just after it moves to the label's start."""
    firsts, stops, _ = _labels(corpus)
    if not len(firsts):
        return cuts
    label = np.searchsorted(firsts, cuts, "right") - 1
    parts = (label >= 0) & (cuts <= stops[label]) & (corpus.token_break[cuts] != Break.DOCUMENT)
    return np.where(parts, firsts[label], cuts)


def after_labels(corpus: Corpus, places: Ints) -> Ints:
    """The first token that was said at each place: past the label, if one stands there."""
    firsts, stops, _ = _labels(corpus)
    if not len(firsts):
        return places
    label = np.searchsorted(firsts, places).clip(max=len(firsts) - 1)
    return np.where(firsts[label] == places, stops[label], places)


def _labels(corpus: Corpus) -> _Labels:
    if corpus not in _known:
        found = [np.zeros((0, 2), np.int64)]
        for index, document in enumerate(corpus.documents):
            ends = [0, *(turn.end for turn in document.turns)]
            pairs = zip(ends, document.turns, strict=False)
            if gaps := [(end, turn.start) for end, turn in pairs if end < turn.start]:
                tokens = corpus.tokens_of(index)
                found.append(tokens.start + np.searchsorted(corpus.token_start[tokens], gaps))
        spans = np.concatenate(found)
        firsts, stops = spans[spans[:, 0] < spans[:, 1]].T.copy()
        _known[corpus] = _Labels(firsts, stops, ranges(firsts, stops))
    return _known[corpus]
