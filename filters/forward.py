"""The forward pass of exact inference, a block of words at a time.

With F_t(s) = p(the segment of word t began at s | words up to t), equations 5-7 become

    F_t(t) ∝ ρ p(y_t | empty)        F_t(s) ∝ F_t-1(s) (1 − ρ) p(y_t | words s to t-1)

An unknown ρ is averaged over a grid, whose rates all share the contexts' predictions.
"""

from __future__ import annotations

import copy
import math
from typing import NamedTuple

import numpy as np

from filters.contexts import PREDICTIVE, Beam, Context, advance, keep_starts, open_start
from filters.history import UNKNOWN, WORD, History
from filters.rates import rate_grid
from rtm._core.arrays import Bools, Floats, Ints
from rtm._core.kernel import kernel, vector_kernel

BLOCK = 128
NEGLIGIBLE = 1e-100
FLOOR = 1e-250
"""Keeps the sums of hopeless rates finite, and clear of slow subnormal numbers."""


class Block(NamedTuple):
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


class Forward:
    """Only `max_starts` starts outlive each block, which keeps the time linear."""

    def __init__(
        self,
        context: Context,
        history: History,
        rate: float | None,
        allowed: Bools,
        max_starts: int,
    ) -> None:
        self._context, self._links = context, history.links
        self.rates, weights = rate_grid(rate, float(allowed.mean()) if len(allowed) else 1.0)
        self.opens = allowed & (rate != 0)
        self.opens[:1] = True
        self.limit = min(max_starts, int(self.opens.sum()))
        self.filtered = np.zeros((3, history.length))
        """Rows: log predictive, change and rate, as in `Filtered`."""
        self.beam = Beam.empty(context, self.limit + BLOCK)
        self.mass = np.zeros((len(weights), self.limit + BLOCK))
        """F, for each rate."""
        self.kept = np.ones(len(weights))
        self.log_weights = np.log(weights)
        self.n = self.t = 0
        self.pruned = 0.0

    @property
    def weights(self) -> Floats:
        """p(rate | words so far)."""
        return np.exp(self.log_weights)

    @property
    def start_probabilities(self) -> Floats:
        """F, averaged over the rates, for each column of the beam."""
        return self.weights @ self.mass[:, : self.n]

    def checkpoint(self) -> Forward:
        """A copy that can take the same steps again."""
        twin = copy.copy(self)
        changing = (self.beam, self.mass, self.kept, self.log_weights)
        twin.beam, twin.mass, twin.kept, twin.log_weights = copy.deepcopy(changing)
        return twin

    def step(self, n_words: int = BLOCK) -> Block:
        first, n, kept = self.t, self.n, self.kept.copy()
        opens = self.opens[first : first + min(n_words, BLOCK)]
        self.t += len(opens)
        self.n += int(np.count_nonzero(opens))
        predictive = np.empty((len(opens), self.n))
        evidence = np.empty((len(opens), len(self.rates)))
        _predict(self._context, self.beam, n, self._links, first, opens, predictive)
        sums = (self.mass, self.kept, self.log_weights)
        _forward(predictive, opens, n, first, self.rates, *sums, evidence, self.filtered)
        survivors = self._prune() if self.t < len(self.opens) else np.arange(self.n)
        return Block(first, opens, kept, predictive, evidence, survivors)

    def _prune(self) -> Ints:
        probability = self.start_probabilities
        keep = probability > NEGLIGIBLE
        if np.count_nonzero(keep) > self.limit:
            # A slight change takes long to show, so the best start of every age is kept as well.
            band = np.floor(np.log2(self.t - self.beam.starts[: self.n]) * 3)
            best_first = np.argsort(-probability, kind="stable")
            leaders = best_first[np.unique(band[best_first], return_index=True)[1]]
            rank = probability.copy()
            rank[leaders[: self.limit // 4]] += 1
            keep[np.argsort(-rank, kind="stable")[self.limit :]] = False
        survivors = np.flatnonzero(keep)
        if len(survivors) < self.n:
            self.pruned += float(probability[~keep].sum())
            self.n = len(survivors)
            keep_starts(self.beam, survivors, self.n)
            self.mass[:, : self.n] = self.mass[:, survivors]
            self.kept = self.mass[:, : self.n].sum(axis=1)
        return survivors


@kernel
def _predict(
    context: Context, beam: Beam, n: int, links: Ints, first: int, opens: Bools, out: Floats
) -> None:
    """out[step, s] = p(the step's word | the words since start s)."""
    for step in range(len(opens)):
        t = first + step
        if opens[step]:
            open_start(context, beam, n, t)
            n += 1
        known = links[t, WORD] != UNKNOWN
        if known:
            advance(context, beam, n, links, t)
        for s in range(n):
            out[step, s] = beam.latest[PREDICTIVE, s] if known else 1.0


@vector_kernel
def _forward(
    predictive: Floats, opens: Bools, n: int, first: int, rates: Floats, mass: Floats, kept: Floats,
    log_weights: Floats, evidence: Floats, out: Floats,
) -> None:  # fmt: skip
    """The recursion, for every start and rate."""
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
