import numpy as np
import pytest
from scipy.spatial.distance import pdist

import rtm
from rtm import explore
from rtm.explore import maps, summary
from sample_corpora import CATALOGUE


def test_listed_words_are_the_models_and_follow_the_slider(model):
    for relevance in 0.0, 1.0:
        table = explore.word_table(model, relevance=relevance)
        listed = table.groupby("topic")["word"].agg(list).tolist()
        assert listed == model.top_words(summary.LISTED_WORDS, relevance)
    assert table.groupby("topic")["uses in topic"].is_monotonic_decreasing.all()


def test_shares_are_headed_by_numbers_from_0_or_by_names(model):
    numbered, named = explore.document_shares(model), explore.document_shares(model, list("abcdef"))
    assert list(numbered.columns[-6:]) == list(range(6))
    assert numbered["main topic"].tolist() == numbered[list(range(6))].idxmax(axis=1).tolist()
    assert named["main topic"].tolist() == ["abcdef"[topic] for topic in numbered["main topic"]]


def test_similar_topics_are_the_others_by_falling_similarity(model):
    table = explore.similar_topics(model, 2, n=9)
    assert sorted(table["topic"]) == [0, 1, 3, 4, 5]
    assert table["similarity"].is_monotonic_decreasing
    assert explore.topic_map(model)["nearest topic"][2] == table["topic"].iloc[0]
    with pytest.raises(rtm.InputError, match="no document -1"):
        explore.similar_documents(model, -1)


def test_a_words_nearest_neighbour_on_the_map_is_of_its_topic(model):
    table = explore.word_map(model)
    places, topics = table[["x", "y"]].to_numpy(), table["topic"].to_numpy()
    nearest = np.linalg.norm(places[:, None] - places, axis=2).argsort(axis=1)[:, 1]
    assert len(table) > 60
    assert (topics[nearest] == topics).mean() > 0.9


def test_the_map_puts_similar_topics_nearer():
    model = rtm.LDA().fit(rtm.prepare(CATALOGUE["spliced"].load()))
    places = explore.topic_map(model)[["x", "y"]].to_numpy()
    pairs = np.triu_indices(len(places), 1)
    assert ((places > -1e-9) & (places < 1 + 1e-9)).all()
    assert np.corrcoef(pdist(places), maps.similarities(model)[pairs])[0, 1] < -0.5
    assert explore.topic_map(model, topics=0)[["x", "y"]].to_numpy().tolist() == [[0.5, 0.5]]


def test_the_map_of_groups_puts_those_with_similar_topics_nearer(model):
    table = explore.group_map(model, "document")
    shares = explore.document_shares(model).loc[table.index, list(range(6))].to_numpy()
    assert (table["topic"] == shares.argmax(axis=1)).all()
    assert np.corrcoef(pdist(table[["x", "y"]]), pdist(np.sqrt(shares)))[0, 1] > 0.6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"relevance": 3}, "from 0 to 1"), ({"n": -1}, "-1 entries"), ({"names": 3}, "6 names")],
)
def test_a_wrong_argument_is_refused(model, arguments, message):
    with pytest.raises(rtm.InputError, match=message):
        explore.word_table(model, **arguments)


def test_groups_with_no_modelled_word_are_not_drawn():
    turns = (rtm.Turn(0, 3, "Ann"), rtm.Turn(4, 6, "Bo"))
    model = rtm.LDA(n_topics=2).fit(rtm.prepare([rtm.Document("a", "the of wheat", turns=turns)]))
    for draw in explore.group_map, explore.plot_heat_map:
        with pytest.raises(rtm.InputError, match="no modelled word has a speaker"):
            draw(model, "speaker")
