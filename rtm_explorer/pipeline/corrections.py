"""The user's boundaries, as they fall in a project's current text."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import filters
from rtm_explorer import models
from rtm_explorer.annotations.anchors import finder_of
from rtm_explorer.annotations.boundaries import Boundary, Corrections, Cutting, Scope
from rtm_explorer.annotations.store import Annotations, Unplaced
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

if TYPE_CHECKING:
    from filters.segmentation import Segmentation
    from rtm.corpus import Corpus

DEFAULT_METHOD, MEANING_METHOD = "default", "meaning"

_LONG_AGO = 1.0
"""As the time of an edit, so that any edit by the user is later."""


def corrections_of(analysis: Analysis, joined: Corpus | None = None) -> Corrections:
    """Those of the project's text, or else of two `joined` texts."""
    complete_upgrade(analysis, joined)
    finder = finder_of(analysis.corpus if joined is None else joined)
    return Corrections(Annotations(analysis.project), finder, _scope(joined))


def listed_unplaced(analysis: Analysis) -> list[Unplaced]:
    return list(corrections_of(analysis).listed_unplaced().values())


def project_method(analysis: Analysis) -> str:
    """The id of the method that segments the whole collection."""
    settings = analysis.settings(steps.SEGMENTS)
    if settings.meaning and settings.context == "none":
        return MEANING_METHOD
    return method_id(settings.context, settings.any_word)


def method_id(context: str, any_word: bool) -> str:
    return (
        DEFAULT_METHOD
        if context == "none"
        else context + "-words" * (any_word and context in models.CONTEXTS)
    )


def complete_upgrade(analysis: Analysis, joined: Corpus | None = None) -> None:
    """Fix the documents that format 1 corrected as they are now. Call it before settings change."""
    annotations, prefix = Annotations(analysis.project, _LONG_AGO), f"{_scope(joined)}/format1-"
    marks, counts = annotations.of(Boundary, prefix), annotations.of(Cutting, prefix)
    if not ((marks or counts) and analysis.has(steps.CORPUS)):
        return
    from rtm_explorer.annotations.boundaries_format1 import complete

    corpus = analysis.corpus if joined is None else joined
    suggest: Callable[[int], Segmentation] = partial(filters.segment_document, corpus)
    method = DEFAULT_METHOD
    if joined is None and analysis.has(steps.SEGMENTS):
        suggest, method = analysis[steps.SEGMENTS].__getitem__, project_method(analysis)
    with analysis.project.transaction():
        complete(annotations, _scope(joined), marks, counts, corpus, suggest, method)


def _scope(joined: Corpus | None) -> Scope:
    return "text" if joined is None else "joined"
