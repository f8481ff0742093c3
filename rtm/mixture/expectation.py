"""The E step: each passage's likeliest component, by equation 11.

A passage is scored against its own component with its own draws taken out. Otherwise its rare
words would hold it where it started, and the components would overfit. The same left-out scores
say how much of its mean a component should borrow from the corpus.
"""

from __future__ import annotations

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rtm._core import lanes, threads
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import kernel, vector_kernel
from rtm.mixture.passages import Passages

PART_TOKENS = 40_000
PART_TERMS = 2048
"""Few enough that their scores are still in the cache when their logarithms are taken."""


class Components(NamedTuple):
    """α[m, v] is precisions[m] times v's share of draws[:, m] + borrowed[m] corpus_mean."""

    draws: Floats
    totals: Floats
    corpus_mean: Floats
    borrowed: Floats
    precisions: Floats
    weights: Floats


class Assignment(NamedTuple):
    owner: Ints
    """Per passage, its component."""
    fresh: Floats
    """Per token, the probability that it is a fresh draw."""
    loans: Floats
    """Per passage, the fresh draws that the borrowed part of the mean explains."""
    fits: Floats
    """Per passage, its left-out log likelihood."""

    @classmethod
    def of(cls, passages: Passages, owner: Ints) -> Assignment:
        """One in which nothing is counted yet."""
        return cls(owner, np.zeros(len(passages.words), np.float32), *np.zeros((2, len(owner))))


class _Scores(NamedTuple):
    terms: Floats
    """log(α[m, v] + i) for each term."""
    lengths: Floats
    """The factors of equation 11 that depend on a passage's length alone, for each length."""
    length_index: Ints


class Expectation:
    """The tables and the division of work that all rounds share."""

    def __init__(self, passages: Passages, size: int) -> None:
        self._passages = passages
        self._lengths, length_index = np.unique(np.diff(passages.starts), return_inverse=True)
        self._scores = _Scores(
            lanes.table(int(passages.term_starts[-1]), size, np.float32),
            lanes.table(len(self._lengths), size, np.float32),
            length_index,
        )
        self._word_parts = _parts(passages.term_starts, PART_TERMS)
        self._passage_parts = _parts(passages.starts, PART_TOKENS)

    def run(self, components: Components, assignment: Assignment) -> float:
        """Update the assignment, and return its left-out log likelihood per word."""
        passages, scores, size = self._passages, self._scores, len(components.weights)
        scale = components.precisions / (components.totals + components.borrowed)
        factors = lanes.table(2, size, np.float32)
        factors[1] = 1  # Keeps the logarithms of the padding finite.
        factors[:, :size] = scale, scale * components.borrowed
        _score_lengths(self._lengths, components, scores.lengths)

        def score_terms(words: tuple[int, int]) -> None:
            _weigh_terms(*words, passages.term_starts, components, factors, scores.terms)
            rows = scores.terms[passages.term_starts[words[0]] : passages.term_starts[words[1]]]
            np.log(rows, out=rows)

        def assign(part: tuple[int, int]) -> None:
            own = np.zeros(len(components.draws), np.float32)
            sums = lanes.table(1, size, np.float32)[0]
            _assign(*part, passages, components, scores, assignment, own, sums)

        threads.run(score_terms, self._word_parts)
        threads.run(assign, self._passage_parts)
        return float(assignment.fits.sum()) / len(passages.words)


def _parts(starts: Ints, size: int) -> list[tuple[int, int]]:
    cuts = np.searchsorted(starts, np.arange(0, starts[-1], size))
    return list(pairwise(np.unique(np.append(cuts, len(starts) - 1)).tolist()))


@kernel
def _weigh_terms(
    first: int, stop: int, term_starts: Ints, c: Components, factors: Floats, terms: Floats
) -> None:
    """α[m, v] + i, for each term (v, i) of these words."""
    for word in range(first, stop):
        mean = np.float32(c.corpus_mean[word])
        for term in range(term_starts[word], term_starts[word + 1]):
            repeat = np.float32(term - term_starts[word])
            for m in range(terms.shape[1]):
                terms[term, m] = factors[0, m] * c.draws[word, m] + factors[1, m] * mean + repeat


@kernel
def _score_lengths(lengths: Ints, c: Components, scores: Floats) -> None:
    for m in range(len(c.weights)):
        base = math.log(c.weights[m]) + math.lgamma(c.precisions[m])
        for index in range(len(lengths)):
            scores[index, m] = base - math.lgamma(c.precisions[m] + lengths[index])


@vector_kernel
def _assign(
    first: int,
    stop: int,
    passages: Passages,
    c: Components,
    scores: _Scores,
    assignment: Assignment,
    own: Floats,
    sums: Floats,
) -> None:
    words, repeats, term_starts = passages.words, passages.repeats, passages.term_starts
    terms, draws, corpus_mean, fresh = scores.terms, c.draws, c.corpus_mean, assignment.fresh
    for passage in range(first, stop):
        # Unsigned indices spare numba's check for negative ones.
        tokens = range(np.uint64(passages.starts[passage]), np.uint64(passages.starts[passage + 1]))
        length = scores.length_index[passage]
        # Equation 11, in logarithms, for every component.
        for m in range(len(sums)):
            sums[m] = scores.lengths[length, m]
        for token in tokens:
            term = term_starts[words[token]] + repeats[token]
            for m in range(len(sums)):
                sums[m] += terms[term, m]
        left_out = 0.0
        for token in tokens:
            own[words[token]] += fresh[token]
            left_out += fresh[token]

        # Score the present component without this passage; then the best one, if that is another.
        m = assignment.owner[passage]
        for _ in range(2):
            borrowed = c.borrowed[m]
            scale = c.precisions[m] / (c.totals[m] - left_out + borrowed)
            fit, product, loan = float(scores.lengths[length, m]), 1.0, 0.0
            for token in tokens:
                word = words[token]
                lent = borrowed * corpus_mean[word]
                mass = max(draws[word, m] - own[word], 0.0) + lent
                weight = scale * mass + repeats[token]
                fresh[token] = mass * scale / weight
                loan += lent * scale / weight
                product *= weight
                if not 1e-200 < product < 1e200:
                    fit, product = fit + math.log(product), 1.0
            for token in tokens:
                own[words[token]] = 0.0
            sums[m] = assignment.fits[passage] = fit + math.log(product)
            assignment.owner[passage], assignment.loans[passage], left_out = m, loan, 0.0
            for other in range(len(c.weights)):
                if sums[other] > sums[m]:
                    m = other
            if m == assignment.owner[passage]:
                break
