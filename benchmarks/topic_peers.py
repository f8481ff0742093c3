"""Other tools' LDA, and the texts that all the topic benchmarks share."""

from collections.abc import Callable, Iterator

import numpy as np

import rtm
from benchmarks.data import corpora, plain_words
from benchmarks.harness import Options
from rtm._core import threads
from rtm._core.arrays import Floats

_SHORTEST_PARAGRAPH = 20

Trainer = Callable[[], Callable[[], Floats]]
"""Trains, which is what is timed, and returns a way to get the (topics, words) matrix."""


def texts(options: Options) -> Iterator[tuple[str, list[str]]]:
    """Each corpus's documents. An address is too long to be one, so its paragraphs are."""
    for name, documents in corpora(options):
        found = [document.text for document in documents]
        if name == "sotu":
            lines = (line for text in found for line in text.splitlines())
            found = [line for line in lines if len(line.split()) >= _SHORTEST_PARAGRAPH]
        yield name, found


def all_words(documents: list[str]) -> rtm.Corpus:
    """As the paper prepares text: nothing is removed."""
    return rtm.Corpus.from_tokens(plain_words(text) for text in documents)


def prepared(documents: list[str]) -> rtm.Corpus:
    """Stop words set aside, words seen under five times removed, and documents kept whole."""
    return rtm.prepare(documents, rtm.Preparation(min_word_count=5, passage_length=0))


def tomotopy_lda(corpus: rtm.Corpus, n_topics: int) -> Trainer:
    """Gibbs sampling: 500 iterations on all cores."""
    import tomotopy

    documents = [[str(word) for word in words] for words in _documents(corpus)]

    def train() -> Callable[[], Floats]:
        model = tomotopy.LDAModel(k=n_topics, seed=1)
        for words in documents:
            model.add_doc(words)
        model.train(500, workers=threads.count())

        def topics() -> Floats:
            matrix = np.zeros((n_topics, len(corpus.vocabulary)))
            columns = [int(word) for word in model.used_vocabs]
            matrix[:, columns] = [model.get_topic_word_dist(k) for k in range(n_topics)]
            return matrix

        return topics

    return train


def gensim_lda(corpus: rtm.Corpus, n_topics: int) -> Trainer:
    """Online variational Bayes: five passes."""
    from gensim.models import LdaModel

    bags = [
        list(zip(*np.unique(words, return_counts=True), strict=True))
        for words in _documents(corpus)
    ]
    names = dict(enumerate(corpus.vocabulary))
    return lambda: (
        LdaModel(bags, n_topics, names, passes=5, eval_every=None, random_state=0).get_topics
    )


def scikit_learn_lda(corpus: rtm.Corpus, n_topics: int) -> Trainer:
    """Batch variational Bayes: its default ten iterations, on all cores."""
    from scipy.sparse import csr_array
    from sklearn.decomposition import LatentDirichletAllocation

    words, _, starts, _ = corpus.content
    shape = corpus.n_passages, len(corpus.vocabulary)
    counts = csr_array((np.ones(len(words)), words, starts), shape, copy=True)
    counts.sum_duplicates()

    def train() -> Callable[[], Floats]:
        model = LatentDirichletAllocation(n_topics, random_state=0, n_jobs=threads.count())
        weights = model.fit(counts).components_
        return lambda: weights / weights.sum(axis=1, keepdims=True)

    return train


def _documents(corpus: rtm.Corpus) -> list[list[int]]:
    found = (corpus.word_ids(document).tolist() for document in range(len(corpus)))
    return [words for words in found if words]
