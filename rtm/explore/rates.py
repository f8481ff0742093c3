"""How often each group uses a word or phrase."""

from collections.abc import Sequence

import pandas as pd

from rtm._core.arrays import Ints
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.explore.estimates import Estimates, word_rate
from rtm.explore.groups import By, Grouping, grouping
from rtm.explore.searching import find
from rtm.topics import TopicModel


def word_rates(
    text: Corpus | TopicModel,
    queries: str | Sequence[str],
    by: By = None,
    period: str | None = None,
) -> pd.DataFrame:
    """A row for each search and group: its uses per 10,000 words, with a 95% interval."""
    corpus = corpus_of(text)
    divided = grouping(corpus, by, period)
    tables = []
    for query in distinct_queries(queries):
        found, uses = search_rate(corpus, divided, query)
        columns = {
            "search": query,
            "group": divided.labels,
            "rate": found.mean[:, 0],
            "low": found.low[:, 0],
            "high": found.high[:, 0],
            "uses": uses,
            "documents": found.documents,
            "by": divided.title,
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def corpus_of(text: Corpus | TopicModel) -> Corpus:
    return text.corpus_ if isinstance(text, TopicModel) else text


def search_rate(corpus: Corpus, divided: Grouping, query: str) -> tuple[Estimates, Ints]:
    tokens = find(corpus, query).matches.anchors(corpus)
    return word_rate(divided, tokens[tokens >= 0])


def distinct_queries(queries: str | Sequence[str]) -> list[str]:
    distinct = [queries] if isinstance(queries, str) else list(dict.fromkeys(queries))
    if not distinct:
        raise InputError("Give at least one word or phrase to search for.")
    return distinct
