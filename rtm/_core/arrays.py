"""The array types that pass between modules, and ways to index and number with them."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def starts_of(lengths: Ints | list[int]) -> Ints:
    """Offsets of consecutive runs with these lengths, with the total as the last entry."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def ranges(starts: Ints, stops: Ints) -> Ints:
    """`arange(start, stop)` for each pair, joined."""
    lengths = stops - starts
    offsets = starts_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def distinct(*arrays: Ints) -> Ints:
    """Their values in order, each once. `np.unique` hashes them, up to 100 times more slowly."""
    values = np.sort(np.concatenate(arrays))
    return np.concatenate((values[:1], values[1:][values[1:] != values[:-1]]))


def largest(values: Floats, n: int) -> Ints:
    """The indices of the `n` largest, from the largest down. Of equals, the first comes first."""
    least = -np.partition(-values, n)[n] if 0 <= n < len(values) else -np.inf
    close = np.flatnonzero(~(values < least))
    return close[np.argsort(-values[close], kind="stable")[:n]]


def number_distinct(items: Iterable[str]) -> tuple[Ints, list[str]]:
    """Each item's index among the distinct items, and those in order of first appearance."""
    ids: defaultdict[str, int] = defaultdict(count().__next__)
    return np.fromiter(map(ids.__getitem__, items), np.int32), list(ids)
