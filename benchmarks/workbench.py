"""The server's side of each click, and each export, at every size and in awkward shapes."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks.coding import add_codings
from benchmarks.driving.driver import Server
from benchmarks.driving.visitor import Visitor
from benchmarks.harness import Options, cpu_timed, duration, print_columns
from benchmarks.shapes import analysed, measured, shapes
from rtm_explorer.exports import catalogue
from rtm_explorer.exports.codings import refi_project
from rtm_explorer.exports.lesson import lesson
from rtm_explorer.exports.methods import methods
from rtm_explorer.exports.record import record
from rtm_explorer.exports.report import html_report
from rtm_explorer.pipeline import effects
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.storage.sheets import to_csv

_CODINGS = 500
_SEARCHES = ("nation", "united states", "americ*", "the")
# Each page's first view comes last, so that the second round opens as the first did.
_VIEWS = {
    "Grammar": ("Most frequent", "Key phrases"),
    "Train": ("Watch training", "Compare", "How many topics?", "Stability", "Models"),
    "Topics": ("Topic", "Map", "Trends", "Effects", "Document", "By meaning", "Overview"),
    "Trees": (),
    "Particles": ("MSM-LDA", "MSM-DM"),
    "Changes": ("All documents", "Join two texts", "One document"),
    "Codes": ("Suggestions", "Gather", "Compare", "Codebook", "Two coders", "Export", "Code"),
    "Project": (),
    "Text": ("Documents", "Files and columns", "Preparation", "Add or remove", "What was read"),
}


def clicks(visitor: Visitor) -> Iterator[tuple[str, Callable[[], object]]]:
    for page, views in _VIEWS.items():
        yield f"{page}: open", partial(visitor.open, page)
        for query in _SEARCHES if page == "Topics" else ():
            yield f"{page}: search “{query}”", partial(visitor.enter, "Search", query)
        for view in views:
            yield f"{page}: {view}", partial(visitor.choose, view)


def exports(analysis: Analysis) -> dict[str, Callable[[], object]]:
    def csv(name: str) -> bytes:
        return to_csv(catalogue.TABLES[name](analysis))

    return {
        "Methods paragraph": partial(methods, analysis),
        "HTML report": partial(html_report, analysis),
        "Workbook of all tables": partial(catalogue.workbook, analysis, "rtm"),
        "Passages, CSV": partial(csv, "rtm-passages"),
        "A row for each word, CSV": partial(csv, "word-probabilities"),
        "REFI-QDA project": partial(refi_project, analysis),
        "Record for reviewers": partial(record, analysis, "rtm"),
        "Lesson": partial(lesson, analysis, [0]),
    }


def with_work(analysis: Analysis) -> Analysis:
    """With codings and a comparison, so that every view and export has something to show."""
    add_codings(analysis.project, _CODINGS)
    effects.choose(analysis.project, effects.Choice(compare="group"))
    return analysis


def _cpu_seconds(server: psutil.Process) -> float:
    return sum(server.cpu_times()[:2])


def _wait_until_idle(server: psutil.Process) -> None:
    """It loads its libraries and kernels after the first page."""
    before = 0.0
    while (now := _cpu_seconds(server)) - before > 0.02:
        before = now
        time.sleep(1)


def time_clicks(server: Server) -> dict[str, list[float]]:
    """Each click's CPU seconds, the first time and again."""
    process, visitor = psutil.Process(server.process.pid), Visitor(server.port)
    visitor.open("Text")
    _wait_until_idle(process)
    times: dict[str, list[float]] = {}
    for name, click in [*clicks(visitor)] * 2:
        before = _cpu_seconds(process)
        click()
        times.setdefault(name, []).append(_cpu_seconds(process) - before)
    visitor.close()
    return times


def _measure(path: Path) -> dict[str, str]:
    training = cpu_timed(partial(analysed, path))
    analysis, cells = with_work(training.result), {"The one button": duration(training.seconds)}
    with Server(path.with_name("workspace")) as server:
        times = time_clicks(server)
    for turn, title in enumerate(("first time", "again")):
        seconds = {click: both[turn] for click, both in times.items()}
        slowest = max(seconds, key=seconds.__getitem__)
        cells[f"Median click, {title}"] = duration(median(seconds.values()))
        cells[f"Slowest, {title}"] = f"{duration(seconds[slowest])} ({slowest})"
    # In this order and once each, because the app remembers what it has worked out.
    return cells | {name: duration(cpu_timed(do).seconds) for name, do in exports(analysis).items()}


def report(options: Options) -> None:
    print_columns("Clicks and exports, in CPU time", dict(measured(_measure, shapes(options))))
