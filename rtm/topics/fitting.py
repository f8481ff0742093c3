"""What the two training methods take and return."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from rtm._core.arrays import Floats
from rtm.progress import Progress, portion
from rtm.topics.priors import Priors
from rtm.topics.settings import TopicSettings

# Gains are averaged over this many iterations.
_WINDOW = 4


@dataclass(frozen=True)
class Stopping:
    """Stop once the score gains less than `tolerance` an iteration."""

    max_iter: int
    tolerance: float
    min_iter: int

    @classmethod
    def of(cls, settings: TopicSettings, tolerance: float, min_iter: int) -> Self:
        """`tolerance` is the method's own, for where the settings give none."""
        given = settings.tolerance
        return cls(settings.max_iter, tolerance if given is None else given, min_iter)

    def reached(self, scores: list[float], progress: Progress, n_words: int = 1) -> bool:
        """Report progress, and say whether to stop."""
        n = len(scores)
        if n >= self.max_iter:
            return True
        progress(max(n / self.max_iter, n / (n + self.min_iter)))
        if n < max(self.min_iter, _WINDOW + 1) or not self.tolerance:
            return False
        return scores[-1] - scores[-1 - _WINDOW] < _WINDOW * self.tolerance * n_words


@dataclass(frozen=True)
class Fit:
    """Expected counts at the end of training, with a column per topic."""

    passage_counts: Floats
    word_counts: Floats
    priors: Priors
    scores: list[float]
    """What the method maximises, after each iteration."""
    tolerance: float = 0.0
    """The gain below which training was to stop."""
    transition_counts: Floats | None = None
    """Left, then right."""
    rule_counts: Floats | None = None
    """How often each rule's node took each topic."""


def best_start(
    fit: Callable[[int, Progress], Fit], settings: TopicSettings, progress: Progress
) -> Fit:
    """The best fit from the seeds `seed`, `seed + 1` and so on."""
    n = settings.n_runs
    fits = (fit(settings.seed + i, portion(progress, i / n, (i + 1) / n)) for i in range(n))
    return max(fits, key=lambda found: found.scores[-1])
