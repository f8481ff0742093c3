"""The order in which Re-Pair reads documents, which decides its ties."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rtm._core.arrays import Ints, starts_of
from rtm._core.kernel import kernel
from rtm._core.memo import remembered
from rtm.corpus import Corpus


class ReadingOrder:
    """Documents sorted by their text, so that the order of files and rows does not matter.

    Grammars of the first release read them as they were listed, which is `is_sorted=False`.
    """

    def __init__(self, corpus: Corpus, is_sorted: bool) -> None:
        self._order = _by_text(corpus) if is_sorted else np.arange(len(corpus))
        self._starts = corpus.kept.document_starts.astype(np.int64)

    def as_read(self, values: NDArray[Any]) -> NDArray[Any]:
        """A value for each position of `corpus.kept`, in reading order."""
        return _joined(values, self._starts, self._order)

    def as_listed(self, values: NDArray[Any]) -> NDArray[Any]:
        """The inverse of `as_read`."""
        starts = starts_of(np.diff(self._starts)[self._order])
        return _joined(values, starts, np.argsort(self._order))


@remembered
def _by_text(corpus: Corpus) -> Ints:
    texts = [document.text for document in corpus.documents]
    return np.array(sorted(range(len(texts)), key=texts.__getitem__), int)


@kernel
def _joined(values: NDArray[Any], starts: Ints, parts: Ints) -> NDArray[Any]:
    """`values[starts[part]:starts[part + 1]]` for each of the parts."""
    joined, at = np.empty_like(values), 0
    for part in parts:
        for position in range(starts[part], starts[part + 1]):
            joined[at] = values[position]
            at += 1
    return joined
