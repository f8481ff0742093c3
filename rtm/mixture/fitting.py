"""Fitting the Dirichlet mixture by leave-one-out EM.

Write α[m] as a precision times a mean. In the urn, a token is either a copy of an earlier token of
its passage, or a *fresh draw* from the mean, with probability α / (α + i) after i occurrences. So:

    E step   put each passage in its likeliest component (equation 11), and count its fresh draws
    M step   mean      = the component's fresh draws, plus `borrowed` draws from the corpus's mean
             precision = the value at which the urn is expected to make that many fresh draws
"""

import math

import numpy as np

from rtm._core import lanes
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import kernel
from rtm._core.special import digamma
from rtm.mixture import seeding
from rtm.mixture.expectation import Assignment, Components, Expectation
from rtm.mixture.means import smoothed_means
from rtm.mixture.passages import Passages
from rtm.progress import Progress

TOLERANCE = 2e-3
"""Training stops when a round moves the fit by fewer nats per word than this."""
CHEAP_TOKENS = 200_000
"""Below this size rounds cost next to nothing, so the tolerance shrinks in proportion."""
PRECISIONS = (1e-2, 1e5)
"""Limits, reached by texts that always or never repeat a word."""


def fit_mixture(
    passages: Passages, size: int, max_iter: int, rng: np.random.Generator, progress: Progress
) -> tuple[Floats, Floats, int]:
    """Weights (M,) from the largest down, alphas (M, V), and the number of rounds."""
    sample = seeding.draw_sample(passages, size, rng)
    first_guess = Assignment.of(sample, seeding.cluster(sample, size, rng))
    first_guess.fresh[:] = sample.repeats == 0
    draws = lanes.table(len(passages.term_starts) - 1, size, np.float32)
    components = maximise(sample, first_guess, draws, size)
    assignment = Assignment.of(passages, np.zeros(len(passages.starts) - 1, np.int64))
    expectation = Expectation(passages, size)
    tolerance = TOLERANCE * min(len(passages.words) / CHEAP_TOKENS, 1)
    fit = -math.inf
    for n_iter in range(1, max_iter + 1):
        previous, fit = fit, expectation.run(components, assignment)
        components = maximise(passages, assignment, draws, size)
        progress(0.95 * max(n_iter / max_iter, 1 - 0.8**n_iter))
        if abs(fit - previous) < tolerance:
            break
    order = np.argsort(-components.weights, kind="stable")
    alphas = smoothed_means(draws[:, order], components.totals[order], components.corpus_mean)
    alphas *= components.precisions[order, None]
    progress(1.0)
    return components.weights[order], alphas, n_iter


def maximise(passages: Passages, assignment: Assignment, draws: Floats, size: int) -> Components:
    """The M step. Overwrites `draws`."""
    owner = assignment.owner
    draws.fill(0)
    corpus_mean, totals = np.full(len(draws), 0.01), np.zeros(size)
    _count_draws(passages, assignment, draws, corpus_mean, totals)
    lengths = np.diff(passages.starts)
    width = lengths.max() + 1
    kinds, counts = np.unique(owner * width + lengths, return_counts=True)
    weights = np.bincount(owner, minlength=size) + 0.5
    # With no loans yet, or on too little text, a component borrows as much as it has. Any more,
    # and all would look like the corpus and merge.
    measured = np.bincount(owner, assignment.loans, size)
    loans = np.minimum(measured, totals / 2) if measured.any() else totals / 2
    return Components(
        draws,
        totals,
        corpus_mean / corpus_mean.sum(),
        borrowed=(totals + 1) * (loans + 1) / (totals - loans + 1),
        precisions=_precisions(kinds // width, kinds % width, counts, totals),
        weights=weights / weights.sum(),
    )


def _precisions(component: Ints, length: Ints, count: Ints, totals: Floats) -> Floats:
    """From the number of passages of each component and length. Empty components get the median."""
    precisions = np.empty(len(totals))
    starts = np.searchsorted(component, np.arange(len(totals) + 1))
    _solve_precisions(starts, length, count, totals, precisions)
    return np.where(totals > 0, precisions, np.median(precisions[totals > 0]))


@kernel
def _count_draws(
    passages: Passages, assignment: Assignment, draws: Floats, by_word: Floats, totals: Floats
) -> None:
    words, fresh = passages.words, assignment.fresh
    for passage, m in enumerate(assignment.owner):
        total = 0.0
        for token in range(passages.starts[passage], passages.starts[passage + 1]):
            draws[words[token], m] += fresh[token]
            by_word[words[token]] += fresh[token]
            total += fresh[token]
        totals[m] += total


@kernel
def _solve_precisions(
    starts: Ints, length: Ints, count: Ints, totals: Floats, precisions: Floats
) -> None:
    """Bisect for s: an urn of precision s makes s (ψ(s + n) − ψ(s)) fresh draws in n words."""
    for m in range(len(totals)):
        low, high = PRECISIONS
        for _ in range(14):
            s = math.sqrt(low * high)
            expected, base = 0.0, digamma(s)
            for index in range(starts[m], starts[m + 1]):
                expected += count[index] * s * (digamma(s + length[index]) - base)
            if expected < totals[m]:
                low = s
            else:
                high = s
        precisions[m] = math.sqrt(low * high)
