"""How long search, the Topics page's tables and the exports take as the text grows."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from benchmarks.data import text_of_size
from benchmarks.harness import Options, duration, print_table
from rtm.executors import connect
from rtm.explore import groups, neighbours, search_notes, searching, summary, uses, word_graphs
from rtm.explore.estimates import topic_prevalence, word_rate
from rtm.explore.excerpts import best_passages
from rtm.reading import File
from rtm_explorer.exports import catalogue
from rtm_explorer.exports.methods import methods
from rtm_explorer.exports.report import html_report
from rtm_explorer.pipeline import requests
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.named_model import NamedModel
from rtm_explorer.storage import sheets
from rtm_explorer.storage.workspace import Workspace

_SIZES = (1_000, 1_000_000, 11_000_000)


def report(options: Options) -> None:
    """Each job runs once, in this order, because the app remembers what it has worked out."""
    sizes = (1_000, 50_000) if options.quick else _SIZES
    columns = [measure(size) for size in (sizes[0], *sizes)][1:]  # The first loads libraries.
    print_table(
        "Search and exports",
        ["Job", *(f"{size:,} words" for size in sizes)],
        ([job, *(duration(column[job]) for column in columns)] for job in columns[0]),
    )


def measure(n_words: int) -> dict[str, float]:
    rows = [(d.id, d.date, d.metadata["group"], d.text) for d in text_of_size(n_words)]
    table = pd.DataFrame(rows, columns=["id", "year", "group", "text"])
    with tempfile.TemporaryDirectory() as folder:
        project = Workspace.at(Path(folder)).create("Benchmark")
        files = [File("text.csv", table.to_csv(index=False).encode())]
        requests.start(project, files, {}, connect(None), lambda doing, done: None)
        seconds = {}
        for name, job in _jobs(NamedModel(Analysis(project), "rtm")).items():
            start = time.perf_counter()
            job()
            seconds[name] = time.perf_counter() - start
        return seconds


def _jobs(named: NamedModel) -> dict[str, Callable[[], object]]:
    analysis, model, corpus, tables = named.analysis, named.model, named.corpus, catalogue.TABLES

    def by_date() -> groups.Grouping:
        return groups.grouping(corpus, groups.DATE)

    def look_up(query: str) -> None:
        """All that the Search view shows."""
        search = searching.find(corpus, query)
        matches = search.matches
        if not len(matches):
            return
        uses.first_use(corpus, matches)
        uses.topics_of(model, matches)
        uses.in_order(corpus, matches, "text")
        search_notes.notes(corpus, search)
        search_notes.word_forms(corpus, search)
        word_rate(by_date(), matches.anchored(corpus).firsts)
        neighbours.longer_phrases(corpus, matches, 10)
        neighbours.nearby_words(corpus, matches, None)

    def draw_graphs(query: str) -> None:
        search = searching.find(corpus, query)
        word_graphs.word_tree(corpus, search, search.matches)
        word_graphs.word_links(corpus, search)

    return {
        "Overview of the topics": lambda: summary.topic_table(model, named.styles),
        "Every topic over time": lambda: topic_prevalence(model, by_date()),
        "A topic's best passages": lambda: best_passages(model, 0, 8),
        "First search: “nation”": lambda: look_up("nation"),
        "Search “united states”": lambda: look_up("united states"),
        "Search “americ*”": lambda: look_up("americ*"),
        "Search “the”": lambda: look_up("the"),
        "Its word tree and word links": lambda: draw_graphs("the"),
        "Methods paragraph": lambda: methods(analysis),
        "HTML report": lambda: html_report(analysis),
        "Document shares, CSV": lambda: sheets.to_csv(tables["rtm-shares"](analysis)),
        "Document shares, XLSX": lambda: sheets.to_xlsx({"": tables["rtm-shares"](analysis)}),
        "Passages with their text, CSV": lambda: sheets.to_csv(tables["rtm-passages"](analysis)),
        "Segments, CSV": lambda: sheets.to_csv(tables["segments"](analysis)),
        "A row for each word, CSV": lambda: sheets.to_csv(tables["word-probabilities"](analysis)),
        "Workbook of all tables": lambda: catalogue.workbook(analysis, "rtm"),
    }
