"""One document's changes, for a file of their own. Labels go into it, and notes do not."""

from rtm.errors import InputError
from rtm_explorer import models
from rtm_explorer.features.changes import collection, methods, payload
from rtm_explorer.features.changes.collection import Segments
from rtm_explorer.kit.view_file import SavedView, shown_styles
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.corrections import corrections_of, project_method

_SHOWN = (
    *("source", "length", "words", "unit", "first", "stop", "focus", "text", "curve", "tiling"),
    *("overview", "edges", "topics", "band", "scores", "method", "keptMethod", "methodTitles"),
)
_SHOWN_OF_SEGMENT = ("index", "keywords", "label", "accepted", "evidence", "reasons")
_INTRO = (
    "Each word is shaded by the evidence that a new subject starts there, as the curve shows. "
    "Click a boundary to see the words behind it."
)


def saved_view(
    analysis: Analysis, segments: Segments, method: str, place: payload.Place
) -> SavedView:
    """Scores against true joins are always in the file, behind their button."""
    scored = place._replace(against=place.against or "joins")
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
    }
    numbers, is_whole = data["text"]["numbers"], data["stop"] - data["first"] == data["length"]
    part = f"{data['unit']}s {max(numbers[0], 1):,} to {numbers[-1]:,} of {data['words']:,}"
    notes = [f"Method: {methods.title_of(method)}.", f"This file holds {part}." * (not is_whole)]
    title = f"Where “{data['source']}” changes subject"
    return SavedView("changes/view", shown, title, _INTRO, notes)


def of_document(analysis: Analysis, document: int, model_name: str = models.FIRST.id) -> SavedView:
    """With the project's own segments, which must have been computed."""
    corpus, method = analysis.corpus, project_method(analysis)
    tokens = corpus.tokens_of(document)
    if tokens.start == tokens.stop:
        raise InputError("This document has no words.")
    found = methods.find(analysis, corpus, document, method)
    assert found is not None
    subjects = collection.subjects_of(analysis, method)
    segments = collection.of_document(corpus, document, found, corrections_of(analysis), subjects)
    return saved_view(analysis, segments, method, payload.Place(model_name=model_name))
