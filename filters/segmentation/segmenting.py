"""Segment a list of sentences, one document or a whole corpus."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from filters.mean_shift import MeanShift
from filters.segmentation import decoding, merging
from filters.segmentation.curves import Curve, context_curve, untrained_curves, without_answers
from filters.segmentation.places import find_places, has_words, with_labels_whole
from filters.segmentation.results import Segmentation, Segmentations
from filters.segmentation.settings import SegmentSettings
from filters.segmentation.stems import Stems, stems_of
from filters.segmentation.vectors import sentence_vectors
from rtm import meaning
from rtm._core.arrays import Bools, Floats, Ints, starts_of
from rtm.corpus import Corpus, require_corpus
from rtm.document import Document
from rtm.errors import InputError
from rtm.executors import Executor, Local, task_progress
from rtm.meaning import EncoderId
from rtm.progress import Progress, portion, silent
from rtm.reading.speakers import find_turns
from rtm.text import Preparation, prepare_quietly, sentence_corpus
from rtm.text.inputs import as_strings

if TYPE_CHECKING:
    from rtm import LDA, DirichletMixture

    Context = DirichletMixture | LDA | MeanShift

_TASK_TOKENS = 50_000
# In a list with fewer turns to an item, what look like speakers' names are only words and a colon.
_TURN_SHARE = 0.1
_ENCODING = 0.97
"""Its share of the time, with meaning on."""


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
    """Segment one text. Its places are the sentences, or a transcript's lines ("Name: words").

    See `SegmentSettings` for the settings.
    """
    chosen = SegmentSettings(**settings)
    if isinstance(sentences, str):
        raise InputError("Give the text as a list of sentences, each one a string.")
    given = as_strings(sentences)
    corpus, starts, sentences = text_of(given, language)
    job = _Job.of(corpus, chosen, None, sentences, silent)
    (curve,) = job.curves(0, 1, silent)
    # The last of the items that begin at a token is the one that has words.
    item = np.searchsorted(starts, curve.places, "right") - 1
    is_item = starts[item] == curve.places
    item, curve = item[is_item], Curve._make(None if v is None else v[is_item] for v in curve)
    probability, reasons = np.zeros(len(given)), np.zeros(len(given), np.int32)
    probability[item], reasons[item] = curve.probability, curve.reason_bits
    boundaries = item[_boundaries(job.stems, curve, corpus.n_tokens, chosen)]
    return Segmentation(corpus, 0, starts, probability, boundaries, None, reasons, job.encoder)


def text_of(given: list[str], language: str | None) -> tuple[Corpus, Ints, Ints]:
    """These items as one document, the first token of each, and that of each sentence.

    The items are its sentences, unless they are the lines of a transcript.
    """
    # `stems_of` does its own stemming and sorts out the numbers.
    plain = Preparation(language=language, numbers=True, min_word_count=1, passage_length=0)
    text = "\n".join(given)
    turns = find_turns(text)
    is_transcript = len(turns) > _TURN_SHARE * len(given)
    if is_transcript:
        corpus = prepare_quietly([Document("text", text, turns=turns)], plain)
    else:
        corpus = sentence_corpus(given, plain)
    starts = np.searchsorted(corpus.token_start, starts_of([len(item) + 1 for item in given])[:-1])
    sentences = np.unique(starts[starts < corpus.n_tokens])
    if is_transcript:
        sentences = np.union1d(sentences, find_places(corpus, 0, corpus.n_tokens))
    return corpus, starts, with_labels_whole(corpus, sentences)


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
    document = range(len(corpus))[document]
    tokens = corpus.tokens_of(document)
    sentences = find_places(corpus, tokens.start, tokens.stop)
    job = _Job.of(corpus, settings, context, sentences, progress)
    (curve,) = job.curves(document, document + 1, job.rest_of(progress))
    boundaries = _boundaries(job.stems, curve, tokens.stop, job.settings)
    places, probability, filtered, reasons = curve
    return Segmentation(
        corpus, document, places, probability, boundaries, filtered, reasons, job.encoder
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
    job = _Job.of(corpus, settings, context, find_places(corpus, 0, corpus.n_tokens), progress)
    cuts = np.flatnonzero(np.diff(corpus.document_starts[:-1] // _TASK_TOKENS, prepend=-1)).tolist()
    tasks = list(zip(cuts, [*cuts[1:], len(corpus)], strict=False)) or [(0, 0)]
    parts = (executor or Local()).map(_segment_run, job, tasks, job.rest_of(progress))
    places, probability, is_boundary, extra = map(np.concatenate, zip(*parts, strict=True))
    filtered, reasons = (extra, None) if job.model else (None, extra)
    return Segmentations(corpus, places, probability, is_boundary, filtered, reasons, job.encoder)


def resize(result: Segmentation, settings: SegmentSettings) -> Segmentation:
    """From its own boundaries, as many segments as these settings ask for."""
    curve = Curve(result.places, result.probability)
    stems, stop = stems_of(result.corpus), result.corpus.tokens_of(result.document).stop
    return replace(result, boundaries=_resized(stems, curve, result.boundaries, stop, settings))


class _Job(NamedTuple):
    corpus: Corpus
    stems: Stems
    settings: SegmentSettings
    model: MeanShift | None
    sentences: Ints
    """The first token of each, in the documents that are to be read."""
    encoder: EncoderId | None = None
    vectors: Floats | None = None

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        settings: SegmentSettings | None,
        context: Context | None,
        sentences: Ints,
        progress: Progress,
    ) -> _Job:
        if context is not None and not isinstance(context, MeanShift):
            table = getattr(context, "alphas_", getattr(context, "topic_word_", None))
            if table is not None and table.shape[1] != len(corpus.vocabulary):
                raise InputError(
                    "The context was trained on another vocabulary. "
                    "Prepare new text with its corpus's encode."
                )
            context = MeanShift(context, memory=False)
        job = cls(corpus, stems_of(corpus), settings or SegmentSettings(), context, sentences)
        if not (job.settings.meaning and context is None and has_words(corpus) and len(sentences)):
            return job
        try:
            encoder = meaning.identify(job.settings.meaning, corpus)
            vectors = sentence_vectors(corpus, sentences, encoder, portion(progress, 0, _ENCODING))
        except meaning.DownloadError as error:
            warnings.warn(f"{error} Words alone were used.", stacklevel=3)
            return job
        return job._replace(encoder=encoder, vectors=vectors)

    def rest_of(self, progress: Progress) -> Progress:
        """What encoding has left of it."""
        return portion(progress, _ENCODING, 1) if self.encoder else progress

    def curves(self, first: int, stop: int, progress: Progress) -> Iterator[Curve]:
        corpus, edges = self.corpus, self.corpus.document_starts[first : stop + 1]
        firsts = self.sentences.searchsorted(edges)
        if self.model is None:
            own = slice(firsts[0], firsts[-1])
            vectors = None if self.vectors is None else self.vectors[own]
            yield from untrained_curves(
                corpus, self.stems, edges, self.sentences[own], vectors, progress
            )
            return
        for document, own_sentences in enumerate(pairwise(firsts.tolist()), first):
            span = corpus.tokens_of(document)
            tokens = corpus.content.tokens[slice(*corpus.content.document_starts[document:][:2])]
            if self.settings.any_word:
                places = np.union1d(np.arange(span.start, span.stop)[:1], tokens)
                places = with_labels_whole(corpus, places)
            else:
                places = without_answers(corpus, self.sentences[slice(*own_sentences)], span.stop)
            share = (document - first) / (stop - first)
            part = portion(progress, share, share + 1 / (stop - first))
            yield context_curve(self.model, corpus.word_ids(document), tokens, places, part)[0]


def _segment_run(job: _Job, run: tuple[int, int]) -> tuple[Ints, Floats, Bools, Floats | Ints]:
    """The last array is a trained context's filtered chances, or else the reasons."""
    nothing = Curve(np.zeros(0, np.int64), np.zeros(0), np.zeros(0))
    curves = [nothing, *job.curves(*run, task_progress)]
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
        np.concatenate([curve.filtered if job.model else curve.reason_bits for curve in curves]),
    )


def _boundaries(stems: Stems, curve: Curve, stop: int, settings: SegmentSettings) -> Ints:
    suggested = decoding.boundaries(curve.probability, is_calibrated=curve.reasons is not None)
    return _resized(stems, curve, suggested, stop, settings)


def _resized(
    stems: Stems, curve: Curve, suggested: Ints, stop: int, settings: SegmentSettings
) -> Ints:
    wanted = settings.count(len(suggested) + 1) - 1
    if wanted == len(suggested):
        return suggested
    if wanted > len(suggested):
        return decoding.refine(curve.probability, suggested, wanted)
    edges = np.concatenate((curve.places[:1], curve.places[suggested], [stop]))
    return suggested[merging.strongest(stems, edges, wanted)]
