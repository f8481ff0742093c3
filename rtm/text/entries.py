"""Words and phrases that somebody listed, and where they stand in a text."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Ints
from rtm.text.breaks import Break
from rtm.text.tokens import Tokens


class Entry(NamedTuple):
    forms: tuple[str, ...]
    strongest: Break
    """The strongest break that a use may hold."""


class Uses(NamedTuple):
    firsts: Ints
    stops: Ints


def as_entries(
    typed: Tokens, plain: Break = Break.CLAUSE, punctuated: Break = Break.PARAGRAPH
) -> list[Entry]:
    """One for each text. "Dr. No" holds a full stop that may have been taken to end a sentence."""
    return [
        Entry(
            tuple(typed.forms[form] for form in typed.form[first:stop]),
            punctuated if typed.breaks[first + 1 : stop].any() else plain,
        )
        for first, stop in pairwise(typed.document_starts.tolist())
    ]


def locate(
    entries: Sequence[Entry], ids: Ints, breaks: Ints, known: Mapping[str, int], by_spelling: bool
) -> list[Uses]:
    """Each entry's uses among tokens with these `ids`, which `known` gives for a form.

    With `by_spelling`, the text may be cut into other words than the entry is, as happens to
    unspaced text in and out of its sentence.
    """

    def openings(rest: Sequence[str]) -> Iterator[tuple[int, Sequence[str]]]:
        """The id of each word that could come next, with what would be left to match."""
        for size in range(1, (len(rest) if by_spelling else min(len(rest), 1)) + 1):
            if (piece := "".join(rest[:size])) in known:
                yield known[piece], rest[size:]

    wanted = ["".join(entry.forms) if by_spelling else entry.forms for entry in entries]
    # One pass over the text serves a list of any length.
    first_words = [word for rest in wanted for word, _ in openings(rest)]
    starts = np.flatnonzero(np.isin(ids, first_words))
    starts = starts[np.argsort(ids[starts], kind="stable")]
    start_ids = ids[starts]

    def uses_of(whole: Sequence[str], strongest: Break) -> Uses:
        found = [np.zeros((2, 0), np.int64)]
        partial = [
            (starts[slice(*np.searchsorted(start_ids, [word, word + 1]))], 1, rest)
            for word, rest in openings(whole)
        ]
        while partial:
            firsts, length, rest = partial.pop()
            if not rest:
                found.append(np.stack((firsts, firsts + length)))
            firsts = firsts[firsts + length < len(ids)]
            firsts = firsts[breaks[firsts + length] <= strongest]
            for word, left in openings(rest):
                if len(going_on := firsts[ids[firsts + length] == word]):
                    partial.append((going_on, length + 1, left))
        return Uses(*np.unique(np.concatenate(found, axis=1), axis=1))

    return [uses_of(whole, entry.strongest) for whole, entry in zip(wanted, entries, strict=True)]
