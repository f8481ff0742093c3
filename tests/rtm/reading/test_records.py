from email.message import EmailMessage

import pytest

import rtm
from tests.rtm.reading.checking import EXPORTS, assert_accounted_for, fuzz, read_export

SENTENCES = [
    "The ferry is late on most winter mornings and nobody tells us why.",
    "Our library closes too early for anyone who works in the harbour.",
    "The new cycle lane made the school run much safer for my children.",
]
TITLES = ["Ferries in winter", "Library hours", "Cycle lanes"]
DAYS = ["2021-03-10", "2021-03-11", "2021-03-12"]
YEARS = ["2020", "2021", "2022"]
NUMBER = "Document EXC0000020210310eh3a00001"
FACTIVA_HEAD = ["13 words", "{day} March 2021", "09:30", "The Example Courier", "EXC", "English"]
FORMS = {
    "wos.txt": (
        "FN Clarivate Analytics Web of Science\nVR 1.0\n",
        "PT J\nAU Lee, A\n   Chan, B\nTI {title}\nAB {wrapped}\nPD MAR {day}\nPY 2021\nER\n\n",
        "EF",
    ),
    "ovid.txt": (
        "",
        "{day}.\nTY  - JOUR\nA1  - Lee, A\nT1  - {title}\n"
        "Y1  - 2021/03/{day}/\nN2  - {wrapped}\n\n",
        "",
    ),
    "endnote.enw": (
        "",
        "%0 Journal Article\n%A Lee, A\n%T {title}\n%D 2021\n%8 Mar {day}\n%X {text}\n\n",
        "",
    ),
    "biblatex.txt": (
        '@string{who = "Lee"}\n',
        '@article{{same,\n author = who # ", A", title = {{{{{title}}}}}, date = {{2021-03-{day}}},'
        "\n note = {{a}}, note = {{b}}, abstract = {{{wrapped}}}}}\n",
        "",
    ),
    "factiva.html": (
        "<html><body><h1>Factiva</h1>",
        '<div class="article"><div class="article enArticle">'
        '<div id="hd"><span>{title}</span></div>'
        '<div class="author">Lee, A</div>'
        + "".join(f"<div>{line}</div>" for line in FACTIVA_HEAD)
        + f'<p class="articleParagraph enarticleParagraph">{{text}}</p><p>{NUMBER}</p></div></div>',
        "<p>Search Summary</p>",
    ),
    "factiva-indexed.html": (
        "<html><body>",
        '<div class="article enArticle"><table>'
        "<tr><td><b>HD</b>&nbsp;<td>{title}<tr><td>BY<td>Lee, A"
        "<tr><td>PD<td>{day} mars 2021<tr><td>SN<td>The Example Courier<tr><td>LP<td>"
        f'<p class="articleParagraph">{{text}}</p><tr><td>AN<td>{NUMBER}</table></div>',
        "",
    ),
    "factiva.txt": (
        "",
        "\n".join(
            ["{title}", "By Lee, A", *FACTIVA_HEAD, "(c) 2021 Example", "{text}", NUMBER, ""]
        ),
        "Search Summary",
    ),
    "nexis-uni.txt": (
        "Date and Time: Friday, 5 July 2024\nJob Number: 1\n"
        "1. Ferries\nClient/Matter: -None-\nNews\n",
        "{title}\nDer Kurier\nMittwoch {day}. März 2021\nByline:\xa0Lee, A\nBody\n{text}\n"
        "Graphic\nA boat.\nClassification\n"
        "Language: GERMAN\nLoad-Date: May 1, 2022\nEnd of Document\n",
        "",
    ),
    "nexis-classic.txt": (
        "Download Request: All\n\n",
        "  Dokument {day} von 12\n\n  Der Kurier\n\n  {day}. März 2021\n  Late Edition\n\n"
        "{title}\n\n"
        "AUTOR: Lee, A\n\n{wrapped}\n\nGRAFIK: A boat.\n\nSPRACHE: GERMAN\n\n  Copyright 2021\n\n",
        "",
    ),
}


def written(name):
    head, record, foot = FORMS[name]
    records = (
        record.format(title=title, text=text, wrapped=text.replace(" the ", "\n   the "), day=day)
        for title, text, day in zip(TITLES, SENTENCES, (10, 11, 12), strict=True)
    )
    return head + "".join(records) + foot


def texts(reading):
    return [" ".join(each.text.split()) for each in reading.documents]


def dates(reading):
    return [each.date for each in reading.documents]


@pytest.mark.parametrize(
    ("name", "when"),
    [
        ("nexis-uni.docx", DAYS),
        ("nexis-classic.txt", [day.replace("2021", "2011") for day in DAYS]),
        ("references.ris", YEARS),
        ("references.bib", YEARS),
        ("pubmed.txt", [f"{year}-03" for year in YEARS]),
    ],
)
def test_records_become_dated_documents(name, when):
    reading = read_export(name)
    assert (texts(reading), dates(reading)) == (SENTENCES, when)
    assert [each.metadata["title"].rstrip(".") for each in reading.documents] == TITLES
    assert not any(each.turns for each in reading.documents)
    assert reading.report.left_out == []


@pytest.mark.parametrize("name", FORMS)
def test_other_forms_of_records(read, name):
    reading = read({name: written(name)})
    assert (texts(reading), dates(reading)) == (SENTENCES, DAYS)
    assert [each.metadata["title"] for each in reading.documents] == TITLES
    assert assert_accounted_for(reading, ["Lee, A"]) == []
    around = ["Search Summary", "Job Number", "Download Request", "A boat.", "Late Edition", "EXC"]
    assert_accounted_for(reading, [piece for piece in around if piece in written(name)])


@pytest.mark.parametrize("name", FORMS)
def test_no_text_vanishes_when_any_one_line_is_lost(read, name):
    lines = written(name).replace("<div", "\n<div").split("\n")
    for at in range(len(lines)):
        text = "\n".join(lines[:at] + lines[at + 1 :])
        reading = read({name: text})
        for pieces in (TITLES, ["nobody", "harbour", "children"]):
            assert_accounted_for(reading, [piece for piece in pieces if piece in text])


def test_a_reference_with_no_abstract_is_reported_unless_none_has_one(read):
    bare = "TY  - BOOK\nTI  - Tides\nER  - \n"
    reading = read({"a.ris": f"Provider: A\n{bare}TY  - JOUR\nAB  - One.\nAB  - Two.\n"})
    assert texts(reading) == ["One. Two."]
    assert sorted(note.place for note in reading.report.left_out) == ["line 1", "record 1"]
    assert texts(read({"a.ris": bare})) == ["Tides"]


def test_latex_is_decoded_and_bare_signs_are_kept(read):
    abstract = r"Caf\'{e} {\"u}ber \c{c}a\ss{} \emph{very} 5% of $3 & 4\% \& na\"{\i}ve 1--2 C#"
    reading = read({"a.bib": f"@misc{{a, abstract = {{{abstract}}}}}\n@misc{{b, title = {{Torn\n"})
    assert texts(reading) == ["Café über çaß very 5% of $3 & 4% & naïve 1–2 C#"]
    assert [note.place for note in reading.report.left_out] == ["line 2"]


def test_strings_that_double_meet_the_limit_on_size(read, monkeypatch):
    monkeypatch.setattr("rtm.reading.limits.MAX_BYTES", 10_000)
    doubled = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(20))
    with pytest.raises(rtm.InputError, match="Too large"):
        read({"a.bib": '@string{s0 = "rain"}\n' + doubled})


@pytest.mark.parametrize(
    "name", ["references.ris", "references.bib", "nexis-classic.txt", "whatsapp.txt"]
)
def test_the_limit_on_documents_holds(name, monkeypatch):
    monkeypatch.setattr("rtm.reading.limits.MAX_ROWS", 2)
    with pytest.raises(rtm.InputError, match="Too many"):
        read_export(name)


def mail(body, subtype="plain", subject="Re: Hours"):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <z@example.org>", subject
    message["Date"] = "Sun, 10 Mar 2024 23:30:00 -0800"
    message.set_content(body, subtype=subtype)
    return message


def test_mail_is_decoded():
    reading = read_export("mail.mbox")
    assert dates(reading) == ["2024-03-10", "2024-03-11"]
    assert "café du port ferme trop tôt pour les pêcheurs" in texts(reading)[0]
    (document,) = read_export("mail.eml").documents
    assert (document.text, document.metadata["subject"]) == (SENTENCES[1], "Library hours")


@pytest.mark.parametrize(
    ("subtype", "body"),
    [
        ("plain", "Mine.\n\nOn 3 May 2024 at 09:00, Ann <a@example.org>\nwrote:\n\n> Theirs.\n"),
        ("plain", "Ann wrote:\n> Theirs.\nMine.\n"),
        ("plain", "Mine.\n\nAm 03.05.2024 um 09:00 schrieb Ann:\nTheirs.\n"),
        ("plain", "Mine.\n\n-----Original Message-----\nFrom: Ann\n\nTheirs.\n"),
        ("plain", "Mine.\n\nVon: Ann\nGesendet: Freitag\nAn: Zoë\nBetreff: Hours\n\nTheirs.\n"),
        ("plain", "Mine.\n-- \nTheirs.\n"),
        ("html", "<style>p {}</style><blockquote type=cite><p>Theirs.</blockquote><p>Mine.</p>"),
    ],
)
def test_a_reply_is_what_its_sender_wrote(read, subtype, body):
    reading = read({"a.eml": bytes(mail(body, subtype))})
    assert (texts(reading), dates(reading)) == (["Mine."], ["2024-03-10"])
    assert reading.documents[0].metadata["from"] == "Zoë <z@example.org>"
    assert assert_accounted_for(reading, ["Theirs."]) == ["Theirs."]


def test_a_forwarded_text_and_a_quoted_author_are_kept(read):
    body = "---------- Forwarded message ---------\nFrom: A\nDate: Friday\nTo: B\n\nTheirs."
    assert texts(read({"a.eml": bytes(mail(body, subject="Fwd: Hours"))})) == ["Theirs."]
    assert texts(read({"a.eml": bytes(mail("As Lee wrote:\nRain."))})) == ["As Lee wrote: Rain."]


def test_a_mailbox_accounts_for_alternatives_attachments_and_damage(read):
    whole = mail("Once.\n>From here on.")
    whole.add_alternative("<p>Once.</p>", subtype="html")
    whole.add_attachment(b"%PDF", "application", "pdf", filename="plan.pdf")
    torn = b"Content-Type: multipart/mixed; boundary=x\n\nLost.\n"
    mislabelled = (
        b"Subject: Caf\xc3\xa9\nContent-Type: text/plain; charset=nonsense\n\nCaf\xc3\xa9\n"
    )
    parts = (
        b"From - Mon Mar 11 09:00:00 2024\n" + each for each in (bytes(whole), torn, mislabelled)
    )
    reading = read({"Inbox": b"\n".join(parts)})
    assert texts(reading) == ["Once. From here on.", "Café"]
    assert reading.documents[1].metadata["subject"] == "Café"
    assert "message 1: 1 attachment, not read: plan.pdf" in str(reading.report)
    assert "message 2: The message is damaged" in str(reading.report)


def test_a_plain_version_that_only_points_to_the_html_gives_way(read):
    message = mail("Use HTML.")
    message.add_alternative(f"<p>{SENTENCES[0]}</p>", subtype="html")
    reading = read({"a.eml": bytes(message)})
    assert texts(reading) == SENTENCES[:1]
    assert assert_accounted_for(reading, ["Use HTML."]) == ["Use HTML."]


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r", b" \n"])
@pytest.mark.parametrize("name", ["mail.mbox", "references.ris", "pubmed.txt", "whatsapp.txt"])
def test_line_ends_make_no_difference(read, name, line_end):
    lines = (EXPORTS / name).read_bytes().split(b"\n")
    data = b"".join(line + (line_end if line else line_end.lstrip(b" ")) for line in lines)
    assert texts(read({name: data})) == texts(read_export(name))


def test_whatsapp_messages_are_documents_with_a_speaker():
    reading = read_export("whatsapp.txt")
    assert (texts(reading)[1::2], dates(reading)) == (SENTENCES, ["2024-03-13"] * 6)
    assert [each.turns[0].speaker for each in reading.documents] == [
        "Host Person",
        "Guest Person",
    ] * 3
    assert assert_accounted_for(reading, ["Media omitted"]) == ["Media omitted"]


@pytest.mark.parametrize(
    "stamp",
    [
        "3/13/24, 9:03\u202fPM - ",
        "13.03.24, 09:03 - ",
        "13/3/24 9:03 p. m. - ",
        "13-03-2024 09:03 - ",
        "13.3.2024 klo 9.03 - ",
        "2024-03-13, 9 h 03 - ",
        "2024. 3. 13. 오전 9:03 - ",
        "2024/3/13 上午9:03 - ",
        "١٣\u200f/٣\u200f/٢٠٢٤، ٩:٠٣ م - ",
        "13/3/67 09:03 - ",
        "[13/03/2024, 09:03:12] ",
        "\u200e[3/13/24, 9:03:12 AM] ",
        "[09:03, 13/03/2024] ",
        "13/03/2024, 09:03:12: ",
    ],
)
def test_whatsapp_in_any_locale(read, stamp):
    lines = [
        "Ann created a group",
        "Ann: One:\ntwo",
        "+44 7700 900123: <3",
        "Ann: <Medien weggelassen>",
    ]
    reading = read({"_chat.txt": "".join(f"{stamp}{line}\n" for line in lines)})
    assert (texts(reading), dates(reading)) == (["One: two", "<3"], ["2024-03-13"] * 2)
    assert reading.documents[1].turns[0].speaker == "+44 7700 900123"
    assert [note.place for note in reading.report.left_out] == ["lines 1, 5"]


def test_whatsapp_asks_about_an_ambiguous_order_unless_a_notice_settles_it(read):
    chat = "[03/04/24, 09:00:00] Ann: One\n[03/04/24, 09:01:00] Bo: \u200eBild weggelassen\n"
    reading = read({"a.txt": chat})
    assert dates(reading) == [None]
    assert [question.setting for question in reading.report.questions] == ["date_order"]
    assert dates(read({"a.txt": chat}, date_order="month-first")) == ["2024-03-04"]
    assert dates(read({"a.txt": chat + "[13/04/24, 09:00:00] Bo left\n"})) == ["2024-04-03"]


@pytest.mark.parametrize(
    "text",
    [
        "From here we walked.\nNote: it rained.",
        "Received: yes\nPaid: no\n\nIt rained.",
        "From: the editor\nTo: all readers\n\nIt rained.",
        "13/03/2024 09:00 - Went out.\n14/03/2024 09:00 - Stayed in.",
        "Document 1 of 2\n\nIt rained.\n\nDocument 2 of 2\n\nIt snowed.",
        "Body\n\nIt rained.\n\nEnd of Document",
        "Write to @ann{at} once.\nPT A\nis short for it.",
    ],
)
def test_prose_that_resembles_records_is_kept_whole(read, text):
    assert [each.text for each in read({"a.txt": text}).documents] == [text]


@pytest.mark.parametrize(
    "name",
    [
        "nexis-classic.txt",
        "references.ris",
        "references.bib",
        "pubmed.txt",
        "mail.mbox",
        "whatsapp.txt",
    ],
)
def test_damage_is_only_ever_named(name):
    fuzz(name, (EXPORTS / name).read_bytes(), 40)


@pytest.mark.parametrize("name", FORMS)
def test_damage_to_other_forms_is_only_ever_named(name):
    fuzz(name, written(name).encode(), 30)
