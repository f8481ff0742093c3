"""Whatever happens to the database, no upload, result, name or note is lost."""

import io
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

import rtm
from rtm.reading import File
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.server.service import open_workspace
from rtm_explorer.storage import recovery, unclaimed
from rtm_explorer.storage.database import DamagedDatabaseError
from rtm_explorer.storage.workspace import Workspace
from sample_corpora import CATALOGUE

TEXT = [File("bulletin.txt", CATALOGUE["bulletin"].load()[0].text.encode())]
FORMAT_1 = Path(__file__).parents[1] / "data" / "formats" / "1" / "workspace.zip"


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return [connection.execute("PRAGMA user_version").fetchone(), *connection.iterdump()]


def holding(folder, text):
    return [p.name for p in folder.rglob("*") if p.is_file() and text.encode() in p.read_bytes()]


def overwrite(path, start, data):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(data)


MISHAPS = {
    "missing": lambda path, old: path.unlink(),
    "emptied": lambda path, old: path.write_bytes(b""),
    "no database": lambda path, old: overwrite(path, 0, b"x" * 100),
    "cut short": lambda path, old: path.write_bytes(path.read_bytes()[:9000]),
    "a page lost": lambda path, old: overwrite(path, 4 * 4096, bytes(4096)),
    "a value garbled": lambda path, old: path.write_bytes(
        path.read_bytes().replace(b'"confidential', b"\xffconfidential")
    ),
    "rows deleted": lambda path, old: run_sql(path, "DELETE FROM projects"),
    "a table dropped": lambda path, old: run_sql(path, "DROP TABLE holdings"),
    "an older copy": lambda path, old: path.write_bytes(old),
}


@pytest.fixture
def database(tmp_path):
    return tmp_path / "workspace.sqlite"


@pytest.fixture
def format_1(tmp_path):
    with zipfile.ZipFile(FORMAT_1) as file:
        file.extractall(tmp_path)


@pytest.mark.parametrize("mishap", MISHAPS)
def test_projects_come_back_whole_and_a_deleted_one_does_not(analyse, tmp_path, database, mishap):
    workspace = Workspace.at(tmp_path)
    kept, deleted = (analyse(text, workspace=workspace).project for text in (TEXT, "abc"))
    deleted.set("note/1", "regretted")
    old = database.read_bytes()
    deleted.delete()
    assert holding(tmp_path, "regretted") == []
    kept.rename("Minutes")
    kept.set("note/1", "confidential")
    link = workspace.share(kept, "topics")
    student = workspace.of_visitor("student", 10**8).follow_link(link.id)
    entries, files = kept.items(), workspace.file_store.names()
    workspace.database.close()

    MISHAPS[mishap](database, old)
    again = Workspace.at(tmp_path)
    [project] = again.projects()
    assert "with names and notes: 2 projects" in again.repairs[0]
    assert (project.name, project.items()) == ("Minutes", entries)
    assert Analysis(project).source.files() == TEXT
    assert Analysis(project).get(steps.RTM)
    assert again.file_store.names() == files
    assert holding(tmp_path, "regretted") == []
    assert Workspace.at(tmp_path).repairs == []

    again.of_visitor("student", 10**8).project(student.id).delete()
    project.delete()
    assert holding(tmp_path, "confidential") == []


@pytest.mark.parametrize("mishap", ["missing", "emptied", "no database", "an older copy"])
def test_a_running_app_repairs_itself(analyse, tmp_path, database, mishap, capsys):
    project = analyse("abc", workspace=open_workspace(tmp_path)).project
    old = database.read_bytes()
    project.set("note/1", "first")
    MISHAPS[mishap](database, old)
    with pytest.raises(DamagedDatabaseError):
        project.set("note/2", "second")
    open_workspace(tmp_path)
    project.set("note/2", "second")
    assert project.items("note/") == {"1": "first", "2": "second"}
    assert "Restored from backup" in capsys.readouterr().err


def test_lost_backups_are_made_again(analyse, tmp_path, database):
    project = analyse("abc", workspace=Workspace.at(tmp_path)).project
    (tmp_path / "rtm-backups" / f"{project.id}.json").write_text("{")
    Workspace.at(tmp_path)
    database.unlink()
    assert [found.id for found in Workspace.at(tmp_path).projects()] == [project.id]


def test_with_no_backup_the_files_are_kept_until_the_database_is_back(
    analyse, format_1, tmp_path, database
):
    files = {path.name for path in (tmp_path / "rtm-files").iterdir()}
    moved = database.rename(tmp_path / "moved")
    workspace = Workspace.at(tmp_path)
    analyse("tale", workspace=workspace).project.delete()
    analyse("abc", workspace=workspace)
    workspace.tidy(drafts_before=float("inf"))
    assert unclaimed.files(workspace) == files
    assert "put the copy in" in workspace.repairs[1]
    with zipfile.ZipFile(io.BytesIO(unclaimed.uploads_as_zip(workspace))) as packed:
        offered = {packed.read(name) for name in packed.namelist()}

    workspace.database.close()
    shutil.copy(moved, database)
    again = Workspace.at(tmp_path)
    new, old = sorted(again.projects(), key=lambda project: project.name != "Test")
    assert Analysis(new).has(steps.RTM)
    assert offered == {file.data for file in Analysis(old).source.files()}
    assert unclaimed.files(again) == set()


def test_what_can_be_read_of_a_damaged_format_1_database_is_kept(format_1, tmp_path, database):
    whole = shutil.copytree(tmp_path, tmp_path / "whole")
    overwrite(database, 3 * 4096, bytes(4096))  # An index.
    workspace = Workspace.at(tmp_path)
    assert "was damaged" in workspace.repairs[0]
    assert workspace.projects()[0].items() == Workspace.at(whole).projects()[0].items()


def copy_project(database, new_id, name, state):
    first = "(SELECT id FROM projects ORDER BY rowid LIMIT 1)"
    run_sql(
        database,
        f"""
        INSERT INTO projects SELECT '{new_id}', owner, {name}, '{state}', origin, 0
            FROM projects WHERE id = {first};
        INSERT INTO entries SELECT '{new_id}', key, value FROM entries WHERE project = {first};
        INSERT INTO holdings SELECT '{new_id}', key, kind, file, used
            FROM holdings WHERE project = {first};
        """,
    )


def test_format_1_links_are_upgraded_and_end_with_their_project(format_1, tmp_path, database):
    copy_project(database, "first-link", "name", "shared")
    copy_project(database, "twin-project", "'Twin'", "listed")
    copy_project(database, "twin-link", "'Twin'", "shared")
    copy_project(database, "renamed-link", "'An earlier name'", "shared")
    run_sql(database, "INSERT INTO projects VALUES ('unread', 'local', 'Unread', 'draft', '0', 0)")
    workspace = Workspace.at(tmp_path)
    project, _ = workspace.projects()
    assert len(workspace.projects("draft")) == 1
    assert all(link.items() == project.items() for link in workspace.projects("shared"))
    assert workspace.database.rows("PRAGMA journal_mode") == [("delete",)]
    project.delete()
    assert [link.id for link in workspace.projects("shared")] == ["twin-link"]


def test_an_upgrade_that_fails_leaves_format_1_as_it_was(format_1, tmp_path, database, monkeypatch):
    copy_project(database, "second", "name", "listed")
    before, results = dump(database), iter([{}])
    monkeypatch.setattr(
        recovery.upgrades, "upgraded", lambda entries, files: next(results, None).copy()
    )
    with pytest.raises(rtm.InputError, match="Nothing has been changed"):
        Workspace.at(tmp_path)
    assert dump(database) == before


def test_a_newer_workspace_is_left_alone(tmp_path, database):
    Workspace.at(tmp_path)
    run_sql(database, "PRAGMA user_version = 99")
    with pytest.raises(rtm.InputError, match="newer RTM Explorer"):
        Workspace.at(tmp_path)
    assert dump(database)[0] == (99,)
