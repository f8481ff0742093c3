"""What a fitted topic model holds, and what follows from that about its own text."""

from abc import abstractmethod
from dataclasses import dataclass, field

import numpy as np

from rtm._core import integrity
from rtm._core.arrays import Bools, Floats, Ints
from rtm._core.memo import lazy_property
from rtm.corpus import REMOVED, Corpus
from rtm.estimator import TextModel
from rtm.storable import formerly
from rtm.topics.counting import count_pair_words, count_words
from rtm.topics.folding import fold_in, proportions
from rtm.topics.history import History, WithHistory, unsteered
from rtm.topics.meanings import Meanings
from rtm.topics.pairs import Pairs, count_pairs
from rtm.topics.ranking import RELEVANCE, SMALLEST_TOPIC, Ranking
from rtm.topics.settings import TopicSettings
from rtm.topics.summary import TopicSummary, as_anchor
from rtm.topics.training import Outcome

_UNTRAINED_ALPHA = 1e-6
# Next to nothing, but it has a logarithm.
_BANNED_BETA = 1e-20


def with_empty_columns(counts: Floats, trained: Bools) -> Floats:
    """A column for every topic, from those of the `trained`."""
    if trained.all():
        return np.ascontiguousarray(counts, np.float32)
    widened = np.zeros((len(counts), len(trained)), np.float32)
    widened[:, trained] = counts
    return widened


def _tolerance_in_format_1(model: "FittedTopics") -> float:
    settings = dict(model.settings)
    method = settings.get("method") or settings["preset"]
    automatic = {"cvb0": 1e-3, "variational": 2e-4, "themes": 5e-3, "paper": 2e-4}[method]
    return automatic if settings["tolerance"] is None else settings["tolerance"]


@dataclass(init=False, eq=False, repr=False)
class FittedTopics(TextModel, WithHistory):
    """Arrays have a row or a column per topic. Symbols are those of the paper's section 2.2."""

    settings: TopicSettings
    corpus_: Corpus
    modelled_: Bools
    """The words of the vocabulary that topics emit."""
    word_counts_: Floats
    """(topics, words): how often each topic is expected to have emitted each word."""
    passage_counts_: Floats
    """(passages, topics): how often each passage is expected to have drawn each topic."""
    alpha_: Floats
    beta_: float
    n_iter_: int
    score_: float
    """What training raised: the free energy, or CVB0's leave-one-out log likelihood a word."""
    tolerance_: float = field(metadata=formerly(_tolerance_in_format_1))
    """The tolerance that was given, or else the method's own."""
    history_: History = field(metadata=formerly(lambda model: unsteered(model.n_topics_)))
    banned_: Bools | None = field(metadata=formerly(lambda model: None))
    """(topics, words): what keywords and steering forbid each topic to emit, if anything."""
    notes_: list[str] = field(metadata=formerly(lambda model: []))
    """Sentences on keywords that were not found, or that left their topic empty."""
    passage_prior_: Floats | None = field(metadata=formerly(lambda model: None))
    """(passages, topics): what each passage's neighbours add to α, if anything."""
    meanings_: Meanings | None = field(metadata=formerly(lambda model: None))
    """The encoder and each passage's vector, if the model uses meaning."""
    short_texts_: bool = field(metadata=formerly(lambda model: False))
    """The setting `short_texts`, or the value that it took."""
    _passage_words: Floats | None = field(default=None, kw_only=True)
    """Every topic's words in each passage, once counted, so that a saved model need not recount."""

    def is_consistent(self) -> bool:
        n_topics, n_words = self.n_topics_, len(self.corpus_.vocabulary)
        by_passage, counted = (self.corpus_.n_passages, n_topics), self._passage_words
        banned, prior, meanings = self.banned_, self.passage_prior_, self.meanings_
        return (
            integrity.are_flags(self.modelled_, n_words)
            and integrity.are_amounts(self.word_counts_, (n_topics, n_words))
            and integrity.are_amounts(self.passage_counts_, by_passage)
            and (counted is None or integrity.are_amounts(counted, by_passage))
            and (prior is None or integrity.are_amounts(prior, by_passage))
            and isinstance(meanings, Meanings | None)
            and (meanings is None or meanings.suits(self.corpus_))
            and integrity.are_amounts(self.alpha_, (n_topics,))
            and bool(self.alpha_.min() > 0 and 0 < self.beta_ < np.inf)
            and self.history_.describes(n_topics)
            and (banned is None or (banned.shape, banned.dtype) == ((n_topics, n_words), np.bool_))
        )

    @property
    def n_topics_(self) -> int:
        return len(self.alpha_)

    @lazy_property
    def topic_word_(self) -> Floats:
        """φ, (topics, words). A word that is not modelled has probability 0."""
        return self._word_probabilities(self.word_counts_)

    @lazy_property
    def emissions_(self) -> Floats:
        """(topics, words): φ, but 1 for a stop word that is left out, which favours no topic."""
        # Trees read it a word at a time, so each word's topics lie side by side.
        return np.asfortranarray(np.where(self.modelled_, self.topic_word_, 1.0))

    @lazy_property
    def passage_topic_(self) -> Floats:
        """θ, (passages, topics). An empty passage has the prior's proportions."""
        return proportions(self._with_prior, self.alpha_)

    @lazy_property
    def doc_topic_(self) -> Floats:
        """θ, (documents, topics), pooled over each document's passages. See also `set_aside_`."""
        return self._pooled(self._with_prior, self.corpus_)

    @property
    def passage_words_(self) -> Floats:
        """(passages, topics): `topics_at` summed. θ differs: it adds α, and RTM's counts trees.

        A passage that has a meaning but no modelled word counts as one word.
        """
        if self._passage_words is None:
            self._passage_words = self._count_passage_words().astype(np.float32)
        aside = self.set_aside_
        return self._passage_words * ~aside if aside.any() else self._passage_words

    @lazy_property
    def topic_sizes_(self) -> Floats:
        """The expected number of words in each topic."""
        return self.word_counts_.sum(axis=1, dtype=np.float64)

    @lazy_property
    def unused_(self) -> Bools:
        """Topics that hold no word, as happens when there are more than the text can fill."""
        return self.topic_sizes_ < SMALLEST_TOPIC

    @lazy_property
    def firmness_(self) -> Floats | None:
        """For each topic, the share of the pooled runs that found it. None if none were pooled.

        A merged topic has NaN: a run that found only its parts would seem to have found it.
        """
        if (runs := self.history_.runs) is None:
            return None
        is_merged = [marks.is_merged for marks in self.history_.marks]
        return np.where(is_merged, np.nan, runs.firmness(self.corpus_, self.word_counts_))

    def run_shares(self) -> Floats:
        """(runs, documents, topics): θ from words alone, by each run's version of the topics."""
        corpus, runs = self.corpus_, self.history_.runs
        if runs is None:
            return self.doc_topic_[None].astype(np.float32)
        pairs = self._word_pairs(corpus)
        shares = np.empty((runs.n_runs, len(corpus), self.n_topics_), np.float32)
        for run, counts in enumerate(runs.completed(corpus, self.word_counts_)):
            likelihoods = self._word_probabilities(counts).T
            shares[run] = self._pooled(fold_in(pairs, likelihoods, self.alpha_), corpus)
        return shares

    def summary(self) -> TopicSummary:
        """All that `fit(start=...)` needs of this model: small, storable and without its texts."""
        topics = self.history_.anchor or as_anchor(
            self.word_counts_ * ~self.unused_[:, None], self.corpus_.vocabulary
        )
        return TopicSummary(topics, self.history_)

    def top_word_ids(self, n: int = 10, relevance: float = RELEVANCE) -> list[Ints]:
        """Per topic, its best words by `Ranking`. An unused topic has none."""
        return self._ranking.best(n, relevance)

    def top_words(self, n: int = 10, relevance: float = RELEVANCE) -> list[list[str]]:
        """`top_word_ids`, as words."""
        vocabulary = self.corpus_.vocabulary
        return [[vocabulary[word] for word in ids] for ids in self.top_word_ids(n, relevance)]

    def token_topics(self, first_token: int, stop_token: int) -> Floats:
        """`topics_at` for a stretch of the corpus."""
        return self.topics_at(np.arange(first_token, min(stop_token, self.corpus_.n_tokens)))

    def topics_at(self, tokens: Ints) -> Floats:
        """(tokens, topics): each token's topic probabilities, or zeros if it is not modelled."""
        tokens = np.asarray(tokens, np.int64)
        # The extra entry is the one that a removed token indexes.
        chosen = np.append(self.modelled_, False)[self.corpus_.token_word[tokens]]
        topics = np.zeros((len(tokens), self.n_topics_), np.float32)
        if chosen.any():
            topics[chosen] = self._modelled_topics(tokens[chosen])
        topics[:, self.set_aside_] = 0
        return topics

    @lazy_property
    def _ranking(self) -> Ranking:
        return Ranking(self.corpus_, self.word_counts_, self.passage_counts_)

    @property
    def _with_prior(self) -> Floats:
        prior = self.passage_prior_
        return self.passage_counts_ if prior is None else self.passage_counts_ + prior

    def _word_pairs(self, corpus: Corpus) -> Pairs:
        words = np.where(self.modelled_[corpus.kept.words], corpus.kept.words, REMOVED)
        return count_pairs(words, corpus.kept.passage_starts, len(self.modelled_))

    def _count_passage_words(self) -> Floats:
        """A word that is a root by itself needs no tree, and such words are counted by pairs."""
        corpus, unused = self.corpus_, self.unused_ & ~self.unused_.all()
        kept, in_phrases = corpus.kept, self._in_phrases()
        is_modelled = self.modelled_[kept.words]
        alone = np.where(is_modelled & ~in_phrases, kept.words, REMOVED)
        pairs = count_pairs(alone, kept.passage_starts, len(self.modelled_))
        counts = count_pair_words(pairs, self.passage_topic_ * ~unused, self.topic_word_)
        tokens = kept.tokens[is_modelled & in_phrases].astype(np.int64)
        edges = np.searchsorted(tokens, corpus.passage_starts)
        counts += count_words(
            lambda at: self._modelled_topics(tokens[at]), unused, edges[:-1], edges[1:]
        )
        if self.meanings_ is not None:
            wordless = ~counts.any(axis=1) & (np.diff(corpus.passage_starts) > 0)
            counts[wordless] = proportions(self.passage_topic_[wordless] * ~unused, 0.0)
        return counts

    def _in_phrases(self) -> Bools:
        """For each position of `corpus.kept`, whether its topic depends on its neighbours."""
        return np.zeros(len(self.corpus_.kept.words), np.bool_)

    def _word_probabilities(self, counts: Floats) -> Floats:
        prior = self.beta_ * self.modelled_
        if self.banned_ is None:
            return proportions(counts, prior)
        return proportions(counts * ~self.banned_, np.where(self.banned_, _BANNED_BETA, prior))

    @abstractmethod
    def _modelled_topics(self, tokens: Ints) -> Floats: ...

    def _store_fit(self, corpus: Corpus, modelled: Bools, outcome: Outcome) -> None:
        """Take what training found, and forget what an earlier fit led to."""
        fit, trained = outcome.fit, outcome.trained
        self._forget_fit()
        self.history_, self.banned_ = outcome.history, outcome.banned
        self.notes_ = list(outcome.notes)
        self.corpus_ = corpus
        self.modelled_ = modelled
        self.word_counts_ = np.zeros((len(trained), len(modelled)), np.float32)
        self.word_counts_[trained] = fit.word_counts.T
        self.passage_counts_ = with_empty_columns(fit.passage_counts, trained)
        prior = outcome.passage_prior
        self.passage_prior_ = None if prior is None else with_empty_columns(prior, trained)
        self.meanings_, self.short_texts_ = outcome.meanings, outcome.is_short
        self.alpha_ = np.full(len(trained), _UNTRAINED_ALPHA)
        self.alpha_[trained] = fit.priors.alpha
        self.beta_ = fit.priors.beta
        self.tolerance_ = fit.tolerance
        self.n_iter_ = len(fit.scores)
        self.score_ = fit.scores[-1]

    def _pooled(self, passage_counts: Floats, corpus: Corpus) -> Floats:
        firsts = corpus.document_passages[:-1]
        counts = np.add.reduceat(passage_counts, firsts, dtype=np.float64)
        counted = ~self.set_aside_
        return proportions(counts * counted, self.alpha_ * counted)
