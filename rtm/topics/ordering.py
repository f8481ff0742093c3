"""An order for words and passages that follows from their content alone.

Training visits passages in turn and draws random numbers for them, so their order decides the
result. In this order, the same texts give the same topics however their files or rows were listed.
"""

from dataclasses import replace
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from rtm._core.arrays import Floats, Ints, ranges, starts_of
from rtm._core.memo import lazy_property, remembered
from rtm.corpus import REMOVED, Corpus
from rtm.errors import InputError
from rtm.topics.fitting import Fit
from rtm.topics.leading_words import LeadingWords
from rtm.topics.pairs import Pairs, count_pairs

# 2⁶⁴ over the golden ratio, which is odd.
_STIRRER = np.uint64(0x9E3779B97F4A7C15)


@remembered
def alphabetical_ranks(corpus: Corpus) -> Ints:
    """Each word's place in the sorted vocabulary."""
    vocabulary = corpus.vocabulary
    return np.argsort(sorted(range(len(vocabulary)), key=vocabulary.__getitem__))


class OrderedText:
    """A corpus's pairs, renumbered: words commonest first, and passages by their fingerprints.

    Words that are not modelled and empty passages are left out.
    """

    def __init__(self, corpus: Corpus, pairs: Pairs) -> None:
        self.corpus = corpus
        sizes = pairs.symbol_sizes
        self.modelled = sizes > 0
        self.words = np.lexsort((alphabetical_ranks(corpus), -sizes))[: pairs.n_distinct]
        """Each word's id in the corpus."""
        # The extra entry is the one that REMOVED indexes.
        self._numbers = np.full(len(sizes) + 1, REMOVED, np.int32)
        self._numbers[self.words] = np.arange(len(self.words))
        counts = self._renumbered(pairs)
        filled = np.flatnonzero(np.diff(counts.indptr))
        self.passages = filled[np.argsort(self.fingerprints(counts)[filled], kind="stable")]
        """Each passage's index in the corpus."""
        self.pairs = Pairs.of(counts[self.passages])

    @lazy_property
    def spellings(self) -> list[str]:
        return [self.corpus.vocabulary[word] for word in self.words.tolist()]

    def numbers(self, word_ids: Ints) -> Ints:
        """The corpus's ids as they are numbered here: `REMOVED` for a word that is not modelled."""
        return self._numbers[word_ids]

    def counts_in(self, corpus: Corpus, starts: Ints, stops: Ints) -> csr_array:
        """(spans, words), for the tokens `starts[i]:stops[i]` of any corpus in this vocabulary."""
        words = corpus.token_word[ranges(starts, stops)]
        return self._renumbered(count_pairs(words, starts_of(stops - starts), len(self.modelled)))

    def _renumbered(self, pairs: Pairs) -> csr_array:
        numbers = self._numbers[pairs.symbols]
        counts = np.where(numbers == REMOVED, 0, pairs.counts)
        matrix = Pairs(pairs.passage_starts, numbers.clip(0), counts, len(self.words)).matrix()
        matrix.eliminate_zeros()
        matrix.sort_indices()
        return matrix

    def fingerprints(self, counts: csr_array) -> Ints:
        """The sum of the hashes of each row's words, modulo 2⁶⁴. No other row bears on it."""
        sums = np.zeros(counts.nnz + 1, np.uint64)
        np.cumsum(self._hashes[counts.indices] * counts.data.astype(np.uint64), out=sums[1:])
        return np.diff(sums[counts.indptr])

    @lazy_property
    def _hashes(self) -> Ints:
        """Each word's CRC, stirred so that sums of different words differ."""
        crcs = (crc32(word.encode(errors="replace")) for word in self.spellings)
        hashes = np.fromiter(crcs, np.uint64, len(self.words)) * _STIRRER
        return (hashes ^ hashes >> np.uint64(32)) * _STIRRER

    def counts_of(self, topics: LeadingWords) -> Floats:
        """(words, topics): topics of any corpus, scaled to hold as many words as this text."""
        counts = topics.in_words_of(self.corpus)[:, self.words].toarray().T
        if not counts.any():
            raise InputError("The earlier topics share no word with this text, so start afresh.")
        return counts * float(self.pairs.passage_lengths.sum() / counts.sum(dtype=np.float64))

    def by_word_id(self, table: NDArray[Any]) -> NDArray[Any]:
        """A table with a row for each word, with its rows in the corpus's order."""
        return _scattered(table, self.words, len(self.corpus.vocabulary))

    def restored(self, fit: Fit) -> Fit:
        """A fit of `pairs`, with its rows in the corpus's order."""
        by_passage = _scattered(fit.passage_counts, self.passages, self.corpus.n_passages)
        return replace(fit, passage_counts=by_passage, word_counts=self.by_word_id(fit.word_counts))


def _scattered(table: NDArray[Any], rows: Ints, n_rows: int) -> NDArray[Any]:
    whole = np.zeros((n_rows, table.shape[1]), table.dtype)
    whole[rows] = table
    return whole
