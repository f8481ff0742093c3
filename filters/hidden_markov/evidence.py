"""What a unit's terms say of its subject.

A subject uses a term some multiple of the collection's rate, its *lift*: (count + a) / (expected
count + a). Each run is left out of the counts that it is read with, so a subject lives only on what
recurs in other documents, and the likelihood can compare different numbers of subjects.
"""

from itertools import pairwise

import numpy as np

from filters.hidden_markov.units import Units
from rtm._core import lanes
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import inline_kernel, kernel
from rtm._core.lanes import SINGLES, add_to, at_least, load, reciprocal, store, total, zeros

LIFT_PRIOR = 0.5
"""a, above."""
INDEPENDENT_TERMS = 5.0
"""A unit's n terms are not independent, so their log lifts are divided by √(1 + n / this)."""
_TERMS_AT_ONCE = 8000


def count(units: Units, shares: Floats) -> Floats:
    """(terms, K), from each unit's `shares` of the subjects."""
    counts = lanes.table(units.bags.shape[1], shares.shape[1], np.float32)
    _count(*_arrays(units), _counted(units, shares), counts)
    return np.ascontiguousarray(counts[:, : shares.shape[1]])


def weigh(units: Units, counts: Floats, shares: Floats | None) -> Floats:
    """(units, K): the log lifts of each. `shares` are the units' own in `counts`, if any."""
    (rows, terms, weights), size = _arrays(units), counts.shape[1]
    own = _counted(units, np.zeros((len(rows) - 1, size)) if shares is None else shares)
    table, evidence = lanes.padded(counts, np.float32), lanes.table(len(own), size, np.float32)
    totals = lanes.padded(table.sum(axis=0, keepdims=True), np.float32)
    firsts = rows[units.runs]
    blocks = np.append(
        np.flatnonzero(np.diff(firsts[:-1] // _TERMS_AT_ONCE, prepend=-1)), units.n_runs
    )
    lifts = lanes.table(np.diff(firsts[blocks]).max(), size, np.float32)
    slots, latest = np.zeros(len(lifts), np.int64), np.full(len(counts), -1)
    for first, stop in pairwise(blocks.tolist()):
        runs = units.runs[first : stop + 1]
        n = _lifts(runs, rows, terms, weights, own, table, totals, LIFT_PRIOR, latest, slots, lifts)
        np.log(lifts[:n], out=lifts[:n])  # NumPy's is vectorised, and a kernel's is not.
        _add_up(runs[0], runs[-1], rows, weights, slots, lifts, INDEPENDENT_TERMS, evidence)
    return np.ascontiguousarray(evidence[:, :size])


def _arrays(units: Units) -> tuple[Ints, Ints, Floats]:
    bags = units.bags
    return bags.indptr.astype(np.int64), bags.indices.astype(np.int32, copy=False), bags.data


def _counted(units: Units, shares: Floats) -> Floats:
    counted = lanes.padded(shares, np.float32)
    counted *= units.originality[:, None]
    return counted


@kernel
def _count(rows: Ints, terms: Ints, weights: Floats, own: Floats, counts: Floats) -> None:
    for unit in range(len(own)):
        for k in range(0, own.shape[1], SINGLES):
            shares = load(own, unit, k)
            for at in range(rows[unit], rows[unit + 1]):
                add_to(counts, terms[at], k, shares * weights[at])


@kernel
def _lifts(
    runs: Ints,
    rows: Ints,
    terms: Ints,
    weights: Floats,
    own: Floats,
    counts: Floats,
    totals: Floats,
    prior: float,
    latest: Ints,
    slots: Ints,
    lifts: Floats,
) -> int:
    """Fill a row of `lifts` for each term of each run, and say how many. `slots` gets each use's
    row. `latest` holds -1 for each term, and does so again afterwards."""
    width, offset, n = counts.shape[1], rows[runs[0]], 0
    sizes = np.empty_like(totals)
    for run in range(len(runs) - 1):
        first = n
        for k in range(0, width, SINGLES):
            store(sizes, 0, k, load(totals, 0, k))
        for unit in range(runs[run], runs[run + 1]):
            size = 0.0
            for at in range(rows[unit], rows[unit + 1]):
                if latest[terms[at]] < 0:
                    latest[terms[at]], n = n, n + 1
                    for k in range(0, width, SINGLES):
                        store(lifts, n - 1, k, load(counts, terms[at], k))
                slots[at - offset], size = latest[terms[at]], size + weights[at]
                for k in range(0, width, SINGLES):
                    add_to(lifts, slots[at - offset], k, load(own, unit, k) * -weights[at])
            for k in range(0, width, SINGLES):
                add_to(sizes, 0, k, load(own, unit, k) * -size)
        for at in range(rows[runs[run]], rows[runs[run + 1]]):
            latest[terms[at]] = -1
        per_use = 1 / (_clear_rounding(sizes, 0) + 1e-9)
        for row in range(first, n):
            rate = _clear_rounding(lifts, row) * per_use
            for k in range(0, width, SINGLES):
                expected = load(sizes, 0, k) * rate + prior
                store(lifts, row, k, (load(lifts, row, k) + prior) * reciprocal(expected))
    return n


@inline_kernel
def _clear_rounding(counts: Floats, row: int) -> float:
    """Subtraction can leave a count just below 0. Returns the row's sum."""
    summed = zeros(counts)
    for k in range(0, counts.shape[1], SINGLES):
        store(counts, row, k, at_least(load(counts, row, k), zeros(counts)))
        summed = summed + load(counts, row, k)
    return total(summed)


@kernel
def _add_up(
    first: int,
    stop: int,
    rows: Ints,
    weights: Floats,
    slots: Ints,
    logs: Floats,
    independent: float,
    evidence: Floats,
) -> None:
    for unit in range(first, stop):
        for k in range(0, logs.shape[1], SINGLES):
            summed, size = zeros(logs), 0.0
            for at in range(rows[unit], rows[unit + 1]):
                summed = summed + load(logs, slots[at - rows[first]], k) * weights[at]
                size += weights[at]
            store(evidence, unit, k, summed * (1 + size / independent) ** -0.5)
