"""Context models: what the words since the last change say about the next one.

Inference follows many candidate starts of the current segment at once, one per column of a `Beam`.
It needs three things of a context: `open_start`, `advance` and `next_words`. A new kind of context
adds a branch to each, and to `context_of`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from filters.history import KNOWN, RANK, UNKNOWN, WORD, earliest_since
from rtm.arrays import Bools, Floats, Ints
from rtm.errors import InputError
from rtm.kernel import kernel, vector_kernel
from rtm.mixture import DirichletMixture

if TYPE_CHECKING:
    from rtm.topics import LDA

MIXTURE, TOPICS = range(2)
LANES = 16
"""Columns are processed in whole groups of this many, so that no loop ends in scalar code."""
MEMORY_HALF = 1000.0
"""The number of words read at which the memory has half of its full weight."""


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
    memory: float
    """Pseudo-counts that a mixture's every segment takes from the whole text so far."""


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
        )


def dirichlet(alpha: Floats | list[float]) -> DirichletMixture:
    """The plain Dirichlet context (equations 2-4): a mixture of one component."""
    return DirichletMixture.from_parameters([1.0], [alpha])


def context_of(model: DirichletMixture | LDA, memory: float = 0.0) -> Context:
    if hasattr(model, "alphas_"):
        kind, rows, prior = MIXTURE, model.alphas_, model.weights_
        totals = rows.sum(axis=1, dtype=np.float64)
    elif hasattr(model, "topic_word_"):
        kind, rows, prior = TOPICS, model.topic_word_, model.alpha_
        totals = np.full(len(prior), prior.sum(dtype=np.float64))
    else:
        raise InputError("The context must be a fitted DirichletMixture or a fitted LDA.")
    table = np.array(rows.T, np.float64, order="C")
    return Context(kind, table, np.array(prior, np.float64), totals, table.any(axis=1), memory)


@kernel
def open_start(context: Context, beam: Beam, column: int, t: int) -> None:
    """Put the empty history, before word `t`, in a column."""
    beam.starts[column], beam.predictive[column] = t, 1.0
    for m in range(len(context.prior)):
        beam.state[m, column], beam.debt[m, column] = context.prior[m], 0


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
    recall = context.memory / (links[t, KNOWN] + MEMORY_HALF)
    for s in range(n - 1, -1, -1):
        at = earliest_since(links, at, starts[s])
        work[0, s] = (1 + recall) * links[t, RANK] - links[at, RANK]  # n(y)
        work[1, s] = (1 + recall) * links[t, KNOWN] - links[starts[s], KNOWN]  # |h|
    width = (n + LANES - 1) // LANES * LANES
    for s in range(n, width):
        predictive[s] = np.inf  # Scales the spare columns to 0, clear of slow subnormal numbers.
    for s in range(width):
        work[2, s] = 1 / predictive[s]
        predictive[s] = 0.0
    if context.kind == MIXTURE:  # Equation 12.
        for m in range(len(totals)):
            alpha, total = table[word, m], totals[m]
            for s in range(width):
                joint = state[m, s] * work[2, s] * (alpha + work[0, s]) / (total + work[1, s])
                state[m, s] = joint
                predictive[s] += joint
        if links[t, KNOWN] % 16 == 15:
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
    n = len(shares)
    known = words != UNKNOWN
    since = np.append(np.cumsum(known[::-1])[::-1], 0)
    shares = np.append(shares, change)
    starts = np.append(beam.starts[:n], len(words))
    state = np.column_stack([beam.state[:, :n], context.prior])
    state *= shares / state.sum(axis=0)
    if context.kind == TOPICS:
        return context.table @ state.sum(axis=1)
    recall = context.memory / (since[0] + MEMORY_HALF)
    state /= context.totals[:, None] + since[starts] + recall * since[0]
    per_count = np.bincount(starts, state.sum(axis=0), len(words) + 1)
    per_word = np.cumsum(per_count[:-1]) + recall * per_count.sum()
    counted = np.bincount(words[known], per_word[known], len(context.table))
    return context.table @ state.sum(axis=1) + counted
