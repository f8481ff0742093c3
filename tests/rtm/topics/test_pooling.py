"""Pooled runs: topics that come back, whatever the seed or the order of the texts."""

import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

import rtm
from rtm.evaluation import match_topics
from rtm.evaluation.quality import mean_npmi
from rtm.topics.consensus import consensus
from rtm.topics.steering import Split
from tests.rtm.topics.measures import fitted


def test_pooled_topics_come_back_and_fit_no_worse_than_one_runs(speeches):
    corpus = speeches.corpus
    training, held = corpus.select(np.arange(40) % 8 > 0), corpus.select(range(0, 40, 8))

    def measures(n_starts):
        one, other = (rtm.LDA(15, n_starts=n_starts, seed=seed).fit(training) for seed in (0, 1))
        again = match_topics(one, other).similarity.mean()
        return np.array([again, one.score(held), mean_npmi(one.top_word_ids(), training)])

    pooled = measures(None)
    assert pooled[0] > 0.85
    assert (pooled > measures(1)).all()


@pytest.mark.parametrize("n_starts", [1, None])
@pytest.mark.parametrize("kind", [rtm.LDA, rtm.RTM])
def test_the_order_of_the_documents_changes_nothing(recent, kind, n_starts):
    order = np.random.default_rng(0).permutation(len(recent))
    shuffled = rtm.prepare([recent.documents[index] for index in order])
    one, other = (
        fitted(kind(6, n_starts=n_starts), corpus).steer(Split(topic=0))
        for corpus in (recent, shuffled)
    )
    words = [shuffled.word_index[word] for word in recent.vocabulary]
    assert_allclose(one.topic_word_, other.topic_word_[:, words], atol=1e-7)
    assert_allclose(one.doc_topic_[order], other.doc_topic_, atol=1e-5)
    assert one._lists() == other._lists()


def test_planted_topics_are_firm_and_spare_ones_are_not(plant):
    documents, truth = plant()
    assert rtm.LDA(5).fit(documents).firmness_.tolist() == [1] * 5
    noise = np.random.default_rng(0).integers(500, size=(200, 20)).astype(str).tolist()
    model = rtm.LDA(12).fit(documents + noise)
    planted = match_topics(truth, model).partners
    assert model.firmness_[planted].min() > 0.9
    assert np.delete(model.firmness_, planted).mean() < 0.5


def test_one_run_and_the_papers_method_pool_nothing(planted):
    for model in rtm.RTM(3, n_starts=1), rtm.RTM(3, preset="paper", max_iter=3):
        assert (model.fit(planted).firmness_, model.n_runs_, model.settings.n_runs) == (None, 1, 1)
        assert_allclose(model.run_shares(), model.doc_topic_[None], rtol=1e-6)


def test_each_runs_shares_are_its_own_and_lie_around_the_models(themes):
    shares = themes.run_shares()
    assert shares.shape == (24, 40, 12)
    assert_allclose(shares.sum(axis=2), 1, rtol=1e-5)
    assert shares.std(axis=0).mean() > 0.003
    assert np.corrcoef(shares.mean(axis=0).ravel(), themes.doc_topic_.ravel())[0, 1] > 0.9


def test_runs_give_the_same_result_wherever_and_however_many_at_once(planted, monkeypatch):
    class Elsewhere:
        n_tasks = 0

        def map(self, function, shared, tasks, progress):
            self.n_tasks += len(tasks)
            function, shared = pickle.loads(pickle.dumps((function, shared)))
            return [function(shared, task) for task in tasks[::-1]][::-1]

    elsewhere, here = Elsewhere(), rtm.RTM(7).fit(planted).word_counts_
    assert_array_equal(rtm.RTM(7).fit(planted, executor=elsewhere).word_counts_, here)
    assert elsewhere.n_tasks > 8
    monkeypatch.setattr("rtm.topics.pooling._LEAST_BYTES_AT_ONCE", 0)
    assert_array_equal(rtm.RTM(7).fit(planted).word_counts_, here)


def test_the_consensus_joins_halves_and_averages_away_what_one_run_found():
    a, b, c, stray = np.kron(np.eye(4), np.full(4, 10.0))
    halves = [a * np.tile([0.7, 0.3], 8), a * np.tile([0.3, 0.7], 8)]
    runs = np.array([*halves, b, c, c, a, stray / 10, b, b, *halves, c])
    topics = consensus(csr_array(runs), 3, 3)
    assert_allclose(topics[topics.argmax(axis=1).argsort()], [a, b, c], atol=0.34)


@pytest.mark.parametrize("options", [{}, {"n_starts": 1}, {"keywords": {"Tax": ["tax"]}}])
def test_memory_needed_covers_the_peak(speeches, options):
    model = rtm.LDA(30, **options)
    needed = model.fit(speeches.corpus).memory_needed(speeches.corpus)
    tracemalloc.start()
    model.fit(speeches.corpus)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert needed / 4 < peak < needed
