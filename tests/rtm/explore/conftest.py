import pytest

import rtm
from sample_corpora import CATALOGUE


@pytest.fixture(scope="session")
def model():
    return rtm.LDA(n_topics=6, n_starts=3).fit(rtm.prepare(CATALOGUE["planted"].load()))
