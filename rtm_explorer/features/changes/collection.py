"""The segments of one document or of a run of them, with the user's edits."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from filters.segmentation import Segmentation, Segmentations, keywords
from filters.segmentation.speaker_labels import words_before
from filters.texttiling import Tiling
from rtm._core.arrays import Ints, distinct
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.explore.quoting import cut_before
from rtm.explore.styles import TopicStyle
from rtm_explorer import models
from rtm_explorer.annotations.boundaries import Corrections
from rtm_explorer.features.changes import methods
from rtm_explorer.features.changes.curve import Curve
from rtm_explorer.features.changes.cuts import Cut, cuts_of
from rtm_explorer.features.changes.tally import Tally, tally
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.corrections import corrections_of, project_method
from rtm_explorer.pipeline.named_subjects import NamedSubjects

_NAMED_AT_ONCE = 1000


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
    named: NamedSubjects | None = None
    """If the method is the one that has subjects."""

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

    @property
    def subject_styles(self) -> list[TopicStyle]:
        return self.named.styles if self.named else []

    def subjects(self) -> Ints:
        """The subject of each, or -1."""
        if self.named is None:
            return np.full(len(self.documents), -1)
        return self.named.model.segments_.subjects_between(self.edges)

    def suggested_names(self) -> list[str]:
        """The name of each one's subject, or else its keywords."""
        subjects, styles = self.subjects().tolist(), self.subject_styles
        words = self.keywords() if -1 in subjects else []
        return [styles[k].name if k >= 0 else words[index] for index, k in enumerate(subjects)]

    def names(self) -> list[str]:
        """The user's label, or else the suggested name."""
        labels = {index: cut.label for index, cut in self.cuts.items()}
        return [labels.get(index) or words for index, words in enumerate(self.suggested_names())]


def subjects_of(analysis: Analysis, method: str) -> NamedSubjects | None:
    has_subjects = method == models.SUBJECTS.id and analysis.has(steps.SUBJECTS)
    return NamedSubjects(analysis) if has_subjects else None


def of_document(
    corpus: Corpus,
    document: int,
    found: Segmentation | Tiling,
    corrections: Corrections,
    named: NamedSubjects | None = None,
) -> Segments:
    cuts = cuts_of(corpus, document, found, corrections.of(document))
    edges = np.array([*(cut.token for cut in cuts), corpus.tokens_of(document).stop])
    documents = np.full(len(cuts), document)
    return Segments(
        corpus, edges, documents, dict(enumerate(cuts)), Curve.of(found), corrections, named
    )


def collection(
    analysis: Analysis, run: range | None = None, found: Segmentations | None = None
) -> Segments:
    """Of a run of documents, or of all, by the project's method unless `found` by another."""
    corpus, corrections, named = analysis.corpus, corrections_of(analysis), None
    if found is None:
        found, named = analysis[steps.SEGMENTS], subjects_of(analysis, project_method(analysis))
    run = run or range(len(corpus))
    first, stop = corpus.document_starts[[run.start, run.stop]]
    edited = {
        index: cuts_of(corpus, index, methods.stored(found, index), corrected)
        for index, corrected in sorted(corrections.documents.items())
        if corrected and index in run
    }
    tokens = distinct(corpus.document_starts, found.places[found.is_boundary])
    tokens = tokens[(tokens >= first) & (tokens < stop)]
    tokens = tokens[~np.isin(corpus.document_of(tokens), list(edited))]
    cuts = [cut for own in edited.values() for cut in own]
    owners = np.array([index for index, own in edited.items() for _ in own], np.int64)
    documents = np.concatenate((owners, corpus.document_of(tokens)))
    tokens = np.concatenate((np.array([cut.token for cut in cuts], np.int64), tokens))
    order = np.argsort(documents, kind="stable")
    by_index = dict(zip(np.flatnonzero(order < len(cuts)).tolist(), cuts, strict=True))
    edges = np.append(tokens[order], stop)
    return Segments(corpus, edges, documents[order], by_index, Curve.of(found), corrections, named)


@remembered
def _keywords(corpus: Corpus, edges: bytes) -> list[str]:
    every = np.frombuffer(edges, np.int64)
    parts = (every[at : at + _NAMED_AT_ONCE + 1] for at in range(0, len(every) - 1, _NAMED_AT_ONCE))
    return [", ".join(words) for part in parts for words in keywords(corpus, part)]
