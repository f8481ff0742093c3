"""Latent Dirichlet allocation (the paper's section 2.2)."""

import warnings
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm.corpus import Corpus, Stream
from rtm.errors import InputError
from rtm.executors import Executor, Local
from rtm.meaning.errors import DownloadError
from rtm.progress import Progress, portion, silent
from rtm.storable import storable
from rtm.text import as_corpus
from rtm.topics import collapsed, neighbours, pooling, variational
from rtm.topics.count_matrix import corpus_of_counts, is_count_matrix
from rtm.topics.history import unsteered
from rtm.topics.keywords import KeywordWarning
from rtm.topics.meanings import Meanings
from rtm.topics.model import TopicModel, require_words, worth_training
from rtm.topics.ordering import OrderedText
from rtm.topics.pairs import Pairs, count_pairs
from rtm.topics.settings import LDASettings
from rtm.topics.steering import Step
from rtm.topics.summary import TopicSummary
from rtm.topics.training import Outcome, Training, counts_as_short


@storable
@dataclass(init=False, eq=False, repr=False)
class LDA(TopicModel):
    """`LDA(n_topics=20).fit(corpus).top_words()`. Takes the fields of `LDASettings`."""

    settings: LDASettings

    def __init__(self, n_topics: int | None = None, **settings: Any) -> None:
        self.settings = LDASettings(n_topics=n_topics, **settings)

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        start: TopicModel | TopicSummary | None = None,
        step: Step | None = None,
        meanings: Meanings | None = None,
        executor: Executor | None = None,
        progress: Progress = silent,
    ) -> Self:
        """`X` is a `Corpus`, texts for `rtm.prepare`, lists of tokens or a matrix of counts.

        Given a `start`, its topics go on under their numbers, after a steering `step` if there is
        one. Otherwise the runs that are pooled go to the `executor`. The `meanings_` of a model of
        the same passages spare the encoder.
        """
        self._require_start(start, step)
        earlier = start.summary() if isinstance(start, TopicModel) else start
        corpus, settings = self._prepared(X), self.settings
        require_words(self._stream(corpus))
        if settings.meaning and is_count_matrix(X):
            raise InputError("Meaning needs the texts themselves, not a matrix of counts.")
        if meanings is not None and not meanings.suits(corpus):
            raise InputError("These meanings are those of another text.")
        modelled = ~corpus.is_stop | settings.keep_stop_words
        if settings.as_in_paper:
            trained = worth_training(self._topic_count(corpus), self._stream(corpus))
            pairs, rules = self._pairs(corpus), variational.NO_RULES
            words = variational.Trees(pairs, rules, modelled, corpus.word_counts)
            never_used = np.ones((int(trained.sum()),) * 2)
            fit = variational.fit_as_in_paper(words, never_used, settings, progress)
            outcome = Outcome(fit, trained, unsteered(len(trained)))
        else:
            text = OrderedText(corpus, self._pairs(corpus))
            if settings.meaning and meanings is None:
                part, progress = portion(progress, 0, 0.9), portion(progress, 0.9, 1)
                meanings = _meanings_if_possible(corpus, settings, part)
            training = Training(text, settings, meanings if settings.meaning else None)
            if earlier is None:
                outcome = training.afresh(executor or Local(), progress)
            else:
                outcome = training.continuing(earlier, step, progress)
        self._store_fit(corpus, modelled, outcome)
        for note in outcome.notes:
            warnings.warn(note, KeywordWarning, stacklevel=2)
        return self

    def memory_needed(self, corpus: Corpus) -> int:
        """An estimate of the peak bytes that `fit` takes."""
        corpus, settings = self._prepared(corpus), self.settings
        n_pairs, n_topics = len(self._pairs(corpus)), self._topic_count(corpus)
        sizes = n_pairs, corpus.n_passages, len(corpus.vocabulary)
        if settings.as_in_paper:
            return variational.memory_needed(*sizes, n_topics)
        if settings.meaning or counts_as_short(corpus, settings, False):
            plain = LDA(**dict(settings.replace(short_texts=False, meaning=False)))
            own = neighbours.memory_needed(
                corpus.n_passages, settings.n_topics, bool(settings.meaning)
            )
            return own + plain.memory_needed(corpus)
        if not settings.pools:
            return collapsed.memory_needed(*sizes, n_topics)
        runs = pooling.memory_needed(*sizes, n_topics, settings.n_runs)
        return max(runs, collapsed.memory_to_refine(*sizes, n_topics))

    @property
    def training_data(self) -> Corpus:
        return self.corpus_

    def _prepared(self, X: Any) -> Corpus:
        return corpus_of_counts(X) if is_count_matrix(X) else as_corpus(X, "LDA")

    def _encoded(self, X: Any) -> Corpus:
        if is_count_matrix(X):
            counted = corpus_of_counts(X, self.corpus_.vocabulary)
            return replace(counted, is_stop=self.corpus_.is_stop)
        return super()._encoded(X)

    def _likelihoods(self) -> tuple[Floats, Floats]:
        return self.topic_word_.T, np.zeros(len(self.modelled_))

    def _modelled_topics(self, tokens: Ints) -> Floats:
        passages = np.searchsorted(self.corpus_.passage_starts, tokens, "right") - 1
        words = self.corpus_.token_word[tokens]
        joint = self.passage_topic_[passages] * self.topic_word_.T[words]
        return joint / joint.sum(axis=1, keepdims=True)

    def _stream(self, corpus: Corpus) -> Stream:
        return corpus.kept if self.settings.keep_stop_words else corpus.content

    def _pairs(self, corpus: Corpus) -> Pairs:
        stream = self._stream(corpus)
        return count_pairs(stream.words, stream.passage_starts, len(corpus.vocabulary))


def _meanings_if_possible(
    corpus: Corpus, settings: LDASettings, progress: Progress
) -> Meanings | None:
    try:
        return Meanings.of(
            corpus, settings.meaning, counts_as_short(corpus, settings, True), progress
        )
    except DownloadError as error:
        warnings.warn(f"{error} Words alone were used.", stacklevel=3)
        return None
