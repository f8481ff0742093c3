import numpy as np
import pytest
from scipy.sparse import csr_array

from filters.hidden_markov import chain, evidence, predicting
from filters.hidden_markov.units import CHANGES, FREE, STAYS, Units
from tests.naive import hidden_markov as naive


@pytest.mark.parametrize("seed", range(4))
def test_the_chain_sums_every_path(seed):
    rng = np.random.default_rng(seed)
    first, transitions = rng.dirichlet(np.ones(3)), rng.dirichlet(np.ones(3), 3)
    hazards, runs, kinds = rng.uniform(0.1, 0.9, (2, 3)), np.array([0, 6, 7, 11]), [0, 1, 1]
    likelihood, cues = rng.uniform(0.1, 2, (11, 3)).astype(np.float32), rng.normal(size=11)
    given = rng.choice([FREE, FREE, FREE, CHANGES, STAYS], 11) * (seed % 2)
    found = chain.infer(
        chain.Chain(first, transitions, hazards), likelihood, runs, np.array(kinds), cues, given
    )
    all_moves = np.zeros((3, 3))
    for run, kind in enumerate(kinds):
        own = slice(*runs[run : run + 2])
        known = [{FREE: None, CHANGES: True, STAYS: False}[each] for each in given[own]]
        shares, change, moves, total = naive.chain(
            first, transitions, hazards[kind], likelihood[own].astype(float), cues[own], known
        )
        assert found.subjects[own] == pytest.approx(shares, abs=1e-6)
        assert found.change[own] == pytest.approx(change, abs=1e-6)
        assert found.log_likelihood[run] == pytest.approx(total, abs=1e-6)
        all_moves += moves
    assert found.moves == pytest.approx(all_moves, abs=1e-6)
    assert found.ended.sum() == pytest.approx(found.change.sum())
    assert found.reached.sum(axis=1) == pytest.approx([5, 3])


@pytest.mark.parametrize("n_topics", [0, 3])
def test_prediction_sums_every_path(n_topics):
    rng = np.random.default_rng(n_topics)
    first, transitions = rng.dirichlet(np.ones(2)), rng.dirichlet(np.ones(2), 2)
    alphas = rng.uniform(0.1, 2, (2, n_topics or 4))
    topics = rng.dirichlet(np.ones(4), n_topics).T.copy() if n_topics else np.zeros((0, 0))
    words, allowed = [0, 1, 0, 3, 3, 0, 2], [True, False, True, True, False, True, True]

    def segment(own, k):
        return naive.topic_mix(own, alphas[k], topics) if n_topics else naive.urn(own, alphas[k])

    contexts = predicting.Contexts(first, transitions, 0.3, alphas, topics)
    chances = predicting.predict(contexts, np.array(words), np.array(allowed))
    for n in range(1, len(words) + 1):
        wanted = naive.likelihood(words[:n], allowed[:n], first, transitions, 0.3, segment)
        assert chances[:n].prod() == pytest.approx(wanted)

    def last(word):
        text = np.array([*words[:-1], word])
        pruned = predicting.predict(contexts, text, np.array(allowed), most=2)
        return predicting.with_memory(text, pruned, np.full(len(text), 0.25))[-1]

    assert sum(map(last, range(4))) == pytest.approx(1)


def test_the_memory_is_that_of_its_twin():
    rng = np.random.default_rng(0)
    words, chances = rng.integers(0, 9, 40), rng.uniform(0.01, 0.3, (2, 40))
    wanted = naive.with_memory(words.tolist(), *chances, (15, 100), 0.6, [0.3, 0.3, 0.3, 1.5, 15])
    assert predicting.with_memory(words, *chances) == pytest.approx(wanted)


def test_a_run_is_left_out_of_its_own_counts():
    rng = np.random.default_rng(0)
    bags, runs = rng.poisson(0.7, (9, 12)).astype(np.float32), np.array([0, 3, 4, 9])
    shares, ones = rng.dirichlet(np.ones(3), 9).astype(np.float32), np.ones(9, np.float32)
    units = Units(np.arange(9), runs, csr_array(bags), None, None, ones, None, None, None)
    wanted = naive.log_lifts(bags, runs, shares, evidence.LIFT_PRIOR)
    wanted /= np.sqrt(1 + bags.sum(axis=1) / evidence.INDEPENDENT_TERMS)[:, None]
    assert evidence.weigh(units, evidence.count(units, shares), shares) == pytest.approx(
        wanted, abs=1e-4
    )
