"""What a method says of each place, whichever method it is."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from filters.segmentation import Reason, Segmentation, Segmentations
from filters.segmentation.results import reasons_at
from filters.texttiling import Tiling
from rtm._core.arrays import Floats, Ints

_WORDING = {
    Reason.WORDS: "the words change",
    Reason.MEANING: "the meaning shifts",
    Reason.STYLE: "the small words change, as with a new tense or person",
    Reason.SUBJECT: "the sentence uses words or ideas that recur in the text, or that open it",
    Reason.INTRODUCTION: "an introduction may end here",
    Reason.WORDING: "words such as “now”, “next” or “thank you” stand here or nearby",
    Reason.PARAGRAPH: "a paragraph begins",
    Reason.HEADING: "a heading stands here",
    Reason.PAUSE: "there is a pause",
    Reason.SPEAKERS: "other people take over",
    Reason.QUESTION: "a question or an interviewer's prompt begins",
    Reason.LULL: "short replies give way to fuller talk",
}


class Curve(NamedTuple):
    """Named values, such as "probability", at some tokens. They are 0 at the others."""

    tokens: Ints
    values: dict[str, Floats]
    """The values that decide the boundaries come first."""
    valleys: dict[int, int]
    """For each of TextTiling's boundaries, the index of the gap from which it moved."""
    reasons: Ints | None = None
    """The default method's `Reason` bits at each token."""

    @classmethod
    def of(cls, found: Segmentation | Segmentations | Tiling) -> Curve:
        if isinstance(found, Tiling):
            valleys = dict(zip(found.edges[1:-1].tolist(), found.valleys.tolist(), strict=True))
            return cls(found.gaps, {"depth": found.depth, "similarity": found.similarity}, valleys)
        filtered = {} if found.filtered is None else {"filtered": found.filtered}
        return cls(found.places, {"probability": found.probability} | filtered, {}, found.reasons)

    @property
    def main(self) -> str:
        return next(iter(self.values))

    def between(self, name: str, first: int, stop: int) -> Floats:
        part = slice(*np.searchsorted(self.tokens, (first, stop)))
        dense = np.zeros(stop - first)
        dense[self.tokens[part] - first] = self.values[name][part]
        return dense

    def reasons_at(self, token: int) -> list[str] | None:
        """What speaks for a change at this token, in words. None if the method gives no reasons."""
        if self.reasons is None:
            return None
        return [_WORDING[reason] for reason in reasons_at(self.tokens, self.reasons, token)]

    def behind(self, boundaries: Ints) -> Floats:
        """The main value that speaks for each of these rising tokens."""
        first, main = int(boundaries[0]), self.values[self.main]
        values = self.between(self.main, first, int(boundaries[-1]) + 1)[boundaries - first]
        for token, gap in self.valleys.items():
            values[slice(*np.searchsorted(boundaries, (token, token + 1)))] = main[gap]
        return values
