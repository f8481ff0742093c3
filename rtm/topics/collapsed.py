"""Training LDA by CVB0, whose update is in `rtm.topics.shares`.

Three things make it quick and sure. Topics form on a few passages, and the rest join a few at a
time. Training starts with spare topics, which are merged on the way. And until the last sweeps,
each share moves past its target (over-relaxation).
"""

import math
from collections.abc import Callable
from dataclasses import replace
from operator import call
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike
from scipy.sparse import csr_array

from rtm._core import lanes, threads
from rtm._core.arrays import Bools, Floats, Ints
from rtm.progress import Progress, portion
from rtm.topics import shares
from rtm.topics.fitting import Fit, Stopping, best_start
from rtm.topics.guidance import Guides, anchoring
from rtm.topics.merging import merge_plan
from rtm.topics.pairs import Blocks, Pairs
from rtm.topics.priors import Priors, sampled_rows
from rtm.topics.settings import TopicSettings

Seed = int | np.random.Generator

# Topics form on the first part of the text, and are merged when they have seen the second.
_FIRST_PART, _MERGING_PART = 1 / 32, 0.3
_MERGING_PAIRS = 100_000
_SWEEPS_BEFORE, _SWEEPS_AFTER = 24, 8
_SPARE = 0.5
# A small β while topics form keeps one of them from absorbing all the newcomers.
_GROWTH_BETA = 0.005
_STEP = 2.5
_SETTLING_SWEEPS = 2
_SCORED_PAIRS = 20_000
_TOLERANCE = 1e-3
# How much given topics weigh beside the text: while its passages first meet them, and afterwards.
_FIRST_ANCHOR, _ANCHOR = 4.0, 1.0
_ANCHORED_STEPS = (1.0, 2.0, 2.0)
_MOST_FINE_SHARES = 700_000_000
_ALL = slice(None)


def fit_collapsed(
    pairs: Pairs, priors: Priors, guides: Guides, settings: TopicSettings, progress: Progress
) -> Fit:
    """One run from a random start, or the best of several."""
    n_topics = len(priors.alpha)
    stopping = Stopping.of(settings, _TOLERANCE, min_iter=5)

    def fit(seed: int, progress: Progress) -> Fit:
        state = Collapsed(pairs, _with_spares(n_topics), seed, _share_type(len(pairs), n_topics))
        state.grow(priors, guides, portion(progress, 0, 0.4))
        return state.converge(priors, stopping, portion(progress, 0.4, 1))

    return best_start(fit, settings, progress)


def refine(
    pairs: Pairs,
    topics: Floats,
    banned: Bools,
    priors: Priors,
    settings: TopicSettings,
    progress: Progress,
    passage_prior: Floats | None = None,
) -> Fit:
    """Train from (words, topics) counts, which stay on as guidance so that no topic drifts away."""
    state = Collapsed.started_from(pairs, topics, banned, priors, passage_prior)
    state.guide(anchoring(topics, banned, _ANCHOR))
    return state.converge(priors, Stopping.of(settings, _TOLERANCE, min_iter=5), progress)


def memory_needed(n_pairs: int, n_passages: int, n_words: int, n_topics: int) -> int:
    """Peak bytes. That is at the merge, when the part seen so far has shares both ways."""
    width, spare_width = (n + -n % lanes.SINGLES for n in (n_topics, _with_spares(n_topics)))
    seen = min(max(_MERGING_PART * n_pairs, _MERGING_PAIRS), n_pairs)
    n_shares = max(width * n_pairs * 5 // 4, int((width + spare_width) * seen))
    by_pair = n_shares * _share_type(n_pairs, n_topics).itemsize + 48 * n_pairs
    return by_pair + 24 * width * (n_passages + n_words)


def memory_to_refine(n_pairs: int, n_passages: int, n_words: int, n_topics: int) -> int:
    width = n_topics + -n_topics % lanes.SINGLES
    share_bytes = width * _share_type(n_pairs, n_topics, is_anchored=True).itemsize
    return (share_bytes + 48) * n_pairs + width * (24 * n_passages + 48 * n_words)


def _share_type(n_pairs: int, n_topics: int, is_anchored: bool = False) -> np.dtype:
    """16 bits; or, where that would take too much memory, 8.

    That costs about 2% in perplexity, but a tenth of it with an anchor, so then it is done sooner.
    """
    most = _MOST_FINE_SHARES // 7 if is_anchored else _MOST_FINE_SHARES
    return np.dtype(np.uint16 if n_pairs * n_topics <= most else np.uint8)


def _with_spares(n_topics: int) -> int:
    return n_topics + int(_SPARE * n_topics) + 4


class Collapsed:
    """The shares, and the counts that they add up to. A seed shuffles the passages."""

    totals: Floats
    guidance: Floats | None
    passage_prior: Floats | None = None
    """m, (passages, topics). The table of passage counts holds n + m."""

    def __init__(
        self, pairs: Pairs, n_topics: int, seed: Seed | None, share_type: DTypeLike
    ) -> None:
        self.pairs, self.share_type = pairs, share_type
        self.random = np.random.default_rng(seed or 0)
        order = np.arange(pairs.n_passages)
        self.blocks = Blocks(pairs, order if seed is None else self.random.permutation(order))
        self._allocate(n_topics)

    @classmethod
    def started_from(
        cls,
        pairs: Pairs,
        topics: Floats,
        banned: Bools,
        priors: Priors,
        passage_prior: Floats | None = None,
    ) -> Self:
        """The text shared out among given (words, topics) counts. Nothing is left to chance."""
        n_topics = topics.shape[1]
        state = cls(pairs, n_topics, None, _share_type(len(pairs), n_topics, is_anchored=True))
        if passage_prior is not None:
            state.passage_prior = state.passage_counts[:, :n_topics] = passage_prior
        state.guide(anchoring(topics, banned, _FIRST_ANCHOR))
        for step in _ANCHORED_STEPS:
            state.sweep(priors, step)
        return state

    def guide(self, guidance: Floats | None) -> None:
        """Put this g, (words, topics), in the place of the last."""
        if guidance is not None or self.guidance is not None:
            self.word_counts[:, : self.n_topics] = self.own_word_counts()
            self.guidance = None if guidance is None else np.asarray(guidance, np.float32)
            self._add_guidance()

    def own_word_counts(self, rows: Ints | slice = _ALL) -> Floats:
        """(words, topics): n, without the guidance."""
        counts = self.word_counts[rows, : self.n_topics]
        return (counts if self.guidance is None else counts - self.guidance[rows]).clip(0)

    def own_passage_counts(self, rows: Ints | slice = _ALL) -> Floats:
        """(passages, topics): n, without the prior."""
        counts = self.passage_counts[rows, : self.n_topics]
        return counts if self.passage_prior is None else (counts - self.passage_prior[rows]).clip(0)

    def parts(self) -> list[Pairs]:
        """For each topic, the pairs of which it has the largest share."""
        blocks, main = self.blocks, self.shares[:, : self.n_topics].argmax(axis=1)
        shape = self.pairs.n_passages, self.pairs.n_symbols
        owned = (np.flatnonzero(main == topic) for topic in range(self.n_topics))
        cells = ((blocks.counts[own], (blocks.passages[own], blocks.symbols[own])) for own in owned)
        return [Pairs.of(csr_array(own, shape)) for own in cells]

    def grow(self, priors: Priors, guides: Guides, progress: Progress) -> None:
        """Form topics on more and more of the text, and merge them down to those of `priors`."""
        n_wanted = len(priors.alpha)
        first = min(max(_FIRST_PART, n_wanted / np.count_nonzero(self.pairs.passage_lengths)), 1)
        middle = min(max(_MERGING_PART, _MERGING_PAIRS / len(self.pairs), first), 1)
        early = priors.alpha[0], min(priors.beta, _GROWTH_BETA)
        self.guide(guides.guidance(self.n_topics, middle))
        self.scatter(first)
        self.form(*early, np.geomspace(first, middle, _SWEEPS_BEFORE), progress)
        self.merge(n_wanted, middle, len(guides))
        self.guide(guides.guidance(n_wanted, 1.0))
        self.form(*early, np.geomspace(middle, 1, _SWEEPS_AFTER), progress)

    def form(self, alpha: float, beta: float, parts: Floats, progress: Progress) -> None:
        """Sweep each of these first parts of the text, with fixed priors."""
        for part in parts:
            self.sweep(Priors(np.full(self.n_topics, alpha), beta), _STEP, part)
            progress(part)

    def converge(self, priors: Priors, stopping: Stopping, progress: Progress) -> Fit:
        """Sweep, and learn the priors, until the score levels off."""
        scores: list[float] = []
        n_topics, n_words = self.n_topics, self.pairs.n_distinct
        passages = sampled_rows(self.pairs.n_passages, n_topics)
        words = np.flatnonzero(self.pairs.symbol_sizes)[sampled_rows(n_words, n_topics)]
        guided = 0 if self.guidance is None else self.guidance.clip(0).sum(axis=0, dtype=np.float64)

        def iterate(step: float) -> None:
            nonlocal priors
            self.sweep(priors, step)
            totals = self.totals[:n_topics] - guided
            side_by_side: list[Callable[[], Any]] = [
                lambda: priors.next_alpha(self.own_passage_counts(passages)),
                lambda: priors.next_beta(self.own_word_counts(words), totals, n_words),
                lambda: self.score(priors),
            ]
            alpha, beta, score = threads.run(call, side_by_side)
            priors = replace(priors, alpha=alpha, beta=beta)
            scores.append(score)

        early = replace(stopping, max_iter=max(stopping.max_iter - _SETTLING_SWEEPS, 0))
        while not early.reached(scores, progress):
            iterate(_STEP)
        for _ in range(min(_SETTLING_SWEEPS, stopping.max_iter)):
            iterate(1.0)
        self.guidance = self.passage_prior = None
        self.recount()
        progress(1.0)
        counts = self.passage_counts[:, : self.n_topics], self.word_counts[:, : self.n_topics]
        return Fit(*counts, priors, scores, stopping.tolerance)

    def scatter(self, part: float) -> None:
        """Give the first `part` of the pairs one topic each, at random. Others hold nothing yet."""
        for block in self.blocks.slices:
            held = self.shares[_head(block, part)]
            topics = self.random.integers(self.n_topics, size=len(held))
            held[np.arange(len(held)), topics] = np.iinfo(held.dtype).max
        self.recount(part)

    def sweep(self, priors: Priors, step: float = 1.0, part: float = 1.0) -> None:
        """Move the first `part` of the pairs `step` times the way to their targets."""

        def update(block: slice) -> Floats:
            work = self._work(priors)
            shares.update(self._tables(_head(block, part)), work, priors.beta, step)
            return work[shares.CHANGE]

        for shift in range(self.blocks.n_groups):
            self.totals = self.totals + sum(self.blocks.diagonal(shift, update))

    def merge(self, n_wanted: int, part: float, n_guided: int = 0) -> None:
        """Merge topics, when only the first `part` of the pairs hold shares."""
        n, old = self.n_topics, self.shares
        is_guided = (np.arange(n) < n_guided).astype(int)
        plan = merge_plan(self.passage_counts[:, :n], self.own_word_counts(), n_wanted, is_guided)
        self._allocate(n_wanted)
        heads = [_head(block, part) for block in self.blocks.slices]
        threads.run(lambda head: shares.regroup(old[head], plan, self.shares[head]), heads)
        self.recount(part)

    def recount(self, part: float = 1.0) -> None:
        """Add the shares up afresh, which clears the sweeps' rounding errors."""
        self.passage_counts[:] = 0
        self.word_counts[:] = 0
        self.blocks.each(lambda block: shares.add_up(*self._tables(_head(block, part))))
        if self.passage_prior is not None:
            self.passage_counts[:, : self.n_topics] += self.passage_prior
        self._add_guidance()

    def score(self, priors: Priors) -> float:
        """The log probability of a word given all the others, over an even sample of the pairs."""
        stride = 1 + len(self.pairs) // _SCORED_PAIRS
        tables, beta = self._tables(slice(None)), np.float32(priors.beta)
        others = self.pairs.passage_lengths - 1 + priors.alpha.sum()
        if self.passage_prior is not None:
            others += self.passage_prior.sum(axis=1)
        return shares.score(*tables, self._work(priors), beta, others, stride)

    def _add_guidance(self) -> None:
        """Go from the text's own word counts to the tables that the update reads."""
        self.totals = self.passage_counts.sum(axis=0, dtype=np.float64)
        if self.passage_prior is not None:
            self.totals[: self.n_topics] -= self.passage_prior.sum(axis=0, dtype=np.float64)
        if self.guidance is not None:
            self.word_counts[:, : self.n_topics] += self.guidance
            self.totals[: self.n_topics] += self.guidance.clip(0).sum(axis=0, dtype=np.float64)

    def _allocate(self, n_topics: int) -> None:
        self.n_topics, self.guidance = n_topics, None
        self.shares = lanes.table(len(self.pairs), n_topics, self.share_type)
        self.passage_counts = lanes.table(self.pairs.n_passages, n_topics, np.float32)
        self.word_counts = lanes.table(self.pairs.n_symbols, n_topics, np.float32)
        self.totals = np.zeros(self.shares.shape[1])

    def _tables(self, block: slice) -> shares.Tables:
        return (
            self.blocks.passages[block],
            self.blocks.symbols[block],
            self.blocks.counts[block],
            self.shares[block],
            self.passage_counts,
            self.word_counts,
        )

    def _work(self, priors: Priors) -> Floats:
        smoothed = np.maximum(self.totals, 0) + self.pairs.n_distinct * priors.beta
        return shares.work_table(priors.alpha, smoothed)


def _head(block: slice, part: float) -> slice:
    return slice(block.start, block.start + math.ceil((block.stop - block.start) * part))
