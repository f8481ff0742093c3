"""LDA against tomotopy, gensim and scikit-learn, and an iteration of RTM against one of an HMM."""

import logging
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

import rtm
from benchmarks import topic_peers
from benchmarks.data import records
from benchmarks.harness import Options, Ratio, timed
from rtm._core.arrays import Floats, starts_of
from rtm.topics.folding import fold_in, proportions
from rtm.topics.pairs import Pairs, count_pairs

_TOPICS = 50
_RTM_ITERATIONS = 30
_TURNS = 30
_LDA_JOBS = "One LDA run, 50 topics", "The default LDA, 50 topics"
_LDA_PEERS = (
    ("tomotopy, 500 iterations", topic_peers.tomotopy_lda, (40, 8)),
    ("gensim, 5 passes", topic_peers.gensim_lda, (None, None)),
    ("scikit-learn, default", topic_peers.scikit_learn_lda, (None, None)),
)


def ratios(options: Options) -> Iterator[Ratio]:
    for name, documents in _shapes(options):
        yield from _lda(name, topic_peers.prepared(documents))
        yield _rtm(name, topic_peers.all_words(documents))


def _shapes(options: Options) -> Iterator[tuple[str, list[str]]]:
    """The addresses, and whatever else the data folder can give: long, spoken and short texts."""
    yield from topic_peers.texts(replace(options, data=None))
    if (folder := options.data) is None:
        return
    yield from topic_peers.texts(options)
    articles = records(folder, "segments-wiki300")
    yield "articles", [" ".join(section) for one in articles for section in one["segments"]]
    turns = [text for meeting in records(folder, "meetings") for _, text in meeting["turns"]]
    yield "meetings", [" ".join(turns[at : at + _TURNS]) for at in range(0, len(turns), _TURNS)]
    short = (records(folder, f"labelled-{name}") for name in ("banking", "assistant", "titles"))
    yield "short texts", [one["text"] for found in short for one in found]


def _lda(name: str, whole: rtm.Corpus) -> Iterator[Ratio]:
    """Every tenth document is held out. Its even words fix θ, and its odd words are scored."""
    documents = [[whole.vocabulary[w] for w in whole.word_ids(d)] for d in range(len(whole))]
    corpus = rtm.Corpus.from_tokens(words for d, words in enumerate(documents) if d % 10)
    held = corpus.encode(documents[::10])
    even, odd = _alternate_words(held, 0), _alternate_words(held, 1)

    def perplexity(topic_word: Floats) -> float:
        alpha = np.full(_TOPICS, 0.1)
        theta = proportions(fold_in(even, topic_word.T, alpha), alpha)
        chances = (theta[odd.passages] * topic_word.T[odd.symbols]).sum(axis=1)
        return float(np.exp(-np.average(np.log(chances), weights=odd.counts)))

    one = timed(lambda: rtm.LDA(_TOPICS, n_starts=1, short_texts=False).fit(corpus))
    default = timed(lambda: rtm.LDA(_TOPICS).fit(corpus))
    for peer, trainer, targets in _LDA_PEERS:
        theirs = timed(trainer(corpus, _TOPICS), repeats=1)
        other = perplexity(theirs.result())
        for job, ours, target in zip(_LDA_JOBS, (one, default), targets, strict=True):
            note = f"perplexity {perplexity(ours.result.topic_word_):,.0f} against {other:,.0f}"
            yield Ratio(job, name, peer, ours.seconds, theirs.seconds, target, note)


def _alternate_words(corpus: rtm.Corpus, first: int) -> Pairs:
    parts = [corpus.word_ids(document)[first::2] for document in range(len(corpus))]
    starts = starts_of([len(part) for part in parts])
    return count_pairs(np.concatenate(parts), starts, len(corpus.vocabulary))


def _rtm(name: str, corpus: rtm.Corpus) -> Ratio:
    """Each side's time includes its set-up; hmmlearn runs in its faster, scaled mode."""
    from hmmlearn.hmm import CategoricalHMM

    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    grammar = rtm.repair(corpus, min_count=10)
    model = rtm.RTM(_TOPICS, preset="paper", max_iter=_RTM_ITERATIONS, tolerance=0)
    ours = timed(lambda: model.fit(grammar)).seconds / _RTM_ITERATIONS
    lengths = np.diff(corpus.document_starts)
    hmm = CategoricalHMM(_TOPICS, n_iter=2, tol=-np.inf, implementation="scaling", random_state=0)
    theirs = timed(lambda: hmm.fit(corpus.token_word[:, None], lengths[lengths > 0]), repeats=1)
    job = "One RTM iteration, 50 topics"
    return Ratio(job, name, "hmmlearn, 50 states", ours, theirs.seconds / hmm.monitor_.iter, 300)
