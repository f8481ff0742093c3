"""Every step at every size and in awkward shapes, through Python and the command line."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import filters
import rtm
from benchmarks.harness import Options, Result, cpu_timed, duration, print_columns
from benchmarks.shapes import measured, shapes
from rtm import explore
from rtm_explorer.server import first_use

_COMMANDS = ("read", "topics", "segment")


def through_python(path: Path) -> dict[str, str]:
    for part in first_use.PARTS:
        part()
    cells: dict[str, str] = {}

    def measure(name: str, work: Callable[[], Result]) -> Result:
        seconds, result = cpu_timed(work)
        cells[name] = duration(seconds)
        return result

    documents = measure("Reading", lambda: rtm.read_documents([path])).documents
    corpus = measure("Preparation", lambda: rtm.prepare(documents))
    grammar = measure("Re-Pair", lambda: rtm.repair(corpus))
    lda = measure("LDA", lambda: rtm.LDA().fit(corpus))
    cells["Its topics"] = str(lda.n_topics_)
    model = measure("RTM", lambda: rtm.RTM().fit(grammar, start=lda))
    measure("Dirichlet mixture", lambda: rtm.DirichletMixture().fit(corpus))
    measure("Segmenting", lambda: filters.segment_corpus(corpus))
    measure("Recurring subjects", lambda: filters.HiddenMarkov().fit(corpus))
    measure("Suggesting codes", lambda: explore.suggest_codes(corpus, {"A": [0], "B": [1]}))
    saved = path.with_suffix(".rtm")
    measure("Saving RTM with its corpus", lambda: rtm.save(model, saved))
    measure("Loading it", lambda: rtm.load(saved))
    return cells


def _measure(path: Path) -> dict[str, str]:
    cells = through_python(path)
    for name in _COMMANDS:
        command = [sys.executable, "-m", "rtm_explorer", name, str(path), "--json"]
        run = partial(subprocess.run, command, capture_output=True, check=True)
        cells[f"`rtm-explorer {name}`"] = duration(cpu_timed(run).seconds)
    return cells


def report(options: Options) -> None:
    print_columns("Every step, in CPU time", dict(measured(_measure, shapes(options))))
