"""Forward–backward over the subjects of a run's units.

The hidden state is a subject and the *age* of its segment, in units. Before each unit the segment
ends with a hazard that depends on its age and on the unit's cue, and the next subject then depends
on the last. The oldest age stands for all from there on.
"""

import math
from typing import NamedTuple

import numpy as np

from filters.hidden_markov.units import CHANGES, FREE
from rtm._core import lanes
from rtm._core.arrays import Bools, Floats, Ints
from rtm._core.kernel import kernel
from rtm._core.lanes import DOUBLES, add_to, load, store, total, zeros


class Chain(NamedTuple):
    first: Floats
    """(K,): p(the first subject)."""
    transitions: Floats
    """(K, K): p(the next subject | the last, a change)."""
    hazards: Floats
    """(2, ages): p(a change | the age), among sentences and among exchanges."""


class Posterior(NamedTuple):
    subjects: Floats
    """(units, K): p(the unit's subject | the run)."""
    change: Floats
    """p(a segment starts at the unit | the run). 0 at a run's first."""
    log_likelihood: Floats
    """Of each run."""
    moves: Floats
    """(K, K): the expected changes from each subject to each."""
    ended: Floats
    reached: Floats
    """(2, ages): the expected segments that end at each age, and that reach it."""


class _Tables(NamedTuple):
    """With a column for each subject, padded to whole lanes."""

    first: Floats
    onward: Floats
    """The transitions, and below them those at a change that a person has placed."""
    back: Floats
    """Both transposed."""
    likelihood: Floats
    forward: Floats
    """For each unit of a run and each age, p(age, subject | units up to it)."""
    leaving: Floats
    """For each unit of a run, p(a subject ends just before it | units before it)."""
    behind: Floats
    """For each age, the likelihood of the later units, scaled as `forward` is."""
    subjects: Floats
    moves: Floats
    """Before they are multiplied by `onward`."""


def infer(
    chain: Chain, likelihood: Floats, runs: Ints, kinds: Ints | Bools, cues: Floats, given: Ints
) -> Posterior:
    """`likelihood` is p(unit | subject), and `kinds` says which hazards each run has."""
    (n_units, size), ages = likelihood.shape, chain.hazards.shape[1]
    longest = np.diff(runs).max(initial=0)
    # A person may part two segments on one subject, which the chain by itself never does.
    parted = chain.transitions * (1 - 1 / size) + np.eye(size) / size
    onward = np.vstack((chain.transitions, parted))
    tables = _Tables(
        first=lanes.padded(chain.first[None]),
        onward=lanes.padded(onward),
        back=lanes.padded(np.vstack((chain.transitions.T, parted.T))),
        likelihood=lanes.padded(likelihood),
        forward=lanes.table(longest * ages, size),
        leaving=lanes.table(longest, size),
        behind=lanes.table(ages + 1, size),
        subjects=lanes.table(n_units, size),
        moves=lanes.table(2 * size, size),
    )
    change, totals = np.zeros(n_units), np.zeros(len(kinds))
    ended, reached = np.zeros((2, *chain.hazards.shape))
    odds = chain.hazards / (1 - chain.hazards)
    kinds, factors = kinds.astype(np.int64), np.exp(cues)
    _infer(tables, runs, kinds, odds, factors, given, change, totals, ended, reached)
    moves = (tables.moves[:, :size] * onward).reshape(2, size, size).sum(axis=0)
    subjects = tables.subjects[:, :size].astype(np.float32)
    return Posterior(subjects, change, totals, moves, ended, reached)


@kernel
def _infer(
    tables: _Tables,
    runs: Ints,
    kinds: Ints,
    odds: Floats,
    factors: Floats,
    given: Ints,
    change: Floats,
    totals: Floats,
    ended: Floats,
    reached: Floats,
) -> None:
    ages = odds.shape[1]
    hazards, scales = np.zeros((len(tables.leaving), ages)), np.zeros(len(tables.leaving))
    for run, kind in enumerate(kinds):
        own = slice(runs[run], runs[run + 1])
        for t, verdict in enumerate(given[own]):
            for age in range(ages):
                raised = odds[kind, age] * factors[runs[run] + t]
                hazards[t, age] = raised / (1 + raised) if verdict == FREE else verdict == CHANGES
        totals[run] = _forward(tables, runs[run], given[own], hazards, scales)
        _backward(
            tables, runs[run], given[own], hazards, scales, change, ended[kind], reached[kind]
        )


@kernel
def _forward(tables: _Tables, first: int, given: Ints, hazards: Floats, scales: Floats) -> float:
    """Returns the run's log likelihood."""
    forward, leaving, onward = tables.forward, tables.leaving, tables.onward
    size, width, ages, log_likelihood = len(onward) // 2, onward.shape[1], hazards.shape[1], 0.0
    for t in range(len(given)):
        now, last, kind = t * ages, (t - 1) * ages, size * (given[t] == CHANGES)
        for k in range(0, width, DOUBLES):
            ending = zeros(forward)
            for age in range(ages):
                store(forward, now + age, k, zeros(forward))
            for age in range(ages if t else 0):
                before = load(forward, last + age, k)
                ending = ending + before * hazards[t, age]
                add_to(forward, now + min(age + 1, ages - 1), k, before * (1 - hazards[t, age]))
            store(leaving, t, k, ending)
        every = zeros(forward)
        for k in range(0, width, DOUBLES):
            entering = zeros(forward) if t else load(tables.first, 0, k)
            for j in range(size):
                entering = entering + load(onward, kind + j, k) * leaving[t, j]
            add_to(forward, now, k, entering)
            for age in range(ages):
                every = every + load(forward, now + age, k) * load(tables.likelihood, first + t, k)
        scales[t] = 1 / total(every)
        log_likelihood -= math.log(scales[t])
        for k in range(0, width, DOUBLES):
            read = load(tables.likelihood, first + t, k) * scales[t]
            for age in range(ages):
                store(forward, now + age, k, load(forward, now + age, k) * read)
    return log_likelihood


@kernel
def _backward(
    tables: _Tables,
    first: int,
    given: Ints,
    hazards: Floats,
    scales: Floats,
    change: Floats,
    ended: Floats,
    reached: Floats,
) -> None:
    """The last row of `behind` keeps the first's value for a new segment while that changes."""
    forward, behind, back = tables.forward, tables.behind, tables.back
    size, width, ages = len(back) // 2, back.shape[1], hazards.shape[1]
    behind[:] = 1.0
    for t in range(len(given) - 1, -1, -1):
        now, last, kind = t * ages, (t - 1) * ages, size * (given[t] == CHANGES)
        for k in range(0, width, DOUBLES):
            read = load(tables.likelihood, first + t, k) * scales[t]
            for age in range(ages):
                later = load(behind, age, k)
                add_to(tables.subjects, first + t, k, load(forward, now + age, k) * later)
                store(behind, age, k, later * read)
            store(behind, ages, k, load(behind, 0, k))
        for k in range(0, width if t else 0, DOUBLES):
            entering, after_change = load(behind, ages, k), zeros(behind)
            for j in range(size):
                add_to(tables.moves, kind + j, k, entering * tables.leaving[t, j])
                after_change = after_change + load(back, kind + j, k) * behind[ages, j]
            for age in range(ages):
                ends = after_change * hazards[t, age]
                either = ends + load(behind, min(age + 1, ages - 1), k) * (1 - hazards[t, age])
                store(behind, age, k, either)
                ending = total(load(forward, last + age, k) * ends)
                change[first + t] += ending
                ended[age] += ending
                reached[age] += total(load(forward, last + age, k) * either)
