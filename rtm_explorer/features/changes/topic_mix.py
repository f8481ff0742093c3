"""The topics along a text."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rtm._core.arrays import Floats, Ints, ranges, starts_of
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.explore.styles import TopicStyle
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

if TYPE_CHECKING:
    from rtm.topics import TopicModel

NO_TOPIC = -1
_SAMPLED_WORDS = 48
_STRETCHES_AT_ONCE = 250


class Topics(NamedTuple):
    """A trained model as the user has named it."""

    model: TopicModel
    styles: list[TopicStyle]

    @classmethod
    def of(cls, analysis: Analysis, name: str) -> Topics | None:
        model = analysis.get(steps.TOPIC_MODELS[name])
        return model and cls(model, analysis.topic_styles(name))

    @property
    def hidden(self) -> tuple[int, ...]:
        return tuple(index for index, style in enumerate(self.styles) if style.hidden)


def topic_counts(model: TopicModel, corpus: Corpus, edges: Ints) -> Floats:
    """(stretches, topics): the expected words of each topic between each two edges.

    A long stretch is judged by evenly spaced words.
    """
    positions = np.searchsorted(corpus.content.tokens, edges.astype(np.int32))
    sizes = np.diff(positions)
    taken = np.minimum(sizes, _SAMPLED_WORDS)
    steps = ranges(np.zeros_like(taken), taken) * np.repeat(sizes, taken) // np.repeat(taken, taken)
    tokens, starts = (
        corpus.content.tokens[np.repeat(positions[:-1], taken) + steps],
        starts_of(taken),
    )
    if corpus is not model.corpus_:
        words = [corpus.vocabulary[word] for word in corpus.token_word[tokens].tolist()]
        return model.transform([words[a:b] for a, b in pairwise(starts)]) * taken[:, None]
    counts = np.zeros((len(sizes), model.n_topics_))
    if len(tokens):
        # p(topic | word, passage), without RTM's trees, which would take far longer.
        passages = np.searchsorted(corpus.passage_starts, tokens, side="right") - 1
        topics = _by_word(model)[corpus.token_word[tokens]] * model.passage_topic_[passages]
        topics /= np.maximum(topics.sum(axis=1, keepdims=True), 1e-30)
        counts[taken > 0] = np.add.reduceat(topics, starts[:-1][taken > 0])
    return counts


@remembered
def _by_word(model: TopicModel) -> Floats:
    return np.ascontiguousarray(model.topic_word_.T, np.float32)


def main_topics(model: TopicModel, corpus: Corpus, edges: Ints, hidden: tuple[int, ...]) -> Ints:
    """The largest topic between each two edges that is not hidden, or `NO_TOPIC`."""
    parts = [np.zeros(0, np.int64)]
    for first in range(0, len(edges) - 1, _STRETCHES_AT_ONCE):
        counts = topic_counts(model, corpus, edges[first : first + _STRETCHES_AT_ONCE + 1])
        counts[:, list(hidden)] = 0
        parts.append(np.where(counts.any(axis=1), counts.argmax(axis=1), NO_TOPIC))
    return np.concatenate(parts)
