"""Do short texts' main topics agree with people's labels, and how does BERTopic do beside them?

The sets are the data folder's `labelled-*.jsonl.gz`, or else the survey sample. BERTopic is run if
`BERTOPIC_PYTHON` names the Python of an environment that has it. Set `RTM_THREADS=1` for its times.
"""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

import rtm
from benchmarks.data import records
from benchmarks.harness import Options, duration, print_table
from rtm.meaning.loading import load
from rtm.meaning.store import MemoryStore
from sample_corpora import CATALOGUE

_SIZES = (300, 3000)
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "NUMBA_NUM_THREADS", "RAYON_NUM_THREADS"), "1")


class Labelled(NamedTuple):
    name: str
    texts: list[str]
    labels: list[str]

    @property
    def n_labels(self) -> int:
        return len(set(self.labels))


def report(options: Options) -> None:
    sets = list(_sets(options))
    scores: list[dict[str, float]] = []
    times: list[list[str]] = []
    with _bertopic() as peer:
        for run in (_timed, peer) if peer else ():
            run(sets[0])  # Loading and compiling count for neither.
        for one in sets:
            ours = _timed(one)
            scores.append(_agreement(one))
            if peer:
                theirs = peer(one)
                for asked in ("told", "untold"):
                    found = adjusted_mutual_info_score(one.labels, theirs[asked])
                    scores[-1][f"BERTopic, {asked}"] = found
                ratios = (f"{theirs[k] / ours[k]:.1f} ({duration(ours[k])})" for k in ours)
                times.append([one.name, *ratios])
    table = {name: [each[name] for each in scores] for name in scores[0]}
    rows = ([name, *(f"{x:.3g}" for x in (*row, np.mean(row)))] for name, row in table.items())
    title = "Adjusted mutual information of main topics and labels, told their number or not"
    print_table(title, ["Model", *(one.name for one in sets), "Mean"], rows)
    if times:
        header = ("Data", "From raw text", "Given the vectors")
        print_table("Times as fast as BERTopic, in processor time", header, times)


def _agreement(one: Labelled) -> dict[str, float]:
    grammar, scores = rtm.repair(rtm.prepare(one.texts)), {}
    for source, meaning in ("words", False), ("meaning", True):
        for asked, n_topics in ("told", one.n_labels), ("untold", None):
            start = rtm.LDA(n_topics, meaning=meaning).fit(grammar.corpus)
            for model in start, rtm.RTM(n_topics, meaning=meaning).fit(grammar, start=start):
                found = adjusted_mutual_info_score(one.labels, model.doc_topic_.argmax(axis=1))
                scores[f"{type(model).__name__}, {source}, {asked}"] = found
        scores[f"Topics chosen, {source}"] = start.n_topics_
    return scores


def _timed(one: Labelled) -> dict[str, float]:
    """From the texts to RTM: first with no vector known, and then with all."""
    seconds = {}
    load(rtm.meaning.identify(True, one.texts))
    with rtm.meaning.using(MemoryStore()):
        for name in ("raw", "given"):
            started = time.process_time()
            rtm.RTM(meaning=True).fit(one.texts)
            seconds[name] = time.process_time() - started
    return seconds


@contextmanager
def _bertopic() -> Iterator[Callable[[Labelled], dict[str, Any]] | None]:
    if not (python := os.environ.get("BERTOPIC_PYTHON")):
        yield None
        return
    command = [python, "-I", str(Path(__file__).with_name("bertopic_peer.py"))]
    pipe, environment = subprocess.PIPE, os.environ | _ONE_THREAD
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, text=True) as process:

        def run(one: Labelled) -> dict[str, Any]:
            assert process.stdin and process.stdout
            model = rtm.meaning.identify(True, one.texts).name
            language = "multilingual" if "multilingual" in model else "english"
            job = {"texts": one.texts, "n_topics": one.n_labels, "model": model}
            print(json.dumps(job | {"language": language}), file=process.stdin, flush=True)
            return dict(json.loads(process.stdout.readline()))

        yield run


def _sets(options: Options) -> Iterator[Labelled]:
    if options.data is None:
        answers = CATALOGUE["survey"].load()
        yield Labelled(
            "survey", [a.text for a in answers], [a.metadata["subject"] for a in answers]
        )
        return
    for size in _SIZES[:1] if options.quick else _SIZES:
        for path in sorted(options.data.glob("labelled-*.jsonl.gz")):
            name = path.name.removesuffix(".jsonl.gz")
            found = records(options.data, name)[:size]
            texts, labels = ([record[key] for record in found] for key in ("text", "label"))
            yield Labelled(f"{name.removeprefix('labelled-')}, {len(found):,}", texts, labels)
