import gzip

import docx
import pytest

import rtm
from rtm.text import Fate, token_fates
from tests.rtm.reading.making import pdf, saved, zipped


def said(document):
    return [(t.speaker, t.start_time, document.text[t.start : t.end]) for t in document.turns]


def test_word_text_is_found_in_tables_and_headers_are_reported(read):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.add_heading("Minutes")
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Rain", "Snow"
    document.add_paragraph("The\tend").add_run("ing.").bold = True
    reading = read({"a.docx": saved(document.save)})
    assert reading.documents[0].text == "Minutes\n\nRain\n\nSnow\n\nThe\tending."
    assert "a.docx, headers and footers" in str(reading.report)


def test_tracked_changes_are_read_as_accepted(read):
    body = (
        '<document xmlns="w"><body><sdt><p><pPr><tabs><tab/></tabs></pPr><r><t>It </t></r>'
        "<del><r><delText>snowed</delText></r></del><ins><r><t>rained</t></r></ins></p></sdt>"
        "</body></document>"
    )
    assert read({"a.docx": zipped({"word/document.xml": body})}).documents[0].text == "It rained"


def test_a_pdfs_hyphens_and_running_headers_are_mended(read):
    bodies = [
        ["The govern-", "ment is well-known in Anglo-", "Saxon lands. The har-"],
        ["bour is well-", "known too."],
        [],
        ["It froze.", "Nobody came."],
    ]
    pages = [b and ["Annual Report", *b, f"Page {n}"] for n, b in enumerate(bodies, 1)]
    reading = read({"a.pdf": pdf(pages)})
    assert " ".join(reading.documents[0].text.split()) == (
        "The government is well-known in Anglo-Saxon lands. The harbour is well-known too. "
        "It froze. Nobody came."
    )
    assert "page 3: No text" in str(reading.report)
    assert "“Annual Report”" in str(reading.report)


def test_html_is_read_as_a_browser_shows_it(read):
    page = (
        "<html><head><title>News</title><style>p {}</style></head><nav><a>Home</a></nav>"
        "<h1>Caf&eacute;</h1><p>It <b>rain</b>ed\n  hard<br>today<script>x = '<p>'</script>"
        "<ul><li><ruby>東<rt>とう</ruby><li>Two</ul>"
    )
    (document,) = read({"a.html": page}).documents
    assert document.text == "Café\n\nIt rained hard\ntoday\n\n東\n\nTwo"
    assert document.metadata == {"title": "News"}


@pytest.mark.parametrize("encoding", ["iso-8859-1", "iso-8859-15", "windows-1250", "utf-8"])
def test_a_pages_declared_encoding_holds(read, encoding):
    page = f'<meta charset="{encoding}"><p>café über'.encode(encoding)
    assert read({"a.html": page}).documents[0].text == "café über"


def test_markdown_loses_its_marks_and_keeps_its_fields(read):
    text = '---\ntitle: "Rain"\ndate: 2020-03-04\n---\n# Day one\n\nIt *rained*: [see](x.org/a).\n'
    (document,) = read({"a.md": text}).documents
    assert document.text == "Day one\n\nIt rained: see."
    assert (document.metadata["title"], document.date) == ("Rain", "2020-03-04")


def test_subrip_with_typed_speakers(read):
    cues = (
        "1\n00:00:01,000 --> 00:00:02,000\nAnn Lee: <i>Where</i> were\nyou?\n\n"
        "2\n00:01:03,500 --> 00:01:04,000\nBob: Out in\n\n"
        "3\n00:01:04,000 --> 00:01:05,000\n1984\n\n"
        "4\n01:00:00,000 --> 01:00:01,000\nAnn Lee: Why?\n"
    )
    assert said(read({"a.srt": cues.replace("\n", "\r\n")}).documents[0]) == [
        ("Ann Lee", 1, "Where were you?"),
        ("Bob", 63.5, "Out in"),
        ("Bob", 64, "1984"),
        ("Ann Lee", 3600, "Why?"),
    ]


def test_scrolling_captions_say_each_line_once(read):
    cues = (
        "WEBVTT\n\nNOTE a comment\n\n00:01.000 --> 00:02.000 align:start\n \n"
        "it<00:00:01.500><c> rained</c>\n\nb\n00:02.000 --> 00:03.000\nit rained\nall &amp; day\n"
    )
    assert read({"a.vtt": cues}).documents[0].text == "it rained all & day"


@pytest.mark.parametrize(
    "layout",
    ["[{time}] {name}: {words}\n", "{name} ({time}): {words}\n\n", "{name}  {time}\n{words}\n\n"],
)
def test_speakers_in_a_typed_transcript(read, layout):
    turns = [("Ann", 5, "Where?"), ("Dr. Lee", 7, "At sea: far out."), ("Ann", 9, "Why?")]
    text = "Tape one\n" + "".join(
        layout.format(time=f"0:0{t}", name=n, words=w) for n, t, w in turns
    )
    (document,) = read({"a.txt": text}).documents
    assert document.text == text
    assert said(document) == [("", None, "Tape one"), *turns]
    corpus = rtm.prepare([document])
    spoken = corpus.token_form[token_fates(corpus) != Fate.SPEAKER_LABEL]
    assert " ".join(corpus.forms[form] for form in spoken) == "tape one where at sea far out why"


@pytest.mark.parametrize(
    "text",
    [
        "From: Ann\nTo: Bob\nHello.\nFrom: Bob\nTo: Ann\nHello again.",
        "Chapter 1: Rain\nIt rained.\nChapter 2: Snow\nIt snowed.",
        "He said: go.\nShe said: no.\nHe said: why?\nShe said: rain.",
    ],
)
def test_colons_alone_make_no_transcript(read, text):
    assert read({"a.txt": text}).documents[0].turns == ()


def test_a_file_can_be_split_by_line_or_paragraph(read):
    files = {"a.txt": "One\ntwo\n \n\nThree\n"}
    assert [each.text for each in read(files, split="line").documents] == ["One", "two", "Three"]
    parts = read(files, split="paragraph").documents
    assert [(each.id, each.text) for each in parts] == [
        ("a.txt, 1", "One\ntwo"),
        ("a.txt, 2", "Three"),
    ]


def test_the_encoding_can_be_set(read):
    files = {"a.txt": "Brontë".encode("cp850")}
    assert read(files, encoding="cp850").documents[0].text == "Brontë"
    with pytest.raises(rtm.InputError, match="not valid utf-8"):
        read(files, encoding="utf-8")
    with pytest.raises(rtm.InputError, match="no such encoding"):
        read(files, encoding="hex")


def test_a_stray_byte_costs_one_character_and_is_reported(read):
    reading = read({"a.txt": "The café opened at last ".encode() + b"\x92"}, encoding="utf-8")
    assert reading.documents[0].text == "The café opened at last \ufffd"
    assert "unreadable as utf-8 show as \ufffd: 1." in str(reading.report)


BAD_FILES = {
    "empty.txt": (b"", "is empty"),
    "blank.txt": (b" \n\n", "holds no text"),
    "binary.txt": (bytes(range(256)) * 8, "binary data"),
    "scan.pdf": (pdf([[], []]), "no text.*scan"),
    "locked.pdf": (pdf([["Rain"]], password="x"), "password"),
    "torn.docx": (b"PK\x03\x04 torn", "damaged"),
    "torn.xlsx": (zipped({"a": "b"}), "damaged"),
    "torn.zip": (zipped({"a.txt": "Rain"})[:-9], "damaged"),
    "old.doc": (b"\xd0\xcf\x11\xe0", "save it as .docx"),
    "silent.vtt": (b"WEBVTT\n", "no timed captions"),
    "deep.json": (b"[" * 100_000, "nested too deeply"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named_with_its_cause_and_never_stops_the_rest(read, name):
    data, cause = BAD_FILES[name]
    with pytest.raises(rtm.InputError, match=f"^{name}: .*{cause}.*$"):
        read({name: data})
    reading = read({name: data, "good.txt": "Rain"})
    assert [document.id for document in reading.documents] == ["good.txt"]
    assert [note.source for note in reading.report.left_out] == [name]


def test_a_folder_is_read_in_natural_order(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "part 10.txt").write_text("Ten")
    (tmp_path / "b" / "part 2.txt.gz").write_bytes(gzip.compress(b"Two"))
    (tmp_path / "a.zip").write_bytes(zipped({"one.txt": "One"}))
    (tmp_path / "Thumbs.db").write_text("Not text")
    reading = rtm.read_documents(tmp_path)
    assert [each.id for each in reading.documents] == ["a/one.txt", "b/part 2.txt", "b/part 10.txt"]
    assert str(reading.report) == "Left out Thumbs.db: Hidden or system files."
    with pytest.raises(rtm.InputError, match="no file or folder named"):
        rtm.read(tmp_path / "b", tmp_path / "missing.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_names_in_a_zip_that_states_no_encoding(read, encoding):
    name = "東京の会議の記録です.txt"
    stand_in = "x" * len(name.encode(encoding))
    archive = zipped({stand_in: "Rain"}).replace(stand_in.encode(), name.encode(encoding))
    assert read({"a.zip": archive}).documents[0].id == name
