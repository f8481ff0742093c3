"""The graph of like texts, and k-means, against their naive twins."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from rtm.topics import similarity
from rtm.topics.folding import fold_in
from rtm.topics.k_means import FREE, Points
from rtm.topics.pairs import Pairs
from tests.naive import neighbours as naive


def test_the_nearest_by_dense_and_sparse_vectors_together():
    random = np.random.default_rng(0)
    dense = random.standard_normal((300, 4)).astype(np.float32)
    sparse = (random.random((300, 30)) * (random.random((300, 30)) < 0.1)).astype(np.float32)
    dense[0] = sparse[0] = 0
    texts = [csr_array(sparse), dense]
    found, likeness = similarity.nearest(texts, [part[:40] for part in texts], 25)
    whole = np.hstack([sparse, dense])
    for row, expected in enumerate(naive.nearest(whole, whole[:40], 25)):
        assert found[row, : len(expected)].tolist() == [index for index, _ in expected]
        padded = [value for _, value in expected] + [0] * (25 - len(expected))
        assert likeness[row] == pytest.approx(padded, abs=1e-5)


def test_the_graph_links_only_like_texts_even_among_too_many(monkeypatch):
    monkeypatch.setattr(similarity, "MOST_CANDIDATES", 20)
    kinds = np.arange(101) % 3
    counts = np.eye(4)[kinds]
    counts[100] = [0, 0, 0, 1]
    graph = similarity.neighbour_graph(similarity.word_vectors(csr_array(counts)), 4)
    assert not graph.diagonal().any()
    assert np.allclose((graph @ counts)[:100], counts[:100])
    assert not (graph @ counts)[100].any()


def test_words_that_share_letters_are_alike_but_numbers_are_not():
    vectors = similarity.letter_groups(["miete", "mietpreis", "bus", "12345", "12346"])
    likeness = (vectors @ vectors.T).toarray()
    assert likeness.diagonal() == pytest.approx(1)
    assert np.argwhere(np.triu(likeness, 1)).tolist() == [[0, 1]]


def test_principal_directions_are_those_of_the_svd():
    random = np.random.default_rng(0)
    rows = (random.standard_normal((80, 5)) @ random.standard_normal((5, 60))).astype(np.float32)
    for given in rows, csr_array(rows):
        lengths = np.linalg.norm(similarity.principal(given, 5), axis=0)
        assert lengths == pytest.approx(np.linalg.svd(rows)[1][:5], rel=1e-3)


@pytest.mark.parametrize("n_given", [0, 2])
def test_k_means(n_given):
    random = np.random.default_rng(1)
    vectors = similarity.unit_rows(random.standard_normal((60, 5))).astype(np.float32)
    weights, given = 1 + random.random(60), np.full(60, FREE)
    given[:n_given] = range(n_given)
    found = Points(vectors, weights, given).grouped(4, np.random.default_rng(2))
    draws = np.random.default_rng(2).random((4, 3))
    centres = naive.first_centres(vectors, weights, draws, vectors[:n_given])
    expected = naive.settled_sums(vectors, weights, given, centres, 12)
    assert found.sums == pytest.approx(expected, abs=1e-4)


def test_folding_in_with_a_prior_for_each_passage():
    random = np.random.default_rng(0)
    counts = csr_array(random.poisson(0.5, (300, 12)))
    likelihoods, priors = random.random((12, 3)), random.random((300, 3))
    together = fold_in(Pairs.of(counts), likelihoods, priors)
    for row in 0, 255, 256, 299:
        alone = fold_in(Pairs.of(counts[[row]]), likelihoods, priors[row])
        assert together[row] == pytest.approx(alone[0])


def test_features_that_most_texts_hold_give_the_same_neighbours():
    random = np.random.default_rng(0)
    whole = (random.random((400, 60)) * (random.random((400, 60)) < np.linspace(0, 1, 60))).astype(
        "f4"
    )
    found, likeness = similarity.nearest([csr_array(whole[:30])], [csr_array(whole)], 3)
    assert found.tolist() == [[i for i, _ in row] for row in naive.nearest(whole[:30], whole, 3)]
    assert likeness[:, 0] == pytest.approx((whole[:30] @ whole.T).max(axis=1), rel=1e-5)


@pytest.mark.parametrize("width", [1, 20])
def test_summed_likeness_is_a_product_of_matrices(width):
    random = np.random.default_rng(0)
    whole, weights = random.random((30, 9)).round(), random.standard_normal((7, width))
    found = similarity.summed_likeness(csr_array(whole), csr_array(whole[:7]), weights)
    assert found == pytest.approx(whole @ whole[:7].T @ weights, abs=1e-4)
