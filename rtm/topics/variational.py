"""Variational Bayes for RTM (the paper's section 3.2). With no rules it is LDA's (section 2.2)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rtm._core import lanes, threads
from rtm._core.arrays import Bools, Floats, Ints
from rtm.progress import Progress
from rtm.topics.dirichlet import Dirichlets
from rtm.topics.fitting import Fit, Stopping, best_start
from rtm.topics.inside_outside import InsideOutside
from rtm.topics.pairs import Blocks, Pairs
from rtm.topics.priors import Priors
from rtm.topics.settings import TopicSettings

_LEVEL_COUNT = 20
_TOLERANCE = 2e-4
NO_RULES = np.zeros((0, 2), np.int32)

Watch = Callable[[InsideOutside, Dirichlets], None]
"""Sees the tables of each iteration's two passes, which the next overwrites."""


@dataclass(frozen=True)
class Trees:
    """The training text: the roots of each passage, and the rules beneath them."""

    pairs: Pairs
    rules: Ints
    modelled: Bools
    """The words that topics emit. Any other leaf is equally likely under every topic."""
    uses: Ints
    """How often each word occurs."""
    banned: Bools | None = None
    """(words, topics): what each topic may not emit."""
    passage_prior: Floats | None = None
    """(passages, topics): what each passage adds to α."""


def random_start(trees: Trees, priors: Priors, seed: int) -> Fit:
    """Topics that differ at random in their common words only.

    The update locks a rare word into whichever topic first favours it, so those start level.
    """
    n_topics = len(priors.alpha)
    word_counts = np.random.default_rng(seed).random((len(trees.uses), n_topics), np.float32)
    word_counts *= (trees.uses * (2 / n_topics)).astype(np.float32)[:, None]
    word_counts += _LEVEL_COUNT
    word_counts[~trees.modelled] = 0
    return Fit(np.zeros((trees.pairs.n_passages, n_topics)), word_counts, priors, [])


@threads.serial_blas
def fit_variational(
    trees: Trees,
    start: Fit,
    transition_prior: Floats,
    stopping: Stopping,
    progress: Progress,
    watch: Watch = lambda passes, theta: None,
) -> Fit:
    """The scores are the free energy: the bound on log p(words | tree shapes)."""
    priors, pairs, n_words = start.priors, trees.pairs, len(trees.uses)
    n_topics = len(priors.alpha)
    blocks = Blocks(pairs, np.arange(pairs.n_passages))
    root_counts = np.bincount(pairs.symbols, pairs.counts, pairs.n_symbols)
    passes = InsideOutside(trees.rules, n_words, n_topics)

    def by_row(counts: Floats, prior: Floats) -> Dirichlets:
        return Dirichlets(lanes.padded(counts), lanes.table(len(counts), n_topics), prior)

    passes.outside[:n_words, :n_topics] = start.word_counts
    word_prior = np.full((1, n_topics), priors.beta)
    phi = Dirichlets(passes.outside[:n_words], passes.inside[:n_words], word_prior, trees.modelled)
    own = 0 if trees.passage_prior is None else trees.passage_prior
    theta = by_row(start.passage_counts, priors.alpha[None] + own)
    left, right = (by_row(np.zeros((n_topics, n_topics)), transition_prior) for _ in range(2))
    posteriors = [theta, phi, left, right] if len(trees.rules) else [theta, phi]

    n_leaves = int(trees.uses[trees.modelled].sum())
    scores: list[float] = []
    while not stopping.reached(scores, progress, n_leaves):
        bound = sum(threads.run(Dirichlets.weigh, posteriors))
        if trees.banned is not None:
            phi.weights[:, :n_topics][trees.banned] = 0
        passes.climb(left.weights, right.weights)
        bound += passes.roots(blocks, theta.weights, theta.counts)
        passes.descend(left.weights, right.weights, left.counts, right.counts)
        watch(passes, theta)
        threads.run(Dirichlets.collect, posteriors)
        scores.append(float(bound + (root_counts * passes.log_scales).sum()))
    transitions = np.stack([left.counts, right.counts])[:, :, :n_topics]
    nodes = (passes.outside[n_words:] * passes.inside[n_words:])[:, :n_topics]
    counts = theta.counts[:, :n_topics], phi.counts[:, :n_topics]
    return Fit(*counts, priors, scores, stopping.tolerance, transitions, nodes)


def fit_as_in_paper(
    trees: Trees, transition_prior: Floats, settings: TopicSettings, progress: Progress
) -> Fit:
    """From a random start, with fixed priors."""
    priors = Priors.of(len(transition_prior), settings.alpha, settings.beta)
    stopping = Stopping.of(settings, _TOLERANCE, min_iter=30)

    def fit(seed: int, progress: Progress) -> Fit:
        start = random_start(trees, priors, seed)
        return fit_variational(trees, start, transition_prior, stopping, progress)

    return best_start(fit, settings, progress)


def memory_needed(n_roots: int, n_passages: int, n_symbols: int, n_topics: int) -> int:
    """Peak bytes, if every root were a pair of its own."""
    return 40 * n_roots + 36 * (n_topics + lanes.DOUBLES) * (n_passages + n_symbols)
