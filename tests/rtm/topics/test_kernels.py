"""Each kernel against the reference values or its naive twin."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import digamma

import rtm
from rtm._core import lanes
from rtm._core.arrays import starts_of
from rtm.progress import silent
from rtm.topics import shares
from rtm.topics.collapsed import Collapsed
from rtm.topics.dirichlet import Dirichlets
from rtm.topics.fitting import Fit, Stopping
from rtm.topics.folding import fold_in, proportions
from rtm.topics.guidance import BANNED
from rtm.topics.inside_outside import InsideOutside
from rtm.topics.merging import merge_losses, merge_plan
from rtm.topics.pairs import Blocks, count_pairs
from rtm.topics.priors import Priors
from rtm.topics.variational import Trees, fit_variational
from tests.naive import topic_models as naive

seeds = st.integers(0, 10_000)


def pairs_of(sequences, n_symbols):
    symbols = np.array([symbol for sequence in sequences for symbol in sequence], int)
    return count_pairs(symbols, starts_of([len(sequence) for sequence in sequences]), n_symbols)


def random_pairs(random, n_passages=6, n_symbols=9, longest=15):
    lengths = [longest, *random.integers(longest, size=n_passages - 1)]
    return pairs_of([random.integers(n_symbols, size=n) for n in lengths], n_symbols)


def test_one_e_step_equals_the_reference(reference):
    case = reference["rtm_tree"]
    theta, phi, left, right = (np.array(case[name]) for name in ("theta", "phi", "left", "right"))
    passes = InsideOutside(np.array(case["rules"]), n_words=3, n_topics=2)
    passes.inside[:3, :2] = phi.T
    roots, lefts, rights = (lanes.table(rows, 2) for rows in (1, 2, 2))

    passes.climb(left, right)
    blocks = Blocks(pairs_of([case["sequence"]], 5), np.arange(1))
    log_likelihood = passes.roots(blocks, lanes.padded(theta[None]), roots)
    passes.descend(left, right, lefts, rights)

    log_likelihood += passes.log_scales[case["sequence"]].sum()
    assert log_likelihood == pytest.approx(case["log_likelihood"], rel=1e-12)
    expected = case["expected_counts"]
    assert_allclose(roots[0, :2] * theta, expected["root"], rtol=1e-12)
    assert_allclose(passes.outside[:3, :2].T * phi, expected["word"], rtol=1e-12)
    assert_allclose(lefts[:, :2] * left, expected["left"], rtol=1e-12)
    assert_allclose(rights[:, :2] * right, expected["right"], rtol=1e-12)


@settings(max_examples=12)
@given(seeds, st.sampled_from([(1, 3), (2, 3), (3, 2), (9, 1)]))
def test_variational_bayes_equals_enumeration(seed, shape):
    n_topics, n_rules = shape
    random = np.random.default_rng(seed)
    rules = np.array([[0, 1], [2, 4], [4, 4]][:n_rules])
    sequences = [[4, 0], [], random.integers(4 + n_rules, size=3).tolist()]
    counts = [random.gamma(1, size=size) for size in ((3, n_topics), (n_topics, 4))]
    alpha, gamma = random.gamma(1, size=n_topics) + 0.05, random.random((n_topics, n_topics)) + 0.1
    trees = Trees(pairs_of(sequences, 4 + n_rules), rules, np.ones(4, bool), np.ones(4, int))

    start = Fit(counts[0], counts[1].T, Priors(alpha, 0.3), [])
    fit = fit_variational(trees, start, gamma, Stopping(3, 0, 3), silent)

    counts += [np.zeros_like(gamma)] * 2
    priors = [alpha, 0.3, gamma, gamma]
    expected, bounds = naive.variational_bayes(sequences, rules, counts, priors, 3)
    assert_allclose(fit.scores, bounds, rtol=1e-9)
    found = [fit.passage_counts, fit.word_counts.T, *fit.transition_counts]
    for ours, theirs in zip(found, expected, strict=True):
        assert_allclose(ours, theirs, atol=1e-9)


@given(seeds, st.integers(1, 20), st.floats(0.01, 100), st.floats(-3, 7))
def test_dirichlet_weights_equal_scipy_at_any_size(seed, n_topics, prior, magnitude):
    counts = np.random.default_rng(seed).gamma(0.5, 10**magnitude, (4, n_topics))
    flat = np.full((1, n_topics), prior)
    rows = Dirichlets(lanes.padded(counts), lanes.table(4, n_topics), flat)
    bound = rows.weigh()
    assert_allclose(rows.weights[:, :n_topics], naive.weights(counts + prior), rtol=1e-10)
    assert not rows.weights[:, n_topics:].any()
    expected = -naive.divergence(counts + prior, np.full_like(counts, prior))
    assert bound == pytest.approx(expected, abs=1e-9 + 1e-12 * (counts + prior).sum())


@given(st.lists(st.lists(st.integers(-1, 5), max_size=12), min_size=1, max_size=6))
def test_pairs_count_each_symbol_in_each_passage(sequences):
    pairs = pairs_of(sequences, 6)
    expected = Counter((d, s) for d, sequence in enumerate(sequences) for s in sequence if s >= 0)
    assert len(pairs) == len(expected)
    keys = zip(pairs.passages, pairs.symbols, strict=True)
    assert dict(zip(keys, pairs.counts, strict=True)) == expected


def test_blocks_hold_every_pair_and_a_diagonal_shares_no_row():
    random = np.random.default_rng(0)
    pairs = random_pairs(random, n_passages=5000, n_symbols=3000, longest=200)
    blocks = Blocks(pairs, random.permutation(5000))
    assert blocks.n_groups == 4

    def table(held):
        return np.sort((held.passages.astype(int) * 3000 + held.symbols) * 10 + held.counts)

    assert np.array_equal(table(blocks), table(pairs))
    assert sum(blocks.each(lambda block: block.stop - block.start)) == len(pairs)
    for shift in range(4):
        for column in (blocks.passages, blocks.symbols):
            rows = np.concatenate(blocks.diagonal(shift, lambda b, c=column: np.unique(c[b])))
            assert len(rows) == len(set(rows))


@settings(max_examples=25)
@given(seeds, st.sampled_from([1, 3, 16, 19, 100]), st.sampled_from([1.0, 2.5]))
def test_a_cvb0_sweep_equals_its_twin(seed, n_topics, step):
    random = np.random.default_rng(seed)
    state = Collapsed(random_pairs(random), n_topics, seed, np.uint16)
    priors = Priors(random.random(n_topics) + 0.2, 0.5)
    state.scatter(1.0)
    state.sweep(priors)
    blocks = state.blocks
    data = blocks.passages, blocks.symbols, blocks.counts.astype(float)
    before = state.shares[:, :n_topics] / 65535

    state.sweep(priors, step)

    after = state.shares[:, :n_topics] / 65535
    expected = naive.cvb0_sweep(*data, before, priors.alpha, 0.5, step, shares.BATCH)
    assert_allclose(after, expected, atol=1e-3)
    word_counts = np.zeros((9, n_topics))
    np.add.at(word_counts, blocks.symbols, after * blocks.counts[:, None])
    assert_allclose(state.word_counts[:, :n_topics], word_counts, atol=1e-4)
    targets = naive.cvb0_targets(*data, after, priors.alpha, 0.5, range(len(blocks)))
    others = state.pairs.passage_lengths[blocks.passages] - 1 + priors.alpha.sum()
    score = np.average(np.log(targets.sum(axis=1) / others), weights=blocks.counts)
    assert state.score(priors) == pytest.approx(score, abs=1e-4)


@settings(max_examples=25)
@given(seeds, st.sampled_from([2, 19]))
def test_a_guided_sweep_equals_its_twin(seed, n_topics):
    random = np.random.default_rng(seed)
    state = Collapsed(random_pairs(random), n_topics, seed, np.uint16)
    priors, guidance = Priors(random.random(n_topics) + 0.2, 0.5), 3 * random.random((9, n_topics))
    guidance[np.arange(5), random.integers(n_topics, size=5)] = BANNED
    state.scatter(1.0)
    state.guide(guidance)
    data = state.blocks.passages, state.blocks.symbols, state.blocks.counts.astype(float)
    before = state.shares[:, :n_topics] / 65535

    state.sweep(priors)

    expected = naive.cvb0_sweep(*data, before, priors.alpha, 0.5, 1, shares.BATCH, guidance)
    assert_allclose(state.shares[:, :n_topics] / 65535, expected, atol=1e-3)
    assert not state.own_word_counts()[guidance < 0].any()


@given(seeds)
def test_merge_losses_equal_the_fall_in_fit(seed):
    random = np.random.default_rng(seed)
    counts = random.uniform(0.5, 9, (5, 7, 4))
    by_passage, by_word = counts.sum(axis=1), counts.sum(axis=0)
    table = np.concatenate([by_passage, by_word]).astype(np.float32)
    losses = merge_losses(table, by_word.sum(axis=0))
    wanted = np.arange(len(losses)) == seed % len(losses)
    some = merge_losses(table, by_word.sum(axis=0), wanted)
    assert_allclose(some, np.where(wanted[:, None] | wanted, losses, 0), atol=1e-9)
    for i, j in zip(*np.triu_indices(4, 1), strict=True):
        assert losses[i, j] == pytest.approx(naive.merge_loss(by_passage, by_word, i, j), abs=0.01)


def test_the_halves_of_a_split_topic_are_merged():
    by_passage = np.array([[10, 0, 10, 0], [0, 20, 0, 0], [0, 0, 0, 20]], np.float32)
    by_word = np.array([[10, 0, 0, 0], [0, 0, 10, 0], [0, 20, 0, 0], [0, 0, 0, 20]], np.float32)
    assert merge_plan(by_passage, by_word, 3).tolist() == [0, 1, 0, 2]


def test_alike_topics_do_not_pile_up_past_the_most_members():
    counts = np.column_stack(
        [np.repeat([[9], [9], [0], [0]], 4, axis=1), [[0, 0]] * 2 + [[99, 0], [0, 99]]]
    )
    counts = counts.astype(np.float32)
    assert np.bincount(merge_plan(counts, counts, 3)).max() == 4
    assert np.bincount(merge_plan(counts, counts, 3, most_members=2)).max() == 2


@given(seeds, st.sampled_from([1, 3, 9]))
def test_folding_in_equals_its_twin(seed, n_topics):
    random = np.random.default_rng(seed)
    sequences = [random.integers(6, size=n) for n in (12, 0, 1)]
    likelihoods, alpha = random.random((6, n_topics)) ** 3 + 0.01, random.random(n_topics) + 0.5
    theta = proportions(fold_in(pairs_of(sequences, 6), likelihoods, alpha), alpha)
    assert_allclose(theta, [naive.fold_in(likelihoods[s], alpha) for s in sequences], atol=1e-3)


def test_a_step_on_alpha_equals_minkas_for_large_counts():
    counts = np.random.default_rng(0).uniform(40, 90, (30, 3)).astype(np.float32)
    alpha = np.array([0.5, 1.0, 2.0])
    priors = Priors(alpha, 0.01, learn_alpha=True)
    draws = alpha * (digamma(counts + alpha) - digamma(alpha)).sum(axis=0)
    chances = (digamma(counts.sum(axis=1) + alpha.sum()) - digamma(alpha.sum())).sum()
    assert_allclose(priors.next_alpha(counts), (draws + 2) / (chances + 20), rtol=1e-5)
    assert priors.next_beta(counts, counts.sum(axis=0), 30) == 0.01


def test_a_rule_of_ten_thousand_words_does_not_underflow():
    words = [f"w{index}" for index in range(10_000)]
    grammar = rtm.repair(rtm.Corpus.from_tokens([words, words, ["w1"]]), min_count=2)
    assert grammar.lengths.max() == 10_000
    model = rtm.RTM(3, preset="paper", max_iter=5).fit(grammar)
    assert np.isfinite(model.free_energy_).all()
    assert model.topic_sizes_.sum() == pytest.approx(20_001)
