"""The topics along a text."""

from __future__ import annotations

from itertools import groupby, pairwise
from typing import TYPE_CHECKING

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.explore.estimates import span_shares
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.named_model import NamedModel

if TYPE_CHECKING:
    from rtm.topics import TopicModel

NO_TOPIC = -1
_SPANS_AT_ONCE = 2000


def trained(analysis: Analysis, name: str) -> NamedModel | None:
    return NamedModel(analysis, name) if analysis.has(steps.TRAINING[name]) else None


def hidden_topics(named: NamedModel) -> tuple[int, ...]:
    return tuple(topic for topic, style in enumerate(named.styles) if style.hidden)


def topic_words(model: TopicModel, corpus: Corpus, edges: Ints) -> Floats:
    """(spans, topics): the expected words of each topic between each two edges."""
    if corpus is model.corpus_:
        shares, words = span_shares(model, edges)
    else:
        spans = pairwise(edges.tolist())
        shares = model.transform([corpus.wording(a, b - 1) if a < b else "" for a, b in spans])
        words = np.diff(np.searchsorted(corpus.content.tokens, edges))
    return shares * words[:, None]


def main_topics(named: NamedModel | None, corpus: Corpus, edges: Ints) -> list[int]:
    """The largest topic between each two edges that is not hidden, or `NO_TOPIC`.

    Each span is worked out once, so after an edit only the spans that it changed are.
    """
    spans = list(pairwise(edges.tolist()))
    if named is None:
        return [NO_TOPIC] * len(spans)
    hidden = hidden_topics(named)
    known = _known_topics(named.model, corpus, hidden)
    for first in range(0, len(spans), _SPANS_AT_ONCE):
        for is_known, run in groupby(spans[first : first + _SPANS_AT_ONCE], known.__contains__):
            if is_known:
                continue
            new = list(run)
            words = topic_words(named.model, corpus, np.array([new[0][0], *(b for _, b in new)]))
            words[:, list(hidden)] = 0
            topics = np.where(words.any(axis=1), words.argmax(axis=1), NO_TOPIC)
            known.update(zip(new, topics.tolist(), strict=True))
    return [known[span] for span in spans]


@remembered
def _known_topics(
    model: TopicModel, corpus: Corpus, hidden: tuple[int, ...]
) -> dict[tuple[int, int], int]:
    return {}
