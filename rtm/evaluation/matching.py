"""Which topic of one model is which topic of another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm.topics import TopicModel


class TopicWords(NamedTuple):
    """Topics without their model. The top words of each are enough."""

    vocabulary: Sequence[str]
    topic_word: Floats


class Matching(NamedTuple):
    """An entry for each topic of the first model."""

    partners: Ints
    """Its topic in the second model, or −1 if none is left that shares a word with it."""
    similarity: Floats
    """The cosine of their word probabilities: 1 for the same topic, 0 for no word in common."""


def match_topics(a: TopicModel | TopicWords, b: TopicModel | TopicWords) -> Matching:
    """Pair topics one to one, so that the total similarity is greatest. Vocabularies may differ."""
    from scipy.optimize import linear_sum_assignment

    (words_a, topics_a), (words_b, topics_b) = _unit_rows(a), _unit_rows(b)
    index_b = {word: index for index, word in enumerate(words_b)}
    in_b = np.array([index_b.get(word, -1) for word in words_a], np.int64)
    cosines = np.einsum("iv,jv->ij", topics_a[:, in_b >= 0], topics_b[:, in_b[in_b >= 0]])
    rows, columns = linear_sum_assignment(cosines, maximize=True)
    partners, similarity = np.full(len(topics_a), -1), np.zeros(len(topics_a))
    partners[rows], similarity[rows] = columns, np.minimum(cosines[rows, columns], 1)
    partners[similarity == 0] = -1
    return Matching(partners, similarity)


def topic_words(model: TopicModel) -> TopicWords:
    """A model's topics, with zeros for the unused."""
    return TopicWords(model.corpus_.vocabulary, model.topic_word_ * ~model.unused_[:, None])


def _unit_rows(topics: TopicModel | TopicWords) -> TopicWords:
    vocabulary, rows = topic_words(topics) if isinstance(topics, TopicModel) else topics
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return TopicWords(vocabulary, rows / np.where(lengths > 0, lengths, 1))
