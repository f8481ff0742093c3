import pytest

import rtm
from rtm.executors import connect
from rtm_explorer.pipeline import requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.tables.topics.bench import Bench


def topic_of(bench, word):
    return int(bench.model.topic_word_[:, bench.corpus.word_index[word]].argmax())


def fresh(bench, changes=None):
    project = bench.analysis.project
    requests.apply(project, changes or {}, [steps.LDA], connect(None), lambda doing, done: None)
    return Bench(Analysis(project), "lda")


def retrained(bench, seed):
    return fresh(bench, {steps.LDA: rtm.LDASettings(n_topics=6, n_starts=3, seed=seed)})


@pytest.fixture
def bench(analyse):
    bench = retrained(Bench(analyse("planted"), "lda"), 0)
    bench.edits.save(topic_of(bench, "orbit"), name="Space", note="Rises.")
    bench.edits.save(topic_of(bench, "violin"), hidden=True)
    return fresh(bench)


def test_edits_are_kept_and_can_be_undone(bench):
    space, music = topic_of(bench, "orbit"), topic_of(bench, "violin")
    assert (bench.styles[space].name, bench.styles[space].note) == ("Space", "Rises.")
    assert set(bench.used) - set(bench.shown) == {music}
    assert not bench.edits.offers()
    bench.edits.save(space, name="")
    bench.edits.save(music, hidden=False)
    assert "orbit" in fresh(bench).styles[space].name
    assert len(fresh(bench).shown) == 6


def test_a_retrained_model_is_offered_the_edits_of_matching_topics(bench):
    preparation = rtm.Preparation(excluded_words=("planet",))
    after = retrained(fresh(bench, {steps.CORPUS: preparation}), 7)
    after.analysis.project.release([bench.edits.model_key])
    offers = after.edits.offers()
    assert {offer.topic: offer.edits for offer in offers} == {
        topic_of(after, "orbit"): {"name": "Space", "note": "Rises."},
        topic_of(after, "violin"): {"hidden": True},
    }
    assert "Space" not in after.names
    after.edits.answer(offers)
    assert fresh(after).styles[topic_of(after, "orbit")].name == "Space"
    assert not after.edits.offers()


def test_a_topic_that_is_gone_gives_its_name_to_no_other(bench):
    words = bench.model.top_words(20, 1.0)[topic_of(bench, "orbit")]
    after = fresh(bench, {steps.CORPUS: rtm.Preparation(excluded_words=words)})
    assert [offer.edits for offer in after.edits.offers()] == [{"hidden": True}]


def test_declined_offers_stay_declined_and_the_latest_name_wins(bench):
    second = retrained(bench, 1)
    second.edits.answer([])
    assert not second.edits.offers()
    second.edits.save(topic_of(second, "orbit"), name="The heavens")
    names = {offer.edits.get("name") for offer in retrained(second, 2).edits.offers()}
    assert names == {"The heavens", None}
