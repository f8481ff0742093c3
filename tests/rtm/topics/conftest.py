import numpy as np
import pytest

import rtm
from rtm.evaluation import TopicWords
from sample_corpora import CATALOGUE


@pytest.fixture(scope="session")
def plant():
    """Documents drawn from LDA, as tokens, and the topics that they were drawn from."""

    def plant(n_topics=5, n_documents=200, length=60, alpha=0.1, beta=0.05, seed=0):
        random = np.random.default_rng(seed)
        words = np.array([f"w{index}" for index in range(50 * n_topics)])
        topics = random.dirichlet(np.full(len(words), beta), n_topics)
        mixes = random.dirichlet(np.full(n_topics, alpha), n_documents)
        documents = [random.choice(words, length, p=mix @ topics).tolist() for mix in mixes]
        return documents, TopicWords(words.tolist(), topics)

    return plant


@pytest.fixture(scope="session")
def planted(plant):
    return rtm.repair(rtm.Corpus.from_tokens(plant()[0]), min_count=5)


@pytest.fixture(scope="session")
def speeches():
    """The last forty addresses, prepared by default."""
    return rtm.repair(rtm.prepare(CATALOGUE["sotu"].load()[-40:]))


@pytest.fixture(scope="session")
def themes(speeches):
    return rtm.RTM(n_topics=12).fit(speeches)


@pytest.fixture(scope="session")
def recent(speeches):
    """The last twenty addresses."""
    return rtm.prepare(speeches.corpus.documents[-20:])
