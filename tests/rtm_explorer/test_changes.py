from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

import filters
import rtm
from rtm.executors import connect
from rtm.explore.quoting import cut_before
from rtm.reading import File
from rtm_explorer.annotations.boundaries import Edits
from rtm_explorer.features.changes import methods
from rtm_explorer.features.changes.collection import collection
from rtm_explorer.features.changes.joining import joined
from rtm_explorer.features.changes.tables import segments, word_probabilities
from rtm_explorer.features.changes.topic_mix import Topics, topic_counts
from rtm_explorer.pipeline import requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.storage import sheets


def edit(analysis, action, *arguments, document=0):
    edits = Edits.of(analysis.project, analysis.corpus, document)
    analysis.project.update(getattr(edits, action)(*arguments))


def changed(analysis, step, **values):
    changes = {step: analysis.settings(step).replace(**values)}
    requests.apply(analysis.project, changes, [steps.SEGMENTS], connect(), lambda doing, done: None)
    return Analysis(analysis.project)


@pytest.mark.parametrize("name", ["bulletin", "interviews", "japanese", "slides", "spliced"])
def test_segments_cover_each_text_and_agree_with_the_library(analyse, name):
    analysis = analyse(name)
    table, words = segments(analysis), word_probabilities(analysis)
    for index, document in enumerate(analysis.corpus.documents[:5]):
        rows, own = table[table.document == document.id], words[words.document == document.id]
        result = filters.segment_document(analysis.corpus, index)
        assert "".join(rows.text) == document.text
        assert rows.words.tolist() == np.diff(result.edges).tolist()
        assert rows.keywords.tolist() == [", ".join(label) for label in result.keywords()]
        assert own.groupby("segment").size().tolist() == rows.words.tolist()
        assert own.word.tolist() == [
            document.text[a:b] for a, b in zip(own.start, own.end, strict=True)
        ]
        expected = np.zeros(len(own))
        expected[result.places - result.places[0]] = result.probability
        assert own.probability.to_numpy() == pytest.approx(expected, abs=1e-6)


def test_transcript_segments_have_speakers_and_times(analyse):
    analysis = analyse("interviews")
    document = analysis.corpus.documents[0]
    row = segments(analysis).iloc[1]
    inside = [turn for turn in document.turns if row.start <= turn.start < row.end]
    assert row.speakers == f"Interviewer; {document.id}"
    assert (row.start_seconds, row.end_seconds) == (inside[0].start_time, inside[-1].end_time)


def test_wordless_documents_have_no_segments(analyse):
    rows = b"id,text\na,Cats chase mice.\nb,...\nc,Mice fear cats.\n"
    analysis = analyse([File("rows.csv", rows)])
    assert segments(analysis).text.tolist() == ["Cats chase mice.", "Mice fear cats."]
    assert word_probabilities(analysis).position.tolist() == [1, 2, 3, 1, 2, 3]


def test_edits_reach_the_table_and_outlast_a_new_preparation_and_method(analyse):
    analysis = analyse("bulletin")
    result = analysis[steps.SEGMENTS][0]
    _, first, second, third, fourth, _ = result.edges.tolist()
    moved, added = int(result.places[result.boundaries[1] + 1]), int(result.places[-2])
    edit(analysis, "write", 0, "label", "Harbour")
    edit(analysis, "delete", first)
    edit(analysis, "write", second, "note", "=check this")
    edit(analysis, "move", second, moved)
    edit(analysis, "accept", third)
    edit(analysis, "write", added, "label", "Ending")
    table, offsets = segments(analysis), analysis.corpus.token_start
    assert table.start.tolist() == offsets[[0, moved, third, fourth, added]].tolist()
    assert table.label.tolist() == ["Harbour", "", "", "", "Ending"]
    assert table.note.tolist() == ["", "=check this", "", "", ""]
    assert table.boundary.tolist() == ["start", "accepted", "accepted", "suggested", "accepted"]
    workbook = pd.read_excel(BytesIO(sheets.to_xlsx({"segments": table})))
    assert workbook.note[1] == "=check this"

    def own(table):
        return table[table.boundary != "suggested"][["start", "label", "note"]].to_numpy().tolist()

    for step, values in [
        (steps.CORPUS, {"stemming": True, "excluded_words": ("harbour",)}),
        (steps.SEGMENTS, {"context": "lda", "any_word": True}),
        (steps.CORPUS, {"units": "characters"}),
    ]:
        analysis = changed(analysis, step, **values)
        assert own(segments(analysis)) == own(table)
        assert offsets[first] not in segments(analysis).start.tolist()


def test_edits_that_a_new_preparation_puts_in_one_word_are_all_kept(analyse):
    analysis = changed(analyse("bulletin"), steps.CORPUS, units="characters")
    start = analysis.corpus.documents[0].text.index("library")
    edits = Edits.of(analysis.project, analysis.corpus, 0)
    edit(analysis, "write", edits.token_at(start + 1), "note", "one")
    edit(analysis, "write", edits.token_at(start + 3), "note", "two")
    analysis = changed(analysis, steps.CORPUS, units="words")
    assert segments(analysis).set_index("start").note[start] == "one / two"
    edit(analysis, "delete", Edits.of(analysis.project, analysis.corpus, 0).token_at(start))
    assert start not in segments(analysis).start.tolist()


def test_two_tabs_keep_each_others_edits(analyse):
    analysis = analyse("bulletin")
    cut = int(analysis[steps.SEGMENTS][0].edges[1])
    tabs = [Edits.of(analysis.project, analysis.corpus, 0) for _ in range(2)]
    analysis.project.update(tabs[0].write(cut, "label", "Books"))
    analysis.project.update(tabs[1].write(cut, "note", "From the other tab"))
    assert segments(analysis).loc[1, ["label", "note"]].tolist() == ["Books", "From the other tab"]


def test_a_count_holds_for_its_document_alone_until_it_is_cleared(analyse):
    analysis = analyse("interviews")
    before = segments(analysis).groupby("document", sort=False).size().tolist()
    edit(analysis, "resize", 9, document=1)
    after = segments(analysis).groupby("document", sort=False).size().tolist()
    assert after == [before[0], 9, *before[2:]]
    edit(analysis, "clear", document=1)
    assert len(segments(analysis)) == sum(before)


def test_a_long_document_needs_a_job_for_a_trained_context(analyse, monkeypatch):
    analysis = analyse("interviews")
    quick = methods.find(analysis, analysis.corpus, 2, "lda-words", None)
    monkeypatch.setattr(methods, "LONG", 10)
    assert methods.find(analysis, analysis.corpus, 2, "lda-words", None) is None
    job = methods.long_job("lda-words", 2)
    requests.apply(analysis.project, job, list(job), connect(), lambda doing, done: None)
    stored = methods.find(analysis, analysis.corpus, 2, "lda-words", None)
    assert np.array_equal(stored.probability, quick.probability)
    assert methods.find(analysis, analysis.corpus, 1, "lda-words", None) is None


def test_each_subject_of_the_bulletin_has_its_own_topic(analyse):
    analysis = analyse("bulletin")
    model, found = analysis[steps.LDA], collection(analysis)
    exact = [
        model.token_topics(a, b).sum(axis=0).argmax()
        for a, b in zip(found.edges, found.edges[1:], strict=False)
    ]
    topics = Topics.of(analysis, "lda")
    assert found.topics(topics) == exact
    topics.styles[exact[0]] = replace(topics.styles[exact[0]], hidden=True)
    assert exact[0] not in found.topics(topics)
    again = analysis.corpus.encode([analysis.corpus.documents[0].text])
    assert topic_counts(model, again, found.edges).argmax(axis=1).tolist() == exact


@pytest.mark.parametrize(
    ("before", "after"),
    [("It ended.” ", "“Then"), ("End.\n\n", "- (New"), ("終わり。", "「始め"), ("a ", "b")],
)
def test_opening_punctuation_goes_with_the_new_segment(before, after):
    corpus = rtm.prepare([before + after])
    token = np.searchsorted(corpus.token_start, len(before))
    assert cut_before(corpus, 0, token) == len(before)


@pytest.mark.parametrize(("first", "glue"), [("One. Two.", " "), ("One.\n\nTwo.\n", "\n\n")])
def test_a_join_adds_no_new_kind_of_break(first, glue):
    document = joined(first, " Three.")
    assert document.text == first.strip() + glue + "Three."
    assert document.text[document.joins[0] :] == "Three."


def test_a_new_preparation_segments_the_text_again(analyse):
    project = analyse("bulletin").project
    changes = {steps.CORPUS: rtm.Preparation(stemming=True)}
    requests.apply(project, changes, steps.EVERY_MODEL, connect(), lambda doing, done: None)
    assert Analysis(project).has(steps.SEGMENTS)
