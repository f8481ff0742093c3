"""Variational Dirichlet posteriors: the paper's θ̃, φ̃ and π̃, and their part of the free energy.

With posterior parameters a = prior + expected counts, each probability is replaced by the weight
exp(ψ(a) − ψ(Σa)). The paper prints a plus for that minus.
"""

import math

import numpy as np
from scipy.special import gammaln

from rtm._core import lanes, threads
from rtm._core.arrays import Bools, Floats
from rtm._core.kernel import inline_kernel, kernel
from rtm._core.lane_functions import digamma_and_log_gamma, exp
from rtm._core.lanes import DOUBLES, Lanes, add_to, at_least, load, store, total, zeros
from rtm._core.special import digamma

_PART_CELLS = 100_000
# Weights stop at 1e-100, so that the product of three cannot underflow.
_LOWEST_LOG = -230.0
# A count below this share of its prior changes no digit of their sum.
_NEGLIGIBLE = 1e-17


class Dirichlets:
    """One Dirichlet posterior per row of a table, or per column.

    An iteration calls `weigh`, adds outside values to `counts`, and calls `collect`.
    """

    def __init__(
        self,
        counts: Floats,
        weights: Floats,
        prior: Floats,
        column_rows: Bools | None = None,
    ) -> None:
        """`prior` has one row for all, or one for each.

        Given `column_rows`, each column is a distribution over those rows. Others weigh 1.
        """
        self.counts, self.weights = counts, weights
        self.by_row = column_rows is None
        self.rows = np.ones(len(counts), np.bool_) if column_rows is None else column_rows.copy()
        self.n_topics = n_topics = prior.shape[1]
        self.real = lanes.padded(np.ones((1, n_topics)))
        """1 in each topic's column, and 0 in the padding."""
        self.prior = lanes.padded(prior)
        self.prior[:, n_topics:] = 1  # log Γ(1) = 0, so padding adds nothing to the free energy.
        repeats = np.count_nonzero(self.rows) // len(prior)
        self.prior_sums = prior.sum(axis=1) if self.by_row else prior[0] * repeats
        self.normaliser = (
            gammaln(self.prior_sums).sum() * (repeats if self.by_row else 1)
            - gammaln(prior).sum() * repeats
        )
        step = _PART_CELLS // counts.shape[1]
        self.parts = [(row, min(row + step, len(counts))) for row in range(0, len(counts), step)]
        self.column_sums = counts.sum(axis=0)

    def weigh(self) -> float:
        """Turn the counts into weights, and clear them. Returns −KL(posterior ‖ prior)."""
        shifts = np.zeros_like(self.real)
        bound = self.normaliser
        if not self.by_row:
            sums = self.column_sums[: self.n_topics] + self.prior_sums
            shifts[0, : self.n_topics] = [digamma(value) for value in sums]
            bound -= gammaln(sums).sum()

        def weigh(part: tuple[int, int]) -> float:
            first, stop = part
            tables = self.counts, self.weights, self.rows, self.prior, self.real
            return _weigh(first, stop, *tables, shifts, self.prior_sums, self.by_row)

        return bound + sum(threads.run(weigh, self.parts))

    def collect(self) -> None:
        """Turn the outside values in `counts` into expected counts."""

        def multiply(part: tuple[int, int]) -> Floats:
            sums = np.zeros_like(self.real)
            _multiply(*part, self.counts, self.weights, self.rows, sums)
            return sums[0]

        self.column_sums = np.sum(threads.run(multiply, self.parts), axis=0)


@kernel
def _multiply(
    first: int, stop: int, counts: Floats, weights: Floats, rows: Bools, sums: Floats
) -> None:
    for row in range(first, stop):
        for k in range(0, counts.shape[1], DOUBLES):
            expected = load(counts, row, k) * load(weights, row, k) * np.float64(rows[row])
            store(counts, row, k, expected)
            add_to(sums, 0, k, expected)


@kernel
def _weigh(
    first: int,
    stop: int,
    counts: Floats,
    weights: Floats,
    rows: Bools,
    prior: Floats,
    real: Floats,
    column_shifts: Floats,
    prior_sums: Floats,
    by_row: bool,
) -> float:
    """weight = exp(ψ(a) − ψ(Σa)), with a = count + prior. A shift is a ψ(Σa)."""
    width = counts.shape[1]
    bound = 0.0
    # Most words soon have no count in most topics, and then a column has one weight for them all.
    unused = np.empty((2, width))
    negligible = 0.0 if by_row or len(prior) > 1 else _NEGLIGIBLE * prior.min()
    for k in range(0, width, DOUBLES):
        weight, term = _weight(zeros(counts), load(prior, 0, k), load(column_shifts, 0, k))
        store(unused, 0, k, weight)
        store(unused, 1, k, term)
    for row in range(first, stop):
        if not rows[row]:
            for k in range(0, width, DOUBLES):
                store(weights, row, k, load(real, 0, k))
            continue
        prior_row = min(row, len(prior) - 1)
        row_shift = 0.0
        if by_row:
            sums = zeros(counts)
            for k in range(0, width, DOUBLES):
                sums = sums + load(counts, row, k)
            row_sum = total(sums) + prior_sums[prior_row]
            row_shift = digamma(row_sum)
            bound -= math.lgamma(row_sum)
        terms = zeros(counts)
        for k in range(0, width, DOUBLES):
            count = load(counts, row, k)
            if total(count) < negligible:
                weight, term = load(unused, 0, k), load(unused, 1, k)
            else:
                shift = load(column_shifts, 0, k) + row_shift
                weight, term = _weight(count, load(prior, prior_row, k), shift)
            terms = terms + term
            store(weights, row, k, weight * load(real, 0, k))
            store(counts, row, k, zeros(counts))
        bound += total(terms)
    return bound


@inline_kernel
def _weight(count: Lanes, prior: Lanes, shift: Lanes) -> tuple[Lanes, Lanes]:
    """The weight, and its term of the free energy."""
    psi, log_gamma = digamma_and_log_gamma(count + prior)
    log_weight = at_least(psi - shift, _LOWEST_LOG)
    return exp(log_weight), log_gamma - count * log_weight
