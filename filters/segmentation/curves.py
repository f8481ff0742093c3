"""The change probabilities of a run of documents, each by the model that suits it.

A long document is read in overlapping pieces, so that memory does not grow with its length.
"""

from collections.abc import Iterator
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from filters.contexts import dirichlet
from filters.mean_shift import MeanShift
from filters.segmentation.chances import Weights, chances
from filters.segmentation.clues import read_clues
from filters.segmentation.conversation import Talk
from filters.segmentation.places import Stretch, count_types, has_words
from filters.segmentation.stems import UNREAD, Stems
from rtm._core.arrays import Bools, Floats, Ints
from rtm.corpus import Corpus
from rtm.progress import Progress, portion, silent

PIECE = 2500
"""The most sentences whose chances are worked out at once."""
SEQUENCE_PIECE = 50_000
"""The same for the symbols of a sequence."""
# A piece also reads this share of its size on either side, and keeps nothing of that.
_MARGIN = 0.1
# In any stretch of a natural language, far more than this share of the distinct words occur once.
_FEWEST_SINGLES = 0.2
_WINDOW = 1000
# Changes at more than this share of the places must explain a sequence better by this many nats.
_RESTLESS, _CLEAR_GAIN = 0.1, 2.0
# A longer sequence learns its rate from this many symbols, and follows only so many starts.
_SHORT_SEQUENCE, _FEW_STARTS = 5000, 32


class Curve(NamedTuple):
    """One document's part of a `Segmentation`."""

    places: Ints
    probability: Floats
    filtered: Floats | None = None
    reasons: Ints | None = None

    @property
    def reason_bits(self) -> Ints:
        return np.zeros(len(self.places), np.int32) if self.reasons is None else self.reasons


def untrained_curves(
    corpus: Corpus,
    stems: Stems,
    edges: Ints,
    sentences: Ints,
    vectors: Floats | None = None,
    progress: Progress = silent,
) -> Iterator[Curve]:
    """For the documents between these tokens. `vectors` has a row for each of their `sentences`."""
    documents, is_prose = np.searchsorted(sentences, edges), _is_prose(corpus, stems, edges)
    probability, reasons = np.zeros(len(sentences)), np.zeros(len(sentences), np.int32)
    is_place, stops = np.ones(len(sentences), np.bool_), np.append(sentences, edges[-1])
    weights = Weights.fitted(vectors is not None)
    lengths = np.diff(documents)
    # Documents of one sentence are read too, or short texts would make thousands of tiny batches.
    for inner, kept in _batches(documents, is_prose & (lengths > 0)):
        if np.diff(inner).max() == 1:
            continue
        read = slice(inner[0], inner[-1])
        stretch = Stretch(corpus, sentences[read], inner - read.start, stops[read.stop])
        clues = read_clues(stretch, stems, None if vectors is None else vectors[read])
        own = slice(kept.start - read.start, kept.stop - read.start)
        probability[kept], reasons[kept] = (each[own] for each in chances(clues, weights))
        is_place[kept] = ~clues.talk.answers[own]
        progress(kept.stop / len(sentences))
    alone = documents[:-1][lengths == 1]
    probability[alone], reasons[alone], is_place[alone] = 0, 0, True
    for index, span in enumerate(pairwise(documents.tolist())):
        own = slice(*span)
        if is_prose[index]:
            taken = is_place[own]
            yield Curve(sentences[own][taken], probability[own][taken], None, reasons[own][taken])
        else:
            first, stop = edges[index : index + 2].tolist()
            places = without_answers(corpus, sentences[own], stop)
            if not corpus.token_break[first + 1 : stop].any():
                places = np.arange(first, stop)
            part = portion(progress, own.start / len(sentences), own.stop / len(sentences))
            yield _sequence_curve(stems, places, stop, part)


def without_answers(corpus: Corpus, sentences: Ints, stop: int) -> Ints:
    """One document's sentences, less any that would part a question from its answer."""
    if len(sentences) < 2:
        return sentences
    whole = Stretch(corpus, sentences, np.array([0, len(sentences)]), stop)
    return sentences[~Talk.of(whole).answers]


def _batches(documents: Ints, is_wanted: Bools) -> Iterator[tuple[Ints, slice]]:
    """The edges of documents to read together, or of a piece of one, and the sentences to keep."""
    edges: list[int] = []
    for first, stop in compress(pairwise(documents.tolist()), is_wanted.tolist()):
        if edges and (first != edges[-1] or stop - edges[0] > PIECE):
            yield np.array(edges), slice(edges[0], edges[-1])
            edges = []
        if stop - first <= PIECE:
            edges += [stop] if edges else [first, stop]
            continue
        for read, kept in _pieces(first, stop, PIECE):
            yield np.array([read.start, read.stop]), kept
    if edges:
        yield np.array(edges), slice(edges[0], edges[-1])


def _pieces(first: int, stop: int, size: int) -> Iterator[tuple[slice, slice]]:
    """What each piece reads, and what it keeps."""
    count, margin = -((first - stop) // size), int(_MARGIN * size)
    for start, end in pairwise(first + (stop - first) * n // count for n in range(count + 1)):
        yield slice(max(start - margin, first), min(end + margin, stop)), slice(start, end)


def _is_prose(corpus: Corpus, stems: Stems, edges: Ints) -> Bools:
    if not has_words(corpus):
        return np.diff(edges) == 0
    words = stems.of_token[edges[0] : edges[-1]].astype(np.int64)
    types, once = np.zeros((2, len(edges) - 1))
    seen = np.zeros(len(stems.is_content), np.int64)
    count_types(words, edges - edges[0], _WINDOW, seen, types, once)
    return once >= _FEWEST_SINGLES * types


def _sequence_curve(stems: Stems, places: Ints, stop: int, progress: Progress) -> Curve:
    """Symbols from a small alphabet come without bursts, so the slides' own model fits them."""
    probability, first = np.zeros(len(places)), int(places[0])
    for read, kept in _pieces(first, stop, SEQUENCE_PIECE):
        inside, own = (slice(*places.searchsorted((s.start, s.stop))) for s in (read, kept))
        tokens = read.start + np.flatnonzero(stems.of_token[read] != UNREAD)
        found = _sequence_chances(stems.of_token[tokens], tokens, places[inside])
        probability[own] = found[own.start - inside.start : own.stop - inside.start]
        progress((kept.stop - first) / (stop - first))
    return Curve(places, probability)


def _sequence_chances(symbols: Ints, tokens: Ints, places: Ints) -> Floats:
    _, words, counts = np.unique(symbols, return_inverse=True, return_counts=True)
    if len(counts) < 2:
        return np.zeros(len(places))
    # One pseudo-count a symbol: half shared out evenly, half as in the whole sequence.
    alpha = 0.5 + 0.5 * counts / counts.mean()
    model, max_starts = MeanShift(dirichlet(alpha)), None
    if len(words) > _SHORT_SEQUENCE:
        sample = slice((len(words) - _SHORT_SEQUENCE) // 2, (len(words) + _SHORT_SEQUENCE) // 2)
        allowed, max_starts = np.isin(tokens[sample], places), _FEW_STARTS
        rate = model.exact(words[sample], allowed, max_starts=max_starts).rate[-1]
        model = MeanShift(model.context, float(rate))
    curve, likelihood = context_curve(model, words, tokens, places, silent, max_starts)
    # Restarting all the time can mimic symbols drawn independently, which is no change at all.
    gain = likelihood - counts @ np.log(alpha / alpha.sum())
    is_mimicry = curve.probability.sum() > _RESTLESS * len(places) and gain < _CLEAR_GAIN
    return np.zeros(len(places)) if is_mimicry else curve.probability


def context_curve(
    model: MeanShift,
    words: Ints,
    tokens: Ints,
    places: Ints,
    progress: Progress,
    max_starts: int | None = None,
) -> tuple[Curve, float]:
    """Exact inference over `words`, the ids at `tokens`, with changes only at `places`.

    Also returns the log likelihood of the words.
    """
    position = np.searchsorted(tokens, places)
    # Of places with no word between them, the last stands for all.
    taken = np.flatnonzero(np.diff(position, append=len(tokens)) > 0)
    allowed = np.zeros(len(tokens), np.bool_)
    allowed[position[taken]] = True
    result = model.exact(words, allowed, max_starts=max_starts, progress=progress)
    smoothed, filtered = np.zeros((2, len(places)))
    smoothed[taken] = result.smoothed[position[taken]]
    filtered[taken] = result.change[position[taken]]
    return Curve(places, smoothed, filtered), result.log_likelihood
