"""Coded work goes out to other programs, and comes back whole."""

import io
import json
import zipfile

import docx
import pandas as pd
import pytest
from lxml import etree

import rtm
from rtm.executors import connect
from rtm.reading import File
from rtm_explorer.annotations import codes
from rtm_explorer.annotations.anchors import Anchor, Span, finder_of
from rtm_explorer.annotations.boundaries import Boundary
from rtm_explorer.annotations.codes import Code, Coding, Memo, Rejection
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.cli import main
from rtm_explorer.exports import catalogue
from rtm_explorer.exports.codings import codings_table, refi_project
from rtm_explorer.pipeline import growth, project_file, requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import NewCoding
from rtm_explorer.pipeline.exchange.files import codebook_file, take_in_file, take_in_sources
from rtm_explorer.pipeline.exchange.quotations import quotations_file
from rtm_explorer.pipeline.file_list import FileChange
from tests.rtm.refi import foreign
from tests.rtm_explorer.codes.coded import (
    HARBOUR,
    MILL,
    code,
    coded,
    place_of,
    prepared,
    quietly,
    quotations,
)

CAPTIONS = File(
    "talk.vtt",
    b"WEBVTT\n\n00:01.000 --> 00:04.500\n<v Ada>The rent went up.\n\n"
    b"00:05.000 --> 00:09.000\n<v Bo>Nobody could pay it.\n",
)
ROWS = [
    {"id": "007", "text": "Late <wages> & rent", "age": "41", "date": "2021-03", "mood": "a\x0bb"},
    {"id": "008", "text": "Cold mornings", "age": "", "date": "2022-01-05", "mood": "=1+1"},
]
SURVEY = File("survey.json", json.dumps(ROWS).encode())
ODD = 'One\r\ntwo\t"<&>" \x01 😀'


@pytest.fixture
def rich(workspace):
    project = prepared(workspace, (MILL, CAPTIONS, SURVEY))
    code(project, "🔥 burned down", "Events > Other", memo=ODD)
    code(project, "hungry.\n\nIn spring", "Work > Other", made_by="suggestion", detail="words")
    code(project, "Nobody could pay", "Work")
    code(project, "Late <wages>", "Work", made_by="search", detail="wage*")
    text = coded(project)
    annotations, finder, book = text.annotations, finder_of(text.corpus), text.codebook
    work, coder = book.ids[book.find("Work")], codes.own_coder(annotations)
    annotations.change(Code, work, definition=ODD, memo="Ask\nagain", keywords=("wage",))
    text.add([NewCoding(*place_of(project, "Cold"), work, {"detail": "words"})], Rejection)
    gone = Span(anchor=Anchor(document="gone.txt", digest="0"), length=4)
    written = [
        Memo(title="Plan", text="Read twice", coder=coder, time=1.7e9),
        Memo(title="Plan", text=ODD),
        Memo(title="Setting", text="A mill", span=finder.span(0, 0, 0)),
        Memo(text="Unclear", span=finder.span(0, 4, 10)),
        Memo(text="Lost", span=gone),
        Coding(span=gone, code=work),
    ]
    annotations.add({codes.new_id(): record for record in written})
    return project


def opened(workspace, data):
    files = [File("study.qdpx", data)]
    project = prepared(workspace, files)
    take_in_sources(project, files)
    return project


def records(project):
    return [Annotations(project).of(kind) for kind in codes.KINDS]


@pytest.mark.parametrize("as_nvivo", [False, True])
def test_a_round_trip_loses_nothing(workspace, rich, as_nvivo):
    again = opened(workspace, refi_project(Analysis(rich), as_nvivo))
    assert Analysis(again).corpus.documents == Analysis(rich).corpus.documents
    assert records(again) == records(rich)
    assert not Analysis(again)[steps.READING].report.left_out
    pd.testing.assert_frame_equal(codings_table(Analysis(again)), codings_table(Analysis(rich)))


@pytest.mark.parametrize(("as_nvivo", "encoding"), [(False, "utf-32-le"), (True, "utf-16-le")])
def test_other_programs_find_each_quotation_and_distinct_names(rich, as_nvivo, encoding):
    archive = zipfile.ZipFile(io.BytesIO(refi_project(Analysis(rich), as_nvivo)))
    assert all(name.startswith("sources/") for name in archive.namelist()[1:])
    root, width = etree.fromstring(archive.read("project.qde")), len("a".encode(encoding))
    names = {each.get("guid"): each.get("name") for each in root.iter("{*}Code")}
    found = []
    for reference in root.iter("{*}CodeRef"):
        _, selection, source, *_ = reference.iterancestors()
        data = archive.read(source.get("plainTextPath").replace("internal:/", "sources"))
        start, end = (width * int(selection.get(f"{at}Position")) for at in ("start", "end"))
        quote = data.decode("utf-8-sig").encode(encoding)[start:end].decode(encoding)
        found.append((names[reference.get("targetGUID")], quote.replace("\r", "")))
    assert found == [
        *(("Other (Events)", "🔥 burned down"), ("Other (Work)", "hungry.\n\nIn spring")),
        *(("Work", "Nobody could pay"), ("Work", "Late <wages>")),
    ]
    types = {each.get("name"): each.get("typeOfVariable") for each in root.iter("{*}Variable")}
    assert (types["age"], types["mood"]) == ("Integer", "Text")


def test_a_labelled_segment_becomes_a_coding_once(workspace, project):
    finder = finder_of(Analysis(project).corpus)
    second = finder.anchor(*place_of(project, "In spring")[:2])
    Annotations(project).change(Boundary, "text/a", anchor=second, label="Rebuilding", note="Good")
    again = opened(workspace, refi_project(Analysis(project)))
    (row,) = codings_table(Analysis(again)).itertuples()
    assert (row.path, row.memo) == ("Segment labels > Rebuilding", "Good")
    assert (row.text[:9], row.text[-6:], row.made_by) == ("In spring", "hands.", "labelled segment")
    Annotations(again).change(Boundary, "text/a", anchor=second, label="Rebuilding")
    assert len(quotations(opened(workspace, refi_project(Analysis(again))))) == 1


def test_a_codebook_goes_out_and_comes_back_once(workspace, rich):
    other, file = prepared(workspace), File("codes.qdc", codebook_file(Annotations(rich)))
    assert take_in_file(Analysis(other), file)[0] == "Added 4 codes from codes.qdc."
    assert "no codes" in take_in_file(Analysis(other), file)[0]
    ours, theirs = coded(rich).codebook, coded(other).codebook
    assert (theirs.ids, theirs.paths, theirs.colours) == (ours.ids, ours.paths, ours.colours)
    assert [code.memo for code in theirs.codes] == [code.memo for code in ours.codes]


def test_an_upload_brings_its_codings_and_a_damaged_one_changes_nothing(workspace):
    good, bad = (File("a.qdpx", foreign.project(foreign.selection(0, end))) for end in (5, 99))
    with pytest.raises(rtm.InputError, match="from 0 to 99"):
        requests.start(workspace.create("Bad"), [bad], {}, connect(), quietly)
    assert not workspace.projects()
    started, grown = workspace.create("Good"), prepared(workspace, [HARBOUR])
    requests.start(started, [good], {}, connect(), quietly)
    before = grown.items()
    with pytest.raises(rtm.InputError, match="from 0 to 99"):
        take_in_file(Analysis(grown), bad)
    assert grown.items() == before
    growth.change_files(grown, FileChange([good]), connect(), quietly)
    assert quotations(started) == quotations(grown) == [("Pay", "Wages")]


def test_word_has_each_quotation_under_its_code_with_a_citation(rich):
    found = docx.Document(io.BytesIO(quotations_file(coded(rich)))).paragraphs
    styled = [(paragraph.style.name, paragraph.text) for paragraph in found]
    assert [text for style, text in styled if style == "Quote"] == [
        *("🔥 burned down", "Nobody could pay", "Late <wages>", "hungry.\n\nIn spring")
    ]
    assert ("Heading 2", "Work > Other") in styled
    cited = styled[styled.index(("Quote", "Nobody could pay")) + 1][1]
    assert cited == "talk.vtt, speaker: Bo, at 0:00:05\nCoded by Coder 1 (by hand)"
    assert "1 coding" in styled[1][1]


def test_the_commands_export_and_read_a_project(rich, tmp_path):
    saved, sent, table = (tmp_path / name for name in ("a.rtmproject", "a.qdpx", "a.csv"))
    saved.write_bytes(project_file.to_bytes(rich))
    main(["export", str(saved), "--to", str(sent)])
    main(["export", str(sent), "--table", "codings", "--to", str(table)])
    row = pd.read_csv(table, dtype=str).iloc[-1]
    assert row[["document", "date", "age", "text", "coder", "made_by", "detail"]].tolist() == [
        *("007", "2021-03", "41", "Late <wages>", "Coder 1", "search", "wage*")
    ]
    main(["project", str(sent), "--take-in", str(saved), "--to", str(saved), "--overwrite"])
    main(["export", str(saved), "--table", "codings", "--to", str(table), "--overwrite"])
    assert len(pd.read_csv(table)) == 4


def test_segments_have_their_metadata_and_empty_tables_their_columns(workspace):
    analysis = Analysis(prepared(workspace, [SURVEY]))
    requests.apply(analysis.project, {}, [steps.SEGMENTS], connect(), quietly)
    analysis = Analysis(analysis.project)
    assert catalogue.TABLES["segments"](analysis)["mood"].tolist()[-1] == "=1+1"
    assert {"age", "made_by"} <= set(catalogue.TABLES["codings"](analysis))
    assert "kappa" in catalogue.TABLES["agreement"](analysis)
