import re

import rtm
from rtm.reading import Report
from rtm.reading.content import Heading, SourceFile, Text
from rtm.reading.dividing import divide
from rtm.reading.limits import Allowance

BOOK = "# Tides\n## One\nRain.\n### Noon\nSun.\n## Two\n### Dusk\nFog."
HEADINGS = tuple(
    Heading(*found.span(), len(found[1])) for found in re.finditer(r"(?m)^(#+) .*", BOOK)
)


def divided(split):
    source = SourceFile("a", b"", rtm.ReadSettings(split=split), Report(), Allowance.full())
    return divide(source, Text(BOOK, headings=HEADINGS))


def test_chapters_are_the_highest_headings_below_the_title():
    assert [(part.metadata["chapter"], part.text) for part in divided("chapter")] == [
        ("## One", "# Tides\n## One\nRain.\n### Noon\nSun."),
        ("## Two", "## Two\n### Dusk\nFog."),
    ]


def test_each_section_knows_its_heading_and_its_chapter():
    parts = divided("heading")
    assert [list(part.metadata.values()) for part in parts] == [
        ["## One", "## One"],
        ["## One", "### Noon"],
        ["## Two", "### Dusk"],
    ]
    assert "\n".join(part.text for part in parts) == BOOK


def test_a_text_without_headings_stays_whole_and_says_so(read):
    reading = read({"a.txt": "It rained all day."}, split="chapter")
    assert [each.id for each in reading.documents] == ["a.txt"]
    assert "No headings were found" in str(reading.report)


def test_the_parts_of_a_transcript_keep_their_speakers(read):
    text = "Ann: Where?\nBob: At sea.\nAnn: Why?\nBob: For fish."
    parts = read({"a.txt": text}, split="line").documents
    said = [(t.speaker, each.text[t.start : t.end]) for each in parts for t in each.turns]
    assert said == [("Ann", "Where?"), ("Bob", "At sea."), ("Ann", "Why?"), ("Bob", "For fish.")]


def test_headings_follow_a_cut():
    cut = Text(BOOK, headings=HEADINGS).without([(0, 8), (15, 21)])
    titles = [cut.text[start:end] for start, end, _ in cut.headings]
    assert titles == ["## One", "### Noon", "## Two", "### Dusk"]
