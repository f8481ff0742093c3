"""A class on one machine: each visitor opens the sample, trains a model and sees every page."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import psutil

from benchmarks.driving.driver import PAGES, Server
from benchmarks.driving.visitor import Visitor
from benchmarks.harness import Options, duration, print_table

READING_SECONDS = 3.0
"""The mean pause between a visitor's clicks."""


class Visit(NamedTuple):
    responses: list[float]
    training: float


def attend(port: int, seat: int, pause: float) -> Visit:
    """Each seat has its own project name and number of topics, and must see no other's."""
    generator = np.random.default_rng(seat)
    name, n_topics = f"Seat {seat}", 5 + seat
    visitor = Visitor(port)
    responses = [visitor.open("Train"), visitor.click("Analyse")]
    visitor.wait_for_jobs()
    responses.append(visitor.enter("Topics", n_topics, nth=1))
    start = time.perf_counter()
    visitor.click("Retrain LDA")
    visitor.wait_for_jobs()
    training = time.perf_counter() - start
    visitor.open("Project")
    visitor.rename_project(name)
    for title in PAGES * 2:
        time.sleep(generator.uniform(0, 2 * pause))
        responses.append(visitor.open(title))
        if title == "Train" and f">{n_topics} topics" not in visitor.html():
            raise RuntimeError(f"{name} does not see its own model.")
    if visitor.project_names() != [name]:
        raise RuntimeError(f"{name} does not see just its own project.")
    visitor.close()
    return Visit(responses, training)


def _lesson(n_visitors: int, pause: float) -> list[str]:
    flags = ("--classroom", "--address", "127.0.0.1")
    with TemporaryDirectory() as folder, Server(Path(folder), *flags) as server:
        process, peak = psutil.Process(server.process.pid), 0
        with ThreadPoolExecutor(n_visitors) as pool:
            seats = [pool.submit(attend, server.port, seat, pause) for seat in range(n_visitors)]
            while wait(seats, timeout=0.1).not_done:
                peak = max(peak, process.memory_info().rss)
        visits = [seat.result() for seat in seats]
    responses = [seconds for visit in visits for seconds in visit.responses]
    times = [*np.percentile(responses, [50, 95]), np.median([visit.training for visit in visits])]
    return [str(n_visitors), str(len(responses)), *map(duration, times), f"{peak / 1e9:.2f} GB"]


def report(options: Options) -> None:
    pause = 0.0 if options.quick else READING_SECONDS
    print_table(
        "A class on one machine (any error or mixed-up data ends the run)",
        ("Visitors", "Responses", "Median", "95th percentile", "Median training", "Peak memory"),
        (_lesson(n_visitors, pause) for n_visitors in (1, 3 if options.quick else 30)),
    )
