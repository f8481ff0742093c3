"""Ranking passages by meaning. docs/methods/meaning.md gives the reasons and the measurements.

A passage is read in *windows* of a few sentences, and is as close to a question as its closest
window. `python -m benchmarks meaning_search` chooses the constants.
"""

from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Floats, Ints, distinct
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.explore.bm25 import bm25
from rtm.meaning import EncoderId, Meaning, encode, encode_spans, identify, use
from rtm.progress import Progress, silent
from rtm.text.passages import cut_passages

WORD_WEIGHT = 3.0
"""What the best match of the question's own words adds, in standard deviations of the cosines."""
DECAY = 0.5
"""How much a passage counts towards the next one's score."""
_PASSAGE_TOKENS = 150
_WINDOW_TOKENS = 50
_REACH = 4


class Cuts(NamedTuple):
    """Tokens, each ending with the total. No passage or window is empty."""

    passages: Ints
    windows: Ints
    passage_windows: Ints
    documents: Ints
    """Of each passage."""


class Ranking(NamedTuple):
    passages: Ints
    """Indices of `Cuts.passages`, the best first."""
    scores: Floats
    """Of each of those."""
    window_scores: Floats


@remembered
def cuts_of(corpus: Corpus) -> Cuts:
    """The corpus's own passages, unless those are too long to read as results."""
    passages = corpus.passage_starts
    if not corpus.n_tokens:
        raise InputError("The text has no words to search.")
    length = corpus.preparation.passage_length if corpus.preparation else 0
    if not length or length > _PASSAGE_TOKENS:
        passages = cut_passages(corpus.token_break, passages, _PASSAGE_TOKENS)[0]
    passages = distinct(passages)
    windows, passage_windows = cut_passages(corpus.token_break, passages, _WINDOW_TOKENS)
    return Cuts(passages, windows, passage_windows, corpus.document_of(passages[:-1]))


def by_question(
    corpus: Corpus,
    question: str,
    meaning: Meaning,
    documents: Ints | None = None,
    progress: Progress = silent,
) -> Ranking:
    model, cuts = identify(meaning, corpus), cuts_of(corpus)
    cosines = window_vectors(corpus, model, progress) @ encode([question], model, query=True)[0]
    chosen = _within(cuts, documents)
    closest = np.maximum.reduceat(cosines, cuts.passage_windows[:-1])
    words = bm25(corpus, question, cuts.passages, chosen)
    scores = combined(closest[chosen], words, cuts.documents[chosen])
    return _ranking(chosen, scores, cosines)


def by_words(corpus: Corpus, question: str, documents: Ints | None = None) -> Ranking:
    """What is left without a model: the passages that hold any of the question's words."""
    cuts = cuts_of(corpus)
    chosen = _within(cuts, documents)
    words = bm25(corpus, question, cuts.passages, chosen)
    scores = combined(np.zeros(len(chosen)), words, cuts.documents[chosen])
    windows = bm25(corpus, question, cuts.windows, np.arange(len(cuts.windows) - 1))
    return _ranking(chosen[words > 0], scores[words > 0], windows)


def by_likeness(
    corpus: Corpus,
    first: int,
    stop: int,
    meaning: Meaning,
    documents: Ints | None = None,
    progress: Progress = silent,
) -> Ranking:
    """The passages most like the tokens `first:stop`, but for those that hold any of them.

    It needs no vectors but the windows', so a saved project answers without the model.
    """
    cuts, vectors = cuts_of(corpus), window_vectors(corpus, identify(meaning, corpus), progress)
    overlaps = np.diff(cuts.windows.clip(first, stop))
    held = np.flatnonzero(overlaps)
    example = (overlaps[held] @ vectors[held]).astype(np.float32)
    cosines = vectors @ (example / np.linalg.norm(example))
    chosen = _within(cuts, documents)
    chosen = chosen[np.diff(cuts.passages.clip(first, stop))[chosen] == 0]
    scores = np.add.reduceat(cosines, cuts.passage_windows[:-1]) / _lengths(corpus, vectors)
    return _ranking(chosen, scores[chosen], cosines)


def combined(
    cosines: Floats,
    words: Floats,
    documents: Ints,
    word_weight: float = WORD_WEIGHT,
    decay: float = DECAY,
) -> Floats:
    """Meaning, plus words for the names and terms that a model does not know, plus context.

    A subject runs on through several passages, so each is averaged with its neighbours. But an
    answer may be one sentence long, so the best passage by itself keeps its score and comes first.
    """
    scores = cosines + word_weight * (cosines.std() or 1) * words / (words.max() or 1)
    sums, weights = scores.copy(), np.ones(len(scores))
    for step in range(1, _REACH + 1):
        weight = decay**step * (documents[step:] == documents[:-step])
        sums[step:] += weight * scores[:-step]
        sums[:-step] += weight * scores[step:]
        weights[step:] += weight
        weights[:-step] += weight
    averages = sums / weights
    averages[scores.argmax()] = scores.max()
    return averages


def window_vectors(corpus: Corpus, model: EncoderId, progress: Progress = silent) -> Floats:
    kept = _kept(corpus, model, use.current().store.name)
    if not kept:
        windows = cuts_of(corpus).windows
        kept.append(encode_spans(corpus, windows[:-1], windows[1:], model, progress=progress))
    return kept[0]


@remembered
def _kept(corpus: Corpus, model: EncoderId, store: str) -> list[Floats]:
    """Apart for each store, since the app's visitors share a corpus if they have the same text."""
    return []


def _lengths(corpus: Corpus, vectors: Floats) -> Floats:
    """Of the sum of each passage's vectors."""
    return np.linalg.norm(np.add.reduceat(vectors, cuts_of(corpus).passage_windows[:-1]), axis=1)


def _within(cuts: Cuts, documents: Ints | None) -> Ints:
    if documents is None:
        return np.arange(len(cuts.documents))
    if not len(chosen := np.flatnonzero(np.isin(cuts.documents, documents))):
        raise InputError("The chosen documents have no words to search.")
    return chosen


def _ranking(passages: Ints, scores: Floats, window_scores: Floats) -> Ranking:
    order = np.argsort(-scores, kind="stable")
    return Ranking(passages[order], scores[order], window_scores)
