import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import filters
import rtm
from filters.segmentation.places import find_places
from sample_corpora import CATALOGUE
from tests.naive import segmentation as naive


@given(st.lists(st.sampled_from("abcdefg"), max_size=60), st.integers(1, 6), st.integers(1, 4))
def test_scores_and_depths_equal_the_naive_ones(words, width, block):
    tiling = filters.text_tiling(rtm.Corpus.from_tokens([["z"], words]), 1, width, block)
    scores, depths = naive.text_tiling(words, width, block)
    assert tiling.similarity == pytest.approx(scores)
    assert tiling.depth == pytest.approx(depths, abs=1e-9)
    assert (tiling.edges[0], tiling.edges[-1]) == (1, 1 + len(words))


def test_it_needs_no_punctuation_or_paragraphs():
    rng = np.random.default_rng(0)
    text = " ".join(f"{part}{word}" for part in "xyz" for word in rng.integers(0, 20, 600))
    edges = filters.text_tiling(rtm.prepare([text])).edges
    assert all(np.abs(edges - join).min() <= 12 for join in (600, 1200))
    assert len(edges) < 12


def test_it_works_in_japanese():
    corpus = rtm.prepare(CATALOGUE["japanese"].load())
    subjects = np.flatnonzero(corpus.token_break == rtm.corpus.Break.PARAGRAPH)[1::2]
    cuts = filters.text_tiling(corpus).edges[1:-1]
    assert all(np.abs(cuts - start).min() <= 20 for start in subjects)


@pytest.mark.parametrize("text", ["", "word", "word " * 500, "the of and"])
def test_a_text_with_no_valley_is_one_segment(text):
    tiling = filters.text_tiling(rtm.prepare([text]))
    assert len(tiling.edges) == 2
    assert np.isfinite(tiling.depth).all()


def test_each_boundary_names_the_valley_that_it_came_from():
    corpus = rtm.prepare(CATALOGUE["bulletin"].load())
    tiling, places = filters.text_tiling(corpus), find_places(corpus, 0, corpus.n_tokens)
    gaps, cuts = tiling.gaps[tiling.valleys], tiling.edges[1:-1]
    assert len(cuts) > 2
    assert (tiling.depth[tiling.valleys] >= tiling.cutoff).all()
    assert np.abs(gaps - cuts).tolist() == [np.abs(places - gap).min() for gap in gaps]
