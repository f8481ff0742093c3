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

# `python -m benchmarks intervals` shows what these give.
_BORROWED_DOCUMENTS, _UNSEEN_SHARES, _UNSEEN_USES = 12, 3, 50
_TINY = 1e-12


class Strays(NamedTuple):
    """For each series, how far an outlying document lies below and above what is expected of it."""

    down: Floats
    up: Floats


def share_strays(residuals: Floats, is_rare: Bools) -> Strays:
    """From (documents, series). A small collection may hold none of a topic's outlying documents,
    so each series borrows a few from the average series, and what is seen is scaled up. Of a series
    that `is_rare` too little is seen, so a document may be wholly of it.
    """
    moments, n = _moments(residuals), max(len(residuals), 1)
    moments += _BORROWED_DOCUMENTS * moments.mean(axis=-1, keepdims=True) / n
    down, up = (1 + _UNSEEN_SHARES / n) * moments[:, 1] / moments[:, 0].clip(_TINY)
    return Strays(down, np.where(is_rare, 1, up))


def use_strays(residuals: Floats, uses: Floats) -> Strays:
    """In uses, and at least one. The fewer documents hold most of a word's uses, the likelier it is
    that another would hold more than any of them.
    """
    moments = _moments(residuals)
    down, up = moments[:, 1] / moments[:, 0].clip(_TINY)
    holders = (uses.sum(axis=0) ** 2 / (uses**2).sum(axis=0).clip(_TINY)).clip(1)
    return Strays(down.clip(1), (up * (1 + _UNSEEN_USES / holders**2)).clip(1))


def is_rare(amounts: Floats) -> Bools:
    """For each series: so few documents have any that they do not show how it bunches."""
    return np.count_nonzero(amounts, axis=0) < FEWEST_DOCUMENTS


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


def _moments(residuals: Floats) -> Floats:
    """(below and above, Σr² and Σ|r|³, series). Their ratio is the size of the residuals that
    make most of the variance.
    """
    sides = np.maximum(-residuals, 0), np.maximum(residuals, 0)
    return np.array(
        [[np.einsum("ds,ds->s", r, r), np.einsum("ds,ds,ds->s", r, r, r)] for r in sides]
    )
