"""Every step at every size and in awkward shapes, through Python and the command line.

Each input is measured in a process of its own, so that its peak memory is its own.
"""

import json
import resource
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import filters
import rtm
from benchmarks.data import text_of_size
from benchmarks.harness import Options, duration, print_table, timed
from rtm_explorer.server import first_use
from rtm_explorer.storage.sheets import to_csv, to_xlsx

N_TOPICS = 100
_SEARCH = "of the"

INPUTS: dict[str, Callable[[], list[rtm.Document]]] = {
    "1,000 words": partial(text_of_size, 1000),
    "1.1M": partial(text_of_size, 1_100_000, 5700),
    "11M": partial(text_of_size, 11_000_000, 57_000),
    "One 2M document": partial(text_of_size, 2_000_000, 1),
    "200,000 of 10": partial(text_of_size, 2_000_000, 200_000),
    "One word × 1M": lambda: [rtm.Document("1", "echo " * 1_000_000)],
}


def write_input(name: str, folder: Path) -> Path:
    path = folder / "input.jsonl"
    with path.open("w", encoding="utf-8") as file:
        for document in INPUTS[name]():
            row = {"id": document.id, "text": document.text, "date": document.date}
            print(json.dumps(row | document.metadata), file=file)
    return path


def _through_python(path: Path) -> dict[str, str]:
    for part in first_use.PARTS:
        part()
    cells: dict[str, str] = {}

    def measure(name: str, work: Callable[[], Any]) -> Any:
        seconds, result = timed(work, repeats=2, budget=1)
        cells[name] = duration(seconds)
        return result

    def measure_iteration(name: str, fit: Callable[..., Any]) -> None:
        """The difference between a long and a short run leaves out the setting up."""
        long, short = (timed(partial(fit, max_iter=n), repeats=3, budget=2) for n in (9, 1))
        more = long.result.n_iter_ - short.result.n_iter_
        cells[f"{name}, one iteration"] = duration(
            max(long.seconds - short.seconds, 0) / max(more, 1)
        )

    documents = measure("Reading", lambda: rtm.read_documents([path])).documents
    corpus = measure("Preparation", lambda: rtm.prepare(documents))
    grammar = measure("Re-Pair", lambda: rtm.repair(corpus))
    lda = measure("LDA", lambda: rtm.LDA(N_TOPICS).fit(corpus))
    measure_iteration("LDA", lambda **s: rtm.LDA(N_TOPICS, tolerance=0, **s).fit(corpus))
    model = measure("RTM", lambda: rtm.RTM(N_TOPICS).fit(grammar, start=lda))
    measure_iteration("RTM", lambda **s: rtm.RTM(N_TOPICS, tolerance=0, **s).fit(grammar, lda))
    mixture = measure("Dirichlet mixture", lambda: rtm.DirichletMixture(N_TOPICS).fit(corpus))
    measure_iteration("Mixture", lambda **s: rtm.DirichletMixture(N_TOPICS, **s).fit(corpus))
    measure("Segmenting every document", lambda: filters.segment_corpus(corpus))
    words, mean_shift = corpus.content.words[:10_000], filters.MeanShift(mixture)
    measure("Particle filter, 10,000 words", lambda: mean_shift.filter(words))
    measure("Exact inference, 10,000 words", lambda: mean_shift.exact(words))
    measure("Node posteriors, 1,000 words", lambda: model.token_topics(0, 1000))
    measure("Search", lambda: corpus.find(_SEARCH))
    saved = path.with_suffix(".rtm")
    measure("Saving RTM with its corpus", lambda: rtm.save(model, saved))
    cells["Peak memory so far"] = _peak_memory()
    measure("Loading it", lambda: rtm.load(saved))
    shares = rtm.explore.document_shares(model)
    measure("Document shares as CSV", lambda: to_csv(shares))
    measure("Their first 10,000 rows as XLSX", lambda: to_xlsx({"Shares": shares[:10_000]}))
    return cells


def _through_commands(path: Path) -> dict[str, str]:
    cells = {}
    for name in ("read", "grammar", "topics", "segment"):
        command = [sys.executable, "-m", "rtm_explorer", name, str(path), "--json"]
        run = partial(subprocess.call, command, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT)
        seconds, status = timed(run, repeats=2, budget=3)
        cells[f"`rtm-explorer {name} --json`"] = "refused" if status else duration(seconds)
    return cells


def _peak_memory() -> str:
    unit = 1 if sys.platform == "darwin" else 1024
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9:.2f} GB"


def report(options: Options) -> None:
    columns = {}
    # A child's peak starts from its parent's, so the parent must not hold the texts either.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in list(INPUTS)[: 1 if options.quick else None]:
            with TemporaryDirectory() as folder:
                path = pool.submit(write_input, name, Path(folder)).result()
                columns[name] = pool.submit(_through_python, path).result()
                columns[name] |= _through_commands(path)
    steps = next(iter(columns.values()))
    rows = ([step, *(column[step] for column in columns.values())] for step in steps)
    print_table(f"Every step, with {N_TOPICS} topics or components", ["", *columns], rows)
