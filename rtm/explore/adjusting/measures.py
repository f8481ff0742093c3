"""What is measured in each document: topics' shares, searches' rates, or any other shares."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Bools, Floats
from rtm._core.memo import remembered
from rtm._core.wording import plural
from rtm.corpus import Corpus, require_corpus
from rtm.errors import InputError
from rtm.explore.estimates import PER_WORDS, span_shares
from rtm.explore.palette import topic_colour
from rtm.explore.rates import corpus_of, distinct_queries
from rtm.explore.searching import find
from rtm.explore.styles import Names, Topics, styles_of
from rtm.topics import TopicModel


@dataclass(frozen=True, eq=False)
class Shares:
    """Any shares of a corpus's documents, such as how much of each has a code."""

    corpus: Corpus
    values: Floats
    """(documents, names), from 0 to 1. A document with a NaN is left out."""
    names: Sequence[str]
    colours: Sequence[str] | None = None
    noun: str = "code"


@dataclass(frozen=True, eq=False)
class Measures:
    corpus: Corpus
    noun: str
    values: Floats
    """(documents, series)."""
    counted: Bools
    """The documents that have something to measure."""
    tested: Bools
    """The series that count as tests, whichever of them are shown."""
    words: Floats | None = None
    """For rates, each document's words."""
    model: TopicModel | None = None

    @property
    def scale(self) -> int:
        return 1 if self.words is None else PER_WORDS


class Series(NamedTuple):
    column: int
    """Of `Measures.values`."""
    id: int | str
    """A topic's number, or else the name."""
    name: str
    label: str
    colour: str


Source = TopicModel | Corpus | Shares
Searches = str | Sequence[str] | None


def measured(
    source: Source, searches: Searches = None, names: Names = None, topics: Topics = None
) -> tuple[Measures, list[Series]]:
    """The measures, and those of them that are to be shown."""
    if isinstance(source, Shares):
        return _given(source), _named(source.names, source.colours)
    if searches is not None:
        require_corpus(corpus := corpus_of(source), "An effect on a search")
        queries = distinct_queries(searches)
        return _rates(corpus, tuple(queries)), _named(queries)
    if isinstance(source, Corpus):
        raise InputError("Effects need a fitted LDA or RTM, or else searches to count.")
    styles = styles_of(source, names, topics, unused=False)
    series = [Series(k, s.number, s.name, s.label, s.colour) for k, s in styles.items()]
    return _topics(source), series


def _named(names: Sequence[str], colours: Sequence[str] | None = None) -> list[Series]:
    return [
        Series(index, name, name, name, colours[index] if colours else topic_colour(index))
        for index, name in enumerate(names)
    ]


@remembered
def _topics(model: TopicModel) -> Measures:
    shares, words = span_shares(model, model.corpus_.document_starts)
    tested = ~(model.unused_ | model.set_aside_)
    return Measures(model.corpus_, "topic", shares, words > 0, tested, model=model)


@remembered
def _rates(corpus: Corpus, queries: tuple[str, ...]) -> Measures:
    words = np.diff(corpus.document_starts).astype(float)
    uses = [np.bincount(find(corpus, q).matches.documents, minlength=len(corpus)) for q in queries]
    rates, tested = (np.array(uses) / words.clip(1)).T, np.ones(len(queries), np.bool_)
    return Measures(corpus, "search", rates, words > 0, tested, words)


@remembered
def _given(shares: Shares) -> Measures:
    require_corpus(shares.corpus, "An effect")
    values, shape = np.asarray(shares.values, float), (len(shares.corpus), len(shares.names))
    if values.shape != shape or not values.size:
        raise InputError(
            f"Shares need a row for each of {plural(shape[0], 'document')} and a column for each "
            f"of {plural(shape[1], 'name')}, and these have the shape {values.shape}."
        )
    if ((values < 0) | (values > 1 + 1e-6)).any():
        raise InputError("Shares lie between 0 and 1.")
    counted, tested = ~np.isnan(values).any(axis=1), np.ones(shape[1], np.bool_)
    return Measures(shares.corpus, shares.noun, values, counted, tested)
