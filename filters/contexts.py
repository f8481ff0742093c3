"""Context models: what the words since the last change say about the next one.

Inference follows many candidate starts of the current segment at once, one per column of a `Beam`.
It needs three things of a context: `open_start`, `advance` and `next_words`. A new kind of context
adds a branch to each, and to `context_of`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from filters.history import KNOWN, RANK, UNKNOWN, WORD, earliest_since
from filters.memory import DISCOUNT, DRIFT, Memory, recall, remember
from rtm.arrays import Bools, Floats, Ints
from rtm.errors import InputError
from rtm.kernel import kernel, vector_kernel
from rtm.mixture import DirichletMixture

if TYPE_CHECKING:
    from rtm.topics import LDA

MIXTURE, TOPICS = range(2)
LANES = 16
"""Columns are processed in whole groups of this many, so that no loop ends in scalar code."""


class Context(NamedTuple):
    kind: int
    table: Floats
    """(V, M): α[m, y] of a mixture, or p(y | topic m) of an LDA."""
    prior: Floats
    """(M,): the mixture's weights λ, or the LDA's α."""
    totals: Floats
    """(M,): Σα[m] of a mixture, or Σα of an LDA."""
    known: Bools
    """(V,): whether the model gives the word any probability."""
    precision: float
    """The mean of `totals`."""
    remembers: bool
    """Whether `filters.memory` applies."""


class Beam(NamedTuple):
    """Candidate starts, oldest first. Only the first so many columns are in use."""

    starts: Ints
    state: Floats
    """(M, columns): C_m(h) times `predictive` for a mixture; α + n of equation 14 for an LDA."""
    debt: Ints
    """(M, columns): see `_keep_in_range`."""
    predictive: Floats
    """p(y | h) of the latest word."""
    work: Floats
    """(3, columns)."""
    memory: Memory

    @classmethod
    def empty(cls, context: Context, columns: int) -> Beam:
        columns += -columns % LANES
        shape = (len(context.prior), columns)
        return cls(
            np.zeros(columns, np.int64),
            np.ones(shape),
            np.zeros(shape, np.int32),
            np.ones(columns),
            np.ones((3, columns)),
            Memory.blank(context.prior),
        )


class Topics(NamedTuple):
    """All that a context needs of an LDA."""

    topic_word_: Floats
    alpha_: Floats


def dirichlet(alpha: Floats | list[float]) -> DirichletMixture:
    """The plain Dirichlet context (equations 2-4): a mixture of one component."""
    return DirichletMixture.from_parameters([1.0], [alpha])


def context_of(model: DirichletMixture | LDA | Topics, remembers: bool) -> Context:
    if hasattr(model, "alphas_"):
        kind, rows, prior = MIXTURE, model.alphas_, model.weights_
        totals = rows.sum(axis=1, dtype=np.float64)
    elif hasattr(model, "topic_word_"):
        if remembers:
            raise InputError("Only a Dirichlet mixture can have a memory, not an LDA.")
        kind, rows, prior = TOPICS, model.topic_word_, model.alpha_
        totals = np.full(len(prior), prior.sum(dtype=np.float64))
    else:
        raise InputError("The context must be a fitted DirichletMixture or a fitted LDA.")
    table = np.array(rows.T, np.float64, order="C")
    prior = np.array(prior, np.float64)
    precision = float(np.average(totals, weights=prior))
    return Context(kind, table, prior, totals, table.any(axis=1), precision, remembers)


@kernel
def open_start(context: Context, beam: Beam, column: int, t: int) -> None:
    """Put the empty history, before word `t`, in a column."""
    beam.starts[column], beam.predictive[column] = t, 1.0
    for m in range(len(context.prior)):
        beam.state[m, column], beam.debt[m, column] = beam.memory.expected[m], 0


@kernel
def keep_starts(beam: Beam, columns: Ints, n: int) -> None:
    """Move the first `n` of these columns, which ascend, to the front."""
    for to in range(n):
        beam.starts[to] = beam.starts[columns[to]]
        beam.predictive[to] = beam.predictive[columns[to]]
    for m in range(len(beam.state)):
        for to in range(n):
            beam.state[m, to] = beam.state[m, columns[to]]
            beam.debt[m, to] = beam.debt[m, columns[to]]


@vector_kernel
def advance(context: Context, beam: Beam, n: int, links: Ints, t: int) -> None:
    """Predict the known word at `t` from each of `n` starts, and add it to their histories."""
    table, totals, state, predictive = context.table, context.totals, beam.state, beam.predictive
    starts, work = beam.starts, beam.work
    word, at = links[t, WORD], t
    recalled, held, drift = 0.0, 0.0, 0.0
    if context.remembers:
        each, held = recall(beam.memory, context.precision, links[t, KNOWN])
        recalled, drift = each * max(links[t, RANK] - DISCOUNT, 0.0), DRIFT
    for s in range(n - 1, -1, -1):
        at = earliest_since(links, at, starts[s])
        work[0, s] = links[t, RANK] - links[at, RANK] + recalled  # n(y)
        work[1, s] = links[t, KNOWN] - links[starts[s], KNOWN] + held  # |h|
    width = (n + LANES - 1) // LANES * LANES
    for s in range(n, width):
        predictive[s] = np.inf  # Scales the spare columns to 0, clear of slow subnormal numbers.
    for s in range(width):
        work[2, s] = (1 - drift) / predictive[s]
        predictive[s] = 0.0
    if context.kind == MIXTURE:  # Equation 12.
        for m in range(len(totals)):
            alpha, total, drifted = table[word, m], totals[m], drift * beam.memory.expected[m]
            for s in range(width):
                joint = (
                    (state[m, s] * work[2, s] + drifted)
                    * (alpha + work[0, s])
                    / (total + work[1, s])
                )
                state[m, s] = joint
                predictive[s] += joint
        if context.remembers:
            remember(beam.memory, table, context.prior, totals, context.precision, links, t)
        elif links[t, KNOWN] % 16 == 15:
            _keep_in_range(beam, n)
    else:  # Equation 15, then one step of equation 14 for the new word alone.
        for m in range(len(totals)):
            likelihood = table[word, m]
            for s in range(width):
                predictive[s] += likelihood * state[m, s]
        for s in range(n):
            work[2, s] = 1 / predictive[s]
            predictive[s] /= totals[0] + work[1, s]
        for m in range(len(totals)):
            likelihood = table[word, m]
            for s in range(width):
                state[m, s] += state[m, s] * likelihood * work[2, s]


@kernel
def _keep_in_range(beam: Beam, n: int) -> None:
    """A component that falls far behind may still come back, so it must not underflow.

    It is held up at a level that is still negligible, and owes `debt` factors of 1e40.
    """
    state, debt = beam.state, beam.debt
    for m in range(len(state)):
        for s in range(n):
            while 0 < state[m, s] < 1e-180:
                state[m, s] *= 1e40
                debt[m, s] += 1
            while state[m, s] > 1e-140 and debt[m, s]:
                state[m, s] *= 1e-40
                debt[m, s] -= 1


def next_words(context: Context, beam: Beam, shares: Floats, change: float, words: Ints) -> Floats:
    """The next word's distribution after `words`, if the context goes on from each start with
    probability `shares`, and restarts with probability `change`."""
    expected = beam.memory.expected[:, None]
    state = np.hstack([beam.state[:, : len(shares)], expected])
    state /= state.sum(axis=0)
    starts = np.append(beam.starts[: len(shares)], len(words))
    shares = np.append(shares, change)
    if context.kind == TOPICS:
        return context.table @ (state @ shares)
    known = words != UNKNOWN
    since = np.append(np.cumsum(known[::-1])[::-1], 0)
    each = held = 0.0
    if context.remembers:
        each, held = recall(beam.memory, context.precision, int(since[0]))
        state += DRIFT * (expected - state)
    # What one count, or one pseudo-count, is worth in the urn of each component and start.
    worth = state * shares / (context.totals[:, None] + since[starts] + held)
    by_position = np.cumsum(np.bincount(starts, worth.sum(axis=0), len(words) + 1))[:-1]
    size = len(context.table)
    counted = np.bincount(words[known], by_position[known], size)
    recalled = each * np.maximum(np.bincount(words[known], minlength=size) - DISCOUNT, 0)
    return context.table @ worth.sum(axis=1) + counted + recalled * worth.sum()
