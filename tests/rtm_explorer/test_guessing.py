"""A class's guess at a text's boundaries, with no browser."""

import json

import pytest

import filters
from filters import metrics
from rtm.explore.quoting import cut_before
from rtm_explorer.annotations import kinds
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.features.changes import edits, guessing, payload, saved
from rtm_explorer.features.changes.collection import of_document
from rtm_explorer.features.changes.tables import segments
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.corrections import corrections_of


def guess(analysis, offsets):
    """Stores a guess at the first document, and returns its tokens."""
    annotations, id = Annotations(analysis.project), corrections_of(analysis).document_id(0)
    edits.apply(analysis.project, annotations, {"action": "guess", "id": id, "offsets": offsets})
    return guessing.guessed(annotations, id, analysis.corpus, 0)


def scores(analysis, sentences, against):
    """The table's rows by title, after a guess before each of these sentences."""
    corpus, found = analysis.corpus, analysis[steps.SEGMENTS][0]
    tokens = guess(analysis, [cut_before(corpus, 0, found.places[at]) for at in sentences])
    shown = of_document(corpus, 0, found, corrections_of(analysis))
    place = payload.Place(against=against, guess=tokens)
    table = payload.of_document(analysis, shown, "default", place)["scores"]
    return table and {row["title"]: row for row in table["rows"]}


def measures(row):
    return row["pk"], row["window_diff"], row["f1"]


def test_a_guess_is_scored_beside_the_methods_against_known_joins(analyse):
    analysis = analyse("spliced")
    corpus, places = analysis.corpus, analysis[steps.SEGMENTS][0].places
    truth = corpus.token_end[places].searchsorted(corpus.documents[0].joins)
    mine = [truth[0], truth[1] + 3]
    rows = scores(analysis, mine, "joins")
    assert list(rows)[:3] == ["Your guess", "No boundaries at all", "Default: this text alone"]
    assert measures(rows["Your guess"]) == metrics.score(truth, mine, len(places), 1)


def test_with_no_known_joins_the_methods_are_scored_against_the_guess(analyse):
    analysis = analyse("bulletin")
    found = analysis[steps.SEGMENTS][0]
    rows = scores(analysis, [10, 15], "guess")
    assert "Your guess" not in rows
    expected = metrics.score([10, 15], found.boundaries, len(found.places), 1)
    assert measures(rows["Default: this text alone"]) == expected
    assert scores(analysis, [], "guess") is None


def test_a_guess_corrects_nothing_and_falls_on_sentence_starts(analyse):
    analysis = analyse("bulletin")
    before, text = segments(analysis), analysis.corpus.documents[0].text
    start = text.index("Winter storms")
    tokens = guess(analysis, [0, start, start + 8, 10**9])
    places = analysis[steps.SEGMENTS][0].places
    assert tokens.tolist() == [places[1], places[-1]]
    assert segments(analysis).equals(before)
    assert not corrections_of(analysis).of(0)
    kinds.check(analysis.project.items(""))
    assert not len(guess(analysis, []))


def test_the_page_gets_nothing_from_a_model_while_the_class_guesses(analyse):
    corpus = analyse("interviews").corpus
    data = payload.for_guessing(corpus, 1, "id", payload.Place())
    assert set(data) == {"id", "offsets", "text", "unit", "length", "first", "stop", "focus"}
    assert json.loads(json.dumps(data))["text"]["sentences"][0] == 0


@pytest.mark.parametrize("sample", ["bulletin", "slides"])
def test_a_file_opens_hidden_and_knows_what_counts_as_a_hit(analyse, sample):
    analysis = analyse(sample)
    corpus = analysis.corpus
    place = payload.Place(guess=guess(analysis, [40]))
    data = saved.by_project_method(analysis, corpus, 0, place).data
    assert data["isGuessing"]
    assert "guess" not in data
    found, tolerance = filters.segment_document(corpus, 0), 1 + (sample == "slides")
    [reaches] = [row["reaches"] for row in data["targets"]["rows"] if "shown" in row["title"]]
    for boundary, (first, last) in zip(found.boundaries, reaches, strict=True):
        for at, token in list(enumerate(found.places))[1:]:
            is_hit = metrics.boundary_f1([boundary], [at], len(found.places), tolerance) == 1
            assert (first <= token <= last) == is_hit
