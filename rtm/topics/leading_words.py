"""Topics as short lists of words with counts, which need no corpus and fit any."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from rtm._core import integrity
from rtm._core.arrays import Floats, Ints
from rtm.corpus import REMOVED, Corpus
from rtm.storable import storable

_NEGLIGIBLE = 0.01


@storable
@dataclass(frozen=True, eq=False, repr=False)
class LeadingWords:
    """Topic `k` holds the words `ids[starts[k]:starts[k + 1]]`, so many times each."""

    spellings: list[str]
    starts: Ints
    ids: Ints
    counts: Floats

    @classmethod
    def of(cls, topics: Floats | csr_array, vocabulary: list[str], n: int) -> Self:
        """From (topics, words) counts: each topic's `n` commonest words, and any tied with them."""
        table = leading(topics, n)
        held = sorted(np.unique(table.indices).tolist(), key=vocabulary.__getitem__)
        return cls._of_columns(table, vocabulary, held)

    @classmethod
    def _of_columns(cls, table: csr_array, vocabulary: list[str], words: list[int]) -> Self:
        table = table[:, words].sorted_indices()
        starts, ids = table.indptr.astype(np.int64), table.indices.astype(np.int32)
        return cls([vocabulary[word] for word in words], starts, ids, table.data)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def is_consistent(self) -> bool:
        return (
            integrity.are_all(self.spellings, str)
            and integrity.are_starts(self.starts, len(self), len(self.ids))
            and integrity.are_indices(self.ids, (len(self.ids),), len(self.spellings))
            and integrity.are_amounts(self.counts, (len(self.ids),))
        )

    def found_in(self, corpus: Corpus) -> Self:
        """Without the words that a text no longer holds, which may be those of a removed file."""
        forms = corpus.form_index.keys()
        is_written = np.array([set(word.split()) <= forms for word in self.spellings], np.bool_)
        kept = np.flatnonzero(is_written | (word_ids(corpus, self.spellings) != REMOVED))
        table = csr_array((self.counts, self.ids, self.starts), (len(self), len(self.spellings)))
        return self._of_columns(table, self.spellings, kept.tolist())

    def in_words_of(self, corpus: Corpus) -> csr_array:
        """(topics, `corpus.vocabulary`). Words that it lacks go, and any that it merges add up."""
        words = word_ids(corpus, self.spellings)[self.ids]
        topics = np.repeat(np.arange(len(self)), np.diff(self.starts))
        known = words != REMOVED
        cells = self.counts[known], (topics[known], words[known])
        return csr_array(cells, (len(self), len(corpus.vocabulary)))


def leading(topics: Floats | csr_array, n: int) -> csr_array:
    """Only each row's `n` largest counts, and any tied with them."""
    table = csr_array(topics, dtype=np.float32)
    least = np.full(table.shape[0], _NEGLIGIBLE, np.float32)
    for row in np.flatnonzero(np.diff(table.indptr) > n):
        counts = table.data[table.indptr[row] : table.indptr[row + 1]]
        least[row] = max(np.partition(counts, -n)[-n], _NEGLIGIBLE)
    cells = np.flatnonzero(table.data >= np.repeat(least, np.diff(table.indptr)))
    starts = np.searchsorted(cells, table.indptr).astype(np.int32)
    return csr_array((table.data[cells], table.indices[cells], starts), table.shape)


def word_ids(corpus: Corpus, spellings: list[str]) -> Ints:
    """Words of another corpus's vocabulary in this one's, by spelling or else by stem."""
    ids = np.array([corpus.word_index.get(word, REMOVED) for word in spellings], np.int32)
    if len(unknown := np.flatnonzero(ids == REMOVED)):
        tokens = Corpus.from_tokens([[spellings[at] for at in unknown.tolist()]])
        ids[unknown] = corpus.encode(tokens).token_word
    return ids
