"""The Dirichlet mixture (mean shift slides, equations 10-12).

A passage draws one component m with weight λ[m], then its words from a Pólya urn with parameters
α[m]. `rtm.mixture.fitting` estimates both, and `filters.contexts` predicts from them.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from rtm._core import integrity, notebook
from rtm._core.arrays import Bools, Floats, Ints, largest
from rtm._core.wording import percent, plural
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.estimator import TextModel
from rtm.mixture.fitting import fit_mixture
from rtm.mixture.passages import Passages, cut_passages
from rtm.mixture.seeding import LARGEST_SAMPLE
from rtm.progress import Progress, silent
from rtm.settings import EXPERT, Settings
from rtm.storable import formerly, storable
from rtm.text import Preparation, as_corpus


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
class DirichletMixture(TextModel):
    """`DirichletMixture(**settings).fit(corpus)`; see `MixtureSettings`."""

    settings: MixtureSettings
    weights_: Floats
    """λ, shape (M,)."""
    alphas_: Floats
    """α, shape (M, V), over the corpus's vocabulary."""
    n_iter_: int
    """Rounds of training; 0 if the parameters were given."""
    vocabulary_: list[str] | None = field(metadata=formerly(lambda model: None))
    """The training text's, like the next two, for reading new text. None for given parameters."""
    is_stop_: Bools | None = field(metadata=formerly(lambda model: None))
    preparation_: Preparation | None = field(metadata=formerly(lambda model: None))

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
        model.vocabulary_ = model.is_stop_ = model.preparation_ = None
        return model

    def fit(self, X: Any, y: Any = None, *, progress: Progress = silent) -> Self:
        """Fit to the modelled words of a `Corpus`, texts for `rtm.prepare` or lists of tokens."""
        corpus = self._prepared(X)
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
        self.vocabulary_, self.is_stop_ = corpus.vocabulary, corpus.is_stop
        self.preparation_ = corpus.preparation
        return self

    def transform(self, X: Any) -> Floats:
        """(documents, components): p(component | passage), averaged over each document's words.

        A document with no known word has the mixture's weights.
        """
        corpus = self.encode(X)
        joint, lengths = self._log_joint(corpus), np.diff(corpus.content.passage_starts)
        posteriors = np.exp(joint - np.logaddexp.reduce(joint, axis=1, keepdims=True))
        sums = np.zeros((len(corpus), len(self.weights_)))
        np.add.at(sums, corpus.passage_document, posteriors * lengths[:, None])
        sums[~sums.any(axis=1)] = self.weights_
        return sums / sums.sum(axis=1, keepdims=True)

    def score(self, X: Any, y: Any = None) -> float:
        """The log probability of new passages (equation 10), per known word. Higher is better."""
        corpus = self.encode(X)
        if not (n_words := len(corpus.content.words)):
            raise InputError("These texts hold too few of the model's words to be scored.")
        return float(np.logaddexp.reduce(self._log_joint(corpus), axis=1).sum()) / n_words

    def encode(self, X: Any) -> Corpus:
        """`Corpus.encode` of the training text. Given parameters need a corpus of their size."""
        if self.vocabulary_ is not None and self.is_stop_ is not None:
            return replace(
                Corpus.from_tokens([]),
                vocabulary=self.vocabulary_,
                is_stop=self.is_stop_,
                preparation=self.preparation_,
            ).encode(X)
        if isinstance(X, Corpus) and len(X.vocabulary) == self.alphas_.shape[1]:
            return X
        raise InputError(
            "This mixture has no vocabulary of its own. Give it a Corpus whose vocabulary has "
            f"{plural(self.alphas_.shape[1], 'word')}."
        )

    def is_consistent(self) -> bool:
        n_components, n_words = self.alphas_.shape
        return (
            integrity.are_amounts(self.weights_, (n_components,))
            and integrity.are_amounts(self.alphas_, (n_components, n_words))
            and bool(self.weights_.max() > 0 and self.alphas_.max(axis=1).min() > 0)
            and (self.vocabulary_ is None or len(self.vocabulary_) == n_words)
            and (self.is_stop_ is None or integrity.are_flags(self.is_stop_, n_words))
        )

    @property
    def is_trained(self) -> bool:
        """Whether the parameters come from `fit`."""
        return self.is_fitted and self.n_iter_ > 0

    def top_word_ids(self, n: int = 10) -> list[Ints]:
        """Per component, the words that add most to its divergence from the whole mixture."""
        means = self.alphas_ / self.alphas_.sum(axis=1, keepdims=True)
        overall = self.weights_ @ means
        # The last term is what ranks words when there is one component.
        scores = (mean * (np.log(mean / (overall + 1e-300)) + 1e-3) for mean in means)
        return [largest(score, n) for score in scores]

    def memory_needed(self, corpus: Corpus) -> int:
        """Roughly the peak bytes that `fit` takes."""
        corpus = self._prepared(corpus)
        n_passages = len(cut_passages(corpus, self.settings.stretch_length)) - 1
        cells = len(corpus.vocabulary) * max(self._n_components(n_passages), 16)
        seeding = 40_000 * min(n_passages, LARGEST_SAMPLE)
        return 16 * len(corpus.content.words) + 64 * n_passages + 40 * cells + seeding

    def _n_components(self, n_passages: int) -> int:
        automatic = max(round(math.sqrt(n_passages / 2)), min(n_passages // 2, 8), 1)
        return self.settings.n_components or min(automatic, 50)

    def _log_joint(self, corpus: Corpus) -> Floats:
        """(passages, components): log λ[m] p(passage | m), by equation 11."""
        from scipy.special import gammaln

        passages = Passages.cut_at(corpus, corpus.content.passage_starts.astype(np.int64))
        lengths = np.diff(passages.starts)
        holders = np.repeat(np.arange(len(lengths)), lengths)
        totals = self.alphas_.sum(axis=1)
        with np.errstate(divide="ignore"):  # A given weight may be 0.
            joint = np.log(self.weights_) + gammaln(totals) - gammaln(totals + lengths[:, None])
        for column, alpha in zip(joint.T, self.alphas_, strict=True):
            draws = np.log(alpha[passages.words] + passages.repeats)
            column += np.bincount(holders, draws, len(lengths))
        return joint

    def _prepared(self, X: Any) -> Corpus:
        return as_corpus(X, "DirichletMixture")

    def _n_columns(self) -> int:
        return len(self.weights_)

    def _fitted_html(self) -> str:
        n_components, n_words = self.alphas_.shape
        spellings, tops = self.vocabulary_ or range(n_words), self.top_word_ids()
        rows = [
            (m, percent(self.weights_[m]), ", ".join(str(spellings[word]) for word in tops[m]))
            for m in range(n_components)
        ]
        title = f"{self!r}: {plural(n_components, 'component')} over {plural(n_words, 'word')}"
        return notebook.table(title, ("Component", "Weight", "Top words"), rows)
