"""Everything that the browser draws of one document. Positions are tokens of that document.

The overview covers the whole text. The rest covers one *window* of it, so that the cost of a click
does not grow with the text.
"""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np
import streamlit as st

from filters.segmentation import evidence
from filters.segmentation.places import find_places, has_words
from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.explore.quoting import cut_before, speaker_labels
from rtm_explorer.annotations.boundaries import ACCEPTED, Edits
from rtm_explorer.features.changes import methods
from rtm_explorer.features.changes.collection import Curve, Segments
from rtm_explorer.features.changes.events import FOCUS, TRUTH
from rtm_explorer.features.changes.topic_mix import Topics, topic_counts
from rtm_explorer.kit import place
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

if TYPE_CHECKING:
    from rtm.topics import TopicModel

WINDOW = 4000
_OVERVIEW_BINS = 600
_BAND_BINS, _BAND_TOPICS = 160, 10
_EVIDENCE_WORDS = 5

Json = dict[str, Any]


def model_name() -> str:
    return place.current("at_model", list(steps.TOPIC_MODELS))


def of_document(analysis: Analysis, segments: Segments, method: str) -> Json:
    ((document, edits),) = segments.edits.items()
    corpus, origin, end = segments.corpus, edits.tokens.start, edits.tokens.stop
    key, offset = st.session_state.get(FOCUS) or (None, 0)
    focus = edits.token_at(offset) if key == edits.key else origin
    first, stop = _window(find_places(corpus, origin, end), focus, end)
    topics = Topics.of(analysis, model_name())
    tiling = methods.tiling(corpus, document)
    joins = np.array([edits.token_at(at) for at in corpus.documents[document].joins], np.int64)
    against = st.session_state.get(TRUTH)
    truth = {"joins": joins, "mine": edits.accepted}.get(against or "", joins[:0])
    return {
        "key": edits.key,
        "length": end - origin,
        "unit": "word" if has_words(corpus) else "symbol",
        "first": first - origin,
        "stop": stop - origin,
        "focus": focus - origin,
        "text": _text(corpus, document, first, stop),
        "method": method,
        "curve": _curve(segments.curve, origin, first, stop),
        "tiling": _curve(Curve.of(tiling), origin, first, stop) | {"cutoff": tiling.cutoff},
        "overview": _overview(segments.curve, origin, end),
        "edges": (segments.edges - origin).tolist(),
        "topics": segments.topics(topics),
        "segments": _segments(segments, edits, first, stop),
        "styles": [asdict(style) for style in topics.styles] if topics else [],
        "band": topics and _band(topics.model, topics.hidden, corpus, origin, first, stop),
        "count": edits.count,
        "places": len(find_places(corpus, origin, end)),
        "hasEdits": bool(edits),
        "accepted": len(edits.accepted),
        "hasJoins": bool(len(joins)),
        "scores": _scores(analysis, edits, document, truth) | {"against": against}
        if len(truth)
        else None,
    }


def _window(places: Ints, focus: int, end: int) -> tuple[int, int]:
    """About `WINDOW` tokens around the focus, in whole sentences."""
    if end - places[0] <= 1.5 * WINDOW:
        return int(places[0]), end
    first = min(max(focus - WINDOW // 4, places[0]), end - WINDOW)
    edges = np.append(places, end)
    start = edges[np.searchsorted(edges, first, side="right") - 1]
    return int(start), int(edges[np.searchsorted(edges, first + WINDOW)])


@remembered
def _text(corpus: Corpus, document: int, first: int, stop: int) -> Json:
    """`gaps[i]` stands before `words[i]`, and there is one more at the end."""
    text, tokens = corpus.documents[document].text, corpus.tokens_of(document)
    starts, ends = corpus.token_start[first:stop].tolist(), corpus.token_end[first:stop].tolist()
    opening, closing = cut_before(corpus, document, first), cut_before(corpus, document, stop)
    places = find_places(corpus, tokens.start, tokens.stop)
    return {
        "words": [text[a:b] for a, b in zip(starts, ends, strict=True)],
        "gaps": [text[a:b] for a, b in zip([opening, *ends], [*starts, closing], strict=True)],
        "offsets": starts,
        "speakers": [
            [token - tokens.start, label]
            for token, label in speaker_labels(corpus, document).items()
            if first <= token < stop
        ],
        "sentences": (places[(places >= first) & (places < stop)] - tokens.start).tolist(),
    }


def _rounded(values: Floats) -> list[Any]:
    return np.round(values.astype(np.float64), 3).tolist()


def _curve(curve: Curve, origin: int, first: int, stop: int) -> Json:
    part = slice(*np.searchsorted(curve.tokens, (first, stop)))
    values = {name: _rounded(values[part]) for name, values in curve.values.items()}
    return {"at": (curve.tokens[part] - origin).tolist(), **values}


def _overview(curve: Curve, origin: int, end: int) -> list[float]:
    """The highest value in each of some equal stretches."""
    peaks = np.zeros(min(_OVERVIEW_BINS, end - origin))
    stretch = (curve.tokens.astype(np.int64) - origin) * len(peaks) // (end - origin)
    np.maximum.at(peaks, stretch, next(iter(curve.values.values())))
    return _rounded(peaks)


def _segments(segments: Segments, edits: Edits, first: int, stop: int) -> list[Json]:
    corpus, edges, origin = segments.corpus, segments.edges.tolist(), edits.tokens.start
    document, keywords = corpus.document_of(origin), segments.keywords()
    text = corpus.documents[document].text
    rows = []
    for index in range(np.searchsorted(edges, first, "right") - 1, np.searchsorted(edges, stop)):
        token, mark = edges[index], edits.mark(edges[index])
        row = {
            "index": index,
            "offset": int(corpus.token_start[token]),
            "keywords": keywords[index],
            "label": mark.label,
            "note": mark.note,
            "accepted": mark.state == ACCEPTED,
        }
        if index and token >= first:
            row["opening"] = text[cut_before(corpus, document, token) : corpus.token_start[token]]
            sides = evidence(corpus, edges[index - 1], token, edges[index + 1], _EVIDENCE_WORDS)
            row["evidence"] = [
                [
                    word._asdict()
                    | {"tokens": [t - origin for t in word.tokens.tolist() if first <= t < stop]}
                    for word in side
                ]
                for side in sides
            ]
        rows.append(row)
    return rows


@remembered
def _band(
    model: TopicModel, hidden: tuple[int, ...], corpus: Corpus, origin: int, first: int, stop: int
) -> Json:
    """The shares of the largest topics, smoothed. What they leave over is all the others'."""
    bins = min(_BAND_BINS, -(-(stop - first) // 4))
    edges = first + np.arange(bins + 1) * (stop - first) // bins
    counts = topic_counts(model, corpus, edges)
    smoothed = np.exp(-0.5 * (np.subtract.outer(range(bins), range(bins)) / 1.5) ** 2) @ counts
    shares = smoothed / np.maximum(smoothed.sum(axis=1, keepdims=True), 1e-9)
    order = np.argsort(-counts.sum(axis=0), kind="stable")
    largest = np.sort(order[~np.isin(order, hidden)][:_BAND_TOPICS])
    return {
        "at": ((edges[:-1] + edges[1:]) / 2 - origin).tolist(),
        "topics": largest.tolist(),
        "shares": _rounded(shares[:, largest].T),
    }


def _scores(analysis: Analysis, edits: Edits, document: int, truth: Ints) -> Json:
    """Each method's own boundaries are scored, before any edit to them."""
    corpus = edits.corpus

    def row(name: str | None, title: str, cuts: Ints | None) -> Json:
        if cuts is None:
            return {"name": name, "title": title}
        scores = methods.score(corpus, document, truth, cuts)
        return {"name": name, "title": title, "segments": len(cuts) + 1, **scores._asdict()}

    rows = []
    for name, method in methods.METHODS.items():
        found = methods.find(analysis, corpus, document, name, edits.count)
        rows.append(row(name, method.title, None if found is None else found.edges[1:-1]))
    return {
        "truth": (truth - edits.tokens.start).tolist(),
        "rows": [*rows, row(None, "No boundaries at all", truth[:0])],
        "tolerance": methods.tolerance(corpus)[1],
    }
