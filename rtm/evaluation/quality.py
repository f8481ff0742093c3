"""Whether topics' top words belong together, and whether topics differ."""

from collections.abc import Sequence

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm.corpus import Corpus
from rtm.topics import TopicModel


def coherence(model: TopicModel, n: int = 10) -> Floats:
    """Per topic, the `npmi` of its `n` top words in the text that it was fitted to."""
    return npmi(model.top_word_ids(n), model.corpus_)


def npmi(word_lists: Sequence[Ints], corpus: Corpus) -> Floats:
    """Per list, the mean normalised pointwise mutual information of its pairs (Bouma 2009).

    log(p(a, b) / p(a) p(b)) / −log p(a, b), where p is the share of passages that hold the words:
    −1 if they never meet, 0 by chance, 1 if they always do. A list with no pair scores NaN.
    """
    stream = corpus.kept
    n_passages = np.count_nonzero(np.diff(stream.passage_starts))
    listed = np.unique(np.concatenate([np.zeros(0, int), *word_lists]))
    row = np.full(len(corpus.vocabulary), -1, np.int32)
    row[listed] = np.arange(len(listed))
    positions = np.flatnonzero((row >= 0)[stream.words])
    passages = np.repeat(
        np.arange(corpus.n_passages), np.diff(np.searchsorted(positions, stream.passage_starts))
    )
    bits = np.zeros((len(listed), corpus.n_passages // 64 + 1), np.uint64)
    marks = np.uint64(1) << (passages & 63).astype(np.uint64)
    cells = row[stream.words[positions]].astype(np.int64) * bits.shape[1] + (passages >> 6)
    np.bitwise_or.at(bits.reshape(-1), cells, marks)

    scores = np.full(len(word_lists), np.nan)
    for index, words in enumerate(word_lists):
        if len(words) > 1:
            held = bits[row[words]]
            shares = np.bitwise_count(held[:, None] & held).sum(axis=2) / n_passages
            a, b = np.triu_indices(len(words), 1)
            scores[index] = _normalised(shares[a, b], shares[a, a] * shares[b, b]).mean()
    return scores


def mean_npmi(word_lists: Sequence[Ints], corpus: Corpus) -> float:
    """Over the lists that have a pair; 0 if none has."""
    scores = npmi([words for words in word_lists if len(words) > 1], corpus)
    return float(scores.mean()) if len(scores) else 0.0


def diversity(word_lists: Sequence[Ints]) -> float:
    """The share of the listed words that are distinct (Dieng, Ruiz and Blei 2020)."""
    words = np.concatenate(word_lists)
    return len(np.unique(words)) / max(len(words), 1)


def _normalised(joint: Floats, by_chance: Floats) -> Floats:
    # Words found in every passage say nothing about each other.
    scores = np.where(joint == 0, -1.0, 0.0)
    partly = (joint > 0) & (joint < 1)
    scores[partly] = np.log(joint[partly] / by_chance[partly]) / -np.log(joint[partly])
    return scores
