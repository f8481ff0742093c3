"""The constants of the filter's own contexts: the mixture's memory, and the Gaussian."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.optimize import minimize, minimize_scalar

import filters
import rtm
from benchmarks import mean_shift
from benchmarks.data import corpora
from benchmarks.harness import Options
from benchmarks.segment_fit.fitting import log_loss
from benchmarks.segment_sets import Text
from filters.memory import Constants
from filters.segmentation.segmenting import text_of
from filters.segmentation.stems import stems_of
from filters.segmentation.vectors import gaussian_of, sentence_vectors
from rtm._core.arrays import Floats, Ints
from rtm.document import Document
from sample_corpora import CATALOGUE

_COMPONENTS, _PARTICLES = 30, 32
# Most real texts are not spliced, so only one in so many of the spliced ones counts.
_SPLICED_EVERY = 9
_FIRST = Constants(drift=0.02, discount=0.5, half_weight=500, recent=200, prior_words=50)
_LIMITS = ((1e-4, 0.3), (0.01, 0.95), (10, 1e4), (20, 2000), (5, 1000))


def memory(options: Options) -> dict[str, float]:
    """Those that predict best, on texts spliced at each speed of the `mean_shift` benchmark.

    The documents that this benchmark tests on are left out altogether. Its texts are short, so
    some whole addresses count too.
    """
    mixture, held_out = _trained(next(corpora(options))[1])
    whole, *speeds = (list(mean_shift.spliced(held_out, n)) for n in mean_shift.SPEEDS.values())
    trials = [(mixture, whole + [words for texts in speeds for words in texts[::_SPLICED_EVERY]])]
    mixture, held_out = _trained(CATALOGUE["sotu"].load()[::2])
    trials.append((mixture, [np.concatenate(text) for text in held_out]))

    def loss(logs: Floats) -> float:
        constants = Constants(*np.exp(logs))
        models = ((filters.MeanShift(each, memory=constants), texts) for each, texts in trials)
        return -sum(
            m.filter(words, _PARTICLES).log_likelihood for m, texts in models for words in texts
        )

    first = np.log(_FIRST)
    search = {
        "initial_simplex": np.vstack((first, first + 0.5 * np.eye(len(first)))),
        "maxfev": 120,
    }
    found = minimize(loss, first, method="Nelder-Mead", bounds=np.log(_LIMITS), options=search).x
    return Constants(*(float(f"{value:.2g}") for value in np.exp(found)))._asdict()


def _trained(documents: list[Document]) -> tuple[rtm.DirichletMixture, list[list[Ints]]]:
    _, corpus, held_out = mean_shift.split([d for i, d in enumerate(documents) if i % 10])
    return rtm.DirichletMixture(_COMPONENTS).fit(corpus), held_out


def gaussian(splices: Sequence[Text]) -> dict[str, float]:
    """`spread` by an analysis of variance over the true segments, then `trust` by likelihood."""
    points, within, between = [], np.zeros(2), np.zeros(2)
    for text in splices:
        corpus, starts, sentences = text_of(text.sentences, "en")
        vectors = sentence_vectors(corpus, sentences, True)
        rows = gaussian_of(stems_of(corpus), sentences, corpus.n_tokens, vectors).vectors
        cuts = sentences.searchsorted(starts[text.boundaries])
        points.append((rows, np.isin(np.arange(len(rows)), cuts)))
        for first, stop in pairwise([0, *cuts, len(rows)]):
            if n := stop - first:
                mean = rows[first:stop].mean(axis=0)
                scatter = ((rows[first:stop] - mean) ** 2).mean(axis=1).sum()
                within += scatter, n - 1
                between += n * (mean**2).mean() - scatter / max(n - 1, 1), n
    spread = float(between[0] / between[1] / (within[0] / within[1]))

    def loss(trust: float) -> float:
        total = 0.0
        for rows, is_change in points:
            model = filters.MeanShift(filters.Gaussian(rows, spread, trust))
            total += log_loss(model.exact(np.arange(len(rows))).smoothed, is_change)
        return total

    trust = minimize_scalar(loss, bounds=(0.01, 1), options={"xatol": 0.005}).x
    return {"spread": round(spread, 3), "trust": round(float(trust), 3)}
