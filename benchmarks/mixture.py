"""The Dirichlet mixture beside our own LDA, and the particle filter beside one in NumPy."""

from collections.abc import Iterator

import numpy as np

import filters
import rtm
from benchmarks.data import corpora
from benchmarks.harness import Options, Ratio, timed
from rtm._core.arrays import Floats, Ints

_SIZE = 50
_TEXT_LENGTH = 2000


def ratios(options: Options) -> Iterator[Ratio]:
    for name, documents in corpora(options):
        corpus = rtm.prepare(documents)
        yield _beside_lda(name, corpus)
        mixture = rtm.DirichletMixture(_SIZE).fit(corpus.select(range(len(corpus) * 9 // 10)))
        held_out = corpus.content.words[-_TEXT_LENGTH * (1 if options.quick else 5) :]
        for n_particles in (200, 1000):
            yield _beside_numpy(name, mixture, held_out, n_particles)


def _beside_lda(name: str, corpus: rtm.Corpus) -> Ratio:
    ours = timed(lambda: rtm.DirichletMixture(_SIZE).fit(corpus))
    theirs = timed(lambda: rtm.LDA(n_topics=_SIZE).fit(corpus))
    job = f"Dirichlet mixture fit, {_SIZE} components"
    return Ratio(job, name, f"our LDA, K={_SIZE}", ours.seconds, theirs.seconds, 1)


def _beside_numpy(name: str, mixture: rtm.DirichletMixture, words: Ints, n_particles: int) -> Ratio:
    """Both learn the rate of the slides' model. Neither is timed while it transposes α."""
    model, alphas = filters.MeanShift(mixture, memory=False), mixture.alphas_.T.copy()
    ours = timed(lambda: model.filter(words, n_particles).perplexity, repeats=9)
    theirs = timed(lambda: numpy_filter(mixture.weights_, alphas, words, n_particles), budget=3)
    job = f"Particle filter, {n_particles:,} particles"
    note = f"{len(words):,} words; perplexity {ours.result:,.0f} against {theirs.result:,.0f}"
    return Ratio(job, name, "vectorised NumPy", ours.seconds, theirs.seconds, 60, note)


def numpy_filter(prior: Floats, alphas: Floats, words: Ints, n_particles: int) -> float:
    """The slides' filter, with no loop over particles or components. Returns the perplexity."""
    rng = np.random.default_rng(0)
    totals = alphas.sum(axis=0)
    by_word = np.argsort(words, kind="stable")
    first = np.searchsorted(words[by_word], words)
    rank = np.argsort(by_word) - first
    weights = np.full(n_particles, 1 / n_particles)
    starts, changes = np.zeros((2, n_particles), np.int64)
    posterior = np.tile(prior, (n_particles, 1))
    log_likelihood = 0.0
    for t, word in enumerate(words):
        counts = rank[t] - np.searchsorted(by_word[first[t] : first[t] + rank[t]], starts)
        posterior *= alphas[word] + counts[:, None]
        posterior /= totals + (t - starts)[:, None]
        going_on, fresh = posterior.sum(axis=1), prior * alphas[word] / totals
        posterior /= going_on[:, None]
        rate = (1 + changes) / (49 + t) if t else 0.0
        a, b = rate * fresh.sum(), (1 - rate) * going_on
        weights *= a + b
        log_likelihood += np.log(total := weights.sum())
        weights /= total
        restarted = np.flatnonzero(rng.random(n_particles) * (a + b) < a)
        posterior[restarted], starts[restarted] = fresh / fresh.sum(), t
        changes[restarted] += 1
        if 1 / (weights @ weights) < n_particles / 2:
            teeth = (np.arange(n_particles) + rng.random()) / n_particles
            parents = np.searchsorted(weights.cumsum()[:-1], teeth)
            posterior, starts, changes = posterior[parents], starts[parents], changes[parents]
            weights.fill(1 / n_particles)
    return float(np.exp(-log_likelihood / len(words)))
