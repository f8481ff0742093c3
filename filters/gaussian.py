"""A context over vectors, such as an encoder's for sentences: a Gaussian whose mean shifts.

Each segment draws a mean μ ~ N(0, spread · I), and each of its vectors is μ plus noise N(0, I).
After n vectors that sum to S, the next is therefore

    N(S / (n + 1 / spread),  (1 + 1 / (n + 1 / spread)) · I)

An encoder's dimensions are far from independent, so densities are raised to the power `trust`.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from filters.fitted import FITTED
from rtm._core.arrays import Floats, Ints
from rtm._core.kernel import vector_kernel
from rtm.errors import InputError

SPREAD: float = FITTED["gaussian"]["spread"]
TRUST: float = FITTED["gaussian"]["trust"]
# A sentence of this many content words says half as much of its subject as a long one.
_HALF_WORDS = 4.0
# No one vector moves the odds by more than this many nats, which keeps every sum in range.
_MOST_NATS = 40.0


@dataclass(frozen=True, eq=False)
class Gaussian:
    """A context for `MeanShift`, in which "word" i is row i of `vectors`.

    `spread` is the variance of a segment's mean over that of the noise, which is 1.
    """

    vectors: Floats
    spread: float = SPREAD
    trust: float = TRUST

    def __post_init__(self) -> None:
        if np.ndim(self.vectors) != 2 or not np.size(self.vectors):
            raise InputError("Give the vectors as a table, with a row for each sentence.")
        if not np.isfinite(self.vectors).all():
            raise InputError("The vectors must hold finite numbers only.")
        if not (0 < self.spread < math.inf and 0 < self.trust <= 1):
            raise InputError("spread must be above 0, and trust above 0 and at most 1.")

    @classmethod
    def of(cls, vectors: ArrayLike, words: ArrayLike | None = None) -> "Gaussian":
        """Over one text's vectors, `standardised`. `words` counts each one's content words."""
        rows = cls(np.asarray(vectors, np.float32)).vectors
        return cls(standardised(rows, np.ones(len(rows)) if words is None else np.asarray(words)))


def standardised(vectors: Floats, words: Ints | Floats) -> Floats:
    """About their own mean, with a variance of 1. Those of few `words` are drawn towards it."""
    weights = np.sqrt(words / (words + _HALF_WORDS)).astype(np.float32)
    points = (vectors - weights @ vectors / max(weights.sum(), 1e-9)) * weights[:, None]
    # The floor keeps the rounding errors of a repeated sentence from passing for meaning.
    return points / np.float32(math.sqrt((points * points).mean() + 1e-8))


@vector_kernel
def advance_gaussian(
    vector: Floats,
    precision: float,
    trust: float,
    sums: Floats,
    lengths: Floats,
    out: Floats,
    n: int,
) -> None:
    """For each of `n` histories, p(vector | history) / p(vector | none). Then add it to them."""
    alone, spread = 0.0, 1 / precision
    for s in range(n):
        out[s] = 0.0
    for m, value in enumerate(vector):
        alone += value * value
        for s in range(n):
            miss = value - sums[m, s] / (lengths[s] + precision)
            out[s] += miss * miss
            sums[m, s] += value
    for s in range(n):
        variance = 1 + 1 / (lengths[s] + precision)
        gain = alone / (1 + spread) - out[s] / variance
        gain += len(vector) * math.log((1 + spread) / variance)
        out[s] = math.exp(min(max(trust * gain / 2, -_MOST_NATS), _MOST_NATS))
        lengths[s] += 1
