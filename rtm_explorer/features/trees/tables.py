"""Words whose topic depends on their phrase, and RTM's transitions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

import rtm
from rtm._core.memo import remembered
from rtm.trees import Parameters, PhraseDependence, phrase_dependence


@remembered
def ambiguous_words(model: rtm.RTM, hidden: tuple[int, ...] = ()) -> pd.DataFrame:
    """The words whose likeliest topic changes with their phrase, those that change most first.

    A row gives one topic of a word, with the commonest phrase in which it takes that topic.
    `topic` counts from 1; `symbol` is the phrase and `offset` the word's place in it. The
    `hidden` topics, which count from 0, have no rows.
    """
    grammar = model.grammar_
    mix = model.topic_sizes_ / model.topic_sizes_.sum()
    found = phrase_dependence(grammar, mix, Parameters(model.emissions_, model.left_, model.right_))
    rows = _commonest_places(found)
    rows = rows[~np.isin(found.topics[rows], hidden)]
    words = found.words[rows]
    rows = rows[(np.bincount(words)[words] > 1) & model.modelled_[words]]
    rows = rows[np.lexsort((found.words[rows], -found.bits[found.words[rows]]))]
    return pd.DataFrame(
        {
            "word": [grammar.labels[word] for word in found.words[rows]],
            "bits": found.bits[found.words[rows]],
            "phrase": [grammar.labels[root] for root in found.roots[rows]],
            "count": found.counts[rows],
            "topic": found.topics[rows] + 1,
            "probability": found.probabilities[rows],
            "symbol": found.roots[rows],
            "offset": found.offsets[rows],
        }
    )


def example_of(model: rtm.RTM, symbol: int, offset: int, topic: int) -> int:
    """The token at `offset` in a use of the phrase, from the passage with most of topic `topic`."""
    grammar = model.grammar_
    places = np.flatnonzero(grammar.symbols == symbol)
    passages = np.searchsorted(grammar.passage_starts, places, "right") - 1
    place = places[model.passage_topic_[passages, topic - 1].argmax()]
    return int(grammar.corpus.kept.tokens[grammar.positions[place] + offset])


def transitions(model: rtm.RTM, labels: Sequence[str]) -> pd.DataFrame:
    """The rows of the left matrix and then of the right, with a column for each child's topic."""
    table = pd.DataFrame(np.vstack((model.left_, model.right_)), columns=list(labels))
    table.insert(0, "child", np.repeat(["left", "right"], len(labels)))
    table.insert(1, "given", [*labels, *labels])
    return table


def _commonest_places(found: PhraseDependence) -> np.ndarray:
    """One row of `found` for each word and topic, most frequent first."""
    order = np.argsort(-found.counts, kind="stable")
    keys = found.words[order].astype(np.int64) * (found.topics.max() + 1) + found.topics[order]
    return order[np.sort(np.unique(keys, return_index=True)[1])]
