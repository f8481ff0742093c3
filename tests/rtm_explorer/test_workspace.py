import errno
import io
import os
import time

import numpy as np
import pytest

import rtm
from rtm.reading import File
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.storage import project_file
from rtm_explorer.storage.workspace import Workspace
from sample_corpora import CATALOGUE

TEXT = [File("bulletin.txt", CATALOGUE["bulletin"].load()[0].text.encode())]


@pytest.fixture
def workspace(tmp_path):
    return Workspace.at(tmp_path / "here")


@pytest.fixture
def analysis(analyse, workspace):
    return analyse(TEXT, workspace=workspace)


def test_two_processes_keep_each_others_edits(analysis, tmp_path):
    other = Workspace.at(tmp_path / "here").projects()[0]
    analysis.project.set("note/1", "first")
    other.set("note/2", "second")
    assert analysis.project.items("note/") == {"1": "first", "2": "second"}


def test_a_project_file_opens_to_identical_results_elsewhere(analysis, tmp_path):
    analysis.project.set(f"topic/{analysis.key(steps.RTM)}/0/name", "Weather")
    data = project_file.to_bytes(analysis.project)
    opened = Analysis(project_file.add_to(Workspace.at(tmp_path / "there"), io.BytesIO(data)))
    assert opened.source.files() == TEXT
    assert opened.topic_styles("rtm") == analysis.topic_styles("rtm")
    assert opened.topic_styles("rtm")[0].name == "Weather"
    np.testing.assert_array_equal(opened[steps.RTM].left_, analysis[steps.RTM].left_)
    np.testing.assert_array_equal(opened[steps.MIXTURE].alphas_, analysis[steps.MIXTURE].alphas_)


def test_an_opened_file_cannot_replace_anyone_elses_results(analysis, workspace):
    opened = project_file.add_to(workspace, io.BytesIO(project_file.to_bytes(analysis.project)))
    key = analysis.key(steps.RTM)
    assert opened.holds(key)
    assert opened.file_name(key) != analysis.project.file_name(key)


def test_a_damaged_project_file_adds_nothing(analysis, tmp_path):
    data = bytearray(project_file.to_bytes(analysis.project))
    data[len(data) // 2] ^= 1
    there = Workspace.at(tmp_path / "there")
    with pytest.raises(rtm.InputError, match="damaged"):
        project_file.add_to(there, io.BytesIO(data))
    assert there.projects() == there.projects("draft") == []
    assert not list(there.file_store.path("").iterdir())


@pytest.mark.parametrize(
    "entries",
    [
        {"source": None},
        {"source": {}},
        {"source": {"paths": ["notes.txt"]}},
        {"source": {"uploads": [["bulletin.txt", "absent"]]}},
        {"settings/lda": 3},
        {"topic/a/0/name": ["Weather"]},
        {"topic/a/first/name": "Weather"},
        {"boundary/a/12/offsets": "x"},
    ],
    ids=str,
)
def test_a_project_file_with_a_senseless_entry_is_refused(analysis, tmp_path, entries):
    analysis.project.update(entries)
    there = Workspace.at(tmp_path / "there")
    with pytest.raises(rtm.InputError, match="damaged"):
        project_file.add_to(there, io.BytesIO(project_file.to_bytes(analysis.project)))
    assert there.projects() == []


def test_a_project_file_past_the_limit_is_refused(analysis, workspace, monkeypatch):
    monkeypatch.setattr(project_file, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(rtm.InputError, match="may unpack to"):
        project_file.add_to(workspace, io.BytesIO(project_file.to_bytes(analysis.project)))


def test_deleting_removes_the_files_that_no_other_project_holds(analysis, workspace):
    copy = workspace.copy(analysis.project)
    analysis.project.delete()
    assert Analysis(copy).has(steps.RTM)
    copy.delete()
    assert not list(workspace.file_store.path("").iterdir())


def test_a_full_disk_gives_a_message_and_keeps_the_last_state(analyse, analysis, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    project, workspace = analysis.project, analysis.project.workspace
    project.set("note/1", "kept")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(rtm.InputError, match="No space left"):
        analyse("tale", workspace=workspace)
    workspace.database.rows("PRAGMA max_page_count = 1")
    with pytest.raises(rtm.InputError, match="disk is full"):
        project.update({"note/1": "lost", "note/2": "x" * 100_000})
    assert project.items("note/") == {"1": "kept"}
    assert [Analysis(p).has(steps.RTM) for p in workspace.projects()] == [True]


def test_a_visitor_reaches_anothers_work_by_a_link_alone(analyse, workspace):
    lecturer, student = (workspace.of_visitor(name, 10**8) for name in ("lecturer", "student"))
    project = analyse(TEXT, workspace=lecturer).project
    assert student.projects() == workspace.projects() == []
    assert student.project(project.id) is None
    with pytest.raises(rtm.InputError, match="withdrawn"):
        student.follow_link(project.id)

    link = lecturer.copy(project, "shared")
    project.set("note/later", "private")
    copy = student.follow_link(link.id)
    copy.set("note/own", "mine")
    assert student.follow_link(link.id).items("note/") == {"own": "mine"}
    assert project.items("note/") == {"later": "private"}
    assert Analysis(copy).has(steps.RTM)


def test_a_visitor_is_held_to_the_quota(analyse, workspace):
    visitor = workspace.of_visitor("student", 10_000)
    with pytest.raises(rtm.InputError, match="MB of storage"):
        analyse(TEXT, workspace=visitor)
    assert visitor.bytes_used() <= 10_000


def test_only_absent_visitors_work_expires(analyse, analysis, workspace, monkeypatch):
    absent, back = (workspace.of_visitor(name, 10**8) for name in ("absent", "back"))
    for visitor in (absent, back, back):
        analyse("abc", workspace=visitor)
    later = time.time() + 1000
    monkeypatch.setattr(time, "time", lambda: later)
    back.note_visit()
    workspace.expire(visitor_seconds=500, draft_seconds=500)
    assert [len(own.projects()) for own in (absent, back, workspace)] == [0, 2, 1]
