"""Changing the codebook, and taking it to and from a sheet."""

import pytest

from rtm.errors import InputError
from rtm.reading import File
from rtm_explorer.annotations.codebook import Codebook
from rtm_explorer.annotations.codes import Code
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.features.codes import sheet
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.storage import sheets
from tests.rtm_explorer.codes.coded import code, coded, edit, id_of, prepared, quotations


@pytest.fixture
def project(project):
    code(project, "paid late", "Work > Pay", memo="Twice")
    code(project, "paid late", "Money > Pay", memo="Again")
    code(project, "paid nothing", "Money > Pay")
    code(project, "hungry", "Money > Food")
    code(project, "crews", "Money")
    return project


def state(project):
    text = coded(project)
    records = dict(zip(text.codings.ids, text.records(text.codings), strict=True))
    return text.codebook.codes, text.codebook.ids, quotations(project), records


def test_a_merge_keeps_every_passage_and_all_that_was_written(project):
    money, work = id_of(project, "Money"), id_of(project, "Work")
    edit(project, "describe", id=money, field="memo", text="Cash and kind")
    edit(project, "merge", id=money, into=work)
    text = coded(project)
    assert text.codebook.paths == ["Work", "Work > Pay", "Work > Food"]
    assert text.codebook.codes[0].memo == "From “Money”: Cash and kind"
    assert quotations(project) == [
        ("Work", "crews"),
        ("Work > Food", "hungry"),
        ("Work > Pay", "paid late"),
        ("Work > Pay", "paid nothing"),
    ]
    assert text.records(text.codings)[0].memo == "Twice\n\nAgain"


@pytest.mark.parametrize(
    ("action", "values", "paths"),
    [
        ("rename", {"text": " Cash "}, ["Work", "Pay", "Cash", "Pay", "Food"]),
        ("move", {"parent": "Work"}, ["Work", "Pay", "Money", "Pay", "Food"]),
        ("move", {"parent": "", "before": "Work"}, ["Money", "Pay", "Food", "Work", "Pay"]),
        ("merge", {"into": "Work"}, ["Work", "Pay", "Food"]),
        ("delete", {}, ["Work", "Pay"]),
    ],
)
def test_each_change_is_one_step_to_undo(project, action, values, paths):
    before = state(project)
    given = {k: id_of(project, v) if v == "Work" else v for k, v in values.items()}
    edit(project, action, id=id_of(project, "Money"), **given)
    assert (coded(project).codebook.names, coded(project).unplaced) == (paths, {})
    assert state(project) != before
    edit(project, "undo")
    assert state(project) == before


@pytest.mark.parametrize(
    ("action", "name", "value", "cause"),
    [
        ("rename", "text", "work", "already a code “work”"),
        ("rename", "text", " ", "needs a name"),
        ("rename", "text", "Cash > Kind", "Move it"),
        ("move", "parent", "Food", "into itself"),
        ("merge", "into", "Food", "below it"),
    ],
)
def test_a_change_that_makes_no_sense_is_refused(project, action, name, value, cause):
    before = state(project)
    value = value if name == "text" else id_of(project, value)
    with pytest.raises(InputError, match=cause):
        edit(project, action, id=id_of(project, "Money"), **{name: value})
    assert state(project) == before


def test_codes_in_a_ring_or_with_no_parent_are_still_listed():
    parents = {"a": "b", "b": "a", "c": "gone", "d": "c"}
    book = Codebook({id: Code(name=id, parent=parent) for id, parent in parents.items()})
    assert book.paths == ["c", "c > d", "a", "a > b"]


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_sheet_goes_out_and_comes_back_whole(workspace, project, ending):
    edit(project, "add", id="new", path="Money > Pay > =Bonus; 2020")
    edit(project, "add", id="top", path="Food")
    edit(project, "add", id="below", path="Food > 007")
    edit(project, "describe", id="new", field="definition", text='- "Extra",\nin two lines')
    table = sheet.codebook_table(Analysis(project))
    data = sheets.to_csv(table) if ending == "csv" else sheets.to_xlsx({"Codebook": table})
    file, other = File(f"book.{ending}", data), prepared(workspace)
    assert sheet.read(Annotations(other), file) == "Added 8 codes."
    columns = ["code", "parent", "colour", "definition", "memo"]
    assert sheet.codebook_table(Analysis(other))[columns].equals(table[columns])
    assert (
        sheet.read(Annotations(project), file)
        == "Added 0 codes. Already here: 8, of which 0 changed."
    )


def test_a_sheet_as_people_write_one(workspace):
    project = prepared(workspace)
    rows = (
        "Theme;Code;Description;Example\nPay;Late;Not on time;in May\nWork;Pay;;\nHome;;All of it;"
    )
    sheet.read(Annotations(project), File("mine.csv", rows.encode()))
    book = coded(project).codebook
    assert book.paths == ["Work", "Work > Pay", "Work > Pay > Late", "Home"]
    assert (book.codes[2].definition, book.codes[2].memo) == ("Not on time", "Example: in May")
    sheet.read(Annotations(project), File("list.txt", b"Sleep\n\nHome > Family\n"))
    assert coded(project).codebook.paths[4:] == ["Home > Family", "Sleep"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"a,b\n1,2", "heading “code”"),
        (b"code,memo\nFine,\n,Lost", "names no code"),
        (b"code,memo\nFine,\n" + b"x" * 201 + b",", "200 characters"),
        (b"", "empty"),
    ],
)
def test_a_bad_sheet_changes_nothing(project, data, cause):
    before = state(project)
    with pytest.raises(InputError, match=f"bad.csv: .*{cause}"):
        sheet.read(Annotations(project), File("bad.csv", data))
    assert state(project) == before
