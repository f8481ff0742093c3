"""An order for words and passages that follows from their content alone.

Training visits passages in turn and draws random numbers for them, so their order decides the
result. In this order, the same texts give the same topics however their files or rows were listed.
"""

from dataclasses import replace
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm.corpus import REMOVED, Corpus
from rtm.errors import InputError
from rtm.topics.fitting import Fit
from rtm.topics.leading_words import LeadingWords
from rtm.topics.pairs import Pairs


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
        pairs = replace(pairs, symbols=self._numbers[pairs.symbols], n_symbols=len(self.words))
        filled = np.flatnonzero(np.diff(pairs.passage_starts))
        self.passages = filled[
            np.argsort(_fingerprints(pairs, filled, self.spellings), kind="stable")
        ]
        """Each passage's index in the corpus."""
        self.pairs = Pairs.of(pairs.matrix()[self.passages].sorted_indices())

    @cached_property
    def spellings(self) -> list[str]:
        return [self.corpus.vocabulary[word] for word in self.words.tolist()]

    def numbers(self, word_ids: Ints) -> Ints:
        """The corpus's ids as they are numbered here: `REMOVED` for a word that is not modelled."""
        return self._numbers[word_ids]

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


def _fingerprints(pairs: Pairs, passages: Ints, spellings: list[str]) -> Ints:
    """The sum of the hashes of a passage's words, modulo 2⁶⁴. No other passage bears on it."""
    hashes = (blake2b(word.encode(errors="replace"), digest_size=8).digest() for word in spellings)
    codes = np.frombuffer(b"".join(hashes), "<u8")
    terms = codes[pairs.symbols]
    terms *= pairs.counts.astype(np.uint64)
    return np.add.reduceat(terms, pairs.passage_starts[passages])


def _scattered(table: NDArray[Any], rows: Ints, n_rows: int) -> NDArray[Any]:
    whole = np.zeros((n_rows, table.shape[1]), table.dtype)
    whole[rows] = table
    return whole
