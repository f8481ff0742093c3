"""What each of a model's pooled runs would have found.

A run keeps its topics' words, and no documents' shares. But an effect on the topics is an effect on
the words: if the topics move by e, the words' frequencies move by Δ = φᵀe. So Δ is measured once,
and each run's φ explains it by least squares. That is far quicker than reading the text again.
"""

import numpy as np
from scipy.sparse import csr_array

from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm.corpus import REMOVED
from rtm.topics import TopicModel
from rtm.topics.pairs import count_pairs

_RIDGE = 1e-3


def departures(model: TopicModel, documents: Ints, weights: Floats) -> Floats | None:
    """(runs, contrasts, topics): how far each run's estimates lie from the model's.

    `weights` is (contrasts, `documents`). A run that did not find a topic has NaN for it. None if
    no runs were pooled.
    """
    if (runs := model.history_.runs) is None:
        return None
    every = np.zeros((len(model.corpus_), len(weights)))
    every[documents] = weights.T
    moved = (_frequencies(model).T @ every).astype(np.float32)
    own = _explained(model, model.word_counts_, moved)
    versions = zip(
        runs.versions(model.corpus_, model.word_counts_),
        runs.completed(model.corpus_, model.word_counts_),
        strict=True,
    )
    return np.array(
        [
            np.where(found.any(axis=1), _explained(model, counts, moved) - own, np.nan)
            for found, counts in versions
        ]
    )


@remembered
def _frequencies(model: TopicModel) -> csr_array:
    """(documents, words): each word's share of a document's modelled words."""
    corpus = model.corpus_
    words = np.where(model.modelled_[corpus.kept.words], corpus.kept.words, REMOVED)
    starts = corpus.kept.passage_starts[corpus.document_passages]
    counts = count_pairs(words, starts, len(model.modelled_)).matrix()
    return csr_array(counts / counts.sum(axis=1).clip(1)[:, None])


def _explained(model: TopicModel, counts: Floats, moved: Floats) -> Floats:
    """(contrasts, topics). A word weighs the inverse of its count, as its variance grows so."""
    sizes = counts.sum(axis=1, keepdims=True).clip(1e-9)
    scale = 1 / np.sqrt(counts.sum(axis=0).clip(1))
    topics = counts * scale / sizes
    gram = (topics @ topics.T).astype(float)
    gram[np.diag_indices_from(gram)] += _RIDGE * np.diag(gram) + 1e-30
    return np.linalg.solve(gram, topics @ (moved * scale[:, None])).T
