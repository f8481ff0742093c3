"""The change probabilities of a run of documents, each by the model that suits it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from filters.contexts import dirichlet
from filters.mean_shift import MeanShift
from filters.segmentation import prose
from filters.segmentation.places import count_types, find_places, has_words, with_questions_joined
from filters.segmentation.stems import UNREAD, Stems
from rtm._core.arrays import Bools, Floats, Ints
from rtm.corpus import Corpus
from rtm.progress import Progress

# In any stretch of a natural language, far more than this share of the distinct words occur once.
_FEWEST_SINGLES = 0.2
_STRETCH = 1000
# Changes at more than this share of the places must explain a sequence better by this many nats.
_RESTLESS, _CLEAR_GAIN = 0.1, 2.0


class Curve(NamedTuple):
    """One document's part of a `Segmentation`."""

    places: Ints
    probability: Floats
    filtered: Floats | None = None


def untrained_curves(
    corpus: Corpus, stems: Stems, edges: Ints, progress: Progress, given: Ints | None = None
) -> Iterator[Curve]:
    """For the documents between these tokens, at the `given` places or else at their own."""
    sentences = find_places(corpus, edges[0], edges[-1]) if given is None else given
    sentences = with_questions_joined(corpus, sentences)
    documents = np.searchsorted(sentences, edges)
    is_prose = _is_prose(corpus, stems, edges)
    probability: Floats = np.zeros(len(sentences))
    if (is_prose & (np.diff(documents) > 1)).any():
        probability = prose.change_probability(corpus, stems, sentences, documents, edges[-1])
    for index, (first, stop) in enumerate(pairwise(documents.tolist())):
        if is_prose[index]:
            yield Curve(sentences[first:stop], probability[first:stop])
        else:
            tokens = np.arange(edges[index], edges[index + 1])
            is_unbroken = given is None and not corpus.token_break[tokens[1:]].any()
            places = tokens if is_unbroken else sentences[first:stop]
            yield _sequence_curve(stems, tokens, places, progress)


def _is_prose(corpus: Corpus, stems: Stems, edges: Ints) -> Bools:
    if not has_words(corpus):
        return np.diff(edges) == 0
    words = stems.of_token[edges[0] : edges[-1]].astype(np.int64)
    types, once = np.zeros((2, len(edges) - 1))
    seen = np.zeros(len(stems.is_content), np.int64)
    count_types(words, edges - edges[0], _STRETCH, seen, types, once)
    return once >= _FEWEST_SINGLES * types


def _sequence_curve(stems: Stems, tokens: Ints, places: Ints, progress: Progress) -> Curve:
    """Symbols from a small alphabet come without bursts, so the slides' own model fits them."""
    tokens = tokens[stems.of_token[tokens] != UNREAD]
    _, words, counts = np.unique(stems.of_token[tokens], return_inverse=True, return_counts=True)
    if len(counts) < 2:
        return Curve(places, np.zeros(len(places)))
    # One pseudo-count a symbol: half shared out evenly, half as in the whole sequence.
    alpha = 0.5 + 0.5 * counts / counts.mean()
    curve, likelihood = context_curve(MeanShift(dirichlet(alpha)), words, tokens, places, progress)
    # Restarting all the time can mimic symbols drawn independently, which is no change at all.
    gain = likelihood - counts @ np.log(alpha / alpha.sum())
    is_mimicry = curve.probability.mean() > _RESTLESS and gain < _CLEAR_GAIN
    return Curve(places, np.zeros(len(places)) if is_mimicry else curve.probability)


def context_curve(
    model: MeanShift, words: Ints, tokens: Ints, places: Ints, progress: Progress
) -> tuple[Curve, float]:
    """Exact inference over `words`, the ids at `tokens`, with changes only at `places`.

    Also returns the log likelihood of the words.
    """
    position = np.searchsorted(tokens, places)
    # Of places with no word between them, the last stands for all.
    taken = np.flatnonzero(np.diff(position, append=len(tokens)) > 0)
    allowed = np.zeros(len(tokens), np.bool_)
    allowed[position[taken]] = True
    result = model.exact(words, allowed, progress=progress)
    smoothed, filtered = np.zeros((2, len(places)))
    smoothed[taken] = result.smoothed[position[taken]]
    filtered[taken] = result.change[position[taken]]
    return Curve(places, smoothed, filtered), result.log_likelihood
