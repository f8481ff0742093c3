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
    ended: Floats
    reached: Floats
    """A row for each kind of run and age, whose lanes add up to the `Posterior`'s."""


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
        ended=lanes.table(2 * ages, DOUBLES),
        reached=lanes.table(2 * ages, DOUBLES),
    )
    change, totals = np.zeros(n_units), np.zeros(len(kinds))
    odds = chain.hazards / (1 - chain.hazards)
    kinds, factors = kinds.astype(np.int64), np.exp(cues)
    _infer(tables, runs, kinds, odds, factors, given, change, totals)
    ended, reached = (sums.sum(axis=1).reshape(2, ages) for sums in (tables.ended, tables.reached))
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
) -> None:
    ages = odds.shape[1]
    hazards, scales = np.zeros((len(tables.leaving), ages)), np.zeros(len(tables.leaving))
    for run, kind in enumerate(kinds):
        own = slice(runs[run], runs[run + 1])
        for t, verdict in enumerate(given[own]):
            factor = factors[runs[run] + t]
            for age in range(ages):
                raised = odds[kind, age] * factor
                hazards[t, age] = raised / (1 + raised) if verdict == FREE else verdict == CHANGES
        totals[run] = _forward(tables, runs[run], given[own], hazards, scales)
        _backward(tables, runs[run], given[own], hazards, scales, change, kind * ages)


@kernel
def _forward(tables: _Tables, first: int, given: Ints, hazards: Floats, scales: Floats) -> float:
    """Returns the run's log likelihood."""
    forward, leaving, onward = tables.forward, tables.leaving, tables.onward
    opening, likelihood = tables.first, tables.likelihood
    size, width, ages, log_likelihood = len(onward) // 2, onward.shape[1], hazards.shape[1], 0.0
    forward[:ages] = 0.0
    for t in range(len(given)):
        now, last, kind = t * ages, (t - 1) * ages, size * (given[t] == CHANGES)
        every = zeros(forward)
        for k in range(0, width if t else 0, DOUBLES):
            ending = going_on = zeros(forward)
            for age in range(ages):
                before = load(forward, last + age, k)
                staying = before * (1 - hazards[t, age])
                ending, going_on = ending + before * hazards[t, age], going_on + staying
                if age + 1 < ages:
                    store(forward, now + age + 1, k, staying)
                else:
                    add_to(forward, now + age, k, staying)
            store(leaving, t, k, ending)
            every = every + going_on * load(likelihood, first + t, k)
        for k in range(0, width, DOUBLES):
            entering = zeros(forward) if t else load(opening, 0, k)
            for j in range(size if t else 0):
                entering = entering + load(onward, kind + j, k) * leaving[t, j]
            store(forward, now, k, entering)
            every = every + entering * load(likelihood, first + t, k)
        scales[t] = 1 / total(every)
        log_likelihood -= math.log(scales[t])
        for k in range(0, width, DOUBLES):
            read = load(likelihood, first + t, k) * scales[t]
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
    youngest: int,
) -> None:
    """`youngest` is the first of this kind of run's rows in `ended` and `reached`.

    The last row of `behind` keeps the first's value for a new segment while that changes.
    """
    forward, behind, back, leaving = tables.forward, tables.behind, tables.back, tables.leaving
    likelihood, subjects, moves = tables.likelihood, tables.subjects, tables.moves
    ended, reached = tables.ended, tables.reached
    size, width, ages = len(back) // 2, back.shape[1], hazards.shape[1]
    behind[:] = 1.0
    for t in range(len(given) - 1, -1, -1):
        now, last, kind = t * ages, (t - 1) * ages, size * (given[t] == CHANGES)
        for k in range(0, width, DOUBLES):
            read, on_subject = load(likelihood, first + t, k) * scales[t], zeros(behind)
            for age in range(ages):
                later = load(behind, age, k)
                on_subject = on_subject + load(forward, now + age, k) * later
                store(behind, age, k, later * read)
            store(subjects, first + t, k, on_subject)
            store(behind, ages, k, load(behind, 0, k))
        changing = zeros(behind)
        for k in range(0, width if t else 0, DOUBLES):
            entering, after_change = load(behind, ages, k), zeros(behind)
            for j in range(size):
                add_to(moves, kind + j, k, entering * leaving[t, j])
                after_change = after_change + load(back, kind + j, k) * behind[ages, j]
            for age in range(ages):
                before, ends = load(forward, last + age, k), after_change * hazards[t, age]
                either = ends + load(behind, min(age + 1, ages - 1), k) * (1 - hazards[t, age])
                store(behind, age, k, either)
                add_to(ended, youngest + age, 0, before * ends)
                add_to(reached, youngest + age, 0, before * either)
            changing = changing + load(leaving, t, k) * after_change
        change[first + t] = total(changing)
