"""The quotations on each side of a comparison."""

from collections.abc import Sequence

import numpy as np

from rtm._core.arrays import Bools, Ints
from rtm.corpus import Corpus
from rtm.explore.adjusting.answer import Answer
from rtm.explore.adjusting.variables import Level
from rtm.explore.citing import details
from rtm.explore.excerpts import NO_TOPIC, Excerpt, best_passages, whole_sentences
from rtm.explore.groups import DOCUMENT, Grouping
from rtm.explore.marking import Stretch
from rtm.explore.quoting import sentence_edges
from rtm.topics import TopicModel

_MOST_TOKENS = 120


def side(found: Answer, level: Level, within: Level | None) -> Bools:
    """For each document of the corpus, whether it is used and is at these levels."""
    members = np.zeros(len(found.measures.corpus), np.bool_)
    members[found.rows.documents] = found.design.members(level, within)
    return members


def topic_quotations(
    model: TopicModel, topic: int, documents: Bools, n: int, columns: Sequence[str]
) -> tuple[list[Excerpt], int]:
    """`best_passages` of some documents."""
    starts, every = model.corpus_.document_starts, np.arange(len(documents))
    chosen = Grouping(DOCUMENT, "category", [""], starts, every, np.where(documents, 0, -1))
    return best_passages(model, topic, n, chosen, 0, columns)


def span_quotations(
    corpus: Corpus,
    spans: tuple[Ints, Ints],
    mark: int,
    documents: Bools,
    n: int,
    columns: Sequence[str],
) -> tuple[list[Excerpt], int]:
    """Runs of tokens, such as a search's uses, in their sentences, and how many there are.

    Each document's first comes before any document's second.
    """
    firsts, stops = (ends[spans[0] < spans[1]] for ends in spans)
    owners = corpus.document_of(firsts)
    kept = np.flatnonzero(documents[owners])
    turn = np.arange(len(kept)) - np.searchsorted(owners[kept], owners[kept])
    excerpts = []
    for at in kept[np.argsort(turn, kind="stable")[:n]]:
        index, first, stop = int(owners[at]), int(firsts[at]), int(stops[at])
        low, high = whole_sentences(corpus, first, min(stop, first + _MOST_TOKENS))
        marks = [mark if first <= token < stop else NO_TOPIC for token in range(low, high)]
        document, edges = corpus.documents[index], sentence_edges(corpus, index, low, high)
        cited = details(document, columns, int(corpus.token_start[first]))
        pieces = Stretch(corpus, index, low, high).pieces(marks, NO_TOPIC)
        cuts = low not in edges, high not in edges or high < stop
        excerpts.append(Excerpt(index, low, high, document.id, cited, 1.0, pieces, *cuts))
    return excerpts, len(kept)
