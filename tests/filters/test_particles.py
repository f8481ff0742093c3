import numpy as np
import pytest

import filters
import rtm
from filters import particles, swarm
from filters.contexts import Topics
from filters.history import RANK, History, earliest_since
from sample_corpora import CATALOGUE
from tests.naive import mean_shift as naive

RNG = np.random.default_rng(0)
WEIGHTS, ALPHAS = np.array([0.5, 0.3, 0.2]), RNG.gamma(0.5, 1, (3, 12)) + 0.02
WORDS, _ = naive.draw_text(RNG, WEIGHTS, ALPHAS, 0.03, 400)
WORDS[[0, 17, 18, 200]] = [99, -1, 12, -5]
KINDS = ["mixture", "memory", "lda"]


def model_of(kind, rate):
    if kind == "lda":
        topic_word = ALPHAS / ALPHAS.sum(axis=1, keepdims=True)
        return filters.MeanShift(Topics(topic_word_=topic_word, alpha_=WEIGHTS), rate)
    mixture = rtm.DirichletMixture.from_parameters(WEIGHTS, ALPHAS)
    return filters.MeanShift(mixture, rate, memory=kind == "memory")


@pytest.mark.parametrize("n_words", [1, 3, 40])
def test_links_count_a_word_since_any_position(n_words):
    words = np.random.default_rng(0).integers(n_words, size=500)
    history = History(np.ones(n_words, bool))
    for piece in np.split(words, [1, 7, 300]):
        history.extend(piece)
    links = history.links
    for start, t in np.sort(np.random.default_rng(1).integers(500, size=(300, 2))):
        counted = links[t, RANK] - links[earliest_since(links, t, start), RANK]
        assert counted == np.sum(words[start:t] == words[t])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("rate", [0.03, None])
def test_more_particles_come_closer_to_the_exact_filter(kind, rate):
    model = model_of(kind, rate)
    exact = model.exact(WORDS)
    runs = [model.filter(WORDS, n) for n in (5, 200, 20_000)]
    errors = [np.abs(run.log_predictive - exact.log_predictive).mean() for run in runs]
    assert errors[0] > 3 * errors[1] > 9 * errors[2]
    np.testing.assert_allclose(runs[2].change, exact.change, atol=0.02)
    np.testing.assert_allclose(runs[2].rate, exact.rate, rtol=0.1)


@pytest.mark.parametrize("n_particles", [3, 32])
def test_the_likelihood_is_right_on_average(n_particles):
    model, words = model_of("mixture", 0.05), WORDS[20:80]
    runs = [model.filter(words, n_particles, seed).log_likelihood for seed in range(1500)]
    assert np.exp(np.array(runs) - model.exact(words).log_likelihood).mean() == pytest.approx(
        1, abs=0.1
    )


@pytest.mark.parametrize("seed", range(5))
def test_resampling_equals_a_comb_over_the_particles_one_by_one(seed):
    rng = np.random.default_rng(seed)
    counts, weights = rng.integers(0, 4, 12), rng.gamma(0.4, 1, 12)
    size, uniform = int(counts.sum()), rng.random()
    table = swarm.new_swarm(12, size, 0.1)
    table[swarm.COUNT], table[swarm.WEIGHT] = counts, weights / (counts @ weights)
    teeth = (np.arange(size) + 1 - uniform) / size
    parents = np.searchsorted(np.cumsum(np.repeat(table[swarm.WEIGHT], counts)), teeth)
    swarm.resample(table, 12, size, 0, uniform)
    expected = np.bincount(np.repeat(np.arange(12), counts)[parents], minlength=12)
    assert table[swarm.COUNT].tolist() == expected.tolist()
    np.testing.assert_allclose(table[swarm.WEIGHT, expected > 0], 1 / size)


def test_a_thousand_particles_are_within_half_a_percent_on_real_text():
    corpus = rtm.prepare(CATALOGUE["sotu"].load()[-60:])
    mixture = rtm.DirichletMixture(20).fit(corpus.select([i for i in range(60) if i % 10]))
    words = np.concatenate([corpus.word_ids(i)[:1500] for i in range(0, 60, 10)])
    alone = filters.MeanShift(mixture, 0).exact(words).perplexity
    for memory in (False, True):
        model = filters.MeanShift(mixture, memory=memory)
        exact = model.exact(words, max_starts=1000).perplexity
        assert model.filter(words, 1000).perplexity == pytest.approx(exact, rel=0.005)
        assert exact < 0.9 * alone


@pytest.mark.parametrize("kind", KINDS)
def test_pieces_give_the_same_result_as_the_whole(kind):
    model = model_of(kind, None)
    whole, stream = model.filter(WORDS, 64, seed=3, trace=True), model.stream(64, seed=3)
    pieces = [stream.update(piece) for piece in np.split(WORDS, [0, 1, 2, 50, 50, 333])]
    for name in ("log_predictive", "change", "rate", "effective_size", "resampled", "known"):
        joined = np.concatenate([getattr(piece, name) for piece in pieces])
        np.testing.assert_array_equal(joined, getattr(whole, name))
    assert not np.array_equal(model.filter(WORDS, 64, seed=4).change, whole.change)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("rate", [0, 0.2, None])
def test_the_next_word_distribution_is_what_the_filter_then_scores(kind, rate):
    stream = model_of(kind, rate).stream(40, resample_below=0)
    for word in WORDS[:80]:
        predicted = stream.next_words()
        scored = stream.update([word])
        assert predicted.sum() == pytest.approx(1)
        assert np.exp(scored.log_predictive[0]) == pytest.approx(
            predicted[word] if 0 <= word < 12 else 1
        )


def test_the_trace_tells_one_consistent_story():
    result = model_of("mixture", None).filter(WORDS, 50, trace=True)
    trace = result.trace
    assert trace.positions.tolist() == list(range(400))
    np.testing.assert_allclose(1 / (trace.weights**2).sum(axis=1), result.effective_size)
    assert 5 < result.resampled.sum() < 200
    assert result.resampled[1:].tolist() == (result.effective_size[:-1] < 25).tolist()
    assert trace.resampled.tolist() == result.resampled.tolist()
    assert (trace.ancestors[~trace.resampled] == np.arange(50)).all()
    inherited = np.take_along_axis(trace.starts[:-1], trace.ancestors[1:], axis=1)
    assert ((trace.starts[1:] == inherited) | (trace.starts[1:] == trace.positions[1:, None])).all()


def test_a_long_trace_is_thinned_and_keeps_its_ancestry(monkeypatch):
    model = model_of("mixture", None)
    full = model.filter(WORDS, 50, trace=True).trace
    monkeypatch.setattr(particles, "TRACE_CELLS", 50 * 30)
    thin = model.filter(WORDS, 50, trace=True).trace
    assert len(thin.positions) <= 30
    assert thin.positions[-1] == 399
    np.testing.assert_array_equal(thin.weights, full.weights[thin.positions])
    for frame in range(1, len(thin.positions)):
        line = np.arange(50)
        for t in range(thin.positions[frame], thin.positions[frame - 1], -1):
            line = full.ancestors[t, line]
        assert thin.ancestors[frame].tolist() == line.tolist()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("rate", [0, 1, 1e-300, None])
@pytest.mark.parametrize("words", [[], [3], [3] * 700, [-1] * 40, WORDS])
def test_edge_cases_are_sensible(kind, rate, words):
    model = model_of(kind, rate)
    exact, run = model.exact(words), model.filter(words, 40, trace=True)
    for values in (exact.change, exact.smoothed, exact.rate, run.change, run.rate):
        assert values.shape == (len(words),)
        assert ((values >= 0) & (values <= 1 + 1e-12)).all()
    assert run.perplexity == pytest.approx(exact.perplexity, rel=0.2)
    if rate in (0, 1):
        np.testing.assert_allclose(run.log_predictive, exact.log_predictive, atol=1e-9)
        for values in (exact.change, exact.smoothed, run.change):
            np.testing.assert_allclose(values[1:], rate, atol=1e-9)
        assert len(exact.boundaries) == rate * max(len(words) - 1, 0)


def test_words_that_an_lda_does_not_model_are_unknown():
    corpus = rtm.prepare(["The cat and the dog chase the cat. The dog and a bird see a cat."] * 4)
    result = filters.MeanShift(rtm.LDA(n_topics=2).fit(corpus)).filter(corpus.kept.words)
    assert result.known.tolist() == (~corpus.is_stop[corpus.kept.words]).tolist()
    assert not result.known.all()
    assert np.isfinite(result.log_predictive).all()


@pytest.mark.parametrize("method", ["filter", "exact"])
def test_parameters_beyond_floating_point_are_refused(method):
    mixture = rtm.DirichletMixture.from_parameters([1, 1], np.full((2, 3), 1e200))
    with pytest.raises(rtm.InputError, match="too large or too small"):
        getattr(filters.MeanShift(mixture), method)([0, 1, 2] * 100)
