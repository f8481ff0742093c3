"""Choosing which of too many topics to merge.

Started with just enough topics, training often ends with one that holds two themes while two share
another, and no small step leads out. With spare topics each theme finds one of its own, and the
halves of a split theme are the cheapest to put together.
"""

import math
from collections.abc import Iterator

import numpy as np

from rtm._core import threads
from rtm._core.arrays import Bools, Floats, Ints
from rtm._core.kernel import inline_kernel, kernel

_NEGLIGIBLE = 0.3
_PARTS = 8


def merge_plan(
    passage_counts: Floats,
    word_counts: Floats,
    n_wanted: int,
    reluctance: Ints | None = None,
    most_members: float = math.inf,
) -> Ints:
    """For each topic, a column of the two tables, the number of the merged topic that it joins.

    Pairs whose `reluctance` adds up to less go first, whatever they lose. Among equals, those go
    last that would join more than `most_members` topics.
    """
    counts = np.concatenate([passage_counts, word_counts])
    totals = word_counts.sum(axis=0, dtype=np.float64)
    leader = np.arange(len(totals))
    alive = leader.copy()
    reluctance = np.zeros_like(leader) if reluctance is None else reluctance.copy()
    known = np.zeros((len(totals), len(totals)))
    is_new = np.ones(len(totals), bool)
    while excess := len(alive) - n_wanted:
        known = np.where(is_new[:, None] | is_new, merge_losses(counts, totals, is_new), known)
        losses, is_new[:] = known.copy(), False
        members = np.bincount(leader, minlength=len(leader))
        losses += (members[:, None] + members > most_members) * (np.ptp(losses) + 1)
        losses += (reluctance[:, None] + reluctance) * (np.ptp(losses) + 1)
        # Losses are found again after a third of the merges, or when a merged topic comes up.
        for pair in cheapest_merges(losses[np.ix_(alive, alive)], math.ceil(excess / 3)):
            kept, gone = alive[list(pair)]
            leader[leader == gone] = kept
            is_new[kept] = True
            reluctance[kept] = max(reluctance[kept], reluctance[gone])
            for table in (counts, totals):
                table[..., kept] += table[..., gone]
                table[..., gone] = 0
        alive = np.unique(leader)
    return np.searchsorted(alive, leader)


def cheapest_merges(losses: Floats, n: int) -> Iterator[tuple[int, int]]:
    """The `n` pairs i < j that lose least, but for those that share a topic with a cheaper one."""
    a, b = np.triu_indices(len(losses), 1)
    touched: set[int] = set()
    for at in np.argsort(losses[a, b], kind="stable")[:n]:
        if touched.isdisjoint(pair := (int(a[at]), int(b[at]))):
            touched.update(pair)
            yield pair


def merge_losses(counts: Floats, totals: Floats, is_wanted: Bools | None = None) -> Floats:
    """[i, j], i < j: what a merge takes from Σ n log p(topic | passage) p(word | topic).

    It is 0 unless i or j is wanted.
    """
    is_wanted = np.ones(len(totals), bool) if is_wanted is None else is_wanted
    order, n_wanted = np.argsort(~is_wanted, kind="stable"), int(is_wanted.sum())

    def mixing(rows: Floats) -> Floats:
        sums = np.zeros((len(totals), len(totals)))
        _add_mixing(rows, order, n_wanted, sums)
        return np.triu(sums + sums.T)

    parts = threads.run(mixing, np.array_split(counts, _PARTS))
    return mixing(totals[None].astype(np.float32)) - sum(parts)


@kernel
def _add_mixing(counts: Floats, order: Ints, n_wanted: int, sums: Floats) -> None:
    """For each two counts a and b of a row, (a + b) log(a + b) − a log a − b log b.

    a is in one of the first `n_wanted` columns of `order`, and b in a later one.
    """
    held = np.empty(counts.shape[1], np.int64)
    own = np.empty(counts.shape[1])
    for row in range(len(counts)):
        n_first = _list_held(counts, row, order, 0, n_wanted, held, 0)
        if not n_first:
            continue
        n_held = _list_held(counts, row, order, n_wanted, len(order), held, n_first)
        for a in range(n_held):
            own[a] = _x_log_x(counts[row, held[a]])
        for a in range(n_first):
            for b in range(a + 1, n_held):
                both = _x_log_x(counts[row, held[a]] + counts[row, held[b]])
                sums[held[a], held[b]] += both - own[a] - own[b]


@inline_kernel
def _list_held(
    counts: Floats, row: int, order: Ints, first: int, stop: int, held: Ints, n_held: int
) -> int:
    """Add to `held` those of the columns `order[first:stop]` that count. Returns its new length."""
    for at in range(first, stop):
        held[n_held] = order[at]
        n_held += counts[row, order[at]] > _NEGLIGIBLE
    return n_held


@inline_kernel
def _x_log_x(x: float) -> float:
    return x * math.log(x)
