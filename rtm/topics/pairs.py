"""The distinct (passage, symbol) pairs of a text: the paper's N and N*, of sizes M and M*."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Self, TypeVar

import numpy as np
from scipy.sparse import csr_array

from rtm._core import threads
from rtm._core.arrays import Floats, Ints, starts_of
from rtm._core.kernel import kernel
from rtm._core.memo import lazy_property

Result = TypeVar("Result")

# A block of fewer pairs is not worth handing to a thread.
_SMALLEST_BLOCK = 25_000
_MOST_GROUPS = 16


@dataclass(frozen=True)
class Pairs:
    """Pairs in order of passage."""

    passage_starts: Ints
    symbols: Ints
    counts: Floats
    n_symbols: int

    @classmethod
    def of(cls, matrix: csr_array) -> Self:
        """From counts, as (passages, symbols)."""
        starts, symbols = matrix.indptr.astype(np.int64), np.asarray(matrix.indices, np.int32)
        return cls(starts, symbols, np.asarray(matrix.data, np.float32), matrix.shape[1])

    def __len__(self) -> int:
        return len(self.symbols)

    def matrix(self) -> csr_array:
        """The counts, as (passages, symbols). It shares the pairs' memory."""
        starts = self.passage_starts.astype(np.int32)
        return csr_array((self.counts, self.symbols, starts), (self.n_passages, self.n_symbols))

    @property
    def n_passages(self) -> int:
        return len(self.passage_starts) - 1

    @lazy_property
    def passages(self) -> Ints:
        return np.repeat(np.arange(self.n_passages, dtype=np.int32), np.diff(self.passage_starts))

    @lazy_property
    def passage_lengths(self) -> Floats:
        return np.bincount(self.passages, self.counts, self.n_passages).astype(np.float64)

    @lazy_property
    def symbol_sizes(self) -> Ints:
        """The number of passages that hold each symbol."""
        return np.bincount(self.symbols, minlength=self.n_symbols)

    @lazy_property
    def n_distinct(self) -> int:
        return int(np.count_nonzero(self.symbol_sizes))


def count_pairs(symbols: Ints, passage_starts: Ints, n_symbols: int) -> Pairs:
    """Count each symbol in each passage. Negative symbols are left out."""
    starts = np.zeros(len(passage_starts), np.int64)
    distinct = np.empty(len(symbols), np.int32)
    counts = np.zeros(len(symbols), np.float32)
    _count(
        np.require(symbols, np.int32, ["C", "W"]),
        np.require(passage_starts, np.int64, ["C", "W"]),
        np.full(n_symbols, -1),
        starts,
        distinct,
        counts,
    )
    return Pairs(starts, distinct[: starts[-1]], counts[: starts[-1]], n_symbols)


@kernel
def _count(
    symbols: Ints, passage_starts: Ints, latest: Ints, starts: Ints, distinct: Ints, counts: Floats
) -> None:
    n_pairs = 0
    for passage in range(len(passage_starts) - 1):
        for position in range(passage_starts[passage], passage_starts[passage + 1]):
            symbol = symbols[position]
            if symbol < 0:
                continue
            if latest[symbol] < starts[passage]:
                latest[symbol] = n_pairs
                distinct[n_pairs] = symbol
                n_pairs += 1
            counts[latest[symbol]] += 1
        starts[passage + 1] = n_pairs


class Blocks:
    """Pairs in a grid of passage groups by symbol groups.

    Blocks on one diagonal share no passage and no symbol, so threads can update the same count
    tables without locks. The grid depends on the data alone, and so does the result.
    """

    def __init__(self, pairs: Pairs, order: Ints) -> None:
        """Within each block, passages come in this order."""
        self.n_groups = n = _group_count(len(pairs))
        symbol_group = starts_of(pairs.symbol_sizes)[:-1] * n // max(len(pairs), 1)
        starts = np.zeros(n * n + 1, np.int64)
        self.passages = np.empty(len(pairs), np.int32)
        self.symbols = np.empty(len(pairs), np.int32)
        self.counts = np.empty(len(pairs), np.float32)
        _deal(
            order,
            pairs.passage_starts,
            pairs.symbols,
            pairs.counts,
            symbol_group,
            n,
            starts,
            self.passages,
            self.symbols,
            self.counts,
        )
        self.slices = [slice(*ends) for ends in pairwise(starts.tolist())]

    def __len__(self) -> int:
        return len(self.symbols)

    def diagonal(self, shift: int, visit: Callable[[slice], Result]) -> list[Result]:
        """Visit the blocks of one diagonal side by side. `n_groups` shifts cover every pair."""
        n = self.n_groups
        blocks = [(group + shift) % n * n + group for group in range(n)]
        return threads.run(visit, [self.slices[block] for block in blocks])

    def each(self, visit: Callable[[slice], Result]) -> list[Result]:
        """Visit every block, a diagonal at a time."""
        return [done for shift in range(self.n_groups) for done in self.diagonal(shift, visit)]


def _group_count(n_pairs: int) -> int:
    n = 1
    while n < _MOST_GROUPS and n_pairs >= (2 * n) ** 2 * _SMALLEST_BLOCK:
        n *= 2
    return n


@kernel
def _deal(
    order: Ints,
    passage_starts: Ints,
    symbols: Ints,
    counts: Floats,
    symbol_group: Ints,
    n_groups: int,
    starts: Ints,
    dealt_passages: Ints,
    dealt_symbols: Ints,
    dealt_counts: Floats,
) -> None:
    """A counting sort by block. Passages take the groups in turn."""
    for turn in range(len(order)):
        passage, row = order[turn], turn % n_groups * n_groups
        for pair in range(passage_starts[passage], passage_starts[passage + 1]):
            starts[row + symbol_group[symbols[pair]]] += 1
    for block in range(1, len(starts)):
        starts[block] += starts[block - 1]
    for turn in range(len(order) - 1, -1, -1):
        passage, row = order[turn], turn % n_groups * n_groups
        for pair in range(passage_starts[passage + 1] - 1, passage_starts[passage] - 1, -1):
            block = row + symbol_group[symbols[pair]]
            starts[block] -= 1
            dealt_passages[starts[block]] = passage
            dealt_symbols[starts[block]] = symbols[pair]
            dealt_counts[starts[block]] = counts[pair]
