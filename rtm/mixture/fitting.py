"""Fitting the Dirichlet mixture by leave-one-out EM.

Write α[m] as a precision times a mean. In the urn, a token is either a copy of an earlier token of
its passage, or a *fresh draw* from the mean, with probability α / (α + i) after i occurrences. So:

    E step   put each passage in its likeliest component (equation 11), and count its fresh draws
    M step   mean      = the component's fresh draws, plus `borrowed` draws from the corpus's mean
             precision = the value at which the urn is expected to make that many fresh draws

A passage is scored against its own component with its own draws taken out. Otherwise its rare
words would hold it where it started, and the components would overfit. The same left-out scores
say how much each component should borrow.
"""

import math
from typing import NamedTuple

import numpy as np

from rtm import threads
from rtm.arrays import Floats, Ints
from rtm.kernel import kernel, vector_kernel
from rtm.mixture.passages import Passages
from rtm.mixture.seeding import seed_components
from rtm.progress import Progress
from rtm.special import digamma

TOLERANCE = 1e-3
"""Training stops when a round gains fewer nats per word than this."""
PART_TOKENS = 50_000
PRECISIONS = (1e-2, 1e5)
"""Limits, reached by texts that always or never repeat a word."""


class Components(NamedTuple):
    draws: Floats
    """(V, M) fresh draws of each word."""
    totals: Floats
    corpus_mean: Floats
    borrowed: Floats
    precisions: Floats
    weights: Floats

    def alphas(self) -> Floats:
        """(V, M)."""
        smoothed = np.outer(self.corpus_mean, self.borrowed) + self.draws
        smoothed *= self.precisions / (self.totals + self.borrowed)
        return smoothed


def fit_mixture(
    passages: Passages, size: int, max_iter: int, rng: np.random.Generator, progress: Progress
) -> tuple[Floats, Floats, int]:
    """Weights (M,), alphas (M, V) and the number of rounds."""
    lengths = np.diff(passages.starts)
    distinct_lengths, length_index = np.unique(lengths, return_inverse=True)
    n_words = len(passages.term_starts) - 1
    cuts = np.searchsorted(passages.starts, np.arange(0, len(passages.words), PART_TOKENS))
    cuts = np.unique(np.append(cuts, len(lengths)))
    owner = seed_components(passages, size, rng)
    fresh = (passages.repeats == 0).astype(np.float32)
    scores = np.empty((passages.term_starts[-1], size), np.float32)
    fits, loans = np.zeros((2, len(lengths)))
    precisions = np.full(size, lengths.mean())
    borrowed_share = np.full(size, 0.5)

    def maximise() -> Components:
        draws, passage_draws = np.zeros((n_words, size), np.float32), np.zeros(len(lengths))
        _count_draws(passages, owner, fresh, draws, passage_draws)
        totals = np.bincount(owner, passage_draws, size)
        members = np.bincount(
            owner * len(distinct_lengths) + length_index, None, size * len(distinct_lengths)
        )
        members = members.reshape(size, -1)
        _solve_precisions(members, distinct_lengths, totals, precisions)
        if loans.any():
            borrowed_share[:] = (np.bincount(owner, loans, size) + 1) / (totals + 2)
        corpus_mean = draws.sum(axis=1, dtype=np.float64) + 0.01
        weights = members.sum(axis=1) + 0.5
        borrowed = (totals + 1) * borrowed_share / (1 - borrowed_share)
        return Components(
            draws,
            totals,
            corpus_mean / corpus_mean.sum(),
            borrowed,
            precisions,
            weights / weights.sum(),
        )

    best = -math.inf
    for iteration in range(1, max_iter + 1):
        components = maximise()
        _fill_terms(passages.term_starts, components, scores)
        np.log(scores, out=scores)
        priors = np.empty((len(distinct_lengths), size))
        _fill_priors(distinct_lengths, components, priors)

        def expect(part: int, components: Components = components, priors: Floats = priors) -> None:
            _assign(
                passages, cuts[part], cuts[part + 1], components, scores, priors, length_index,
                owner, fresh, fits, loans, np.zeros(n_words, np.float32), np.empty(size, np.float32),
            )  # fmt: skip

        threads.run(expect, range(len(cuts) - 1))
        progress(max(iteration / max_iter, 1 - 0.8**iteration))
        fit = fits.sum() / len(passages.words)
        if fit - best < TOLERANCE and iteration >= 5:
            break
        best = max(best, fit)
    components = maximise()
    order = np.argsort(-components.weights, kind="stable")
    progress(1.0)
    return components.weights[order], components.alphas().T[order], iteration


@kernel
def _count_draws(
    passages: Passages, owner: Ints, fresh: Floats, draws: Floats, passage_draws: Floats
) -> None:
    for passage in range(len(owner)):
        total = 0.0
        for token in range(passages.starts[passage], passages.starts[passage + 1]):
            draws[passages.words[token], owner[passage]] += fresh[token]
            total += fresh[token]
        passage_draws[passage] = total


@kernel
def _solve_precisions(members: Ints, lengths: Ints, totals: Floats, precisions: Floats) -> None:
    """Bisect for s: an urn of precision s makes s (ψ(s + n) − ψ(s)) fresh draws in n words."""
    for m in range(len(totals)):
        if totals[m] == 0:
            continue
        low, high = PRECISIONS
        for _ in range(14):
            s = math.sqrt(low * high)
            expected, base = 0.0, digamma(s)
            for index in range(len(lengths)):
                if members[m, index]:
                    expected += members[m, index] * s * (digamma(s + lengths[index]) - base)
            if expected < totals[m]:
                low = s
            else:
                high = s
        precisions[m] = math.sqrt(low * high)


@vector_kernel
def _fill_terms(term_starts: Ints, c: Components, terms: Floats) -> None:
    for word in range(len(term_starts) - 1):
        first = term_starts[word]
        for m in range(terms.shape[1]):
            mass = c.draws[word, m] + c.borrowed[m] * c.corpus_mean[word]
            terms[first, m] = mass * c.precisions[m] / (c.totals[m] + c.borrowed[m])
        for repeat in range(1, term_starts[word + 1] - first):
            for m in range(terms.shape[1]):
                terms[first + repeat, m] = terms[first, m] + np.float32(repeat)


@kernel
def _fill_priors(lengths: Ints, c: Components, priors: Floats) -> None:
    """The factors of equation 11 that depend on the passage's length alone."""
    for m in range(priors.shape[1]):
        base = math.log(c.weights[m]) + math.lgamma(c.precisions[m])
        for index in range(len(lengths)):
            priors[index, m] = base - math.lgamma(c.precisions[m] + lengths[index])


@vector_kernel
def _assign(
    passages: Passages, first: int, stop: int, c: Components, scores: Floats, priors: Floats,
    length_index: Ints, owner: Ints, fresh: Floats, fits: Floats, loans: Floats, own: Floats, sums: Floats,
) -> None:  # fmt: skip
    """The E step."""
    words, repeats = passages.words, passages.repeats
    for passage in range(first, stop):
        tokens = range(passages.starts[passage], passages.starts[passage + 1])
        home = owner[passage]
        for m in range(len(sums)):
            sums[m] = priors[length_index[passage], m]
        own_total = 0.0
        for token in tokens:
            term = passages.term_starts[words[token]] + repeats[token]
            for m in range(len(sums)):
                sums[m] += scores[term, m]
            own[words[token]] += fresh[token]
            own_total += fresh[token]
        best = home
        for attempt in range(2):
            left_out = 1.0 if attempt == 0 else 0.0
            scale = c.precisions[best] / (c.totals[best] - left_out * own_total + c.borrowed[best])
            fit, product, loan = priors[length_index[passage], best], 1.0, 0.0
            for token in tokens:
                word = words[token]
                lent = c.borrowed[best] * c.corpus_mean[word]
                mass = max(c.draws[word, best] - left_out * own[word], 0.0) + lent
                weight = scale * mass + repeats[token]
                share = scale / weight
                fresh[token] = mass * share
                loan += lent * share
                product *= weight
                if not 1e-200 < product < 1e200:
                    fit, product = fit + math.log(product), 1.0
            sums[best] = fit + math.log(product)
            fits[passage], loans[passage], owner[passage] = sums[best], loan, best
            for m in range(len(sums)):
                if sums[m] > sums[best]:
                    best = m
            if best == home:
                break
        for token in tokens:
            own[words[token]] = 0.0
