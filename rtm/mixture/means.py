"""The components' final means, smoothed word by word.

A component uses word v some multiple of the corpus's rate: its *lift*. With a Gamma(a, a) prior on
lifts, T draws where E were expected give the lift (T + a) / (E + a). Rare words vary far more
between components than common ones, so each band of frequency gets its own a.
"""

import math

import numpy as np

from rtm._core.arrays import Floats
from rtm._core.kernel import kernel

STRENGTHS = 2.0 ** np.arange(-5, 8)
WORDS_PER_BAND = 48
RAREST_BAND = 3
"""Words with under 2³ draws say too little to have a band of their own."""


def smoothed_means(draws: Floats, totals: Floats, corpus_mean: Floats) -> Floats:
    """(M, V), each row summing to 1, from (V, M) draws."""
    word_draws = corpus_mean * totals.sum()
    bands = np.maximum(np.log2(word_draws).astype(np.int64), RAREST_BAND)
    strengths = np.ones(len(draws))
    for band in np.unique(bands):
        words = np.flatnonzero((bands == band) & (word_draws >= 1))
        sample = words[:: len(words) // WORDS_PER_BAND + 1]
        if len(sample):
            evidence = np.zeros(len(STRENGTHS))
            _add_evidence(draws[sample], np.outer(corpus_mean[sample], totals), STRENGTHS, evidence)
            strengths[words] = STRENGTHS[evidence.argmax()]
    means = np.empty((len(totals), len(draws)))
    for mean, counted, total in zip(means, draws.T, totals, strict=True):
        mean[:] = corpus_mean * (counted + strengths) / (corpus_mean * total + strengths)
        mean /= mean.sum()
    return means


@kernel
def _add_evidence(draws: Floats, expected: Floats, strengths: Floats, evidence: Floats) -> None:
    """The negative binomial log likelihood of each strength, but for a constant."""
    for index, a in enumerate(strengths):
        base = math.lgamma(a)
        for word in range(draws.shape[0]):
            for m in range(draws.shape[1]):
                count = draws[word, m]
                evidence[index] += a * math.log(a) - (count + a) * math.log(expected[word, m] + a)
                if count > 0:
                    evidence[index] += math.lgamma(count + a) - base
