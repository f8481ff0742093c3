"""Adding, removing and renaming, with what the user wrote carried through."""

import errno
import zipfile
from dataclasses import replace
from io import BytesIO

import pytest

from rtm import explore
from rtm.errors import InputError
from rtm.executors import connect
from rtm.reading import File
from rtm_explorer.cli import main
from rtm_explorer.exports.methods import methods
from rtm_explorer.features.changes.tables import segments
from rtm_explorer.pipeline import growth, project_file, renaming, requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.file_list import FileChange
from rtm_explorer.pipeline.unplaced import unplaced
from rtm_explorer.storage.workspace import Workspace
from sample_corpora import CATALOGUE
from tests.rtm_explorer.test_corrections import Page


def transcript(name, document):
    lines = (f"{turn.speaker}: {document.text[turn.start : turn.end]}" for turn in document.turns)
    return File(name, "\n".join(lines).encode())


A, B, C = map(transcript, ("a.txt", "b.txt", "c.txt"), CATALOGUE["interviews"].load())
SURVEY = File(
    "one.csv",
    b"arm,text\n0,Yes\n1,The mill burned down in the night.\n0,Yes\n1,The harbour froze over.\n",
)
NOISE = File("noise.txt", bytes(range(256)) * 8)


def quietly(doing, done):
    pass


def change(project, *added, report=quietly, **others):
    growth.change_files(project, FileChange(added, **others), connect(), report)
    return Analysis(project)


def names(analysis):
    return [document.id for document in analysis.corpus.documents]


def label(project, document, text):
    page = Page(project, document)
    page.send("label", len(page.starts) - 1, text=text)


def labels(project):
    rows = segments(Analysis(project)).itertuples()
    return {row.label: (row.document, row.start) for row in rows if row.label}


@pytest.fixture
def workspace(tmp_path):
    return Workspace.at(tmp_path / "workspace")


def test_names_notes_corrections_and_places_outlast_every_change(analyse):
    first = analyse([A, B])
    project = first.project
    first.topic_edits("rtm").save(1, name="Nights", note="Mine")
    label(project, 0, "in a")
    label(project, 1, "in b")
    project.update({"place/document": 1, "place/tree_token": 900})
    written, starts = labels(project), Page(project, 1).starts

    grown = change(project, C, File("copy.txt", B.data), File("a.txt", C.data + b"\nMore."), A)
    assert names(grown) == ["a.txt", "b.txt", "c.txt", "copy.txt", "a (2).txt"]
    assert labels(project) == written
    assert "We analysed 5 documents" in methods(grown).paragraph

    shrunk = change(project, removed=["a.txt"])
    assert labels(project) == {"in b": written["in b"]}
    assert [row.name for row in unplaced(shrunk)] == ["in a"]
    assert (project.get("place/document"), project.get("place/tree_token")) == (0, None)
    assert Page(project, 0).starts == starts

    back = change(project, A)
    assert names(back)[-1] == "a.txt"
    assert labels(project) == written
    assert not unplaced(back)
    assert (back.topic_styles("rtm")[1].name, back.topic_styles("rtm")[1].note) == (
        "Nights",
        "Mine",
    )


def test_a_removed_files_corrections_go_to_no_copy_that_was_there_already(analyse):
    project = analyse([A, File("copy.txt", A.data)]).project
    label(project, 0, "mine")
    [(_, start)] = labels(project).values()
    change(project, removed=["a.txt"])
    assert not labels(project)
    change(project, File("other name.txt", A.data))
    assert labels(project) == {"mine": ("other name.txt", start)}


def test_short_answers_keep_their_labels_when_rows_are_renamed(analyse):
    project = analyse([SURVEY]).project
    label(project, 2, "second yes")
    change(project, File("two.csv", SURVEY.data))
    assert labels(project) == {"second yes": ("one.csv, 3", 0)}
    label(project, 4, "other file")
    change(project, removed=["two.csv"])
    assert labels(project) == {"second yes": ("3", 0)}
    change(project, File("two.csv", SURVEY.data))
    assert labels(project) == {"second yes": ("one.csv, 3", 0), "other file": ("two.csv, 1", 0)}


def test_a_zips_documents_keep_their_corrections(analyse):
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for file in (A, B):
            archive.writestr(file.name, file.data)
    project = analyse([File("all.zip", packed.getvalue())]).project
    label(project, 1, "mine")
    grown = change(project, B)
    assert labels(project)["mine"][0] == "all/b.txt"
    assert growth.documents_by_file(grown) == {"all.zip": "2 documents", "b.txt": "1 document"}
    assert growth.removable(grown) == ["all.zip", "all.zip/a.txt", "all.zip/b.txt", "b.txt"]
    with pytest.raises(InputError, match=r"no file “all\.zip/z\.txt”"):
        change(project, removed=["all.zip/z.txt"])
    shrunk = change(project, removed=["all.zip/a.txt", "b.txt"])
    assert (names(shrunk), labels(project)["mine"][0]) == (["b.txt"], "b.txt")
    [kept] = shrunk.source.files()
    assert zipfile.ZipFile(BytesIO(kept.data)).namelist() == ["b.txt"]
    assert list(project.holdings().values()).count("upload") == 1


def test_a_mended_file_takes_over_the_corrections(analyse):
    project = analyse([A, B]).project
    label(project, 0, "mine")
    [(_, start)] = labels(project).values()
    line = b"Interviewer: Shall we begin?\n"
    assert names(change(project, File("a.txt", line + A.data), replaces=True)) == ["a.txt", "b.txt"]
    assert labels(project) == {"mine": ("a.txt", start + len(line))}


def test_removed_text_leaves_the_workspace_but_for_links(analyse, workspace, tmp_path):
    secret = File("secret.txt", b"The zanzibarite ledger is under the stairs. " * 9 + B.data)
    project = analyse([A, secret], workspace=workspace).project
    Page(project, 1).send("label", 0, text="mine")
    requests.apply(
        project, {steps.CORPUS: {"numbers": True}}, steps.EVERY_MODEL, connect(), quietly
    )
    link = workspace.share(project, "")
    change(project, C, removed=["secret.txt"])
    assert names(Analysis(link)) == ["a.txt", "secret.txt"]
    link.delete()
    files = [path for path in (tmp_path / "workspace").rglob("*") if path.is_file()]
    assert not [path for path in files if b"under the stairs" in path.read_bytes()]
    results = [path for path in files if path.parent.name == "rtm-files"]
    assert not [path for path in results if b"zanzibarite" in path.read_bytes()]
    reopened = project_file.add_to(workspace, BytesIO(project_file.to_bytes(project)))
    assert names(Analysis(reopened)) == ["a.txt", "c.txt"]
    assert all(map(Analysis(reopened).has, steps.EVERY_MODEL))


def test_a_change_that_fails_leaves_the_project_as_it_was(analyse, workspace, monkeypatch):
    project = analyse([A, B], workspace=workspace).project
    label(project, 0, "mine")
    requests.set_out(project)

    def state():
        return project.items(), project.holdings().keys(), workspace.file_store.names()

    def cancel(doing, done):
        if doing == steps.SEGMENTS.doing:
            raise KeyboardInterrupt

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = state()
    tight = replace(project, store=replace(workspace, quota=workspace.bytes_used() + 20_000))
    for said, attempt in {
        "noise.txt.*binary": lambda: change(project, NOISE),
        "a.txt.*binary": lambda: change(project, C, File("a.txt", NOISE.data), replaces=True),
        "no file “z.txt”": lambda: change(project, removed=["z.txt"]),
        "at least one file": lambda: change(project, removed=["a.txt", "b.txt"]),
        "saved project": lambda: change(project, File("study.rtmproject", b"")),
        "MB of storage": lambda: change(tight, C),
    }.items():
        with pytest.raises(InputError, match=said):
            attempt()
        assert state() == before
    with pytest.raises(KeyboardInterrupt):
        change(project, C, removed=["a.txt"], report=cancel)
    with monkeypatch.context() as patch:
        patch.setattr(growth.Succession, "carry", full)
        with pytest.raises(OSError, match="No space"):
            change(project, C, removed=["a.txt"])
    assert state() == before
    used = workspace.bytes_used()
    assert names(change(tight, removed=["a.txt"])) == ["b.txt"]
    assert workspace.bytes_used() < used


def test_a_sample_says_why_it_cannot_grow(analyse):
    with pytest.raises(InputError, match="A sample stays as it is"):
        change(analyse("bulletin").project, A)


def test_renaming_changes_no_result_outlasts_added_files_and_is_taken_back(analyse):
    before = analyse([SURVEY])
    project, held = before.project, before.project.holdings()
    label(project, 1, "mine")
    renaming.rename(before, {("arm", "0"): "control", ("arm", "1"): "treated"})
    now = Analysis(project)
    assert project.holdings() == held
    assert all(map(now.has, steps.EVERY_MODEL))
    assert now[steps.RTM].corpus_ is now.corpus is now[steps.SEGMENTS].corpus
    assert set(explore.prevalence(now[steps.LDA], by="arm").group) == {"control", "treated"}
    assert labels(project) == {"mine": ("2", 0)}
    assert "we renamed “0” to “control” and “1” to “treated”" in methods(now).paragraph

    grown = change(project, File("two.csv", b"arm,text\n1,The mill was rebuilt.\n2,It rained.\n"))
    assert [d.metadata["arm"] for d in grown.corpus.documents[-2:]] == ["treated", "2"]
    with pytest.raises(InputError, match="no value “9”"):
        renaming.rename(grown, {("arm", "2"): "other", ("arm", "9"): "none"})
    renaming.rename(grown, {("arm", "0"): "0"})
    assert Analysis(project).renaming.maps == {"arm": {"1": "treated"}}


def test_left_out_speakers_go_by_their_new_names(analyse):
    before = analyse([A], {steps.CORPUS: {"excluded_speakers": ["Interviewer"]}})
    project, other = before.project, before.corpus.documents[0].turns[1].speaker
    with pytest.raises(InputError, match="both a speaker who is left out"):
        renaming.rename(before, {(None, other): "Interviewer"})
    renaming.rename(before, {(None, "Interviewer"): "Sam"})
    shown = Analysis(project).settings(steps.CORPUS)
    assert shown.excluded_speakers == ("Sam",)
    assert requests.is_done(project, {steps.CORPUS: shown}, steps.EVERY_MODEL)
    assert "the speech of “Sam”" in methods(Analysis(project)).paragraph

    corpus = change(project, File("b.txt", B.data.replace(b"Interviewer:", b"Sam:"))).corpus
    renaming.rename(Analysis(project), {(None, "Interviewer"): "Interviewer"})
    both = analyse([A, B], {steps.CORPUS: {"excluded_speakers": ["Interviewer"]}}).corpus
    assert len(corpus.content.words) == len(both.content.words)
    assert set(Analysis(project).settings(steps.CORPUS).excluded_speakers) == {"Interviewer", "Sam"}


def test_the_commands_change_a_project_file_and_rename(analyse, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    project = analyse([A, B]).project
    label(project, 1, "mine")
    (tmp_path / "old.rtmproject").write_bytes(project_file.to_bytes(project))
    for file in (C, SURVEY):
        (tmp_path / file.name).write_bytes(file.data)

    def run(line):
        main(line.split())
        return capsys.readouterr().out

    listed = run(
        "project old.rtmproject --add c.txt --remove a.txt --rename-speaker Interviewer Sam "
        "--to new.rtmproject"
    )
    assert listed == run("project new.rtmproject") == "b.txt\t1 document\nc.txt\t1 document\n"
    run("export new.rtmproject --table segments --to segments.csv")
    table = (tmp_path / "segments.csv").read_text("utf-8")
    assert '"mine"' in table
    assert "Sam" in table
    assert '"arm": "control"' in run("read one.csv --json --rename-value arm 0 control")
    with pytest.raises(SystemExit, match="no speaker “Bob”"):
        run("topics c.txt --rename-speaker Bob Ann")
    with pytest.raises(SystemExit, match="--to NAME"):
        run("project old.rtmproject --add c.txt")
