"""Word documents, as Word shows them once tracked changes are accepted (ECMA-376, part 1, 17).

python-docx passes over text boxes, content controls and tracked insertions, so we read the XML.
"""

import posixpath
import re
from dataclasses import replace
from functools import partial
from typing import NamedTuple
from zipfile import ZipFile

from rtm._core.memo import lazy_property
from rtm.errors import InputError
from rtm.reading import formats, limits
from rtm.reading.archives import ZIP_START, open_office, read_member
from rtm.reading.content import SourceFile, Text
from rtm.reading.formats.prose.flow import (
    COMMENTS,
    DELETED,
    HIDDEN,
    MACHINERY,
    MARGINS,
    READINGS,
    Aside,
    Flow,
    Paragraph,
    paragraphs_of,
    wants_headings,
)
from rtm.reading.formats.prose.markup import AtEnd, Attributes, Walker, attribute, parse_tree

_BODY = re.compile(r"word/document\d*\.xml")
_OTHER_PARTS = {
    COMMENTS: re.compile(r"word/comments\d*\.xml"),
    MARGINS: re.compile(r"word/(?:header|footer)\d*\.xml"),
    Aside("charts and diagrams"): re.compile(r"word/(?:charts/chart|diagrams/data)\d*\.xml"),
}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A copy for older programs, the old place of moved text, tab stops, and earlier formatting.
_NOT_TEXT = frozenset({"Fallback", "moveFrom", "tabs", "rPrChange", "pPrChange"})
# Stored as notes, but only the lines drawn above them.
_RULES = ("separator", "continuationSeparator", "continuationNotice")
_MEANINGFUL = _NOT_TEXT.union(
    _CHARACTERS,
    """r t delText p pPr del rt symEx txbxContent tc footnote endnote footnoteReference
    endnoteReference altChunk blip imagedata OLEObject pStyle outlineLvl rStyle vanish""".split(),
)
_HEADING_NAME = re.compile(r"(?i)heading ?([1-9])")
_OFF = ("0", "false", "off")


class _Styles(NamedTuple):
    levels: dict[str, int]
    hidden: set[str]


def read(source: SourceFile, depth: int = 0) -> Text:
    if depth > limits.MAX_NESTING:
        raise InputError(f"Too deeply nested: the limit is {limits.MAX_NESTING} documents deep.")
    archive = open_office(source.data, source.allowance)
    names = archive.namelist()
    body = next(filter(_BODY.fullmatch, names))
    document = _Document(source, archive, body, depth)
    flow = document.flow
    for name in ("word/footnotes.xml", "word/endnotes.xml", body):
        if name in names:
            document.parse_part(name)
    for note in document.notes.values():
        flow.add_inset(note)
    for aside, pattern in _OTHER_PARTS.items():
        flow.divert(aside)
        for name in filter(pattern.fullmatch, names):
            document.parse_part(name)
        flow.resume()
    source.leave_out("An embedded file is not read.", "object", range(1, document.n_objects + 1))
    return flow.finish(source)


class _Document(Walker):
    def __init__(self, source: SourceFile, archive: ZipFile, body: str, depth: int) -> None:
        super().__init__(Flow())
        self.notes: dict[tuple[str, str], list[Paragraph]] = {}
        """Footnotes and endnotes, until the text refers to them."""
        self.n_objects = 0
        self._source, self._archive, self._body, self._depth = source, archive, body, depth
        self._targets: dict[str, str] = {}
        self._n_chunks = 0
        self._in_text = self._in_properties = False
        self._in_hidden_run = self._in_hidden_paragraph = self._joins_next = False

    @lazy_property
    def _styles(self) -> _Styles:
        return _read_styles(self._part("word/styles.xml"), wants_headings(self._source))

    def _part(self, name: str) -> bytes:
        try:
            return read_member(self._archive, self._archive.getinfo(name))
        except KeyError:
            return b""

    def parse_part(self, name: str) -> None:
        self.parse_xml(self._source, self._part(name))

    def data(self, text: str) -> None:
        if self._in_text:
            self._show(text)

    def _show(self, text: str) -> None:
        self.flow.add(text, HIDDEN if self._in_hidden_run else None)

    def enter(self, name: str, attributes: Attributes) -> AtEnd:
        if name not in _MEANINGFUL:
            return None
        match name:
            case "r":
                self._in_hidden_run = self._in_hidden_paragraph
            case "t" | "delText":
                self._in_text = True
                return self._end_text
            case "p":
                self._in_hidden_paragraph = False
                return self._end_paragraph
            case "pPr":
                self._in_properties = True
                return self._end_properties
            case "del" | "moveFrom" if self._in_properties:
                self._joins_next = True
            case "del":
                return self.diverted(DELETED)
            case "rt":
                return self.diverted(READINGS)
            case _ if name in _NOT_TEXT:
                return self._apart(MACHINERY)
            case _ if name in _CHARACTERS:
                self._show(_CHARACTERS[name])
            case "symEx":
                self._show(chr(int(attribute(attributes, "char"), 16)))
            case "txbxContent":
                return self._apart(HIDDEN if self._in_hidden_run else None)
            case "tc":
                return self.block()
            case "footnote" | "endnote":
                self.flow.divert(MACHINERY if attribute(attributes, "type") in _RULES else None)
                return partial(self._keep_note, (name, attribute(attributes, "id")))
            case "footnoteReference" | "endnoteReference":
                key = name.removesuffix("Reference"), attribute(attributes, "id")
                self._place_note(self.notes.pop(key, []))
            case "altChunk":
                self._add_chunk(attribute(attributes, "id"))
            case "blip" | "imagedata":
                self.flow.add_picture()
            case "OLEObject":
                self.n_objects += not self.flow.is_aside
            case _:
                self._format(name, attribute(attributes, "val"))
        return None

    def _format(self, name: str, value: str) -> None:
        if name == "pStyle":
            self.flow.set_level(self._styles.levels.get(value, 0))
            self._in_hidden_paragraph = value in self._styles.hidden
        elif name == "outlineLvl":
            self.flow.set_level(_outline_level(value))
        elif name == "rStyle":
            self._in_hidden_run |= value in self._styles.hidden and not self._in_properties
        elif name == "vanish" and not self._in_properties:
            self._in_hidden_run = value not in _OFF

    def _end_text(self) -> None:
        self._in_text = False

    def _end_properties(self) -> None:
        self._in_properties = False

    def _end_paragraph(self) -> None:
        if not self._joins_next:
            self.flow.end_paragraph()
        self.flow.set_level(0)
        self._joins_next = False

    def _apart(self, aside: Aside | None) -> AtEnd:
        """Divert an element whose formatting must not outlast it."""
        before = self._in_hidden_run, self._in_hidden_paragraph, self._joins_next
        self._joins_next = False
        self.flow.divert(aside)
        in_properties = self._in_properties

        def at_end() -> None:
            self.flow.resume()
            self._in_hidden_run, self._in_hidden_paragraph, self._joins_next = before
            self._in_properties = in_properties

        return at_end

    def _keep_note(self, key: tuple[str, str]) -> None:
        if self.flow.is_aside:
            self.flow.resume()
        else:
            self.notes[key] = self.flow.take()

    def _place_note(self, note: list[Paragraph]) -> None:
        self.flow.divert(HIDDEN if self._in_hidden_run else None)
        self.flow.add_inset(note)
        self.flow.resume()

    def _add_chunk(self, relationship: str) -> None:
        """A whole file in another format, which Word converts when it opens the document."""
        self._n_chunks += 1
        try:
            content = self._read_chunk(relationship)
        except InputError as error:
            self._source.leave_out(str(error), "embedded part", [self._n_chunks])
        else:
            self.flow.add_inset(paragraphs_of(content))
            self.flow.end_paragraph()

    def _read_chunk(self, relationship: str) -> Text:
        folder, body = posixpath.split(self._body)
        if not self._targets and (listed := self._part(f"{folder}/_rels/{body}.rels")):
            self._targets = {each.get("Id"): each.get("Target", "") for each in parse_tree(listed)}
        name = posixpath.normpath(posixpath.join("/", folder, self._targets.get(relationship, "")))
        chunk = replace(self._source, name=self._source.name + name, data=self._part(name[1:]))
        # One part may be embedded any number of times.
        chunk.allowance.spend(len(chunk.data))
        if chunk.data.startswith(ZIP_START):
            return read(chunk, self._depth + 1)
        if not isinstance(content := formats.read_format(chunk), Text):
            raise InputError("It holds records, not running text.")
        return content


def _outline_level(value: str) -> int:
    """Word counts from 0, and 9 is body text."""
    return (int(value) + 1) % 10 if value.isdecimal() else 0


def _read_styles(xml: bytes, with_levels: bool) -> _Styles:
    """Styles often outweigh the text, so they are parsed only if they could matter."""
    styles = _Styles({}, set())
    if not (b"vanish" in xml or (xml and with_levels)):
        return styles
    properties = {
        attribute(style.attrib, "styleId"): {
            name: attribute(found.attrib, "val")
            for name in ("name", "basedOn", "outlineLvl", "vanish")
            for found in style.iter(f"{{*}}{name}")
        }
        for style in parse_tree(xml).iter("{*}style")
    }
    for style_id, own in properties.items():
        inherited, parent = own, own
        for _ in range(10):
            parent = properties.get(parent.get("basedOn", ""), {})
            inherited = parent | inherited
        named = _HEADING_NAME.fullmatch(own.get("name", ""))
        outlined = _outline_level(inherited.get("outlineLvl", ""))
        styles.levels[style_id] = int(named[1]) if named else outlined
        if inherited.get("vanish", "off") not in _OFF:
            styles.hidden.add(style_id)
    return styles
