"""Exact inference: sums over every start that the current segment may have.

The slides list this as future work. With F_t(s) = p(the segment of word t began at s | words ≤ t),

    F_t(t) ∝ ρ p(y_t | empty)        F_t(s) ∝ F_t-1(s) (1 − ρ) p(y_t | words s..t-1)

and the same sum run backwards gives the smoothed probabilities, or with max for sum, the best
segmentation. An unknown ρ is averaged over a grid. The grid shares the contexts' predictions.

Time is linear because only `max_starts` starts outlive each block of words. Memory is linear and
small because the backward pass computes the predictions again, from checkpoints.
"""

from __future__ import annotations

import copy
import math
from typing import NamedTuple

import numpy as np

from filters.contexts import Beam, Context, advance, keep_starts, open_start
from filters.history import UNKNOWN, WORD, History
from filters.rates import rate_grid
from filters.results import ExactResult
from rtm.arrays import Bools, Floats, Ints
from rtm.kernel import kernel, vector_kernel
from rtm.progress import Progress

BLOCK = 128
CHECKPOINT_CELLS = 8_000_000
NEGLIGIBLE = 1e-100
FLOOR = 1e-250
"""Keeps the sums of hopeless rates finite, and clear of slow subnormal numbers."""


def automatic_max_starts(n_words: int, n_components: int) -> int:
    """As many as about a second allows, so that nothing of weight is dropped from short texts."""
    return max(int(1e9 / (max(n_words, 1) * (n_components + 20))), 256)


class _Block(NamedTuple):
    first: int
    opens: Bools
    """Per word, whether a segment may start at it."""
    kept: Floats
    """Per rate, the probability that pruning left just before the block."""
    predictive: Floats
    """(words, starts)."""
    evidence: Floats
    """(words, rates): p(word | earlier words, rate)."""
    survivors: Ints
    """The columns that the next block starts with."""


class _Forward:
    """The forward pass between two blocks. A deep copy is a checkpoint."""

    def __init__(self, context: Context, weights: Floats, columns: int) -> None:
        self.beam = Beam.empty(context, columns)
        self.mass = np.zeros((len(weights), columns))
        self.kept = np.ones(len(weights))
        """Per rate, the sum of `mass`: below 1 just after pruning."""
        self.log_weights = np.log(weights)
        self.n = self.t = 0
        self.pruned = 0.0

    @property
    def weights(self) -> Floats:
        """p(rate | words so far)."""
        return np.exp(self.log_weights)

    def step(
        self, context: Context, links: Ints, opens: Bools, rates: Floats, limit: int, out: Floats
    ) -> _Block:
        first, n_before, kept = self.t, self.n, self.kept.copy()
        opens = opens[first : first + BLOCK]
        self.t += len(opens)
        self.n += int(np.count_nonzero(opens))
        predictive, evidence = np.empty((len(opens), self.n)), np.empty((len(opens), len(rates)))
        _predict(context, self.beam, n_before, links, first, opens, predictive)
        _forward(
            predictive,
            opens,
            n_before,
            first,
            rates,
            self.mass,
            self.kept,
            self.log_weights,
            evidence,
            out,
        )
        survivors = self._prune(limit) if self.t < out.shape[1] else np.arange(self.n)
        return _Block(first, opens, kept, predictive, evidence, survivors)

    def _prune(self, limit: int) -> Ints:
        mass = self.mass[:, : self.n]
        probability = self.weights @ mass
        keep = probability > NEGLIGIBLE
        if np.count_nonzero(keep) > limit:
            # A slight change takes long to show, so the best start of every age is kept as well.
            band = np.floor(np.log2(self.t - self.beam.starts[: self.n]) * 3)
            best_first = np.argsort(-probability, kind="stable")
            leaders = best_first[np.unique(band[best_first], return_index=True)[1]]
            rank = probability.copy()
            rank[leaders[: limit // 4]] += 1
            keep[np.argsort(-rank, kind="stable")[limit:]] = False
        survivors = np.flatnonzero(keep)
        if len(survivors) < self.n:
            self.pruned += float(probability[~keep].sum())
            self.n = len(survivors)
            keep_starts(self.beam, survivors, self.n)
            self.mass[:, : self.n] = mass[:, survivors]
            self.kept = self.mass[:, : self.n].sum(axis=1)
        return survivors


def infer(
    context: Context,
    history: History,
    rate: float | None,
    allowed: Bools,
    max_starts: int,
    progress: Progress,
) -> ExactResult:
    n_words = history.length
    rates, weights = rate_grid(rate, float(allowed.mean()) if n_words else 1.0)
    opens = allowed & (rate != 0)
    opens[:1] = True
    limit = min(max_starts, int(opens.sum()))
    filtered = np.zeros((3, n_words))
    forward = _Forward(context, weights, limit + BLOCK)

    def stretch(state: _Forward) -> list[_Block]:
        blocks, cells = [], 0
        while state.t < n_words and cells < CHECKPOINT_CELLS:
            blocks.append(state.step(context, history.links, opens, rates, limit, filtered))
            cells += blocks[-1].predictive.size + blocks[-1].evidence.size
        return blocks

    checkpoints, blocks = [], []
    while forward.t < n_words:
        checkpoints.append(copy.deepcopy(forward))
        blocks = stretch(forward)
        progress(0.45 * forward.t / n_words)

    weights = forward.weights
    smoothed, next_start = np.zeros(n_words), np.full(n_words, n_words)
    # Rows: p(later words | start) for each rate, scaled; the same for the best path at the
    # likeliest rate; and the next change on that path.
    later = np.ones((len(rates) + 2, forward.n))
    later[-1] = n_words
    for index in reversed(range(len(checkpoints))):
        for block in reversed(blocks):
            spread = np.zeros((len(later), block.predictive.shape[1]))
            spread[:, block.survivors] = later[:, : len(block.survivors)]
            later = spread
            _backward(block, rates, weights, later, smoothed)
            _best_path(block, rates[weights.argmax()], later[-2], later[-1], next_start)
        progress(1 - 0.55 * blocks[0].first / n_words)
        blocks = stretch(checkpoints[index - 1]) if index else []

    boundaries = [0]
    while boundaries[-1] < n_words:
        boundaries.append(int(next_start[boundaries[-1]]))
    log_predictive, change, mean_rate = filtered
    known = history.words != UNKNOWN
    return ExactResult(
        np.where(known, log_predictive, 0.0),
        change,
        mean_rate,
        known,
        np.minimum(smoothed, 1.0),
        np.array(boundaries[1:-1], np.int64),
        forward.pruned,
    )


@kernel
def _predict(
    context: Context, beam: Beam, n: int, links: Ints, first: int, opens: Bools, out: Floats
) -> None:
    for step in range(len(opens)):
        t = first + step
        if opens[step]:
            open_start(context, beam, n, t)
            n += 1
        known = links[t, WORD] != UNKNOWN
        if known:
            advance(context, beam, n, links, t)
        for s in range(n):
            out[step, s] = beam.predictive[s] if known else 1.0


@vector_kernel
def _forward(
    predictive: Floats, opens: Bools, n: int, first: int, rates: Floats, mass: Floats, kept: Floats,
    log_weights: Floats, evidence: Floats, out: Floats,
) -> None:  # fmt: skip
    """Equations 5-7, for every start and rate. Fills `out` with three rows of `Filtered`."""
    for step in range(len(opens)):
        t = first + step
        word, change, mean_rate = 0.0, 0.0, 0.0
        for g in range(len(rates)):
            rate = (rates[g] if t else 1.0) if opens[step] else 0.0
            total = fresh = 0.0
            if opens[step]:
                total = fresh = rate * kept[g] * predictive[step, n]
            for s in range(n):
                total += (1 - rate) * mass[g, s] * predictive[step, s]
            stay = (1 - rate) / total
            for s in range(n):
                mass[g, s] = max(mass[g, s] * stay * predictive[step, s], FLOOR)
            if opens[step]:
                mass[g, n] = fresh / total
            evidence[step, g], kept[g] = total, 1.0
            weight = math.exp(log_weights[g])
            word += weight * total
            change += weight * fresh
            mean_rate += weight * total * rates[g]
        for g in range(len(rates)):
            log_weights[g] += math.log(evidence[step, g] / word)
        out[0, t], out[1, t], out[2, t] = (
            math.log(word),
            change / word if t else 0.0,
            mean_rate / word,
        )
        n += opens[step]


@vector_kernel
def _backward(
    block: _Block, rates: Floats, weights: Floats, later: Floats, smoothed: Floats
) -> None:
    predictive, n = block.predictive, block.predictive.shape[1]
    for step in range(len(predictive) - 1, -1, -1):
        t, opens = block.first + step, block.opens[step]
        n -= opens
        for g in range(len(rates) if t else 0):
            rate = rates[g] if opens else 0.0
            scale = 1 / block.evidence[step, g]
            fresh = rate * predictive[step, n] * scale * later[g, n] if opens else 0.0
            stay = (1 - rate) * scale
            for s in range(n):
                later[g, s] = min(
                    max(fresh + stay * predictive[step, s] * later[g, s], FLOOR), 1 / FLOOR
                )
            smoothed[t] += weights[g] * fresh * block.kept[g] if step == 0 else weights[g] * fresh


@vector_kernel
def _best_path(
    block: _Block, rate: float, best: Floats, following: Floats, next_start: Ints
) -> None:
    predictive, n = block.predictive, block.predictive.shape[1]
    for step in range(len(predictive) - 1, -1, -1):
        t, stay, fresh = block.first + step, 1.0, 0.0
        if block.opens[step]:
            n -= 1
            next_start[t] = following[n]
            stay, fresh = 1 - rate, rate * predictive[step, n] * best[n]
        total = 0.0
        for s in range(n):
            going_on = stay * predictive[step, s] * best[s]
            following[s] = t if fresh > going_on else following[s]
            best[s] = max(fresh, going_on)
            total += best[s]
        for s in range(n):
            best[s] /= total
