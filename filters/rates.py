"""The prior on the change rate ρ, in the form that each algorithm needs."""

import numpy as np

from rtm.arrays import Floats

PRIOR_CHANGES = 1.0
PRIOR_WORDS = 50.0
"""An unknown rate starts as if one change had been seen in 50 words: Beta(1, 49)."""
GRID_ODDS = np.exp(np.linspace(-14.0, 2.1, 24))


def rate_grid(rate: float | None, allowed_share: float) -> tuple[Floats, Floats]:
    """Rates and their prior weights. A rate is per position at which a change is allowed."""
    if rate is not None:
        return np.array([rate], np.float64), np.ones(1)
    rates = GRID_ODDS / (1 + GRID_ODDS)
    stays = max(PRIOR_WORDS * allowed_share - PRIOR_CHANGES, 1.0)
    weights = rates**PRIOR_CHANGES * (1 - rates) ** stays  # The Beta density over log odds.
    return rates, weights / weights.sum()
