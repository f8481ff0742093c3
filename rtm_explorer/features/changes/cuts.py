"""Where one document's segments start: the user's boundaries among a method's suggestions."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from filters.segmentation import Segmentation
from filters.segmentation.places import find_places
from filters.texttiling import Tiling, nearest
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.explore.quoting import cut_before
from rtm_explorer.annotations.anchors import tokens_at
from rtm_explorer.annotations.boundaries import Corrected, Record
from rtm_explorer.features.changes.methods import resized

_MOST_IN_A_SENTENCE = 4
"""Suggestions, for a method that can change at any word."""


class Cut(NamedTuple):
    offset: int
    token: int
    """Two cuts can share one, if they were made under other units."""
    record: Record | None
    """None for a suggestion."""

    @property
    def label(self) -> str:
        return self.record.boundary.label if self.record else ""

    @property
    def note(self) -> str:
        return self.record.boundary.note if self.record else ""


def cuts_of(
    corpus: Corpus, document: int, found: Segmentation | Tiling, corrected: Corrected
) -> list[Cut]:
    """The first is the document's start."""
    judged, count = corrected.judged, corrected.cutting.count
    if corrected.kept is not None:
        suggested = [offset for offset in corrected.kept if offset not in judged]
    elif count and isinstance(found, Segmentation):
        suggested = _so_many(found, count - len({0, *corrected.own}), frozenset(judged))
    else:
        suggested = _still_open(found, corpus, document, frozenset(judged))
    offsets = sorted({0, *suggested, *corrected.own})
    tokens = tokens_at(corpus, document, offsets).tolist()
    return [Cut(at, t, corrected.own.get(at)) for at, t in zip(offsets, tokens, strict=True)]


def _still_open(
    found: Segmentation | Tiling, corpus: Corpus, document: int, judged: frozenset[int]
) -> list[int]:
    """The suggestions' offsets. A verdict on a place stands for all at the same sentence start."""
    suggested = found.edges[1:-1]
    if judged:
        places = find_places(corpus, *found.edges[[0, -1]])
        taken = nearest(places, tokens_at(corpus, document, sorted(judged)))
        suggested = suggested[~np.isin(nearest(places, suggested), taken)]
    return [cut_before(corpus, document, token) for token in suggested.tolist()]


@remembered
def _so_many(found: Segmentation, wanted: int, judged: frozenset[int]) -> list[int]:
    """`wanted` open suggestions, or as many as the text has room for."""

    def open_among(count: int) -> list[int]:
        return _still_open(resized(found, 0, count + 1), found.corpus, found.document, judged)

    wanted = max(wanted, 0)
    counts = range(wanted, wanted + _MOST_IN_A_SENTENCE * len(judged))
    return open_among(wanted + bisect_left(counts, wanted, key=lambda n: len(open_among(n))))
