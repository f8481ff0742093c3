"""A text small enough to watch training on: the project's own, or some of its passages."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

import rtm
from rtm._core.memo import remembered
from rtm._core.wording import plural
from rtm.explore.excerpts import best_passages
from rtm.explore.quoting import cut_before
from rtm.text import prepare_quietly
from rtm.topics import TopicModel

MOST_WORDS = 1500

_SUBJECTS = 5
_LONGEST_PASSAGE = 150


class SmallText(NamedTuple):
    grammar: rtm.Grammar
    source: str
    """What it is, as in "Training on …"."""


@remembered
def of_model(model: TopicModel) -> SmallText:
    """Passages on a few subjects. Any others would share too few words for topics to form."""
    largest = np.argsort(-model.word_counts_.sum(axis=1), kind="stable")[:_SUBJECTS].tolist()
    texts = []
    for topic in largest:
        room = MOST_WORDS // _SUBJECTS
        for excerpt in best_passages(model, topic, room // 10)[0]:
            if room <= 0:
                break
            texts.append(excerpt.text)
            room -= excerpt.stop - excerpt.first
    texts = list(dict.fromkeys(texts))
    source = f"{plural(len(texts), 'passage')} from the largest topics of your text"
    return _prepared(model.corpus_, texts, source)


@remembered
def of_document(corpus: rtm.Corpus, document: int) -> SmallText:
    """As many of its first passages as there is room for."""
    tokens, whole = corpus.tokens_of(document), corpus.documents[document]
    stop, edges = min(tokens.stop, tokens.start + MOST_WORDS), corpus.passage_edges(document)
    if np.diff(edges).max(initial=0) > _LONGEST_PASSAGE:
        edges = np.arange(tokens.start, stop, _LONGEST_PASSAGE // 2)
    cuts = [cut_before(corpus, document, int(token)) for token in [*edges[edges < stop], stop]]
    part = f"the first {plural(MOST_WORDS, 'word')} of " * (stop < tokens.stop)
    texts = [whole.text[start:end] for start, end in pairwise(cuts)]
    return _prepared(corpus, texts, f"{part}“{whole.id}”")


def _prepared(like: rtm.Corpus, texts: list[str], source: str) -> SmallText:
    preparation = (like.preparation or rtm.Preparation()).replace(
        min_word_count=1, passage_length=0
    )
    return SmallText(rtm.repair(prepare_quietly(texts, preparation)), source)
