"""Short texts, the automatic number of topics, and topics with meaning."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import adjusted_mutual_info_score

import rtm
from rtm import evaluation, explore
from rtm.explore.estimates import span_shares
from rtm.topics import neighbours
from rtm.topics.steering import Merge, Pin, SetAside, Split
from sample_corpora import CATALOGUE

ANSWERS = CATALOGUE["survey"].load()
SUBJECTS = np.array([answer.metadata["subject"] for answer in ANSWERS])
NEW = {
    "health": "Physicians are overworked",
    "roads": "Craters in the tarmac",
    "tax": "Squandered public funds",
}


def main_topics(model):
    return model.doc_topic_.argmax(axis=1)


def agreement(model):
    single = ~np.isin(SUBJECTS, ["several", "nothing"])
    return adjusted_mutual_info_score(SUBJECTS[single], main_topics(model)[single])


def topic_of(model, subject):
    return int(np.bincount(main_topics(model)[: len(ANSWERS)][subject == SUBJECTS]).argmax())


@pytest.fixture(scope="module")
def survey():
    return rtm.repair(rtm.prepare(ANSWERS))


@pytest.fixture(scope="module")
def by_meaning(survey):
    return rtm.RTM(meaning=True).fit(survey)


@pytest.fixture
def no_encoder(monkeypatch, by_meaning):
    def refuse(*arguments, **options):
        raise rtm.meaning.DownloadError("The model could not be downloaded.")

    monkeypatch.setattr(rtm.meaning, "encode", refuse)


def test_short_texts_do_better_than_plain_lda_and_rtm_keeps_up_with_its_start(survey):
    plain, start = (rtm.LDA(short_texts=short).fit(survey.corpus) for short in (False, None))
    assert (plain.short_texts_, plain.passage_prior_, start.short_texts_) == (False, None, True)
    assert agreement(start) > agreement(plain) + 0.05
    refined = rtm.RTM().fit(survey, start=start)
    assert np.mean(main_topics(refined) == main_topics(start)) > 0.97
    assert agreement(refined) > agreement(start) - 0.01


def test_rough_topics_and_those_of_shuffled_words_are_less_often_firm(survey, by_meaning):
    words = np.random.default_rng(0).permutation(" ".join(a.text for a in ANSWERS).split())
    shuffled = [" ".join(part) for part in np.array_split(words, len(ANSWERS))]
    for texts in shuffled, survey.corpus:
        assert np.mean(rtm.LDA().fit(texts).firmness_ >= 3 / 4) < 2 / 3
    assert np.mean(by_meaning.firmness_ >= 3 / 4) > 3 / 4


def test_a_model_that_has_read_new_text_can_be_fitted_again(survey):
    model = rtm.LDA(5, n_starts=2).fit(survey.corpus)
    before = model.transform(["The bus is late"])
    assert np.array_equal(model.fit(survey.corpus).transform(["The bus is late"]), before)


def test_paragraphs_count_as_short_only_with_meaning():
    texts = [" ".join(answer.text for answer in ANSWERS[at : at + 12]) for at in range(0, 300, 10)]
    assert not rtm.LDA(3, n_starts=2).fit(texts).short_texts_
    assert rtm.LDA(3, n_starts=2, meaning=True).fit(texts).short_texts_


def test_one_text_in_short_passages_is_not_short_texts():
    corpus = rtm.prepare([" ".join(a.text for a in ANSWERS)], rtm.Preparation(passage_length=10))
    assert not rtm.LDA(3, n_starts=2).fit(corpus).short_texts_


@pytest.mark.parametrize("length", [12, 80])
@pytest.mark.parametrize("n_topics", [3, 12])
def test_texts_of_one_length_get_as_many_topics_as_they_hold(plant, n_topics, length):
    documents, _ = plant(n_topics, 600, length, alpha=0.03, beta=0.2)
    assert rtm.LDA(n_starts=2).fit(documents).n_topics_ == n_topics


def test_meaning_finds_the_subjects_and_their_number(by_meaning):
    assert 8 <= by_meaning.n_topics_ <= 10
    assert agreement(by_meaning) > 0.8
    assert "council tax" in by_meaning.top_phrases(3)[topic_of(by_meaning, "tax")]
    assert np.median(by_meaning.firmness_) > 0.9
    assert clone(by_meaning).meaning is True


def test_an_answer_on_two_subjects_has_both(by_meaning):
    texts = [answer.text for answer in ANSWERS]
    for text, subjects in {
        "Fix the potholes and lower the council tax.": ("roads", "tax"),
        "The roads are a disgrace. Also you can never get a GP appointment.": ("roads", "health"),
    }.items():
        words = by_meaning.passage_words_[texts.index(text)]
        assert all(words[topic_of(by_meaning, subject)] > 0.5 for subject in subjects)


def test_a_text_whose_words_were_all_removed_gets_topics():
    corpus = rtm.prepare(
        [*ANSWERS, rtm.Document("new", NEW["health"])], rtm.Preparation(min_word_count=4)
    )
    model = rtm.RTM(8, meaning=True).fit(rtm.repair(corpus))
    shares, _ = span_shares(model, corpus.document_starts)
    assert not len(corpus.word_ids(len(ANSWERS)))
    assert shares.sum(axis=1) == pytest.approx(1)
    assert shares[-1].argmax() == main_topics(model)[-1] == topic_of(model, "health")


def test_new_text_is_placed_by_its_meaning_and_known_text_as_in_training(by_meaning):
    found = by_meaning.transform(list(NEW.values())).argmax(axis=1)
    assert found.tolist() == [topic_of(by_meaning, subject) for subject in NEW]
    again = by_meaning.transform([answer.text for answer in ANSWERS])
    assert np.abs(again - by_meaning.doc_topic_).mean() < 0.005


@pytest.mark.parametrize("meaning", [False, True])
def test_the_order_of_the_texts_changes_nothing_and_nor_does_going_on(meaning):
    texts = [answer.text for answer in ANSWERS] + ["Buses"] * 5
    model, reverse = (rtm.LDA(meaning=meaning).fit(given) for given in (texts, texts[::-1]))
    assert np.array_equal(model.doc_topic_, reverse.doc_topic_[::-1])
    assert np.ptp(model.passage_prior_[-5:], axis=0).max() == 0
    again = rtm.LDA(meaning=meaning).fit(texts, start=model.summary())
    assert np.array_equal(again.doc_topic_, model.doc_topic_)


def test_texts_beyond_the_graphs_sample_get_their_neighbours_topics(survey, monkeypatch):
    monkeypatch.setattr(neighbours.Neighbourhood.__init__, "__defaults__", (200,))
    assert agreement(rtm.LDA(8, meaning=True).fit(survey.corpus)) > 0.75


def test_keywords_draw_in_answers_that_do_not_use_them(survey):
    model = rtm.RTM(8, meaning=True, keywords={"Health": ["doctor"], "Crime": ["police"]})
    found = main_topics(model.fit(survey))
    assert np.mean(found[SUBJECTS == "health"] == 0) > 0.8
    assert np.mean(found[SUBJECTS == "safety"] == 1) > 0.8


def test_a_saved_model_is_read_steered_and_checked_without_the_encoder(
    by_meaning, no_encoder, tmp_path
):
    rtm.save(by_meaning, tmp_path / "model.rtm")
    model = rtm.load(tmp_path / "model.rtm")
    assert np.array_equal(model.doc_topic_, by_meaning.doc_topic_)
    assert model.meanings_.encoder == by_meaning.meanings_.encoder
    assert explore.prevalence(model, by="arm").share.sum() == pytest.approx(2)
    assert evaluation.stability(model, 1).per_topic.mean() > 0.9

    buses, roads, tax = (topic_of(model, subject) for subject in ("buses", "roads", "tax"))
    merged = model.steer(Merge(topics=(buses, roads)))
    assert np.mean(main_topics(merged) == np.array(merged.heirs_)[main_topics(model)]) > 0.95
    parted = merged.steer(Split(topic=min(buses, roads)))
    assert topic_of(parted, "buses") != topic_of(parted, "roads")
    steered = model.steer(Pin(topic=tax, words=["fares"]), SetAside(topic=roads))
    assert steered.topic_word_[:, model.corpus_.word_index["fares"]].argmax() == tax
    assert not steered.doc_topic_[:, roads].any()


def test_with_no_connection_words_alone_are_used(survey, no_encoder):
    with pytest.warns(UserWarning, match="could not be downloaded. Words alone were used."):
        model = rtm.RTM(meaning=True).fit(survey)
    assert model.meanings_ is None
    assert np.array_equal(model.doc_topic_, rtm.RTM().fit(survey).doc_topic_)


def test_meaning_leaves_long_texts_their_topics():
    corpus = rtm.prepare(CATALOGUE["sotu"].load()[-3:])
    plain, helped = (rtm.LDA(6, meaning=meaning).fit(corpus) for meaning in (False, True))
    assert evaluation.match_topics(plain, helped).similarity.min() > 0.9


@pytest.mark.parametrize("meaning", [False, True])
@pytest.mark.parametrize("settings", [{}, {"n_topics": 1}, {"n_topics": 50}, {"n_starts": 1}])
@pytest.mark.parametrize(
    "texts",
    [["price"] * 40, ["price", "staff", "", "the"] * 20, [f"word{c}" * 2 for c in range(40)]],
    ids=["one answer", "few answers", "nothing shared"],
)
def test_degenerate_answers_still_get_shares(texts, settings, meaning):
    model = rtm.RTM(meaning=meaning, **settings).fit(texts)
    assert model.is_consistent()
    for shares in model.doc_topic_, model.transform(["price", "unheard of"]):
        assert shares.sum(axis=1) == pytest.approx(1)


def test_meaning_is_refused_where_it_cannot_work():
    with pytest.raises(rtm.InputError, match="words alone"):
        rtm.RTM(meaning=True, preset="paper")
    with pytest.raises(rtm.InputError, match="texts themselves"):
        rtm.LDA(meaning=True).fit(np.ones((3, 3), int))
    with pytest.raises(rtm.InputError, match="a model's name or a folder"):
        rtm.LDA(meaning=3)
