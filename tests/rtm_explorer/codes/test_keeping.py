"""Codings stay with their text, and one edit touches only itself."""

import io
from contextlib import suppress

import pytest

from rtm.executors import connect
from rtm.reading import File
from rtm_explorer.annotations import codes
from rtm_explorer.annotations.codebook_edits import code_at
from rtm_explorer.annotations.codes import Coding
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.pipeline import growth, project_file, requests, steps
from rtm_explorer.pipeline.coding import NewCoding
from rtm_explorer.pipeline.file_list import FileChange
from rtm_explorer.storage.workspace import Workspace
from tests.rtm_explorer.codes.coded import HARBOUR, MILL, code, coded, prepared, quietly, quotations

FIRE, LATE = "burned down in the night", "paid late"
ACROSS = "the weavers went hungry.\n\nIn spring the owner"


def read_by(project, split):
    requests.apply(project, {steps.READING: {"split": split}}, [steps.CORPUS], connect(), quietly)


def change(project, *added, **others):
    growth.change_files(project, FileChange(added, **others), connect(), quietly)


@pytest.fixture
def three(project):
    code(project, FIRE, "Fire")
    code(project, LATE, "Work > Pay", memo="Again")
    code(project, ACROSS, "Work")
    return quotations(project)


def test_the_same_coding_is_made_once_and_undone_with_its_new_code(project):
    assert [code(project, FIRE, "Fire"), code(project, FIRE, "fire")] == [1, 0]
    code(project, LATE, "Work > Pay")
    annotations = Annotations(project)
    assert codes.last_step(annotations) == "Code as Work > Pay"
    codes.undo(annotations)
    assert (quotations(project), coded(project).codebook.paths) == ([("Fire", FIRE)], ["Fire"])


def test_codings_follow_a_change_of_units_and_come_back(project, three):
    read_by(project, "paragraph")
    halves = [("Work", half) for half in ACROSS.split("\n\n")]
    assert quotations(project) == sorted([("Fire", FIRE), ("Work > Pay", LATE), *halves])
    code(project, "Wages stopped", "Work > Pay")
    read_by(project, "file")
    assert quotations(project) == sorted([*three, ("Work > Pay", "Wages stopped")])


def test_codings_of_a_removed_file_are_kept_without_its_text(project, three, tmp_path):
    change(project, File("new.txt", HARBOUR.data + b" The thaw came in March."))
    assert quotations(project) == three
    change(project, removed=["mill.txt"])
    assert quotations(project) == []
    assert sorted(coding.memo for coding in coded(project).unplaced.values()) == ["", "", "Again"]
    assert not any(FIRE.encode() in p.read_bytes() for p in tmp_path.rglob("*") if p.is_file())
    change(project, File("renamed.txt", MILL.data))
    assert quotations(project) == three


def test_codings_follow_a_corrected_file_unless_their_text_has_gone(project, three):
    corrected = MILL.data.replace(b"down in the", b"down in that").replace(b"paid late", b"cut")
    change(project, File("mill.txt", b"A note.\n\n" + corrected), replaces=True)
    assert quotations(project) == [("Fire", "burned down in that night"), ("Work", ACROSS)]
    assert [coding.memo for coding in coded(project).unplaced.values()] == ["Again"]


def test_answers_are_found_again_when_renamed_or_joined(workspace):
    rows = (
        f"r{n},s{n},{'Yes' if n % 50 < 2 else f'Boat {n} sank'},We {n} swam" for n in range(150)
    )
    file = File("rows.csv", "\n".join(["id,other,first,second", *rows]).encode())
    as_read = {"text_columns": ("first", "second"), "answers": "apart", "id_column": "id"}
    project = prepared(workspace, [file], {steps.READING: as_read})
    text = coded(project)
    yes = [index for index, each in enumerate(text.corpus.documents) if each.text == "Yes"][3]
    with codes.step(text.annotations, "code"):
        text.add([NewCoding(yes, 0, 3, code_at(text.annotations, "Yes"))])
    code(project, "77 swam", "Swam")
    places = coded(project).codings.document.tolist()

    def read(**change):
        requests.apply(project, {steps.READING: change}, [steps.CORPUS], connect(), quietly)

    read(id_column="other")
    assert coded(project).codings.document.tolist() == places
    read(answers="together")
    assert ("Swam", "77 swam") in quotations(project)


def test_a_colleague_gets_the_codings_and_codes_as_someone_else(workspace, project, three):
    copy = project_file.add_to(workspace, io.BytesIO(project_file.to_bytes(project)))
    assert quotations(copy) == three
    assert code(copy, FIRE, "Fire") == 1
    assert list(coded(copy).coders.values()) == ["Coder 1", "Coder 2"]


def test_codings_survive_preparing_and_training_again(project, three):
    for seed, length in (1, 8), (2, 20):
        changes = {steps.CORPUS: {"passage_length": length}, steps.LDA: {"seed": seed}}
        requests.apply(project, changes, [steps.LDA], connect(), quietly)
        assert quotations(project) == three


def test_a_shared_link_gives_the_codings_and_takes_none_back(workspace, project, three):
    link = workspace.share(project, "codes")
    code(project, "no boat", "Later")
    copy = workspace.follow_link(link.id)
    assert quotations(copy) == three
    code(copy, "froze over", "Weather")
    assert list(coded(copy).coders.values()) == ["Coder 1", "Coder 2"]
    assert quotations(project) == sorted([*three, ("Later", "no boat")])


def test_an_edit_reads_only_itself_and_a_failed_one_leaves_no_trace(project, three, monkeypatch):
    with suppress(ZeroDivisionError), project.transaction():
        code(project, "harbour", "Fire")
        assert len(quotations(project)) == 4
        raise ZeroDivisionError
    code(project, "boats", "Fire")
    assert quotations(project) == sorted([*three, ("Fire", "boats")])

    asked, values = [], Annotations.values

    def noting(annotations, kind, ids=None):
        found = values(annotations, kind, ids)
        asked.extend(found if kind is Coding else ())
        return found

    monkeypatch.setattr(Annotations, "values", noting)
    code(project, "crews", "Work")
    assert (len(quotations(project)), len(asked)) == (5, 1)


@pytest.mark.parametrize("is_torn", [False, True])
def test_a_large_backup_grows_by_the_edit_and_restores_it(workspace, project, tmp_path, is_torn):
    project.set("note/long", "x" * 500_000)
    Workspace.at(tmp_path / "workspace")
    backup = workspace.backups.folder / f"{project.id}.json"
    before = backup.read_bytes()
    code(project, FIRE, "Fire")
    code(project, LATE, "Pay")
    codes.undo(Annotations(project))
    assert backup.read_bytes().startswith(before)
    assert backup.stat().st_size < len(before) + 20_000
    entries = project.items()
    workspace.database.close()
    workspace.database.path.unlink()
    backup.write_bytes(backup.read_bytes() + b'\n{"version": 2, "id' * is_torn)

    [restored] = Workspace.at(tmp_path / "workspace").projects()
    assert restored.items() == entries
    code(restored, LATE, "Pay")
    restored.store.database.close()
    workspace.database.path.unlink()
    assert len(quotations(Workspace.at(tmp_path / "workspace").projects()[0])) == 2
