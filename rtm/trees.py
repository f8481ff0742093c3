"""The topic of every node of a parse tree, given a fitted RTM (sections 3.1 and 3.2 of the paper).

A root draws its topic from the passage's mix θ, a left child from `left[parent's topic]`, a right
child from `right[left sibling's topic]`, and a word node emits its word from φ.

Training sums over all uses of a rule at once. Here each node stays apart, because the same rule
takes different topics in different places. All nodes at one depth are handled together, with no
recursion, and every vector is rescaled, so a tree may span any number of words.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rtm._core import threads
from rtm._core.arrays import Floats, Ints, ranges, starts_of
from rtm.grammar import Grammar
from rtm.grammar.forest import Forest

_TINY = np.finfo(np.float64).tiny
# Words times topics handled at once: enough for fast matrix products, and small enough for cache.
_BATCH = 2**17


class Parameters(NamedTuple):
    """The parameters of a fitted RTM, other than each passage's θ."""

    topic_word: Floats
    """φ, (K, V): what a word node emits."""
    left: Floats
    """πL, (K, K): a left child's topic, given its parent's."""
    right: Floats
    """πR, (K, K): a right child's topic, given its left sibling's."""


class Evidence(NamedTuple):
    """Three factors, (nodes, K), whose product is proportional to each node's posterior."""

    above: Floats
    """θ for a root; for a child, what its transition predicts from all the words outside it and
    outside any sibling that hangs from it."""
    beside: Floats
    """For a left child, J: how well each topic explains its right sibling's words. Else flat."""
    beneath: Floats
    """I: how well each topic explains the node's own words."""

    def probabilities(self) -> Floats:
        """p(node's topic | all words of its tree, θ)."""
        product = self.above * self.beside
        product *= self.beneath
        return _scaled(product)


class TreePosterior(NamedTuple):
    """One tree's nodes, in preorder."""

    symbols: Ints
    probabilities: Floats
    """(nodes, K): each node's topic, summing over those of the others."""
    best_topics: Ints
    """The likeliest topics of all nodes together."""


def tree_posterior(
    grammar: Grammar, symbol: int, theta: Floats, topic_word: Floats, left: Floats, right: Floats
) -> TreePosterior:
    """The posterior of the tree under `symbol`, as a root in a passage whose mix is `theta`."""
    forest = Forest(grammar, np.array([range(grammar.n_symbols)[symbol]]))
    parameters = Parameters(np.asarray(topic_word), np.asarray(left), np.asarray(right))
    return TreePosterior(
        forest.symbols,
        evidence(forest, theta, parameters).probabilities(),
        best_topics(forest, theta, parameters),
    )


def evidence(forest: Forest, mixes: Floats, parameters: Parameters) -> Evidence:
    """The inside and outside passes. `mixes` is one θ, or one for each root."""
    topic_word, left, right = parameters
    shape = len(forest.symbols), len(left)
    above, beside, beneath = np.empty(shape), np.full(shape, 1 / len(left)), np.empty(shape)
    beneath[forest.leaves] = _scaled(topic_word.T[forest.symbols[forest.leaves]])
    for parents, lefts, rights in reversed(forest.levels):
        beside[lefts] = _scaled(beneath[rights] @ right.T)
        beneath[parents] = _scaled((beneath[lefts] * beside[lefts]) @ left.T)
    above[forest.roots] = mixes
    for parents, lefts, rights in forest.levels:
        above[lefts] = _scaled((above[parents] * beside[parents]) @ left)
        above[rights] = _scaled((above[lefts] * beneath[lefts]) @ right)
    return Evidence(above, beside, beneath)


def best_topics(forest: Forest, mixes: Floats, parameters: Parameters) -> Ints:
    """The same two passes with maxima for sums, in logarithms (the Viterbi algorithm)."""
    with np.errstate(divide="ignore"):
        log_mixes, left, right = np.log(mixes), np.log(parameters.left), np.log(parameters.right)
        log_words = np.log(parameters.topic_word.T[forest.symbols[forest.leaves]])
    # The best score of everything that hangs from a node, for each topic of that node.
    score = np.empty((len(forest.symbols), len(left)))
    score[forest.leaves] = log_words
    for parents, lefts, rights in reversed(forest.levels):
        score[lefts] += (right + score[rights, None]).max(axis=2)
        score[parents] = (left + score[lefts, None]).max(axis=2)
    best = np.empty(len(score), np.int64)
    best[forest.roots] = (log_mixes + score[forest.roots]).argmax(axis=1)
    for parents, lefts, rights in forest.levels:
        best[lefts] = (left[best[parents]] + score[lefts]).argmax(axis=1)
        best[rights] = (right[best[lefts]] + score[rights]).argmax(axis=1)
    return best


def word_topics(
    grammar: Grammar, places: Ints, passage_topic: Floats, parameters: Parameters
) -> Floats:
    """(words, K): the topic of each word beneath the roots `grammar.symbols[places]`, in order."""
    roots, n_topics = grammar.symbols[places], len(parameters.left)
    passages = np.searchsorted(grammar.passage_starts, places, "right") - 1
    firsts = starts_of(grammar.lengths[roots])
    topics = np.empty((firsts[-1], n_topics), np.float32)

    def fill(part: slice) -> None:
        # Most roots are lone words, whose posterior is LDA's: θ times φ.
        own, mixes, rows = roots[part], passage_topic[passages[part]], firsts[part]
        alone = own < grammar.n_words
        topics[rows[alone]] = _scaled(mixes[alone] * parameters.topic_word.T[own[alone]])
        forest, rows = Forest(grammar, own[~alone]), rows[~alone]
        found = evidence(forest, mixes[~alone], parameters).probabilities()
        topics[ranges(rows, rows + grammar.lengths[own[~alone]])] = found[forest.leaves]

    threads.run(fill, _batches(grammar, roots, n_topics))
    return topics


class PhraseDependence(NamedTuple):
    """Each row is one place that a word takes: alone as a root, or at one spot in a root phrase."""

    words: Ints
    roots: Ints
    offsets: Ints
    """The word's position within its root, from 0."""
    counts: Ints
    topics: Ints
    """The word's likeliest topic there."""
    probabilities: Floats
    """The probability of that topic."""
    bits: Floats
    """For each word of the vocabulary, how much knowing its place tells about its topic."""


def phrase_dependence(grammar: Grammar, mix: Floats, parameters: Parameters) -> PhraseDependence:
    """The mutual information between a word's place and its topic.

    Every tree gets the same `mix`, so that only the phrase differs from one place to the next.
    """
    uses = np.bincount(grammar.symbols, minlength=grammar.n_symbols)
    roots = np.flatnonzero(uses)
    totals = np.zeros((grammar.n_words, len(mix)))
    spread = np.zeros(grammar.n_words)
    columns = []
    for part in _batches(grammar, roots, len(mix)):
        forest = Forest(grammar, roots[part])
        topics = evidence(forest, mix, parameters).probabilities()[forest.leaves]
        words, lengths = forest.symbols[forest.leaves], grammar.lengths[roots[part]]
        owners = np.repeat(roots[part], lengths)
        offsets = np.arange(len(words)) - np.repeat(starts_of(lengths)[:-1], lengths)
        cells = words[:, None].astype(np.int64) * len(mix) + np.arange(len(mix))
        np.add.at(totals.ravel(), cells.ravel(), (topics * uses[owners, None]).ravel())
        np.add.at(spread, words, _entropy(topics) * uses[owners])
        columns.append((words, owners, offsets, uses[owners], topics.argmax(1), topics.max(1)))
    bits = _entropy(_scaled(totals)) - spread / np.maximum(totals.sum(axis=1), 1)
    return PhraseDependence._make([*map(np.concatenate, zip(*columns, strict=True)), bits.clip(0)])


def _batches(grammar: Grammar, roots: Ints, n_topics: int) -> Iterator[slice]:
    # A deep tree costs a step for each level, so deep trees go in larger batches.
    depth = int(grammar.heights[roots].max(initial=0))
    size = max(_BATCH // n_topics, min(64 * depth, 32 * _BATCH // n_topics))
    batch = starts_of(grammar.lengths[roots])[:-1] // size
    for start, stop in pairwise([0, *np.flatnonzero(np.diff(batch)) + 1, len(roots)]):
        yield slice(start, stop)


def _scaled(rows: Floats) -> Floats:
    return rows / np.maximum(np.einsum("nk->n", rows, dtype=np.float64), _TINY)[:, None]


def _entropy(rows: Floats) -> Floats:
    return -(rows * np.log2(np.maximum(rows, _TINY))).sum(axis=1)
