"""Are the default topics as coherent as those of a long Gibbs run?"""

from collections.abc import Iterator

import numpy as np

import rtm
from benchmarks import topic_peers
from benchmarks.harness import Options, print_table
from rtm._core.arrays import Floats
from rtm.evaluation.quality import mean_npmi

_SEEDS = 3


def report(options: Options) -> None:
    header = ("Data", "Topics", "RTM, as listed", "RTM, by count alone", "tomotopy, by count")
    title = f"NPMI of ten top words (RTM: mean and range of {_SEEDS} seeds)"
    print_table(title, header, _rows(options))


def _rows(options: Options) -> Iterator[tuple[str | int, ...]]:
    for name, documents in topic_peers.texts(options):
        corpus = topic_peers.prepared(documents)
        grammar = rtm.repair(corpus)
        for n_topics in (15, 50):
            models = [rtm.RTM(n_topics, seed=seed).fit(grammar) for seed in range(_SEEDS)]
            listed = [mean_npmi(model.top_word_ids(), corpus) for model in models]
            counted = [_by_count(model.topic_word_, corpus) for model in models]
            peer = _by_count(topic_peers.tomotopy_lda(corpus, n_topics)()(), corpus)
            yield name, n_topics, _spread(listed), _spread(counted), f"{peer:.3f}"


def _by_count(topic_word: Floats, corpus: rtm.Corpus) -> float:
    return mean_npmi(list(np.argsort(-topic_word, axis=1)[:, :10]), corpus)


def _spread(values: list[float]) -> str:
    return f"{np.mean(values):.3f} ({min(values):.3f} to {max(values):.3f})"
