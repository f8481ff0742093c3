import random
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

import rtm
from rtm.reading import limits
from tests.rtm.reading.checking import EXPORTS, assert_accounted_for, fuzz, read_export

FERRY = "The ferry is late on most winter mornings and nobody tells us why."
LIBRARY = "Our library closes too early for anyone who works in the harbour."
LANE = "The new cycle lane made the school run much safer for my children."
WORDS = "tide bread harbour wall market nets boats train council school winter night".split()


def put(text, x, y, size=10, font="F"):
    """`y` is measured from the top of the page."""
    return f"BT /{font} {size} Tf {x} {800 - y} Td ({text}) Tj ET "


def column(lines, x=50, y=100, step=12):
    return [put(line, x, y + step * at) for at, line in enumerate(lines)]


def typeset(pages, entries=""):
    """Each page is a list of drawing instructions. `entries` join each page's dictionary."""
    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}>>"
        for key, name in {"F": "Helvetica", "B": "Helvetica-Bold", "T": "Times-Roman"}.items()
    )
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode(),
    ]
    for page in pages:
        stream = zlib.compress("".join(page).encode())
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<<{fonts}>>>>"
            f"/Contents {len(objects) + 2} 0 R{entries}>>".encode(),
            b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(stream), stream),
        ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def prose(n_lines, seed=0, n_words=12):
    chance = random.Random(seed)
    return [" ".join(chance.choices(WORDS, k=n_words)) for _ in range(n_lines)]


@pytest.fixture
def text_of(read):
    return lambda pages: read({"a.pdf": typeset(pages)}).documents[0].text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("glued-words", f"{FERRY} {LIBRARY} {LANE}"),
        ("drawn-twice", f"Harbour report {FERRY}"),
        (
            "wrapped-japanese",
            "昨日の朝、駅の近くにある図書館で経済の本を借りて、午後は大学の研究室で論文を読みました。",
        ),
        (
            "compounds",
            "It is a well-known fact that long-term plans help twenty-five low-income families "
            "in the neighbourhood.",
        ),
    ],
)
def test_words_are_whole(name, text):
    reading = read_export(f"pdf-{name}.pdf")
    assert " ".join(reading.documents[0].text.split()) == text
    assert not str(reading.report)


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["the low-", "er high-", "way to-", "day"], "the lower highway today"),
        (["evidence-", "based COVID-", "19 EU-", "funded"], "evidence-based COVID-19 EU-funded"),
        (["state-of-", "the-art pre-", "and post-war"], "state-of-the-art pre-\nand post-war"),
        (["sea-walls and a sea-", "wall"], "sea-walls and a sea-wall"),
        (["wellbeing or well-", "being"], "wellbeing or wellbeing"),
    ],
)
def test_a_hyphen_stays_only_in_a_compound(text_of, lines, text):
    assert text_of([column(lines)]) == text


def test_paragraphs_are_parted_by_gaps():
    parts = read_export("pdf-paragraphs.pdf", split="paragraph").documents
    assert [part.text[:11] for part in parts] == [FERRY[:11], LIBRARY[:11], LANE[:11]]


@pytest.mark.parametrize("step", [12, 24])
def test_paragraphs_are_parted_by_indents_at_any_spacing(text_of, step):
    lines = [FERRY, LIBRARY, LANE] * 2
    page = [put(line, 50 if at % 3 else 70, 100 + step * at) for at, line in enumerate(lines)]
    assert text_of([page]) == "\n\n".join(["\n".join(lines[:3])] * 2)


def test_a_sentence_goes_on_past_a_footnote_and_a_page(text_of):
    first = [*column([FERRY, "It stays in the har-"]), put("1 See the timetable.", 50, 700, 8)]
    assert text_of([first, column(["bour all day."])]) == (
        f"{FERRY}\nIt stays in the harbour all day.\n\n1 See the timetable."
    )


@pytest.mark.parametrize("n_columns", [2, 3])
@pytest.mark.parametrize("order", ["by column", "by row", "backwards"])
def test_columns_are_read_one_after_another(text_of, n_columns, order):
    texts = [prose(8, seed, n_words=4) for seed in range(n_columns)]
    columns = [column(lines, 40 + 180 * at) for at, lines in enumerate(texts)]
    if order == "by row":
        columns = zip(*columns, strict=True)
    drawn = [each for part in (columns[::-1] if order == "backwards" else columns) for each in part]
    text = text_of([[put(FERRY, 100, 60), *drawn]])
    assert text.split() == " ".join([FERRY, *sum(texts, [])]).split()  # noqa: RUF017


def test_speakers_beside_their_words_are_not_a_column(text_of):
    said = prose(6)
    names = column(["Ann:", "Bo:"] * 3)
    page = [each for row in zip(names, column(said, 150), strict=True) for each in row]
    assert text_of([page]).split("\n")[:2] == [f"Ann: {said[0]}", f"Bo: {said[1]}"]


def test_a_page_drawn_twice_is_read_once(text_of):
    lines = prose(9)
    assert text_of([column(lines) + column(lines, 50.4, 100.4)]) == "\n".join(lines)


def test_a_page_on_its_side(text_of):
    page = ["0 1 -1 0 800 0 cm ", *column([FERRY, LIBRARY], y=300), *column([LANE], y=340)]
    assert text_of([page]) == f"{FERRY}\n{LIBRARY}\n\n{LANE}"


MARGINS = {
    "page number": lambda n: put(n + 40, 300, 770),
    "page of pages": lambda n: put(f"Page {n % 2 + 1} of 2", 500, 40),
    "title": lambda n: put("Harbour Trust", 50, 40),
    "left and right": lambda n: put(["Lee and Chan", "Ferries"][n % 2], 50, 40),
    "chapter and number": lambda n: put(f"On {WORDS[n]}s", 50, 40) + put(n + 10, 540, 40),
    "two rows": lambda n: put("Draft copy", 50, 760, 8) + put(f"Trust | {n}", 50, 770, 8),
    "side margin": lambda n: put("Vol. 29", 5, 130),
    "up the side": lambda n: "BT /F 8 Tf 0 1 -1 0 20 300 Tm (Downloaded in March) Tj ET ",
}


@pytest.mark.parametrize("kind", MARGINS)
def test_running_lines_are_removed_and_counted(read, kind):
    bodies = [prose(12, seed) for seed in range(8)]
    pages = [[MARGINS[kind](n), *column(body)] for n, body in enumerate(bodies)]
    reading = read({"a.pdf": typeset(pages)})
    assert reading.documents[0].text.split() == [w for b in bodies for w in " ".join(b).split()]
    (note,) = reading.report.left_out
    assert note.place.startswith("headers and footers") and note.count >= 8


def test_a_long_footer():
    reading = read_export("pdf-long-footer.pdf")
    assert "Archive" not in reading.documents[0].text
    assert reading.documents[0].text.endswith("Rowers worry.")
    assert "(112 words): Running headers" in str(reading.report)


@pytest.mark.parametrize("gap", [12, 24, 40])
@pytest.mark.parametrize(
    "opening", ["Question {n}", "Interviewer:", "What would you change?", "Ann Lee {n}:05"]
)
def test_a_line_that_opens_every_page_may_be_body_text(read, opening, gap):
    pages = [
        [put(opening.format(n=n), 50, 100 - gap), *column([*prose(5, n), "End of Document"])]
        for n in range(1, 7)
    ]
    assert not read({"a.pdf": typeset(pages)}).report.left_out


def test_transcripts_and_questions_keep_every_line():
    assert len(read_export("pdf-transcript.pdf").documents[0].turns) == 120
    text = read_export("pdf-numbered-lines.pdf").documents[0].text
    assert (text.count("Question"), text.count("respondents agreed")) == (4, 4)


def test_line_numbers_are_removed_and_counted(read):
    lines = prose(25)
    rows = zip(column(range(1, 26), 20), column(lines), strict=True)
    reading = read({"a.pdf": typeset([[each for row in rows for each in row]])})
    assert reading.documents[0].text == "\n".join(lines)
    assert "line numbers (25 words)" in str(reading.report)


def test_lost_letters_are_counted():
    assert "5 characters" in str(read_export("pdf-lost-ligature.pdf").report)


def test_an_unreadable_font_is_not_modelled(read):
    with pytest.raises(rtm.InputError, match="unreadable"):
        read_export("pdf-unreadable-font.pdf")
    shifted = ["".join(chr(ord(c) - 29) if c.islower() else c for c in s) for s in (LIBRARY, LANE)]
    garbled = [
        put(line.replace("\\", "\\\\"), 50, 100 + 12 * at, font="T")
        for at, line in enumerate(shifted)
    ]
    reading = read({"a.pdf": typeset([column([FERRY]), garbled])})
    assert reading.documents[0].text == FERRY
    assert "page 2 (25 words): In a font that is unreadable" in str(reading.report)


def test_scans_with_a_stamp_have_no_text(read):
    picture = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "
    with pytest.raises(rtm.InputError, match="scan needs text recognition"):
        read({"a.pdf": typeset([[picture, put("From the archive", 50, 780)]] * 3)})


def test_headings_divide_it(read):
    page = [put("Harbours", 50, 40, 24)]
    for at, title in enumerate(["Ferries", "Books"]):
        y = 100 + 200 * at
        page += [put(title, 50, y, 14), *column([FERRY], y=y + 20)]
        page += [put("Details", 50, y + 50, font="B"), *column([LANE], y=y + 70)]
    parts = read({"a.pdf": typeset([page])}, split="heading").documents
    assert [(each.metadata["chapter"], each.metadata["heading"]) for each in parts] == [
        ("Ferries", "Ferries"),
        ("Ferries", "Details"),
        ("Books", "Books"),
        ("Books", "Details"),
    ]


@pytest.mark.parametrize("seed", range(10))
def test_every_piece_is_accounted_for(read, seed):
    chance = random.Random(seed)
    pieces, pages = ["remark"], []
    for n in range(6):
        pages.append([chance.choice(list(MARGINS.values()))(n)])
        for y in chance.sample(range(60, 740, 12), 15):
            for x in chance.sample([50, 230, 410], chance.randint(1, 3)):
                pieces.append(
                    f"{chance.choice(WORDS)} and a {len(pieces)}th {chance.choice(WORDS)}"
                )
                pages[-1].append(put(pieces[-1], x, y, chance.choice([8, 10, 10, 14])))
    comment = "/Annots[<</Subtype/Text/Rect[0 0 9 9]/Contents(remark)>>]"
    assert assert_accounted_for(read({"a.pdf": typeset(pages, comment)}), pieces) == ["remark"]


def test_a_stream_that_unpacks_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    with pytest.raises(rtm.InputError, match="limit is 1 MB"):
        read({"a.pdf": typeset([[put("Rain", 50, 50), " " * 3_000_000]])})


def test_several_jobs_can_read_at_once():
    names = sorted(path.name for path in EXPORTS.glob("pdf-[c-t]*.pdf")) * 4

    def text(name):
        return read_export(name).documents[0].text

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(text, names)) == list(map(text, names))


def test_damage_is_only_ever_named():
    fuzz("a.pdf", (EXPORTS / "pdf-compounds.pdf").read_bytes())
    fuzz("a.pdf", typeset([[MARGINS["title"](n), *column(prose(4, n))] for n in range(3)]))
