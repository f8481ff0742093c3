"""Top words and phrases, as a reader meets them."""

from itertools import combinations

import numpy as np
import pytest

import rtm
from rtm.evaluation import coherence
from rtm.topics.ranking import Ranking
from sample_corpora import CATALOGUE


def only_topic(*sentences, **preparation):
    corpus = rtm.prepare([" ".join(sentences)], rtm.Preparation(language="en", **preparation))
    return rtm.RTM(1).fit(rtm.repair(corpus, min_count=2)).phrases(10)[0]


def test_themes_of_real_speeches_are_coherent_and_have_their_phrases(themes):
    assert coherence(themes).mean() > 0.15
    listed = list(zip(themes.top_words(15), themes.top_phrases(10), strict=True))
    for word, phrase in [("insurance", "health care"), ("terrorists", "al qaida")]:
        assert any(word in words and phrase in phrases for words, phrases in listed)


def test_no_stop_word_is_listed_or_left_dangling(themes):
    is_stop = themes.corpus_.is_stop
    assert not is_stop[np.concatenate(themes.top_word_ids(50))].any()
    heads = [phrase for phrases in themes.phrases(20) for phrase in phrases]
    phrases = heads + [variant for head in heads for variant in head.variants]
    assert not any(is_stop[[phrase.words[0], phrase.words[-1]]].any() for phrase in phrases)
    assert any(is_stop[list(phrase.words)].any() for phrase in heads)


def test_no_listed_phrase_holds_another_and_each_is_in_the_text(themes):
    for phrases in themes.top_phrases(10):
        assert len(phrases) == 10
        for one, other in combinations(phrases, 2):
            assert f" {one} " not in f" {other} " and f" {other} " not in f" {one} "
        assert all(len(themes.corpus_.find(phrase)[0]) for phrase in phrases)


def test_the_paper_preset_lists_stop_words(speeches):
    model = rtm.RTM(12, preset="paper", max_iter=30).fit(speeches)
    assert any("the" in words for words in model.top_words())


def test_a_phrase_is_counted_once_whatever_stop_words_surround_it():
    (phrase,) = only_topic(
        "Of the balance of power.",
        "In a balance of power to.",
        "Balance of power.",
        "Of the balance of power.",
    )
    assert (phrase.text, phrase.variants) == ("balance of power", [])
    assert phrase.count == pytest.approx(4)


def test_variants_nest_under_the_commonest():
    (phrase,) = only_topic(
        *["Fiscal year."] * 6, *["Fiscal years."] * 2, *["Fiscal year budget."] * 3
    )
    assert phrase.text == "fiscal year"
    assert {variant.text for variant in phrase.variants} == {"fiscal years", "fiscal year budget"}


def test_a_fragment_gives_way_to_the_whole():
    phrases = only_topic(*["Interstate Commerce Commission."] * 5)
    assert [(p.text, p.variants) for p in phrases] == [("interstate commerce commission", [])]


def test_a_stemmed_phrase_keeps_its_endings():
    phrases = only_topic(*["United States."] * 2, *["State."] * 5, stemming=True)
    assert [phrase.text for phrase in phrases] == ["united states"]


def test_a_text_with_no_repeats_has_no_phrases():
    assert only_topic("Nothing repeats within seven short words.") == []


def test_japanese_themes_have_unspaced_phrases():
    sample = CATALOGUE["japanese"]
    corpus = rtm.prepare(sample.load(), rtm.Preparation(**sample.preparation))
    model = rtm.RTM(sample.n_topics).fit(rtm.repair(corpus))
    listed = zip(model.top_words(), model.top_phrases(), strict=True)
    assert any("駅" in words and "通勤電車" in phrases for words, phrases in listed)


def test_english_inside_japanese_keeps_its_spaces():
    corpus = rtm.prepare(["Topic Model研究。" * 3], rtm.Preparation(language="ja"))
    assert rtm.RTM(1).fit(rtm.repair(corpus)).top_phrases() == [["topic model研究"]]


def test_relevance_holds_back_common_words_and_the_name_in_one_story():
    documents = [["said"] * 20 + ["ship"] * 3 for _ in range(20)]
    documents[0] += ["ahab"] * 70
    corpus = rtm.Corpus.from_tokens(documents)
    ranking = Ranking(corpus, np.array([[100.0, 60, 70]]), np.ones((20, 1)))
    assert [corpus.vocabulary[w] for w in ranking.best(3, 1.0)[0]] == ["said", "ahab", "ship"]
    assert [corpus.vocabulary[w] for w in ranking.best(3)[0]] == ["ship", "said", "ahab"]
