"""Rules that are already known, applied to a text."""

import numpy as np

from rtm._core.arrays import Bools, Ints
from rtm._core.kernel import inline_kernel, kernel
from rtm.grammar.merger import NEVER

_NONE = -1


def find_joins(words: Ints, barriers: Bools, rules: Ints, lengths: Ints) -> Ints:
    """Apply each rule in turn, left to right. Returns what `Grammar.joins` holds."""
    n = len(words)
    order = np.lexsort((rules[:, 1], rules[:, 0]))
    by_left = np.searchsorted(rules[order, 0], np.arange(len(lengths) + 1))
    lookup = np.column_stack((rules[order, 1], order)).astype(np.int32)
    meeting = np.full((n + 1, 2), _NONE, np.int32)
    open_gaps = np.flatnonzero(~barriers)
    meeting[open_gaps, 0], meeting[open_gaps, 1] = words[open_gaps - 1], words[open_gaps]
    joins = np.full(n, NEVER, np.int32)
    queues = np.full((len(rules), 2), _NONE, np.int32)
    entries = np.empty((3 * n, 2), np.int32)
    _apply(rules, lengths, by_left, lookup, meeting, queues, entries, joins)
    return joins


def compress(words: Ints, joins: Ints, n_words: int) -> tuple[Ints, Ints]:
    """The symbols of the compressed text, and where each starts."""
    symbols, positions = np.empty(len(words), np.int32), np.empty(len(words) + 1, np.int32)
    n = _read_symbols(np.ascontiguousarray(words, np.int32), joins, n_words, symbols, positions)
    return symbols[:n].copy(), positions[:n].copy()


@kernel
def _read_symbols(words: Ints, joins: Ints, n_words: int, symbols: Ints, positions: Ints) -> int:
    """A stretch of joined words is the symbol of the last rule that joined any two of them."""
    n = symbol = 0
    for p in range(len(words)):
        begins = joins[p] == NEVER
        positions[n] = p
        n += begins
        symbol = words[p] if begins else max(symbol, n_words + joins[p])
        symbols[n - 1] = symbol
    return n


@kernel
def _apply(
    rules: Ints,
    lengths: Ints,
    by_left: Ints,
    lookup: Ints,
    meeting: Ints,
    queues: Ints,
    entries: Ints,
    joins: Ints,
) -> None:
    """`meeting[p]` is the two symbols at an open gap. Each rule queues its gaps in text order."""
    n_words = len(lengths) - len(rules)
    n_entries = 0
    for p in range(len(joins)):
        n_entries = _enqueue(p, meeting, by_left, lookup, queues, entries, n_entries)
    for rule in range(len(rules)):
        left, right = rules[rule, 0], rules[rule, 1]
        entry = queues[rule, 0]
        while entry != _NONE:
            p, entry = entries[entry, 0], entries[entry, 1]
            if meeting[p, 0] == left and meeting[p, 1] == right:
                joins[p] = rule
                for side in range(2):
                    q = p - lengths[left] if side else p + lengths[right]
                    if meeting[q, side] != _NONE:
                        meeting[q, side] = n_words + rule
                    n_entries = _enqueue(q, meeting, by_left, lookup, queues, entries, n_entries)


@inline_kernel
def _enqueue(
    p: int, meeting: Ints, by_left: Ints, lookup: Ints, queues: Ints, entries: Ints, n_entries: int
) -> int:
    """Queue gap `p` for the rule that closes it, if there is one."""
    left, right = meeting[p, 0], meeting[p, 1]
    if left == _NONE:
        return n_entries
    low, high = by_left[left], by_left[left + 1]
    while low < high:
        middle = (low + high) // 2
        if lookup[middle, 0] < right:
            low = middle + 1
        else:
            high = middle
    if low == by_left[left + 1] or lookup[low, 0] != right:
        return n_entries
    rule = lookup[low, 1]
    entries[n_entries, 0], entries[n_entries, 1] = p, _NONE
    if queues[rule, 0] == _NONE:
        queues[rule, 0] = n_entries
    else:
        entries[queues[rule, 1], 1] = n_entries
    queues[rule, 1] = n_entries
    return n_entries + 1
