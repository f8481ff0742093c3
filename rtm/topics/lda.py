"""Latent Dirichlet allocation (the paper's section 2.2)."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm.corpus import Corpus, Stream
from rtm.progress import Progress, silent
from rtm.storable import storable
from rtm.text import as_corpus
from rtm.topics import collapsed, variational
from rtm.topics.count_matrix import corpus_of_counts, is_count_matrix
from rtm.topics.model import TopicModel, require_words, worth_training
from rtm.topics.pairs import Pairs, count_pairs
from rtm.topics.settings import LDASettings


@storable
@dataclass(init=False, eq=False, repr=False)
class LDA(TopicModel):
    """`LDA(n_topics=20).fit(corpus).top_words()`. Takes the fields of `LDASettings`."""

    settings: LDASettings

    def __init__(self, n_topics: int | None = None, **settings: Any) -> None:
        self.settings = LDASettings(n_topics=n_topics, **settings)

    def fit(self, X: Any, y: Any = None, *, progress: Progress = silent) -> Self:
        """`X` is a `Corpus`, texts for `rtm.prepare`, lists of tokens or a matrix of counts."""
        corpus = self._prepared(X)
        settings = self.settings
        require_words(self._stream(corpus))
        trained = worth_training(self._topic_count(corpus), self._stream(corpus))
        pairs, n_topics = self._pairs(corpus), int(trained.sum())
        modelled = ~corpus.is_stop | settings.keep_stop_words
        if settings.method == "cvb0":
            fit = collapsed.fit_collapsed(pairs, n_topics, settings, progress)
        else:
            words = variational.Trees(pairs, variational.NO_RULES, modelled, corpus.word_counts)
            never_used = np.ones((n_topics, n_topics))
            fit = variational.fit_as_in_paper(words, never_used, settings, progress)
        self._store_fit(corpus, modelled, fit, trained)
        return self

    def memory_needed(self, corpus: Corpus) -> int:
        """An estimate of the peak bytes that `fit` takes."""
        corpus = self._prepared(corpus)
        method = collapsed if self.settings.method == "cvb0" else variational
        sizes = len(self._pairs(corpus)), corpus.n_passages, len(corpus.vocabulary)
        return method.memory_needed(*sizes, self._topic_count(corpus))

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
