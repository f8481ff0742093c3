"""Large and awkward inputs, as the files that someone would upload."""

import json
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import rtm
from benchmarks.data import japanese_of_size, text_of_size, transcripts_of_size
from benchmarks.harness import Options, Result
from rtm.executors import connect
from rtm.reading import File
from rtm_explorer.pipeline import requests
from rtm_explorer.pipeline.analysis import Analysis, Changes
from rtm_explorer.pipeline.compute import Report
from rtm_explorer.storage.workspace import Workspace

_SHAPES: dict[str, Callable[[], list[rtm.Document]]] = {
    "1,000 words": partial(text_of_size, 1000),
    "2M": partial(text_of_size, 2_000_000),
    "11M": partial(text_of_size, 11_000_000),
    "4 long": partial(text_of_size, 2_000_000, 4),
    "200,000 of 10": partial(text_of_size, 2_000_000, 200_000),
    "Transcripts": partial(transcripts_of_size, 2_000_000, 200),
    "Japanese": partial(japanese_of_size, 500_000),
}
_INPUTS = _SHAPES | {f"{n}M": partial(text_of_size, n * 1_000_000) for n in (5, 50)}


def shapes(options: Options) -> list[str]:
    return list(_SHAPES)[: 1 if options.quick else None]


def write_input(name: str, folder: Path) -> Path:
    path = folder / "input.jsonl"
    with path.open("w", encoding="utf-8") as file:
        for document in _INPUTS[name]():
            row = {"id": document.id, "text": document.text, "date": document.date}
            print(json.dumps(row | document.metadata, ensure_ascii=False), file=file)
    return path


def measured(
    measure: Callable[[Path], Result], names: Iterable[str]
) -> Iterator[tuple[str, Result]]:
    """Each input in a process of its own, so that its peak memory is its own."""
    # A child's peak starts from its parent's, so the parent must not hold the texts either.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in names:
            with TemporaryDirectory() as folder:
                path = pool.submit(write_input, name, Path(folder)).result()
                yield name, pool.submit(measure, path).result()


def analysed(
    path: Path, changes: Changes | None = None, report: Report = lambda doing, done: None
) -> Analysis:
    """What the one button makes of a file, in a workspace beside it."""
    project = Workspace.at(path.with_name("workspace")).create("Benchmark")
    files = [File(path.name, path.read_bytes())]
    requests.start(project, files, changes or {}, connect(None), report)
    return Analysis(project)
