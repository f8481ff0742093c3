"""What each of a model's pooled runs would have found.

A run keeps its topics' words, and no documents' shares. But an effect on the topics is an effect on
the words: if the topics move by e, the words' frequencies move by Δ = φᵀe. So Δ is measured once,
and each run's φ explains it by least squares. That is far quicker than reading the text again.

A run on short texts gives each passage wholly to one group, which shifts all the runs' estimates
alike. That is no doing of the seed, so of those only the spread is kept.
"""

import numpy as np
from scipy.sparse import csr_array

from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm.corpus import REMOVED
from rtm.topics import TopicModel
from rtm.topics.pairs import count_pairs

_RIDGE = 1e-3
_MOST_WORDS = 5000


def departures(model: TopicModel, documents: Ints, weights: Floats) -> Floats | None:
    """(runs, contrasts, topics): how far each run's estimates lie from the model's.

    `weights` is (contrasts, `documents`). A run that did not find a topic has NaN for it. None if
    no runs were pooled.
    """
    if (runs := model.history_.runs) is None:
        return None
    uses, own = _uses(model), model.word_counts_
    every = np.zeros((len(model.corpus_), len(weights)), np.float32)
    every[documents] = weights.T / uses.sum(axis=1).clip(1)[documents, None]
    words = np.sort(np.argsort(-own.sum(axis=0), kind="stable")[:_MOST_WORDS])
    moved = (uses.T @ every)[words]
    estimates, is_found = [], []
    for counts in runs.completed(model.corpus_, own):
        estimates.append(_explained(counts, words, moved))
        # A topic that a run lacks is completed wholly from the model.
        is_found.append((counts != own).any(axis=1)[None])
    found = np.ma.masked_where(~np.broadcast_to(is_found, np.shape(estimates)), estimates)
    is_grouped = model.history_.origin.is_grouped
    middle = found.mean(axis=0) if is_grouped else _explained(own, words, moved)
    return (found - middle).filled(np.nan)


@remembered
def _uses(model: TopicModel) -> csr_array:
    """(documents, words), of the modelled words."""
    corpus = model.corpus_
    words = np.where(model.modelled_[corpus.kept.words], corpus.kept.words, REMOVED)
    starts = corpus.kept.passage_starts[corpus.document_passages]
    return count_pairs(words, starts, len(model.modelled_)).matrix()


def _explained(counts: Floats, words: Ints, moved: Floats) -> Floats:
    """(contrasts, topics). A word weighs the inverse of its count, as its variance grows so."""
    topics = counts[:, words].astype(np.float32)
    scale = 1 / np.sqrt(topics.sum(axis=0).clip(1))
    topics *= scale / counts.sum(axis=1, keepdims=True).clip(1e-9)
    gram = (topics @ topics.T).astype(float)
    gram[np.diag_indices_from(gram)] += _RIDGE * np.diag(gram) + 1e-30
    return np.linalg.solve(gram, topics @ (moved * scale[:, None])).T
