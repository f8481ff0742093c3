from pathlib import Path

import numpy as np
import pytest

import rtm
from rtm.grammar import default_min_count
from rtm.grammar import trace as tracing
from rtm.grammar.graph import neighbourhood, rule_graph
from tests.naive import repair as naive


def random_documents(seed):
    """Few letters and many runs, so that ties and overlaps are everywhere."""
    rng = np.random.default_rng(seed)
    letters = list("abcde"[: rng.integers(1, 6)])
    longest_run = rng.choice([1, 2, 7])
    documents = []
    for size in rng.integers(0, 40, rng.integers(1, 5)):
        runs = rng.integers(1, longest_run + 1, size)
        documents.append(np.repeat(rng.choice(letters, size), runs).tolist() * rng.integers(1, 3))
    return sorted(documents)


def word_ids(corpus):
    return [corpus.word_ids(document).tolist() for document in range(len(corpus))]


def sequences(grammar):
    return [grammar.sequence(document).tolist() for document in range(len(grammar.corpus))]


def test_the_papers_figure_1():
    grammar = rtm.repair(rtm.Corpus.from_tokens([list("abcababc")]))
    assert grammar.rules.tolist() == [[0, 1], [3, 2]]
    assert grammar.counts.tolist() == [3, 2]
    assert [grammar.phrase(symbol) for symbol in grammar.sequence(0)] == ["a b c", "a b", "a b c"]
    assert grammar.positions.tolist() == [0, 3, 5]
    assert grammar.lengths.tolist() == [1, 1, 1, 2, 3]
    assert grammar.heights.tolist() == [0, 0, 0, 1, 2]
    assert grammar.occurrences(3).tolist() == [0, 3, 5]


@pytest.mark.parametrize("min_count", [2, 3, 5])
def test_rules_counts_and_text_equal_the_naive_twin(min_count):
    for seed in range(120):
        corpus = rtm.Corpus.from_tokens(random_documents(seed))
        grammar = rtm.repair(corpus, min_count)
        texts, rankings = naive.repair(word_ids(corpus), grammar.n_words, min_count)
        made = np.column_stack((grammar.rules, grammar.counts)).tolist()
        assert made == [ranking[0] for ranking in rankings], seed
        assert sequences(grammar) == texts, seed


def test_the_order_of_the_documents_changes_no_rule():
    for seed in range(60):
        documents = random_documents(seed)
        one, other = (rtm.repair(rtm.Corpus.from_tokens(d)) for d in (documents, documents[::-1]))
        assert one.labels[one.n_words :] == other.labels[other.n_words :], seed
        parsed = [[[g.labels[s] for s in text] for text in sequences(g)] for g in (one, other)]
        assert parsed[0] == parsed[1][::-1], seed


def test_a_grammar_of_the_first_release_still_has_its_trace():
    grammar = rtm.load(Path(__file__).parents[1] / "data/formats/1/model.rtm").grammar_
    assert [
        step.leaders[0, :2].tolist() for step in tracing.trace(grammar)
    ] == grammar.rules.tolist()


def test_new_text_equals_the_naive_twin():
    for seed in range(150):
        documents = random_documents(seed)
        grammar = rtm.repair(rtm.Corpus.from_tokens([list("abcde"), *documents]), 2)
        assert np.array_equal(grammar.apply(grammar.corpus).joins, grammar.joins)
        new = rtm.Corpus.from_tokens([list("abcde"), *random_documents(seed + 1000)])
        expected = naive.apply(word_ids(new), 5, grammar.rules.tolist())
        assert sequences(grammar.apply(new)) == expected, seed


@pytest.mark.parametrize("short_text", [0, 10**6])
def test_the_trace_equals_the_naive_twin(monkeypatch, short_text):
    monkeypatch.setattr(tracing, "_SHORT_TEXT", short_text)
    for seed in range(60):
        corpus = rtm.Corpus.from_tokens(random_documents(seed))
        grammar = rtm.repair(corpus, 3)
        _, rankings = naive.repair(word_ids(corpus), grammar.n_words, 1 if short_text else 3)
        expected = [
            (ranking[:4], sum(count == ranking[0][2] for *_, count in ranking))
            for ranking in rankings[1 : len(grammar.rules)]
        ]
        found = tracing.trace(grammar, first=1, n=4)
        assert [(step.leaders.tolist(), step.n_tied) for step in found] == expected, seed


def test_rules_learned_elsewhere_have_no_trace():
    grammar = rtm.repair(rtm.Corpus.from_tokens([list("abcababc")]))
    with pytest.raises(rtm.InputError, match="another text"):
        tracing.trace(grammar.apply([list("cacaca")]))


def test_every_text_expands_back_and_every_occurrence_holds_its_words():
    for seed in range(60):
        corpus = rtm.Corpus.from_tokens(random_documents(seed))
        grammar = rtm.repair(corpus)
        for sequence, words in zip(sequences(grammar), word_ids(corpus), strict=True):
            assert [word for symbol in sequence for word in grammar.expand(symbol)] == words
        trees = [set(grammar.preorder(symbol)) for symbol in range(grammar.n_symbols)]
        for symbol in range(grammar.n_symbols):
            words, places = grammar.expand(symbol), grammar.occurrences(symbol)
            assert len(places) == grammar.frequencies[symbol]
            assert (corpus.kept.words[places[:, None] + np.arange(len(words))] == words).all()
            longer = [other for other, tree in enumerate(trees) if symbol in tree - {other}]
            assert grammar.built_on(symbol).tolist() == longer


@pytest.mark.parametrize(("length", "counts"), [(2, []), (3, []), (4, [2]), (9, [4, 2])])
def test_runs_are_counted_without_overlap(length, counts):
    assert rtm.repair(rtm.Corpus.from_tokens([["a"] * length])).counts.tolist() == counts


def test_one_word_a_million_times():
    grammar = rtm.repair(rtm.Corpus.from_tokens([["a"] * 10**6]), 2)
    assert grammar.counts.tolist() == [10**6 >> step for step in range(1, 19)]
    assert grammar.lengths[grammar.symbols].sum() == 10**6
    assert len(grammar.labels[-1]) < 400


def test_no_phrase_crosses_punctuation_or_a_removed_or_unknown_word():
    text = "Paris is a city. Rome, city. " * 5
    grammar = rtm.repair(rtm.prepare([text], rtm.Preparation(excluded_words=("is", "a"))))
    assert len(grammar.rules) == 0
    grammar = rtm.repair(rtm.prepare(["Old town. " * 5]))
    new = grammar.apply(["Old Prague town", "The old town"])
    assert [[new.phrase(s) for s in row] for row in sequences(new)] == [
        ["old", "town"],
        ["old town"],
    ]
    assert new.counts.tolist() == [1]


@pytest.mark.parametrize("documents", [[], [[]], [["a"]], [[], ["a", "b"], []]])
def test_texts_with_nothing_to_merge(documents):
    grammar = rtm.repair(rtm.Corpus.from_tokens(documents))
    assert grammar.rules.shape == (0, 2)
    assert sequences(grammar) == word_ids(grammar.corpus)
    assert sequences(grammar.apply(grammar.corpus)) == word_ids(grammar.corpus)
    assert tracing.trace(grammar) == []


def test_settings():
    corpus = rtm.Corpus.from_tokens(random_documents(3))
    assert rtm.repair(corpus, max_rules=2).rules.tolist() == rtm.repair(corpus).rules[:2].tolist()
    assert [default_min_count(n) for n in (8, 50_000, 10**6)] == [2, 2, 10]
    with pytest.raises(rtm.InputError, match="min_count"):
        rtm.repair(corpus, min_count=1)


def test_a_saved_grammar_loads(tmp_path):
    grammar = rtm.repair(rtm.Corpus.from_tokens(random_documents(3)))
    rtm.save(grammar, tmp_path / "grammar")
    loaded = rtm.load(tmp_path / "grammar")
    assert sequences(loaded) == sequences(grammar)
    assert loaded.labels == grammar.labels


def test_the_rule_graph():
    grammar = rtm.repair(rtm.Corpus.from_tokens([list("aabaabd")]))
    graph = rule_graph(grammar)
    assert set(graph.edges(data="side")) == {(0, 3, "both"), (3, 4, "left"), (1, 4, "right")}
    assert graph.nodes[4] == {"label": "a a b", "count": 2}
    assert dict(neighbourhood(grammar, 3).nodes(data="layer")) == {0: -1, 3: 0, 4: 1}


def test_edges_of_a_neighbourhood_lead_to_higher_layers():
    for seed in range(20):
        grammar = rtm.repair(rtm.Corpus.from_tokens(random_documents(seed)))
        for symbol in range(grammar.n_words, grammar.n_symbols):
            graph = neighbourhood(grammar, symbol)
            layers = graph.nodes(data="layer")
            assert all(layers[part] < layers[rule] for part, rule in graph.edges)
