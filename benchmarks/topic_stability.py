"""Do topics come back under another seed, and does pooling cost any fit or coherence?"""

import time
from collections.abc import Iterator
from itertools import combinations

import numpy as np

import rtm
from benchmarks.data import corpora, records
from benchmarks.harness import Options, print_table
from rtm.evaluation import match_topics
from rtm.evaluation.quality import mean_npmi
from rtm.evaluation.splitting import hold_out
from rtm.topics.completion import TURN
from rtm.topics.runs import SAME_TOPIC

_TOPICS = 20
_SEEDS = 3


def report(options: Options) -> None:
    header = ("Data", "Model", "Found again", "Perplexity", "NPMI", "Processor time")
    title = f"One run → pooled, at {_TOPICS} topics (means of {_SEEDS} seeds)"
    print_table(title, header, _rows(options))


def _rows(options: Options) -> Iterator[list[str]]:
    for name, texts in _collections(options):
        corpus = rtm.prepare(texts)
        training = hold_out(rtm.repair(corpus), TURN).training
        held = training.corpus.encode(corpus.select(range(0, len(corpus), 10)).documents)
        for kind, data in (rtm.LDA, training.corpus), (rtm.RTM, training):
            single, pooled = (_measures(kind, n_starts, data, held) for n_starts in (1, None))
            yield [name, kind.__name__, *map("{} → {}".format, single, pooled)]


def _measures(
    kind: type[rtm.LDA | rtm.RTM],
    n_starts: int | None,
    data: rtm.Corpus | rtm.Grammar,
    held: rtm.Corpus,
) -> list[str]:
    """Perplexity is that of every tenth document, which training has not seen."""
    started = time.process_time()
    models = [
        kind(_TOPICS, n_starts=n_starts, seed=seed, short_texts=False).fit(data)
        for seed in range(_SEEDS)
    ]
    seconds = (time.process_time() - started) / _SEEDS
    found = [match_topics(*two).similarity >= SAME_TOPIC for two in combinations(models, 2)]
    perplexity = np.mean([np.exp(-model.score(held)) for model in models])
    npmi = np.mean([mean_npmi(model.top_word_ids(), model.corpus_) for model in models])
    return [f"{np.mean(found):.0%}", f"{perplexity:,.0f}", f"{npmi:.3f}", f"{seconds:.2f} s"]


def _collections(options: Options) -> Iterator[tuple[str, list[str]]]:
    """The usual corpora, and each set of the data folder that has texts, segments or turns."""
    if options.data is None:
        yield from ((name, [one.text for one in found]) for name, found in corpora(options))
        return
    for path in sorted(options.data.glob("*.jsonl.gz")):
        name = path.name.removesuffix(".jsonl.gz")
        found = records(options.data, name)
        if "segments" in found[0]:
            yield name, ["\n\n".join(map("\n".join, record["segments"])) for record in found]
        elif "turns" in found[0]:
            yield name, ["\n\n".join(text for _, text in record["turns"]) for record in found]
        else:
            yield name, [record["text"] for record in found]
