"""The order in which Re-Pair reads documents, which decides its ties."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rtm._core.arrays import Ints, starts_of
from rtm._core.kernel import kernel
from rtm.corpus import Corpus


class ReadingOrder:
    """Documents sorted by their text, so that the order of files and rows does not matter.

    Grammars of the first release read them as they were listed, which is `is_sorted=False`.
    """

    def __init__(self, corpus: Corpus, is_sorted: bool) -> None:
        texts = [document.text for document in corpus.documents]
        places = range(len(texts))
        self._order = np.array(sorted(places, key=texts.__getitem__) if is_sorted else places, int)
        self._starts = corpus.kept.document_starts.astype(np.int64)

    def as_read(self, values: NDArray[Any]) -> NDArray[Any]:
        """A value for each position of `corpus.kept`, in reading order."""
        return _joined(values, self._starts, self._order)

    def as_listed(self, values: NDArray[Any]) -> NDArray[Any]:
        """The inverse of `as_read`."""
        starts = starts_of(np.diff(self._starts)[self._order])
        return _joined(values, starts, np.argsort(self._order))


@kernel
def _joined(values: NDArray[Any], starts: Ints, parts: Ints) -> NDArray[Any]:
    """`values[starts[part]:starts[part + 1]]` for each of the parts."""
    joined, at = np.empty_like(values), 0
    for part in parts:
        for position in range(starts[part], starts[part + 1]):
            joined[at] = values[position]
            at += 1
    return joined
