"""Sizes, shares and prevalence count the same words."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import rtm
from rtm import explore
from rtm.explore.estimates import span_shares
from sample_corpora import CATALOGUE

FORMAT_1 = Path(__file__).parents[2] / "data" / "formats" / "1" / "model.rtm"


@pytest.fixture(scope="module", params=["lda", "themes", "paper", "format 1"])
def fitted(request):
    if request.param == "format 1":
        return rtm.load(FORMAT_1)
    corpus = rtm.prepare(CATALOGUE["interviews"].load())
    if request.param == "lda":
        return rtm.LDA(n_topics=5).fit(corpus)
    return rtm.RTM(n_topics=5, preset=request.param).fit(rtm.repair(corpus))


def test_sizes_are_the_shares_of_documents_and_of_passages_weighted_by_their_words(fitted):
    sizes, topics = explore.topic_table(fitted)["share of words"], list(range(fitted.n_topics_))
    for table in explore.document_shares(fitted), explore.passage_shares(fitted):
        words = table["modelled words"]
        assert words.sum() == round(fitted.topic_sizes_.sum())
        assert_allclose(words @ table[topics].fillna(0) / words.sum(), sizes, atol=1e-6)
    by_document = (
        explore.prevalence(fitted, "document")["share"].to_numpy().reshape(len(topics), -1)
    )
    assert_allclose(by_document.T, explore.document_shares(fitted)[topics], atol=1e-6)


def test_any_spans_share_is_the_mean_of_its_tokens_topics(fitted):
    corpus = fitted.corpus_
    cuts = np.random.default_rng(0).integers(5, corpus.n_tokens - 5, 8)
    starts = np.sort([*cuts, cuts[0], cuts[0] + 1, *corpus.passage_starts[1:3]])
    shares, words = span_shares(fitted, starts)
    sums = np.array([fitted.token_topics(*span).sum(axis=0) for span in pairwise(starts)])
    assert words.tolist() == sums.sum(axis=1).round().tolist()
    assert_allclose(shares * words[:, None], sums, atol=1e-3)


def test_a_long_phrase_weighs_as_many_words_as_it_has():
    rng = np.random.default_rng(0)
    formula = "royal harbour dredging commission annual report"
    crops = [f"crop{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    texts = [f"{formula}. " * 10 + ". ".join(rng.choice(crops, 60)) + "." for _ in range(12)]
    corpus = rtm.prepare([*texts, *[f"{formula}. " * 10] * 3, *[". ".join(crops)] * 3])
    model = rtm.RTM(n_topics=2).fit(rtm.repair(corpus))
    topic = model.topic_word_[:, corpus.word_index["dredging"]].argmax()
    assert explore.document_shares(model)[topic][:12].to_numpy() == pytest.approx(0.5, abs=0.05)


def test_a_topic_that_holds_no_word_has_no_share():
    model = rtm.LDA(n_topics=8, method="variational").fit(rtm.prepare(["wheat barn", "mast"] * 6))
    sizes = explore.topic_table(model)["share of words"]
    assert model.unused_.any()
    assert not sizes[model.unused_].any()
    assert sizes.sum() == pytest.approx(1)
