"""What inference returns. Arrays hold one value per word, unless they say otherwise."""

from dataclasses import dataclass

import numpy as np

from rtm._core.arrays import Bools, Floats, Ints
from rtm.storable import storable


@dataclass(eq=False)
class Filtered:
    """What is believed at each word from the words up to it."""

    log_predictive: Floats
    """log p(word t | words before t). An unknown word is no evidence, and has 0."""
    change: Floats
    """p(change just before word t | words up to t). The first is 0."""
    rate: Floats
    """E[ρ | words up to t]."""
    known: Bools
    """Whether the model has the word."""

    @property
    def log_likelihood(self) -> float:
        return float(self.log_predictive.sum())

    @property
    def perplexity(self) -> float:
        """Per known word; 1 if there is none."""
        return float(np.exp(-self.log_likelihood / max(self.known.sum(), 1)))


@storable
@dataclass(eq=False)
class ExactResult(Filtered):
    smoothed: Floats
    """p(change just before word t | all words)."""
    boundaries: Ints
    """The first word of each later segment of the likeliest segmentation."""
    pruned: float
    """The filtered probability of all the starts that were dropped, summed; 0 if none was."""


@storable
@dataclass(eq=False)
class Trace:
    """The particles after some of the words: one row per such frame, one column per particle."""

    positions: Ints
    weights: Floats
    """Each row sums to 1."""
    starts: Ints
    """The first word of each particle's context."""
    ancestors: Ints
    """The particle of the previous frame that each one descends from."""
    resampled: Bools
    """Per frame, whether the particles were resampled since the previous frame."""


@storable
@dataclass(eq=False)
class FilterResult(Filtered):
    effective_size: Floats
    """1 / Σ weight², after word t."""
    resampled: Bools
    """Whether the particles were resampled just before word t."""
    trace: Trace | None
