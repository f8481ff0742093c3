"""Okapi BM25 (Robertson and Zaragoza 2009): how well spans of a corpus match a question's words."""

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.text.words import Words

_SATURATION = 1.2
_LENGTH_WEIGHT = 0.75


def bm25(corpus: Corpus, question: str, edges: Ints, chosen: Ints) -> Floats:
    """A score for each `chosen` span `edges[i]:edges[i + 1]`, among those alone.

    Words match by stem, even if they are too rare to be modelled.
    """
    stems, index = _stems(corpus)
    asked = _grouped(corpus, corpus.encode([question]).forms)
    known = [
        index[key]
        for key, stop in zip(asked.keys, asked.is_stop, strict=True)
        if key in index and not stop
    ]
    column = np.full(len(stems.keys), -1, np.int32)
    column[known] = np.arange(len(known))
    columns = column[stems.of_form][corpus.token_form]
    tokens = np.flatnonzero(columns >= 0)

    lengths, place = np.diff(edges)[chosen], np.full(len(edges), -1)
    place[chosen] = np.arange(len(chosen))
    spans = place[np.searchsorted(edges, tokens, "right") - 1]
    spans, tokens = spans[spans >= 0], tokens[spans >= 0]
    pairs, counts = np.unique(spans * len(known) + columns[tokens], return_counts=True)
    spans, words = np.divmod(pairs, max(len(known), 1))
    holders = np.bincount(words)[words]
    rarity = np.log(1 + (len(lengths) - holders + 0.5) / (holders + 0.5))
    usual = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths[spans] / lengths.mean()
    matches = rarity * counts * (_SATURATION + 1) / (counts + _SATURATION * usual)
    return np.bincount(spans, matches, len(lengths)).astype(float)


def _grouped(corpus: Corpus, forms: list[str]) -> Words:
    return corpus.rules.group(forms, "stems")


@remembered
def _stems(corpus: Corpus) -> tuple[Words, dict[str, int]]:
    stems = _grouped(corpus, corpus.forms)
    return stems, {key: index for index, key in enumerate(stems.keys)}
