"""Cut documents into passages, which models treat as documents."""

import numpy as np

from rtm._core.arrays import Ints
from rtm._core.kernel import kernel
from rtm.text.breaks import Break

_SENTENCE = int(Break.SENTENCE)


def automatic_length(n_tokens: int, units: str) -> int:
    """A long paragraph, or less where that would leave a small text with under a dozen passages."""
    shortest = 30 if units == "words" else 100
    return min(max(n_tokens // 12, shortest), 150)


def cut_passages(breaks: Ints, document_starts: Ints, length: int) -> tuple[Ints, Ints]:
    """`Corpus.passage_starts` and `Corpus.document_passages`. A length of 0 cuts nothing."""
    if not length:
        return document_starts, np.arange(len(document_starts))
    starts = np.empty(len(breaks) // ((length + 1) // 2) + len(document_starts), np.int64)
    document_passages = np.empty(len(document_starts), np.int64)
    _cut(breaks, document_starts, length, starts, document_passages)
    return starts[: document_passages[-1] + 1].copy(), document_passages


@kernel
def _cut(
    breaks: Ints, document_starts: Ints, length: int, starts: Ints, document_passages: Ints
) -> None:
    """Cut at the strongest break within half a length of the ideal place, the nearest of equals.

    Where no sentence ends there, look on to three lengths before cutting inside one.
    """
    count, half = 0, (length + 1) // 2
    for document in range(len(document_starts) - 1):
        document_passages[document] = count
        start, stop = document_starts[document], document_starts[document + 1]
        while True:
            starts[count] = start
            count += 1
            ideal = best = start + length
            if ideal + half > stop:
                break
            for at in range(start + half, min(start + 3 * length, stop - half) + 1):
                if at > ideal + half:
                    if breaks[best] >= _SENTENCE:
                        break
                    if breaks[at] < _SENTENCE:
                        continue
                if breaks[at] > breaks[best] or (
                    breaks[at] == breaks[best] and abs(at - ideal) < abs(best - ideal)
                ):
                    best = at
            if breaks[best] < _SENTENCE and stop - start <= 3 * length:
                break
            start = best
    document_passages[-1] = count
    starts[count] = document_starts[-1]
