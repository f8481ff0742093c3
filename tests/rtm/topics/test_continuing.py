"""Training goes on from an earlier model."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import rtm
from rtm.evaluation import match_topics
from tests.rtm.topics.measures import cosines, fitted


@pytest.fixture(scope="module", params=[rtm.LDA, rtm.RTM])
def earlier(request, recent):
    return fitted(request.param(10), recent)


def prepared_again(corpus, **changes):
    return rtm.prepare(corpus.documents, rtm.Preparation(**changes))


def test_the_same_text_gives_the_same_model_again(earlier, recent):
    model = fitted(type(earlier)(), recent, start=earlier)
    assert_array_equal(model.word_counts_, earlier.word_counts_)


def test_every_topic_outlasts_an_exclusion(earlier, recent):
    word = earlier.top_words()[0][9]
    model = fitted(type(earlier)(10), prepared_again(recent, excluded_words=[word]), start=earlier)
    assert word not in model.corpus_.vocabulary
    assert cosines(earlier, model).diagonal().min() > 0.9
    assert (model.lineage_, model.heirs_) == ([(k,) for k in range(10)], list(range(10)))
    assert (model.changes_, model.n_continued_, earlier.lineage_) == ([], 1, None)
    assert np.abs(model.firmness_ - earlier.firmness_).mean() < 0.1


@pytest.mark.parametrize("change", ["stemming", "stop list", "more documents"])
def test_topics_keep_their_numbers_through_other_changes(earlier, recent, speeches, change):
    stop_words = [*np.array(recent.vocabulary)[recent.is_stop][:-20].tolist(), "american", "years"]
    corpus = {
        "stemming": lambda: prepared_again(recent, stemming=True),
        "stop list": lambda: prepared_again(recent, stop_words=stop_words),
        "more documents": lambda: speeches.corpus,
    }[change]()
    model = fitted(type(earlier)(), corpus, start=earlier)
    assert cosines(earlier, model).argmax(axis=0).tolist() == list(range(10))


def test_a_saved_summary_continues_exactly_as_its_model(earlier, recent, tmp_path):
    rtm.save(earlier.summary(), tmp_path / "summary")
    summary, fewer = rtm.load(tmp_path / "summary"), recent.select(range(2, len(recent)))
    assert (tmp_path / "summary").stat().st_size < 80_000 * summary.n_topics
    assert summary.digest == earlier.summary().digest
    one, other = (fitted(type(earlier)(11), fewer, start=start) for start in (earlier, summary))
    assert_array_equal(one.word_counts_, other.word_counts_)
    assert one.summary().digest == other.summary().digest != summary.digest


def test_more_topics_split_the_one_that_held_two_themes(plant):
    documents, truth = plant(6, 400)
    five = rtm.LDA(5).fit(documents)
    six = rtm.LDA(6).fit(documents, start=five)
    [parent] = six.lineage_[5]
    assert match_topics(truth, six).similarity.min() > 0.95
    assert (six.lineage_[:5], six.heirs_) == ([(k,) for k in range(5)], list(range(5)))
    assert six.changes_ == [f"Topic {parent + 1} was split into topics {parent + 1} and 6."]


def test_fewer_topics_merge_and_the_others_keep_their_numbers(earlier, recent):
    model = fitted(type(earlier)(7), recent, start=earlier)
    assert sorted(parent for parents in model.lineage_ for parent in parents) == list(range(10))
    assert all(parent in model.lineage_[heir] for parent, heir in enumerate(model.heirs_))
    for topic, parents in enumerate(model.lineage_):
        assert min(parents) == topic or min(parents) >= 7
        assert cosines(earlier, model)[:, topic].argmax() in parents
        assert len(parents) == 1 or any(
            sentence.endswith(f"merged into topic {topic + 1}.") for sentence in model.changes_
        )


def test_topics_that_a_short_text_left_unused_fill_when_it_grows(plant):
    documents = plant(5)[0]
    short = rtm.LDA(5).fit(documents[:3])
    assert short.unused_.sum() == 2
    assert rtm.LDA().fit(documents[:3], start=short).unused_.tolist() == short.unused_.tolist()
    assert not rtm.LDA().fit(documents, start=short).unused_.any()
    assert rtm.LDA(3).fit(documents[:3], start=short).heirs_ == [0, 1, 2, None, None]


def test_a_removed_documents_words_are_not_handed_on(plant):
    documents = plant()[0]
    before = rtm.LDA(5).fit([*documents, ["zelda"] * 30])
    after = rtm.LDA().fit(documents, start=before)
    assert b"zelda" in pickle.dumps(before.summary())
    assert b"zelda" not in pickle.dumps(after.summary())


def test_a_model_can_go_on_from_itself(plant):
    model = rtm.LDA(5).fit(plant()[0])
    before = model.top_words(1)
    assert model.fit(plant()[0][20:], start=model).top_words(1) == before
