"""Latent Dirichlet allocation (the paper's section 2.2)."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from rtm.arrays import Floats
from rtm.corpus import Corpus, Stream
from rtm.progress import Progress, portion, silent
from rtm.storable import storable
from rtm.topics import collapsed
from rtm.topics.fitting import Fit, Priors, Stopping
from rtm.topics.folding import fold_in
from rtm.topics.model import TopicModel, default_topic_count, require_words
from rtm.topics.pairs import Pairs, count_pairs
from rtm.topics.settings import LDASettings


@storable
@dataclass(init=False, eq=False, repr=False)
class LDA(TopicModel):
    """`LDA(n_topics=20).fit(corpus).top_words()`. Takes the fields of `LDASettings`."""

    settings: LDASettings

    def __init__(self, n_topics: int | None = None, **settings: Any) -> None:
        self.settings = LDASettings(n_topics=n_topics, **settings)

    def fit(self, corpus: Corpus, progress: Progress = silent) -> Self:
        stream = self._stream(corpus)
        require_words(stream)
        pairs = self._pairs(corpus)
        s = self.settings
        n_topics = self._topic_count(corpus)
        stopping = Stopping(s.max_iter, collapsed.TOLERANCE if s.tolerance is None else s.tolerance)
        fit = collapsed.fit_collapsed(
            pairs, n_topics, Priors.of(n_topics, s.alpha, s.beta), stopping, s.seed, progress
        )
        self._keep(corpus, ~corpus.is_stop | s.keep_stop_words, fit)
        return self

    def memory_needed(self, corpus: Corpus) -> int:
        """An estimate of the peak bytes that `fit` takes."""
        width = self._topic_count(corpus) + 15
        n_pairs = len(self._pairs(corpus))
        return n_pairs * (2 * width + 40) + 24 * width * (
            corpus.n_passages + len(corpus.vocabulary)
        )

    def transform(self, texts: Any) -> Floats:
        """θ for new documents: anything that `Corpus.encode` takes. Unknown words are ignored."""
        corpus = self.corpus_.encode(texts)
        return self._pooled(fold_in(self._pairs(corpus), self.topic_word_.T, self.alpha_), corpus)

    def token_topics(self, first_token: int, stop_token: int) -> Floats:
        """(tokens, topics): each token's topic probabilities, or zeros if it is not modelled."""
        corpus = self.corpus_
        words = corpus.token_word[first_token:stop_token]
        chosen = np.flatnonzero(np.append(self.modelled_, False)[words])
        passages = np.searchsorted(corpus.passage_starts, first_token + chosen, "right") - 1
        joint = self.passage_topic_[passages] * self.topic_word_[:, words[chosen]].T
        topics = np.zeros((len(words), self.n_topics_))
        topics[chosen] = joint / joint.sum(axis=1, keepdims=True)
        return topics

    def _topic_count(self, corpus: Corpus) -> int:
        return self.settings.n_topics or default_topic_count(len(corpus.content.words))

    def _stream(self, corpus: Corpus) -> Stream:
        return corpus.kept if self.settings.keep_stop_words else corpus.content

    def _pairs(self, corpus: Corpus) -> Pairs:
        stream = self._stream(corpus)
        return count_pairs(stream.words, stream.passage_starts, len(corpus.vocabulary))
