"""Divide running text into documents: at lines, paragraphs, headings or chapters."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from rtm.reading.content import Heading, SourceFile, Text
from rtm.reading.limits import check_rows

_PARTS = {"line": re.compile(r".+"), "paragraph": re.compile(r"(?m)^.*\S.*(?:\n.*\S.*)*")}


def divide(source: SourceFile, content: Text) -> list[Text]:
    """The parts that the settings ask for. One under a heading has it as metadata."""
    split = source.settings.split
    if split in _PARTS:
        check_rows(content.text.count("\n" if split == "line" else "\n\n"))
        parts = [content.part(*found.span()) for found in _PARTS[split].finditer(content.text)]
    else:
        parts = list(_sections(content, by_chapter=split == "chapter"))
    # What lies between turns is a speaker's label, which the next turn carries.
    return [part for part in parts if part.text and (part.turns or not content.turns)]


def _sections(content: Text, by_chapter: bool) -> Iterator[Text]:
    """A heading with nothing under it stays with the section that follows."""
    top = _chapter_level(content.headings)
    start, titles = 0, dict[str, str]()
    end_of_heading = 0
    for heading in content.headings:
        if by_chapter and heading.level > top:
            continue
        if content.text[end_of_heading : heading.start].strip():
            yield _titled(content.part(start, heading.start), titles)
            start = heading.start
        title = " ".join(content.text[heading.start : heading.end].split())
        titles = {"chapter": title} if heading.level <= top else titles
        if not by_chapter:
            titles = titles | {"heading": title}
        end_of_heading = heading.end
    yield _titled(content.part(start, len(content.text)), titles)


def _chapter_level(headings: tuple[Heading, ...]) -> int:
    """The highest level that is used more than once: a heading above it is the title."""
    counts = Counter(heading.level for heading in headings)
    repeated = [level for level, count in counts.items() if count > 1]
    return min(repeated, default=max(counts, default=1))


def _titled(part: Text, titles: dict[str, str]) -> Text:
    return replace(part, metadata=part.metadata | titles)
