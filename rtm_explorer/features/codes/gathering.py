"""All that has some codes, within some of the text.

A *passage* here is a stretch of coded text. Codings that overlap, as two coders' do, make one.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from rtm._core.arrays import Bools
from rtm.corpus import Corpus
from rtm.explore import groups
from rtm.explore.covers import Cover
from rtm.explore.documents import describe_documents
from rtm.explore.quoting import speakers_within
from rtm_explorer.pipeline.citations import cite
from rtm_explorer.pipeline.coding import CodedText

Combination = Literal["any", "overlap", "document"]


class Filter(NamedTuple):
    """Some groups of one division of the text, such as two of the speakers."""

    axis: str
    period: str | None
    labels: tuple[str, ...]


class Query(NamedTuple):
    """Codes are numbers in the codebook, and each stands for those below it too."""

    codes: Sequence[int]
    combination: Combination = "any"
    """Any of the codes, the text that has all, or any in the documents that have all."""
    without: Sequence[int] = ()
    """A passage goes if one of these overlaps it or, by "document", is in its document."""
    filters: Sequence[Filter] = ()


def gather(text: CodedText, query: Query) -> Cover:
    found, unwanted = text.cover(query.codes), text.cover(query.without)
    each = [text.cover([code]) for code in query.codes]
    if query.combination == "overlap" and each:
        found = reduce(and_, each)
    if query.combination == "document":
        for cover in each:
            found = found[np.isin(found.documents, cover.documents)]
        found = found[~np.isin(found.documents, unwanted.documents)]
    return found[~found.touches(unwanted) & passes(text.corpus, found, query.filters)]


def passes(corpus: Corpus, cover: Cover, filters: Iterable[Filter]) -> Bools:
    """For each stretch, whether it reaches into the text that every filter lets through."""
    passing = [_passing(corpus, each) for each in filters]
    return cover.touches(reduce(and_, passing)) if passing else np.ones(len(cover), np.bool_)


def passage_table(text: CodedText, found: Cover, cited: Sequence[str]) -> pd.DataFrame:
    corpus, book = text.corpus, text.codebook
    names: list[list[str]] = [[] for _ in range(len(found))]
    for code in np.unique(text.codings.code).tolist():
        own = text.codings.with_code([code]).cover()
        for passage in np.flatnonzero(found.touches(own)).tolist():
            names[passage].append(book.paths[code])
    rows = []
    for (index, start, stop), codes in zip(found.stretches(), names, strict=True):
        document = corpus.documents[index]
        speakers = speakers_within(document, start, stop)
        source, words = cite(document, start, stop, cited), document.text[start:stop]
        rows.append((speakers, start, stop, "; ".join(codes), words, source))
    table = pd.DataFrame(rows, columns=["speaker", "start", "end", "codes", "text", "citation"])
    if not table["speaker"].any():
        del table["speaker"]
    return describe_documents(corpus, found.documents, table)


def _passing(corpus: Corpus, chosen: Filter) -> Cover:
    divided, labels = groups.grouping(corpus, chosen.axis, chosen.period), set(chosen.labels)
    wanted = [group for group, label in enumerate(divided.labels) if label in labels]
    spans = np.flatnonzero(np.isin(divided.span_group, wanted))
    return Cover.of_tokens(corpus, divided.starts[spans], divided.starts[spans + 1])
