"""The uses of a search: their order, their surroundings and their topics."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.explore.documents import date_order, describe_documents
from rtm.explore.estimates import modelled_tokens
from rtm.explore.marking import in_context
from rtm.explore.matches import Matches
from rtm.explore.quoting import turn_at
from rtm.topics import TopicModel

Order = Literal["text", "before", "after"]
"""By date and place in the text, by the word before, or by the word after."""

_TOPIC_SAMPLE = 10_000


class UseTopics(NamedTuple):
    shares: Floats
    """Of the matched words, in each topic. All zero if none of them is modelled."""
    n_uses: int
    """How many uses, evenly spread, the shares were taken from."""


def in_order(corpus: Corpus, matches: Matches, order: Order) -> Matches:
    if order == "text":
        return matches[np.argsort(date_order(corpus)[matches.documents], kind="stable")]
    beside = matches.firsts - 1 if order == "before" else matches.stops
    within = corpus.document_of(beside) == matches.documents
    ranks = np.full(len(matches), len(corpus.forms))
    ranks[within] = _alphabetical(corpus)[corpus.token_form[beside[within]]]
    return matches[np.argsort(ranks, kind="stable")]


def first_use(corpus: Corpus, matches: Matches) -> Matches:
    """The earliest dated use, or else the first in the text."""
    first = int(date_order(corpus)[matches.documents].argmin())
    return matches[first : first + 1]


@remembered
def topics_of(model: TopicModel, matches: Matches) -> UseTopics:
    sample = matches[:: -(-len(matches) // _TOPIC_SAMPLE) or 1]
    tokens = modelled_tokens(model, np.unique(sample.tokens()))
    sums = model.topics_at(tokens).sum(axis=0, dtype=np.float64)
    return UseTopics(sums / (sums.sum() or 1), len(sample))


def place_table(corpus: Corpus, matches: Matches) -> pd.DataFrame:
    """Each use as it is written. Offsets count characters of the document."""
    texts = [corpus.documents[index].text[start:end] for index, start, end in matches.spans()]
    return _placed(corpus, matches, pd.DataFrame({"match": texts}, dtype="str"))


def use_table(corpus: Corpus, matches: Matches) -> pd.DataFrame:
    """`place_table`, with the text around each use."""
    lines = [in_context(corpus.documents[index], *span) for index, *span in matches.spans()]
    table = pd.DataFrame(lines, columns=["before", "match", "after"], dtype="str")
    return _placed(corpus, matches, table)


def _placed(corpus: Corpus, matches: Matches, table: pd.DataFrame) -> pd.DataFrame:
    table["start"], table["end"] = matches.starts, matches.ends
    if any(document.turns for document in corpus.documents):
        turns = [turn_at(corpus.documents[index], start) for index, start, _ in matches.spans()]
        table["speaker"] = [turn and turn.speaker for turn in turns]
        table["seconds"] = [turn and turn.start_time for turn in turns]
    return describe_documents(corpus, matches.documents, table)


@remembered
def _alphabetical(corpus: Corpus) -> Ints:
    return np.argsort(sorted(range(len(corpus.forms)), key=corpus.forms.__getitem__))
