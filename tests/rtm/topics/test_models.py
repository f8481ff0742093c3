"""LDA and RTM through their public names."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import rtm
from rtm.evaluation import match_topics
from tests.naive import topic_models as naive
from tests.naive.trees import posterior

KINDS = ["cvb0", "variational", "themes", "paper"]


def fit(kind, grammar, n_topics=None, progress=lambda done: None, **options):
    if kind in ("themes", "paper"):
        return rtm.RTM(n_topics, preset=kind, **options).fit(grammar, progress=progress)
    return rtm.LDA(n_topics, method=kind, **options).fit(grammar.corpus, progress=progress)


def grammar_of(documents):
    return rtm.repair(rtm.Corpus.from_tokens(documents))


def assert_distributions(*tables):
    for table in tables:
        assert (table >= 0).all()
        assert_allclose(table.sum(axis=1), 1)


def test_rtm_with_no_rules_is_variational_lda(speeches):
    corpus, options = speeches.corpus, {"n_topics": 6, "seed": 3, "max_iter": 15}
    model = rtm.RTM(preset="paper", **options).fit(rtm.repair(corpus, max_rules=0))
    lda = rtm.LDA(method="variational", keep_stop_words=True, **options).fit(corpus)
    assert_array_equal(model.topic_word_, lda.topic_word_)
    assert_array_equal(model.doc_topic_, lda.doc_topic_)
    assert model.free_energy_[-1] == lda.score_


@pytest.mark.parametrize("preset", ["themes", "paper"])
def test_free_energy_never_falls_on_real_text(speeches, preset):
    energy = fit(preset, speeches, 10, max_iter=80, tolerance=0).free_energy_
    assert len(energy) == 80
    assert (np.diff(energy) > 0).all()


@settings(max_examples=60)
@given(
    st.lists(st.text("abcd", max_size=30), min_size=1, max_size=5).filter(any),
    st.sampled_from(["themes", "paper"]),
    st.integers(1, 12),
    st.sampled_from([None, 1e-4, 0.05, 20.0]),
)
def test_free_energy_never_falls_on_any_text(texts, preset, n_topics, prior):
    priors = {"alpha": prior, "beta": prior, "gamma": prior}
    model = fit(preset, grammar_of(map(list, texts)), n_topics, max_iter=25, tolerance=0, **priors)
    assert (np.diff(model.free_energy_) > -1e-8).all()
    assert_distributions(model.topic_word_, model.doc_topic_, model.left_, model.right_)
    assert model.topic_sizes_.sum() == pytest.approx(sum(map(len, texts)), rel=1e-5)


_DIGEST = """
import hashlib, numpy as np, rtm
words = np.random.default_rng(0).zipf(1.2, (3000, 100)) % 5000
grammar = rtm.repair(rtm.Corpus.from_tokens(words.astype(str).tolist()))
digest = hashlib.sha256()
for preset in ("themes", "paper"):
    model = rtm.RTM(20, preset=preset, max_iter=5, seed=7).fit(grammar)
    for table in (model.topic_word_, model.doc_topic_, model.left_, model.free_energy_):
        digest.update(table.tobytes())
print(digest.hexdigest(), model.top_phrases(2))
"""


def test_results_are_the_same_in_a_new_process_and_on_any_number_of_threads():
    def digest(threads):
        environment = {**os.environ, "RTM_THREADS": threads, "PYTHONHASHSEED": threads}
        return subprocess.check_output([sys.executable, "-c", _DIGEST], env=environment)

    assert digest("1") == digest("5")


@pytest.mark.parametrize("kind", KINDS)
def test_the_seed_decides_the_result(planted, kind):
    first, again, other = (fit(kind, planted, 8, seed=seed).topic_word_ for seed in (1, 1, 2))
    assert_array_equal(first, again)
    assert not np.allclose(first, other)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("n_topics", [3, 12])
def test_planted_topics_are_recovered(plant, n_topics, seed):
    documents, truth = plant(n_topics, 50 * n_topics, seed=seed)
    model = rtm.RTM(n_topics, seed=seed).fit(grammar_of(documents))
    assert match_topics(truth, model).similarity.min() > 0.95


def test_the_coarse_shares_of_a_huge_text_recover_them_too(plant, monkeypatch):
    documents, truth = plant(12, 600)
    corpus = rtm.Corpus.from_tokens(documents)
    fine = rtm.LDA(12, n_starts=1).memory_needed(corpus)
    monkeypatch.setattr("rtm.topics.collapsed._MOST_FINE_SHARES", 0)
    model = rtm.LDA(12).fit(corpus)
    assert rtm.LDA(12, n_starts=1).memory_needed(corpus) < fine
    assert match_topics(truth, model).similarity.min() > 0.95
    assert model.topic_sizes_.sum() == pytest.approx(corpus.n_tokens)


@pytest.mark.parametrize(("alpha", "beta"), [(0.05, 0.03), (0.4, 0.15)])
def test_priors_are_learned_unless_given(plant, alpha, beta):
    corpus = rtm.Corpus.from_tokens(plant(6, 600, 100, alpha, beta)[0])
    learned = rtm.LDA(6).fit(corpus)
    assert learned.alpha_.mean() == pytest.approx(alpha, rel=0.35)
    assert beta / 2 < learned.beta_ < beta * 2.5
    fixed = rtm.LDA(6, alpha=0.7, beta=0.2).fit(corpus)
    assert (fixed.alpha_.tolist(), fixed.beta_) == ([0.7] * 6, 0.2)


@pytest.mark.parametrize("kind", KINDS)
def test_training_stops_at_convergence_or_at_the_limit(planted, kind):
    assert fit(kind, planted, 5).n_iter_ < 300
    assert [fit(kind, planted, 5, max_iter=n, tolerance=0).n_iter_ for n in (1, 40)] == [1, 40]


@pytest.mark.parametrize("kind", ["cvb0", "variational", "paper"])
def test_starts_that_are_not_pooled_keep_the_best(planted, kind):
    scores = [fit(kind, planted, 9, seed=seed, n_starts=1).score_ for seed in (4, 5, 6)]
    assert len(set(scores)) == 3
    best = fit(kind, planted, 9, seed=4, n_starts=3, pooled=kind != "cvb0")
    assert best.score_ == max(scores)


@pytest.mark.parametrize("kind", KINDS)
def test_progress_only_rises_and_can_cancel(planted, kind):
    seen = []
    fit(kind, planted, 5, seen.append, n_starts=2)
    assert len(seen) > 20
    assert (np.diff([0, *seen, 1]) > -1e-12).all()

    def cancel(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(kind, planted, 5, cancel)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "documents",
    [
        [["a"]],
        [[], ["a", "b", "a"], []],
        [["a"] * 100_000],
        [list("abcabd") * 20_000, ["e"], [], ["a", "f"]],
        [[f"w{index % 7}"] for index in range(3000)],
    ],
    ids=["one word", "empty documents", "one word repeated", "one long", "tiny documents"],
)
def test_awkward_shapes_give_distributions_and_unused_topics(kind, documents):
    model = fit(kind, grammar_of(documents), 40)
    assert_distributions(model.topic_word_, model.doc_topic_, model.transform([["a"], []]))
    assert model.doc_topic_.shape == (len(documents), 40)
    assert 0 < np.count_nonzero(~model.unused_) < 40
    assert [bool(words) for words in model.top_words()] == (~model.unused_).tolist()


@pytest.mark.parametrize("kind", KINDS)
def test_new_text_gets_the_topics_of_like_text_and_unknown_words_are_ignored(plant, planted, kind):
    documents = plant()[0]
    model = fit(kind, planted, 5)
    theta = model.transform(documents)
    assert np.abs(theta - model.doc_topic_).sum(axis=1).mean() < 0.1
    assert_allclose(model.transform([[*documents[3], "never-seen"]])[0], theta[3])
    assert_allclose(model.transform([["never-seen"]])[0], model.alpha_ / model.alpha_.sum())


def test_new_prose_is_prepared_like_the_training_text(themes):
    texts = ["We must defeat the TERRORISTS in Iraq.", "Health insurance for seniors on Medicare."]
    war, health = themes.transform(texts).argmax(axis=1)
    assert "iraq" in themes.top_words(20)[war]
    assert "health" in themes.top_words(20)[health]


def test_themes_keep_the_numbers_of_the_lda_that_they_start_from(speeches, themes):
    lda = rtm.LDA(**dict(themes.settings.start_settings())).fit(speeches.corpus)
    assert_array_equal(rtm.RTM(12).fit(speeches, lda).topic_word_, themes.topic_word_)
    assert match_topics(lda, themes).partners.tolist() == list(range(12))


def test_a_document_pools_its_passages(themes):
    corpus = themes.corpus_
    counts = themes.passage_counts_[corpus.passage_document == 3].sum(axis=0) + themes.alpha_
    assert themes.doc_topic_.shape == (40, 12)
    assert_allclose(themes.doc_topic_[3], counts / counts.sum(), rtol=1e-5)


def test_token_topics_are_the_leaves_of_the_trees():
    texts = ["The cat of the house sat in 1948. The cat of the house ran.", "A dog ran. A dog sat."]
    grammar = rtm.repair(rtm.prepare(texts))
    corpus, model = grammar.corpus, rtm.RTM(2).fit(grammar)
    expected = np.zeros((corpus.n_tokens, 2))
    for root, (symbol, first) in enumerate(zip(grammar.symbols, grammar.positions, strict=True)):
        passage = np.searchsorted(grammar.passage_starts, root, "right") - 1
        parameters = model.passage_topic_[passage], model.emissions_, model.left_, model.right_
        symbols, marginals, _ = posterior(symbol, grammar.rules, *parameters)
        assert_allclose(model.tree(symbol, passage).probabilities, marginals, atol=1e-9)
        leaves = marginals[np.array(symbols) < grammar.n_words]
        expected[corpus.kept.tokens[first : first + len(leaves)]] = leaves
    expected[np.setdiff1d(range(corpus.n_tokens), corpus.content.tokens)] = 0
    assert_allclose(model.token_topics(0, corpus.n_tokens), expected, atol=1e-6)
    assert_allclose(model.topics_at([4, 6, 11]), expected[[4, 6, 11]], atol=1e-6)


def test_lda_token_topics_weigh_the_passage_and_the_word(speeches):
    corpus, model = speeches.corpus, rtm.LDA(4).fit(speeches.corpus)
    position = corpus.content.passage_starts[7]
    token, word = corpus.content.tokens[position], corpus.content.words[position]
    joint = model.passage_topic_[7] * model.topic_word_[:, word]
    assert_allclose(model.topics_at([token])[0], joint / joint.sum(), atol=1e-6)
    assert np.count_nonzero(model.token_topics(0, token).sum(axis=1)) == position


def test_inside_probabilities_equal_the_recursion(planted):
    model = fit("paper", planted, 3)
    inside, log_scales = model.inside()
    for symbol in range(planted.n_words - 1, planted.n_symbols, 7):
        expected = naive.inside(symbol, planted.rules, model.topic_word_, model.left_, model.right_)
        assert_allclose(inside[symbol] * np.exp(log_scales[symbol]), expected, rtol=1e-9)


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_model_works_as_before(plant, planted, kind, tmp_path):
    model, new = fit(kind, planted, 5), plant(seed=1)[0][:3]
    rtm.save(model, tmp_path / "model")
    loaded = rtm.load(tmp_path / "model")
    assert loaded.top_words() == model.top_words()
    assert_array_equal(loaded.transform(new), model.transform(new))


def test_fitting_again_forgets_the_last_text(planted):
    model = rtm.LDA(2)
    assert model.fit(planted.corpus).top_words()
    assert model.fit(rtm.Corpus.from_tokens([["x"]])).top_words() == [["x"], []]


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda g: rtm.LDA(0), "n_topics"),
        (lambda g: rtm.RTM(preset="best"), "preset"),
        (lambda g: rtm.LDA().fit(g), "needs a Corpus"),
        (lambda g: rtm.RTM().fit(g.corpus), "needs a Grammar"),
        (lambda g: rtm.LDA().fit(rtm.Corpus.from_tokens([[]])), "no words"),
        (lambda g: rtm.RTM().fit(g, start=g), "from a fitted LDA or RTM"),
        (lambda g: rtm.RTM().fit(g, rtm.LDA().fit([["x"]])), "share no word"),
        (lambda g: rtm.RTM(preset="paper").fit(g, rtm.LDA().fit(g.corpus)), "at random"),
    ],
)
def test_misuse_names_its_cause(planted, attempt, cause):
    with pytest.raises(rtm.InputError, match=cause):
        attempt(planted)
