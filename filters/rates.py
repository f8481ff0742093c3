"""The prior on the change rate ρ, and the grid on which exact inference averages over it."""

import numpy as np

from rtm._core.arrays import Floats

PRIOR_CHANGES = 1.0
PRIOR_WORDS = 50.0
"""An unknown rate starts as if one change had been seen in 50 words: Beta(1, 49)."""

_STEPS = np.linspace(-1.87, 1.55, 32)
_LOG_ODDS = 3 * np.sinh(_STEPS) - 4.6
"""Rates from one in a million to 0.9, closest together around one in a hundred."""


def rate_grid(rate: float | None, allowed_share: float) -> tuple[Floats, Floats]:
    """Rates and their prior weights. A rate is per position at which a change is allowed."""
    if rate is not None:
        return np.array([rate], np.float64), np.ones(1)
    rates = 1 / (1 + np.exp(-_LOG_ODDS))
    stays = max(PRIOR_WORDS * allowed_share - PRIOR_CHANGES, 1.0)
    # The Beta density over log odds, times the width that each point stands for.
    weights = rates**PRIOR_CHANGES * (1 - rates) ** stays * np.cosh(_STEPS)
    return rates, weights / weights.sum()
