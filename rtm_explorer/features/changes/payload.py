"""Everything that the browser draws of one document. Positions are tokens of that document.

The overview covers the whole text. The rest covers one *window* of it, so that the cost of a click
does not grow with the text.
"""

from __future__ import annotations

import math
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from filters.segmentation import evidence
from filters.segmentation.places import find_places, has_words
from filters.segmentation.speaker_labels import before_labels, label_tokens, words_before
from rtm._core.arrays import Floats, Ints
from rtm._core.memo import remembered
from rtm._core.wording import first_of
from rtm.corpus import Corpus
from rtm.explore.marking import Stretch
from rtm.explore.quoting import cut_before
from rtm_explorer import models
from rtm_explorer.annotations.anchors import QUOTE_LENGTH, tokens_at
from rtm_explorer.annotations.boundaries import Corrections
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.features.changes import methods
from rtm_explorer.features.changes.collection import Segments
from rtm_explorer.features.changes.curve import Curve
from rtm_explorer.features.changes.scores import score_table
from rtm_explorer.features.changes.topic_mix import hidden_topics, main_topics, topic_words, trained
from rtm_explorer.kit import coding
from rtm_explorer.pipeline.analysis import Analysis

if TYPE_CHECKING:
    from rtm.topics import TopicModel

WINDOW = 4000
_OVERVIEW_BINS = 600
_BAND_BINS, _BAND_TOPICS, _LEAST_BIN_TOKENS = 160, 10, 4
_EVIDENCE_WORDS = 5
_MOST_UNPLACED = 200

Json = dict[str, Any]


class Place(NamedTuple):
    """What the user has chosen to see."""

    focus: int = 0
    """A token of the corpus. Before the document's first, it means that."""
    model_name: str = models.FIRST.id
    against: str = ""
    """What the methods are scored against, if anything: "joins", "mine" or "guess"."""
    guess: Ints | None = None
    """The tokens at which a class has guessed boundaries, if it is guessing."""


_START = Place()


def of_document(analysis: Analysis, segments: Segments, method: str, place: Place = _START) -> Json:
    corpus, document = segments.corpus, int(segments.documents[0])
    origin, end = segments.edges[[0, -1]].tolist()
    window = _window(corpus, document, place.focus)
    named, tiling = trained(analysis, place.model_name), methods.tiling(corpus, document)
    styles = named.styles if named else []
    if segments.named:  # The subjects' styles follow the topics'.
        tiles = [k + len(styles) * (k >= 0) for k in segments.subjects().tolist()]
    else:
        tiles = main_topics(named, corpus, segments.edges)
    return {
        **_editing(analysis, segments, method),
        **_bare_text(window, place.focus),
        "source": corpus.documents[document].id,
        "words": int(segments.words().sum()),
        "coding": coding.of_segments(analysis, window, segments.starts()),
        "method": method,
        "curve": _curve(segments.curve, origin, window),
        "tiling": _curve(Curve.of(tiling), origin, window) | {"cutoff": tiling.cutoff},
        "overview": _overview(segments.curve, origin, end),
        # A segment past the last token is drawn at that token.
        "edges": [*(segments.edges[:-1].clip(max=end - 1) - origin).tolist(), end - origin],
        "topics": tiles,
        "segments": _segments(segments, window),
        "styles": [asdict(style) for style in (*styles, *segments.subject_styles)],
        "band": named and _band(named.model, hidden_topics(named), origin, window),
        "places": len(find_places(corpus, origin, end)),
        "hasJoins": bool(corpus.documents[document].joins),
        "scores": _scores(analysis, segments, place),
        "guess": None if place.guess is None else (place.guess - origin).tolist(),
    }


def for_guessing(corpus: Corpus, document: int, id: str, place: Place) -> Json:
    """The text and the guess, with nothing that a method has found."""
    tokens = [] if place.guess is None else place.guess.tolist()
    return _bare_text(_window(corpus, document, place.focus), place.focus) | {
        "id": id,
        "offsets": [cut_before(corpus, document, token) for token in tokens],
    }


def _bare_text(window: Stretch, focus: int) -> Json:
    own = window.corpus.tokens_of(window.document)
    return {
        "length": int(own.stop - own.start),
        "unit": "word" if has_words(window.corpus) else "symbol",
        "first": int(window.first - own.start),
        "stop": int(window.stop - own.start),
        "focus": int(max(focus - own.start, 0)),
        "text": _text(window.corpus, window),
    }


def _editing(analysis: Analysis, segments: Segments, method: str) -> Json:
    corrections, document = segments.corrections, int(segments.documents[0])
    corrected, id = corrections.of(document), corrections.document_id(document)
    inner = list(segments.cuts.values())[1:]
    return {
        "key": f"{analysis.project.id}/{id}",
        "subject": {  # What every edit says; see `edits.Edit`.
            "scope": corrections.scope,
            "document": corrections.finder.anchor(document, 0).model_dump(),
            "method": method,
            "suggested": [cut.offset for cut in inner if cut.record is None],
        },
        "quoteLength": QUOTE_LENGTH,
        "count": corrected.cutting.count,
        "keptMethod": corrected.cutting.method or None,
        "methodTitles": {name: each.title for name, each in methods.METHODS.items()},
        "hasEdits": bool(corrected),
        "accepted": sum(cut.record is not None for cut in inner),
        "canUndo": Annotations(analysis.project).can_undo(id),
        **_unplaced(corrections),
    }


def _unplaced(corrections: Corrections) -> Json:
    rows = corrections.listed_unplaced()
    shown = [{"id": id, **row._asdict()} for id, row in islice(rows.items(), _MOST_UNPLACED)]
    return {"unplaced": shown, "unplacedUnlisted": len(rows) - len(shown)}


def _window(corpus: Corpus, document: int, focus: int) -> Stretch:
    """About `WINDOW` tokens around the focus, in whole sentences."""
    own = corpus.tokens_of(document)
    places, end = find_places(corpus, own.start, own.stop), int(own.stop)
    if end - places[0] <= 1.5 * WINDOW:
        return Stretch(corpus, document, int(places[0]), end)
    first = min(max(focus - WINDOW // 4, places[0]), end - WINDOW)
    edges = np.append(places, end)
    start = edges[np.searchsorted(edges, first, side="right") - 1]
    return Stretch(corpus, document, int(start), int(edges[np.searchsorted(edges, first + WINDOW)]))


@remembered
def _text(corpus: Corpus, window: Stretch) -> Json:
    own, tokens = corpus.tokens_of(window.document), np.arange(window.first, window.stop)
    places = find_places(corpus, own.start, own.stop)
    cuts = before_labels(corpus, tokens).tolist()
    return {
        "words": window.words,
        "gaps": window.gaps,
        "openings": window.openings,
        # The offset of a boundary before each token, which never parts a name from its words.
        "cuts": [cut_before(corpus, window.document, token) for token in cuts],
        "numbers": (
            words_before(corpus, tokens + 1) - words_before(corpus, np.array(own.start))
        ).tolist(),
        "labels": (np.intersect1d(tokens, label_tokens(corpus)) - own.start).tolist(),
        "speakers": [[token - own.start, label] for token, label in window.speakers.items()],
        "sentences": (np.intersect1d(tokens, places) - own.start).tolist(),
    }


def _rounded(values: Floats) -> list[Any]:
    return np.round(values.astype(np.float64), 3).tolist()


def _significant(values: Floats) -> list[float]:
    """For values that are read out, so that a small chance is not given as none."""
    return [float(f"{value:.6g}") for value in values.tolist()]


def _curve(curve: Curve, origin: int, window: Stretch) -> Json:
    part = slice(*np.searchsorted(curve.tokens, (window.first, window.stop)))
    valleys = {
        token - origin: {"shift": int(curve.tokens[gap]) - token}
        | {name: float(values[gap]) for name, values in curve.values.items()}
        for token, gap in curve.valleys.items()
        if window.first <= token < window.stop
    }
    values = {name: _significant(values[part]) for name, values in curve.values.items()}
    return {"at": (curve.tokens[part] - origin).tolist(), "valleys": valleys, **values}


def _overview(curve: Curve, origin: int, end: int) -> list[float]:
    """The highest value in each of some equal stretches."""
    peaks = np.zeros(min(_OVERVIEW_BINS, end - origin))
    stretch = (curve.tokens.astype(np.int64) - origin) * len(peaks) // (end - origin)
    np.maximum.at(peaks, stretch, curve.values[curve.main])
    return _rounded(peaks)


def _segments(segments: Segments, window: Stretch) -> list[Json]:
    """Those that start in the window, and the one before, which a deletion would bring into it."""
    corpus, edges, keywords = segments.corpus, segments.edges.tolist(), segments.suggested_names()
    corrections, origin = segments.corrections, edges[0]
    document_id = corrections.document_id(window.document)
    starts = segments.edges[:-1].clip(max=edges[-1] - 1)
    first, stop = np.searchsorted(starts, (window.first, window.stop)).tolist()
    rows = []
    for index in range(max(first - 1, 0), stop):
        cut = segments.cuts[index]
        row = {
            "index": index,
            "id": cut.record.id if cut.record else corrections.unused_id(document_id, cut.offset),
            "offset": cut.offset,
            "keywords": keywords[index],
            "label": cut.label,
            "note": cut.note,
            "accepted": cut.record is not None,
        }
        if index >= max(first, 1):
            sides = evidence(corpus, edges[index - 1], cut.token, edges[index + 1], _EVIDENCE_WORDS)
            row["reasons"] = segments.curve.reasons_at(cut.token)
            row["evidence"] = [
                [word._asdict() | {"tokens": _within(window, word.tokens, origin)} for word in side]
                for side in sides
            ]
        rows.append(row)
    return rows


def _within(window: Stretch, tokens: Ints, origin: int) -> list[int]:
    return (tokens[(tokens >= window.first) & (tokens < window.stop)] - origin).tolist()


@remembered
def _band(model: TopicModel, hidden: tuple[int, ...], origin: int, window: Stretch) -> Json:
    """The shares of the largest topics, smoothed. What they leave over is all the others'."""
    size = window.stop - window.first
    bins = min(_BAND_BINS, math.ceil(size / _LEAST_BIN_TOKENS))
    edges = window.first + np.arange(bins + 1) * size // bins
    counts = topic_words(model, window.corpus, edges)
    smoothed = np.exp(-0.5 * (np.subtract.outer(range(bins), range(bins)) / 1.5) ** 2) @ counts
    shares = smoothed / np.maximum(smoothed.sum(axis=1, keepdims=True), 1e-9)
    order = np.argsort(-counts.sum(axis=0), kind="stable")
    largest = np.sort(order[~np.isin(order, hidden)][:_BAND_TOPICS])
    return {
        "at": ((edges[:-1] + edges[1:]) / 2 - origin).tolist(),
        "topics": largest.tolist(),
        "shares": _rounded(shares[:, largest].T),
        "cutShort": first_of(len(largest), len(order), "topic", "largest"),
    }


def _scores(analysis: Analysis, segments: Segments, place: Place) -> Json | None:
    corpus, document = segments.corpus, int(segments.documents[0])
    corrected = segments.corrections.of(document)
    offsets = {"joins": corpus.documents[document].joins, "mine": sorted({*corrected.own} - {0})}
    truth, guess = tokens_at(corpus, document, offsets.get(place.against, ())), place.guess
    if place.against == "guess" and guess is not None:
        truth, guess = guess, None
    if not len(truth):
        return None
    truth = truth.clip(max=segments.edges[-1] - 1)
    table = score_table(analysis, corpus, document, truth, corrected.cutting.count, guess)
    return table | {"against": place.against}
