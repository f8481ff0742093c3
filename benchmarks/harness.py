"""What every benchmark is given, how it times, and how it reports."""

import gc
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Options:
    data: Path | None = None
    """A folder of corpora and segmentation sets. Without it, the bundled samples are used."""
    irepair: Path | None = None
    output: Path | None = None
    """Where figures are written."""
    quick: bool = False
    """Smaller inputs, to check that a benchmark runs."""


class Timed(NamedTuple, Generic[Result]):
    seconds: float
    result: Result


class Ratio(NamedTuple):
    """One job, timed beside its peer in the same run."""

    job: str
    data: str
    peer: str
    ours: float
    theirs: float
    target: float | None
    """The least `theirs / ours` that is aimed for."""
    note: str = ""


def timed(work: Callable[[], Result], repeats: int = 3, budget: float = 10.0) -> Timed[Result]:
    """The best of up to `repeats` runs, fewer once `budget` seconds are spent.

    A run that loads or compiles kernels is the slowest, so it does not count if another follows.
    """
    times: list[float] = []
    while not times or (len(times) < repeats and sum(times) < budget):
        gc.collect()
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return Timed(min(times), result)


def cpu_timed(work: Callable[[], Result]) -> Timed[Result]:
    """One run, in the CPU time of all threads and of any process that it waits for."""

    def used() -> float:
        times = os.times()
        return time.process_time() + times.children_user + times.children_system

    start, result = used(), work()
    return Timed(used() - start, result)


def print_columns(title: str, columns: Mapping[str, Mapping[str, str]]) -> None:
    """A table from each column's cells, by the names of their rows."""
    names = dict.fromkeys(name for cells in columns.values() for name in cells)
    rows = ([name, *(cells.get(name, "") for cells in columns.values())] for name in names)
    print_table(title, ["", *columns], rows)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """As Markdown, a row at a time."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
