"""Why here? The words behind a boundary, and the words that name a segment."""

from collections import Counter
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from filters.segmentation.stems import UNREAD, stems_of
from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.text.phrasing import Keyword, WordUses, best_keywords, phrases_around

_PHRASE_SHARE = 0.5


class WordEvidence(NamedTuple):
    word: str
    """Its commonest form in the two segments."""
    before: int
    after: int
    """Its uses on each side."""
    weight: float
    """How much likelier its uses are with a rate for each side than with one for both, in nats."""
    tokens: Ints


def evidence(
    corpus: Corpus, first: int, boundary: int, stop: int, n: int = 8
) -> tuple[list[WordEvidence], list[WordEvidence]]:
    """The `n` words that most belong to the tokens before a boundary, and to those after it."""
    stems = stems_of(corpus)
    tokens = stems.content(first, stop)
    split = int(np.searchsorted(tokens, boundary))
    if not 0 < split < len(tokens):
        return [], []
    _, words, totals = np.unique(stems.of_token[tokens], return_inverse=True, return_counts=True)
    before = np.bincount(words[:split], minlength=len(totals))
    expected = totals * split / len(tokens)
    weights = _surprise(before, expected) + _surprise(totals - before, totals - expected)
    order = np.argsort(-weights, kind="stable")

    def describe(word: int) -> WordEvidence:
        uses = tokens[words == word]
        form = Counter(corpus.token_form[uses].tolist()).most_common(1)[0][0]
        early = int(before[word])
        return WordEvidence(
            corpus.forms[form], early, len(uses) - early, float(weights[word]), uses
        )

    excess = (before - expected)[order]
    return (
        [describe(word) for word in order[excess > 1e-9][:n]],
        [describe(word) for word in order[excess < -1e-9][:n]],
    )


def _surprise(counts: Ints, expected: Floats) -> Floats:
    return np.log(np.maximum(counts, 1) / expected) * counts.astype(np.float64)


@remembered
def _subject_words(corpus: Corpus) -> Ints:
    """Each token's stem, with filler and spoken names unread."""
    stems = stems_of(corpus)
    if not len(stems.talk):
        return stems.of_token
    words = stems.of_token.copy()
    words[stems.talk] = UNREAD
    return words


def keywords(corpus: Corpus, edges: Ints, n: int = 3) -> list[list[str]]:
    """For the tokens between each two edges, the words that they use more than the corpus does.

    A word that mostly stands in one phrase there gives way to that phrase.
    """
    labels: list[list[str]] = [[] for _ in edges[1:]]
    stems = stems_of(corpus)
    tokens = stems.content(edges[0], edges[-1]) if labels else edges[:0]
    tokens = tokens[_subject_words(corpus)[tokens] != UNREAD]
    if not len(tokens):
        return labels
    sizes = np.diff(np.searchsorted(tokens, edges))
    part = np.repeat(np.arange(len(sizes)), sizes)
    keys = part * len(stems.counts) + stems.of_token[tokens]
    _, firsts, kinds, counts = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    every_use, part, tokens = tokens, part[firsts], tokens[firsts]
    rates = stems.counts[stems.of_token[tokens]] / stems.counts[stems.is_content[:-1]].sum()
    # The discount keeps a rare word used once behind a commoner word used twice.
    scores = (counts - 0.7) * np.log1p(counts / (rates * sizes[part]))
    order = np.lexsort((tokens, -scores, part))
    best = order[np.arange(len(order)) - np.searchsorted(part, part) < 2 * n]
    is_candidate = np.isin(kinds, best)
    uses = WordUses(kinds[is_candidate], every_use[is_candidate], np.ones(is_candidate.sum()))
    phrases = phrases_around(corpus, _subject_words(corpus), stems.is_content, uses, _PHRASE_SHARE)
    alone = cache(lambda form, word: Keyword(corpus.forms[form], frozenset({word})))
    forms, words = (ids[tokens[best]].tolist() for ids in (corpus.token_form, stems.of_token))
    candidates = zip(best.tolist(), forms, words, strict=True)
    ranked = [phrases.get(kind) or alone(form, word) for kind, form, word in candidates]
    starts = np.searchsorted(part[best], np.arange(len(edges))).tolist()
    return [best_keywords(ranked[first:stop], n) for first, stop in pairwise(starts)]
