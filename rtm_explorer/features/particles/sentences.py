"""A run of the particle filter over the meaning of a document's sentences."""

from dataclasses import dataclass

import numpy as np

import filters
from filters.segmentation.places import find_places
from filters.segmentation.speaker_labels import after_labels
from filters.segmentation.stems import stems_of
from filters.segmentation.vectors import gaussian_of, sentence_vectors
from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.meaning import Meaning
from rtm_explorer.features.particles.replay import Run, equal_parts

_LONGEST_PART = 150


@dataclass(frozen=True, eq=False)
class SentenceReplay(Run):
    corpus: Corpus
    document: int
    starts: Ints
    ends: Ints
    """Of each sentence's words, in the document's text."""


def sentence_parts(corpus: Corpus, document: int) -> Ints:
    """The document's sentences, cut into equal parts. Ends with their number."""
    return equal_parts(len(_edges(corpus, document)) - 1, _LONGEST_PART)


@remembered
def sentence_replay(
    corpus: Corpus, document: int, part: int, settings: filters.FilterSettings, meaning: Meaning
) -> SentenceReplay:
    first, stop = sentence_parts(corpus, document)[part : part + 2].tolist()
    edges = _edges(corpus, document)[first : stop + 1]
    vectors = _vectors(corpus, document, meaning)[first:stop]
    context = gaussian_of(stems_of(corpus), edges[:-1], edges[-1], vectors)
    model, rows = filters.MeanShift(context, settings.rate), np.arange(len(vectors))
    swarm = model.stream(settings.n_particles, settings.seed, settings.resample_below)
    last = edges[1:] - 1
    return SentenceReplay(
        settings,
        swarm.update(rows, trace=True),
        model.exact(rows),
        model.last_change(rows),
        corpus,
        document,
        corpus.token_start[np.minimum(after_labels(corpus, edges[:-1]), last)],
        corpus.token_end[last],
    )


@remembered
def _vectors(corpus: Corpus, document: int, meaning: Meaning) -> Floats:
    """Of the whole document, so that one click prepares all its parts."""
    return sentence_vectors(corpus, _edges(corpus, document)[:-1], meaning)


@remembered
def _edges(corpus: Corpus, document: int) -> Ints:
    tokens = corpus.tokens_of(document)
    return np.append(find_places(corpus, tokens.start, tokens.stop), tokens.stop)
