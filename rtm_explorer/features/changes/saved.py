"""One document's changes, for a file of their own. Labels go into it; notes and guesses do not."""

from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm_explorer import models
from rtm_explorer.annotations.anchors import tokens_at
from rtm_explorer.features.changes import collection, methods, payload
from rtm_explorer.features.changes.collection import Segments
from rtm_explorer.features.changes.scores import Scorer
from rtm_explorer.kit.view_file import SavedView, shown_styles
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.corrections import DEFAULT_METHOD, corrections_of, project_method

_SHOWN = (
    *("source", "length", "words", "unit", "first", "stop", "focus", "text", "curve", "tiling"),
    *("overview", "edges", "topics", "band", "scores", "method", "keptMethod", "methodTitles"),
)
_SHOWN_OF_SEGMENT = ("index", "keywords", "label", "accepted", "evidence", "reasons")
_INTRO = (
    "Guess where the subject changes, or see the model's answer. There, each word is shaded by the "
    "evidence that a new subject starts at it, and a click on a boundary shows the words behind it."
)


def saved_view(
    analysis: Analysis, segments: Segments, method: str, place: payload.Place
) -> SavedView:
    """Scores against true joins are always in the file, behind their button.

    It opens on the bare text if a class is guessing at `place`.
    """
    against = "mine" if place.against == "mine" else "joins"
    scored = place._replace(against=against, guess=None)
    data = payload.of_document(analysis, segments, method, scored)
    rows = [
        {part: row[part] for part in _SHOWN_OF_SEGMENT if part in row} | {"id": row["index"]}
        for row in data["segments"]
    ]
    topics = [*data["topics"], *(data["band"]["topics"] if data["band"] else ())]
    shown = {part: data[part] for part in _SHOWN} | {
        "segments": rows,
        "styles": shown_styles(data["styles"], topics),
        "showsScores": bool(place.against),
        "isGuessing": place.guess is not None,
        "id": segments.corrections.document_id(int(segments.documents[0])),
        "targets": _targets(segments, method, data["first"], data["stop"]),
    }
    numbers, is_whole = data["text"]["numbers"], data["stop"] - data["first"] == data["length"]
    part = f"{data['unit']}s {max(numbers[0], 1):,} to {numbers[-1]:,} of {data['words']:,}"
    notes = [f"Method: {methods.title_of(method)}.", f"This file holds {part}." * (not is_whole)]
    title = f"Where “{data['source']}” changes subject"
    return SavedView("changes/file", shown, title, _INTRO, notes)


def _targets(segments: Segments, method: str, first: int, stop: int) -> payload.Json:
    """What a guess made in the file is compared with, between these tokens of the document."""
    corpus, document, origin = segments.corpus, int(segments.documents[0]), segments.edges[0]
    scorer, joins = Scorer(corpus, document), corpus.documents[document].joins
    rivals = {"True joins": tokens_at(corpus, document, joins)} if joins else {}
    rivals["The segments shown"] = segments.edges[1:-1]
    if method != methods.TEXT_TILING:
        rivals[methods.title_of(methods.TEXT_TILING)] = methods.tiling(corpus, document).edges[1:-1]
    rows = []
    for title, cuts in rivals.items():
        held = cuts[(cuts >= origin + first) & (cuts < origin + stop)]
        rows.append({"title": title, "reaches": (scorer.reaches(held) - origin).tolist()})
    return {"rows": rows, "hasJoins": bool(joins), "tolerance": scorer.tolerance_in_words}


def by_project_method(
    analysis: Analysis, corpus: Corpus, document: int, place: payload.Place
) -> SavedView:
    """Or by the default, where the project's has not run on this text."""
    joined = None if corpus is analysis.corpus else corpus
    method = project_method(analysis)
    if (found := methods.find(analysis, corpus, document, method)) is None:
        method = DEFAULT_METHOD
        found = methods.find(analysis, corpus, document, method)
    assert found is not None
    subjects = None if joined is not None else collection.subjects_of(analysis, method)
    corrections = corrections_of(analysis, joined)
    segments = collection.of_document(corpus, document, found, corrections, subjects)
    return saved_view(analysis, segments, method, place)


def of_document(analysis: Analysis, document: int, model_name: str = models.FIRST.id) -> SavedView:
    """With the project's own segments, which must have been computed."""
    tokens = analysis.corpus.tokens_of(document)
    if tokens.start == tokens.stop:
        raise InputError("This document has no words.")
    place = payload.Place(model_name=model_name)
    return by_project_method(analysis, analysis.corpus, document, place)
