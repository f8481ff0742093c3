"""The estimator that puts the steps together."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from filters.hidden_markov import cutting, labelling, learning, predicting, search
from filters.hidden_markov.cutting import Boundaries
from filters.hidden_markov.labelling import NO_SUBJECT, SubjectSegments
from filters.hidden_markov.learning import SubjectChain
from filters.hidden_markov.settings import HiddenMarkovSettings
from filters.hidden_markov.units import PROMPT, Terms, read_units
from filters.segmentation import (
    Segmentation,
    Segmentations,
    SegmentSettings,
    memory_needed,
    resize,
    segment_corpus,
)
from rtm._core import integrity, notebook, threads
from rtm._core.arrays import Floats, Ints, largest
from rtm._core.wording import plural
from rtm.corpus import Break, Corpus
from rtm.errors import InputError
from rtm.estimator import TextModel
from rtm.executors import Executor
from rtm.explore.palette import ink_on, topic_colour
from rtm.explore.styles import TopicStyle
from rtm.progress import Progress, portion, silent
from rtm.storable import storable
from rtm.text import as_corpus

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_TOLERANCE = 0.01
"""Training stops when a round gains less than this share of what all have gained."""


@storable
@dataclass(init=False, eq=False, repr=False)
class HiddenMarkov(TextModel):
    """`HiddenMarkov(**settings).fit(corpus)`; see `HiddenMarkovSettings`. K subjects, from 0."""

    settings: HiddenMarkovSettings
    corpus_: Corpus
    segments_: SubjectSegments
    """Those of the training text."""
    given_: list[int]
    """The documents whose boundaries were given."""
    first_: Floats
    """(K,): p(a document's first subject)."""
    transitions_: Floats
    """(K, K): p(the next segment's subject | this one's)."""
    alphas_: Floats
    """Each subject's Dirichlet: over the vocabulary in HM-DM, and over the topics in HM-LDA."""
    topic_word_: Floats | None
    """(topics, V), in HM-LDA."""
    gain_: float
    """What knowing the subjects gains for a sentence, in nats. 0 if they do not recur."""
    n_iter_: int
    stems_: list[str]
    roles_: Ints
    cutter_: SubjectChain
    """Finds the boundaries, with as many subjects as recur."""
    labeller_: SubjectChain
    """Gives segments their subjects."""

    def __init__(self, n_states: int | None = None, **settings: Any) -> None:
        self.settings = HiddenMarkovSettings(n_states=n_states, **settings)

    @threads.serial_blas
    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        boundaries: Boundaries | None = None,
        executor: Executor | None = None,
        progress: Progress = silent,
    ) -> Self:
        """Fit to a `Corpus`, texts for `rtm.prepare` or lists of tokens.

        `boundaries` has, by a document's index, the character offsets at which its later segments
        start. Such a document gets those segments and no others.
        """
        corpus, settings = self._prepared(X), self.settings
        if not len(corpus.content.words):
            raise InputError("There are no words to model: every word was removed or a stop word.")
        given = cutting.given_tokens(corpus, boundaries)
        alone = segment_corpus(corpus, executor=executor, progress=portion(progress, 0, 0.3))
        units, terms = read_units(alone, given)
        rng = np.random.default_rng(settings.seed)
        fit = search.search(units, settings.n_states or 0, rng, portion(progress, 0.35, 0.7))
        for n_iter in range(1, settings.max_iter + 1):
            before, fit = (
                fit.log_likelihood,
                learning.step(units, fit.posterior),
            )
            progress(0.9 - 0.2 * 0.7**n_iter)
            if fit.log_likelihood - before <= _TOLERANCE * abs(before):
                break
        gain = cutting.usual_gain(units, fit)
        cuts = cutting.cut(alone, given, units, fit, gain)
        labeller, found = labelling.sort_segments(units, cuts, fit, settings.n_states, rng)

        size = len(labeller.first)
        if settings.context == "lda":
            alphas, topic_word = predicting.fit_topics(found, size, settings.seed)
        else:
            alphas, topic_word = predicting.fit_urns(found, size), None
        progress(1.0)
        self._forget_fit()
        self.corpus_, self.segments_, self.given_ = corpus, found, sorted(given)
        self.first_, self.transitions_ = _order_of_subjects(found, size)
        self.alphas_, self.topic_word_, self.gain_ = alphas, topic_word, gain
        self.stems_, self.roles_ = terms
        self.cutter_, self.labeller_, self.n_iter_ = fit.subjects, labeller, n_iter
        return self

    @property
    def n_states_(self) -> int:
        return len(self.first_)

    @property
    def recurs_(self) -> bool:
        """Whether the subjects place the boundaries. If not, each text is cut by itself."""
        return self.gain_ > 0

    @threads.serial_blas
    def segments(
        self,
        X: Any,
        boundaries: Boundaries | None = None,
        executor: Executor | None = None,
        progress: Progress = silent,
    ) -> SubjectSegments:
        """The segments of any texts, with their subjects. `boundaries` are as in `fit`."""
        corpus = X if isinstance(X, Corpus) else self.corpus_.encode(X)
        if boundaries is None and self._is_trained_on(corpus):
            own = replace(self.segments_.segmentations, corpus=corpus)
            return replace(self.segments_, segmentations=own)
        given = cutting.given_tokens(corpus, boundaries)
        alone = segment_corpus(corpus, executor=executor, progress=portion(progress, 0, 0.7))
        if not corpus.n_tokens:
            return SubjectSegments(alone, np.zeros(0, np.int64))
        units, _ = read_units(alone, given, Terms(self.stems_, self.roles_))
        cuts = cutting.cut(alone, given, units, learning.expect(units, self.cutter_), self.gain_)
        return labelling.label_segments(units, cuts, self.labeller_)

    def segmentations(
        self,
        corpus: Corpus,
        settings: SegmentSettings | None = None,
        executor: Executor | None = None,
        progress: Progress = silent,
    ) -> Segmentations:
        """What `filters.segment_corpus(corpus, settings, context=self)` returns."""
        found = self.segments(corpus, None, executor, progress).segmentations
        if not _resizes(settings):
            return found
        is_boundary, offset = np.zeros_like(found.is_boundary), 0
        given = self._given_in(corpus)
        for each in found:
            resized = each if each.document in given else _resized(each, settings)
            is_boundary[offset + resized.boundaries] = True
            offset += len(each.places)
        return replace(found, is_boundary=is_boundary)

    def segmentation(
        self, corpus: Corpus, document: int, settings: SegmentSettings | None = None
    ) -> Segmentation:
        """What `filters.segment_document(corpus, document, settings, context=self)` returns."""
        document = range(len(corpus))[document]
        if self._is_trained_on(corpus):
            found = self.segments(corpus).segmentations[document]
        else:
            found = self.segments(corpus.select([document])).segmentations[0]
            places = found.places + corpus.tokens_of(document).start
            found = replace(found, corpus=corpus, document=document, places=places)
        return found if document in self._given_in(corpus) else _resized(found, settings)

    def predict(self, X: Any) -> list[Ints]:
        """For each document, the subjects of its segments in order."""
        found = self.segments(X)
        starts = np.searchsorted(found.documents, np.arange(len(found.segmentations) + 1))
        return [found.subjects[first:stop] for first, stop in pairwise(starts.tolist())]

    def transform(self, X: Any) -> Floats:
        """(documents, K): the share of each document's tokens that is on each subject.

        A document that holds none of the subjects has even shares.
        """
        found = self.segments(X)
        sums = np.zeros((len(found.segmentations), self.n_states_ + 1))
        np.add.at(sums, (found.documents, found.subjects), np.diff(found.edges))
        sums = sums[:, :NO_SUBJECT]
        sums[~sums.any(axis=1)] = 1
        return sums / sums.sum(axis=1, keepdims=True)

    def score(self, X: Any, y: Any = None) -> float:
        """The log probability of new documents, per known word, as `MeanShift.score` gives it.

        Each word is predicted from those before it alone. Higher is better.
        """
        corpus, contexts = self.corpus_.encode(X), self._contexts()
        words, allowed = corpus.content.words, predicting.sentence_starts(corpus)
        if not len(words):
            raise InputError("These texts hold too few of the model's words to be scored.")
        counts = self.corpus_.word_counts * ~corpus.is_stop + 0.01
        usual, total = counts[words] / counts.sum(), 0.0
        for first, stop in pairwise(corpus.content.document_starts.tolist()):
            chances = predicting.predict(contexts, words[first:stop], allowed[first:stop])
            mixed = predicting.with_memory(words[first:stop], chances, usual[first:stop])
            total += float(np.log(mixed).sum())
        return total / len(words)

    def perplexity(self, X: Any) -> float:
        """exp(−`score`). Lower is better."""
        return math.exp(-self.score(X))

    @property
    def subject_word_(self) -> Floats:
        """(K, V): p(word | subject) at the start of a segment."""
        means = self.alphas_ / self.alphas_.sum(axis=1, keepdims=True)
        return means if self.topic_word_ is None else means @ self.topic_word_

    def top_word_ids(self, n: int = 10) -> list[Ints]:
        """Per subject, the words that add most to its divergence from all subjects together."""
        means = self.subject_word_
        subjects = self.segments_.subjects
        sizes = np.bincount(subjects + 1, np.diff(self.segments_.edges), self.n_states_ + 1)[1:]
        overall = sizes @ means / sizes.sum()
        # The last term is what ranks words when there is one subject.
        scores = means * (np.log((means + 1e-300) / (overall + 1e-300)) + 1e-3)
        words = predicting.alphabetical(self.corpus_)
        words = words[~self.corpus_.is_stop[words]]
        return [words[largest(score[words].round(7), n)] for score in scores]

    def top_words(self, n: int = 10) -> list[list[str]]:
        vocabulary = self.corpus_.vocabulary
        return [[vocabulary[word] for word in top] for top in self.top_word_ids(n)]

    def plot(self) -> Figure:
        """A plotly figure of which subject follows which in the training text."""
        from rtm.explore.plots.subjects import what_follows

        colours = map(topic_colour, range(self.n_states_))
        styles = [
            TopicStyle(k, ", ".join(words), colour, ink_on(colour), "", False)
            for k, (words, colour) in enumerate(zip(self.top_words(3), colours, strict=True))
        ]
        return what_follows(self.segments_.moves(len(styles)), self._sizes(), styles)

    def memory_needed(self, corpus: Corpus) -> int:
        """Roughly the peak bytes that `fit` takes."""
        corpus = self._prepared(corpus)
        size = max(self.settings.n_states or 0, search.MOST_SUBJECTS)
        n_units = max(int((corpus.token_break >= Break.SENTENCE).sum()), corpus.n_tokens // 60)
        own = 50 * corpus.n_tokens + (200 + 40 * size) * n_units + 24 * size * len(corpus.forms)
        return max(own, memory_needed(corpus))

    def is_consistent(self) -> bool:
        size, n_words, topics = len(self.first_), len(self.corpus_.vocabulary), self.topic_word_
        return (
            integrity.are_amounts(self.first_, (size,))
            and integrity.are_amounts(self.transitions_, (size, size))
            and integrity.are_amounts(
                self.alphas_, (size, n_words if topics is None else len(topics))
            )
            and (topics is None or integrity.are_amounts(topics, (max(len(topics), 1), n_words)))
            and integrity.are_all(self.stems_, str)
            and integrity.are_indices(self.roles_, (len(self.stems_),), PROMPT + 1)
            and len(self.cutter_.counts) == len(self.labeller_.counts) == len(self.stems_)
            and len(self.labeller_.first) == size > self.segments_.subjects.max(initial=0)
            and self.segments_.edges[-1] == self.corpus_.n_tokens
        )

    def _sizes(self) -> Ints:
        return np.bincount(self.segments_.subjects + 1, minlength=self.n_states_ + 1)[1:]

    def _contexts(self) -> predicting.Contexts:
        found, topics = self.segments_.segmentations, self.topic_word_
        rate = (found.is_boundary.sum() + 0.5) / (
            predicting.sentence_starts(self.corpus_).sum() + 1
        )
        word_topics = (
            np.zeros((0, 0)) if topics is None else np.ascontiguousarray(topics.T) + 1e-300
        )
        return predicting.Contexts(
            self.first_, self.transitions_, min(float(rate), 0.9), self.alphas_, word_topics
        )

    def _is_trained_on(self, corpus: Corpus) -> bool:
        own, arrays = self.corpus_, ("token_form", "token_word", "token_break")
        return corpus is own or (
            len(corpus) == len(own)
            and all(np.array_equal(getattr(corpus, name), getattr(own, name)) for name in arrays)
            and corpus.forms == own.forms
        )

    def _given_in(self, corpus: Corpus) -> set[int]:
        return set(self.given_) if self._is_trained_on(corpus) else set()

    def _prepared(self, X: Any) -> Corpus:
        return as_corpus(X, "HiddenMarkov")

    def _n_columns(self) -> int:
        return self.n_states_

    def _fitted_html(self) -> str:
        counts = self._sizes()
        rows = [
            (k, f"{counts[k]:,}", ", ".join(words), int(self.transitions_[k].argmax()))
            for k, words in enumerate(self.top_words())
        ]
        title = f"{self!r}: {plural(self.n_states_, 'subject')}"
        return notebook.table(title, ("Subject", "Segments", "Top words", "Likeliest next"), rows)


def _order_of_subjects(found: SubjectSegments, size: int) -> tuple[Floats, Floats]:
    """From the counts, with one more imagined in each row, shared out as the subjects are."""
    usual = np.bincount(found.subjects + 1, minlength=size + 1)[1:] + 0.01
    firsts = found.subjects[np.diff(found.documents, prepend=-1) > 0]
    counts = np.vstack((np.bincount(firsts + 1, minlength=size + 1)[1:], found.moves(size)))
    chances = (counts + usual / usual.sum()) / (counts.sum(axis=1, keepdims=True) + 1)
    return chances[0], chances[1:]


def _resizes(settings: SegmentSettings | None) -> bool:
    return settings is not None and bool(settings.detail or settings.n_segments)


def _resized(found: Segmentation, settings: SegmentSettings | None) -> Segmentation:
    return (
        resize(found, settings)
        if settings and _resizes(settings) and len(found.places) > 1
        else found
    )
