"""The ways of finding boundaries that the Changes page offers, and their scores."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

import filters
from filters import metrics
from filters.segmentation import Segmentation, Segmentations, resize
from filters.segmentation.places import find_places, has_words
from filters.texttiling import Tiling, nearest
from rtm._core.arrays import Ints
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm_explorer.features.changes.long_document import LONG_DOCUMENT, LongDocumentSettings
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

LONG = 40_000
"""A trained context reads a document of more tokens in a job."""


class Method(NamedTuple):
    title: str
    context: str = "none"
    any_word: bool = False


DEFAULT, TEXT_TILING = "default", "texttiling"
METHODS = {
    DEFAULT: Method("Default: this text alone"),
    "dm-words": Method("MSM-DM, at any word", "dm", True),
    "dm": Method("MSM-DM, at sentences", "dm"),
    "lda-words": Method("MSM-LDA, at any word", "lda", True),
    "lda": Method("MSM-LDA, at sentences", "lda"),
    TEXT_TILING: Method("TextTiling"),
}


def project_method(analysis: Analysis) -> str:
    """The one that the whole collection and its exports use."""
    settings = analysis.settings(steps.SEGMENTS)
    if settings.context not in steps.CONTEXTS:
        return DEFAULT
    return settings.context + ("-words" if settings.any_word else "")


def long_job(name: str, document: int) -> dict[Any, Any]:
    """The settings under which a job runs a method on a long document."""
    _, context, any_word = METHODS[name]
    settings = LongDocumentSettings(document=document, context=context, any_word=any_word)
    return {LONG_DOCUMENT: settings}


def find(
    analysis: Analysis, corpus: Corpus, document: int, name: str, count: int | None
) -> Segmentation | Tiling | None:
    """None if the method needs a job that has not run."""
    if name == TEXT_TILING:
        return tiling(corpus, document)
    method, tokens = METHODS[name], corpus.tokens_of(document)
    found: Segmentation | None
    is_own = corpus is analysis.corpus
    if is_own and name == project_method(analysis) and analysis.has(steps.SEGMENTS):
        found = _stored(analysis[steps.SEGMENTS], document)
    elif name == DEFAULT:
        found = _untrained(corpus, document)
    elif is_own and tokens.stop - tokens.start > LONG:
        found = Analysis(analysis.project, long_job(name, document)).get(LONG_DOCUMENT)
    else:
        model = analysis.get(steps.CONTEXTS[method.context])
        found = model and _trained(model, corpus, document, method.any_word)
    settings = analysis.settings(steps.SEGMENTS)
    return found and resized(found, settings.detail, count or settings.n_segments)


@remembered
def tiling(corpus: Corpus, document: int) -> Tiling:
    return filters.text_tiling(corpus, document)


@remembered
def _stored(found: Segmentations, document: int) -> Segmentation:
    return found[document]


@remembered
def _untrained(corpus: Corpus, document: int) -> Segmentation:
    return filters.segment_document(corpus, document)


@remembered
def _trained(model: Any, corpus: Corpus, document: int, any_word: bool) -> Segmentation:
    settings = filters.SegmentSettings(any_word=any_word)
    return filters.segment_document(corpus, document, settings, _mean_shift(model))


@remembered
def _mean_shift(model: Any) -> filters.MeanShift:
    return filters.MeanShift(model, memory=False)


@remembered
def resized(found: Segmentation, detail: int, count: int | None) -> Segmentation:
    return resize(found, filters.SegmentSettings(detail=detail, n_segments=count))


def tolerance(corpus: Corpus) -> tuple[int, str]:
    """How near a boundary must be to count for F1."""
    return (1, "one sentence") if has_words(corpus) else (2, "two symbols")


def score(corpus: Corpus, document: int, truth: Ints, found: Ints) -> metrics.Scores:
    """Boundaries are tokens here. They are scored at the nearest sentence starts."""
    tokens = corpus.tokens_of(document)
    places = find_places(corpus, tokens.start, tokens.stop)
    true, ours = (np.searchsorted(places, nearest(places, cuts)) for cuts in (truth, found))
    return metrics.score(true[true > 0], ours[ours > 0], len(places), tolerance(corpus)[0])
