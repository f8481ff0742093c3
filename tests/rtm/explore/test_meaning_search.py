"""Search by meaning, with the real English model."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import rtm
from rtm import explore
from rtm.explore.bm25 import bm25
from rtm.explore.meaning_ranking import combined
from sample_corpora import CATALOGUE

ANSWERS = [
    "The canteen food is cold and bland.",
    "My wages do not cover the rent.",
    "There is never anywhere to park the car.",
    "",
    "I am underpaid.",
    "Zyxorp crashes whenever I log in.",
    "Lunch tastes awful.",
]


@pytest.fixture(scope="module")
def answers():
    return rtm.prepare(ANSWERS)


@pytest.fixture(scope="module")
def interviews():
    return rtm.prepare(CATALOGUE["interviews"].load()[:3])


def test_a_question_finds_passages_that_share_no_word_with_it(answers):
    found = explore.search_by_meaning(answers, "Is the salary enough?", 2)
    assert set(found["text"]) == {ANSWERS[1], ANSWERS[4]}
    assert found["out of"].tolist() == [6, 6]
    assert explore.search_by_meaning(answers, "Is the salary enough?", meaning=False).empty
    assert explore.search_by_meaning(answers, "zyxorp")["text"][0] == ANSWERS[5]


def test_more_like_this_leaves_the_example_out(answers):
    found = explore.more_like_this(answers, 0)
    assert found["text"][0] == ANSWERS[6] and ANSWERS[0] not in set(found["text"])
    assert found["score"].is_monotonic_decreasing and 0.3 < found["score"][0] < 1


def test_results_are_places_in_the_text_and_name_every_speaker(interviews):
    chosen = interviews.documents[1]
    found = explore.search_by_meaning(interviews, "tiredness", 99, within=chosen.id)
    assert set(found["document"]) == {chosen.id}
    assert "".join(
        chosen.text[r.start : r.end] for r in found.sort_values("start").itertuples()
    ) == (chosen.text)
    for row in found.itertuples():
        within = {t.speaker for t in chosen.turns if t.start < row.end and t.end > row.start}
        assert all(speaker in row.quotation for speaker in within)
        assert ("speaker: " in row.quotation) == (len(within) == 1)
    like = explore.more_like_this(interviews, chosen.id, found["start"][0], found["end"][0], 99)
    assert len(like) == like["out of"][0] == interviews.n_passages - 1


def test_a_sentence_is_found_in_a_long_document_that_was_not_cut_into_passages():
    filler = " ".join(document.text for document in CATALOGUE["bulletin"].load())[:6000]
    text = f"{filler} The volcano erupted and buried the village in ash. {filler}"
    corpus = rtm.prepare([text], rtm.Preparation(passage_length=0))
    best = explore.search_by_meaning(corpus, "lava from a mountain")["text"][0]
    assert "volcano" in best and len(best.split()) < 300


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda corpus: explore.search_by_meaning(corpus, " "), "question is empty"),
        (lambda corpus: explore.search_by_meaning(corpus, "pay", 0), "at least 1"),
        (lambda corpus: explore.search_by_meaning(corpus, "pay", within=3), "no words"),
        (lambda corpus: explore.search_by_meaning(ANSWERS, "pay"), "needs a Corpus"),
        (lambda corpus: explore.more_like_this(corpus, 3), "no words"),
        (lambda corpus: explore.more_like_this(corpus, "nobody"), "no document"),
    ],
)
def test_bad_input_is_named(answers, call, message):
    with pytest.raises(rtm.InputError, match=message):
        call(answers)


def test_bm25_follows_its_formula():
    texts = [["a", "b", "a"], ["b"], ["c", "c", "a", "d"], ["d"]]
    corpus, kept = rtm.Corpus.from_tokens(texts), texts[:3]

    def term(word, text):
        holders, count = sum(word in each for each in kept), text.count(word)
        rarity = math.log(1 + (3 - holders + 0.5) / (holders + 0.5))
        return rarity * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * len(text) / (8 / 3)))

    scores = bm25(corpus, "a c z", corpus.passage_starts, np.arange(3))
    assert_allclose(scores, [term("a", text) + term("c", text) for text in kept])


def test_neighbours_lend_their_score_within_a_document_but_the_best_stays_first():
    cosines = np.array([0.5, 0.3, 0.5, 0.3, 0, 0, 0.6, 0, 0.35])
    scores = combined(cosines, np.zeros(9), np.array([0, 0, 0, 1, 1, 1, 1, 1, 2]))
    assert scores.argmax() == 6 and scores[1] == pytest.approx(0.4) and scores[8] == 0.35
