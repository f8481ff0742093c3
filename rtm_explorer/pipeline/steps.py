"""The steps of the one-button analysis. A step for one page alone lives beside this file."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

import filters
import rtm
from rtm.settings import Settings
from rtm_explorer.pipeline.sources import TextSource
from rtm_explorer.pipeline.step import Step, Work
from sample_corpora import Sample

if TYPE_CHECKING:
    from filters.segmentation import Segmentations
    from rtm.reading import Reading


def _read(work: Work, settings: rtm.ReadSettings, source: TextSource) -> Reading:
    return source.read(settings, work.progress)


def _prepare(work: Work, settings: rtm.Preparation, reading: Reading) -> rtm.Corpus:
    from rtm.text import require_enough_words

    corpus = rtm.prepare(reading.documents, settings, work.progress)
    require_enough_words(corpus)
    return corpus


def _repair(work: Work, settings: rtm.GrammarSettings, corpus: rtm.Corpus) -> rtm.Grammar:
    return rtm.repair(corpus, **dict(settings), progress=work.progress)


def _fit_lda(work: Work, settings: rtm.LDASettings, corpus: rtm.Corpus) -> rtm.LDA:
    return rtm.LDA(**dict(settings)).fit(corpus, progress=work.progress)


def _fit_rtm(
    work: Work, settings: rtm.RTMSettings, grammar: rtm.Grammar, start: rtm.LDA | None = None
) -> rtm.RTM:
    return rtm.RTM(**dict(settings)).fit(grammar, start=start, progress=work.progress)


def _start_of_rtm(settings: rtm.RTMSettings) -> dict[Step[Any], Settings | None]:
    """With equal settings this is the project's own LDA, which is then fitted only once."""
    start = settings.start_settings()
    return {} if start is None else {LDA: start}


def _fit_mixture(
    work: Work, settings: rtm.MixtureSettings, corpus: rtm.Corpus
) -> rtm.DirichletMixture:
    return rtm.DirichletMixture(**dict(settings)).fit(corpus, progress=work.progress)


@cache
def _segment_settings() -> type[Settings]:
    class CollectionSettings(filters.SegmentSettings):
        context: Literal["none", "dm", "lda"] = Field(
            default="none",
            title="Trained context",
            description="None reads each text by itself. The others are the mean shift model over "
            "the Dirichlet mixture (dm) or the LDA that was trained on all the texts.",
        )

    return CollectionSettings


def context_needed(settings: Any) -> dict[Step[Any], Settings | None]:
    """The trained model, if any, that a way of segmenting reads with."""
    return {CONTEXTS[settings.context]: None} if settings.context in CONTEXTS else {}


def _segment(
    work: Work, settings: filters.SegmentSettings, corpus: rtm.Corpus, context: Any = None
) -> Segmentations:
    # A cluster's workers cannot import the subclass above.
    plain = filters.SegmentSettings(**settings.model_dump(exclude={"context"}))
    return filters.segment_corpus(corpus, plain, context, work.executor, work.progress)


READING = Step("reading", "Reading the text", lambda: rtm.ReadSettings, (), _read, share=0.5)
CORPUS = Step(
    "corpus", "Finding words and sentences", lambda: rtm.Preparation, (READING,), _prepare
)
GRAMMAR = Step(
    "grammar", "Building the grammar", lambda: rtm.GrammarSettings, (CORPUS,), _repair, share=0.3
)
LDA = Step(
    "lda",
    "Training LDA",
    lambda: rtm.LDASettings,
    (CORPUS,),
    _fit_lda,
    memory=lambda settings, corpus: rtm.LDA(**dict(settings)).memory_needed(corpus),
    to_save_memory="Lower the number of topics",
)
RTM = Step(
    "rtm",
    "Training RTM",
    lambda: rtm.RTMSettings,
    (GRAMMAR,),
    _fit_rtm,
    also_needs=_start_of_rtm,
    memory=lambda settings, grammar, *_: rtm.RTM(**dict(settings)).memory_needed(grammar),
    to_save_memory="Lower the number of topics",
)
MIXTURE = Step(
    "mixture",
    "Training the Dirichlet mixture",
    lambda: rtm.MixtureSettings,
    (CORPUS,),
    _fit_mixture,
    memory=lambda settings, corpus: rtm.DirichletMixture(**dict(settings)).memory_needed(corpus),
    to_save_memory="Lower the number of components",
)

SEGMENTS = Step(
    "segments",
    "Finding changes of subject",
    _segment_settings,
    (CORPUS,),
    _segment,
    also_needs=context_needed,
    share=0.3,
)

EVERY_MODEL: tuple[Step[Any], ...] = (GRAMMAR, LDA, RTM, MIXTURE, SEGMENTS)
CONTEXTS: dict[str, Step[Any]] = {"dm": MIXTURE, "lda": LDA}
TOPIC_MODELS: dict[str, Step[Any]] = {"rtm": RTM, "lda": LDA}


def suited_to(sample: Sample) -> dict[Step[Any], Settings]:
    """The settings that a sample asks for."""
    return {
        CORPUS: rtm.Preparation(**sample.preparation),
        LDA: rtm.LDASettings(n_topics=sample.n_topics),
        RTM: rtm.RTMSettings(n_topics=sample.n_topics),
    }
