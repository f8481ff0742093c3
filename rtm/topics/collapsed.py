"""LDA by collapsed variational Bayes, CVB0 (Asuncion, Welling, Smyth and Teh 2009).

Each distinct (passage d, word w) pair holds a share of every topic k, and is updated in turn to

    share[k] ∝ (n[d, k] + α[k]) (n[w, k] + β) / (n[k] + Vβ)

where the counts n leave out the word itself. The sum over k is therefore a leave-one-out prediction
of that word. Training stops when those predictions stop improving, and priors are learned by
maximising them (Minka 2000, "Estimating a Dirichlet distribution", section 4).
"""

import math
from dataclasses import replace

import numpy as np

from rtm.arrays import Floats, Ints
from rtm.kernel import kernel
from rtm.progress import Progress
from rtm.topics import lanes
from rtm.topics.fitting import Fit, Priors, Stopping, best_start
from rtm.topics.lanes import SINGLES, add_to, at_least, load, rounded, store, total, zeros
from rtm.topics.pairs import Blocks, Pairs
from rtm.topics.settings import TopicSettings

# Shares are 16-bit fractions, which halves the largest table and the time to stream it.
WHOLE = 65535
_UNIT = np.float32(1 / WHOLE)
# Topic totals change slowly, so their reciprocals are refreshed only after this many pairs.
REFRESH = 64
_SURVEYED_PAIRS = 40_000
_WARM_UP = 800
TOLERANCE = 3e-4


class Collapsed:
    """The state of CVB0: the shares, and the counts that they add up to."""

    def __init__(self, pairs: Pairs, n_topics: int, priors: Priors, seed: int) -> None:
        self.blocks = blocks = Blocks(pairs)
        self.n_topics = n_topics
        self.priors = priors
        self.lengths = pairs.passage_lengths
        self.n_words = np.count_nonzero(np.bincount(pairs.symbols))
        self.shares = lanes.table(len(pairs), n_topics, np.uint16)
        self.passage_counts = lanes.table(pairs.n_passages, n_topics, np.float32)
        self.word_counts = lanes.table(pairs.n_symbols, n_topics, np.float32)
        topics = np.random.default_rng(seed).integers(n_topics, size=len(pairs))
        self.shares[np.arange(len(pairs)), topics] = WHOLE
        self.totals = self.recount()
        self.stride = 1 + len(blocks) // _SURVEYED_PAIRS

    def recount(self) -> Floats:
        """Add the shares up afresh, which clears rounding errors. Returns the topic totals."""
        self.passage_counts[:] = 0
        self.word_counts[:] = 0
        self.blocks.each(lambda block: _add_up(*self._tables(block)))
        return self.passage_counts.sum(axis=0, dtype=np.float64)

    def sweep(self) -> None:
        """Update every pair once."""
        for shift in range(self.blocks.n_groups):
            self.totals = self.totals + sum(self.blocks.diagonal(shift, self._update))

    def survey(self, learn: bool) -> float:
        """The leave-one-out log likelihood per word, on an even sample of the pairs."""
        alpha, beta = self.priors.alpha, self.priors.beta
        sums = np.zeros(4)
        work = self._work()
        _survey(*self._tables(slice(None)), work, np.float32(beta), self.lengths, self.stride, sums)
        weight, log_likelihood, alpha_scale, beta_gain = sums
        if learn:
            alpha_gain = work[_CHANGE, : self.n_topics] / alpha_scale
            smoothed = self.totals + self.n_words * beta
            beta_scale = weight * self.n_words * (self.totals / smoothed).sum() / self.totals.sum()
            self.priors = self.priors.updated(alpha * alpha_gain, beta * beta_gain / beta_scale)
        return log_likelihood / weight

    def _update(self, block: slice) -> Floats:
        work = self._work()
        _update(*self._tables(block), work, np.float32(self.priors.beta))
        return work[_CHANGE].astype(np.float64)

    def _tables(self, block: slice) -> tuple[Ints, Ints, Floats, Ints, Floats, Floats]:
        return (
            self.blocks.passages[block],
            self.blocks.symbols[block],
            self.blocks.counts[block],
            self.shares[block],
            self.passage_counts,
            self.word_counts,
        )

    def _work(self) -> Floats:
        work = lanes.table(5, self.n_topics, np.float32)
        work[_ALPHA, : self.n_topics] = self.priors.alpha
        work[_TOTAL] = np.maximum(self.totals, 0) + self.n_words * self.priors.beta
        work[_INVERSE] = 1 / work[_TOTAL]
        return work


def fit_collapsed(pairs: Pairs, n_topics: int, settings: TopicSettings, progress: Progress) -> Fit:
    """Topics beyond the number of passages or of words cannot be told apart, and stay empty."""
    n_words = np.count_nonzero(np.bincount(pairs.symbols))
    n_used = min(n_topics, n_words, np.count_nonzero(pairs.passage_lengths))
    priors = Priors.of(n_used, settings.alpha, settings.beta)
    stopping = Stopping.of(settings, TOLERANCE, min_iter=20)

    def fit(seed: int, progress: Progress) -> Fit:
        state = Collapsed(pairs, n_used, priors, seed)
        scores: list[float] = []
        while not stopping.reached(scores, progress):
            state.sweep()
            scores.append(state.survey(learn=len(scores) >= _WARM_UP))
        state.recount()
        empty = (0, 0), (0, n_topics - n_used)
        alpha = np.pad(state.priors.alpha, empty[1], constant_values=settings.alpha or 1e-4)
        return Fit(
            np.pad(state.passage_counts[:, :n_used], empty),
            np.pad(state.word_counts[:, :n_used], empty),
            replace(state.priors, alpha=alpha),
            scores,
        )

    return best_start(fit, settings, progress)


def memory_needed(n_pairs: int, n_passages: int, n_words: int, n_topics: int) -> int:
    width = n_topics + SINGLES
    return (2 * width + 40) * n_pairs + 20 * width * (n_passages + n_words)


# Rows of a kernel's own small table.
_ALPHA, _TOTAL, _INVERSE, _CHANGE, _WEIGHT = range(5)


@kernel
def _add_up(
    passages: Ints,
    words: Ints,
    counts: Floats,
    shares: Ints,
    passage_counts: Floats,
    word_counts: Floats,
) -> None:
    for pair in range(len(words)):
        for k in range(0, shares.shape[1], SINGLES):
            expected = load(shares, pair, k) * (counts[pair] * _UNIT)
            add_to(passage_counts, passages[pair], k, expected)
            add_to(word_counts, words[pair], k, expected)


@kernel
def _update(
    passages: Ints,
    words: Ints,
    counts: Floats,
    shares: Ints,
    passage_counts: Floats,
    word_counts: Floats,
    work: Floats,
    beta: np.float32,
) -> None:
    width = shares.shape[1]
    for pair in range(len(words)):
        passage, word = passages[pair], words[pair]
        norm = zeros(work)
        for k in range(0, width, SINGLES):
            own = load(shares, pair, k) * _UNIT
            in_passage = at_least(load(passage_counts, passage, k) - own, 0) + load(work, _ALPHA, k)
            in_word = at_least(load(word_counts, word, k) - own, 0) + beta
            weight = in_passage * (in_word * load(work, _INVERSE, k))
            store(work, _WEIGHT, k, weight)
            norm = norm + weight
        scale = np.float32(WHOLE) / total(norm)
        step = counts[pair] * _UNIT
        for k in range(0, width, SINGLES):
            share = rounded(load(work, _WEIGHT, k) * scale)
            change = (share - load(shares, pair, k)) * step
            store(shares, pair, k, share)
            add_to(passage_counts, passage, k, change)
            add_to(word_counts, word, k, change)
            add_to(work, _CHANGE, k, change)
        if pair % REFRESH == REFRESH - 1:
            for k in range(width):
                work[_INVERSE, k] = np.float32(1) / max(work[_TOTAL, k] + work[_CHANGE, k], beta)


@kernel
def _survey(
    passages: Ints,
    words: Ints,
    counts: Floats,
    shares: Ints,
    passage_counts: Floats,
    word_counts: Floats,
    work: Floats,
    beta: np.float32,
    lengths: Floats,
    stride: int,
    sums: Floats,
) -> None:
    """Sum the leave-one-out log likelihood and the terms of its gradient in α and β."""
    width = shares.shape[1]
    alpha_sum = 0.0
    for k in range(width):
        alpha_sum += work[_ALPHA, k]
    for pair in range(0, len(words), stride):
        passage, word, count = passages[pair], words[pair], counts[pair]
        norm = zeros(work)
        beta_slope = zeros(work)
        for k in range(0, width, SINGLES):
            own = load(shares, pair, k) * _UNIT
            in_passage = at_least(load(passage_counts, passage, k) - own, 0) + load(work, _ALPHA, k)
            in_word = at_least(load(word_counts, word, k) - own, 0) + beta
            store(work, _WEIGHT, k, in_word * load(work, _INVERSE, k))
            norm = norm + in_passage * load(work, _WEIGHT, k)
            beta_slope = beta_slope + in_passage * load(work, _INVERSE, k)
        predicted = total(norm)
        for k in range(0, width, SINGLES):
            add_to(work, _CHANGE, k, load(work, _WEIGHT, k) * (count / predicted))
        others = lengths[passage] - 1 + alpha_sum
        sums[0] += count
        sums[1] += count * math.log(predicted / others)
        sums[2] += count / others
        sums[3] += count * total(beta_slope) / predicted
