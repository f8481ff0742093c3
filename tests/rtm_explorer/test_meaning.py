"""Meaning in projects, jobs and commands. The model is a tiny one, from a hub on loopback."""

import io
import json
import shutil
from functools import partial

import pytest

import rtm
from rtm.executors import Local
from rtm.explore.meaning_search import search_by_meaning
from rtm.meaning import loading
from rtm.meaning.errors import ModelAbsentError, NotEncodedError
from rtm.meaning.spans import passage_texts
from rtm.reading import File
from rtm.topics.meanings import Meanings
from rtm_explorer.cli import main
from rtm_explorer.pipeline import growth, meaning, project_file, requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.file_list import FileChange
from rtm_explorer.pipeline.items import items_of
from rtm_explorer.server.jobs import Jobs
from rtm_explorer.server.options import Options
from rtm_explorer.server.service import Service
from rtm_explorer.storage.store import LOCAL_OWNER
from rtm_explorer.storage.workspace import Workspace
from sample_corpora import CATALOGUE
from tests.rtm.meaning.tiny import count_encoded, hub_with_tiny_english

TEXTS = [f"The {thing} is late again." for thing in ("bus", "train", "pay", "doctor")]


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with hub_with_tiny_english(tmp_path, monkeypatch) as hub:
        yield hub


def new_project(workspace):
    project = workspace.create("Test")
    project.set("source", {"sample": "planted"})
    project.open()
    return project


def unheard(doing, done):
    pass


def press(project, texts=TEXTS, choice=True, in_classroom=False):
    """The job of a button that offers meaning."""

    def work(choice, executor, report):
        rtm.meaning.encode(texts, choice)

    return partial(meaning.adopt, project, choice, rtm.prepare(TEXTS), work, in_classroom)


def test_vectors_stay_with_their_project_and_go_with_it(hub, tmp_path, monkeypatch):
    read, folder = count_encoded(monkeypatch), tmp_path / "workspace"
    project = new_project(Workspace.at(folder))
    for count in range(1, 7):
        press(project, [*TEXTS, *"abcdef"[:count]])(Local(), unheard)
        project.release_old_results(())
    assert sorted(read) == sorted([*TEXTS, *"abcdef"])
    saved = project_file.to_bytes(project)
    press(new_project(project.store))(Local(), unheard)
    assert read.count(TEXTS[0]) == 2

    shutil.rmtree(tmp_path / "cache")
    hub.requests.clear()
    restarted = Workspace.at(folder)
    opened = project_file.add_to(restarted, io.BytesIO(saved))
    for each in (restarted.project(project.id), opened):
        with meaning.viewing(each):
            assert rtm.meaning.encode([*TEXTS, "a"], meaning.chosen(each)).shape == (5, 32)
            with pytest.raises(ModelAbsentError):
                rtm.meaning.encode(["new"])
            with pytest.raises(NotEncodedError):
                rtm.meaning.encode(["new " * 2000])
    assert hub.requests == []
    for each in restarted.projects():
        each.delete()
    assert not restarted.file_store.names()


def test_damaged_vectors_are_made_again(hub, tmp_path):
    project = new_project(Workspace.at(tmp_path / "workspace"))
    press(project)(Local(), unheard)
    [damaged] = project.holdings()
    project.store.file_store.path(project.file_name(damaged)).write_bytes(b"junk")
    [project] = Workspace.at(tmp_path / "workspace").projects()
    press(project)(Local(), unheard)
    [mended] = project.holdings()
    assert mended != damaged


def test_in_a_classroom_only_the_host_decides(hub, tmp_path):
    service = Service(Options(tmp_path / "workspace", classroom=True))
    service.warmup.wait = lambda report: None
    host, visitor = (new_project(service.workspace(who)) for who in (LOCAL_OWNER, "visitor"))

    def error_of(project, choice=True):
        job = service.submit(project, press(project, choice=choice, in_classroom=True))
        job.finished.wait()
        return job.error

    assert "host does not offer" in error_of(visitor)
    assert hub.requests == []
    hub.is_down = True
    assert "could not be downloaded" in error_of(host) and meaning.chosen(host) is None
    hub.is_down = False
    assert error_of(host) is None and error_of(visitor) is None
    for other in ("multilingual", str(tmp_path / "served"), "some/model"):
        assert "host does not offer" in error_of(visitor, other)


def test_work_with_a_bar_of_its_own_starts_the_bar_again():
    seen, jobs = [], Jobs(1)

    def work(report):
        for doing, done in [("Download", 1), ("Read", 0), ("Read", 0.5), ("Read", 0.4)]:
            report(doing, done)
            seen.append(jobs.active("me")[0].done)

    jobs.submit("me", "project", work).finished.wait()
    assert seen == [1, 0, 0.5, 0.5]


def test_a_command_downloads_only_by_flag_and_falls_back_to_words(hub, capsys):
    def search(*flags):
        main(["search", "--sample", "interviews", "--json", *flags])
        printed = capsys.readouterr()
        return json.loads(printed.out)["results"], printed.err

    by_words, _ = search("--question", "coffee")
    assert all("coffee" in row["text"].lower() for row in by_words)
    assert {row["match"].lower() for row in search("--exact", "coffee")[0]} == {"coffee"}
    with pytest.raises(SystemExit, match="not on this computer"):
        search("--like", by_words[0]["document"])
    assert hub.requests == []

    hub.is_down = True
    found, said = search("--question", "coffee", "--meaning")
    assert found == by_words and "Going on with words alone" in said
    hub.is_down = False
    found, said = search("--question", "coffee", "--meaning", "--passages", "12")
    assert len(found) == 12 and "(91 MB) from Hugging Face" in said
    assert loading.is_present(rtm.meaning.identify("english"))


def test_topics_encode_only_added_text_and_open_without_the_model(
    hub, analyse, tmp_path, monkeypatch
):
    read, workspace = count_encoded(monkeypatch), Workspace.at(tmp_path / "workspace")
    first, second = (
        File(f"{d.id}.txt", d.text.encode()) for d in CATALOGUE["interviews"].load()[:2]
    )
    analysis = analyse([first], {steps.CORPUS: {"passage_length": 30}}, workspace)
    project, wanted = analysis.project, {steps.LDA: {"meaning": True}}
    with pytest.raises(ModelAbsentError):
        requests.apply(project, wanted, [steps.LDA], Local(), unheard)
    assert hub.requests == []

    meaning.fetch(True, analysis.corpus, unheard)
    requests.apply(project, wanted, [steps.LDA], Local(), unheard)
    growth.change_files(project, FileChange([second]), Local(), unheard)
    assert sorted(read) == sorted(set(passage_texts(Analysis(project).corpus)))

    shutil.rmtree(tmp_path / "cache")
    loading._network.cache_clear()
    opened = project_file.add_to(workspace, io.BytesIO(project_file.to_bytes(project)))
    requests.apply(opened, {steps.LDA: {"seed": 5}}, [steps.LDA], Local(), unheard)
    assert Analysis(opened)[steps.LDA].meanings_.encoder.name == "tests/tiny"


def test_a_removed_file_takes_only_its_own_vectors(hub, analyse, tmp_path, monkeypatch):
    read, workspace = count_encoded(monkeypatch), Workspace.at(tmp_path / "workspace")
    files = [File(f"{d.id}.txt", d.text.encode()) for d in CATALOGUE["interviews"].load()[:2]]
    project = analyse(files, {steps.CORPUS: {"passage_length": 30}}, workspace).project

    def use_everywhere(corpus):
        """Gives the texts that had to be encoded."""
        read.clear()
        items = items_of(corpus, "paragraph")
        with meaning.working(project, Local(), unheard):
            search_by_meaning(corpus, "sleep")
            Meanings.of(corpus, True, is_short=True)
            rtm.meaning.encode_spans(corpus, items.firsts, items.stops)
        return set(read) - {"sleep"}

    both = Analysis(project).corpus
    meaning.fetch(True, both, unheard)
    every = use_everywhere(both)
    growth.change_files(project, FileChange(removed=[files[0].name]), Local(), unheard)
    assert not use_everywhere(Analysis(project).corpus)
    read.clear()
    with meaning.working(project, Local(), unheard):
        rtm.meaning.encode(every)
    assert set(read) >= {text for text in every if text not in both.documents[1].text} != set()
