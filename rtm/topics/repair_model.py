"""The Repair Topic Model (the paper's section 3).

Every node of a parse tree has a topic. A root draws it from its passage's θ, a left child from
πL[parent] and a right child from πR[left sibling]. A leaf emits its word from φ[topic].
"""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from rtm._core import integrity
from rtm._core.arrays import Bools, Floats, Ints, starts_of
from rtm._core.memo import lazy_property
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.executors import Executor
from rtm.grammar import Grammar, repair
from rtm.progress import Progress, portion, silent
from rtm.storable import formerly, storable
from rtm.text import as_corpus
from rtm.text.inputs import kind_of
from rtm.topics import variational
from rtm.topics.fitted import with_empty_columns
from rtm.topics.fitting import Fit, Stopping
from rtm.topics.folding import proportions
from rtm.topics.history import unsteered
from rtm.topics.inside_outside import InsideOutside
from rtm.topics.lda import LDA
from rtm.topics.meanings import Meanings
from rtm.topics.model import TopicModel, require_words, worth_training
from rtm.topics.pairs import Pairs, count_pairs
from rtm.topics.phrases import Phrase, Phrasebook
from rtm.topics.priors import Priors
from rtm.topics.ranking import RELEVANCE
from rtm.topics.settings import RTMSettings
from rtm.topics.steering import Step
from rtm.topics.summary import TopicSummary
from rtm.topics.training import Outcome
from rtm.trees import Parameters, TreePosterior, tree_posterior, word_topics

_GAMMA = {"paper": 0.1, "themes": 1.0}
# In the themes preset, the prior odds that a child keeps the topic that it comes from.
_KEEP_ODDS = 20
_THEMES_TOLERANCE = 5e-3


def _gamma_in_format_1(model: "RTM") -> float:
    return model.settings.gamma or {"paper": 0.1, "themes": 1.0}[model.settings.preset]


@storable
@dataclass(init=False, eq=False, repr=False)
class RTM(TopicModel):
    """`RTM(n_topics=20).fit(grammar).top_phrases()`. Takes the fields of `RTMSettings`."""

    settings: RTMSettings
    grammar_: Grammar
    left_: Floats
    """πL: row k gives the topic of a left child whose parent has topic k."""
    right_: Floats
    """πR: row k gives the topic of a right child whose left sibling has topic k."""
    rule_counts_: Floats
    """(rules, topics): how often each rule's node is expected to have had each topic."""
    free_energy_: Floats
    """The variational bound on log p(words | tree shapes) after each iteration."""
    gamma_: float = field(metadata=formerly(_gamma_in_format_1))
    """γ, the prior count of each transition."""

    def __init__(self, n_topics: int | None = None, **settings: Any) -> None:
        self.settings = RTMSettings(n_topics=n_topics, **settings)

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
        """`X` is a `Grammar`, or texts or lists of tokens from which to build one by default.

        The themes preset refines an LDA, and keeps its topic numbers. That is `start`, if it is
        an LDA of this text with these topics; otherwise it is fitted first, as by `LDA.fit`.
        `start` may also stand in the place of `y`, which is otherwise ignored.
        """
        if start is None and isinstance(y, TopicModel):
            start = y
        self._require_start(start, step)
        grammar = self._prepared(X)
        corpus, settings = grammar.corpus, self.settings
        lda_settings = settings.start_settings()
        require_words(corpus.content if lda_settings else corpus.kept)
        modelled = ~corpus.is_stop | settings.as_in_paper
        trees = trees_of(grammar, modelled)
        if lda_settings is None:
            trained = worth_training(self._topic_count(corpus), corpus.kept, len(grammar.rules) > 0)
            prior = self.transition_prior(int(trained.sum()))
            fit = variational.fit_as_in_paper(trees, prior, settings, progress)
            outcome = Outcome(fit, trained, unsteered(len(trained)))
        else:
            if not (isinstance(start, LDA) and step is None and self._can_refine(start, corpus)):
                part, progress = portion(progress, 0, 0.8), portion(progress, 0.8, 1)
                lda = LDA(**dict(lda_settings))
                start = lda.fit(
                    corpus,
                    start=start,
                    step=step,
                    meanings=meanings,
                    executor=executor,
                    progress=part,
                )
            trained, banned = ~start.unused_, start.banned_
            prior = self.transition_prior(int(trained.sum()))
            by_passage = None if start.passage_prior_ is None else start.passage_prior_[:, trained]
            trees = replace(
                trees,
                banned=None if banned is None else banned[trained].T,
                passage_prior=by_passage,
            )
            stopping = Stopping.of(settings, _THEMES_TOLERANCE, min_iter=5)
            counts = _counts_of(start, corpus)
            fit = variational.fit_variational(trees, counts, prior, stopping, progress)
            outcome = Outcome(
                fit,
                trained,
                start.history_,
                banned,
                tuple(start.notes_),
                by_passage,
                start.meanings_,
                start.short_texts_,
            )
        assert fit.transition_counts is not None and fit.rule_counts is not None
        self._store_fit(corpus, modelled, outcome)
        self.grammar_, self.gamma_ = grammar, self._gamma()
        self.left_, self.right_ = np.eye(len(trained)), np.eye(len(trained))
        among = np.ix_(trained, trained)
        self.left_[among], self.right_[among] = proportions(fit.transition_counts, prior)
        self.rule_counts_ = with_empty_columns(fit.rule_counts, trained)
        self.free_energy_ = np.array(fit.scores)
        return self

    def memory_needed(self, grammar: Grammar) -> int:
        """An estimate of the peak bytes that `fit` takes, with the LDA that it may start from."""
        grammar = self._prepared(grammar)
        corpus = grammar.corpus
        sizes = len(grammar.symbols), corpus.n_passages, grammar.n_symbols
        own = variational.memory_needed(*sizes, self._topic_count(corpus))
        start = self.settings.start_settings()
        return own if start is None else max(own, LDA(**dict(start)).memory_needed(corpus))

    def is_consistent(self) -> bool:
        n_topics, own, parsed = self.n_topics_, self.corpus_, self.grammar_.corpus
        return (
            super().is_consistent()
            and own.vocabulary == parsed.vocabulary
            and np.array_equal(own.token_word, parsed.token_word)
            and np.array_equal(own.passage_starts, parsed.passage_starts)
            and integrity.are_amounts(self.left_, (n_topics, n_topics))
            and integrity.are_amounts(self.right_, (n_topics, n_topics))
            and integrity.are_amounts(self.rule_counts_, (len(self.grammar_.rules), n_topics))
        )

    @property
    def training_data(self) -> Grammar:
        return self.grammar_

    @lazy_property
    def modelled_symbols_(self) -> Bools:
        """The symbols with a modelled word beneath them. Other roots are left out of training."""
        return self.grammar_.holding(np.flatnonzero(self.modelled_))

    def phrases(self, n: int = 10, relevance: float = RELEVANCE) -> list[list[Phrase]]:
        """Per topic, its best phrases, each with its counts and its nested variants."""
        return [self._phrasebook.of_topic(k, n, relevance) for k in range(self.n_topics_)]

    def top_phrases(self, n: int = 10, relevance: float = RELEVANCE) -> list[list[str]]:
        """`phrases`, as text."""
        return [[phrase.text for phrase in found] for found in self.phrases(n, relevance)]

    def tree(self, symbol: int, passage: int) -> TreePosterior:
        """Each node's topic probabilities and the best joint topics, for a root in a passage."""
        theta = self.passage_topic_[passage]
        return tree_posterior(
            self.grammar_, symbol, theta, self.emissions_, self.left_, self.right_
        )

    def inside(self) -> tuple[Floats, Floats]:
        """p(a symbol's words | its topic), as (symbols, topics) times exp of a scale per symbol."""
        passes = InsideOutside(self.grammar_.rules, self.grammar_.n_words, self.n_topics_)
        passes.inside[: self.grammar_.n_words, : self.n_topics_] = self.emissions_.T
        passes.climb(self.left_, self.right_)
        return passes.inside[:, : self.n_topics_], passes.log_scales

    @lazy_property
    def _phrasebook(self) -> Phrasebook:
        return Phrasebook(self.grammar_, self.rule_counts_, self.word_counts_)

    def _prepared(self, X: Any) -> Grammar:
        if isinstance(X, Grammar):
            return X
        if isinstance(X, Corpus) or X is None:
            raise InputError(f"RTM needs a Grammar, not {kind_of(X)}: use rtm.repair(corpus).")
        return repair(as_corpus(X, "RTM's grammar"))

    def _pairs(self, corpus: Corpus) -> Pairs:
        return _roots(self.grammar_.apply(corpus), self.modelled_symbols_)

    def _likelihoods(self) -> tuple[Floats, Floats]:
        return self.inside()

    def _lists(self) -> dict[str, list[list[str]]]:
        return super()._lists() | {"Top phrases": self.top_phrases(5)}

    def _in_phrases(self) -> Bools:
        lengths = self.grammar_.lengths[self.grammar_.symbols]
        return np.repeat(lengths > 1, lengths)

    def _modelled_topics(self, tokens: Ints) -> Floats:
        grammar = self.grammar_
        positions = np.searchsorted(self.corpus_.kept.tokens, tokens.astype(np.int32))
        holders = np.searchsorted(grammar.positions, positions.astype(np.int32), "right") - 1
        roots, root_of = np.unique(holders, return_inverse=True)
        parameters = Parameters(self.emissions_, self.left_, self.right_)
        topics = word_topics(grammar, roots, self.passage_topic_, parameters)
        firsts = starts_of(grammar.lengths[grammar.symbols[roots]])
        return topics[firsts[root_of] + positions - grammar.positions[holders]]

    def _can_refine(self, lda: LDA, corpus: Corpus) -> bool:
        """Whether an LDA was fitted to this very text, with the topics that are asked for."""
        fitted = lda.corpus_
        return (
            self.settings.n_topics in (None, lda.n_topics_)
            and self.settings.keywords == lda.settings.keywords
            and self.settings.meaning in (False, lda.settings.meaning)
            and fitted.vocabulary == corpus.vocabulary
            and np.array_equal(fitted.token_word, corpus.token_word)
            and np.array_equal(fitted.passage_starts, corpus.passage_starts)
            and bool((lda.modelled_ | corpus.is_stop).all())
        )

    def _gamma(self) -> float:
        return self.settings.gamma or _GAMMA[self.settings.preset]

    def transition_prior(self, n_topics: int) -> Floats:
        """Flat as in the paper, or in favour of keeping one topic through a phrase."""
        odds = _KEEP_ODDS if self.settings.preset == "themes" else 0
        return self._gamma() * (1 + odds * n_topics * np.eye(n_topics))


def trees_of(grammar: Grammar, modelled: Bools) -> variational.Trees:
    roots = _roots(grammar, grammar.holding(np.flatnonzero(modelled)))
    return variational.Trees(roots, grammar.rules, modelled, grammar.corpus.word_counts)


def _counts_of(lda: LDA, corpus: Corpus) -> Fit:
    """The topics that an LDA uses."""
    used = ~lda.unused_
    word_counts = lda.word_counts_[used] * ~corpus.is_stop
    return Fit(lda.passage_counts_[:, used], word_counts.T, Priors(lda.alpha_[used], lda.beta_), [])


def _roots(grammar: Grammar, kept_symbols: Bools) -> Pairs:
    numbers = np.where(kept_symbols, np.arange(grammar.n_symbols, dtype=np.int32), -1)
    return count_pairs(numbers[grammar.symbols], grammar.passage_starts, grammar.n_symbols)
