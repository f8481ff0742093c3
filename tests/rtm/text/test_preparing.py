from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rtm
from rtm.corpus import REMOVED, Break
from rtm.text import (
    Fate,
    prepare_again,
    require_enough_words,
    sentence_corpus,
    stop_list,
    token_fates,
)
from rtm.text.passages import cut_passages
from sample_corpora import CATALOGUE


def prepared(*texts, **settings):
    return rtm.prepare(texts, rtm.Preparation(**settings))


def modelled(corpus):
    return " ".join(corpus.vocabulary[word] for word in corpus.content.words)


def test_the_english_stop_list_holds_no_content_words():
    content = "state work world computer system right good new year people time law power use"
    assert not stop_list("en") & set(content.split())
    assert modelled(prepared("The state doesn’t work for us.")) == "state work"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Paris is a city."),
        ("en", "cat cat dog man die"),
        ("en", "Oil prices fall. Die casting firm cuts jobs. Bank raises rates."),
        ("de", "Die Stadt hat eine neue Brücke über den Fluss gebaut."),
        ("fr", "La ville a construit un pont sur le fleuve pour les habitants."),
        ("es", "La ciudad ha construido un puente sobre el río para los vecinos."),
        ("nl", "De stad heeft een brug over de rivier gebouwd voor het verkeer."),
        ("ru", "Город построил мост через реку, и это было не так просто."),
        ("ar", "بنت المدينة جسرا على النهر في هذا العام من أجل السكان"),
        ("hi", "भारत की राजधानी दिल्ली है।"),
        ("ja", "私は東京で働いています。"),
        ("zh", "我们今天去北京看朋友。"),
        ("th", "ภาษาไทยง่ายมากสำหรับทุกคน"),
        ("ko", "오늘은 날씨가 좋습니다."),
    ],
)
def test_the_language_is_suggested(language, text):
    assert prepared(text).preparation.language == language


def test_the_language_can_be_set_by_name():
    assert modelled(prepared("die hard", language="German")) == "hard"
    with pytest.raises(rtm.InputError, match="language"):
        rtm.Preparation(language="Elvish")


@pytest.mark.parametrize(
    ("text", "settings", "expected"),
    [
        ("In 1948 the 3rd B-52 cost 1,000.5", {}, "b cost"),
        ("In 1948 the 3rd", {"numbers": True}, "1948 3rd"),
        ("Fine<br />film &amp; cast: https://x.org/a-b now", {}, "fine film cast"),
        ("Fine<br />film", {"markup": True}, "fine br film"),
        ("the _real_ thing", {}, "real thing"),
        ("the cat", {"use_stop_words": False}, "the cat"),
        ("the Cat sat", {"stop_words": ("CAT",)}, "the sat"),
        ("Taxes taxed taxes, doing do", {"stemming": True}, "taxes taxes taxes"),
        ("cat cat dog", {"min_word_count": 2}, "cat cat"),
        ("cats cat dog", {"stemming": True, "excluded_words": ("Cat",)}, "dog"),
        ("New York. New. York", {"excluded_phrases": ("new york",)}, "new york"),
        ("L’état et l'école d'hier", {"language": "fr"}, "état école hier"),
        ("abca", {"units": "characters"}, "a b c a"),
        ("the 12 a", {"units": "symbols"}, "the 12 a"),
    ],
)
def test_what_is_modelled(text, settings, expected):
    assert modelled(prepared(text, **settings)) == expected


def test_words_in_too_many_passages_become_stop_words():
    assert (
        modelled(prepared("said cat", "said dog", "said cow", max_word_share=0.5)) == "cat dog cow"
    )


def test_each_token_has_its_reason():
    corpus = prepared("the cat cat dog 7 cow <i>", min_word_count=2, excluded_words=("cow",))
    names = "STOP_WORD MODELLED MODELLED RARE NUMBER EXCLUDED_WORD MARKUP"
    assert [Fate(fate).name for fate in token_fates(corpus)] == names.split()


def test_the_automatic_cut_follows_size_and_never_empties_a_text():
    assert rtm.prepare(CATALOGUE["bulletin"].load()).preparation.min_word_count == 1
    assert rtm.prepare(CATALOGUE["sotu"].load()[-10:]).preparation.min_word_count == 2
    all_different = prepared(" ".join(f"w{number}" for number in range(6000)))
    assert len(all_different.content.words) == 6000


def test_one_page_gives_several_passages_and_abcababc_one():
    page = rtm.prepare(CATALOGUE["bulletin"].load())
    assert page.n_passages >= 8
    assert (page.token_break[page.passage_starts[:-1]] >= Break.SENTENCE).all()
    assert prepared("abcababc", units="characters").n_passages == 1
    assert prepared("word " * 5000, passage_length=0).n_passages == 1
    assert set(np.diff(prepared("word " * 5000, passage_length=100).passage_starts)[:-1]) == {100}


@given(st.lists(st.lists(st.sampled_from([0, 0, 0, 0, 1, 2, 3]), max_size=60)), st.integers(1, 12))
def test_passages_tile_each_document_within_their_bounds(documents, length):
    breaks = np.array([level for document in documents for level in document], np.uint8)
    document_starts = np.cumsum([0, *map(len, documents)])
    starts, document_passages = cut_passages(breaks, document_starts, length)
    assert np.array_equal(starts[document_passages], document_starts)
    for first, stop in pairwise(document_passages):
        sizes = np.diff(starts[first : stop + 1])
        assert sizes.max() <= 3 * length
        assert len(sizes) == 1 or sizes.min() >= length / 2


def test_a_passage_ends_at_a_paragraph_before_a_nearer_sentence():
    breaks = np.zeros(24, np.uint8)
    breaks[[10, 13]] = Break.SENTENCE, Break.PARAGRAPH
    assert cut_passages(breaks, np.array([0, 24]), 10)[0].tolist() == [0, 13, 24]


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        ("?! …", {}, "holds no words"),
        ("Hello", {}, "only one word long"),
        ("Of the.", {}, "(?s)No words are left.*stop list"),
        ("cat dog", {"min_word_count": 9}, "(?s)No words are left.*min_word_count"),
        ("1 2 3", {}, "numbers"),
        ("cat dog dog", {"excluded_words": ("dog",)}, "(?s)Only one word is left.*excluded_words"),
    ],
)
def test_too_few_words_names_the_cause(text, settings, cause):
    with pytest.raises(rtm.InputError, match=cause):
        require_enough_words(prepared(text, **settings))


def test_preparing_again_equals_preparing_afresh():
    documents = CATALOGUE["interviews"].load()
    wanted = rtm.Preparation(stemming=True, passage_length=40, excluded_speakers=("Interviewer",))
    again, afresh = prepare_again(rtm.prepare(documents), wanted), rtm.prepare(documents, wanted)
    assert (again.vocabulary, again.preparation) == (afresh.vocabulary, afresh.preparation)
    assert np.array_equal(again.token_word, afresh.token_word)
    assert np.array_equal(again.passage_starts, afresh.passage_starts)
    assert prepare_again(afresh, rtm.Preparation(units="characters")) is None


def test_new_text_is_encoded_in_the_same_vocabulary():
    corpus = prepared("The taxes rose. Taxes fell.", stemming=True)
    taxes, the = corpus.word_index["taxes"], corpus.word_index["the"]
    for new in (["The taxed zebra"], [["the", "taxed", "zebra"]], prepared("The taxed zebra")):
        encoded = corpus.encode(new)
        assert encoded.vocabulary == corpus.vocabulary
        assert encoded.token_word.tolist() == [the, taxes, REMOVED]
    given_tokens = rtm.Corpus.from_tokens([["a", "B"]])
    assert given_tokens.encode(["B b a"]).token_word.tolist() == [1, REMOVED, 0]


def test_selecting_keeps_each_document_whole():
    corpus = prepared("Cats purr. " * 40, "", "Dogs bark.", passage_length=10)
    chosen = corpus.select([2, 1, 0])
    assert [document.id for document in chosen.documents] == ["3", "2", "1"]
    assert np.diff(chosen.document_passages).tolist() == [1, 1, 8]
    assert np.array_equal(chosen.word_ids(2), corpus.word_ids(0))
    assert chosen.wording(0, 1) == "Dogs bark"
    assert len(corpus.select([])) == 0


def test_finding_a_phrase():
    corpus = prepared(
        "The Balance of  power. No balance. Of power", "", "balance", "of power, balance of power"
    )
    firsts, lasts = corpus.find("balance of POWER")
    assert list(map(corpus.wording, firsts, lasts)) == ["Balance of  power", "balance of power"]
    assert corpus.document_of(firsts).tolist() == [0, 3]
    assert not len(corpus.find("balance of zebras")[0]) and not len(corpus.find("")[0])
    japanese = prepared("私は東京で働いています。")
    assert japanese.wording(*(ends[0] for ends in japanese.find("東京で"))) == "東京で"
    assert (corpus.joiner, japanese.joiner) == (" ", "")


def test_a_corpus_of_given_sentences_has_those_sentences_alone():
    corpus = sentence_corpus(["Cats ran. Far", "", "the cat\n\nruns", "..."])
    assert np.flatnonzero(corpus.token_break >= Break.SENTENCE).tolist() == [0, 3]
    assert modelled(corpus) == "cats ran far cats runs"
