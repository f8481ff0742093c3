"""The words read so far, linked so that n(y) since any position takes a few steps to count."""

import numpy as np
from numpy.typing import ArrayLike

from rtm._core.arrays import Bools, Ints
from rtm._core.kernel import inline_kernel, kernel
from rtm.errors import InputError

UNKNOWN = -1
WORD, RANK, PREVIOUS, JUMP, KNOWN = range(5)
"""Columns of the links: the word's id; its earlier occurrences; the position of the latest one, or
-1; the position of one further back (Myers' skew-binary jumps); and the known words before it."""


class History:
    """A growing text. `links` has one row per word, and may have spare rows at the end."""

    def __init__(self, known: Bools) -> None:
        self._known = known
        self._latest = np.full(len(known), -1, np.int32)
        self.links = np.empty((0, 5), np.int32)
        self.length = 0

    def extend(self, word_ids: ArrayLike) -> None:
        words = as_words(word_ids, self._known)
        stop = self.length + len(words)
        if stop > len(self.links):
            self.links = np.resize(self.links, (max(stop, 2 * len(self.links)), 5))
        self.links[self.length : stop, WORD] = words
        _link(self.links, self._latest, self.length, stop)
        self.length = stop

    @property
    def words(self) -> Ints:
        return self.links[: self.length, WORD]


def as_words(word_ids: ArrayLike, known: Bools) -> Ints:
    """Checked ids, with `UNKNOWN` for any that the model does not have."""
    ids = np.asarray(word_ids)
    if ids.ndim != 1 or (ids.size and ids.dtype.kind not in "iu"):
        raise InputError("Give the words as one list of whole-number word ids.")
    ids = ids.astype(np.int64)
    inside = (ids >= 0) & (ids < len(known))
    return np.where(inside & known[ids * inside], ids, UNKNOWN)


@kernel
def _link(links: Ints, latest: Ints, first: int, stop: int) -> None:
    for t in range(first, stop):
        word = links[t, WORD]
        links[t, KNOWN] = links[t - 1, KNOWN] + (links[t - 1, WORD] != UNKNOWN) if t else 0
        links[t, RANK], links[t, PREVIOUS], links[t, JUMP] = 0, -1, -1
        if word == UNKNOWN:
            continue
        previous, latest[word] = latest[word], t
        if previous < 0:
            continue
        links[t, RANK] = links[previous, RANK] + 1
        links[t, PREVIOUS] = links[t, JUMP] = previous
        near = links[previous, JUMP]
        far = links[near, JUMP] if near >= 0 else -1
        if far >= 0 and links[previous, RANK] + links[far, RANK] == 2 * links[near, RANK]:
            links[t, JUMP] = far


@inline_kernel
def earliest_since(links: Ints, at: int, start: int) -> int:
    """The first occurrence, from `start` on, of the word at position `at`."""
    while links[at, PREVIOUS] >= start:
        at = links[at, JUMP] if links[at, JUMP] >= start else links[at, PREVIOUS]
    return at
