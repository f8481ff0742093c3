"""The steps of the one-button analysis. A step for one page alone lives beside this file."""

from __future__ import annotations

import warnings
from dataclasses import replace
from functools import cache
from itertools import compress
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

import filters
import rtm
from rtm._core.wording import plural
from rtm.settings import Settings
from rtm_explorer import models
from rtm_explorer.pipeline import subject_settings
from rtm_explorer.pipeline.sources import TextSource
from rtm_explorer.pipeline.step import Step, Work
from sample_corpora import Sample

if TYPE_CHECKING:
    from filters.segmentation import Segmentations
    from rtm.reading import Reading


def _read(work: Work, settings: rtm.ReadSettings, source: TextSource) -> Reading:
    return source.read(settings, work.progress)


def _reading_values(reading: Reading, source: TextSource) -> dict[str, Any]:
    tables = reading.report.tables
    chosen: dict[str, list[str | None]] = {
        "text_column": [name for table in tables for name in table.texts],
        "speaker_column": [table.speaker for table in tables],
        "answers": [("apart" if t.is_apart else "together") for t in tables if t.texts[1:]],
        "id_column": [table.id for table in tables],
        "date_column": [table.date for table in tables],
        "encoding": list(reading.report.encodings),
    }
    return {name: list(dict.fromkeys(filter(None, used))) for name, used in chosen.items()}


def _prepare(work: Work, settings: rtm.Preparation, reading: Reading) -> rtm.Corpus:
    from rtm.text import prepare_quietly, require_enough_words

    corpus = prepare_quietly(reading.documents, settings, work.progress)
    require_enough_words(corpus)
    return corpus


def _preparation_method(settings: rtm.Preparation) -> str:
    """Part of the key, so that no new project gets a corpus from before the analyser was added."""
    from rtm.text.japanese import is_installed

    return "any Japanese by Sudachi" if settings.japanese is None and is_installed() else ""


def _preparation_values(corpus: rtm.Corpus, reading: Reading) -> dict[str, Any]:
    found = sorted(compress(corpus.vocabulary, corpus.is_stop))
    stop_words = f"{plural(len(found), 'stop word')} in this text{': ' * bool(found)}"
    return dict(corpus.preparation or {}) | {"stop_words": stop_words + ", ".join(found)}


def _repair(work: Work, settings: rtm.GrammarSettings, corpus: rtm.Corpus) -> rtm.Grammar:
    return rtm.repair(corpus, **dict(settings), progress=work.progress)


def _training(model: models.Model) -> Step[Any]:
    def fit(work: Work, settings: Settings, data: Any) -> Any:
        return model.estimator()(**dict(settings)).fit(data, progress=work.progress)

    def fit_topics(
        work: Work, settings: Settings, data: Any, start: Any = None, steering: Any = None
    ) -> Any:
        from rtm.topics.keywords import KeywordWarning
        from rtm.topics.steering import step_from

        # Pages and commands show the model's `notes_`, and users' words must stay out of the log.
        warnings.filterwarnings("ignore", category=KeywordWarning)
        step = steering and step_from(steering)
        if step and isinstance(start, model.estimator()):
            fitted = start.steer(step)
        else:
            fitted = model.estimator()(**dict(settings)).fit(
                data, start=start, step=step, executor=work.executor, progress=work.progress
            )
        fitted.passage_words_  # noqa: B018  Counted now, it is stored, and no click waits.
        return fitted

    def start_of(settings: Any) -> dict[Step[Any], Settings | None]:
        """With equal settings this is the project's own model, which is then fitted only once."""
        if model.starts_from and (start := settings.start_settings()):
            return {TRAINING[model.starts_from.id]: start}
        return {}

    return Step(
        model.step,
        f"Training {model.name}",
        model.settings,
        (GRAMMAR if model.learns_from == "grammar" else CORPUS,),
        fit_topics if model.has_topics else fit,
        also_needs=start_of,
        memory=lambda settings, data, *_: model.estimator()(**dict(settings)).memory_needed(data),
        to_save_memory=model.to_save_memory,
        method=model.method,
        automatic=model.automatic,
        continued_method=model.continued_method,
    )


@cache
def _segment_settings() -> type[Settings]:
    contexts = " or ".join(f"{model.name} ({model.id})" for model in models.CONTEXTS.values())

    class CollectionSettings(filters.SegmentSettings):
        context: Literal[("none", *models.CONTEXTS, models.SUBJECTS.id)] = Field(  # type: ignore[valid-type]
            default="none",
            title="Trained context",
            description="None reads each text by itself, and hm by the subjects that recur in all. "
            f"The others are the mean shift model over {contexts}, as trained on all the texts.",
        )

    return CollectionSettings


def context_needed(settings: Any) -> dict[Step[Any], Settings | None]:
    """The trained model, if any, that a way of segmenting reads with."""
    if settings.context == models.SUBJECTS.id:
        return {SUBJECTS: None}
    return {TRAINING[settings.context]: None} if settings.context in models.CONTEXTS else {}


def _learn_subjects(work: Work, settings: Any, corpus: rtm.Corpus) -> filters.HiddenMarkov:
    given, model = (
        subject_settings.boundaries(settings, corpus),
        subject_settings.estimator(settings),
    )
    return model.fit(corpus, boundaries=given, executor=work.executor, progress=work.progress)


def _segment_method(settings: Any) -> str:
    if settings.context == models.SUBJECTS.id:
        return (
            f"{models.SUBJECTS.name}, which extends the mean shift model (IPSJ SIGNL 2005-NL-165)"
        )
    if settings.context in models.CONTEXTS:
        return "forward–backward inference in the mean shift model (IPSJ SIGNL 2005-NL-165)"
    return (
        "a mean shift model of word use, weighed with local cohesion, wording and a transcript's "
        "turns by fitted logistic regressions, which reads each document by itself"
    )


def _segment(
    work: Work, settings: filters.SegmentSettings, corpus: rtm.Corpus, context: Any = None
) -> Segmentations:
    # A cluster's workers cannot import the subclass above.
    plain = filters.SegmentSettings(**settings.model_dump(exclude={"context"}))
    return filters.segment_corpus(corpus, plain, context, work.executor, work.progress)


READING = Step(
    "reading",
    "Reading the text",
    lambda: rtm.ReadSettings,
    (),
    _read,
    share=0.5,
    automatic=_reading_values,
)
CORPUS = Step(
    "corpus",
    "Finding words and sentences",
    lambda: rtm.Preparation,
    (READING,),
    _prepare,
    method=_preparation_method,
    automatic=_preparation_values,
)
GRAMMAR = Step(
    "grammar",
    "Building the grammar",
    lambda: rtm.GrammarSettings,
    (CORPUS,),
    _repair,
    share=0.3,
    method=lambda settings: "Re-Pair (Larsson and Moffat 2000)",
    automatic=lambda grammar, corpus: {"min_count": grammar.min_count, "max_rules": "no limit"},
)
TRAINING = {model.id: _training(model) for model in models.MODELS.values()}
"""The step that trains each model, by its id."""
RTM: Step[rtm.RTM] = TRAINING[models.RTM.id]
LDA: Step[rtm.LDA] = TRAINING[models.LDA.id]
MIXTURE: Step[rtm.DirichletMixture] = TRAINING[models.MIXTURE.id]
SUBJECTS: Step[filters.HiddenMarkov] = replace(
    _training(models.SUBJECTS),
    doing="Learning the subjects",
    settings=cache(subject_settings.settings_class),
    run=_learn_subjects,
    memory=lambda settings, corpus: subject_settings.estimator(settings).memory_needed(corpus),
)
SEGMENTS = Step(
    "segments",
    "Finding changes of subject",
    _segment_settings,
    (CORPUS,),
    _segment,
    also_needs=context_needed,
    memory=lambda settings, corpus, *context: filters.memory_needed(
        corpus, settings, bool(context)
    ),
    share=0.3,
    method=_segment_method,
)

EVERY_MODEL: tuple[Step[Any], ...] = (GRAMMAR, *TRAINING.values(), SEGMENTS)


def suited_to(sample: Sample) -> dict[Step[Any], Settings]:
    """The settings that a sample asks for."""
    return {CORPUS: rtm.Preparation(**sample.preparation)} | {
        TRAINING[model.id]: model.settings()(n_topics=sample.n_topics)
        for model in models.TOPIC_MODELS.values()
    }
