"""Word, OpenDocument, RTF, EPUB, TEI and HTML."""

import random
from contextlib import suppress

import pytest

import rtm
from rtm.reading import Report, formats, limits
from rtm.reading.content import SourceFile
from tests.rtm.reading.checking import assert_accounted_for, damaged_copies, fuzz, read_export
from tests.rtm.reading.making import zipped
from tests.rtm.reading.test_pdf import FERRY, LANE, LIBRARY

THREE = f"{FERRY}\n\n{LIBRARY}\n\n{LANE}"


def word(body, **parts):
    parts = {"document": f"<body>{body}</body>", **parts}
    return zipped({f"word/{name}.xml": f'<a xmlns="w">{xml}</a>' for name, xml in parts.items()})


def word_embedding(name, data):
    return zipped(
        {
            "word/document.xml": '<body><p><r><t>Cover</t></r></p><altChunk id="c"/></body>',
            "word/_rels/document.xml.rels": f'<a><b Id="c" Target="/word/{name}"/></a>',
            f"word/{name}": data,
        }
    )


def odt(body):
    hidden = '<style name="H"><text-properties display="none"/></style>'
    return zipped({"content.xml": f"<a><automatic-styles>{hidden}</automatic-styles>{body}</a>"})


def rtf(body):
    return rf"{{\rtf1\ansi{{\stylesheet{{\s1\b heading 1;}}}}{body}}}".encode()


def epub(*pages, order=None, **more):
    items = "".join(
        f'<item id="{at}" href="page%20{at}.xhtml" media-type="application/xhtml+xml"/>'
        for at in range(len(pages))
    )
    spine = "".join(f'<itemref idref="{at}"/>' for at in order or range(len(pages)))
    return zipped(
        {
            "META-INF/container.xml": '<a><rootfile full-path="book/a.opf"/></a>',
            "book/a.opf": f"<package>{items}{spine}</package>",
            **{f"book/page {at}.xhtml": f"<html>{page}</html>" for at, page in enumerate(pages)},
            **{f"META-INF/{name}.xml": xml for name, xml in more.items()},
        }
    )


def tei(body, header=""):
    return f"<TEI><teiHeader>{header}</teiHeader><text>{body}</text></TEI>".encode()


def html(body):
    return f"<html><body>{body}</body></html>".encode()


# For each format: how to make a file, a paragraph, a heading, and what is shown or not within one.
MARKUP = {
    "a.docx": (
        word,
        "<p>@</p>",
        '<p><pPr><outlineLvl val="0"/></pPr><r><t>@</t></r></p>',
        [
            "<r><t>@ </t></r>",
            "<ins><r><t>@ </t></r></ins>",
            '<r><rPr><vanish val="0"/></rPr><t>@ </t></r>',
            "<r><rPr><rPrChange><rPr><vanish/></rPr></rPrChange></rPr><t>@ </t></r>",
            "<r><txbxContent><tbl><tc><p><r><t>@</t></r></p></tc></tbl></txbxContent></r>",
        ],
        [
            "<r><rPr><vanish/></rPr><t>@</t></r>",
            "<del><r><delText>@</delText></r></del>",
            "<r><ruby><rt><r><t>@</t></r></rt></ruby></r>",
        ],
    ),
    "a.odt": (
        odt,
        "<p>@</p>",
        '<h outline-level="1">@</h>',
        [
            "<span>@<s/></span>",
            "<note><note-citation>1</note-citation><note-body><p>@</p></note-body></note>",
            "<frame><text-box><p>@</p></text-box></frame>",
        ],
        [
            '<span style-name="H">@</span>',
            "<annotation><creator>Ann</creator><p>@</p></annotation>",
            "<tracked-changes><deletion><p>@</p></deletion></tracked-changes>",
            "<ruby><ruby-text>@</ruby-text></ruby>",
        ],
    ),
    "a.rtf": (
        rtf,
        r"\pard @\par ",
        r"\pard\s1 @\par ",
        [
            r"{\b @ }",
            r"{\footnote\pard @}",
            r"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt @\par}}{\shprslt copy}}",
            r'{\field{\*\fldinst{HYPERLINK "x"}}{\fldrslt @ }}',
        ],
        [r"{\v @}", r"\v @\v0 ", r"{\deleted @}", r"{\*\annotation @\par}", r"{\header @\par}"],
    ),
    "a.xml": (
        tei,
        "<p>@</p>",
        "<div><head>@</head></div>",
        ["<hi>@ </hi>", "<note>@</note>", "<choice> <corr>@ </corr></choice>", "<l>@ </l>"],
        ["<del>@</del>", "<fw>@</fw>", "<choice><sic>@</sic></choice>", "<app><rdg>@</rdg></app>"],
    ),
    "a.html": (
        html,
        "<div>@</div>",
        "<h2>@</h2>",
        ["<b>@ </b>", "<table><tr><td>@</table>", "<pre>@</pre>"],
        ["<nav>@</nav>", "<b hidden>@</b>", '<i style="display: none">@</i>', "<rt>@</rt>"],
    ),
}
MARKUP["a.epub"] = (epub, *MARKUP["a.html"][1:])


def random_body(name, seed):
    """Its markup, the words that are shown, and those that are not."""
    _, paragraph, _, shown, unshown = MARKUP[name]
    chance, body, words = random.Random(seed), "", {True: [], False: []}
    for number in range(12):
        inside = ""
        for place, markup in enumerate(chance.choices(shown + unshown, k=4)):
            words[markup in shown].append(f"w{number}x{place}y")
            inside += markup.replace("@", words[markup in shown][-1])
        body += paragraph.replace("@", inside)
    return body, words[True], words[False]


@pytest.mark.parametrize("name", MARKUP)
def test_every_piece_is_read_or_counted(read, name):
    for seed in range(8):
        body, shown, unshown = random_body(name, seed)
        reading = read({name: MARKUP[name][0](body)})
        assert sorted(reading.documents[0].text.split()) == sorted(shown)
        assert assert_accounted_for(reading, shown + unshown) == unshown
        assert sum(note.count for note in reading.report.left_out) == len(unshown)


@pytest.mark.parametrize("name", MARKUP)
def test_headings_divide_it(read, name):
    make, paragraph, heading, (plain, *_), _ = MARKUP[name]
    body = "".join(
        heading.replace("@", title) + paragraph.replace("@", plain.replace("@", text))
        for title, text in [("Ferries", FERRY), ("Books", LIBRARY)]
    )
    parts = read({name: make(body)}, split="chapter").documents
    assert [(each.metadata["chapter"], each.text) for each in parts] == [
        ("Ferries", f"Ferries\n\n{FERRY}"),
        ("Books", f"Books\n\n{LIBRARY}"),
    ]


@pytest.mark.parametrize("name", MARKUP)
def test_damage_is_only_ever_named(name):
    make, body = MARKUP[name][0], random_body(name, 0)[0]
    fuzz(name, make(body), 30, own_parser=not make(body).startswith(b"PK"))
    for copy in damaged_copies(body.encode(), 60):
        data = make(copy.decode("latin-1"))
        with suppress(rtm.InputError):
            formats.read(
                SourceFile(name, data, rtm.ReadSettings(), Report(), limits.Allowance.full())
            )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("word-hidden.docx", "Participant P3 said the harbour was full."),
        ("word-tracked.docx", "Kept added\n\njoined harbour here"),
        ("word-embedded.docx", "Cover page only.\n\nThe whole article about harbours."),
        ("word-ruby.docx", "漁師は港で網を直した。"),
        ("notes.odt", THREE),
        ("notes.rtf", f"{THREE}\n\nThe café shuts early."),
        ("book.epub", THREE),
        ("tei.xml", THREE),
    ],
)
def test_samples(name, text):
    assert read_export(name).documents[0].text == text


def test_a_words_footnote_follows_its_paragraph_and_comments_are_counted(read):
    def paragraph(text, more=""):
        return f"<p><r><t>{text}</t>{more}</r></p>"

    body = paragraph("One", '<footnoteReference id="2"/>') + paragraph("Two", "<blip/>")
    body += '<p><del><r><footnoteReference id="3"/></r></del></p>'
    notes = "".join(f'<footnote id="{n}">{paragraph(f"Note{n}")}</footnote>' for n in (2, 3, 4))
    reading = read({"a.docx": word(body, footnotes=notes, comments=paragraph("Say more"))})
    assert reading.documents[0].text.split() == ["One", "Note2", "Two", "Note4"]
    places = [note.place for note in reading.report.left_out]
    assert places == ["deleted text (1 word)", "comments (2 words)", "picture 1"]


def test_words_styles_hide_text_and_make_headings(read):
    styles = (
        '<style styleId="a"><vanish/></style><style styleId="b"><basedOn val="a"/></style>'
        '<style styleId="Titre1"><name val="heading 1"/></style>'
    )
    body = (
        '<p><pPr><pStyle val="Titre1"/></pPr><r><t>Rain</t></r></p>'
        '<p><r><rPr><rStyle val="b"/></rPr><t>Secret</t></r><r><t>It fell.</t></r></p>'
    )
    (part,) = read({"a.docx": word(body, styles=styles)}, split="heading").documents
    assert (part.metadata["heading"], part.text) == ("Rain", "Rain\n\nIt fell.")


MHTML = """MIME-Version: 1.0
Content-Type: multipart/related; boundary=b

--b
Content-Type: text/html; charset=utf-8
Content-Transfer-Encoding: quoted-printable

<p>Caf=C3=A9</p>
--b--
"""


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.mht", MHTML), ("a.rtf", rtf(r"Caf\'e9")), ("a.docx", word("<p><t>Café</t></p>"))],
)
def test_word_embeds_other_formats(read, name, data):
    assert read({"a.docx": word_embedding(name, data)}).documents[0].text == "Cover\n\nCafé"


def test_embedding_is_bounded(read):
    data = word("<p><t>Core</t></p>")
    for _ in range(limits.MAX_NESTING + 1):
        data = word_embedding("a.docx", data)
    reading = read({"a.docx": data})
    assert "Core" not in reading.documents[0].text
    assert "embedded part 1: Too deeply nested" in str(reading.report)


def test_rtf_in_any_script_and_under_any_name(read):
    data = (
        rb"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0 A;}{\f1\fcharset128 B;}}\f0\'ec\'e8"
        b"\xf0 "
        rb"{\f1\'8d\'60} \u-10179?\u-8704? \{a\}{\pict\bin2 }}}\cell b\row}"
    )
    assert read({"a.doc": data}).documents[0].text == "мир 港 😀 {a}\n\nb"


def test_an_rtf_that_is_cut_short_says_so(read):
    assert "breaks off" in str(read({"a.rtf": rtf("Rain and snow")[:-5]}).report)


def test_an_epub_is_read_in_the_order_of_its_spine(read):
    reading = read({"a.epub": epub("<title/>Last", "First", "Spare page", order=[1, 0, 7])})
    assert reading.documents[0].text == "First\n\nLast"
    places = [note.place for note in reading.report.left_out]
    assert places == ["part 3", "pages outside the reading order (2 words)"]


def test_locked_books_and_documents_are_named(read):
    with pytest.raises(rtm.InputError, match="copy-protected"):
        read({"a.epub": epub("x", encryption='<CipherReference URI="book/page%200.xhtml"/>')})
    with pytest.raises(rtm.InputError, match="password"):
        read({"a.odt": zipped({"META-INF/manifest.xml": "<encryption-data/>"})})


def test_teis_header_is_metadata(read):
    header = (
        "<titleStmt><title>Tides</title><author>Ann Lee</author></titleStmt>"
        "<publicationStmt><date>2020</date></publicationStmt>"
        '<sourceDesc><bibl>Leeds<date when="1851-03"/></bibl></sourceDesc>'
    )
    body = '<p>The har\n <lb break="no"/>\n bour&mdash;full</p>'
    (document,) = read({"a.xml": tei(body, header)}).documents
    assert (document.text, document.date) == ("The harbour—full", "1851-03")
    assert document.metadata == {
        "title": "Tides",
        "author": "Ann Lee",
        "publication": "2020",
        "source": "Leeds",
    }


def test_a_tei_corpus_has_a_document_for_each_text_and_plays_have_speakers(read):
    play = tei('<sp><speaker>Ann.</speaker><l>Rain</l></sp><u who="#Bo">Snow</u>')
    letter = tei("<p>Hail</p>", "<titleStmt><title>Letter</title></titleStmt>")
    first, second = read({"a.xml": b"<teiCorpus>%b%b</teiCorpus>" % (play, letter)}).documents
    assert [(t.speaker, first.text[t.start : t.end]) for t in first.turns] == [
        ("Ann", "Rain"),
        ("Bo", "Snow"),
    ]
    assert (second.text, second.metadata["title"]) == ("Hail", "Letter")


def test_xml_loads_nothing_and_cannot_swell(read, tmp_path):
    (tmp_path / "other.txt").write_text("Outside")
    outside = f'<!ENTITY e8 SYSTEM "{tmp_path.as_uri()}/other.txt">'
    swelling = '<!ENTITY e0 "rain">' + "".join(
        f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(8)
    )
    files = [f"<!DOCTYPE TEI [{each}]>".encode() + tei("&e8;") for each in (outside, swelling)]
    for data in [*files, tei("<hi>" * 5000 + "Rain" + "</hi>" * 5000)]:
        with pytest.raises(rtm.InputError, match="XML cannot be read"):
            read({"a.xml": data})


@pytest.mark.parametrize(("name", "make"), [("a.odt", odt), ("a.epub", epub)])
def test_the_size_limit_holds_once_unpacked(read, monkeypatch, name, make):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    with pytest.raises(rtm.InputError, match="Too large"):
        read({name: make("rain " * 100_000)})


def test_rtfs_nesting_is_bounded(read):
    with pytest.raises(rtm.InputError, match="nested too deeply"):
        read({"a.rtf": rtf(r"{\footnote a" * 5000)})
