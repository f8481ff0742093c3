"""Searches and passages as tables, from plain arguments. The app draws what these functions do.

A query is a word or phrase in any capitals. `*` stands for any letters, and `OR` joins several.
Each table's `attrs["notes"]` says what a search did not find, or did not count.
"""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import get_args

import pandas as pd

from rtm._core.wording import shortened
from rtm.corpus import Corpus, require_corpus
from rtm.errors import InputError
from rtm.explore import groups, neighbours, search_notes, word_graphs
from rtm.explore.excerpts import best_passages, excerpt_table
from rtm.explore.rates import corpus_of
from rtm.explore.searching import Search, find
from rtm.explore.styles import styles_of
from rtm.explore.uses import Order, in_order, place_table, use_table
from rtm.topics import TopicModel

Text = Corpus | TopicModel
"""A fitted model stands for the corpus that it was fitted to."""


def search(text: Text, query: str) -> pd.DataFrame:
    """A row for each use, in the order of the corpus: its document, wording and offsets."""
    return _table(text, query, lambda corpus, found: place_table(corpus, found.matches))


def concordance(text: Text, query: str, order: Order = "text") -> pd.DataFrame:
    """A row for each use, with the text `before` and `after` it.

    The order is by date and place in the "text", by the word "before", or by the word "after".
    """
    if order not in get_args(Order):
        raise InputError(f'The order is "text", "before" or "after", not {order!r}.')
    return _table(
        text, query, lambda corpus, found: use_table(corpus, in_order(corpus, found.matches, order))
    )


def collocations(
    text: Text, query: str, n: int | None = 20, window: int = neighbours.NEARBY
) -> pd.DataFrame:
    """The words within `window` words of a search more often than chance, or the best `n`."""
    require_counts(n=1 if n is None else n, window=window)
    return _table(
        text, query, lambda corpus, found: neighbours.nearby_words(corpus, found.matches, n, window)
    )


def longer_phrases(text: Text, query: str, n: int = 10) -> pd.DataFrame:
    """The `n` most repeated phrases that hold a search."""
    require_counts(n=n)
    return _table(
        text, query, lambda corpus, found: neighbours.longer_phrases(corpus, found.matches, n)
    )


def word_forms(text: Text, query: str) -> pd.DataFrame:
    """Each wording that a search `counted`, and for a single word, others that begin like it."""
    return _table(text, query, search_notes.word_forms)


def word_tree(text: Text, query: str) -> pd.DataFrame:
    """A row for each common way in which a search is led up to, or goes on, within a sentence.

    `parent` is the row that a branch grows from, or -1 for the search itself.
    """
    return _table(
        text, query, lambda corpus, found: word_graphs.word_tree(corpus, found, found.matches)
    )


def word_links(text: Text, query: str) -> pd.DataFrame:
    """A search's strongest `collocations` (ring 1), and then those of each of them (ring 2)."""
    return _table(text, query, word_graphs.word_links)


def passages(
    model: TopicModel,
    topic: int,
    n: int = 10,
    *,
    by: groups.By = None,
    group: str | None = None,
    period: str | None = None,
    cite: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """Excerpts of the `n` passages with most of a topic, best first, each with its quotation.

    `group`, a label of `prevalence(model, by, period)`, keeps to one part of the corpus. `cite`
    names the metadata columns that a quotation cites.
    """
    [topic] = styles_of(model, None, [topic])
    require_counts(n=n)
    grouping, index = None, 0
    if by is not None or group is not None or period is not None:
        grouping = groups.grouping(model.corpus_, by, period)
        if group is None or str(group) not in grouping.labels:
            known = shortened(", ".join(grouping.labels), 200)
            raise InputError(
                f"There is no group {group!r} by {grouping.title}. Choose from {known}"
            )
        index = grouping.labels.index(str(group))
    return excerpt_table(model.corpus_, *best_passages(model, topic, n, grouping, index, cite))


def _table(text: Text, query: str, make: Callable[[Corpus, Search], pd.DataFrame]) -> pd.DataFrame:
    corpus = corpus_of(text)
    require_corpus(corpus, "A search")
    found = find(corpus, query)
    if not found.query:
        raise InputError("The search is empty. Give a word or phrase.")
    table = make(corpus, found).copy()  # What `make` remembers stays as it is.
    table.attrs["notes"] = search_notes.notes(corpus, found)
    return table


def require_counts(**counts: int) -> None:
    for name, count in counts.items():
        if not isinstance(count, Integral) or count < 1:
            raise InputError(f"{name} must be a whole number of at least 1, not {count!r}.")
