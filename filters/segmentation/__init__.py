"""Cut a text into segments, with no training corpus and no segment count.

1. `stems` reads the text, and `places` lists where a segment may start.
2. `prose` gives the probability of a change at each place, from the `lattice` of all segmentations,
   the `cohesion` across the place and the words that open it (`openers`). A trained context, or a
   text with few distinct words, goes through `filters.MeanShift` instead.
3. `decoding` turns probabilities into boundaries, and `merging` makes them fewer.
4. `explain` names each segment and the words behind each boundary.
"""

from filters.segmentation.explain import WordEvidence, evidence, keywords
from filters.segmentation.results import Segmentation, Segmentations
from filters.segmentation.segmenting import (
    resize,
    segment,
    segment_corpus,
    segment_document,
)
from filters.segmentation.settings import SegmentSettings

__all__ = [
    "SegmentSettings",
    "Segmentation",
    "Segmentations",
    "WordEvidence",
    "evidence",
    "keywords",
    "resize",
    "segment",
    "segment_corpus",
    "segment_document",
]
