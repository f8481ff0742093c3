import json
from pathlib import Path

import numpy as np
import pytest

import rtm
from rtm import trees
from tests.naive import trees as naive

REFERENCE = json.loads((Path(__file__).parents[1] / "data/reference.json").read_text())["rtm_tree"]


def random_model(seed, n_topics, n_words):
    rng = np.random.default_rng(seed)
    theta, phi = rng.dirichlet([1] * n_topics), rng.dirichlet([0.5] * n_words, n_topics)
    return theta, phi, *rng.dirichlet([0.5] * n_topics, (2, n_topics))


def random_grammar(seed):
    letters = np.random.default_rng(seed).choice(list("abc"), (3, 30)).tolist()
    return rtm.repair(rtm.Corpus.from_tokens(letters), 2)


@pytest.mark.parametrize("root", REFERENCE["tree_of_root"])
def test_the_reference_trees(root):
    grammar = rtm.repair(rtm.Corpus.from_tokens([list("abcababc")]))
    model = [REFERENCE[name] for name in ("theta", "phi", "left", "right")]
    found, expected = (
        trees.tree_posterior(grammar, int(root), *model),
        REFERENCE["tree_of_root"][root],
    )
    assert found.symbols.tolist() == expected["preorder_symbols"]
    np.testing.assert_allclose(found.probabilities, expected["topic_probabilities"], rtol=1e-12)
    assert found.best_topics.tolist() == expected["best_topics"]


@pytest.mark.parametrize("seed", range(6))
def test_small_trees_equal_enumeration(seed):
    grammar, n_topics = random_grammar(seed), 2 + seed % 2
    model = random_model(seed, n_topics, 3)
    for symbol in np.flatnonzero(grammar.lengths <= (6 if n_topics == 2 else 4)).tolist():
        symbols, marginals, best = naive.posterior(symbol, grammar.rules.tolist(), *model)
        found = trees.tree_posterior(grammar, symbol, *model)
        assert found.symbols.tolist() == symbols
        np.testing.assert_allclose(found.probabilities, marginals, rtol=1e-9)
        assert found.best_topics.tolist() == best


@pytest.mark.parametrize("shape", ["balanced", "chain"])
def test_a_rule_of_ten_thousand_words(shape):
    """If children ignore their parents, each word's posterior is known in closed form."""
    n = 10_000
    corpus = rtm.Corpus.from_tokens([[str(word) for word in range(n)]] * 2)
    grammar = rtm.repair(corpus, 2)
    if shape == "chain":
        rules = np.array([[0, 1], *[[n + rule, rule + 2] for rule in range(n - 2)]], np.int32)
        grammar = rtm.Grammar(corpus, rules, grammar.counts, grammar.joins, 2).apply(corpus)
        assert grammar.heights.max() == n - 1
    theta, phi, *_ = random_model(0, 3, n)
    steady = np.tile(theta, (3, 1))
    found = trees.tree_posterior(grammar, grammar.sequence(0)[0], theta, phi, steady, steady)
    expected = phi.T * theta / (phi.T @ theta)[:, None]
    np.testing.assert_allclose(found.probabilities[found.symbols < n], expected, rtol=1e-9)
    assert np.array_equal(found.best_topics[found.symbols < n], expected.argmax(axis=1))


def test_word_topics_use_each_passages_own_mix(monkeypatch):
    monkeypatch.setattr(trees, "_BATCH", 1)
    grammar = random_grammar(0)
    _, *model = random_model(0, 4, 3)
    mixes = np.random.default_rng(1).dirichlet([1] * 4, 3)
    expected = []
    for document, mix in enumerate(mixes):
        for root in grammar.sequence(document):
            tree = trees.tree_posterior(grammar, root, mix, *model)
            expected += tree.probabilities[tree.symbols < 3].tolist()
    places, parameters = np.arange(2, len(grammar.symbols)), trees.Parameters(*model)
    found = trees.word_topics(grammar, places, mixes, parameters)
    np.testing.assert_allclose(found, expected[grammar.positions[2] :], rtol=1e-6)
    assert trees.word_topics(grammar, places[:0], mixes, parameters).shape == (0, 4)


def test_a_word_with_two_senses_carries_one_bit():
    corpus = rtm.Corpus.from_tokens([["river", "bank"], ["bank", "loan"]] * 4)
    phi = np.array([[0.5, 0.5, 0], [0, 0.5, 0.5]])
    parameters = trees.Parameters(phi, np.eye(2), np.eye(2))
    found = trees.phrase_dependence(rtm.repair(corpus), np.array([0.5, 0.5]), parameters)
    np.testing.assert_allclose(found.bits, [0, 1, 0], atol=1e-12)
    bank = found.words == 1
    assert sorted(zip(found.topics[bank], found.offsets[bank], strict=True)) == [(0, 1), (1, 0)]
    assert found.counts[bank].tolist() == [4, 4]
