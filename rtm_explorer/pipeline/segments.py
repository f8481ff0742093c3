"""Segmenting as a step: the whole collection, or one document that is too long to wait for."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

import filters
import rtm
from rtm.settings import Settings
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.step import Step, Work

if TYPE_CHECKING:
    from filters.segmentation import Segmentation, Segmentations

CONTEXTS: dict[str, Step[Any]] = {"dm": steps.MIXTURE, "lda": steps.LDA}


@cache
def _collection_settings() -> type[Settings]:
    class CollectionSettings(filters.SegmentSettings):
        context: Literal["none", "dm", "lda"] = Field(
            default="none",
            title="Trained context",
            description="None reads each text by itself. The others are the mean shift model over "
            "the Dirichlet mixture (dm) or the LDA that was trained on all the texts.",
        )

    return CollectionSettings


class LongDocumentSettings(Settings):
    document: int = 0
    context: str = "dm"
    any_word: bool = False


def _context_needed(settings: Any) -> dict[Step[Any], Settings | None]:
    return {CONTEXTS[settings.context]: None} if settings.context in CONTEXTS else {}


def _segment_all(
    work: Work, settings: filters.SegmentSettings, corpus: rtm.Corpus, context: Any = None
) -> Segmentations:
    return filters.segment_corpus(corpus, settings, context, work.executor, work.progress)


def _segment_one(
    work: Work, settings: LongDocumentSettings, corpus: rtm.Corpus, context: Any
) -> Segmentation:
    chosen = filters.SegmentSettings(any_word=settings.any_word)
    return filters.segment_document(corpus, settings.document, chosen, context, work.progress)


SEGMENTS = Step(
    "segments",
    "Finding changes of subject",
    _collection_settings,
    (steps.CORPUS,),
    _segment_all,
    also_needs=_context_needed,
    share=0.3,
)
LONG_DOCUMENT = Step(
    "long-document",
    "Running the mean shift model",
    lambda: LongDocumentSettings,
    (steps.CORPUS,),
    _segment_one,
    also_needs=_context_needed,
)
