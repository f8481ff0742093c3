"""Taking in a colleague's copy, comparing the two, and settling their differences."""

import io
import re
import uuid
import zipfile

import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import rtm
from rtm.reading import File
from rtm_explorer.annotations import codes
from rtm_explorer.annotations.codebook_edits import rename
from rtm_explorer.annotations.codes import Code, Coder, Coding, Memo
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.exports.codings import codings_table, refi_project
from rtm_explorer.exports.methods.agreement import agreement_sentences
from rtm_explorer.exports.methods.coding import coding_sentences
from rtm_explorer.features.codes.sheet import codebook_table
from rtm_explorer.pipeline import agreement, project_file
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.exchange.files import take_in_file
from tests.rtm.refi.foreign import zipped
from tests.rtm_explorer.codes.coded import HARBOUR, MILL, code, coded, prepared, quotations

ACROSS = "the weavers went hungry.\n\nIn spring the owner"


def saved(project):
    return File("theirs.rtmproject", project_file.to_bytes(project))


def exported(project):
    return File("theirs.qdpx", refi_project(Analysis(project)))


def through_another_program(project):
    """Which gives everything a new id, renames the sources, and drops what it does not know."""
    archive = zipfile.ZipFile(io.BytesIO(exported(project).data))
    files, salt = {name: archive.read(name) for name in archive.namelist()}, uuid.uuid4()
    xml = files["project.qde"].decode().replace("RTM Explorer", "Another")
    xml = re.sub(r'"[0-9a-f-]{36}"', lambda old: f'"{uuid.uuid5(salt, old[0])}"', xml)
    return File("theirs.qdpx", zipped(files | {"project.qde": xml.replace("mill.txt", "Mill")}))


def take_in(project, file):
    return " ".join(take_in_file(Analysis(project), file))


def rows(project):
    table = codings_table(Analysis(project))
    return sorted(zip(table["coder"], table["path"], table["text"], strict=True))


def id_of(project, path):
    book = coded(project).codebook
    return book.ids[book.find(path)]


def coding_of(project, words):
    records = Annotations(project).of(Coding)
    return next(id for id in records if records[id].span.anchor.quote.startswith(words))


@pytest.fixture
def theirs(workspace, project):
    code(project, "paid late", "Pay")
    copy = project_file.add_to(workspace, io.BytesIO(saved(project).data))
    code(copy, "Wages were paid", "Pay")
    code(copy, "froze over", "Weather")
    return copy


@pytest.mark.parametrize("send", [saved, exported, through_another_program])
def test_both_sets_are_kept_and_a_second_time_adds_nothing(project, theirs, send):
    code(project, "no boat", "weather")
    assert take_in(project, send(theirs)).startswith("Added 2 codings from")
    expected = [
        *(("Coder 1", "Pay", "paid late"), ("Coder 1", "weather", "no boat")),
        *(("Coder 2", "Pay", "Wages were paid"), ("Coder 2", "weather", "froze over")),
    ]
    assert rows(project) == expected
    assert "no codes, codings or memos that are new" in take_in(project, send(theirs))
    assert rows(project) == expected


def test_our_own_work_is_known_again_after_another_program(project):
    code(project, "paid late", "Work > Other")
    code(project, "no boat", "Weather > Other")
    before = rows(project)
    assert "that are new" in take_in(project, through_another_program(project))
    assert rows(project) == before


def test_two_people_of_one_name_stay_apart(workspace, project):
    other = prepared(workspace, [HARBOUR, MILL])
    for each, words in (project, "paid late"), (other, "Wages stopped"):
        code(each, words, "Pay")
        Annotations(each).change(Coder, codes.own_coder(Annotations(each)), name="Me")
    take_in(project, exported(other))
    assert rows(project) == [("Me", "Pay", "paid late"), ("Me (theirs)", "Pay", "Wages stopped")]


def test_diverged_codebooks_keep_our_names_and_their_words(project, theirs):
    pay = id_of(project, "Pay")
    rename(Annotations(theirs), pay, "Wages")
    Annotations(theirs).change(Code, pay, definition="Any money")
    Annotations(project).change(Code, pay, definition="Wages alone")
    Annotations(theirs).change(Coding, coding_of(theirs, "paid late"), memo="Too short")
    for _ in range(2):
        assert "“Pay” (there “Wages”)" in take_in(project, saved(theirs))
    kept = Annotations(project).get(Code, pay)
    assert (kept.name, kept.definition) == ("Pay", "Wages alone")
    assert kept.memo == "Definition in theirs.rtmproject: Any money"
    assert Annotations(project).get(Coding, coding_of(project, "paid late")).memo == "Too short"


def test_a_later_copy_brings_their_changes_and_undoes_none_of_ours(project, theirs):
    code(theirs, "no boat", "Weather")
    take_in(project, saved(theirs))
    Annotations(project).remove(Coding, coding_of(project, "no boat"))
    Annotations(theirs).remove(Coding, coding_of(theirs, "paid late"), coding_of(theirs, "froze"))
    Annotations(theirs).change(Coding, coding_of(theirs, "Wages"), code=id_of(theirs, "Weather"))
    take_in(project, saved(theirs))
    assert quotations(project) == [("Pay", "paid late"), ("Weather", "Wages were paid")]


def test_an_intake_can_be_undone_and_made_again(project, theirs):
    take_in(project, saved(theirs))
    after = rows(project)
    codes.undo(Annotations(project))
    assert (len(rows(project)), len(coded(project).coders)) == (1, 1)
    take_in(project, saved(theirs))
    assert rows(project) == after


def test_a_copy_of_another_text_is_refused(workspace, theirs):
    other = prepared(workspace, [File("a.txt", b"Quite another story about other people.")])
    with pytest.raises(rtm.InputError, match="None of the text that it codes"):
        take_in(other, saved(theirs))
    assert not len(coded(other).codebook)


def compared(project):
    (comparison,) = agreement.comparisons(coded(project))
    return comparison


def test_agreement_counts_the_chosen_units(project, theirs):
    code(project, "burned down", "Pay")
    take_in(project, saved(theirs))
    assert compared(project).basis == "all 2 documents"
    project.update({agreement.UNIT_KEY: "paragraph", agreement.SCOPE_KEY: "all"})
    pay = compared(project).table.iloc[0]
    assert pay["kappa"] == pytest.approx(cohen_kappa_score([1, 1, 0, 0, 0], [0, 1, 0, 0, 0]))
    project.set(agreement.SCOPE_KEY, "both")
    assert compared(project).table["code"].tolist() == ["Pay", "All codes"]
    assert (
        "over the 3 paragraphs of the 1 document that both coded, kappa was 0.40 and alpha 0.44."
        in " ".join(agreement_sentences(coded(project)))
    )


def test_settling_changes_the_codings_and_not_the_figures(project, theirs):
    code(project, ACROSS, "Pay")
    code(project, "burned down", "Fire", memo="Arson?")
    take_in(project, saved(theirs))
    project.update({agreement.UNIT_KEY: "paragraph", agreement.SCOPE_KEY: "all"})
    before = compared(project).table
    for number, is_kept in enumerate([False, False, True]):
        now = compared(project)
        now.settle(now.differences[number], is_kept)
    assert [each.verdict for each in compared(project).differences] == ["removed"] * 2 + ["kept"]
    pd.testing.assert_frame_equal(compared(project).table, before)
    assert rows(project) == [
        ("Agreed", "Weather", "froze over"),
        *(("Coder 1", "Pay", "paid late"), ("Coder 1", "Pay", "the weavers went hungry.")),
        *(("Coder 2", "Pay", "Wages were paid"), ("Coder 2", "Weather", "froze over")),
    ]
    assert [memo.text for memo in Annotations(project).of(Memo).values()] == ["Arson?"]
    assert "3 disagreements, 1 was" in " ".join(agreement_sentences(coded(project)))
    codes.undo(Annotations(project))
    assert compared(project).differences[-1].verdict == "open"


def test_a_passage_counts_once_however_many_coded_or_settled_it(project, theirs):
    take_in(project, saved(theirs))
    project.set(agreement.SCOPE_KEY, "all")
    compared(project).settle(compared(project).differences[0], is_kept=True)
    assert len(rows(project)) == 4
    assert codebook_table(Analysis(project))["passages"].tolist() == [1, 1]
    assert "2 coders made 3 codings" in next(coding_sentences(Analysis(project)))
