from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import filters
import rtm
from rtm.executors import connect
from rtm.explore.quoting import cut_before
from rtm.reading import File
from rtm_explorer.features.changes import methods, payload
from rtm_explorer.features.changes.collection import collection, of_document
from rtm_explorer.features.changes.joining import joined
from rtm_explorer.features.changes.tables import segment_rows, segments, word_probabilities
from rtm_explorer.features.changes.topic_mix import main_topics, topic_words
from rtm_explorer.pipeline import requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.corrections import corrections_of
from rtm_explorer.pipeline.named_model import NamedModel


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


def test_speakers_names_and_times_are_not_words(analyse):
    turns = ["Cats chase mice.", "Mice fear cats.", "Cats sleep.", "Mice eat cheese."]
    text = "".join(f"{'AB'[i % 2]}nn Lee  0:0{i}\n{turn}\n\n" for i, turn in enumerate(turns))
    analysis = analyse([File("meeting.txt", text.encode())])
    words = word_probabilities(analysis)
    assert words.word.tolist() == " ".join(turns).replace(".", "").split()
    assert words.position.tolist() == list(range(1, 12))
    assert segments(analysis).words.sum() == 11
    found = of_document(analysis.corpus, 0, analysis[steps.SEGMENTS][0], corrections_of(analysis))
    drawn = payload.of_document(analysis, found, "default")
    assert drawn["words"] == drawn["text"]["numbers"][-1] == 11
    second = drawn["text"]["words"].index("Mice")
    assert drawn["text"]["cuts"][second] == text.index("Bnn")


def test_texttilings_boundaries_have_the_depths_of_their_valleys(analyse):
    analysis = analyse("bulletin")
    tiling = filters.text_tiling(analysis.corpus)
    found = of_document(analysis.corpus, 0, tiling, corrections_of(analysis))
    depths = segment_rows(found, analysis, "rtm").depth[1:]
    assert depths.tolist() == tiling.depth[tiling.valleys].tolist()
    assert depths.min() >= tiling.cutoff > 0


def test_a_long_document_needs_a_job_for_a_trained_context(analyse, monkeypatch):
    analysis = analyse("interviews")
    quick = methods.find(analysis, analysis.corpus, 2, "lda-words")
    monkeypatch.setattr(methods, "LONG", 10)
    assert methods.find(analysis, analysis.corpus, 2, "lda-words") is None
    job = methods.long_job("lda-words", 2)
    requests.apply(analysis.project, job, list(job), connect(), lambda doing, done: None)
    stored = methods.find(analysis, analysis.corpus, 2, "lda-words")
    assert np.array_equal(stored.probability, quick.probability)
    assert methods.find(analysis, analysis.corpus, 1, "lda-words") is None


@pytest.mark.parametrize("name", ["rtm", "lda"])
def test_a_segments_topic_is_the_largest_among_all_of_its_words(analyse, name):
    analysis = analyse("interviews")
    model, edges = analysis[steps.TRAINING[name]], collection(analysis).edges
    exact = [model.topics_at(np.arange(a, b)).sum(axis=0).argmax() for a, b in pairwise(edges)]
    assert (segments(analysis, name).topic - 1).tolist() == exact
    named = NamedModel(analysis, name)
    named.styles[exact[0]] = replace(named.styles[exact[0]], hidden=True)
    assert exact[0] not in main_topics(named, analysis.corpus, edges)


def test_pasted_text_has_the_topics_that_it_has_in_the_corpus(analyse):
    analysis = analyse("bulletin")
    model, edges = analysis[steps.LDA], collection(analysis).edges
    again = analysis.corpus.encode([analysis.corpus.documents[0].text])
    own, pasted = (topic_words(model, corpus, edges) for corpus in (analysis.corpus, again))
    assert pasted.argmax(axis=1).tolist() == own.argmax(axis=1).tolist()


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


def test_a_cues_speaker_is_not_put_inside_a_sentence(analyse):
    cues = ["Cats chase", "mice all night.", "Mice fear", "cats all day."]
    blocks = (f"00:0{i}.000 --> 00:0{i + 1}.000\n<v Ann>{cue}" for i, cue in enumerate(cues))
    analysis = analyse([File("talk.vtt", "\n\n".join(["WEBVTT", *blocks]).encode())])
    found = of_document(analysis.corpus, 0, analysis[steps.SEGMENTS][0], corrections_of(analysis))
    text = payload.of_document(analysis, found, "default")["text"]
    assert text["speakers"][0] == [0, "Ann 0:00:00"]
    assert {token for token, _ in text["speakers"]} <= set(text["sentences"])
