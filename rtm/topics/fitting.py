"""What the two training methods take and return."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rtm.arrays import Floats
from rtm.progress import Progress

ALPHA = 0.1
BETA = 0.01
_PRIOR_RANGE = (1e-4, 10.0)
# Gains are averaged over this many iterations.
_WINDOW = 5


@dataclass(frozen=True)
class Priors:
    """Dirichlet priors: α per topic on a passage's topics, and β on a topic's words."""

    alpha: Floats
    beta: float
    learn_alpha: bool = False
    learn_beta: bool = False

    @classmethod
    def of(cls, n_topics: int, alpha: float | None, beta: float | None) -> Self:
        """A prior that is not given is learned."""
        return cls(np.full(n_topics, alpha or ALPHA), beta or BETA, alpha is None, beta is None)

    def updated(self, alpha: Floats, beta: float) -> Self:
        """With new values for those that are learned."""
        return replace(
            self,
            alpha=np.clip(alpha, *_PRIOR_RANGE) if self.learn_alpha else self.alpha,
            beta=float(np.clip(beta, *_PRIOR_RANGE)) if self.learn_beta else self.beta,
        )


@dataclass(frozen=True)
class Stopping:
    """Stop once the score gains less than `tolerance` an iteration."""

    max_iter: int
    tolerance: float
    min_iter: int = 20

    def reached(self, scores: list[float], progress: Progress) -> bool:
        """Report progress, and say whether to stop."""
        n = len(scores)
        progress(max(n / self.max_iter, n / (n + self.min_iter)))
        if n >= self.max_iter:
            return True
        if n < max(self.min_iter, _WINDOW + 1):
            return False
        return abs(scores[-1] - scores[-1 - _WINDOW]) < _WINDOW * self.tolerance


@dataclass(frozen=True)
class Fit:
    """Expected counts at the end of training, with a column per topic."""

    passage_counts: Floats
    word_counts: Floats
    priors: Priors
    scores: list[float]
    """What the method maximises, after each iteration."""
    transition_counts: Floats | None = None
    """Left, then right."""
