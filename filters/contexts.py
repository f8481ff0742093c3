"""Context models: what the words since the last change say about the next one.

Inference follows many candidate starts of the current segment at once, one per column of a `Beam`.
It needs three things of a context: `open_start`, `advance` and `next_words`. A new kind of context
adds a branch to the last two, and to `context_of`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from filters.gaussian import Gaussian, advance_gaussian
from filters.history import KNOWN, PREVIOUS, RANK, UNKNOWN, WORD, earliest_since
from filters.memory import CONSTANTS, Constants, Memory, recall, remember
from rtm._core import lanes
from rtm._core.arrays import Bools, Floats, Ints
from rtm._core.kernel import vector_kernel
from rtm.errors import InputError
from rtm.mixture import DirichletMixture

if TYPE_CHECKING:
    from rtm.topics import LDA

MIXTURE, TOPICS, GAUSSIAN = range(3)
PREDICTIVE, COUNT, LENGTH, _SCALE = range(4)
"""Rows of `Beam.latest`: p(y | h), n(y), |h|, and work space for what normalises `Beam.state`."""

OUT_OF_RANGE = "The model's parameters are too large or too small to compute with on this text."
_LARGEST_TOTAL = 1e150
"""Well short of overflow, so that sums and products of the parameters stay finite."""


class Context(NamedTuple):
    kind: int
    table: Floats
    """(V, M): α[m, y] of a mixture, p(y | topic m) of an LDA, or a Gaussian's vectors."""
    prior: Floats
    """(M,): the mixture's weights λ, the LDA's α, or the Gaussian's prior mean."""
    totals: Floats
    """(M,): Σα[m] of a mixture, or Σα of an LDA."""
    known: Bools
    """(V,): whether the model gives the word any probability."""
    precision: float
    """The mean of `totals`, or the precision of the Gaussian's prior."""
    remembers: bool
    """Whether `filters.memory` applies."""
    constants: Constants = CONSTANTS
    trust: float = 1.0
    """The power to which a Gaussian's densities are raised."""


class Beam(NamedTuple):
    """Candidate starts, oldest first. Only the first so many columns are in use."""

    starts: Ints
    state: Floats
    """(M, columns): a mixture's C_m(h) times the latest p(y | h), an LDA's α + n, or the sum of
    a Gaussian's vectors."""
    debt: Ints
    """(M, columns): the factors of 1e40 by which `_keep_in_range` has raised the state."""
    latest: Floats
    """(4, columns), for the latest word y."""
    memory: Memory

    @classmethod
    def empty(cls, context: Context, columns: int) -> Beam:
        state = lanes.table(len(context.prior), columns)
        return cls(
            np.zeros(state.shape[1], np.int64),
            state,
            np.zeros(state.shape, np.int32),
            lanes.table(4, columns),
            Memory.blank(context.prior, context.constants),
        )


class Topics(NamedTuple):
    """All that a context needs of an LDA."""

    topic_word_: Floats
    alpha_: Floats


def dirichlet(alpha: Floats | list[float]) -> DirichletMixture:
    """The plain Dirichlet context (equations 2-4): a mixture of one component."""
    return DirichletMixture.from_parameters([1.0], np.array([alpha]))


def context_of(
    model: DirichletMixture | LDA | Topics | Gaussian, memory: bool | Constants
) -> Context:
    remembers = bool(memory)
    if isinstance(model, Gaussian):
        if remembers:
            raise InputError("Only a Dirichlet mixture can have a memory, not a Gaussian.")
        table = np.array(model.vectors, np.float64, order="C")
        origin, known = np.zeros(table.shape[1]), np.ones(len(table), np.bool_)
        trust = float(model.trust)
        return Context(GAUSSIAN, table, origin, origin, known, 1 / model.spread, False, trust=trust)
    if isinstance(model, DirichletMixture) and hasattr(model, "alphas_"):
        kind, rows, prior = MIXTURE, model.alphas_, model.weights_
        totals = rows.sum(axis=1, dtype=np.float64)
    elif not isinstance(model, DirichletMixture) and hasattr(model, "topic_word_"):
        if remembers:
            raise InputError("Only a Dirichlet mixture can have a memory, not an LDA.")
        kind, rows, prior = TOPICS, model.topic_word_, model.alpha_
        totals = np.full(len(prior), prior.sum(dtype=np.float64))
    else:
        raise InputError("The context must be a fitted DirichletMixture or a fitted LDA.")
    if totals.max() > _LARGEST_TOTAL:
        raise InputError(OUT_OF_RANGE)
    table, prior = np.array(rows.T, np.float64, order="C"), np.array(prior, np.float64)
    precision = float(np.average(totals, weights=prior))
    constants = Constants(*map(float, memory)) if isinstance(memory, Constants) else CONSTANTS
    known = table.max(axis=1) > 0
    return Context(kind, table, prior, totals, known, precision, remembers, constants)


@vector_kernel
def open_start(context: Context, beam: Beam, column: int, t: int) -> None:
    """Put the empty history, before word `t`, in a column."""
    beam.starts[column] = t
    beam.latest[PREDICTIVE, column], beam.latest[LENGTH, column] = 1.0, 0.0
    for m in range(len(context.prior)):
        beam.state[m, column], beam.debt[m, column] = beam.memory.expected[m], 0


@vector_kernel
def keep_starts(beam: Beam, columns: Ints, n: int) -> None:
    """Move the first `n` of these columns, which ascend, to the front."""
    first = 0
    while first < n and columns[first] == first:
        first += 1
    for to in range(first, n):
        beam.starts[to] = beam.starts[columns[to]]
        beam.latest[PREDICTIVE, to] = beam.latest[PREDICTIVE, columns[to]]
        beam.latest[LENGTH, to] = beam.latest[LENGTH, columns[to]]
        source, target = np.uint64(columns[to]), np.uint64(to)
        for m in range(len(beam.state)):
            beam.state[m, target] = beam.state[m, source]
            beam.debt[m, target] = beam.debt[m, source]


@vector_kernel
def advance(context: Context, beam: Beam, n: int, links: Ints, t: int) -> None:
    """Predict the known word at `t` from each of `n` starts, and add it to their histories."""
    starts, latest = beam.starts, beam.latest
    word, seen, n_known = links[t, WORD], links[t, RANK], links[t, KNOWN]
    if context.kind == GAUSSIAN:
        vector, lengths = context.table[word], latest[LENGTH]
        advance_gaussian(
            vector, context.precision, context.trust, beam.state, lengths, latest[PREDICTIVE], n
        )
        return
    recalled, held = 0.0, 0.0
    if context.remembers:
        each, held = recall(beam.memory, context.precision, n_known)
        recalled = each * max(seen - context.constants.discount, 0.0)
    at, s = t, n - 1
    while s >= 0:  # Once for each distinct n(y).
        at = earliest_since(links, at, starts[s])
        count, previous = seen - links[at, RANK] + recalled, links[at, PREVIOUS]
        while s >= 0 and starts[np.uint64(s)] > previous:
            latest[COUNT, np.uint64(s)] = count
            s -= 1
    if context.kind == TOPICS:
        _advance_topics(context.table[word], context.precision, beam.state, latest, n)
        return
    drift = context.constants.drift if context.remembers else 0.0
    _advance_mixture(
        context.table[word],
        context.totals,
        held,
        drift,
        beam.memory.expected,
        beam.state,
        latest,
        n,
    )
    if context.remembers:
        remember(
            beam.memory, context.table, context.prior, context.totals, context.precision, links, t
        )
    elif n_known % 16 == 15:
        _keep_in_range(beam, n)


@vector_kernel
def _advance_mixture(
    alphas: Floats,
    totals: Floats,
    held: float,
    drift: float,
    expected: Floats,
    state: Floats,
    latest: Floats,
    n: int,
) -> None:
    """Equation 12: p(y | h) = Σ_m C_m(h) (α[m, y] + n(y)) / (Σα[m] + |h|)."""
    for s in range(n):
        latest[_SCALE, s], latest[PREDICTIVE, s] = (1 - drift) / latest[PREDICTIVE, s], 0.0
    for m in range(len(totals)):
        alpha, total, drifted = alphas[m], totals[m] + held, drift * expected[m]
        for s in range(n):
            posterior = state[m, s] * latest[_SCALE, s] + drifted
            joint = posterior * (alpha + latest[COUNT, s]) / (total + latest[LENGTH, s])
            state[m, s] = joint
            latest[PREDICTIVE, s] += joint
    for s in range(n):
        latest[LENGTH, s] += 1


@vector_kernel
def _advance_topics(
    likelihoods: Floats, alpha: float, state: Floats, latest: Floats, n: int
) -> None:
    """Equation 15, then equation 14 for the new word alone: earlier words keep their topics."""
    for s in range(n):
        latest[PREDICTIVE, s] = 0.0
    for m, likelihood in enumerate(likelihoods):
        for s in range(n):
            latest[PREDICTIVE, s] += state[m, s] * likelihood
    for s in range(n):
        latest[_SCALE, s] = 1 / latest[PREDICTIVE, s]
        latest[PREDICTIVE, s] /= latest[LENGTH, s] + alpha
        latest[LENGTH, s] += 1
    for m, likelihood in enumerate(likelihoods):
        for s in range(n):
            state[m, s] += state[m, s] * likelihood * latest[_SCALE, s]


@vector_kernel
def _keep_in_range(beam: Beam, n: int) -> None:
    """A component that falls far behind may still come back, so it must not underflow.

    It is held up at a level that is still negligible, and owes `debt` factors of 1e40.
    """
    state, debt = beam.state, beam.debt
    while n and beam.latest[LENGTH, n - 1] < 16:
        n -= 1
    for m in range(len(state)):
        # This pass has no branch, so it vectorises, and it seldom finds anything.
        due = 0
        for s in range(n):
            value = state[m, s]
            due += ((value > 0) & (value < 1e-180)) | ((value > 1e-140) & (debt[m, s] != 0))
        for s in range(n if due else 0):
            while 0 < state[m, s] < 1e-180:
                state[m, s] *= 1e40
                debt[m, s] += 1
            while state[m, s] > 1e-140 and debt[m, s]:
                state[m, s] *= 1e-40
                debt[m, s] -= 1


def next_words(context: Context, beam: Beam, shares: Floats, change: float, words: Ints) -> Floats:
    """The next word's distribution after `words`, if the context goes on from each start with
    probability `shares`, and restarts with probability `change`."""
    if context.kind == GAUSSIAN:
        raise InputError("A Gaussian context predicts vectors, so it has no next words.")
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
        state += context.constants.drift * (expected - state)
    # What one count, or one pseudo-count, is worth in the urn of each component and start.
    worth = state * shares / (context.totals[:, None] + since[starts] + held)
    by_position = np.cumsum(np.bincount(starts, worth.sum(axis=0), len(words) + 1))[:-1]
    size = len(context.table)
    counted = np.bincount(words[known], by_position[known], size)
    recalled = each * np.maximum(
        np.bincount(words[known], minlength=size) - context.constants.discount, 0
    )
    return context.table @ worth.sum(axis=1) + counted + recalled * worth.sum()
