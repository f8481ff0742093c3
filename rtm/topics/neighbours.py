"""Which passages are alike, by their words and, if it is known, their meaning.

Ten words say little about a passage's topics, but the passages most like it say much. They give it
a prior of its own, m[d], which is added to α: θ[d] ~ Dirichlet(α + m[d]).
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, diags_array

from rtm import meaning
from rtm._core import threads
from rtm._core.arrays import Floats, Ints
from rtm._core.memo import lazy_property
from rtm.corpus import Corpus
from rtm.meaning.catalogue import EncoderId, Meaning
from rtm.progress import Progress, silent
from rtm.storable import storable
from rtm.topics import similarity
from rtm.topics.folding import fold_in, proportions
from rtm.topics.ordering import OrderedText
from rtm.topics.pairs import Pairs
from rtm.topics.priors import ALPHA, BETA
from rtm.topics.similarity import Vectors, as_shares, principal, unit_rows

# `python -m benchmarks short_texts` shows what these constants give.
PRIOR_WORDS = 8.0
"""A passage's prior weighs as much as this many of its words."""
WORDS_PART = 0.3
"""Beside meaning, words make up this part of likeness. They tell apart terms new to the encoder."""
_NEIGHBOURS_PER_ROOT = 0.9
_DIMENSIONS = 100
_SMOOTHING_STEPS, _SHARING_STEPS = 4, 2
_SHARPNESS = 3
_SHORT_WORDS, _FEWEST_TEXTS = 30, 30


def are_short(corpus: Corpus) -> bool:
    """Whether there are many texts, with half of all modelled words in ones of 30 or fewer."""
    lengths = np.diff(corpus.content.document_starts)
    in_short = lengths[lengths <= _SHORT_WORDS].sum()
    return bool(np.count_nonzero(lengths) >= _FEWEST_TEXTS and 2 * in_short >= lengths.sum())


def memory_needed(n_passages: int, n_topics: int | None, has_meaning: bool) -> int:
    """Peak bytes of the graph and the priors, for a usual encoder and automatic number."""
    by_passage = 1500 + 32 * (n_topics or 40) + 6000 * has_meaning
    return n_passages * by_passage + 12_000 * min(n_passages, similarity.MOST_CANDIDATES)


@storable
@dataclass(frozen=True, eq=False, repr=False)
class Meanings:
    """An encoder's vector for each passage. A model keeps them, to be steered without it."""

    encoder: EncoderId
    vectors: Ints
    """Only their directions count, so a byte a number is enough."""

    @classmethod
    def of(cls, corpus: Corpus, wanted: Meaning, progress: Progress = silent) -> Self:
        encoder = meaning.identify(wanted, corpus, lambda done: progress(0.0))
        vectors = meaning.encode_passages(corpus, encoder, progress=progress)
        largest = np.abs(vectors).max(axis=1, keepdims=True).clip(np.finfo(np.float32).tiny)
        return cls(encoder, np.rint(vectors / largest * 127).astype(np.int8))

    def is_consistent(self) -> bool:
        vectors = self.vectors
        is_table = isinstance(vectors, np.ndarray) and (vectors.ndim, vectors.dtype) == (2, np.int8)
        return is_table and isinstance(self.encoder, EncoderId)


class Neighbourhood:
    """The graph of a text's distinct passages, its *nodes*. Of very many, a sample are nodes.

    Nodes are in an order that follows from their content, and equal passages are one node.
    """

    def __init__(
        self,
        text: OrderedText,
        meanings: Meanings | None,
        is_short: bool,
        most_nodes: int = similarity.MOST_CANDIDATES,
    ) -> None:
        self.text, self.meanings = text, meanings
        counts = text.in_corpus_order
        keys, firsts, copies = np.unique(
            self._keys(counts, meanings), return_index=True, return_counts=True
        )
        chosen = np.sort(np.argsort(keys / copies, kind="stable")[:most_nodes])
        self._node_keys, self.passages, self.copies = keys[chosen], firsts[chosen], copies[chosen]
        self.counts = counts[self.passages]
        """(nodes, words)."""
        self._letters = similarity.letter_groups(text.spellings) if is_short else None
        self._rarities = similarity.rarities(self._features(self.counts))
        self._n_neighbours = math.ceil(_NEIGHBOURS_PER_ROOT * math.sqrt(len(chosen)))

    def __len__(self) -> int:
        return len(self.passages)

    @lazy_property
    def links(self) -> csr_array:
        """(nodes, nodes), symmetric. A node's copies count as neighbours of it."""
        links = similarity.neighbour_links(self._node_vectors, self._n_neighbours)
        own = 2 * np.sqrt(self.copies) * np.log(self.copies.clip(max=self._n_neighbours))
        return csr_array(links + diags_array(own.astype(np.float32)))

    @threads.serial_blas
    def places(self, n_dimensions: int) -> Floats:
        """A unit vector for each node, near to those of its neighbours; 0 if it has none."""
        return unit_rows(principal(self._smoothed, n_dimensions))

    def word_variances(self) -> Floats:
        """How far the nodes' words spread along each principal direction, farthest first."""
        return np.square(self._reduced[0]).sum(axis=0)

    def prior(self, topics: Floats) -> Floats:
        """m, (passages, topics): the topics of each passage's neighbours, by their words.

        `topics` is (words, topics) counts, and 0 where a topic may not emit the word.
        """
        likelihoods = proportions(topics.T, BETA).T
        alpha = np.full(topics.shape[1], ALPHA / 2)
        shares = as_shares(fold_in(Pairs.of(self.counts), likelihoods, alpha)).astype(np.float32)
        for _ in range(_SHARING_STEPS):
            shares = as_shares(self._graph @ shares)
        by_node = PRIOR_WORDS * as_shares(shares**_SHARPNESS)
        return self.spread(by_node, self.text.in_corpus_order, self.meanings)

    def spread(self, by_node: Floats, counts: csr_array, meanings: Meanings | None) -> Floats:
        """For any passages, the row of the node that each is, or else the mean of its nearest."""
        keys, firsts, distinct = np.unique(
            self._keys(counts, meanings), return_index=True, return_inverse=True
        )
        nodes = np.searchsorted(self._node_keys, keys).clip(max=len(self) - 1)
        rows = by_node[nodes]
        if len(others := np.flatnonzero(self._node_keys[nodes] != keys)):
            vectors = self._vectors(counts[firsts[others]], meanings, firsts[others])
            found = similarity.nearest(vectors, self._node_vectors, self._n_neighbours)
            rows[others] = as_shares(similarity.ranked_links(*found, len(self))) @ by_node
        return rows[distinct]

    @lazy_property
    def _graph(self) -> csr_array:
        return as_shares(self.links)

    @lazy_property
    def _node_vectors(self) -> Vectors:
        return self._vectors(self.counts, self.meanings, self.passages)

    @lazy_property
    def _usual_meaning(self) -> Floats:
        """What all the passages share, which tells none apart."""
        assert self.meanings is not None
        return unit_rows(self.meanings.vectors[self.passages].astype(np.float32)).mean(axis=0)

    @lazy_property
    def _reduced(self) -> list[Floats]:
        return [principal(vectors, _DIMENSIONS) for vectors in self._node_vectors]

    @lazy_property
    def _smoothed(self) -> Floats:
        parts = []
        weights = [1.0] if self.meanings is None else [WORDS_PART, 1 - WORDS_PART]
        for reduced, weight in zip(map(unit_rows, self._reduced), weights, strict=True):
            parts.append(math.sqrt(weight) * unit_rows(reduced - reduced.mean(axis=0)))
        smoothed = np.hstack(parts)
        for _ in range(_SMOOTHING_STEPS):
            smoothed = self._graph @ smoothed
        return unit_rows(smoothed)

    def _features(self, counts: csr_array) -> csr_array:
        return counts if self._letters is None else counts @ self._letters

    def _vectors(self, counts: csr_array, meanings: Meanings | None, passages: Ints) -> Vectors:
        words = similarity.word_vectors(self._features(counts), self._rarities)
        if meanings is None:
            return [words]
        own = unit_rows(meanings.vectors[passages].astype(np.float32)) - self._usual_meaning
        return [math.sqrt(WORDS_PART) * words, math.sqrt(1 - WORDS_PART) * unit_rows(own)]

    def _keys(self, counts: csr_array, meanings: Meanings | None) -> Ints:
        """Equal for passages with the same words and meaning."""
        keys = self.text.fingerprints(counts)
        if meanings is not None:
            codes = np.random.PCG64(0).random_raw(meanings.vectors.shape[1])
            keys += np.einsum("pd,d->p", meanings.vectors.view(np.uint8), codes)
        return keys
