"""The segments of one document or of a run of them, with the user's edits."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from filters.segmentation import Segmentation, keywords
from filters.segmentation.speaker_labels import words_before
from filters.texttiling import Tiling
from rtm._core.arrays import Ints
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.explore.quoting import cut_before
from rtm_explorer.annotations.boundaries import Corrections
from rtm_explorer.features.changes import methods
from rtm_explorer.features.changes.curve import Curve
from rtm_explorer.features.changes.cuts import Cut, cuts_of
from rtm_explorer.features.changes.tally import Tally, tally
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.corrections import corrections_of


class Segments(NamedTuple):
    """A document with no words has none."""

    corpus: Corpus
    edges: Ints
    """Segment i is the tokens `edges[i]:edges[i + 1]`."""
    documents: Ints
    """The document of each."""
    cuts: dict[int, Cut]
    """By index, where those of edited documents start."""
    curve: Curve
    corrections: Corrections

    @property
    def tally(self) -> Tally:
        return tally(self.corrections)

    def starts(self) -> list[int]:
        """The offset of each in its document."""
        firsts = enumerate(zip(self.documents.tolist(), self.edges.tolist(), strict=False))
        return [
            self.cuts[index].offset if index in self.cuts else cut_before(self.corpus, *first)
            for index, first in firsts
        ]

    def words(self) -> Ints:
        return np.diff(words_before(self.corpus, self.edges))

    def keywords(self) -> list[str]:
        return _keywords(self.corpus, self.edges.astype(np.int64).tobytes())

    def names(self) -> list[str]:
        """The user's label, or else the keywords."""
        labels = {index: cut.label for index, cut in self.cuts.items()}
        return [labels.get(index) or words for index, words in enumerate(self.keywords())]


def of_document(
    corpus: Corpus, document: int, found: Segmentation | Tiling, corrections: Corrections
) -> Segments:
    cuts = cuts_of(corpus, document, found, corrections.of(document))
    edges = np.array([*(cut.token for cut in cuts), corpus.tokens_of(document).stop])
    documents = np.full(len(cuts), document)
    return Segments(corpus, edges, documents, dict(enumerate(cuts)), Curve.of(found), corrections)


def collection(analysis: Analysis, run: range | None = None) -> Segments:
    """Of a run of documents, or of all, by the project's method."""
    found, corpus, corrections = analysis[steps.SEGMENTS], analysis.corpus, corrections_of(analysis)
    run = run or range(len(corpus))
    first, stop = corpus.document_starts[[run.start, run.stop]]
    edited = {
        index: cuts_of(corpus, index, methods.stored(found, index), corrected)
        for index, corrected in sorted(corrections.documents.items())
        if corrected and index in run
    }
    tokens = np.union1d(corpus.document_starts, found.places[found.is_boundary])
    tokens = tokens[(tokens >= first) & (tokens < stop)]
    tokens = tokens[~np.isin(corpus.document_of(tokens), list(edited))]
    cuts = [cut for own in edited.values() for cut in own]
    owners = np.array([index for index, own in edited.items() for _ in own], np.int64)
    documents = np.concatenate((owners, corpus.document_of(tokens)))
    tokens = np.concatenate((np.array([cut.token for cut in cuts], np.int64), tokens))
    order = np.argsort(documents, kind="stable")
    by_index = dict(zip(np.flatnonzero(order < len(cuts)).tolist(), cuts, strict=True))
    edges = np.append(tokens[order], stop)
    return Segments(corpus, edges, documents[order], by_index, Curve.of(found), corrections)


@remembered
def _keywords(corpus: Corpus, edges: bytes) -> list[str]:
    return [", ".join(words) for words in keywords(corpus, np.frombuffer(edges, np.int64))]
