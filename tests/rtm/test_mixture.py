import numpy as np
import pytest

import rtm
from rtm._core import lanes, threads
from rtm.mixture.expectation import Assignment, Expectation
from rtm.mixture.fitting import maximise
from rtm.mixture.means import smoothed_means
from rtm.mixture.passages import Passages, cut_passages
from tests.naive import mixture as naive


def planted(seed, size=4, n_words=120, n_documents=300, length=80, precision=40.0, parts=1):
    """Each document is `parts` passages, each from a component of its own."""
    rng = np.random.default_rng(seed)
    means = 0.98 * rng.dirichlet(np.full(n_words, 0.15), size) + 0.02 / n_words

    def passage():
        theta = rng.dirichlet(precision * means[rng.integers(size)])
        return [str(word) for word in rng.choice(n_words, length, p=theta)]

    documents = [[word for _ in range(parts) for word in passage()] for _ in range(n_documents)]
    corpus = rtm.Corpus.from_tokens(documents)
    return corpus, means[:, [int(word) for word in corpus.vocabulary]]


def worst_distance(model, means):
    """From a true mean to the nearest fitted one, in total variation."""
    fitted = model.alphas_ / model.alphas_.sum(axis=1, keepdims=True)
    return np.abs(means[:, None] - fitted).sum(axis=2).min(axis=1).max() / 2


@pytest.mark.parametrize(("seed", "size"), [(0, 1), (1, 3), (2, 5), (3, 18)])
def test_a_round_equals_its_naive_twin(seed, size):
    rng = np.random.default_rng(seed)
    texts = [rng.integers(9, size=rng.integers(1, 12)).astype(str).tolist() for _ in range(40)]
    passages = Passages.of(rtm.Corpus.from_tokens(texts), 100)
    words = np.split(passages.words, passages.starts[1:-1])
    assignment = Assignment.of(passages, rng.permutation(40) % size)
    assignment.fresh[:] = np.where(passages.repeats, rng.random(len(passages.words)), 1) * 0.9
    owners, fresh = (
        assignment.owner.copy(),
        np.split(assignment.fresh.copy(), passages.starts[1:-1]),
    )

    fitted = maximise(passages, assignment, lanes.table(9, size, np.float32), size)
    draws = naive.count_draws(words, owners, fresh, 9, size)
    np.testing.assert_allclose(fitted.draws[:, :size], draws, rtol=1e-5)
    for m in range(size):
        lengths = np.diff(passages.starts)[owners == m]
        expected = naive.expected_draws(fitted.precisions[m], lengths)
        assert expected == pytest.approx(draws[:, m].sum(), rel=1e-3)

    Expectation(passages, size).run(fitted, assignment)
    best, fits, shares = zip(*naive.expect(words, owners, fresh, *fitted[2:]), strict=True)
    assert assignment.owner.tolist() == list(best)
    np.testing.assert_allclose(assignment.fits, fits, rtol=1e-4)
    np.testing.assert_allclose(assignment.fresh, np.concatenate(shares), rtol=1e-4)


@pytest.mark.parametrize("strength", [0.25, 8.0])
def test_means_are_smoothed_as_much_as_the_lifts_call_for(strength):
    rng = np.random.default_rng(0)
    lifts = rng.gamma(strength, 1 / strength, (500, 40))
    draws = rng.poisson(3 * lifts).astype(np.float32)
    means = smoothed_means(draws, np.full(40, 1500.0), np.full(500, 1 / 500))
    posterior = (draws + strength).T
    np.testing.assert_allclose(means, posterior / posterior.sum(axis=1, keepdims=True))


@pytest.mark.parametrize("seed", range(4))
def test_planted_components_are_recovered(seed):
    corpus, means = planted(seed)
    model = rtm.DirichletMixture(n_components=4, seed=seed).fit(corpus)
    assert worst_distance(model, means) < 0.1
    np.testing.assert_allclose(model.alphas_.sum(axis=1), 40, rtol=0.25)
    np.testing.assert_allclose(model.weights_, 0.25, atol=0.08)
    for top in model.top_word_ids(3):
        assert means[:, top].sum(axis=1).max() > 0.1


def test_long_documents_are_cut_so_that_their_parts_can_differ():
    corpus, means = planted(0, n_documents=10, length=250, parts=30)
    assert worst_distance(rtm.DirichletMixture(4).fit(corpus), means) < 0.1
    assert worst_distance(rtm.DirichletMixture(4, stretch_length=10**6).fit(corpus), means) > 0.4


def test_cutting_keeps_every_word_and_every_end():
    corpus = rtm.Corpus.from_tokens([["a"] * n for n in (0, 3, 31, 0, 14, 0)])
    assert cut_passages(corpus, 10).tolist() == [0, 3, 13, 23, 34, 48]


@pytest.mark.parametrize("size", [None, 1, 20])
@pytest.mark.parametrize(
    "documents",
    [[list("abcababc")], [["a"]], [["a"] * 5000], [[], ["a"], ["b"], []], [list("abcdefghij")] * 9],
)
def test_any_text_gives_a_usable_model(documents, size):
    corpus = rtm.Corpus.from_tokens(documents)
    model = rtm.DirichletMixture(size).fit(corpus)
    assert model.alphas_.shape == (size or len(model.weights_), len(corpus.vocabulary))
    assert np.isfinite(model.alphas_).all()
    assert model.alphas_.min() > 0
    assert model.weights_.sum() == pytest.approx(1)


def test_threads_and_saving_change_nothing(monkeypatch, tmp_path):
    corpus, _ = planted(0, n_documents=1200)
    monkeypatch.setattr(threads, "count", lambda: 1)
    rtm.save(rtm.DirichletMixture(6).fit(corpus), tmp_path / "model")
    monkeypatch.setattr(threads, "count", lambda: 3)
    again = rtm.DirichletMixture(6).fit(corpus)
    np.testing.assert_array_equal(rtm.load(tmp_path / "model").alphas_, again.alphas_)


def test_no_words_is_refused():
    with pytest.raises(rtm.InputError, match="no words"):
        rtm.DirichletMixture().fit(rtm.Corpus.from_tokens([[]]))


@pytest.mark.parametrize(
    ("weights", "alphas"),
    [
        ([1, 1], [[1, 1]]),
        ([1], [[1, 0]]),
        ([0], [[1]]),
        ([1], [[np.nan]]),
        ([1], [["a"]]),
        ([], []),
    ],
)
def test_bad_parameters_are_refused(weights, alphas):
    with pytest.raises(rtm.InputError):
        rtm.DirichletMixture.from_parameters(weights, alphas)
