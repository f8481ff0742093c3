"""What a sentence encoder made of a corpus. A model keeps it, to be steered without the encoder."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from rtm import meaning
from rtm._core.arrays import Floats, Ints, distinct
from rtm.corpus import Break, Corpus
from rtm.meaning.catalogue import EncoderId, Meaning
from rtm.meaning.spans import passage_texts, span_texts
from rtm.progress import Progress, silent
from rtm.storable import storable


class Sentences(NamedTuple):
    """The sentences of those passages in which several hold a modelled word."""

    starts: Ints
    stops: Ints
    passages: Ints

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        edges = distinct(
            np.flatnonzero(corpus.token_break >= Break.SENTENCE), corpus.passage_starts
        )
        filled = np.flatnonzero(np.diff(np.searchsorted(corpus.content.tokens, edges)))
        passages = np.searchsorted(corpus.passage_starts, edges[filled], "right") - 1
        several = np.bincount(passages)[passages] > 1
        return cls(edges[filled[several]], edges[filled[several] + 1], passages[several])


@storable
@dataclass(frozen=True, eq=False, repr=False)
class Meanings:
    """Only the vectors' directions count, so a byte a number is enough."""

    encoder: EncoderId
    vectors: Ints
    """A row for each passage."""
    sentence_vectors: Ints | None = None
    """Of short texts, a row for each of their `Sentences`, if they have any."""

    @classmethod
    def of(
        cls, corpus: Corpus, wanted: Meaning, is_short: bool, progress: Progress = silent
    ) -> Self:
        encoder = meaning.identify(wanted, corpus, lambda done: progress(0.0))
        n_passages, edges = corpus.n_passages, Sentences.of(corpus)[:2]
        texts = passage_texts(corpus) + (span_texts(corpus, *edges) if is_short else [])
        vectors = _as_bytes(meaning.encode(texts, encoder, progress=progress))
        return cls(
            encoder, vectors[:n_passages], vectors[n_passages:] if texts[n_passages:] else None
        )

    def is_consistent(self) -> bool:
        own = self.vectors
        tables = [own] if self.sentence_vectors is None else [own, self.sentence_vectors]
        return isinstance(self.encoder, EncoderId) and all(
            isinstance(table, np.ndarray)
            and (table.ndim, table.dtype, table.shape[1:]) == (2, np.int8, own.shape[1:])
            for table in tables
        )

    def suits(self, corpus: Corpus) -> bool:
        """Whether it has as many rows as this text needs."""
        by_sentence = self.sentence_vectors
        return len(self.vectors) == corpus.n_passages and (
            by_sentence is None or len(by_sentence) == len(Sentences.of(corpus).starts)
        )


def _as_bytes(vectors: Floats) -> Ints:
    largest = np.abs(vectors).max(axis=1, keepdims=True).clip(np.finfo(np.float32).tiny)
    return np.rint(vectors / largest * 127).astype(np.int8)
