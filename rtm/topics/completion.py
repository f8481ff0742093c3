"""Document completion: one half of a passage fixes its θ, and the other half is predicted."""

from dataclasses import replace

import numpy as np

from rtm._core.arrays import Floats, ranges
from rtm.corpus import REMOVED, Corpus
from rtm.topics.folding import fold_in, proportions
from rtm.topics.pairs import Pairs

TURN = 8
"""With halves dealt in such turns, a change of subject in a passage favours no vague model."""


def halves(corpus: Corpus, turn: int | None = None) -> tuple[Corpus, Corpus]:
    """The observed and the scored half of every passage, each with the other's tokens removed.

    Passages are cut in the middle, or else dealt to the halves `turn` tokens at a time.
    """
    lengths = np.diff(corpus.passage_starts)
    middles = (lengths + 1) // 2
    turns = middles if turn is None else np.minimum(middles, turn)
    is_scored = ranges(0 * lengths, lengths) // np.repeat(turns, lengths) % 2 == 1
    return (
        replace(corpus, token_word=np.where(is_scored, REMOVED, corpus.token_word)),
        replace(corpus, token_word=np.where(is_scored, corpus.token_word, REMOVED)),
    )


def log_completion(likelihoods: Floats, alpha: Floats, observed: Pairs, scored: Pairs) -> float:
    """Σ log θ · likelihoods over the scored halves, with each θ from its observed half."""
    theta = proportions(fold_in(observed, likelihoods, alpha), alpha)
    probabilities = np.zeros(len(scored))
    for mixes, column in zip(theta.T, likelihoods.T, strict=True):
        probabilities += mixes[scored.passages] * column[scored.symbols]
    return float((scored.counts * np.log(probabilities)).sum())
