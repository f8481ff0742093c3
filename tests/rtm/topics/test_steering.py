"""Steering steps, and topics that keywords define."""

import json
import warnings
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import rtm
from rtm.evaluation import match_topics
from rtm.topics.keywords import KeywordWarning
from rtm.topics.steering import Merge, Pin, Release, Restore, SetAside, Split, TakeOut, step_from
from tests.rtm.topics.measures import cosines, fitted

KEYWORDS = {"Schools": ["Teachers", "school"], "Health": ["medicare", "health insurance"]}


@pytest.fixture(scope="module", params=[rtm.LDA, rtm.RTM])
def model(request, recent):
    return fitted(request.param(8), recent)


@pytest.fixture(scope="module", params=[rtm.LDA, rtm.RTM])
def guided(request, recent):
    return fitted(request.param(6, keywords=KEYWORDS), recent)


def shares_of(model, word):
    """How the word's tokens divide among the topics."""
    corpus = model.corpus_
    return model.topics_at(np.flatnonzero(corpus.token_word == corpus.word_index[word])).mean(0)


def test_merged_topics_hold_the_words_of_both_and_the_last_fills_the_gap(model):
    merged = model.steer(Merge(topics=(4, 1)))
    assert (merged.n_topics_, merged.settings.n_topics, model.n_topics_) == (7, 7, 8)
    assert np.flatnonzero(np.isnan(merged.firmness_)).tolist() == [1]
    assert merged.heirs_ == [0, 1, 2, 3, 1, 5, 6, 4]
    assert merged.changes_ == [
        "Topics 2 and 5 were merged into topic 2.",
        "Topic 8 is now topic 5.",
    ]
    assert merged.topic_sizes_[1] == pytest.approx(model.topic_sizes_[[1, 4]].sum(), rel=0.3)
    assert set(merged.top_words(40)[1]) >= {model.top_words(1)[k][0] for k in (1, 4)}
    others = [0, 2, 3, 5, 6, 7]
    assert cosines(model, merged)[others, np.take(merged.heirs_, others)].min() > 0.95


def test_a_split_finds_the_two_themes_of_a_merged_topic(plant):
    documents, truth = plant()
    split = rtm.LDA(5).fit(documents).steer(Merge(topics=(0, 4)), Split(topic=0))
    assert split.lineage_ == [(0,), (1,), (2,), (3,), (0,)]
    assert match_topics(truth, split).similarity.min() > 0.95


def test_pinned_and_removed_words_stay_so_through_stemming_and_merging(model, recent):
    home = int(shares_of(model, "schools").argmax())
    other = (home + 1) % 8
    steered = model.steer(TakeOut(topic=home, words=["Schools"]), Pin(topic=other, words="energy"))
    assert (steered.taken_out_[home], steered.pinned_[other]) == (["schools"], ["energy"])
    stemmed = rtm.prepare(recent.documents, rtm.Preparation(stemming=True))
    later = fitted(type(model)(9), stemmed, start=steered)
    shown = stemmed.vocabulary[stemmed.key_index["school"]]
    for result, schools in (steered, "schools"), (later, shown):
        assert shares_of(result, schools)[home] < 1e-6
        assert shares_of(result, schools).sum() == pytest.approx(1, abs=1e-4)
        assert schools not in result.top_words(100)[home]
        assert shares_of(result, "energy")[other] == pytest.approx(1, abs=1e-4)
    merged = steered.steer(Merge(topics=(other, (home + 2) % 8)))
    assert shares_of(merged, "energy")[merged.heirs_[other]] == pytest.approx(1, abs=1e-4)
    released = steered.steer(Release(topic=home, words=["schools"]))
    assert released.taken_out_[home] == []
    assert shares_of(released, "schools")[home] > 1e-3


def test_a_topic_set_aside_leaves_shares_of_the_remainder(model, recent):
    aside, others = model.steer(SetAside(topic=2)), np.arange(8) != 2
    texts = ["Jobs and schools for every American."]
    for before, after in [
        (model.doc_topic_, aside.doc_topic_),
        (model.transform(texts), aside.transform(texts)),
        (model.run_shares()[3], aside.run_shares()[3]),
    ]:
        assert_allclose(after, before * others / (before @ others)[:, None], rtol=1e-5)
    assert_array_equal(aside.passage_words_, model.passage_words_ * others)
    assert_array_equal(aside.token_topics(0, 500), model.token_topics(0, 500) * others)
    assert_array_equal(aside.steer(Restore(topic=2)).passage_words_, model.passage_words_)
    later = fitted(type(model)(7), recent, start=aside)
    assert later.set_aside_.tolist() == [parents == (2,) for parents in later.lineage_]


def test_steps_replay_from_json_and_survive_saving(model, tmp_path):
    steps = [Split(topic=1), Pin(topic=8, words=["tax"]), SetAside(topic=0), Merge(topics=(2, 3))]
    steered = model.steer(*steps)
    stored = json.dumps([step.model_dump(mode="json") for step in steered.steps_])
    rtm.save(model.steer(*map(step_from, json.loads(stored))), tmp_path / "model")
    again = rtm.load(tmp_path / "model")
    assert_array_equal(again.topic_word_, steered.topic_word_)
    assert_array_equal(again.doc_topic_, steered.doc_topic_)
    assert [step.describe() for step in again.steps_] == [
        "split topic 2",
        "pinned “tax” to topic 9",
        "set topic 1 aside, so that shares are of the remainder",
        "merged topics 3 and 4",
    ]


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        (lambda: [Split(topic=2)], "no topic 3: the model has 2 topics"),
        (lambda: [Merge(topics=(1, 1))], "two different topics"),
        (
            lambda: [Pin(topic=0, words=["zebra", "the"])],
            "“zebra” is not in the text; “the” is left",
        ),
        (lambda: [TakeOut(topic=k, words=["cats"]) for k in (0, 1)], "left for “cats”"),
        (lambda: [SetAside(topic=0), SetAside(topic=1)], "last topic"),
        (lambda: [Split(topic=0)], "too little"),
        (lambda: ["merge"], "Steer with a step"),
        (lambda: [step_from({"kind": "shuffle"})], "shuffle"),
    ],
)
def test_a_step_that_cannot_be_taken_says_why(steps, cause):
    model = rtm.LDA(2).fit(["The cats chase cats and mice.", "The ships sail, and ships dock."])
    with pytest.raises(rtm.InputError, match=cause):
        model.steer(*steps())


@settings(max_examples=40)
@given(st.lists(st.text("abcdef", max_size=20), min_size=1, max_size=8).filter(any), st.data())
def test_any_steps_on_any_text_give_a_sound_model_or_a_plain_error(texts, data):
    documents, kind = [list(text) for text in texts], data.draw(st.sampled_from([rtm.LDA, rtm.RTM]))
    keywords = data.draw(st.sampled_from([None, {"First": ["".join(texts)[0]]}]))
    with warnings.catch_warnings(action="error"):
        warnings.simplefilter("ignore", KeywordWarning)
        model = kind(data.draw(st.integers(1, 6)), keywords=keywords, n_starts=2).fit(documents)
        for _ in range(4):
            topic, other = (data.draw(st.integers(0, model.n_topics_ - 1)) for _ in range(2))
            step = data.draw(st.sampled_from([Merge, Split, SetAside, Pin, TakeOut, None]))
            fields = {"topics": (topic, other), "topic": topic, "words": "abcdef"[other % 6]}
            with suppress(rtm.InputError):
                if step is None:
                    model = kind(topic + other + 1).fit(documents[topic:], start=model)
                else:
                    taken = fields.keys() & step.model_fields.keys()
                    model = model.steer(step(**{name: fields[name] for name in taken}))
            assert model.is_consistent()
            assert_allclose(model.doc_topic_.sum(axis=1), 1)
            assert model.topic_sizes_.sum() == pytest.approx(model.corpus_.n_tokens, rel=1e-3)
            assert not (np.abs(model.firmness_ - 0.5) > 0.5).any()


def test_guided_topics_come_first_and_gather_their_subjects(guided):
    schools, health = guided.top_words(15)[:2]
    assert {"school", "students"} <= set(schools)
    assert {"health", "care"} <= set(health)
    assert shares_of(guided, "insurance")[1] == pytest.approx(1, abs=1e-4)
    assert guided.notes_ == []


@pytest.mark.parametrize("n_starts", [1, None])
def test_keywords_put_planted_topics_in_their_order(plant, n_starts):
    documents, truth = plant(6, 300)
    particular = np.argsort(-(2 * truth.topic_word - truth.topic_word.sum(axis=0)), axis=1)[:, :2]
    keywords = {f"T{k}": [truth.vocabulary[word] for word in particular[k]] for k in (4, 0, 3)}
    model = rtm.LDA(6, keywords=keywords, n_starts=n_starts).fit(documents)
    partners, similarity = match_topics(model, truth)
    assert partners[:3].tolist() == [4, 0, 3]
    assert similarity.min() > 0.9


def test_keywords_survive_cloning_and_saving(guided, tmp_path):
    clone = guided.__sklearn_clone__()
    assert list(clone.get_params()["keywords"].items()) == list(KEYWORDS.items())
    rtm.save(guided, tmp_path / "model")
    assert rtm.load(tmp_path / "model").settings == clone.settings == guided.settings


def test_keywords_are_prepared_as_the_text_was(recent):
    stemmed = rtm.prepare(recent.documents, rtm.Preparation(stemming=True))
    model = rtm.LDA(4, keywords={"Borders": ["IMMIGRATING", "Terror*"]}).fit(stemmed)
    reserved = {stemmed.vocabulary[word] for word in np.flatnonzero(model.banned_[1])}
    assert {"immigration", "terrorists"} <= reserved


def test_new_keywords_take_over_the_topic_that_holds_them(model, recent):
    home = int(shares_of(model, "medicare").argmax())
    later = fitted(type(model)(8, keywords={"Health": ["medicare"]}), recent, start=model)
    assert later.lineage_ == [({0: home, home: 0}.get(k, k),) for k in range(8)]


def test_merging_guided_topics_joins_their_keywords(guided):
    merged = guided.steer(Merge(topics=(0, 1)))
    assert merged.get_params()["keywords"] == {"Schools": KEYWORDS["Schools"] + KEYWORDS["Health"]}
    with pytest.raises(rtm.InputError, match="keywords of “Health” include “medicare”"):
        guided.steer(Pin(topic=3, words=["medicare"]))


def test_keywords_that_do_nothing_are_named(recent, plant):
    with pytest.warns(UserWarning, match="“Pets”, “zebra” and “yak” are not in the text"):
        model = rtm.LDA(3, keywords={"Pets": ["zebra", "health", "yak"]}).fit(recent)
    assert len(model.notes_) == 1
    with pytest.raises(
        rtm.InputError, match=r"“Pets” has no keyword.*“zebra” is not.*“the” is left"
    ):
        rtm.LDA(3, keywords={"Pets": ["zebra", "the"]}).fit(recent)
    documents = [["a", "b", "c"] * 20] * 30 + [["a", "b", "c"] * 20 + ["odd"]]
    with pytest.warns(UserWarning, match="“Odd” is all but empty: from “odd”"):
        rtm.LDA(2, keywords={"All": ["a", "b", "c"], "Odd": ["odd"]}).fit(documents)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"n_topics": 1, "keywords": KEYWORDS}, "define 2 topics"),
        ({"keywords": {"Health": []}}, "empty"),
        ({"keywords": ["doctor", "nurse"]}, "name each topic"),
        ({"keywords": KEYWORDS, "preset": "paper"}, "takes no keywords"),
    ],
)
def test_bad_keywords_are_refused_at_once(settings, cause):
    with pytest.raises(rtm.InputError, match=cause):
        rtm.RTM(**settings)
