"""Segments and per-word change probabilities, with the user's edits."""

from typing import Any

import numpy as np
import pandas as pd

from filters.segmentation.speaker_labels import before_labels, label_tokens, words_before
from rtm.explore.documents import describe_documents
from rtm.explore.quoting import speakers_within, turns_within
from rtm_explorer.features.changes.collection import Segments, collection
from rtm_explorer.features.changes.topic_mix import main_topics, trained
from rtm_explorer.pipeline.analysis import Analysis


def segments(analysis: Analysis, model_name: str = "rtm") -> pd.DataFrame:
    """A row for each segment of every document. Needs `steps.SEGMENTS`."""
    return segment_rows(collection(analysis), analysis, model_name)


def word_probabilities(analysis: Analysis) -> pd.DataFrame:
    """A row for each word of every document. Needs `steps.SEGMENTS`."""
    return word_rows(collection(analysis))


def segment_rows(found: Segments, analysis: Analysis, model_name: str) -> pd.DataFrame:
    """`text` is the document's `text[start:end]`. Topics are given if the model is trained."""
    corpus, indices, starts = found.corpus, found.documents, found.starts()
    documents = [corpus.documents[index] for index in indices.tolist()]
    numbers = np.arange(len(indices)) - np.searchsorted(indices, indices) + 1
    ends = [after or len(d.text) for d, after in zip(documents, [*starts[1:], 0], strict=True)]
    spans = list(zip(documents, starts, ends, strict=True))
    cuts = [found.cuts.get(index) for index in range(len(indices))]
    states = ["accepted" if cut and cut.record else "suggested" for cut in cuts]
    columns: dict[str, Any] = {
        "segment": numbers,
        "label": [cut.label if cut else "" for cut in cuts],
        "keywords": found.keywords(),
        "note": [cut.note if cut else "" for cut in cuts],
        "boundary": np.where(numbers == 1, "start", states),
        found.curve.main: found.curve.behind(found.edges[:-1]),
        "start": starts,
        "end": ends,
        "words": found.words(),
    }
    if any(document.turns for document in documents):
        turns = [turns_within(*span) for span in spans]
        columns["speakers"] = [speakers_within(*span) for span in spans]
        columns["start_seconds"] = [own[0].start_time if own else None for own in turns]
        columns["end_seconds"] = [own[-1].end_time if own else None for own in turns]
    if found.named:
        subjects = [found.subject_styles[k] if k >= 0 else None for k in found.subjects()]
        columns["subject"] = pd.array([each and each.number for each in subjects], "Int64")
        columns["subject_name"] = [each.name if each else "" for each in subjects]
    if named := trained(analysis, model_name):
        styles, topics = named.styles, main_topics(named, corpus, found.edges)
        columns["topic"] = pd.array([styles[k].number if k >= 0 else None for k in topics], "Int64")
        columns["topic_name"] = [styles[k].name if k >= 0 else "" for k in topics]
    columns["text"] = [document.text[start:end] for document, start, end in spans]
    return describe_documents(corpus, indices, pd.DataFrame(columns))


def word_rows(found: Segments) -> pd.DataFrame:
    """Each value is for a change just before the word, or before the speaker's name over it."""
    corpus, (first, stop) = found.corpus, found.edges[[0, -1]]
    tokens = np.setdiff1d(np.arange(first, stop), label_tokens(corpus), assume_unique=True)
    indices = corpus.document_of(tokens)
    openings = corpus.document_starts[indices]
    starts, ends = corpus.token_start[tokens], corpus.token_end[tokens]
    texts = [document.text for document in corpus.documents]
    spans = zip(indices.tolist(), starts.tolist(), ends.tolist(), strict=True)
    segment = np.searchsorted(found.edges, tokens, "right") - 1
    places = before_labels(corpus, tokens)
    dense = {name: found.curve.between(name, first, stop) for name in found.curve.values}
    return pd.DataFrame(
        {
            "document": pd.array([document.id for document in corpus.documents], "str")[indices],
            "position": words_before(corpus, tokens) - words_before(corpus, openings) + 1,
            "word": [texts[index][start:end] for index, start, end in spans],
            "start": starts,
            "end": ends,
            "segment": segment - np.searchsorted(found.documents, indices) + 1,
            **{name: np.maximum(v[tokens - first], v[places - first]) for name, v in dense.items()},
        }
    )
