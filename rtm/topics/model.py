"""What every topic model does: it is trained, is steered, and reads new text."""

from abc import abstractmethod
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from rtm._core import notebook
from rtm._core.arrays import Bools, Floats
from rtm._core.memo import lazy_property
from rtm._core.wording import percent, plural
from rtm.corpus import Corpus, Stream
from rtm.errors import InputError
from rtm.executors import Executor
from rtm.grammar import Grammar
from rtm.progress import Progress, portion, silent
from rtm.text.inputs import kind_of
from rtm.topics.completion import TURN, halves, log_completion
from rtm.topics.fitted import FittedTopics
from rtm.topics.folding import fold_in
from rtm.topics.meanings import Meanings
from rtm.topics.neighbours import Neighbourhood
from rtm.topics.ordering import OrderedText
from rtm.topics.pairs import Pairs
from rtm.topics.steering import Restore, SetAside, Step
from rtm.topics.summary import TopicSummary
from rtm.topics.topic_count import default_topic_count


def worth_training(n_topics: int, stream: Stream, has_rules: bool = False) -> Bools:
    """No more topics than words can be told apart; and without trees, no more than passages."""
    most = np.count_nonzero(np.bincount(stream.words))
    if not has_rules:
        most = min(most, np.count_nonzero(np.diff(stream.passage_starts)))
    return np.arange(n_topics) < most


def require_words(stream: Stream) -> None:
    if not len(stream.words):
        raise InputError("There are no words to model: all are stop words or were removed.")


@dataclass(init=False, eq=False, repr=False)
class TopicModel(FittedTopics):
    """What LDA and RTM share. `FittedTopics` has the arrays."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        keywords = {name: list(words) for name, words in self.settings.keywords}
        return super().get_params(deep) | {"keywords": keywords or ()}

    @abstractmethod
    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        start: "TopicModel | TopicSummary | None" = None,
        step: Step | None = None,
        meanings: Meanings | None = None,
        executor: Executor | None = None,
        progress: Progress = silent,
    ) -> Self: ...

    @property
    @abstractmethod
    def training_data(self) -> Corpus | Grammar: ...

    def steer(self, *steps: Step, progress: Progress = silent) -> Self:
        """A new model of the same text, after these steps in turn. This one is left as it is."""
        model = copy(self)
        for done, step in enumerate(steps):
            part = portion(progress, done / len(steps), (done + 1) / len(steps))
            model = model._steered(step, part)
        return model

    def transform(self, X: Any) -> Floats:
        """θ for new documents: what `fit` or `Corpus.encode` takes. Unknown words are ignored.

        With a `passage_prior_`, each passage gets that of the training passages most like it.
        """
        corpus = self._encoded(X)
        prior = self._prior_of(corpus)
        counts = fold_in(self._pairs(corpus), self._likelihoods()[0], self.alpha_ + prior)
        return self._pooled(counts + prior, corpus)

    def score(self, X: Any, y: Any = None) -> float:
        """The log probability a modelled word of half of each new passage, given the other half.

        Higher is better. RTM is told the trees' shapes, so its score does not compare with LDA's.
        Neighbours and meaning play no part, since they would give the hidden half away.
        """
        observed, scored = halves(self._encoded(X), TURN)
        if not (n_words := np.count_nonzero(self.modelled_[scored.kept.words])):
            raise InputError("These texts hold too few of the model's words to be scored.")
        (likelihoods, log_scales), pairs = self._likelihoods(), self._pairs(scored)
        scaled = log_completion(likelihoods, self.alpha_, self._pairs(observed), pairs)
        return float(scaled + pairs.counts @ log_scales[pairs.symbols]) / int(n_words)

    @lazy_property
    def _neighbourhood(self) -> Neighbourhood:
        text = OrderedText(self.corpus_, self._word_pairs(self.corpus_))
        return Neighbourhood(text, self.meanings_, self.short_texts_)

    def _prior_of(self, corpus: Corpus) -> Floats | float:
        if self.passage_prior_ is None:
            return 0.0
        if corpus is self.corpus_:
            return self.passage_prior_
        near, known = self._neighbourhood, self.meanings_
        meanings = known and Meanings.of(corpus, known.encoder, self.short_texts_)
        return near.spread(self.passage_prior_[near.passages], corpus, meanings)

    def _steered(self, step: Step, progress: Progress) -> Self:
        if isinstance(step, SetAside | Restore):
            step.require_topics(self.n_topics_)
            model = copy(self)
            model.history_ = self.history_.setting_aside(step, ~self.unused_)
            return model
        self._require_start(self, step)
        start = self.summary()
        model = type(self)(**dict(start.settings_after(self.settings, step)))
        return model.fit(
            self.training_data, start=start, step=step, meanings=self.meanings_, progress=progress
        )

    def _require_start(self, start: Any, step: Any) -> None:
        if not isinstance(start, TopicModel | TopicSummary | None):
            raise InputError(
                f"Training goes on from a fitted LDA or RTM or its summary, not {kind_of(start)}."
            )
        if isinstance(start, TopicModel):
            start.require_fitted()
        if not isinstance(step, Step | None):
            raise InputError(f"Steer with a step of rtm.topics.steering, not {kind_of(step)}.")
        if step is not None and start is None:
            raise InputError("A steering step needs a model to start from.")
        if start is not None and self.settings.as_in_paper:
            raise InputError(
                "The paper's method starts at random, so it cannot go on from earlier topics."
            )

    @abstractmethod
    def _pairs(self, corpus: Corpus) -> Pairs:
        """The symbols that draw their topics from θ: words, or the roots of trees."""

    @abstractmethod
    def _likelihoods(self) -> tuple[Floats, Floats]:
        """p(symbol | topic), as (symbols, topics) times exp of a scale per symbol."""

    def _encoded(self, X: Any) -> Corpus:
        return self.corpus_.encode(X.corpus if isinstance(X, Grammar) else X)

    def _n_columns(self) -> int:
        return self.n_topics_

    def _lists(self) -> dict[str, list[list[str]]]:
        """What a notebook lists for each topic, by heading."""
        return {"Top words": self.top_words()}

    def _fitted_html(self) -> str:
        sizes, lists = self.passage_words_.sum(axis=0, dtype=np.float64), self._lists()
        rows = [
            (topic, percent(share), *(", ".join(listed[topic]) for listed in lists.values()))
            for topic, share in enumerate(sizes / sizes.sum())
        ]
        title = (
            f"{self!r}: {plural(self.n_topics_, 'topic')} "
            f"of {plural(len(self.corpus_), 'document')}"
        )
        return notebook.table(title, ("Topic", "Share of words", *lists), rows)

    def _topic_count(self, corpus: Corpus) -> int:
        """The number that is given, or else what the paper's method takes from the length."""
        automatic = default_topic_count(len(corpus.content.words))
        return self.settings.n_topics or max(automatic, len(self.settings.keywords) + 1)
