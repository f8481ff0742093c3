"""LDA by collapsed variational Bayes, CVB0 (Asuncion, Welling, Smyth and Teh 2009).

Each distinct (passage d, word w) pair holds a share of every topic k. In turn, each moves to

    share[k] ∝ (n[d, k] + α[k]) (n[w, k] + β) / (n[k] + Vβ)

where the counts n leave out the word itself. Two things cut the sweeps needed to about a third.
Topics first form on a few passages, and the rest join a few at a time. And until the last sweeps,
each share moves past its target (over-relaxation).
"""

import math
from dataclasses import replace

import numpy as np

from rtm import threads
from rtm.arrays import Floats, Ints
from rtm.kernel import inline_kernel, kernel
from rtm.progress import Progress, portion
from rtm.topics import lanes
from rtm.topics.fitting import Fit, Stopping, best_start
from rtm.topics.lanes import (
    SINGLES,
    Lanes,
    add_to,
    at_least,
    load,
    prefetch,
    reciprocal,
    rounded,
    store,
    total,
    zeros,
)
from rtm.topics.merging import merge_plan
from rtm.topics.pairs import Blocks, Pairs
from rtm.topics.priors import SMALLEST, Priors
from rtm.topics.settings import TopicSettings

# Shares are 16-bit fractions, which halves the largest table and the time to stream it.
WHOLE = 65535
_UNIT = np.float32(1 / WHOLE)
# Topic totals change slowly, so their reciprocals are refreshed only after this many pairs.
REFRESH = 64
_LOOK_AHEAD = 8
_SCORED_PAIRS = 30_000
_TOLERANCE = 2e-3

_FIRST_PART, _MERGING_PART = 1 / 16, 0.3
_MERGING_PAIRS = 100_000
_STEPS_BEFORE, _STEPS_AFTER = 24, 8
_SPARE = 0.5
# A small β while topics form keeps one of them from absorbing all the newcomers.
_GROWTH_BETA = 0.005
_GROWTH_STEP, _STEP = 2.5, 1.8
_SETTLING_SWEEPS = 2


def fit_collapsed(pairs: Pairs, n_topics: int, settings: TopicSettings, progress: Progress) -> Fit:
    """Topics beyond the number of passages or of words cannot be told apart, and stay empty."""
    n_words = np.count_nonzero(np.bincount(pairs.symbols))
    n_used = int(min(n_topics, n_words, np.count_nonzero(pairs.passage_lengths)))
    priors = Priors.of(n_used, settings.alpha, settings.beta)
    stopping = Stopping.of(settings, _TOLERANCE, min_iter=8)

    def fit(seed: int, progress: Progress) -> Fit:
        state = Collapsed(pairs, n_used + int(_SPARE * n_used) + 4, seed)
        state.grow(
            n_used, replace(priors, beta=min(priors.beta, _GROWTH_BETA)), portion(progress, 0, 0.35)
        )
        learned, scores = state.converge(priors, stopping, portion(progress, 0.35, 1))
        empty = (0, 0), (0, n_topics - n_used)
        alpha = np.pad(learned.alpha, empty[1], constant_values=settings.alpha or SMALLEST)
        return Fit(
            np.pad(state.passage_counts[:, :n_used], empty),
            np.pad(state.word_counts[:, :n_used], empty),
            replace(learned, alpha=alpha),
            scores,
        )

    return best_start(fit, settings, progress)


def memory_needed(n_pairs: int, n_passages: int, n_words: int, n_topics: int) -> int:
    width = n_topics + -n_topics % SINGLES
    return (2 * width + 40) * n_pairs + 20 * width * (n_passages + n_words)


class Collapsed:
    """The shares, and the counts that they add up to. Passages are visited in a random order."""

    def __init__(self, pairs: Pairs, n_topics: int, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.blocks = Blocks(pairs, self.random.permutation(pairs.n_passages))
        self.lengths = pairs.passage_lengths
        self.n_symbols = pairs.n_symbols
        self.n_words = np.count_nonzero(np.bincount(pairs.symbols))
        self._allocate(n_topics)

    def scatter(self, part: float) -> None:
        """Give the first `part` of the pairs one topic each, at random. Others hold nothing yet."""
        for block in self.blocks.slices:
            shares = self.shares[_head(block, part)]
            topics = self.random.integers(self.n_topics, size=len(shares))
            shares[np.arange(len(shares)), topics] = WHOLE
        self.recount(part)

    def grow(self, n_wanted: int, priors: Priors, progress: Progress) -> None:
        """Form topics on more and more of the text, and merge them down to `n_wanted` on the way."""
        first = min(max(_FIRST_PART, n_wanted / np.count_nonzero(self.lengths)), 1)
        middle = min(max(_MERGING_PART, _MERGING_PAIRS / len(self.blocks), first), 1)
        self.scatter(first)
        alpha = np.full(self.n_topics, priors.alpha[0])
        for part in np.geomspace(first, middle, _STEPS_BEFORE):
            self.sweep(replace(priors, alpha=alpha), _GROWTH_STEP, part)
            progress(part)
        self.merge(n_wanted, middle)
        for part in np.geomspace(middle, 1, _STEPS_AFTER):
            self.sweep(priors, _GROWTH_STEP, part)
            progress(part)

    def merge(self, n_wanted: int, part: float) -> None:
        """Merge topics, when only the first `part` of the pairs hold shares."""
        n = self.n_topics
        plan = merge_plan(self.passage_counts[:, :n], self.word_counts[:, :n], n_wanted)
        old = self.shares
        self._allocate(n_wanted)
        heads = [_head(block, part) for block in self.blocks.slices]
        threads.run(lambda head: _regroup(old[head], plan, self.shares[head]), heads)
        self.recount(part)

    def converge(
        self, priors: Priors, stopping: Stopping, progress: Progress
    ) -> tuple[Priors, list[float]]:
        """Sweep until the score levels off. Returns the learned priors and each sweep's score."""
        scores: list[float] = []

        def iterate(step: float) -> None:
            nonlocal priors
            self.sweep(priors, step)
            priors = priors.learned(self.passage_counts, self.word_counts, self.n_words)
            scores.append(self.score(priors))

        early = replace(stopping, max_iter=max(stopping.max_iter - _SETTLING_SWEEPS, 0))
        while not early.reached(scores, progress):
            iterate(_STEP)
        for _ in range(min(_SETTLING_SWEEPS, stopping.max_iter)):
            iterate(1.0)
        self.recount()
        progress(1.0)
        return priors, scores

    def sweep(self, priors: Priors, step: float = 1.0, part: float = 1.0) -> None:
        """Move the first `part` of the pairs `step` times the way to their targets."""

        def update(block: slice) -> Floats:
            work = self._work(priors)
            tables = self._tables(_head(block, part))
            _update(*tables, work, np.float32(priors.beta), np.float32(step))
            return work[_CHANGE].astype(np.float64)

        for shift in range(self.blocks.n_groups):
            self.totals = self.totals + sum(self.blocks.diagonal(shift, update))

    def recount(self, part: float = 1.0) -> None:
        """Add the shares up afresh, which clears the sweeps' rounding errors."""
        self.passage_counts[:] = 0
        self.word_counts[:] = 0
        self.blocks.each(lambda block: _add_up(*self._tables(_head(block, part))))
        self.totals = self.passage_counts.sum(axis=0, dtype=np.float64)

    def score(self, priors: Priors) -> float:
        """The log probability of a word given all the others, over an even sample of the pairs."""
        stride = 1 + len(self.blocks) // _SCORED_PAIRS
        tables, beta = self._tables(slice(None)), np.float32(priors.beta)
        others = self.lengths - 1 + priors.alpha.sum()
        return _score(*tables, self._work(priors), beta, others, stride)

    def _allocate(self, n_topics: int) -> None:
        self.n_topics = n_topics
        self.shares = lanes.table(len(self.blocks), n_topics, np.uint16)
        self.passage_counts = lanes.table(len(self.lengths), n_topics, np.float32)
        self.word_counts = lanes.table(self.n_symbols, n_topics, np.float32)
        self.totals = np.zeros(self.shares.shape[1])

    def _tables(self, block: slice) -> tuple[Ints, Ints, Floats, Ints, Floats, Floats]:
        return (
            self.blocks.passages[block],
            self.blocks.symbols[block],
            self.blocks.counts[block],
            self.shares[block],
            self.passage_counts,
            self.word_counts,
        )

    def _work(self, priors: Priors) -> Floats:
        work = lanes.table(5, self.n_topics, np.float32)
        work[_ALPHA, : self.n_topics] = priors.alpha
        work[_TOTAL] = np.maximum(self.totals, 0) + self.n_words * priors.beta
        work[_INVERSE] = 1 / work[_TOTAL]
        return work


def _head(block: slice, part: float) -> slice:
    return slice(block.start, block.start + math.ceil((block.stop - block.start) * part))


# Rows of a kernel's own small table.
_ALPHA, _TOTAL, _INVERSE, _CHANGE, _TARGET = range(5)


@kernel
def _regroup(shares: Ints, plan: Ints, merged: Ints) -> None:
    for pair in range(len(shares)):
        for k in range(len(plan)):
            merged[pair, plan[k]] = min(merged[pair, plan[k]] + shares[pair, k], WHOLE)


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


@inline_kernel
def _target(
    own: Lanes, in_passage: Lanes, in_word: Lanes, alpha: Lanes, beta: np.float32, inverse: Lanes
) -> Lanes:
    """The update of this module's docstring, before it is normalised."""
    return (at_least(in_passage - own, 0) + alpha) * ((at_least(in_word - own, 0) + beta) * inverse)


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
    step: np.float32,
) -> None:
    width = shares.shape[1]
    for pair in range(len(words)):
        passage, word = passages[pair], words[pair]
        coming = words[min(pair + _LOOK_AHEAD, len(words) - 1)]
        norm = zeros(work)
        for k in range(0, width, SINGLES):
            prefetch(word_counts, coming, k)
            target = _target(
                load(shares, pair, k) * _UNIT,
                load(passage_counts, passage, k),
                load(word_counts, word, k),
                load(work, _ALPHA, k),
                beta,
                load(work, _INVERSE, k),
            )
            store(work, _TARGET, k, target)
            norm = norm + target
        back = total(norm) * ((step - np.float32(1)) / step * _UNIT)
        norm = zeros(work)
        for k in range(0, width, SINGLES):
            beyond = at_least(load(work, _TARGET, k) - load(shares, pair, k) * back, 0)
            store(work, _TARGET, k, beyond)
            norm = norm + beyond
        scale = np.float32(WHOLE) / total(norm)
        for k in range(0, width, SINGLES):
            share = rounded(load(work, _TARGET, k) * scale)
            change = (share - load(shares, pair, k)) * (counts[pair] * _UNIT)
            store(shares, pair, k, share)
            add_to(passage_counts, passage, k, change)
            add_to(word_counts, word, k, change)
            add_to(work, _CHANGE, k, change)
        if pair % REFRESH == REFRESH - 1:
            for k in range(0, width, SINGLES):
                smoothed = at_least(load(work, _TOTAL, k) + load(work, _CHANGE, k), beta)
                store(work, _INVERSE, k, reciprocal(smoothed))


@kernel
def _score(
    passages: Ints,
    words: Ints,
    counts: Floats,
    shares: Ints,
    passage_counts: Floats,
    word_counts: Floats,
    work: Floats,
    beta: np.float32,
    others: Floats,
    stride: int,
) -> float:
    log_likelihood = n_words = 0.0
    for pair in range(0, len(words), stride):
        passage, word = passages[pair], words[pair]
        norm = zeros(work)
        for k in range(0, shares.shape[1], SINGLES):
            norm = norm + _target(
                load(shares, pair, k) * _UNIT,
                load(passage_counts, passage, k),
                load(word_counts, word, k),
                load(work, _ALPHA, k),
                beta,
                load(work, _INVERSE, k),
            )
        log_likelihood += counts[pair] * math.log(total(norm) / others[passage])
        n_words += counts[pair]
    return log_likelihood / n_words
