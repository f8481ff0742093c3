"""Word documents.

The XML is streamed, which bounds memory and finds text wherever it stands: in tables, text boxes,
content controls and tracked insertions. python-docx passes over the last three.
"""

import re
from collections.abc import Iterator
from typing import IO

from lxml import etree

from rtm.reading.archives import open_office
from rtm.reading.content import SourceFile, Text

_BODY = re.compile(r"word/document\d*\.xml")
_BESIDE_THE_TEXT = {
    "comments": ("word/comments",),
    "headers and footers": ("word/header", "word/footer"),
}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A copy for older programs, the old place of moved text, and a paragraph's tab stops.
_NOT_TEXT = frozenset({"Fallback", "moveFrom", "pPr"})


def read(source: SourceFile) -> Text:
    archive = open_office(source.data, source.allowance)
    names = archive.namelist()
    body = next(filter(_BODY.fullmatch, names))
    paragraphs: list[str] = []
    for name in (body, "word/footnotes.xml", "word/endnotes.xml"):
        if name in names:
            paragraphs += _paragraphs(archive.open(name))
    for place, prefixes in _BESIDE_THE_TEXT.items():
        parts = (name for name in names if name.startswith(prefixes) and name.endswith(".xml"))
        if any(any(_paragraphs(archive.open(name))) for name in parts):
            source.leave_out("Not part of the running text.", place)
    return Text("\n\n".join(paragraphs))


def _paragraphs(xml: IO[bytes]) -> Iterator[str]:
    # A text box puts paragraphs inside a paragraph, hence the stack.
    open_paragraphs: list[list[str]] = [[]]
    skipping = 0
    for event, element in etree.iterparse(xml, ("start", "end"), resolve_entities=False):
        tag = element.tag.rpartition("}")[2]
        if tag in _NOT_TEXT:
            skipping += 1 if event == "start" else -1
        if event == "start":
            if tag == "p":
                open_paragraphs.append([])
            continue
        if tag == "p":
            if paragraph := "".join(open_paragraphs.pop()).strip():
                yield paragraph
        elif not skipping and (piece := element.text if tag == "t" else _CHARACTERS.get(tag)):
            open_paragraphs[-1].append(piece)
        element.clear()
        while element.getprevious() is not None and element.getparent() is not None:
            del element.getparent()[0]
