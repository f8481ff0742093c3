from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rtm
from filters.segmentation import cohesion, decoding, lattice, merging
from filters.segmentation.cohesion import relatedness
from filters.segmentation.parting import OPENING, parting
from filters.segmentation.places import Sentences, count_types
from filters.segmentation.stems import stems_of
from rtm._core.arrays import starts_of
from tests.naive import segmentation as naive

sentences = st.lists(st.integers(0, 5), max_size=5)
documents = st.lists(st.lists(sentences, max_size=7), min_size=1, max_size=3)


def packed(texts):
    flat = [sentence for text in texts for sentence in text]
    words = np.array([word for sentence in flat for word in sentence], np.int64)
    starts = starts_of([len(sentence) for sentence in flat])[:-1]
    return Sentences.of(words, np.arange(len(words)), starts, starts_of([len(t) for t in texts]))


@given(documents, st.integers(2, 7), st.integers(0, 99))
def test_lattice_equals_enumeration(texts, longest, seed):
    rng, text = np.random.default_rng(seed), packed(texts)
    alpha, cues = rng.uniform(0.1, 2, len(text.counts)), rng.normal(size=len(text.starts) - 1)
    total, lengths = rng.uniform(2, 9, len(texts)), rng.uniform([0, 0.4], [2, 1.5], (len(texts), 2))
    vectors = rng.normal(size=(len(cues), 2)).astype(np.float32)
    band = np.zeros((len(cues), longest), np.float32)
    lattice.add_urn(band, text, alpha, total)
    lattice.add_gaussian(band, vectors, text.documents, 0.7)
    probability, moments = lattice.change_probability(band, text.documents, cues, lengths)
    for d, (first, stop) in enumerate(pairwise(text.documents)):

        @cache
        def likelihood(start, end, first=first, total=total[d]):
            words = text.words[text.starts[first + start] : text.starts[first + end]]
            own = vectors[first + start : first + end]
            return naive.urn(words, alpha, total) + naive.gaussian(own, 0.7)

        if first < stop:
            own = slice(first, stop)
            expected = naive.posterior(stop - first, likelihood, cues[own], *lengths[d], longest)
            assert probability[own] == pytest.approx(expected[0], abs=1e-5)
            assert moments[d] == pytest.approx(expected[1], abs=1e-4)


@given(documents.map(lambda texts: [text or [[]] for text in texts]), st.integers(0, 99))
def test_likeness_equals_the_cosine_of_fading_sums(texts, seed):
    text, rng = packed(texts), np.random.default_rng(seed)
    time = rng.uniform(0.05, 1, len(text.starts) - 1).cumsum()
    vectors, values = rng.normal(size=(len(time), 3)), rng.integers(0, 5, len(time))
    by_words = cohesion.likeness(text, cohesion.Uses.of(text).weights, time)
    by_vectors = cohesion.vector_likeness(vectors, text.documents, time)
    sums = cohesion.faded(values, time, text.documents)
    for sentences, span in zip(texts, pairwise(text.documents), strict=True):
        own = slice(*span)
        expected = naive.likeness(naive.tf_idf(sentences, 6), time[own])
        assert by_words[own] == pytest.approx(expected, abs=1e-9)
        assert by_vectors[own] == pytest.approx(naive.likeness(vectors[own], time[own]), abs=1e-6)
        faded = [naive.faded(values[own], time[own], at) for at in range(len(sentences))]
        assert pytest.approx(np.array(faded)) == sums[:, own].T


@pytest.mark.parametrize("drift", [0, 0.15])
def test_orderliness_is_the_z_score_among_shuffles_wherever_the_text_stands(drift):
    rng = np.random.default_rng(0)
    text = [(rng.integers(0, 20, 4) + int(drift * at)).tolist() for at in range(60)]
    first, _, last = cohesion.orderliness(packed([text, [[1], [2]], text]))
    assert first == last == pytest.approx(naive.orderliness(text, 30, rng), rel=0.25, abs=0.4)


@given(st.lists(st.lists(sentences, min_size=5, max_size=8), min_size=1, max_size=3))
def test_parting_equals_trying_every_order(texts):
    assert parting(packed(texts)) == pytest.approx([naive.parting(t) for t in texts], abs=1e-3)


def test_parting_reads_only_the_opening_of_a_long_text():
    text = [[at // 40, 9 + at % 7] for at in range(200)]
    whole, tiny, opening = parting(packed([text, text[:4], text[:OPENING]]))
    assert whole == opening > 10
    assert tiny == 0


@pytest.mark.parametrize("seed", range(4))
def test_relatedness_equals_counting_pairs(seed):
    rng = np.random.default_rng(seed)
    texts = [
        [(rng.zipf(1.3, rng.integers(0, 15)) % 200).tolist() for _ in range(n)]
        for n in (120, 0, 1, 12)
    ]
    assert relatedness(packed(texts)) == pytest.approx([naive.relatedness(t) for t in texts])


def test_vector_orderliness_is_a_z_score_among_shuffles():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(40, 20)) + rng.normal(size=(4, 20)).repeat(10, axis=0)
    vectors -= vectors.mean(axis=0)
    scores = [cohesion.vector_orderliness(rng.permutation(vectors)) for _ in range(500)]
    assert (np.mean(scores), np.std(scores)) == pytest.approx((0, 1), abs=0.15)
    assert cohesion.vector_orderliness(vectors) > 8


def test_types_are_averaged_over_windows():
    words, (types, once) = np.array([0, 0, 1, 2, 3, 4, 4, 4]), np.zeros((2, 2))
    count_types(words, np.array([0, 6, 8]), 3, np.zeros(5, np.int64), types, once)
    assert (types.tolist(), once.tolist()) == ([2.5, 1], [2, 0])


@pytest.mark.parametrize("seed", range(10))
def test_merging_equals_ward_from_scratch(seed):
    rng = np.random.default_rng(seed)
    parts = [rng.integers(0, 9, rng.integers(5, 40)).tolist() for _ in range(9)]
    stems = stems_of(rtm.Corpus.from_tokens([[str(word) for part in parts for word in part]]))
    edges = starts_of([len(part) for part in parts])
    for count in (0, 2, 5):
        assert merging.strongest(stems, edges, count).tolist() == naive.ward(parts, count)


@given(st.sets(st.integers(1, 39)))
def test_certain_changes_are_cut_exactly(changes):
    probability = np.isin(np.arange(40), list(changes)).astype(float)
    assert decoding.boundaries(probability).tolist() == sorted(changes)


def test_a_change_of_doubtful_place_is_cut_once():
    probability = np.zeros(60)
    probability[28:33] = 0.15, 0.2, 0.3, 0.2, 0.15
    assert decoding.boundaries(probability).tolist() == [30]


def test_an_unlikely_change_is_not_cut():
    probability = np.full(60, 0.005)
    probability[30] = 0.2
    assert not len(decoding.boundaries(probability))


def test_a_long_text_gets_nearly_as_many_cuts_as_it_is_expected_to_have_changes():
    probability = np.full(4000, 0.01)
    probability[::10] = 0.15
    assert 0.9 < len(decoding.boundaries(probability)) / probability.sum() <= 1


def test_without_evidence_further_cuts_are_even():
    assert decoding.refine(np.zeros(80), np.array([40]), 3).tolist() == [20, 40, 60]
