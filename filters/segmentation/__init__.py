"""Cut a text into segments, with no training corpus and no segment count.

1. `stems` reads the text, and `places` lists where a segment may start.
2. `clues` measures each place: by the `lattice` of all segmentations, the `cohesion` across it, its
   wording (`openers`), its part in a `conversation` and, if asked, its meaning (`vectors`). It also
   measures the whole text's order and its `parting`.
3. `chances` weighs the clues. A trained context, or a text with few distinct words, goes through
   `filters.MeanShift` instead.
4. `decoding` turns probabilities into boundaries, and `merging` makes them fewer.
5. `explain` names each segment and the words behind each boundary.
"""

from filters.segmentation.chances import Reason
from filters.segmentation.explain import WordEvidence, evidence, keywords
from filters.segmentation.footprint import memory_needed
from filters.segmentation.results import Segmentation, Segmentations
from filters.segmentation.segmenting import (
    resize,
    segment,
    segment_corpus,
    segment_document,
)
from filters.segmentation.settings import SegmentSettings

__all__ = [
    "Reason",
    "SegmentSettings",
    "Segmentation",
    "Segmentations",
    "WordEvidence",
    "evidence",
    "keywords",
    "memory_needed",
    "resize",
    "segment",
    "segment_corpus",
    "segment_document",
]
