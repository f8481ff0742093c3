import pytest

import rtm
from rtm.executors import connect
from rtm_explorer.pipeline import requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.named_model import NamedModel


def topic_of(named, word):
    return int(named.model.topic_word_[:, named.corpus.word_index[word]].argmax())


def fresh(named, changes=None):
    project = named.analysis.project
    requests.apply(project, changes or {}, [steps.LDA], connect(None), lambda doing, done: None)
    return NamedModel(Analysis(project), "lda")


def retrained(named, seed):
    return fresh(named, {steps.LDA: rtm.LDASettings(n_topics=6, n_starts=3, seed=seed)})


@pytest.fixture
def named(analyse):
    named = retrained(NamedModel(analyse("planted"), "lda"), 0)
    named.edits.save(topic_of(named, "orbit"), name="Space", note="Rises.")
    named.edits.save(topic_of(named, "violin"), hidden=True)
    return fresh(named)


def test_edits_are_kept_and_can_be_undone(named):
    space, music = topic_of(named, "orbit"), topic_of(named, "violin")
    assert (named.styles[space].name, named.styles[space].note) == ("Space", "Rises.")
    assert set(named.used) - set(named.shown) == {music}
    assert not named.edits.offers()
    named.edits.save(space, name="")
    named.edits.save(music, hidden=False)
    assert "orbit" in fresh(named).styles[space].name
    assert len(fresh(named).shown) == 6


def test_a_retrained_model_is_offered_the_edits_of_matching_topics(named):
    preparation = rtm.Preparation(excluded_words=("planet",))
    after = retrained(fresh(named, {steps.CORPUS: preparation}), 7)
    after.analysis.project.release([named.edits.model_key])
    offers = after.edits.offers()
    assert {offer.topic: offer.edits for offer in offers} == {
        topic_of(after, "orbit"): {"name": "Space", "note": "Rises."},
        topic_of(after, "violin"): {"hidden": True},
    }
    assert "Space" not in after.names
    after.edits.answer(offers)
    assert fresh(after).styles[topic_of(after, "orbit")].name == "Space"
    assert not after.edits.offers()


def test_a_topic_that_is_gone_gives_its_name_to_no_other(named):
    words = named.model.top_words(20, 1.0)[topic_of(named, "orbit")]
    after = fresh(named, {steps.CORPUS: rtm.Preparation(excluded_words=words)})
    assert [offer.edits for offer in after.edits.offers()] == [{"hidden": True}]


def test_declined_offers_stay_declined_and_the_latest_name_wins(named):
    second = retrained(named, 1)
    second.edits.answer([])
    assert not second.edits.offers()
    second.edits.save(topic_of(second, "orbit"), name="The heavens")
    names = {offer.edits.get("name") for offer in retrained(second, 2).edits.offers()}
    assert names == {"The heavens", None}
