"""Segments and per-word change probabilities, with the user's edits."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from rtm.document import Turn
from rtm.explore.quoting import cut_before
from rtm_explorer.annotations.boundaries import ACCEPTED
from rtm_explorer.features.changes.collection import Segments, collection
from rtm_explorer.features.changes.topic_mix import Topics
from rtm_explorer.pipeline.analysis import Analysis


def segments(analysis: Analysis, model_name: str = "rtm") -> pd.DataFrame:
    """A row for each segment of every document. Needs `steps.SEGMENTS`."""
    return segment_rows(collection(analysis), analysis, model_name)


def word_probabilities(analysis: Analysis) -> pd.DataFrame:
    """A row for each word of every document. Needs `steps.SEGMENTS`."""
    return word_rows(collection(analysis))


def segment_rows(found: Segments, analysis: Analysis, model_name: str) -> pd.DataFrame:
    """`text` is the document's `text[start:end]`. Topics are given if the model is trained."""
    corpus, firsts, marks = found.corpus, found.edges[:-1], found.marks()
    indices = corpus.document_of(firsts)
    documents = [corpus.documents[index] for index in indices.tolist()]
    numbers = np.arange(len(firsts)) - np.searchsorted(indices, indices) + 1
    starts = [
        cut_before(corpus, index, token)
        for index, token in zip(indices.tolist(), firsts.tolist(), strict=True)
    ]
    ends = [after or len(d.text) for d, after in zip(documents, [*starts[1:], 0], strict=True)]
    spans = list(zip(documents, starts, ends, strict=True))
    columns: dict[str, Any] = {
        "document": [document.id for document in documents],
        "segment": numbers,
        "label": [mark.label for mark in marks],
        "keywords": found.keywords(),
        "note": [mark.note for mark in marks],
        "boundary": np.where(
            numbers == 1, "start", [ACCEPTED if m.state == ACCEPTED else "suggested" for m in marks]
        ),
    }
    name = next(iter(found.curve.values))
    columns[name] = found.curve.between(name, firsts[0], found.edges[-1])[firsts - firsts[0]]
    columns |= {"start": starts, "end": ends, "words": np.diff(found.edges)}
    if any(document.turns for document in documents):
        turns = [_overlapping(document.turns, start, end) for document, start, end in spans]
        columns["speakers"] = [
            "; ".join(dict.fromkeys(t.speaker for t in own if t.speaker)) for own in turns
        ]
        columns["start_seconds"] = [own[0].start_time if own else None for own in turns]
        columns["end_seconds"] = [own[-1].end_time if own else None for own in turns]
    if trained := Topics.of(analysis, model_name):
        styles, topics = trained.styles, found.topics(trained)
        columns["topic"] = pd.array([styles[k].number if k >= 0 else None for k in topics], "Int64")
        columns["topic_name"] = [styles[k].name if k >= 0 else "" for k in topics]
    columns["text"] = [document.text[start:end] for document, start, end in spans]
    return pd.DataFrame(columns)


def _overlapping(turns: Sequence[Turn], start: int, end: int) -> Sequence[Turn]:
    first = bisect_right(turns, start, key=lambda turn: turn.end)
    return turns[first : bisect_left(turns, end, key=lambda turn: turn.start)]


def word_rows(found: Segments) -> pd.DataFrame:
    """Each value is for a change just before the word."""
    corpus, (first, stop) = found.corpus, found.edges[[0, -1]]
    tokens = np.arange(first, stop)
    indices = corpus.document_of(tokens)
    openings = corpus.document_starts[indices]
    words: list[str] = []
    for a, b in pairwise(found.edges.tolist()):
        text = corpus.documents[indices[a - first]].text
        offsets = zip(corpus.token_start[a:b].tolist(), corpus.token_end[a:b].tolist(), strict=True)
        words += [text[start:end] for start, end in offsets]
    segment = np.repeat(np.arange(len(found.edges) - 1), np.diff(found.edges))
    return pd.DataFrame(
        {
            "document": pd.array([document.id for document in corpus.documents], "str")[indices],
            "position": tokens - openings + 1,
            "word": words,
            "start": corpus.token_start[first:stop],
            "end": corpus.token_end[first:stop],
            "segment": segment - segment[openings - first] + 1,
            **{name: found.curve.between(name, first, stop) for name in found.curve.values},
        }
    )
