import numpy as np
import pytest

import rtm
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
    return documents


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


def test_new_text_equals_the_naive_twin():
    for seed in range(150):
        documents = random_documents(seed)
        grammar = rtm.repair(rtm.Corpus.from_tokens([list("abcde"), *documents]), 2)
        assert np.array_equal(grammar.apply(grammar.corpus).joins, grammar.joins)
        new = rtm.Corpus.from_tokens([list("abcde"), *random_documents(seed + 1000)])
        expected = naive.apply(word_ids(new), 5, grammar.rules.tolist())
        assert sequences(grammar.apply(new)) == expected, seed
