"""What the two training methods take and return."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rtm.arrays import Floats
from rtm.progress import Progress, portion
from rtm.topics.settings import TopicSettings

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
    min_iter: int

    @classmethod
    def of(cls, settings: TopicSettings, tolerance: float, min_iter: int) -> Self:
        given = settings.tolerance
        return cls(settings.max_iter, tolerance if given is None else given, min_iter)

    def reached(self, scores: list[float], progress: Progress, n_words: int = 1) -> bool:
        """Report progress, and say whether to stop."""
        n = len(scores)
        progress(max(n / self.max_iter, n / (n + self.min_iter)))
        if n >= self.max_iter:
            return True
        if n < max(self.min_iter, _WINDOW + 1):
            return False
        return abs(scores[-1] - scores[-1 - _WINDOW]) < _WINDOW * self.tolerance * n_words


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
    rule_counts: Floats | None = None
    """How often each rule's node took each topic."""


def best_start(
    fit: Callable[[int, Progress], Fit], settings: TopicSettings, progress: Progress
) -> Fit:
    """The best fit from the seeds `seed`, `seed + 1` and so on."""
    n = settings.n_starts
    fits = (fit(settings.seed + i, portion(progress, i / n, (i + 1) / n)) for i in range(n))
    return max(fits, key=lambda found: found.scores[-1])
