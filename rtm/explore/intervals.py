"""95% intervals for skewed shares. docs/methods/prevalence.md gives their coverage.

Most of a topic lies in a few documents. A small group often has none of those by chance, and then
its documents agree closely on a share that is too low. So each end of an interval allows for one
more document than was seen, which strays as far as the collection's outlying documents do.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from rtm._core.arrays import Bools, Floats

TAIL = 0.025
FEWEST_DOCUMENTS = 3
"""Fewer give no interval."""
TOO_RARE = f"found in under {FEWEST_DOCUMENTS} documents of the whole text"

# `python -m benchmarks intervals` shows what this gives.
_BORROWED_DOCUMENTS = 12
_TINY = 1e-12


class Strays(NamedTuple):
    """For each series, how far an outlying document lies below and above what is expected of it."""

    down: Floats
    up: Floats


def strays(residuals: Floats, least: Floats | float = 0.0) -> Strays:
    """From (documents, series). Each series also borrows a few documents from the average series,
    since a small collection may hold none of a topic's outlying ones.
    """
    sides = []
    for side in np.maximum(-residuals, 0), np.maximum(residuals, 0):
        squares = side * side
        moments = np.array([np.einsum("ds,ds->s", squares, side), squares.sum(axis=0)])
        moments += _BORROWED_DOCUMENTS * moments.mean(axis=1, keepdims=True) / max(len(side), 1)
        sides.append(np.maximum(moments[0] / moments[1].clip(_TINY), least))
    return Strays(*sides)


def is_too_rare(amounts: Floats) -> Bools:
    """For each series: so few documents have any that they do not show how it bunches."""
    return np.isin(np.count_nonzero(amounts, axis=0), range(1, FEWEST_DOCUMENTS))


def mean_ends(
    mean: Floats, variance: Floats, total: Floats, documents: Floats, strays: Strays
) -> tuple[Floats, Floats]:
    """The wider of two intervals: Student's answers for few documents, and the beta for skew.

    `total` is what the mean divides by. `documents` of equal size would say as much.
    """
    size = total / documents
    down, up = np.minimum(strays.down, size * mean), np.minimum(strays.up, size * (1 - mean))
    low, high = _beta_ends(mean, variance, Strays(down / (total + size), up / (total + size)))
    lowest, highest = _log_odds_ends(mean, variance, np.maximum(documents - 1, 1))
    return np.minimum(low, lowest), np.maximum(high, highest)


def _log_odds_ends(mean: Floats, variance: Floats, degrees: Floats) -> tuple[Floats, Floats]:
    """Student's interval on the log-odds scale."""
    reach = special.stdtrit(degrees, 1 - TAIL) * np.sqrt(variance) / (mean * (1 - mean)).clip(_TINY)
    odds = special.logit(mean.clip(0, 1))
    return special.expit(odds - reach), special.expit(odds + reach)


def _beta_ends(mean: Floats, variance: Floats, shifts: Strays) -> tuple[Floats, Floats]:
    """Each end is a quantile of the beta distribution that has the mean and the variance which one
    more document would give, if it moved the mean by `shifts`.

    Where every share is 0 or 1, this is close to Clopper and Pearson's interval.
    """

    def quantile(shift: Floats, tail: float) -> Floats:
        centre = (mean + shift).clip(_TINY, 1 - _TINY)
        size = (centre * (1 - centre) / (variance + shift**2).clip(_TINY**1.5) - 1).clip(1)
        return special.betaincinv(centre * size, (1 - centre) * size, tail)

    low, high = quantile(-shifts.down, TAIL), quantile(shifts.up, 1 - TAIL)
    return np.minimum(low, mean), np.maximum(high, mean)
