from functools import cache

import numpy as np
import pytest

import rtm
from rtm import Document, explore
from rtm.explore import citing, groups
from rtm.explore.estimates import span_shares
from rtm.explore.excerpts import NO_TOPIC, best_passages, marked, whole_sentences
from rtm.explore.marking import Stretch
from rtm.explore.quoting import sentence_edges
from rtm.reading import File
from sample_corpora import CATALOGUE

RESPONDENTS = [
    Document(f"r{n}", "The ward was noisy.", {"id": f"r{n}", "wave": "1", **answers}, "2020")
    for n, answers in enumerate(
        [
            {"parent": "0", "carer": "0", "staff": "1", "note": "long " * 60},
            {"parent": "1", "carer": "1", "staff": "", "note": ""},
        ]
    )
]


@cache
def fitted(key, name="rtm"):
    units = "characters" if key == "abc" else "words"
    corpus = rtm.prepare(CATALOGUE[key].load(), rtm.Preparation(units=units))
    return rtm.RTM(6).fit(rtm.repair(corpus)) if name == "rtm" else rtm.LDA(6).fit(corpus)


def used(model):
    return np.flatnonzero(~model.unused_).tolist()


@pytest.mark.parametrize("key", ["bulletin", "japanese", "arabic", "abc", "interviews"])
@pytest.mark.parametrize("name", ["rtm", "lda"])
def test_marked_text_and_passages_are_the_untouched_text(key, name):
    model = fitted(key, name)
    corpus = model.corpus_
    stop, text = corpus.tokens_of(0).stop, corpus.documents[0].text
    blocks = marked(model, 0, [0, 3, stop // 2, stop])
    assert "".join(piece.text for block in blocks for piece in block) == text
    stretch = Stretch(corpus, 0, 0, stop)
    tokens = zip(stretch.openings, stretch.words, stretch.closings, strict=True)
    assert "".join(map("".join, tokens)) == text
    table = explore.passage_shares(model)
    assert table.groupby("document", sort=False)["text"].sum().tolist() == [
        document.text for document in corpus.documents
    ]
    for topic in used(model):
        for excerpt in best_passages(model, topic, 3)[0]:
            assert excerpt.text.strip("…") in corpus.documents[excerpt.document].text
            assert {piece.mark for piece in excerpt.pieces} <= {topic, NO_TOPIC}


def test_marks_land_on_their_words_after_an_emoji():
    model = rtm.LDA(2).fit(rtm.prepare(["😀 İstanbul, the 😀 harbour; the mast.", "👍"]))
    end = model.corpus_.n_tokens
    (pieces,) = marked(model, 0, [0, end])
    assert [p.text for p in pieces if p.mark != NO_TOPIC] == ["İstanbul", "harbour", "mast"]
    assert marked(model, 1, [end, end]) == [[("👍", NO_TOPIC)]]


def test_best_passages_are_about_the_topic_and_from_the_chosen_group():
    model = fitted("planted")
    corpus = model.corpus_
    space = int(model.topic_word_[:, corpus.word_index["orbit"]].argmax())
    nineties = groups.grouping(corpus, "date", "decade").labels[4]
    table = explore.passages(model, space, 5, period="decade", group=nineties)
    assert table["rank"].tolist() == [1, 2, 3, 4, 5]
    assert table["out of"][0] >= 5
    assert set(table["date"].str[:3]) == {"199"}
    own = np.array([corpus.documents[d].year // 10 == 199 for d in corpus.passage_document])
    shares, _ = span_shares(model, corpus.passage_starts)
    assert table["share of passage"][0] == shares[own, space].max()
    assert table["excerpt"].str.contains("orbit|planet", case=False).all()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"topic": 6}, "0 to 5"),
        ({"topic": 0, "n": 0}, "at least 1"),
        ({"topic": 0, "by": "edition", "group": "moon"}, "coastal, inland"),
        ({"topic": 0, "cite": ["party"]}, "no column “party”"),
    ],
)
def test_passages_name_a_wrong_argument(arguments, cause):
    with pytest.raises(rtm.InputError, match=cause):
        explore.passages(fitted("planted"), **arguments)


def test_a_quotation_holds_one_speaker_and_names_them():
    model = fitted("interviews")
    excerpts = [e for topic in used(model) for e in best_passages(model, topic, 10)[0]]
    assert len(excerpts) > 10
    for excerpt in excerpts:
        document = model.corpus_.documents[excerpt.document]
        (turn,) = [t for t in document.turns if excerpt.text in document.text[t.start : t.end]]
        assert f"speaker: {turn.speaker}" in excerpt.quotation.rpartition("”")[2]


def test_a_sentence_too_long_to_quote_is_cut_with_ellipses():
    words = ["otter", "river"] * 200 + ["wheat", "barn"] * 200
    model = rtm.LDA(2).fit(rtm.prepare([" ".join(words) + "."]))
    for excerpt in best_passages(model, 0, 10)[0] + best_passages(model, 1, 10)[0]:
        assert excerpt.text.startswith("…") == (excerpt.first > 0)
        assert excerpt.text.endswith("…") == (excerpt.stop < len(words))


def test_a_match_widens_to_its_sentence():
    corpus = fitted("bulletin").corpus_
    firsts, lasts = corpus.find("crab pots")
    first, stop = whole_sentences(corpus, firsts[0], lasts[0] + 1)
    assert corpus.wording(first, stop - 1).startswith("The harbour master asks")
    assert corpus.wording(first, stop - 1).endswith("end of the month")


def test_a_speakers_words_begin_after_their_name():
    corpus = rtm.read(File("a.txt", b"Interviewer: how so\nAnn: it was cold. We left\n"))
    edges = sentence_edges(corpus, 0, 0, corpus.n_tokens)
    assert [corpus.wording(t, t) for t in edges[:-1]] == ["Interviewer", "how", "Ann", "it", "We"]
    assert sentence_edges(corpus, 0, 4, 6).tolist() == [4]
    assert whole_sentences(corpus, 5, 6) == (4, 7)


def test_a_cue_is_named_between_sentences_and_its_context_is_its_speakers_own():
    cues = [("Ann", "I do four nights,"), ("Ann", "twelve hours each."), ("Bo", "Which nights?")]
    lines = [f"00:0{n}.000 --> 00:0{n}.900\n<v {who}>{said}" for n, (who, said) in enumerate(cues)]
    corpus = rtm.read(File("a.vtt", "\n\n".join(["WEBVTT", *lines]).encode()))
    assert Stretch(corpus, 0, 0, corpus.n_tokens).speakers == {0: "Ann 0:00:00", 7: "Bo 0:00:02"}
    assert explore.concordance(corpus, "nights")[
        ["before", "after", "speaker"]
    ].values.tolist() == [
        ["I do four ", ", twelve hours each.", "Ann"],
        ["Which ", "?", "Bo"],
    ]


def test_cited_values_carry_their_columns_and_equal_ones_stay_apart():
    usual = citing.usual_columns(rtm.prepare(RESPONDENTS))
    assert [citing.citation(document, usual) for document in RESPONDENTS] == [
        "r0, 2020, parent: 0, carer: 0, staff: 1",
        "r1, 2020, parent: 1, carer: 1",
    ]


def test_the_columns_to_cite_can_be_chosen_and_a_long_value_shows_its_cut():
    model = rtm.LDA(1).fit(rtm.prepare(RESPONDENTS))
    first, second = explore.passages(model, 0, cite=["wave", "note"])["quotation"]
    assert first.startswith("“The ward was noisy.” (r0, 2020, wave: 1, note: long long")
    assert first.endswith("…)")
    assert second == "“The ward was noisy.” (r1, 2020, wave: 1)"
