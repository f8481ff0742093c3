"""Following a stretch of text into a corrected version of its document."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from itertools import accumulate

_PIECE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\w+\s*|\W")
"""A word, or a character of a script that has no spaces."""
_LEAST_KEPT = 0.6
"""With less of its text left than this, a stretch no longer says the same."""


class Rewording:
    """The runs of text that two versions share."""

    def __init__(self, old: str, new: str) -> None:
        before, after = _PIECE.findall(old), _PIECE.findall(new)
        old_starts, new_starts = _starts(before), _starts(after)
        self._runs = [
            (old_starts[a], old_starts[a + size], new_starts[b] - old_starts[a])
            for a, b, size in SequenceMatcher(None, before, after).get_matching_blocks()
        ]

    def moved(self, start: int, stop: int) -> tuple[int, int] | None:
        """From the first of its characters that is still there to the last."""
        kept = [
            (max(first, start) + shift, min(end, stop) + shift)
            for first, end, shift in self._runs
            if max(first, start) < min(end, stop)
        ]
        shared = sum(end - first for first, end in kept)
        if not kept or shared < _LEAST_KEPT * max(stop - start, kept[-1][1] - kept[0][0]):
            return None
        return kept[0][0], kept[-1][1]


def _starts(pieces: list[str]) -> list[int]:
    return [0, *accumulate(map(len, pieces))]
