import errno
import io
import os
import time
from pathlib import Path

import numpy as np
import pytest

import rtm
from rtm.reading import File
from rtm_explorer.annotations import topics
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.pipeline import project_file, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.named_model import NamedModel
from rtm_explorer.storage.store import DeletedError
from rtm_explorer.storage.workspace import DAY, Workspace
from sample_corpora import CATALOGUE

TEXT = [File("bulletin.txt", CATALOGUE["bulletin"].load()[0].text.encode())]
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes or limits.")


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
    edits = NamedModel(analysis, "rtm").edits
    topics.write(Annotations(analysis.project), edits.training, edits.topic(0), name="Weather")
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
        {"result/lda/a": {"key": "a"}},
        {"annotation/topic/a": {"values": {"name": ["Weather"]}, "edited": {}}},
        {"annotation/topic/a": "Weather"},
        {"annotation/other/a": {"values": {}, "edited": {}}},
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

    project, workspace = analysis.project, analysis.project.store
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
    today = time.time()

    def hold_class(days_later):
        monkeypatch.setattr(time, "time", lambda: today + days_later * DAY)
        back.note_visit()
        workspace.expire_visitors(days=2)
        return [len(own.projects()) for own in (absent, back, workspace)]

    # However long the server was off, and however often it starts in a day.
    for days_later in (0, 500, 500, 500, 1000):
        assert hold_class(days_later) == [1, 2, 1]
    assert hold_class(1001) == [0, 2, 1]


def test_deleting_a_project_ends_its_links_and_no_others(analyse, workspace):
    lecturer, early, late = (workspace.of_visitor(name, 10**8) for name in "abc")
    project, twin = (analyse(TEXT, workspace=lecturer).project for _ in range(2))
    ended, kept = lecturer.share(project, "topics"), lecturer.share(twin, "changes")
    copy = early.follow_link(ended.id)
    project.delete()
    with pytest.raises(rtm.InputError, match="has ended"):
        late.follow_link(ended.id)
    assert [lecturer.page_of(link) for link in lecturer.projects("shared")] == ["changes"]
    assert Analysis(late.follow_link(kept.id)).has(steps.RTM)
    assert Analysis(copy).has(steps.RTM)


def test_what_was_deleted_is_not_passed_on(analysis, workspace):
    analysis.project.update({"undo/changes": [], "received/tab": [1, 0.0], "linked": True})
    opened = project_file.add_to(workspace, io.BytesIO(project_file.to_bytes(analysis.project)))
    for other in (opened, workspace.share(analysis.project, "")):
        assert set(analysis.project.items()) - set(other.items()) == {
            "undo/changes",
            "received/tab",
        }


def test_a_project_deleted_while_a_result_is_written_leaves_nothing(analysis, workspace):
    project = analysis.project
    with pytest.raises(DeletedError), project.making("key", "rtm") as name:
        project.delete()
        workspace.file_store.path(name).write_text("confidential")
    assert workspace.file_store.names() == set()
    with pytest.raises(DeletedError):
        Analysis(project)


def test_a_file_that_is_open_on_windows_is_deleted_later(analysis, workspace, monkeypatch):
    def in_use(path, missing_ok=False):
        raise PermissionError(errno.EACCES, "The file is being used by another process")

    partial = workspace.file_store.path("result.1234.partial")
    partial.touch()
    os.utime(partial, (0, 0))
    with monkeypatch.context() as windows:
        windows.setattr(Path, "unlink", in_use)
        analysis.project.delete()
        workspace.tidy(drafts_before=0)
    assert workspace.projects() == []
    workspace.tidy(drafts_before=0)
    assert not list(workspace.file_store.path("").iterdir())


@posix_only
def test_deleting_works_when_not_one_byte_can_be_written(analysis, workspace, tmp_path):
    import resource

    analysis.project.set("note/1", "confidential")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        again = Workspace.at(tmp_path / "here")
        with pytest.raises(rtm.InputError, match="could not be saved"):
            again.projects()[0].set("note/2", "lost")
        again.projects()[0].delete()
        left = (Workspace.at(tmp_path / "here").projects(), again.file_store.names())
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert left == ([], set())
    workspace.tidy(drafts_before=0)
    assert b"confidential" not in workspace.database.path.read_bytes()


@posix_only
def test_no_other_account_can_read_the_folder(analysis, tmp_path):
    def open_to_others(folder):
        return [path for path in [folder, *folder.rglob("*")] if path.stat().st_mode & 0o077]

    folder = tmp_path / "here"
    assert open_to_others(folder) == []
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o755)
    Workspace.at(folder)
    assert open_to_others(folder) == []

    other = folder / "thesis.txt"
    other.touch()
    for path in (folder, other):
        path.chmod(0o755)
    Workspace.at(folder)
    assert open_to_others(folder) == [folder, other]
