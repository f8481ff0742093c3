"""The Dirichlet mixture (mean shift slides, equations 10-12).

A passage draws one component m with weight λ[m], then its words from a Pólya urn with parameters
α[m]. `rtm.mixture.fitting` estimates both, and `filters.contexts` predicts from them.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from rtm._core import integrity
from rtm._core.arrays import Floats, Ints
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.mixture.fitting import fit_mixture
from rtm.mixture.passages import Passages, cut_passages
from rtm.mixture.seeding import LARGEST_SAMPLE
from rtm.progress import Progress, silent
from rtm.settings import EXPERT, Settings
from rtm.storable import storable


@storable
class MixtureSettings(Settings):
    n_components: int | None = Field(
        default=None,
        ge=1,
        le=500,
        title="Kinds of passage",
        description="How many kinds of passage the model tells apart. Automatic: more for more "
        "text, up to 50.",
    )
    stretch_length: int | None = Field(
        default=None,
        ge=2,
        title="Longest stretch",
        description="Longer passages are cut to about this length, as one passage should keep to "
        "one subject. Automatic: 250, or less for a short text.",
        json_schema_extra=EXPERT,
    )
    max_iter: int = Field(
        default=50,
        ge=1,
        le=10_000,
        title="Most rounds",
        description="Training stops sooner once the fit no longer improves.",
        json_schema_extra=EXPERT,
    )
    seed: int = Field(
        default=0,
        ge=0,
        title="Random seed",
        description="The same seed gives the same model.",
        json_schema_extra=EXPERT,
    )


@storable
@dataclass(init=False, eq=False, repr=False)
class DirichletMixture:
    """`DirichletMixture(**settings).fit(corpus)`; see `MixtureSettings`."""

    settings: MixtureSettings
    weights_: Floats
    """λ, shape (M,)."""
    alphas_: Floats
    """α, shape (M, V), over the corpus's vocabulary."""
    n_iter_: int
    """Rounds of training; 0 if the parameters were given."""

    def __init__(self, n_components: int | None = None, **settings: Any) -> None:
        self.settings = MixtureSettings(n_components=n_components, **settings)

    @classmethod
    def from_parameters(cls, weights: ArrayLike, alphas: ArrayLike) -> Self:
        """A mixture with these parameters. The weights are scaled to sum to 1."""
        try:
            weights, alphas = np.array(weights, np.float64), np.array(alphas, np.float64)
        except (TypeError, ValueError):
            raise InputError("The weights and alphas must be arrays of numbers.") from None
        if weights.ndim != 1 or alphas.ndim != 2 or len(weights) != len(alphas) or not alphas.size:
            raise InputError("Give one weight and one row of alphas for each component.")
        if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.sum() > 0):
            raise InputError("The weights must be finite, not negative and not all 0.")
        if not (np.isfinite(alphas).all() and alphas.min() > 0):
            raise InputError("Every alpha must be a finite number above 0.")
        model = cls(len(weights))
        model.weights_, model.alphas_, model.n_iter_ = weights / weights.sum(), alphas, 0
        return model

    def fit(self, corpus: Corpus, progress: Progress = silent) -> Self:
        """Fit to the corpus's modelled words."""
        if not len(corpus.content.words):
            raise InputError("There are no words to model: every word was removed or a stop word.")
        passages = Passages.of(corpus, self.settings.stretch_length)
        self.weights_, self.alphas_, self.n_iter_ = fit_mixture(
            passages,
            self._n_components(len(passages.starts) - 1),
            self.settings.max_iter,
            np.random.default_rng(self.settings.seed),
            progress,
        )
        return self

    def is_consistent(self) -> bool:
        n_components, n_words = self.alphas_.shape
        return (
            integrity.are_amounts(self.weights_, (n_components,))
            and integrity.are_amounts(self.alphas_, (n_components, n_words))
            and bool(self.weights_.max() > 0 and self.alphas_.max(axis=1).min() > 0)
        )

    @property
    def is_trained(self) -> bool:
        """Whether the parameters come from `fit`."""
        return getattr(self, "n_iter_", 0) > 0

    def top_word_ids(self, n: int = 10) -> list[Ints]:
        """Per component, the words that add most to its divergence from the whole mixture."""
        means = self.alphas_ / self.alphas_.sum(axis=1, keepdims=True)
        overall = self.weights_ @ means
        # The last term is what ranks words when there is one component.
        scores = (mean * (np.log(mean / (overall + 1e-300)) + 1e-3) for mean in means)
        return [np.argsort(-score, kind="stable")[:n] for score in scores]

    def memory_needed(self, corpus: Corpus) -> int:
        """Roughly the peak bytes that `fit` takes."""
        n_passages = len(cut_passages(corpus, self.settings.stretch_length)) - 1
        cells = len(corpus.vocabulary) * max(self._n_components(n_passages), 16)
        seeding = 40_000 * min(n_passages, LARGEST_SAMPLE)
        return 16 * len(corpus.content.words) + 64 * n_passages + 40 * cells + seeding

    def _n_components(self, n_passages: int) -> int:
        automatic = max(round(math.sqrt(n_passages / 2)), min(n_passages // 2, 8), 1)
        return self.settings.n_components or min(automatic, 50)

    def __repr__(self) -> str:
        if not hasattr(self, "alphas_"):
            return "<DirichletMixture: not fitted>"
        return "<DirichletMixture: {:,} components, {:,} words>".format(*self.alphas_.shape)
