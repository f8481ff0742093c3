"""From a word to the phrase that it usually stands in: "mental health" for "health".

This names topics and segments, and needs no grammar.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Bools, Floats, Ints
from rtm.text.breaks import Break
from rtm.text.corpus import Corpus
from rtm.text.forms import normalise, spellings_of

_FEWEST_USES = 2
_MOST_STOP_WORDS_BETWEEN = 2
# The share of a phrase's uses that must go on in the same way for it to gain a third word or more.
_LATER_SHARES = (0.6, 0.8)
_MOST_WORDS_IN_A_NAME = 6
# A phrase ranks as a single word would that stood this many times nearer the top.
_PHRASE_ADVANTAGE = 3
_HASH_BASE = 1_000_003
_LINE_END = re.compile(r"\s*\n\s*")


class Keyword(NamedTuple):
    text: str
    words: frozenset[int]
    """Its content words."""


class WordUses(NamedTuple):
    """The uses of several words, each perhaps in its own part of the text."""

    groups: Ints
    tokens: Ints
    weights: Floats


def phrases_around(
    corpus: Corpus, ids: Ints, is_content: Bools, uses: WordUses, share: float
) -> dict[int, Keyword]:
    """For each group that has one, the phrase that holds at least `share` of its weight.

    `ids` has each token's word, or -1 for one that no phrase may hold, which `is_content` ends
    with. Given tokens may be in no order, and a corpus of format 1 keeps the names that it had.
    """
    if corpus.lexicon is None or corpus.rules.preparation.units != "words":
        return {}
    groups, firsts, lasts, weights = uses.groups, uses.tokens, uses.tokens, uses.weights
    spans: dict[int, tuple[int, int]] = {}
    for needed in (share, *_LATER_SHARES):
        before, before_keys = _next_words(corpus, ids, is_content, firsts, -1)
        after, after_keys = _next_words(corpus, ids, is_content, lasts, 1)
        least = needed * np.bincount(groups, weights)
        rows = np.flatnonzero(np.concatenate((before, after)) >= 0)
        groups, weights = np.tile(groups, 2)[rows], np.tile(weights, 2)[rows]
        firsts, lasts = np.append(before, firsts)[rows], np.append(lasts, after)[rows]
        won = _heaviest(groups, np.append(before_keys, after_keys)[rows], weights, least)
        groups, firsts, lasts, weights = groups[won], firsts[won], lasts[won], weights[won]
        if not len(groups):
            break
        one = np.unique(groups, return_index=True)[1]
        edges = zip(firsts[one].tolist(), lasts[one].tolist(), strict=True)
        spans |= zip(groups[one].tolist(), edges, strict=True)
    return dict(zip(spans, _keywords(corpus, ids, is_content, list(spans.values())), strict=True))


def best_keywords(ranked: list[Keyword], n: int) -> list[str]:
    """Up to `n` that share no word, with phrases moved ahead."""
    places = [
        rank / (_PHRASE_ADVANTAGE + 0.1 if len(words) > 1 else 1)
        for rank, (_, words) in enumerate(ranked, 1)
    ]
    most_words = max(_MOST_WORDS_IN_A_NAME, 2 * n)
    texts: list[str] = []
    used: set[int] = set()
    for rank in sorted(range(len(ranked)), key=places.__getitem__):
        if len(texts) == n:
            break
        text, words = ranked[rank]
        if len(used) + len(words) <= most_words and used.isdisjoint(words):
            texts.append(text)
            used |= words
    return texts


def phrase_text(corpus: Corpus, first: int, last: int) -> str:
    """The wording from one token to another, both included, as a vocabulary would spell it."""
    return _spelt(corpus, corpus.wording(first, last))


def _spelt(corpus: Corpus, wording: str) -> str:
    preparation = corpus.rules.preparation
    text = " ".join(_LINE_END.sub(corpus.joiner, wording).split())
    if preparation.units != "words":
        return text
    language = str(preparation.language)
    return spellings_of(normalise([text], language), language)[0]


def _next_words(
    corpus: Corpus, ids: Ints, is_content: Bools, edges: Ints, direction: int
) -> tuple[Ints, Ints]:
    """The next content word's token in the same clause, or -1, and a hash of the way to it."""
    found, keys = np.full(len(edges), -1), np.full(len(edges), direction)
    rows, at = np.arange(len(edges)), edges.astype(np.int64)
    for _ in range(_MOST_STOP_WORDS_BETWEEN + 1):
        step = np.clip(at + direction, 0, len(ids) - 1)
        is_open = (step != at) & (corpus.token_break[np.maximum(at, step)] == Break.NONE)
        is_open &= ids[step] >= 0
        rows, at = rows[is_open], step[is_open]
        keys[rows] = keys[rows] * _HASH_BASE + ids[at]
        arrived = is_content[ids[at]]
        found[rows[arrived]] = at[arrived]
        rows, at = rows[~arrived], at[~arrived]
    return found, keys


def _heaviest(groups: Ints, keys: Ints, weights: Floats, least: Floats) -> Bools:
    """The rows that have their group's heaviest key, if that is repeated and weighs enough."""
    kinds = np.unique(keys * max(_HASH_BASE, len(least)) + groups, return_inverse=True)[1]
    counts, totals = np.bincount(kinds), np.bincount(kinds, weights)
    owners = np.empty_like(counts)
    owners[kinds] = groups
    able = np.flatnonzero((counts >= _FEWEST_USES) & (totals >= least[owners]))
    able = able[np.argsort(-totals[able], kind="stable")]
    return np.isin(kinds, able[np.unique(owners[able], return_index=True)[1]])


def _keywords(
    corpus: Corpus, ids: Ints, is_content: Bools, spans: list[tuple[int, int]]
) -> Iterator[Keyword]:
    """From the first and last token of each. A wording that comes again is spelt only once."""
    firsts, lasts = np.array(spans, np.int64).reshape(-1, 2).T
    places = corpus.document_of(firsts), corpus.token_start[firsts], corpus.token_end[lasts]
    known: dict[tuple[str, bytes], Keyword] = {}
    for (first, last), document, start, end in zip(
        spans, *(p.tolist() for p in places), strict=True
    ):
        wording, words = corpus.documents[document].text[start:end], ids[first : last + 1]
        if (key := (wording, words.tobytes())) not in known:
            content = frozenset(words[is_content[words]].tolist())
            known[key] = Keyword(_spelt(corpus, wording), content)
        yield known[key]
