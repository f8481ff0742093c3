"""Segment a list of sentences, one document or a whole corpus."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from filters.mean_shift import MeanShift
from filters.segmentation import decoding, merging
from filters.segmentation.curves import Curve, context_curve, untrained_curves
from filters.segmentation.places import find_places, with_labels_whole, with_questions_joined
from filters.segmentation.results import Segmentation, Segmentations
from filters.segmentation.settings import SegmentSettings
from filters.segmentation.stems import Stems, stems_of
from rtm._core.arrays import Bools, Floats, Ints, starts_of
from rtm.corpus import Corpus, require_corpus
from rtm.errors import InputError
from rtm.executors import Executor, Local, task_progress
from rtm.progress import Progress, portion, silent
from rtm.text import Preparation, sentence_corpus
from rtm.text.inputs import as_strings

if TYPE_CHECKING:
    from rtm import LDA, DirichletMixture

    Context = DirichletMixture | LDA | MeanShift

_TASK_TOKENS = 50_000


@runtime_checkable
class CollectionModel(Protocol):
    """A model of a whole collection, which does its own segmenting."""

    def segmentations(
        self,
        corpus: Corpus,
        settings: SegmentSettings | None,
        executor: Executor | None,
        progress: Progress,
    ) -> Segmentations: ...

    def segmentation(
        self, corpus: Corpus, document: int, settings: SegmentSettings | None
    ) -> Segmentation: ...


def segment(sentences: Iterable[str], language: str | None = None, **settings: Any) -> Segmentation:
    """Segment one text. Its places are the sentences; see `SegmentSettings` for the settings."""
    chosen = SegmentSettings(**settings)
    if isinstance(sentences, str):
        raise InputError("Give the text as a list of sentences, each one a string.")
    given = as_strings(sentences)
    # `stems_of` does its own stemming and sorts out the numbers.
    plain = Preparation(language=language, numbers=True, min_word_count=1, passage_length=0)
    corpus = sentence_corpus(given, plain)
    offsets = starts_of([len(sentence) + 1 for sentence in given])
    places = np.searchsorted(corpus.token_start, offsets)
    worded = np.flatnonzero(np.diff(places))
    stems = stems_of(corpus)
    (curve,) = untrained_curves(corpus, stems, corpus.document_starts, silent, places[worded])
    probability = np.zeros(len(given))
    probability[worded] = curve.probability
    boundaries = _boundaries(stems, curve, corpus.n_tokens, chosen)
    return Segmentation(corpus, 0, places[:-1], probability, worded[boundaries])


def segment_document(
    corpus: Corpus,
    document: int,
    settings: SegmentSettings | None = None,
    context: Context | CollectionModel | None = None,
    progress: Progress = silent,
) -> Segmentation:
    """`context` is a model trained on this corpus's vocabulary, or a `MeanShift` over one."""
    require_corpus(corpus, "segment_document")
    if isinstance(context, CollectionModel):
        return context.segmentation(corpus, document, settings)
    job = _Job.of(corpus, settings, context)
    document = range(len(corpus))[document]
    (curve,) = job.curves(document, document + 1, progress)
    boundaries = _boundaries(job.stems, curve, corpus.tokens_of(document).stop, job.settings)
    return Segmentation(
        corpus, document, curve.places, curve.probability, boundaries, curve.filtered
    )


def segment_corpus(
    corpus: Corpus,
    settings: SegmentSettings | None = None,
    context: Context | CollectionModel | None = None,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> Segmentations:
    """`segment_document` for every document, on this machine's threads or on a cluster."""
    require_corpus(corpus, "segment_corpus")
    if isinstance(context, CollectionModel):
        return context.segmentations(corpus, settings, executor, progress)
    job = _Job.of(corpus, settings, context)
    cuts = np.flatnonzero(np.diff(corpus.document_starts[:-1] // _TASK_TOKENS, prepend=-1)).tolist()
    tasks = list(zip(cuts, [*cuts[1:], len(corpus)], strict=False)) or [(0, 0)]
    parts = (executor or Local()).map(_segment_run, job, tasks, progress)
    places, probability, is_boundary, filtered = map(np.concatenate, zip(*parts, strict=True))
    return Segmentations(corpus, places, probability, is_boundary, filtered if job.model else None)


def resize(result: Segmentation, settings: SegmentSettings) -> Segmentation:
    """The same probabilities, cut into as many segments as these settings ask for."""
    curve = Curve(result.places, result.probability)
    stop = result.corpus.tokens_of(result.document).stop
    return replace(result, boundaries=_boundaries(stems_of(result.corpus), curve, stop, settings))


class _Job(NamedTuple):
    corpus: Corpus
    stems: Stems
    settings: SegmentSettings
    model: MeanShift | None

    @classmethod
    def of(cls, corpus: Corpus, settings: SegmentSettings | None, context: Context | None) -> _Job:
        if context is not None and not isinstance(context, MeanShift):
            table = getattr(context, "alphas_", getattr(context, "topic_word_", None))
            if table is not None and table.shape[1] != len(corpus.vocabulary):
                raise InputError(
                    "The context was trained on another vocabulary. "
                    "Prepare new text with its corpus's encode."
                )
            context = MeanShift(context, memory=False)
        return cls(corpus, stems_of(corpus), settings or SegmentSettings(), context)

    def curves(self, first: int, stop: int, progress: Progress) -> Iterator[Curve]:
        corpus, edges = self.corpus, self.corpus.document_starts[first : stop + 1]
        if self.model is None:
            yield from untrained_curves(corpus, self.stems, edges, progress)
            return
        for document in range(first, stop):
            span = corpus.tokens_of(document)
            tokens = corpus.content.tokens[slice(*corpus.content.document_starts[document:][:2])]
            if self.settings.any_word:
                places = np.union1d(np.arange(span.start, span.stop)[:1], tokens)
                places = with_labels_whole(corpus, places)
            else:
                places = with_questions_joined(corpus, find_places(corpus, span.start, span.stop))
            share = (document - first) / (stop - first)
            part = portion(progress, share, share + 1 / (stop - first))
            yield context_curve(self.model, corpus.word_ids(document), tokens, places, part)[0]


def _segment_run(job: _Job, run: tuple[int, int]) -> tuple[Ints, Floats, Bools, Floats]:
    curves = [Curve(np.zeros(0, np.int64), np.zeros(0)), *job.curves(*run, task_progress)]
    offsets = starts_of([len(curve.places) for curve in curves]).tolist()
    is_boundary = np.zeros(offsets[-1], np.bool_)
    stops = job.corpus.document_starts[run[0] : run[1] + 1].tolist()
    for curve, offset, stop in zip(curves, offsets, stops, strict=False):
        if len(curve.places) > 1:
            is_boundary[offset + _boundaries(job.stems, curve, stop, job.settings)] = True
    return (
        np.concatenate([curve.places for curve in curves]),
        np.concatenate([curve.probability for curve in curves]),
        is_boundary,
        np.concatenate([np.zeros(0), *(c.filtered for c in curves if c.filtered is not None)]),
    )


def _boundaries(stems: Stems, curve: Curve, stop: int, settings: SegmentSettings) -> Ints:
    suggested = decoding.boundaries(curve.probability)
    wanted = settings.count(len(suggested) + 1) - 1
    if wanted == len(suggested):
        return suggested
    if wanted > len(suggested):
        return decoding.refine(curve.probability, suggested, wanted)
    edges = np.concatenate((curve.places[:1], curve.places[suggested], [stop]))
    return suggested[merging.strongest(stems, edges, wanted)]
