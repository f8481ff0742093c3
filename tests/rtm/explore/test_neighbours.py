from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rtm
from rtm import explore
from rtm.explore import groups, neighbours, word_graphs
from rtm.explore.searching import find
from rtm.explore.uses import topics_of
from sample_corpora import CATALOGUE


def rows(table):
    return table.to_numpy().tolist()


def test_boilerplate_is_listed_once_and_whole():
    footer = "This message is confidential and meant only for the person named above."
    corpus = rtm.prepare([f"{word} report. {footer}" for word in ("Wheat", "Mast", "Oven")])
    assert rows(explore.longer_phrases(corpus, "confidential")) == [
        ["message is confidential and meant only for the person named", 3]
    ]


@given(
    st.lists(st.lists(st.sampled_from("abc"), max_size=25), min_size=1, max_size=4),
    st.sampled_from(["a", "a OR b c"]),
)
def test_longer_phrases_have_their_true_counts(documents, query):
    corpus = rtm.Corpus.from_tokens([*documents, ["a"]])
    phrases = (
        " ".join(words[i:j])
        for words in documents
        for i in range(len(words))
        for j in range(i + 2, len(words) + 1)
    )
    every = Counter(p for p in phrases if any(t in p and t != p for t in query.split(" OR ")))
    table = explore.longer_phrases(corpus, query, 5)
    assert all(every[phrase] == uses > 1 for phrase, uses in table.to_numpy())
    most = max(every.values(), default=0)
    assert table["uses"].head(1).tolist() == [most] * (most > 1)


def test_longer_phrases_keep_the_signs_of_a_search():
    corpus = rtm.prepare(["Students love C++.", "Teachers love C++!", "Up 5%.", "Down 5%."])
    assert rows(explore.longer_phrases(corpus, "c++")) == [["love C++", 2]]
    assert rows(explore.longer_phrases(corpus, "%")) == [["5%", 2]]


def test_nearby_words_stay_inside_their_document():
    corpus = rtm.Corpus.from_tokens([["x", "key", "y", "key"], ["z"] * 9])
    assert rows(explore.collocations(corpus, "key")) == [["x", 1, 6.5], ["y", 1, 6.5]]


def test_nearby_words_are_measured_from_each_uses_own_ends():
    corpus = rtm.Corpus.from_tokens([list("xaby"), list("vcwz"), ["z"] * 9])
    assert set(explore.collocations(corpus, "a b OR c", window=1)["word"]) == set("xyvw")
    figure = explore.plot_collocations(corpus, "a b OR c", window=1)
    assert list(figure.data[0].x) == [1, 1, 1, 1]


def test_a_groups_own_words_set_it_apart():
    corpus = rtm.prepare(CATALOGUE["planted"].load())
    table = neighbours.distinctive_words(corpus, groups.grouping(corpus, "column:edition"), 0, 3)
    assert set(table["word"]) < {"harbour", "mast", "anchor", "tide", "sailor", "keel", "rudder"}


@pytest.mark.parametrize("query", ["harbour", "bus company", "the", "harbour OR bus company"])
def test_a_searchs_topics_are_those_of_its_words(query):
    corpus = rtm.prepare(CATALOGUE["bulletin"].load())
    model = rtm.RTM(n_topics=5).fit(rtm.repair(corpus))
    every, sums = model.token_topics(0, corpus.n_tokens), np.zeros(5)
    for term in query.split(" OR "):
        for first, last in zip(*corpus.find(term), strict=True):
            sums += every[first : last + 1].sum(axis=0)
    matches = find(corpus, query).matches
    shares, n_uses = topics_of(model, matches)
    assert shares == pytest.approx(sums / (sums.sum() or 1), abs=1e-5)
    assert n_uses == len(matches)


@pytest.mark.parametrize("query", ["the", "the harbour", "night", "harbour OR night shift"])
@pytest.mark.parametrize("key", ["bulletin", "interviews"])
def test_each_branch_of_a_word_tree_has_the_uses_that_its_search_finds(key, query):
    corpus = rtm.prepare(CATALOGUE[key].load())
    tree = explore.word_tree(corpus, query)
    assert tree.empty == explore.search(corpus, query).empty
    found = [
        [t for t in find(corpus, phrase).terms if not t.is_respelled] for phrase in tree["phrase"]
    ]
    assert tree["uses"].tolist() == [sum(len(term.matches) for term in terms) for terms in found]
    leaves = tree[~tree.index.isin(tree["parent"])]
    assert (leaves.groupby("side").size() <= word_graphs.TREE_ROWS).all()


@pytest.mark.parametrize("query", ["電", "車", "の", "。"])
def test_every_branch_of_a_substrings_tree_can_be_followed(query):
    corpus = rtm.prepare(CATALOGUE["japanese"].load())
    tree = explore.word_tree(corpus, query)
    assert all(len(find(corpus, phrase).matches) for phrase in tree["phrase"])


def test_a_word_tree_stays_within_sentences():
    texts = [
        "İ 😀 Health care costs. We tax health. Care is taxed.",
        "Health care",
        "Better health care",
    ]
    first = explore.word_tree(rtm.prepare(texts), "health").query("depth == 1")
    assert set(zip(first["phrase"], first["uses"], strict=True)) == {
        ("health care", 3),
        ("tax health", 1),
        ("better health", 1),
        ("i health", 1),
    }


def test_word_links_lead_from_a_search_to_the_words_near_it_and_on_to_theirs():
    corpus = rtm.Corpus.from_tokens([["ship", "sail"], ["sail", "wind"], ["barn", "hay"]] * 5)
    assert rows(explore.word_links(corpus, "ship")[["ring", "near", "word", "uses"]]) == [
        [1, "ship", "sail", 5],
        [2, "sail", "wind", 5],
    ]
