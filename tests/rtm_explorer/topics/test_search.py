from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rtm
from rtm import Document
from rtm.explore import collocations, groups, matching, word_graphs
from sample_corpora import CATALOGUE

TEXTS = [
    Document("late", "İ 😀 Health care costs rise. We tax health. Care is taxed.", date="1994"),
    Document("none", "Health care costs fall, and taxes too."),
    Document("early", "Better health care\nfor the aged.", {"match": "yes"}, date="1961-01"),
]


@pytest.fixture(scope="module")
def corpus():
    return rtm.prepare(TEXTS)


def found(corpus, query):
    matches = matching.search(corpus, query)
    return matching.concordance(corpus, matches.firsts, matches.length)["match"].tolist()


def test_the_concordance_quotes_the_original_with_true_offsets(corpus):
    matches = matching.search(corpus, "HEALTH care")
    table = matching.concordance(
        corpus, matching.in_order(corpus, matches.firsts, 2, "Text order"), 2
    )
    assert table["document"].tolist() == ["early", "late", "none"]
    assert table["after"][0] == " for the aged."
    assert table["match (metadata)"][0] == "yes"
    texts = {document.id: document.text for document in TEXTS}
    assert [texts[r.document][r.start : r.end] for r in table.itertuples()] == table[
        "match"
    ].tolist()


def test_the_first_use_is_the_earliest_by_date(corpus):
    assert (
        corpus.document_of(matching.first_use(corpus, matching.search(corpus, "health care"))) == 2
    )


def test_uses_sort_by_their_neighbours_within_the_document(corpus):
    firsts = matching.search(corpus, "health care").firsts
    assert corpus.document_of(matching.in_order(corpus, firsts, 2, "Word after")).tolist() == [
        0,
        1,
        2,
    ]
    assert corpus.document_of(matching.in_order(corpus, firsts, 2, "Word before")).tolist() == [
        2,
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Tax*", ["tax", "taxed", "taxes"]),
        ("*ed", ["taxed", "aged"]),
        ("health * costs", ["Health care costs"] * 2),
        ("tax h*", ["tax health"]),
        ("t.x*", []),
        ("(*[", []),
        ("*a" * 200, []),
        ("?!", []),
    ],
)
def test_a_star_stands_for_any_letters_and_nothing_else_is_special(corpus, query, expected):
    assert found(corpus, query) == expected


@pytest.mark.parametrize(("query", "cause"), [("* *", "alone"), ("a" * 2001, "at most 2,000")])
def test_a_search_for_everything_or_of_great_length_is_refused(corpus, query, cause):
    with pytest.raises(rtm.InputError, match=cause):
        matching.search(corpus, query)


def test_merged_forms_are_found_together():
    corpus = rtm.prepare(TEXTS, rtm.Preparation(stemming=True))
    assert found(corpus, "tax") == ["tax", "taxed", "taxes"]
    assert found(corpus, "care cost") == []
    assert found(corpus, "taxes health") == ["tax health"]


def test_a_slip_is_offered_words_that_exist(corpus):
    assert matching.near_misses(corpus, "Helth").to_numpy().tolist() == [["health", 4]]


def test_boilerplate_is_listed_once_and_whole():
    footer = "This message is confidential and meant only for the person named above."
    corpus = rtm.prepare([f"{word} report. {footer}" for word in ("Wheat", "Mast", "Oven")])
    table = collocations.longer_phrases(corpus, matching.search(corpus, "confidential"), 10)
    assert table.to_numpy().tolist() == [
        ["message is confidential and meant only for the person named", 3]
    ]


@given(st.lists(st.lists(st.sampled_from("abc"), max_size=25), min_size=1, max_size=4))
def test_longer_phrases_have_their_true_counts(documents):
    corpus = rtm.Corpus.from_tokens([*documents, ["a"]])
    every = Counter(
        " ".join(words[i:j])
        for words in documents
        for i in range(len(words))
        for j in range(i + 2, len(words) + 1)
        if "a" in words[i:j]
    )
    table = collocations.longer_phrases(corpus, matching.search(corpus, "a"), 5)
    assert all(every[phrase] == uses > 1 for phrase, uses in table.to_numpy())
    most = max(every.values(), default=0)
    assert table["uses"].head(1).tolist() == [most] * (most > 1)


def test_nearby_words_stay_inside_their_document():
    corpus = rtm.Corpus.from_tokens([["x", "key", "y", "key"], ["z"] * 9])
    table = collocations.nearby_words(corpus, matching.search(corpus, "key"), 5)
    assert table.to_numpy().tolist() == [["x", 1, 6.5], ["y", 1, 6.5]]


def test_a_groups_own_words_set_it_apart():
    corpus = rtm.prepare(CATALOGUE["planted"].load())
    table = collocations.distinctive_words(corpus, groups.grouping(corpus, "column:edition"), 0, 3)
    assert set(table["word"]) < {"harbour", "mast", "anchor", "tide", "sailor", "keel", "rudder"}


@pytest.mark.parametrize("query", ["harbour", "bus company", "the"])
def test_a_searchs_topics_are_those_of_its_words(query):
    corpus = rtm.prepare(CATALOGUE["bulletin"].load())
    model = rtm.RTM(n_topics=5).fit(rtm.repair(corpus))
    matches = matching.search(corpus, query)
    every = model.token_topics(0, corpus.n_tokens)
    sums = every[(matches.firsts[:, None] + np.arange(matches.length)).ravel()].sum(axis=0)
    assert matching.topics_of(model, matches) == pytest.approx(sums / (sums.sum() or 1), abs=0.02)


@pytest.mark.parametrize("query", ["the", "the harbour", "night"])
@pytest.mark.parametrize("key", ["bulletin", "interviews"])
def test_each_branch_of_a_word_tree_has_the_uses_that_its_search_finds(key, query):
    corpus = rtm.prepare(CATALOGUE[key].load())
    matches = matching.search(corpus, query)
    tree = word_graphs.word_tree(corpus, matches, matches.firsts)
    assert tree.empty == (not len(matches))
    assert tree["uses"].tolist() == [len(corpus.find(phrase)[0]) for phrase in tree["phrase"]]
    leaves = tree[~tree.index.isin(tree["parent"])]
    assert (leaves.groupby("side").size() <= word_graphs.TREE_ROWS).all()


def test_a_word_tree_stays_within_sentences(corpus):
    matches = matching.search(corpus, "health")
    tree = word_graphs.word_tree(corpus, matches, matches.firsts)
    first = tree[tree["depth"] == 1]
    assert set(zip(first["phrase"], first["uses"], strict=True)) == {
        ("health care", 3),
        ("tax health", 1),
        ("better health", 1),
        ("i health", 1),
    }


def test_word_links_lead_from_a_search_to_its_company_and_on_to_theirs():
    texts = [["ship", "sail"], ["sail", "wind"], ["barn", "hay"]] * 5
    corpus = rtm.Corpus.from_tokens(texts)
    links = word_graphs.word_links(corpus, matching.search(corpus, "ship"))
    assert links[["ring", "near", "word", "uses"]].to_numpy().tolist() == [
        [1, "ship", "sail", 5],
        [2, "sail", "wind", 5],
    ]
