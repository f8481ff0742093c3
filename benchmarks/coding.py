"""Coding and gathering in a project that already has 50,000 codings on two million words."""

import io
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.clicks import Target, click_to_paint, empty_rerun, watched_app
from benchmarks.data import text_of_size
from benchmarks.driving.driver import App, Server, launch_chromium
from benchmarks.harness import Options, duration, print_table
from rtm.executors import connect
from rtm.explore import groups
from rtm.reading import File
from rtm_explorer.annotations import codes
from rtm_explorer.annotations.codebook_edits import code_at
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.features.codes import counting, edits, gathering
from rtm_explorer.kit import coding
from rtm_explorer.pipeline import project_file, requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText, NewCoding
from rtm_explorer.pipeline.compute import compute
from rtm_explorer.pipeline.items import items_of
from rtm_explorer.pipeline.sources import UploadSource
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.workspace import Workspace

_WORDS, _CODINGS, _DOCUMENTS = 2_000_000, 50_000, 200
_THEMES, _SUBCODES = 10, 5
_ROUNDS = 5
_TO_TAG = """async (input) => {
    input.value = "Theme 1";
    input.dispatchEvent(new Event("input"));
    const start = performance.now();
    input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    if (!input.closest("li").querySelector('.code-tag[data-name="Theme 1"]')) throw "No tag";
    return (performance.now() - start) / 1000;
}"""


def report(options: Options) -> None:
    scale = 50 if options.quick else 1
    with TemporaryDirectory() as name:
        folder = Path(name)
        project = prepared(Workspace.at(folder), _WORDS // scale, _DOCUMENTS // scale)
        add_codings(project, _CODINGS // scale)
        print_table(
            "Coding: click to paint", ("Click", "First", "Later", "Empty page"), clicks(folder)
        )
        jobs = work(folder).items()
        rows = ((job, duration(_processor_time(do))) for job, do in jobs)
        print_table("Coding: the server's work", ("Job", "Processor time"), rows)


def prepared(workspace: Workspace, n_words: int, n_documents: int) -> Project:
    """With no model, since coding needs none."""
    project = workspace.create("Coding")
    documents = text_of_size(n_words, n_documents)
    texts = (document.text.replace(". The", ".\n\nThe") for document in documents)
    files = [File(f"{1800 + index}.txt", text.encode()) for index, text in enumerate(texts)]
    project.set("source", UploadSource.keep(project, files).identity)
    compute(Analysis(project), [steps.CORPUS], connect(None), lambda doing, done: None)
    project.open()
    return project


def add_codings(project: Project, n: int) -> None:
    """On sentences at random, some of which get several codes."""
    text, random = CodedText.of(Analysis(project)), np.random.default_rng(0)
    sentences = items_of(text.corpus, "sentence")
    with codes.step(text.annotations, "code at random"):
        ids = [
            code_at(text.annotations, f"Theme {theme} > Aspect {theme}.{aspect}")
            for theme in range(_THEMES)
            for aspect in range(_SUBCODES)
        ]
        pairs = random.choice(len(sentences) * len(ids), n, replace=False).tolist()
        text.add(NewCoding(*sentences.stretch(p // len(ids)), ids[p % len(ids)]) for p in pairs)


def clicks(folder: Path) -> list[tuple[str, ...]]:
    with sync_playwright() as playwright, TemporaryDirectory() as other:
        browser = launch_chromium(playwright)
        empty = empty_rerun(browser, Path(other))
        with Server(folder) as server:
            app = watched_app(browser, server)
            app.open("Codes")
            rounds = [_round(app) for _ in range(_ROUNDS)]
    later = {name: median(each[name] for each in rounds[1:]) for name in rounds[0]}
    return [
        (name, duration(rounds[0][name]), duration(seconds), f"{seconds / empty:.1f}×")
        for name, seconds in later.items()
    ]


def _round(app: App) -> dict[str, float]:
    page, box = app.page, app.page.get_by_role("combobox", name="Type a code for this")
    box.press("ArrowDown")
    seconds = {"Enter, to the coding on the screen": float(box.evaluate(_TO_TAG))}
    app.settle()
    for view in ("Gather", "Compare", "Codebook", "Code"):
        target = Target(page.get_by_role("radio", name=view, exact=True).first)
        seconds[f"Open {view}"] = click_to_paint(page, target)
    return seconds


def work(folder: Path) -> dict[str, Callable[[], object]]:
    """To be done in this order."""
    workspace = Workspace.at(folder)
    [project] = workspace.projects()
    corpus = Analysis(project).corpus

    def text() -> CodedText:
        return CodedText.of(Analysis(project))

    def edit(**values: object) -> None:
        with project.transaction():
            edits.apply(project, Annotations(project), values)
        coding.payload(text(), [items_of(corpus, "sentence").stretch(0)])

    def code(sentence: int) -> None:
        place = coding.place(corpus, items_of(corpus, "sentence").stretch(sentence))
        edit(action="code", id=codes.new_id(), code={"id": ids[1], "path": ""}, **place)

    def read_by_paragraph() -> None:
        change = {steps.READING: {"split": "paragraph"}}
        requests.apply(project, change, [steps.CORPUS], connect(None), lambda doing, done: None)

    def reopen() -> None:
        project_file.add_to(workspace, io.BytesIO(project_file.to_bytes(project)))

    ids, by_document = text().codebook.ids, groups.grouping(corpus, groups.DOCUMENT)
    every = range(len(ids))
    return {
        "Open the workspace, once a start": lambda: Workspace.at(folder),
        "Place every coding, once a start": lambda: text().codings,
        "Code a first passage": lambda: code(0),
        "Code another, back it up and show it": lambda: code(1),
        "Gather a code and its subcodes": lambda: gathering.gather(text(), gathering.Query([0])),
        "Count every code by document": lambda: counting.by_group(text(), every, by_document),
        "Count every pair of codes": lambda: counting.together(text(), every, False),
        "Merge two codes": lambda: edit(action="merge", id=ids[1], into=ids[2]),
        "Undo that": lambda: edit(action="undo"),
        "Save the project and open it again": reopen,
        "Read the text again, by paragraph": read_by_paragraph,
        "Find every coding in that reading": lambda: text().codings,
    }


def _processor_time(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start
