"""The places at which a segment may start, and the words between them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from filters.segmentation.speaker_labels import before_labels
from rtm._core.arrays import Bools, Floats, Ints, ranges, starts_of
from rtm._core.kernel import kernel
from rtm.corpus import Break, Corpus
from rtm.document import Document

# A longer "sentence", or one of half this length that is a whole document, is text without
# punctuation. It is cut into pieces.
_LONGEST_SENTENCE = 120
_PIECE = 12


def has_words(corpus: Corpus) -> bool:
    """Or else its tokens are characters or symbols."""
    return corpus.preparation is None or corpus.preparation.units == "words"


def find_places(corpus: Corpus, first: int, stop: int) -> Ints:
    """In a run of whole documents, the first token of each sentence, or else every symbol."""
    places = _sentences(corpus, first, stop) if has_words(corpus) else np.arange(first, stop)
    return with_labels_whole(corpus, places)


def with_labels_whole(corpus: Corpus, places: Ints) -> Ints:
    """These rising places, moved and merged so that none parts a speaker's name from the words."""
    places = before_labels(corpus, places)
    return places[np.diff(places, prepend=-1) > 0]


def _sentences(corpus: Corpus, first: int, stop: int) -> Ints:
    starts = first + np.flatnonzero(corpus.token_break[first:stop] >= Break.SENTENCE)
    lengths = np.diff(starts, append=stop)
    opens = np.append(corpus.token_break[starts] == Break.DOCUMENT, True)
    longest = np.where(opens[:-1] & opens[1:], _LONGEST_SENTENCE // 2, _LONGEST_SENTENCE)
    pieces = np.where(lengths > longest, lengths // _PIECE, 1)
    return np.repeat(starts, pieces) + _PIECE * ranges(np.zeros_like(pieces), pieces)


class Stretch(NamedTuple):
    """Consecutive sentences: those of some whole documents, or a part of a long one."""

    corpus: Corpus
    starts: Ints
    """The first token of each sentence."""
    documents: Ints
    """The sentences of each document. None is empty."""
    stop: int
    """The token after the last sentence."""

    @property
    def stops(self) -> Ints:
        return np.append(self.starts[1:], self.stop)

    def parts(self) -> Iterator[tuple[Document, slice]]:
        """Each document, and its sentences."""
        indices = self.corpus.document_of(self.starts[self.documents[:-1]]).tolist()
        for index, span in zip(indices, pairwise(self.documents.tolist()), strict=True):
            yield self.corpus.documents[index], slice(*span)

    def sentences(self, words: Ints, tokens: Ints) -> "Sentences":
        return Sentences.of(words, tokens, self.starts, self.documents)


class Sentences(NamedTuple):
    """Some words of each sentence of some documents. No two documents share a word id."""

    words: Ints
    starts: Ints
    """The words of each sentence."""
    documents: Ints
    """The sentences of each document."""
    vocabularies: Ints
    """The word ids of each document."""
    counts: Ints
    """Of each word id."""
    slots: Ints
    """Where each word id's occurrences begin, in a table that lists them word by word."""
    sizes: Ints
    """The words in each document."""
    lengths: Ints
    """The number of sentences in each document."""

    @classmethod
    def of(cls, words: Ints, tokens: Ints, starts: Ints, documents: Ints) -> "Sentences":
        """The `words` at `tokens`, in sentences that begin at the tokens `starts`."""
        offsets = np.concatenate((tokens.searchsorted(starts), (len(tokens),)))
        words = words.astype(np.int64)
        vocabularies = np.zeros(len(documents), np.int64)
        edges = offsets[documents]
        _renumber(words, edges, np.full(words.max(initial=0) + 1, -1), vocabularies)
        counts = np.bincount(words)
        sizes, lengths = edges[1:] - edges[:-1], documents[1:] - documents[:-1]
        return cls(
            words, offsets, documents, vocabularies, counts, starts_of(counts), sizes, lengths
        )

    def per_word(self, values: Floats | Ints) -> Floats:
        """Each document's value for each of its word ids."""
        return values.astype(np.float64).repeat(self.vocabularies[1:] - self.vocabularies[:-1])

    def per_sentence(self, values: Floats | Ints) -> Floats:
        """Each document's value for each of its sentences."""
        return values.astype(np.float64).repeat(self.lengths)

    def sum(self, values: Floats | Bools) -> Floats:
        """Each sentence's total of a value per word."""
        sizes = np.diff(self.starts)
        return np.bincount(np.arange(len(sizes)).repeat(sizes), values, len(sizes)).astype(float)

    def mean(self, values: Floats | Bools, among: Floats | Bools | Ints) -> Floats:
        """For each sentence, its document's mean of a value per sentence, weighted by `among`."""
        document = np.arange(len(self.lengths)).repeat(self.lengths)
        totals = np.bincount(document, values * among) / (np.bincount(document, among) + 1e-9)
        return totals[document]


@kernel
def _renumber(words: Ints, document_starts: Ints, ids: Ints, vocabularies: Ints) -> None:
    count = 0
    for document in range(len(document_starts) - 1):
        for t in range(document_starts[document], document_starts[document + 1]):
            if ids[words[t]] < vocabularies[document]:
                ids[words[t]] = count
                count += 1
            words[t] = ids[words[t]]
        vocabularies[document + 1] = count


@kernel
def count_types(
    words: Ints, document_starts: Ints, window: int, seen: Ints, types: Floats, once: Floats
) -> None:
    """Per document, the mean number of distinct words in a window, and of words used only once.

    `seen` holds a zero for each word id, and does so again afterwards.
    """
    for document in range(len(types)):
        first, size = document_starts[document], document_starts[document + 1]
        size -= first
        windows = max(size // window, 1)
        for part in range(windows):
            start, stop = first + size * part // windows, first + size * (part + 1) // windows
            for t in range(start, stop):
                seen[words[t]] += 1
            for t in range(start, stop):
                types[document] += (seen[words[t]] > 0) / windows
                once[document] += (seen[words[t]] == 1) / windows
                seen[words[t]] = 0
