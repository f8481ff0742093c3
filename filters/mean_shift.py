"""The mean shift model (slides, equation 1).

Before each word but the first, the context restarts from its prior with probability ρ.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from filters import exact
from filters.contexts import Topics, context_of
from filters.forward import Forward
from filters.gaussian import Gaussian
from filters.history import UNKNOWN, History
from filters.memory import Constants
from filters.particles import ParticleFilter
from filters.results import ExactResult, FilterResult
from rtm._core.arrays import Floats
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.estimator import Estimator, TextModel
from rtm.mixture import DirichletMixture
from rtm.progress import Progress, silent
from rtm.settings import EXPERT, Settings
from rtm.storable import storable

if TYPE_CHECKING:
    from rtm.topics import LDA

LONGEST_TABLE = 5000


@storable
class FilterSettings(Settings):
    n_particles: int = Field(
        default=200,
        ge=1,
        le=100_000,
        title="Particles",
        description="How many guesses at the last change the filter follows at once.",
    )
    rate: float | None = Field(
        default=None,
        ge=0,
        le=1,
        title="Change rate",
        description="The chance of a change before each word. Automatic: learned while reading.",
    )
    resample_below: float = Field(
        default=0.5,
        ge=0,
        le=1,
        title="Resample below",
        description="Resample when the effective share of particles falls below this. 0 is never.",
        json_schema_extra=EXPERT,
    )
    seed: int = Field(
        default=0,
        ge=0,
        title="Random seed",
        description="The same seed gives the same run.",
        json_schema_extra=EXPERT,
    )


class MeanShift(Estimator):
    """A context model whose history restarts at hidden change points.

    `context` is a fitted `DirichletMixture`, a fitted `LDA`, `filters.dirichlet(alpha)` or a
    `filters.Gaussian`. `rate` is ρ, and None learns it. Word ids that the context does not have
    are unknown words.

    `memory` lets a mixture keep something of the whole text across changes (`filters.memory`),
    which predicts real text better. It is on for a trained mixture with a learned rate. Give
    `memory=False`, a rate or a mixture's parameters to get the slides' model to the letter.

    The context stays as it was fitted, also in a clone, so a grid search tries rates and memories.
    """

    def __init__(
        self,
        context: DirichletMixture | LDA | Topics | Gaussian,
        rate: float | None = None,
        memory: bool | Constants | None = None,
    ) -> None:
        self.context, self.memory = context, memory
        self.rate = FilterSettings(rate=rate).rate
        if isinstance(context, TextModel):
            context.require_fitted()
        if memory is None:
            memory = rate is None and isinstance(context, DirichletMixture) and context.is_trained
        self._context = context_of(context, memory)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"context": self.context, "rate": self.rate, "memory": self.memory}

    def fit(self, X: Any = None, y: Any = None) -> Self:
        """Changes nothing: the context is fitted already, and each text has a rate of its own."""
        return self

    def score(self, X: Any, y: Any = None) -> float:
        """The exact log probability of new documents, per known word. Higher is better."""
        corpus = self._encoded(X)
        results = [self.exact(corpus.word_ids(document)) for document in range(len(corpus))]
        if not (n_words := sum(int(result.known.sum()) for result in results)):
            raise InputError("These texts hold too few of the model's words to be scored.")
        return sum(result.log_likelihood for result in results) / n_words

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __repr__(self) -> str:
        chosen = (f"{k}={v!r}" for k, v in self.get_params().items() if v is not None)
        return f"MeanShift({', '.join(chosen)})"

    def stream(
        self, n_particles: int = 200, seed: int = 0, resample_below: float = 0.5
    ) -> ParticleFilter:
        """A particle filter that has read nothing yet."""
        checked = FilterSettings(n_particles=n_particles, seed=seed, resample_below=resample_below)
        return ParticleFilter(
            self._context, self.rate, checked.n_particles, checked.resample_below, checked.seed
        )

    def filter(
        self,
        word_ids: ArrayLike,
        n_particles: int = 200,
        seed: int = 0,
        *,
        resample_below: float = 0.5,
        trace: bool = False,
        progress: Progress = silent,
    ) -> FilterResult:
        """Run a particle filter over a whole text."""
        return self.stream(n_particles, seed, resample_below).update(word_ids, trace, progress)

    def exact(
        self,
        word_ids: ArrayLike,
        allowed: ArrayLike | None = None,
        *,
        max_starts: int | None = None,
        progress: Progress = silent,
    ) -> ExactResult:
        """Sum over all segmentations.

        `allowed` says, per word, whether a segment may start at it; ρ is then per such word.
        At most `max_starts` candidate starts are followed; the result's `pruned` says at what cost.
        """
        history = self._history(word_ids)
        mask = np.ones(history.length, np.bool_) if allowed is None else np.asarray(allowed)
        if mask.shape != (history.length,) or (mask.size and mask.dtype != np.bool_):
            raise InputError("Give allowed as one True or False for each word.")
        if max_starts is None:
            max_starts = exact.automatic_max_starts(history.length, len(self._context.prior))
        elif max_starts < 1:
            raise InputError("max_starts must be at least 1.")
        forward = Forward(self._context, history, self.rate, mask.astype(np.bool_), max_starts)
        return exact.infer(forward, history.words != UNKNOWN, progress)

    def last_change(self, word_ids: ArrayLike) -> Floats:
        """What the particles approximate: row t is p(the context starts at s | words up to t)."""
        history = self._history(word_ids)
        size = history.length
        if size > LONGEST_TABLE:
            raise InputError(f"last_change takes at most {LONGEST_TABLE:,} words, not {size:,}.")
        forward = Forward(self._context, history, self.rate, np.ones(size, np.bool_), size)
        table = np.zeros((size, size))
        for row in table:
            forward.step(1)
            row[forward.beam.starts[: forward.n]] = forward.start_probabilities
        return table

    def _encoded(self, X: Any) -> Corpus:
        if isinstance(self.context, Topics | Gaussian):
            raise InputError("This context has no vocabulary. Give word ids to exact instead.")
        if isinstance(self.context, DirichletMixture):
            return self.context.encode(X)
        return self.context.corpus_.encode(X)

    def _history(self, word_ids: ArrayLike) -> History:
        history = History(self._context.known)
        history.extend(word_ids)
        return history
