import json

import numpy as np
import pytest

import rtm
from rtm_explorer.features.grammar import merges as merging
from rtm_explorer.features.grammar import tables
from rtm_explorer.features.grammar.rule import rule_details
from rtm_explorer.features.trees import forest
from rtm_explorer.features.trees import tables as trees
from rtm_explorer.kit.excerpt import excerpt
from rtm_explorer.pipeline import steps


def test_an_excerpt_keeps_wording_and_punctuation():
    corpus = rtm.prepare(["“Well,” she said — (twice).", "Yes!"])
    found = excerpt(corpus, 0, corpus.n_tokens)
    assert list(zip(found["before"], found["texts"], found["after"], strict=True)) == [
        ("“", "Well", ",”"),
        ("", "she", ""),
        ("", "said", "—"),
        ("(", "twice", ")."),
        ("", "Yes", "!"),
    ]


@pytest.mark.parametrize("first", [0, 40])
def test_every_step_has_a_passage_that_shows_it(analyse, first):
    grammar = analyse("interviews")[steps.GRAMMAR]
    data = merging.merges(grammar, first)
    assert len(data["passages"]) > 1
    for number, step in enumerate(data["steps"], first + 1):
        passage = data["passages"][step["passage"]]
        assert step["shown"] == passage["joins"][1:].count(number) > 0
        assert sum(step["strip"]) == grammar.counts[number - 1] == step["leaders"][0][2]
    assert data["curve"][-1] == [len(grammar.rules), len(grammar.symbols)]


def test_the_rules_table_and_its_search():
    text = "The bank of the river. " * 3 + "Of the sea. " * 2 + "Red sky. " * 2
    grammar = rtm.repair(rtm.prepare([text]))
    table = tables.rules(grammar)
    assert table.iloc[0][["rule", "phrase", "left", "count"]].tolist() == [1, "of the", "of", 5]
    assert table["symbols left"].iloc[-1] == len(grammar.symbols) == 7
    assert table["count outside longer phrases"].sum() == 7

    def found(query, order):
        return [grammar.labels[symbol] for symbol in tables.find_phrases(grammar, query, order)]

    assert found("", "key")[0] == "red sky"
    assert found("", "longest")[0] == "the bank of the river"
    assert found(" THE  sea", "frequent") == ["of the sea"]
    assert found("zebra", "longest") == []
    uses = tables.uses(grammar, grammar.n_words)
    assert uses["match"].tolist() == ["of the"] * 3 + ["Of the"] * 2


def test_trees_longer_than_a_view_are_worked_out_whole(monkeypatch):
    words = [f"w{index}" for index in range(1000)]
    grammar = rtm.repair(rtm.Corpus.from_tokens([words, words, ["x", "y"] * 9]))
    model = rtm.RTM(2, preset="paper", max_iter=3).fit(grammar)
    assert len(rule_details(grammar, len(grammar.rules), 0)["tree"]["leaves"]) == 9
    starts = forest.view_starts(grammar.corpus, 1).tolist()
    assert starts == [1000, 1333, 1666, 2000]
    nodes = forest.passage_forest(model, None, *starts[1:3])["nodes"]
    leaves = [node for node in nodes if node["length"] == 1]
    expected = model.token_topics(*starts[1:3]).max(axis=1)
    np.testing.assert_allclose([leaf["numbers"][-1][0] for leaf in leaves], expected, rtol=1e-4)
    assert all(0 <= node["first"] <= 333 - node["length"] for node in nodes)
    monkeypatch.setattr(forest, "_MOST_CELLS", 100)
    with pytest.raises(rtm.InputError, match="1,000 words"):
        forest.passage_forest(model, None, *starts[:2])


@pytest.mark.parametrize("text", ["?!", "of the", "zyzzyva", "the bus", "a " * 400])
def test_any_typed_text_can_be_drawn(analyse, text):
    analysis = analyse("bulletin")
    data = forest.new_text_forest(analysis[steps.RTM], analysis[steps.LDA], text)
    json.dumps(data, allow_nan=False)
    assert data["texts"] == text.strip("?!").split()


def test_too_long_a_typed_text_is_refused(analyse):
    with pytest.raises(rtm.InputError, match="401 words"):
        forest.new_text_forest(analyse("bulletin")[steps.RTM], None, "a " * 401)


def test_a_word_with_two_senses_leads_the_list():
    rng = np.random.default_rng(0)
    senses = (["river bank", "boat", "fish", "reed"], ["bank loan", "cash", "debt", "rate"])
    texts = [", ".join(rng.choice(senses[index % 2], 20)) for index in range(40)]
    model = rtm.RTM(2).fit(rtm.repair(rtm.prepare(texts)))
    table = trees.ambiguous_words(model)
    assert table["word"].tolist() == ["bank", "bank"]
    assert sorted(table["phrase"]) == ["bank loan", "river bank"]
    for row in table.itertuples():
        token = trees.example_of(model, row.symbol, row.offset, row.topic)
        assert model.corpus_.wording(token, token) == "bank"
        assert model.token_topics(token, token + 1).argmax() == row.topic - 1
    matrices = trees.transitions(model, ["1", "2"])
    assert (
        matrices[matrices["child"] == "right"][["1", "2"]].to_numpy().tolist()
        == model.right_.tolist()
    )
