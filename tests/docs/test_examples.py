"""Every example runs, in a folder with the files that the examples name and with a real cluster."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from distributed import LocalCluster

from rtm_explorer.cli import main, serve
from sample_corpora import CATALOGUE
from tests.docs.pages import PAGES, ROOT, blocks, fences, name_of

SCHEDULER = "tcp://127.0.0.1:8786"
SETTING_UP = ("python3 start.py", "pip install", ".ci/", "dask ", "docker ")
"""These install or run the tests, as .ci/run does, or start the cluster that is here a fixture."""


def pages_with(language):
    having = [page for page in PAGES if fences(page, language)]
    return pytest.mark.parametrize("page", having, ids=name_of)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    speeches = [
        {"id": speech.id, "date": speech.date, **speech.metadata, "text": speech.text[:6000]}
        for speech in CATALOGUE["sotu"].load()[-24:]
    ]
    pd.DataFrame(speeches).to_csv(folder / "speeches.csv", index=False)
    for name, sample in {"letters": "bulletin", "interviews": "interviews"}.items():
        (folder / name).mkdir()
        for document in CATALOGUE[sample].load():
            (folder / name / f"{document.id}.txt").write_text(document.text, "utf-8")
    shutil.make_archive(folder / "letters", "zip", folder / "letters")
    [project] = (ROOT / "tests/data/formats/1").glob("*.rtmproject")
    shutil.copy(project, folder / "study.rtmproject")
    return folder


@pytest.fixture(scope="module")
def scheduler():
    options = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **options) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def examples(files, tmp_path, monkeypatch, request):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))

    def examples(page, language):
        for fence in fences(page, language):
            code = "\n" * (fence.map[0] + 1) + fence.content  # Errors then name the page's line.
            if SCHEDULER in code:
                code = code.replace(SCHEDULER, request.getfixturevalue("scheduler"))
            yield code

    return examples


def test_every_example_says_what_it_is():
    """Or a forgotten label would keep it from being run."""
    code = [block for page in PAGES for block in blocks(page) if block.tag == "code"]
    assert {block.info for block in code} <= {
        "python",
        "sh",
        "csv",
        "json",
        "nginx",
        "toml",
        "yaml",
    }


@pages_with("python")
def test_python(page, examples):
    """A page's examples build on each other, and on no other page's."""
    names = {}
    for code in examples(page, "python"):
        exec(compile(code, page, "exec"), names)


@pages_with("sh")
def test_commands(page, examples, monkeypatch, capsys):
    # A classroom would listen on every interface, so starting the app stops short of listening.
    monkeypatch.setattr(serve, "_run_streamlit", print)
    monkeypatch.setattr(serve, "own_address", lambda: "127.0.0.1")
    monkeypatch.setattr(os, "environ", {**os.environ, "RTM_EXPLORER_WORKSPACE": "workspace"})
    for line in filter(None, "".join(examples(page, "sh")).splitlines()):
        program, *arguments = shlex.split(line, comments=True)
        if program == "rtm-explorer":
            main(arguments)
            if "--to" in arguments:
                assert Path(arguments[arguments.index("--to") + 1]).stat().st_size, line
            else:
                assert capsys.readouterr().out, line
        else:
            assert line.startswith((*SETTING_UP, "python -m benchmarks")), line


def test_the_benchmarks_that_are_named_exist():
    """They take too long to run here."""
    command = [sys.executable, "-m", "benchmarks", "--help"]
    known = re.findall(r"[\w-]+", subprocess.check_output(command, cwd=ROOT, text=True))
    text = "\n".join(page.read_text("utf-8") for page in PAGES)
    uses = re.findall(r"python -m benchmarks((?: [a-z_-]+)*)", text)
    named = {word for use in uses for word in use.split()}
    assert named and named <= set(known)
