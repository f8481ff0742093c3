"""One run of the particle filter over a stretch of a document, with all that a viewer may ask."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

import filters
import rtm
from filters.contexts import Topics
from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm_explorer import models

PLAIN = "plain"
"""The context that only counts words."""
MEANING = "meaning"
"""The Gaussian context, which reads sentences: see `sentences`."""
MODELS = {model.step: model for model in models.CONTEXTS.values()} | {PLAIN: models.MIXTURE}
"""The model that each context is made from, by the id that its place stores."""
CONTEXTS = {kind: str(model.as_context) for kind, model in MODELS.items()}
CONTEXTS |= {PLAIN: "Plain", MEANING: "Meaning"}
PARTICLES = 200

_FEW_SYMBOLS = 5
"""A mixture can learn nothing from so few."""

LONGEST_STRETCH = 500
_LARGEST_FLAT = 2000
"""Up to this many words the plain context has α = 1, as in the slides. Past it, a segment's own
words would count for too little, and α follows the corpus's frequencies."""
_LIKELIEST_PER_COMPONENT = 12
_LIKELIEST_OVERALL = 100


@dataclass(frozen=True, eq=False)
class Stretch:
    """Some consecutive modelled words, and what does not depend on the particles."""

    corpus: rtm.Corpus
    document: int
    tokens: Ints
    vocabulary: Ints
    """The corpus's ids of these words, and of any other that may be among the likeliest."""
    words: Ints
    """Indices into `vocabulary`."""
    context: rtm.DirichletMixture | Topics
    unforgetting: Floats
    """(words, vocabulary): the next word after each, for the context with no changes."""
    unforgetting_log_predictive: Floats


@dataclass(frozen=True, eq=False)
class Run:
    """The particles beside the exact answer, whether they read words or sentences."""

    settings: filters.FilterSettings
    run: filters.FilterResult
    exact: filters.ExactResult
    last_change: Floats

    @property
    def gaps(self) -> Floats:
        """Per word, how many words the particles' starts must move, on average, to be distributed
        as the exact ones are: the area between the two on the page."""
        trace, size = self.run.trace, len(self.last_change)
        assert trace is not None
        cells = trace.starts + size * np.arange(size)[:, None]
        sampled = np.bincount(cells.ravel(), trace.weights.ravel(), size * size).reshape(size, size)
        return np.abs((sampled - self.last_change).cumsum(axis=1)).sum(axis=1)


@dataclass(frozen=True, eq=False)
class Replay(Run):
    stretch: Stretch
    next_words: Floats
    """(words, vocabulary), after each word."""


def default_context(corpus: rtm.Corpus) -> str:
    return PLAIN if (~corpus.is_stop).sum() <= _FEW_SYMBOLS else models.MIXTURE.step


def stretch_starts(corpus: rtm.Corpus, document: int) -> Ints:
    """The document's modelled words, cut into equal parts. Ends with their number."""
    return equal_parts(len(corpus.word_ids(document)), LONGEST_STRETCH)


def equal_parts(size: int, longest: int) -> Ints:
    parts = max(-(-size // longest), 1)
    return np.arange(parts + 1) * size // parts


@remembered
def stretch_of(
    corpus: rtm.Corpus,
    model: rtm.DirichletMixture | rtm.LDA,
    kind: str,
    document: int,
    part: int,
) -> Stretch:
    starts = corpus.content.document_starts[document] + stretch_starts(corpus, document)
    first, stop = starts[part], starts[part + 1]
    ids = corpus.content.words[first:stop]
    rows, prior, likeliest = _parameters(corpus, model, kind)
    vocabulary = np.union1d(ids, likeliest)
    # Lumping all other words into one changes no probability of these, and makes each step cheap.
    others = np.ones(rows.shape[1])
    others[vocabulary] = 0
    rows = np.column_stack([rows[:, vocabulary], np.maximum(rows @ others, 1e-300)])
    is_mixture = isinstance(model, rtm.DirichletMixture)
    context = (
        rtm.DirichletMixture.from_parameters(prior, rows) if is_mixture else Topics(rows, prior)
    )
    words = np.searchsorted(vocabulary, ids)
    alone = filters.MeanShift(context, rate=0)
    return Stretch(
        corpus,
        document,
        corpus.content.tokens[first:stop],
        vocabulary,
        words,
        context,
        _next_words(alone.stream(1), words),
        alone.filter(words, 1).log_predictive,
    )


def replay(stretch: Stretch, settings: filters.FilterSettings, memory: bool) -> Replay:
    return _replay(stretch.corpus, stretch, settings, memory)


@remembered
def _replay(
    corpus: rtm.Corpus, stretch: Stretch, settings: filters.FilterSettings, memory: bool
) -> Replay:
    """Kept on the corpus, so that all its stretches share one limit."""
    model = filters.MeanShift(stretch.context, settings.rate, memory)
    swarm = (settings.n_particles, settings.seed, settings.resample_below)
    return Replay(
        settings,
        model.stream(*swarm).update(stretch.words, trace=True),
        *_exact(corpus, stretch, settings.rate, memory),
        stretch,
        _next_words(model.stream(*swarm), stretch.words),
    )


@remembered
def _exact(
    corpus: rtm.Corpus, stretch: Stretch, rate: float | None, memory: bool
) -> tuple[filters.ExactResult, Floats]:
    model = filters.MeanShift(stretch.context, rate, memory)
    return model.exact(stretch.words), model.last_change(stretch.words)


@remembered
def _parameters(
    corpus: rtm.Corpus, model: rtm.DirichletMixture | rtm.LDA, kind: str
) -> tuple[Floats, Floats, Ints]:
    """A row per component or topic, their prior, and the words that any of them favours."""
    if isinstance(model, rtm.DirichletMixture):
        rows, prior = model.alphas_, model.weights_
    else:
        rows, prior = model.topic_word_, model.alpha_
    modelled = np.flatnonzero(~corpus.is_stop)
    if kind == PLAIN:
        alpha = np.where(corpus.is_stop, 1e-12, 1.0)
        if len(modelled) > _LARGEST_FLAT:
            precisions = rows.sum(axis=1)
            alpha = (prior / precisions) @ rows * np.median(precisions)
        rows, prior = alpha[None], np.ones(1)
    if len(modelled) <= _LIKELIEST_OVERALL:
        return rows, prior, modelled
    by_row = np.argpartition(rows, -_LIKELIEST_PER_COMPONENT)[:, -_LIKELIEST_PER_COMPONENT:]
    overall = np.argsort(prior @ rows)[-_LIKELIEST_OVERALL:]
    return rows, prior, np.intersect1d(np.append(by_row, overall), modelled)


def _next_words(stream: filters.ParticleFilter, words: Ints) -> Floats:
    rows = []
    for t in range(len(words)):
        stream.update(words[t : t + 1])
        rows.append(stream.next_words()[:-1])
    return np.array(rows)
