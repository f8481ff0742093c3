"""The segments of a run of documents, with the user's edits."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from filters.segmentation import Segmentation, Segmentations, SegmentSettings, keywords, resize
from filters.texttiling import Tiling
from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm_explorer.annotations.boundaries import Edits, Mark, all_edits
from rtm_explorer.features.changes.topic_mix import NO_TOPIC, Topics, main_topics
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

if TYPE_CHECKING:
    from rtm.topics import TopicModel


class Curve(NamedTuple):
    """Named values, such as "probability", at some tokens. They are 0 at the others."""

    tokens: Ints
    values: dict[str, Floats]

    def between(self, name: str, first: int, stop: int) -> Floats:
        part = slice(*np.searchsorted(self.tokens, (first, stop)))
        dense = np.zeros(stop - first)
        dense[self.tokens[part] - first] = self.values[name][part]
        return dense

    @classmethod
    def of(cls, found: Segmentation | Segmentations | Tiling) -> Curve:
        """The values that decide the boundaries come first."""
        if isinstance(found, Tiling):
            return cls(found.gaps, {"depth": found.depth, "similarity": found.similarity})
        filtered = {} if found.filtered is None else {"filtered": found.filtered}
        return cls(found.places, {"probability": found.probability} | filtered)


class Segments(NamedTuple):
    """A document with no words has none."""

    corpus: Corpus
    edges: Ints
    """Segment i is the tokens `edges[i]:edges[i + 1]`."""
    curve: Curve
    edits: dict[int, Edits]

    def marks(self) -> list[Mark]:
        """What the user has said of each."""
        marks = {token: mark for own in self.edits.values() for token, mark in own.marks.items()}
        blank = Mark()
        return [marks.get(token, blank) for token in self.edges[:-1].tolist()]

    def keywords(self) -> list[str]:
        return _keywords(self.corpus, self.edges.astype(np.int64).tobytes())

    def topics(self, topics: Topics | None) -> list[int]:
        if topics is None:
            return [NO_TOPIC] * (len(self.edges) - 1)
        edges = self.edges.astype(np.int64).tobytes()
        return _topics(topics.model, self.corpus, edges, topics.hidden)


def collection(analysis: Analysis) -> Segments:
    """Of every document, by the project's method."""
    found, corpus = analysis[steps.SEGMENTS], analysis.corpus
    edits = all_edits(analysis.project, corpus)
    is_edge = np.zeros(corpus.n_tokens + 1, np.bool_)
    is_edge[corpus.document_starts] = is_edge[found.places[found.is_boundary]] = True
    for document, own in edits.items():
        one = found[document]
        if own.count:
            one = resize(one, SegmentSettings(n_segments=own.count))
        is_edge[own.tokens] = False
        is_edge[own.laid_over(one.edges)] = True
    return Segments(corpus, np.flatnonzero(is_edge), Curve.of(found), edits)


@remembered
def _keywords(corpus: Corpus, edges: bytes) -> list[str]:
    return [", ".join(words) for words in keywords(corpus, np.frombuffer(edges, np.int64))]


@remembered
def _topics(model: TopicModel, corpus: Corpus, edges: bytes, hidden: tuple[int, ...]) -> list[int]:
    return main_topics(model, corpus, np.frombuffer(edges, np.int64), hidden).tolist()
