"""Every iteration of training on a small text, as `rtm.topics.variational` makes it."""

from dataclasses import dataclass

import numpy as np

from rtm._core.arrays import Floats
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.grammar import Grammar
from rtm.progress import silent
from rtm.text.inputs import kind_of
from rtm.topics import variational
from rtm.topics.dirichlet import Dirichlets
from rtm.topics.fitting import Stopping
from rtm.topics.inside_outside import InsideOutside
from rtm.topics.model import require_words
from rtm.topics.pairs import count_pairs
from rtm.topics.priors import Priors
from rtm.topics.repair_model import RTM, trees_of

MOST_WORDS, MOST_TOPICS = 10_000, 10

_STOPPING = Stopping(max_iter=80, tolerance=2e-4, min_iter=20)
# Gentler than the usual 0.1 and 0.01, under which a short text's words settle in a few iterations,
# wherever the start has put them.
_ALPHA, _BETA = 0.2, 0.3


@dataclass(frozen=True, eq=False)
class TrainingTrace:
    """Each array's first axis is the iteration, and its last the topic. Symbols are words first."""

    bounds: Floats
    """The free energy, which no iteration lowers."""
    inside: Floats
    """I: how well each topic explains the words beneath a symbol, up to a factor a symbol."""
    outside: Floats
    """O: how much the symbol's surroundings expect each topic, over all its occurrences."""
    passage_counts: Floats
    """Each passage's expected roots of each topic."""

    @property
    def symbol_counts(self) -> Floats:
        """I × O: how many of each symbol's occurrences are expected to have each topic."""
        return self.inside * self.outside


def trace_training(text: Grammar | Corpus, n_topics: int = 4, seed: int = 0) -> TrainingTrace:
    """RTM on a grammar, or LDA on a corpus, from one random start. Stop words have no topic."""
    if not isinstance(text, Grammar | Corpus):
        raise InputError(f"A trace is of a Grammar or a Corpus, not of {kind_of(text)}.")
    corpus = text.corpus if isinstance(text, Grammar) else text
    require_words(corpus.content)
    if corpus.n_tokens > MOST_WORDS or not 1 <= n_topics <= MOST_TOPICS:
        raise InputError(
            f"A trace holds at most {MOST_WORDS:,} words, and 1 to {MOST_TOPICS} topics."
        )
    trees = trees_of(text, ~corpus.is_stop) if isinstance(text, Grammar) else _words_of(corpus)
    frames = []

    def watch(passes: InsideOutside, theta: Dirichlets) -> None:
        tables = passes.inside, passes.outside, theta.weights * theta.counts
        frames.append([table[:, :n_topics].copy() for table in tables])

    start = variational.random_start(trees, Priors.of(n_topics, _ALPHA, _BETA), seed)
    prior = RTM().transition_prior(n_topics)
    fit = variational.fit_variational(trees, start, prior, _STOPPING, silent, watch)
    return TrainingTrace(np.array(fit.scores), *map(np.stack, zip(*frames, strict=True)))


def _words_of(corpus: Corpus) -> variational.Trees:
    words = corpus.content
    pairs = count_pairs(words.words, words.passage_starts, len(corpus.vocabulary))
    return variational.Trees(pairs, variational.NO_RULES, ~corpus.is_stop, corpus.word_counts)
