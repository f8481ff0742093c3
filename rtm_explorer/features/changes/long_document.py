"""Segmenting one document that is too long to wait for."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import filters
import rtm
from rtm.settings import Settings
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.step import Step, Work

if TYPE_CHECKING:
    from filters.segmentation import Segmentation


class LongDocumentSettings(Settings):
    document: int = 0
    context: str = "dm"
    any_word: bool = False


def _segment(
    work: Work, settings: LongDocumentSettings, corpus: rtm.Corpus, context: Any
) -> Segmentation:
    chosen = filters.SegmentSettings(any_word=settings.any_word)
    return filters.segment_document(corpus, settings.document, chosen, context, work.progress)


LONG_DOCUMENT = Step(
    "long-document",
    "Running the mean shift model",
    lambda: LongDocumentSettings,
    (steps.CORPUS,),
    _segment,
    also_needs=steps.context_needed,
)
