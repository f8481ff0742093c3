"""Which passages are alike, by their words and, if it is known, their meaning.

Ten words say little about a passage's topics, but the passages most like it say much. They give it
a prior of its own, m[d], which is added to α: θ[d] ~ Dirichlet(α + m[d]).
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from rtm._core import threads
from rtm._core.arrays import Floats, Ints
from rtm._core.memo import lazy_property
from rtm.corpus import Corpus
from rtm.topics import similarity
from rtm.topics.counting import sum_rows
from rtm.topics.folding import fold_in, proportions
from rtm.topics.meanings import Meanings, Sentences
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
_SMOOTHING_STEPS = 4
_SHARPNESS = 2
_SENTENCES_PART = 0.8
_SHORT_WORDS, _SHORT_WITH_MEANING, _FEWEST_TEXTS = 30, 80, 30


def are_short(corpus: Corpus, has_meaning: bool = False) -> bool:
    """Whether there are many texts, with half of all modelled words in short ones.

    An encoder tells a whole paragraph's subject better than LDA does, so then those count too.
    """
    lengths = np.diff(corpus.content.document_starts)
    in_short = lengths[lengths <= (_SHORT_WITH_MEANING if has_meaning else _SHORT_WORDS)].sum()
    return bool(np.count_nonzero(lengths) >= _FEWEST_TEXTS and 2 * in_short >= lengths.sum())


def memory_needed(n_passages: int, n_topics: int | None, has_meaning: bool) -> int:
    """Peak bytes of the graph and the priors, for a usual encoder and automatic number."""
    by_passage = 1500 + 32 * (n_topics or 40) + 6000 * has_meaning
    return n_passages * by_passage + 12_000 * min(n_passages, similarity.MOST_CANDIDATES)


class Places(NamedTuple):
    """A row for each node, along the few directions that tell the nodes apart."""

    smoothed: Floats
    """Of unit length, and near to those of the node's neighbours; 0 if it has none."""
    own: Floats
    """From the node's words and meaning alone."""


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
        self.text, self.meanings, corpus = text, meanings, text.corpus
        counts = text.counts_in(corpus, corpus.passage_starts[:-1], corpus.passage_starts[1:])
        encoded = meanings.vectors if meanings else None
        keys, firsts, copies = np.unique(
            self._keys(counts, encoded), return_index=True, return_counts=True
        )
        chosen = np.sort(np.argsort(keys / copies, kind="stable")[:most_nodes])
        self._node_keys, self.passages, self.copies = keys[chosen], firsts[chosen], copies[chosen]
        self.counts = counts[self.passages]
        """(nodes, words)."""
        self._encoded = None if encoded is None else encoded[self.passages]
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
    def places(self, n_dimensions: int) -> Places:
        reduced = principal(self._smoothed, n_dimensions)
        directions = unit_rows(reduced.T @ self._smoothed)
        return Places(unit_rows(reduced), self._centred @ directions.T)

    def places_among(self, places: Places, nodes: Ints) -> Floats:
        """The smoothed places that some nodes would have if the others were not in the text."""
        return _smooth(self.links[nodes][:, nodes], places.own[nodes])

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
        return self.spread(_sharpened(self._graph @ shares), self.text.corpus, self.meanings)

    def spread(self, by_node: Floats, corpus: Corpus, meanings: Meanings | None) -> Floats:
        """A row for each passage of any corpus in this vocabulary, from the nodes most like it.

        An answer may change its subject with each sentence, so most of its row is its sentences'.
        """
        counts = self.text.counts_in(corpus, corpus.passage_starts[:-1], corpus.passage_starts[1:])
        rows = self._rows(by_node, counts, meanings.vectors if meanings else None)
        if meanings and meanings.sentence_vectors is not None:
            starts, stops, passages = Sentences.of(corpus)
            counts = self.text.counts_in(corpus, starts, stops)
            lengths = counts.sum(axis=1)
            parts = lengths / np.bincount(passages, lengths)[passages]
            rows[np.unique(passages)] *= 1 - _SENTENCES_PART
            own = self._rows(by_node, counts, meanings.sentence_vectors)
            rows += sum_rows(own, passages, len(rows), _SENTENCES_PART * parts)
        return rows

    def _rows(self, by_node: Floats, counts: csr_array, encoded: Ints | None) -> Floats:
        """For each text, the row of the node that it is, or else the mean of its nearest nodes'."""
        keys, firsts, distinct = np.unique(
            self._keys(counts, encoded), return_index=True, return_inverse=True
        )
        nodes = np.searchsorted(self._node_keys, keys).clip(max=len(self) - 1)
        rows = by_node[nodes]
        if len(others := np.flatnonzero(self._node_keys[nodes] != keys)):
            vectors = self._vectors(counts, encoded, firsts[others])
            found = similarity.nearest(vectors, self._node_vectors, self._n_neighbours)
            rows[others] = _sharpened(similarity.ranked_links(*found, len(self)) @ by_node)
        return rows[distinct]

    @lazy_property
    def _graph(self) -> csr_array:
        return as_shares(self.links)

    @lazy_property
    def _node_vectors(self) -> Vectors:
        return self._vectors(self.counts, self._encoded, np.arange(len(self)))

    @lazy_property
    def _usual_meaning(self) -> Floats:
        """What all the passages share, which tells none apart."""
        assert self._encoded is not None
        return unit_rows(self._encoded.astype(np.float32)).mean(axis=0)

    @lazy_property
    def _reduced(self) -> list[Floats]:
        return [principal(vectors, _DIMENSIONS) for vectors in self._node_vectors]

    @lazy_property
    def _centred(self) -> Floats:
        parts = []
        weights = [1.0] if self.meanings is None else [WORDS_PART, 1 - WORDS_PART]
        for reduced, weight in zip(map(unit_rows, self._reduced), weights, strict=True):
            parts.append(math.sqrt(weight) * unit_rows(reduced - reduced.mean(axis=0)))
        return np.hstack(parts)

    @lazy_property
    def _smoothed(self) -> Floats:
        return _smooth(self.links, self._centred)

    def _features(self, counts: csr_array) -> csr_array:
        return counts if self._letters is None else counts @ self._letters

    def _vectors(self, counts: csr_array, encoded: Ints | None, chosen: Ints) -> Vectors:
        words = similarity.word_vectors(self._features(counts[chosen]), self._rarities)
        if encoded is None:
            return [words]
        own = unit_rows(encoded[chosen].astype(np.float32)) - self._usual_meaning
        return [math.sqrt(WORDS_PART) * words, math.sqrt(1 - WORDS_PART) * unit_rows(own)]

    def _keys(self, counts: csr_array, encoded: Ints | None) -> Ints:
        """Equal for passages with the same words and meaning."""
        keys = self.text.fingerprints(counts)
        if encoded is not None:
            codes = np.random.PCG64(0).random_raw(encoded.shape[1])
            keys += np.einsum("pd,d->p", encoded.view(np.uint8), codes)
        return keys


def _smooth(links: csr_array, vectors: Floats) -> Floats:
    """Replace each node's vector by the mean of its neighbours', a few times."""
    totals = links @ np.ones((len(vectors), 1), np.float32)
    totals[totals == 0] = 1
    for _ in range(_SMOOTHING_STEPS):
        vectors = links @ vectors / totals
    return unit_rows(vectors)


def _sharpened(shares: Floats) -> Floats:
    """A prior from neighbours' shares. The powers keep a few stray neighbours from counting."""
    return PRIOR_WORDS * as_shares(as_shares(shares) ** _SHARPNESS)
