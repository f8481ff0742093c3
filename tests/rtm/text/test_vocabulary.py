import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import filters
import rtm
from rtm import explore
from rtm.explore import search_notes
from rtm.explore.searching import find
from rtm.explore.styles import automatic_names
from rtm.reading.speakers import find_turns
from rtm.text import Fate, japanese, lexicon, notices, prepare_again, prepare_quietly, token_fates
from rtm.text.list_files import read_list

CLINIC = (
    "Health  care costs rose. Good health, care and rest. The health-care bill; health care reform."
)
RAILWAY = "カムパネルラは銀河鉄道で走った。ジョバンニも走りました。美しかった星が美しい。"


def prepared(*texts, **settings):
    return prepare_quietly(texts, rtm.Preparation(**settings))


def modelled(corpus):
    return "|".join(corpus.vocabulary[word] for word in corpus.content.words)


def wordings(corpus, fate):
    return [corpus.wording(token, token) for token in np.flatnonzero(token_fates(corpus) == fate)]


def reopened(value, folder):
    rtm.save(value, folder / "saved.rtm")
    return rtm.load(folder / "saved.rtm")


@pytest.mark.parametrize(
    ("text", "settings", "expected"),
    [
        ("The Bill of Rights, a bill", {"terms": ["bill of rights"]}, "bill of rights|bill"),
        ("new york times", {"terms": ["york times", "new york"]}, "new york|times"),
        ("new york times", {"terms": ["new york", "New York Times"]}, "new york times"),
        ("COVID-19 or 19", {"terms": ["covid-19"]}, "covid-19"),
        ("C++ and C code", {"terms": ["C++"]}, "c++|c|code"),
        ("a will of 1948", {"terms": ["will", "1948"]}, "will|1948"),
        ("tax cut cat cat", {"terms": ["tax cut"], "min_word_count": 2}, "tax cut|cat|cat"),
        ("tax cuts, tax cut", {"terms": ["tax cut"], "stemming": True}, "tax cut|tax cut"),
        ("tax cut, tax", {"terms": ["tax cut"], "excluded_words": ["tax"]}, "tax cut"),
        ("tax cut, tax", {"terms": ["tax cut"], "excluded_phrases": ["tax cut"]}, "tax"),
        ("我们研究经济政策。", {"terms": ["经济政策"]}, "研究|经济政策"),
        ("GP or physician", {"synonyms": ["doctor, physician, GP"]}, "doctor|doctor"),
        ("NHS, health service", {"synonyms": {"NHS": ["health service"]}}, "nhs|nhs"),
        ("cars, autos", {"synonyms": [["car", "auto"]], "lemmas": True}, "car|car"),
        ("ant bee cow", {"synonyms": ["ant = bee", "cow = bee"]}, "ant|ant|ant"),
        ("children, mice and cans", {"lemmas": True}, "child|mouse|cans"),
        ("meetings, meeting", {"lemmas": True}, "meeting|meeting"),
        ("Люди и человек на войне", {"lemmas": True, "language": "ru"}, "человек|человек|война"),
        ("війни і війною", {"stemming": True, "language": "uk"}, "війна|війна"),
        ("mendiak mendiek mendiak", {"lemmas": True, "language": "eu"}, "mendiak|mendiak|mendiak"),
    ],
)
def test_what_counts_as_a_word_in_the_corpus_and_in_new_text(text, settings, expected, tmp_path):
    corpus = prepared(text, **settings)
    assert modelled(corpus) == expected
    assert len(set(corpus.vocabulary)) == len(corpus.vocabulary)
    assert np.array_equal(reopened(corpus, tmp_path).encode([text]).token_word, corpus.token_word)


@given(st.lists(st.lists(st.sampled_from(["x", "y", "z", "x,"]), max_size=12), max_size=3))
def test_terms_are_joined_as_a_scan_from_the_left_would(documents):
    terms, expected = ["x y z", "x y", "z x", "y y"], []
    for words in documents:
        at = 0
        while at < len(words):
            runs = (" ".join(words[at : at + size]).rstrip(",") for size in (3, 2))
            expected.append(next((run for run in runs if run in terms), words[at].rstrip(",")))
            at += len(expected[-1].split())
    corpus = prepared(*map(" ".join, documents), terms=terms, language="en")
    assert corpus.is_consistent()
    assert [corpus.wording(token, token) for token in range(corpus.n_tokens)] == expected


def test_a_term_is_searched_and_modelled_as_one_word():
    corpus = prepared(CLINIC, terms=["health care"], passage_length=0)
    written = ["Health  care", "health-care", "health care"]
    assert list(map(corpus.wording, *corpus.find("health care"))) == written
    assert len(explore.concordance(corpus, "health care")) == 3
    assert [len(find(corpus, q).matches) for q in ("health care reform", "care reform")] == [1, 1]
    assert len(find(corpus, "health car*").left_out) == 3
    assert "“Health care” (2 uses)" in search_notes.notes(corpus, find(corpus, "health"))[0]
    for model in (rtm.LDA(n_topics=1).fit(corpus), rtm.RTM(n_topics=1).fit(rtm.repair(corpus))):
        assert model.top_words(1) == [["health care"]]


def test_absent_terms_and_synonyms_are_named():
    wanted = rtm.Preparation(terms=["health care", "sea level"], synonyms=["bill, act, ?"])
    with pytest.warns(UserWarning) as warned:
        rtm.prepare([CLINIC], wanted)
    assert [str(each.message).split(" not ")[0] for each in warned] == [
        "The term “sea level” does",
        "The synonyms “act” and “?” do",
    ]
    with pytest.raises(rtm.InputError, match="“doctor” stands alone"):
        rtm.Preparation(synonyms=["doctor"])
    assert read_list("synonyms", b"\xef\xbb\xbfdoctor,GP,,\r\n\r\ncar;auto") == (
        "doctor,GP",
        "car;auto",
    )


def test_a_term_can_be_taken_away_again():
    plain, wanted = prepared(CLINIC), rtm.Preparation(terms=["health care"])
    joined = prepare_again(plain, wanted)
    assert modelled(joined) == modelled(rtm.prepare([CLINIC], wanted))
    assert modelled(prepare_again(joined, wanted.replace(numbers=True))) == modelled(joined)
    assert prepare_again(joined, rtm.Preparation()) is None


def test_a_saved_corpus_keeps_its_list_and_lemmas(tmp_path, monkeypatch):
    corpus = reopened(prepared("The children did play.", lemmas=True), tmp_path)
    monkeypatch.setattr(lexicon, "stop_list", lambda *_: frozenset({"children"}))
    monkeypatch.setitem(sys.modules, "simplemma", None)
    monkeypatch.setattr("rtm.text.words.lemmatise", lambda words, language: words)
    assert modelled(corpus.encode(["Children did play"])) == "child|play"


def test_japanese_is_analysed():
    assert modelled(prepared(RAILWAY)).startswith(
        "カムパネルラ|銀河鉄道|走った|ジョバンニ|走りました|"
    )
    merged = prepared(RAILWAY, stemming=True, parts_of_speech=["verbs", "adjectives"])
    assert modelled(merged) == "走る|走る|美しい|美しい"
    assert modelled(merged.encode(["犬が走れば、美しく走る。"])) == "走る|美しい|走る"
    assert explore.concordance(merged, "走る")["match"].tolist() == ["走った", "走りました"]
    nouns = prepare_again(merged, rtm.Preparation(parts_of_speech=["nouns"]))
    assert modelled(nouns) == "星"
    long = prepared("星" + "の星" * 20_000, language="ja")
    assert long.token_end[-1] == 40_001


def test_analysed_japanese_opens_without_the_analyser(tmp_path, monkeypatch):
    settings = {"stemming": True, "excluded_words": ["カムパネルラ"], "terms": ["星が美しい"]}
    saved = prepared(RAILWAY, **settings)
    monkeypatch.setattr(japanese, "is_installed", lambda: False)
    corpus = reopened(saved, tmp_path)
    assert wordings(corpus, Fate.EXCLUDED_WORD) == ["カムパネルラ"]
    assert len(find(corpus, "銀河鉄道").matches) == len(corpus.find("星が美しい")[0]) == 1
    assert "銀河鉄道" in filters.segment_document(corpus, 0).keywords(5)[0]
    with pytest.raises(rtm.InputError, match=r"start\.py japanese"):
        corpus.encode([RAILWAY])
    basic = prepared(RAILWAY)
    assert "カムパネルラ" in basic.vocabulary and "start.py japanese" in notices(basic)[0]


def transcript(*lines, **settings):
    text = "\n".join(lines)
    return prepared(rtm.Document("talk", text, turns=find_turns(text)), **settings)


MEETING = (
    "Chair: Thank you, Priya. I mean, we got a chair for the Bill.",
    "Priya Shah: Right. Thanks, Chair. The right to vote is going to matter, as Baker said.",
    "Baker: Nurse pay is low, and a baker earns less. Priya's shop is on Baker Street.",
    "Nurse: Bill, every nurse knows that the Bill is kind of late. Be kind.",
    "Bill: Well, the well is dry.",
    "Chair: Good.",
    "Baker: Good bread.",
    "Nurse: Yes.",
    "Bill: No.",
)


def test_a_transcript_loses_names_and_filler_but_not_its_subject():
    corpus = transcript(*MEETING)
    assert wordings(corpus, Fate.SPOKEN_NAME) == ["Priya", "Chair", "Priya's", "Bill"]
    subject = "chair bill right vote matter baker nurse pay low baker earns shop baker street nurse"
    assert modelled(corpus).split("|") == [
        *subject.split(),
        *"knows bill late kind well dry good bread".split(),
    ]
    assert len(wordings(corpus, Fate.FILLER)) == 10
    named = {word for words in filters.segment_document(corpus, 0).keywords(50) for word in words}
    assert "vote" in named and not named & {"thank", "priya"}


def test_names_and_filler_can_be_put_back_and_prose_keeps_them():
    everything = transcript(*MEETING, spoken_names=True, filler="nowhere")
    assert token_fates(everything).max() == Fate.SPEAKER_LABEL
    assert {"priya", "thank"} <= set(transcript(*MEETING, terms=["Priya", "thank"]).vocabulary)
    assert modelled(prepared("Thank you, I got it.")) == "thank|got"
    assert modelled(prepared("Thank you, I got bread.", filler="everywhere")) == "bread"


def test_topics_and_segments_are_named_by_phrases():
    rng = np.random.default_rng(0)
    themes = (
        ["mental health", "mental health", "people", "services", "clinic"],
        ["cost of living", "cost of living", "prices", "wages", "rent"],
    )
    texts = [", ".join(rng.choice(themes[index % 2], 30)) + "." for index in range(20)]
    corpus = rtm.prepare(texts)
    model = rtm.LDA(n_topics=2).fit(corpus)
    assert {name.split(", ")[0] for name in automatic_names(model)} == {
        "mental health",
        "cost of living",
    }
    assert "mental health" in filters.segment_document(corpus, 0).keywords()[0]
    earlier = rtm.LDA(n_topics=2).fit(replace(corpus, lexicon=None))
    assert not any("mental health" in name for name in automatic_names(earlier))
