import tracemalloc

import numpy as np
import pytest
from scipy.special import beta

import filters
import rtm
from filters import exact, forward
from filters.contexts import Topics
from filters.memory import Constants
from filters.rates import rate_grid
from tests.naive import mean_shift as naive


def random_mixture(rng, size=3, n_words=4):
    weights, alphas = rng.dirichlet(np.ones(size)), rng.gamma(0.7, 1, (size, n_words)) + 0.02
    return weights, alphas, rtm.DirichletMixture.from_parameters(weights, alphas)


def twins(kind, rng, rate):
    weights, alphas, mixture = random_mixture(rng, size=1 if kind == "plain" else 3)
    if kind == "lda":
        topic_word = alphas / alphas.sum(axis=1, keepdims=True)
        lda = Topics(topic_word_=topic_word, alpha_=weights)
        return filters.MeanShift(lda, rate), naive.lda_context(weights, topic_word)
    if kind == "memory":
        model = filters.MeanShift(mixture, rate, memory=Constants(0.02, 0.6, 700, 200, 50))
        return model, naive.remembering_context(weights, alphas)
    context = filters.dirichlet(alphas[0]) if kind == "plain" else mixture
    return filters.MeanShift(context, rate), naive.mixture_context(weights, alphas)


@pytest.mark.parametrize("case", ["msm_mixture", "msm_slides"])
def test_equals_the_reference(reference, case):
    case = reference[case]
    mixture = rtm.DirichletMixture.from_parameters(case["weights"], case["alphas"])
    words = [case["vocabulary"].index(letter) for letter in case["text"]]
    result = filters.MeanShift(mixture, case["rate"]).exact(words)
    for name in ("log_predictive", "change", "smoothed", "log_likelihood"):
        np.testing.assert_allclose(getattr(result, name), case[name], atol=1e-12)
    assert result.pruned == 0


@pytest.mark.parametrize("kind", ["plain", "mixture", "lda", "memory"])
@pytest.mark.parametrize("rate", [0, 0.05, 0.4, 1, None])
@pytest.mark.parametrize("seed", range(3))
def test_equals_the_sum_over_every_segmentation(monkeypatch, kind, rate, seed):
    # Blocks and checkpoints end within even this short text.
    monkeypatch.setattr(forward, "BLOCK", 3)
    monkeypatch.setattr(exact, "CHECKPOINT_CELLS", 20)
    rng = np.random.default_rng(seed)
    model, context = twins(kind, rng, rate)
    words = rng.integers(-1, 4, 8).tolist()
    allowed = rng.random(8) < (1 if seed == 0 else 0.6)
    rates, weights = rate_grid(rate, allowed.mean())

    def prior(changes, chances):
        return weights @ (rates**changes * (1 - rates) ** (chances - changes))

    result = model.exact(words, allowed)
    expected = naive.by_enumeration(context, words, prior, allowed)
    np.testing.assert_allclose(
        (result.log_predictive, result.change, result.smoothed), expected, atol=1e-10
    )
    if rate is not None:
        paths, joint = naive.enumerate_paths(context, words, prior, allowed)
        found = (paths == np.isin(np.arange(8), result.boundaries)).all(axis=1)
        assert joint[found] == pytest.approx([joint.max()], rel=1e-9, abs=0)


def test_last_change_equals_the_sum_over_every_segmentation():
    model, context = twins("mixture", np.random.default_rng(0), 0.2)
    words = [0, 0, 1, -1, 3, 3, 2]
    for t, row in enumerate(model.last_change(words)):
        paths, joint = naive.enumerate_paths(
            context, words[: t + 1], lambda k, n: 0.2**k * 0.8 ** (n - k), [True] * 7
        )
        starts = (paths * np.arange(t + 1)).max(axis=1)
        np.testing.assert_allclose(row, np.bincount(starts, joint, 7) / joint.sum())


def test_the_grid_of_rates_stands_for_the_particles_beta_prior():
    model, context = twins("mixture", np.random.default_rng(0), None)
    words = [0, 0, 1, 0, 3, 3, 2, 3]
    expected = naive.by_enumeration(
        context, words, lambda k, n: beta(1 + k, 49 + n - k) / beta(1, 49), [True] * 8
    )
    np.testing.assert_allclose(model.exact(words).smoothed, expected[2], atol=1e-3)


def test_the_memory_equals_its_twin_past_its_window_of_recent_words():
    rng = np.random.default_rng(0)
    model, context = twins("memory", rng, 0)
    words = [*rng.integers(-1, 4, 260), 2]
    assert np.exp(model.exact(words).log_predictive[-1]) == pytest.approx(context(words, 0, 260))


@pytest.mark.parametrize(("max_starts", "tolerance"), [(None, 1e-9), (100, 1e-3)])
def test_a_longer_text_equals_the_sum_over_segments(monkeypatch, max_starts, tolerance):
    monkeypatch.setattr(exact, "CHECKPOINT_CELLS", 30_000)
    rng = np.random.default_rng(1)
    weights, alphas, mixture = random_mixture(rng, n_words=12)
    words, _ = naive.draw_text(rng, weights, alphas, 0.02, 450)
    result = filters.MeanShift(mixture, 0.02).exact(words, max_starts=max_starts)
    log_likelihood, smoothed, cuts = naive.by_segments(weights, alphas, words, 0.02)
    assert result.log_likelihood == pytest.approx(log_likelihood, abs=tolerance)
    np.testing.assert_allclose(result.smoothed, smoothed, atol=tolerance)
    assert result.boundaries.tolist() == cuts


def test_pruned_states_the_error():
    words = np.random.default_rng(0).integers(3, size=3000)
    model = filters.MeanShift(filters.dirichlet([1, 1, 1]), 0.002)
    whole, pruned = model.exact(words), model.exact(words, max_starts=40)
    assert whole.pruned == 0
    assert 0 < whole.log_likelihood - pruned.log_likelihood < pruned.pruned < 1
    assert np.abs(whole.smoothed - pruned.smoothed).max() < pruned.pruned


def test_a_component_comes_back_from_thousands_of_nats_behind():
    alphas = np.array([[1e6, 1e3], [1e3, 1e6]])
    words = [0] * 500 + [1] * 900
    model = filters.MeanShift(rtm.DirichletMixture.from_parameters([0.5, 0.5], alphas), 0)
    expected = naive.log_mixture([0.5, 0.5], alphas, words)
    assert model.exact(words).log_likelihood == pytest.approx(expected)
    assert model.filter(words, 1).log_likelihood == pytest.approx(expected)


def test_a_slight_change_late_in_a_long_steady_text_survives_pruning():
    rng = np.random.default_rng(0)
    words = np.concatenate([rng.random(15_000) < 0.5, rng.random(5000) < 0.56]).astype(int)
    result = filters.MeanShift(filters.dirichlet([1, 1]), 1e-5).exact(words, max_starts=64)
    assert result.boundaries == pytest.approx([15_000], abs=600)


def test_memory_grows_slowly_on_a_text_with_no_change(monkeypatch):
    monkeypatch.setattr(exact, "CHECKPOINT_CELLS", 500_000)
    model = filters.MeanShift(filters.dirichlet([1, 1, 1]))
    model.exact([0])
    tracemalloc.start()
    result = model.exact(np.zeros(60_000, int), max_starts=256)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25e6  # All predictions together take 150 MB.
    assert not len(result.boundaries)
    assert result.smoothed.sum() < 0.01


@pytest.mark.parametrize("rate", [0.03, None])
def test_probabilities_are_calibrated_on_text_from_the_model(rate):
    rng = np.random.default_rng(0)
    weights, alphas, mixture = random_mixture(rng, n_words=30)
    words, changed = naive.draw_text(rng, weights, alphas / 3, 0.03, 60_000)
    mixture = rtm.DirichletMixture.from_parameters(weights, alphas / 3)
    result = filters.MeanShift(mixture, rate).exact(words, max_starts=128)
    assert result.rate[-1] == pytest.approx(0.03, rel=0.2)
    for probabilities in (result.change, result.smoothed):
        bins = np.digitize(probabilities, [0.01, 0.05, 0.2, 0.5, 0.8])
        for chosen in (bins == index for index in range(6)):
            p = probabilities[chosen]
            slack = 0.05 * p.sum() if rate is None else 0  # The grid has no rate of 0.03.
            assert len(p) > 10
            assert abs(changed[chosen].sum() - p.sum()) < 3.5 * np.sqrt(p @ (1 - p)) + slack


def test_a_trained_mixture_has_a_memory_only_when_the_rate_is_learned():
    words = np.arange(200) // 7 % 5
    trained = rtm.DirichletMixture(2).fit(rtm.Corpus.from_tokens([words.astype(str).tolist()]))
    given = rtm.DirichletMixture.from_parameters(trained.weights_, trained.alphas_)

    def score(*arguments, **options):
        return pytest.approx(filters.MeanShift(*arguments, **options).exact(words).log_likelihood)

    assert score(trained, 0.1).expected == score(given, 0.1)
    assert score(trained, memory=False).expected == score(given)
    assert score(trained).expected == score(given, memory=True) != score(given).expected


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.exact(["a"]),
        lambda model: model.exact([0.5]),
        lambda model: model.filter([[0, 1]]),
        lambda model: model.exact([0, 1], allowed=[True]),
        lambda model: model.exact([0, 1], allowed=[0, 1]),
        lambda model: model.exact([0], max_starts=0),
        lambda model: model.filter([0], n_particles=0),
        lambda model: filters.MeanShift(filters.dirichlet([1]), rate=1.5),
        lambda model: filters.MeanShift(rtm.DirichletMixture()),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(rtm.InputError):
        call(filters.MeanShift(filters.dirichlet([1, 1])))
