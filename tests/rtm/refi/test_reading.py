"""Other programs' projects: what is kept, what is reported, and what is refused."""

import pytest

import rtm
from rtm.reading import File, limits
from rtm.reading.formats.records.refi import study_in
from rtm.reading.limits import Allowance
from rtm.refi import elements
from rtm.refi.codebooks import read_codebook
from tests.rtm.refi.foreign import CODES, project, project_xml, selection, source, zipped

LINES = ["Opening 😀😀 remarks", "Wages arrived late", "Nobody 🔥 complained", "Overtime stopped"]
TEXT, QUOTES = "\n".join(LINES), ["Wages arrived", "complained", "Overtime"]


def read(data):
    return study_in(data, Allowance.full())


def quotes(study):
    return [study.documents[c.document].text[c.start : c.stop] for c in study.codings]


@pytest.mark.parametrize("origin", ["NVivo 14", "MAXQDA 24", "ATLAS.ti 9", "Unknown"])
@pytest.mark.parametrize(
    ("line_end", "counted_as", "emoji", "short_by"),
    [("\n", 1, 1, 0), ("\r\n", 2, 2, 0), ("\r\n", 1, 1, 0), ("\r\n", 2, 1, 0), ("\n", 1, 1, 1)],
)
def test_positions_are_read_as_they_were_counted(origin, line_end, counted_as, emoji, short_by):
    def position(offset):
        return sum({"\n": counted_as}.get(c, emoji if c > "\uffff" else 1) for c in TEXT[:offset])

    starts = [position(TEXT.index(quote)) for quote in QUOTES]
    spans = [selection(s, s + len(q) - short_by) for s, q in zip(starts, QUOTES, strict=True)]
    study = read(project("".join(spans), "\ufeff" + TEXT.replace("\n", line_end), origin))
    assert (study.documents[0].text, quotes(study)) == (TEXT, QUOTES)


def test_selections_within_words_are_counted_as_the_standard_says():
    study = read(project(selection(23, 28) + selection(45, 52), TEXT))
    assert quotes(study) == [TEXT[23:28], TEXT[45:52]]


def test_a_name_settles_the_counting_where_there_are_no_spaces():
    text = "𠮷野家の給料は安い。\r\n残業も多い。"
    study = read(project(selection(13, 15, more='name="残業"'), text))
    assert (quotes(study), study.codings[0].title) == (["残業"], "")


def test_cases_sets_transcripts_and_notes_are_kept_and_the_rest_is_counted():
    coding = '<Coding creatingUser="ann"><CodeRef targetGUID="pay"/></Coding>'
    value = '<VariableValue><VariableRef targetGUID="{}"/><TextValue>{}</TextValue></VariableValue>'
    inside = [
        "<Description>First visit</Description>",
        selection(0, 4, f"<Description>Bitter</Description>{coding}", 'guid="s1"'),
        selection(5, 10, "", 'guid="s2"'),
        '<NoteRef targetGUID="n3"/>' + value.format("v2", "2021-03-04"),
    ]
    body = f"""<Users><User guid="ann" name="Ann"/></Users>{CODES}
    <Variables><Variable guid="v1" name="age" typeOfVariable="Text"/>
      <Variable guid="v2" name="held" typeOfVariable="Date"/></Variables>
    <Cases><Case name="Ada">{value.format("v1", "41")}<SourceRef targetGUID="a"/></Case>
      <Case name="Bo">{value.format("v1", "50")}<SelectionRef targetGUID="s1"/></Case></Cases>
    <Sources>{source("".join(inside))}
      <TextSource name="away" plainTextPath="absolute:///away.txt">{selection(0, 1)}</TextSource>
      <PictureSource name="p"><PictureSelection>{coding}</PictureSelection></PictureSource>
      <AudioSource name="a"><Transcript><PlainTextContent>We said no.</PlainTextContent>
        <SyncPoint guid="p1" position="3"/><SyncPoint guid="p2" position="7"/>
        <TranscriptSelection fromSyncPoint="p1" toSyncPoint="p2">{coding}</TranscriptSelection>
      </Transcript></AudioSource></Sources>
    <Notes><Note guid="n1" name="Plan"><PlainTextContent>Ask again</PlainTextContent></Note>
      <Note guid="n2"><PlainTextContent>Linked</PlainTextContent></Note>
      <Note guid="n3"><PlainTextContent>Quoting</PlainTextContent>{selection(16, 20, "")}</Note>
    </Notes>
    <Links><Link originGUID="n2" targetGUID="s2"/><Link originGUID="s1" targetGUID="s2"/></Links>
    <Sets><Set name="Spring"><MemberSource targetGUID="a"/></Set>
      <Set name="Money"><MemberCode targetGUID="pay"/></Set></Sets><Graphs><Graph/></Graphs>"""
    text = "Ann: Wages were late.\nBo: Yes.\nAnn: Very late.\nBo: Indeed."
    data = zipped({"project.qde": project_xml(body), "sources/a.txt": text})
    study, reading = read(data), rtm.read_documents(File("study.qdpx", data))
    first, second = reading.documents
    assert first.metadata == {"held": "2021-03-04", "case": "Ada", "age": "41", "set": "Spring"}
    assert (first.date, first.turns[1].speaker, second.id) == ("2021-03-04", "Bo", "a (2)")
    assert [code.name for code in study.codes] == ["Pay", "Cases", "Bo"]
    assert quotes(study) == ["Ann:", "Ann:", "said"]
    assert (study.codings[0].memo, study.users[study.codings[0].user]) == ("Bitter", "Ann")
    assert {(note.text, note.document, text[note.start : note.stop]) for note in study.notes} == {
        *(("First visit", 0, ""), ("Linked", 0, "Wages")),
        *(("Quoting", 0, "late"), ("Ask again", None, "")),
    }
    assert {note.place for note in reading.report.left_out} == {
        "Links between items: 1",
        "Texts that are kept outside the file: 1",
        "Codings of those texts: 1",
        "Pictures: 1",
        "Marked areas of pages and pictures, and stretches of recordings: 1",
        "Codings of those areas and stretches: 1",
        "Sound recordings (transcripts are kept): 1",
        "Cases that have no whole document: 1",
        "Values of those cases: 1",
        "Sets of codes, memos or media: 1",
        "Diagrams: 1",
    }


def nested(depth):
    codes = "".join(f'<Code guid="{n}" name="a">' for n in range(depth)) + "</Code>" * depth
    return project(before=f"<CodeBook><Codes>{codes}</Codes></CodeBook>")


def with_entities(declared):
    prolog = f"<!DOCTYPE Project [{declared}]>"
    return zipped({"project.qde": project_xml("<Description>&e9;</Description>", prolog=prolog)})


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
DAMAGED = {
    "not a whole zip": project()[:-40],
    "lacks project.qde": zipped({"a.txt": "Text"}),
    "past line 1": zipped({"project.qde": "<Project><Sources>"}),
    "not a REFI-QDA project": zipped({"project.qde": "<html/>"}),
    "lacks the text of “a”": zipped({"a.qde": project_xml(f"<Sources>{source()}</Sources>")}),
    "not in UTF-8": project(text=b"caf\xe9"),
    "21 characters, and a selection in it runs from 5 to 900": project(selection(5, 900)),
    "runs from 9 to 5": project(selection(9, 5)),
    "“-1” as a position": project(selection(-1, 5)),
    "as a position": project(selection(0, "9" * 5000)),
    "a code that the file lacks": project(selection(0, 5), before=""),
    "limit is 50 levels": nested(60),
    "nested too deeply": nested(5000),
    "declares XML entities": with_entities(LAUGHS),
    "XML entities": with_entities('<!ENTITY e9 SYSTEM "absent.txt">'),
    "holds no text": project(text=" "),
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_a_damaged_project_is_refused_with_the_cause(cause):
    with pytest.raises(rtm.InputError, match=f"study.qdpx: .*{cause}"):
        rtm.read_documents(File("study.qdpx", DAMAGED[cause]))


def test_what_would_unpack_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    monkeypatch.setattr(elements, "MAX_TAGS", 500)
    repeated = project_xml(f"<Sources>{source() * 20}</Sources>")
    for data in (
        project(text="a" * 200_000),
        zipped({"project.qde": repeated, "sources/a.txt": "a" * 10_000}),
        project(after="<a/>" * 600),
    ):
        with pytest.raises(rtm.InputError, match="Too large"):
            read(data)


def test_a_codebook_is_read_under_any_namespace():
    study = read_codebook(
        b"""<CodeBook xmlns="urn:QDA-XML:codebook:0:4"><Codes>
        <Code guid="{1FF58B12-6F6F-4B0C-8BE5-BBDC91F55294}" name="Work" isCodable="false">
          <Code guid="x" name="Pay" color="#f80"><Description>Money</Description></Code>
        </Code></Codes><Sets><Set name="Mine"/></Sets></CodeBook>"""
    )
    work, pay = study.codes
    assert (work.guid, work.is_codable) == ("1ff58b12-6f6f-4b0c-8be5-bbdc91f55294", False)
    assert (pay.parent, pay.colour, pay.definition) == (work.guid, "#ff8800", "Money")
    assert study.left_out == {"Sets of codes": 1}
