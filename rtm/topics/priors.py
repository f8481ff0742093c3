"""LDA's Dirichlet priors, and how they are learned from expected counts."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import kernel
from rtm._core.special import digamma

ALPHA = 0.1
BETA = 0.01
_SAMPLED_CELLS = 60_000
_FEWEST_ROWS = 1000
# The usual values weigh as much as this many draws, which steadies very short texts.
_USUAL_DRAWS = 2.0


@dataclass(frozen=True)
class Priors:
    """α per topic on a passage's topics, and one β on a topic's words."""

    alpha: Floats
    beta: float
    learn_alpha: bool = False
    learn_beta: bool = False

    @classmethod
    def of(cls, n_topics: int, alpha: float | None, beta: float | None) -> Self:
        """A prior that is not given starts at its usual value, and may be learned."""
        return cls(np.full(n_topics, alpha or ALPHA), beta or BETA, alpha is None, beta is None)

    def next_alpha(self, passages: Floats) -> Floats:
        """One step of Minka's fixed point (2000, "Estimating a Dirichlet distribution", eq. 55).

        A prior becomes the draws that came from it, over the draws that one unit of it would give.
        `passages` has the counts of a sample of the passages, with a column per topic.
        """
        if not self.learn_alpha:
            return self.alpha
        chances = _harmonic(passages.sum(axis=1, dtype=np.float64), self.alpha.sum())
        draws = _fresh_draws(passages, self.alpha)
        return (draws + _USUAL_DRAWS) / (chances + _USUAL_DRAWS / ALPHA)

    def next_beta(self, words: Floats, totals: Floats, n_words: int) -> float:
        """The same step, from the counts of a sample of the words and each topic's total."""
        if not self.learn_beta:
            return self.beta
        draws = _fresh_draws(words, np.full(len(totals), self.beta)).sum() * n_words / len(words)
        chances = n_words * _harmonic(totals, n_words * self.beta)
        return float((draws + _USUAL_DRAWS) / (chances + _USUAL_DRAWS / BETA))


def sampled_rows(n_rows: int, n_topics: int) -> Ints:
    """Enough to learn a prior from, evenly spread. Golden-ratio steps fall in with no pattern."""
    wanted = max(_SAMPLED_CELLS // n_topics, _FEWEST_ROWS)
    if wanted >= n_rows:
        return np.arange(n_rows)
    return np.sort(np.arange(wanted) * ((math.sqrt(5) - 1) / 2) % 1 * n_rows).astype(np.int64)


def _fresh_draws(counts: Floats, prior: Floats) -> Floats:
    draws = np.zeros(len(prior))
    _add_fresh_draws(np.ascontiguousarray(counts, np.float32), prior, draws)
    return draws


@kernel
def _add_fresh_draws(counts: Floats, prior: Floats, draws: Floats) -> None:
    """Per column, Σ a (ψ(a + n) − ψ(a)) for a Poisson n with the expected count as its mean.

    The case n = 0 is split off, as Teh, Kurihara and Welling 2007 do.
    """
    for k in range(len(prior)):
        base = digamma(prior[k])
        for row in range(len(counts)):
            mean = counts[row, k]
            if mean > 0.01:
                some = 1 - math.exp(-mean)
                draws[k] += some * prior[k] * (digamma(prior[k] + mean / some) - base)
            else:
                draws[k] += max(mean, 0.0)


@kernel
def _harmonic(lengths: Floats, start: float) -> float:
    """Σ over lengths n of 1/start + 1/(start + 1) + … + 1/(start + n − 1)."""
    result = -len(lengths) * digamma(start)
    for length in lengths:
        result += digamma(start + max(length, 0.0))
    return result
