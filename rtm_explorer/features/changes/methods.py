"""The ways of finding boundaries that the Changes page offers."""

from __future__ import annotations

from typing import Any, NamedTuple

import filters
from filters.segmentation import Segmentation, Segmentations, resize
from filters.segmentation.places import has_words
from filters.texttiling import Tiling
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm_explorer import models
from rtm_explorer.features.changes.long_document import LONG_DOCUMENT, LongDocumentSettings
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.corrections import (
    DEFAULT_METHOD,
    MEANING_METHOD,
    method_id,
    project_method,
)

LONG = 40_000
"""A trained context reads a document of more tokens in a job."""


class Method(NamedTuple):
    title: str
    context: str = "none"
    any_word: bool = False


TEXT_TILING = "texttiling"
METHODS = {
    DEFAULT_METHOD: Method("Default: this text alone"),
    MEANING_METHOD: Method("This text alone, with meaning"),
    **{
        method_id(id, any_word): Method(f"{model.as_context}, at {places}", id, any_word)
        for id, model in models.CONTEXTS.items()
        for any_word, places in ((True, "any word"), (False, "sentences"))
    },
    models.SUBJECTS.id: Method(str(models.SUBJECTS.as_context), models.SUBJECTS.id),
    TEXT_TILING: Method("TextTiling"),
}


def title_of(name: str) -> str:
    return METHODS.get(name, Method(name)).title


def offered(analysis: Analysis, corpus: Corpus) -> list[str]:
    """Meaning is for the project's own text, and only if that has words."""
    can_encode = corpus is analysis.corpus and has_words(corpus)
    return [name for name in METHODS if can_encode or name != MEANING_METHOD]


def long_job(name: str, document: int) -> dict[Any, Any]:
    """The settings under which a job runs a method on a long document."""
    _, context, any_word = METHODS[name]
    settings = LongDocumentSettings(document=document, context=context, any_word=any_word)
    return {LONG_DOCUMENT: settings}


def find(
    analysis: Analysis, corpus: Corpus, document: int, name: str
) -> Segmentation | Tiling | None:
    """None if the method needs a job that has not run."""
    if name == TEXT_TILING:
        return tiling(corpus, document)
    method, tokens = METHODS[name], corpus.tokens_of(document)
    found: Segmentation | None
    is_own = corpus is analysis.corpus
    if is_own and name == project_method(analysis) and analysis.has(steps.SEGMENTS):
        return stored(analysis[steps.SEGMENTS], document)
    if name == MEANING_METHOD:  # The encoder reads all the texts in one job.
        return None
    if name == models.SUBJECTS.id:
        subjects: Any = analysis.get(steps.SUBJECTS)
        return subjects and _by_subjects(
            subjects, corpus, document, analysis.settings(steps.SEGMENTS)
        )
    if name == DEFAULT_METHOD:
        found = _untrained(corpus, document)
    elif is_own and tokens.stop - tokens.start > LONG:
        found = Analysis(analysis.project, long_job(name, document)).get(LONG_DOCUMENT)
    else:
        model = analysis.get(steps.TRAINING[method.context])
        found = model and _trained(model, corpus, document, method.any_word)
    settings = analysis.settings(steps.SEGMENTS)
    return found and resized(found, settings.detail, settings.n_segments)


@remembered
def tiling(corpus: Corpus, document: int) -> Tiling:
    return filters.text_tiling(corpus, document)


@remembered
def stored(found: Segmentations, document: int) -> Segmentation:
    return found[document]


@remembered
def _untrained(corpus: Corpus, document: int) -> Segmentation:
    return filters.segment_document(corpus, document)


@remembered
def _trained(model: Any, corpus: Corpus, document: int, any_word: bool) -> Segmentation:
    settings = filters.SegmentSettings(any_word=any_word)
    return filters.segment_document(corpus, document, settings, _mean_shift(model))


@remembered
def _by_subjects(model: Any, corpus: Corpus, document: int, settings: Any) -> Segmentation:
    return filters.segment_document(corpus, document, settings, model)


@remembered
def _mean_shift(model: Any) -> filters.MeanShift:
    return filters.MeanShift(model, memory=False)


@remembered
def resized(found: Segmentation, detail: int, count: int | None) -> Segmentation:
    return resize(found, filters.SegmentSettings(detail=detail, n_segments=count))
